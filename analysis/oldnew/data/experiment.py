"""Everything that was read from a lab's files."""

from dataclasses import dataclass

import pandas as pd

from oldnew.data.counts import Counts


@dataclass(frozen=True, eq=False)
class Experiment:
    """Tidy tables whose `participant` holds the labels of `counts.participants`.

    Parameters
    ----------
    trials
        Test trials: participant, study, status, phase, condition, category, item, response (old, new, or
        missing where it was missed) and answer (as the file has it). None where the files hold counts.
    expectancy
        Learning trials in time order: participant, trial, condition, outcome (0 or 1) and expected
        (0, 1, or missing where the answer was missed).
    covariates
        Numeric columns, indexed by participant.
    notes
        What was dropped or looks wrong, one sentence each.
    """

    counts: Counts
    trials: pd.DataFrame | None = None
    expectancy: pd.DataFrame | None = None
    covariates: pd.DataFrame | None = None
    notes: tuple[str, ...] = ()
