"""Running the chapters’ code."""
