"""Hierarchical Bayesian models of old/new recognition."""
