"""How results are written down: the same in the book, a report and a terminal."""
