"""The paper's raw data, and the simulated edition's."""
