"""Plain functions from data and fits to labelled tables."""
