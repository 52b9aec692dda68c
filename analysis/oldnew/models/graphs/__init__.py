"""The models in PyMC. Only a fit that has to be compiled loads these."""
