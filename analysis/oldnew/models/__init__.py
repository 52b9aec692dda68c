"""Likelihoods, populations and priors, and the PyMC models that they combine into."""
