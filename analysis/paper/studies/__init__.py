"""The long simulations behind `make studies`. Only their small summaries are committed."""
