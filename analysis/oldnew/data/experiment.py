"""Everything that was read from a lab's files."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import pandas as pd

from oldnew.data.counts import Counts
from oldnew.data.predictors import Predictors


@dataclass(frozen=True)
class Origin:
    """How to read the same data again. `inputs` has the path of each one given, or None if it was no file."""

    inputs: dict[Literal["data", "description", "covariates"], Path | None]
    predictors: Predictors


@dataclass(frozen=True, eq=False)
class Experiment:
    """Tidy tables whose `participant` holds the labels of `counts.participants`.

    Parameters
    ----------
    counts
        Old/new answers: the responses, or else the ratings cut in the middle. For a tree, its categories.
    trials
        Test trials: participant, study, status, phase, condition, category, item, response (old, new or a
        tree's category; missing where it was missed), answer (as the file has it), rating (NaN if there is
        none), and any other factors and slopes. None where the files hold counts.
    expectancy
        Learning trials in time order: participant, trial, condition, outcome (0 or 1) and expected
        (0, 1, or missing where the answer was missed).
    covariates
        Numeric columns, indexed by participant.
    notes
        What was dropped or looks wrong, one sentence each.
    ratings, no_ratings
        The counts of each rating, from those who gave any; or else a sentence that says why there are none.
    rated
        Whether ratings are the only answers, so that a model of ratings is the default.
    cut
        A sentence on which codes or ratings counted as "old". Empty for plain old/new answers.
    files, digest
        Every file that was read, and the SHA-256 of their contents in that order, after any DataFrame's.
    """

    counts: Counts
    trials: pd.DataFrame | None = None
    expectancy: pd.DataFrame | None = None
    covariates: pd.DataFrame | None = None
    notes: tuple[str, ...] = ()
    ratings: Counts | None = None
    no_ratings: str = "This experiment has no ratings."
    rated: bool = False
    cut: str = ""
    files: tuple[Path, ...] = ()
    digest: str = ""
    origin: Origin | None = None
