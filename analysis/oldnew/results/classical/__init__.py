"""The rates, descriptive measures and significance tests that most recognition papers report.

A test uses the participants who have the cells that it needs. One that the data cannot support (too few such
participants, or no variation) has no row.
"""

from oldnew.results.classical.measures import (
    CORRECTION,
    corrected_recognition,
    descriptives,
    measure_names,
)
from oldnew.results.classical.rates import cell_rates, mean_rates, participant_rates, with_missed_as_errors
from oldnew.results.classical.significance import anova, group_tests, paired_tests
from oldnew.results.classical.slopes import slope_tests

__all__ = [
    "CORRECTION",
    "anova",
    "cell_rates",
    "corrected_recognition",
    "descriptives",
    "group_tests",
    "mean_rates",
    "measure_names",
    "paired_tests",
    "participant_rates",
    "slope_tests",
    "with_missed_as_errors",
]
