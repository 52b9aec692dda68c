"""What is particular to the reproduced paper: its data, its fits and its scorecard."""
