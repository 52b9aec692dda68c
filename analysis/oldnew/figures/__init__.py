"""One function a figure, each drawn from labelled tables."""
