"""A lab's analysis: its settings, its fits, its files and its report."""
