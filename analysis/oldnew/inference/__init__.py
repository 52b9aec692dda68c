"""Sampling, the saved fit, its cache, and held-out scoring."""
