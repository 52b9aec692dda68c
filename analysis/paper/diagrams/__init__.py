"""The figures that are peculiar to the paper."""
