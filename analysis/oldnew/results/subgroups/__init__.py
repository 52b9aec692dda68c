"""A calibrated likelihood-ratio test of the population's shape, with participants integrated out."""
