"""Files to tidy tables, and the design that they describe."""
