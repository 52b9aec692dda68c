"""Whether the effects of threat survive crossed item effects, on single trials."""

from dataclasses import asdict, replace

import pandas as pd

from oldnew.inference.task import Sampling
from paper.analyses.mixed_model import (
    SOURCES,
    TRIALS_FORMULA,
    MixedFit,
    counts_fit,
    fit_mixed_model,
    summarise_mixed,
)
from paper.edition import Edition

# The usual bar for R-hat. With this ESS a mean is known to a twentieth of its posterior SD.
ESS = 400


def run(edition: Edition) -> pd.DataFrame:
    """The same mixed model without and with item effects, each with its diagnostics."""
    trials = answered_trials(edition)

    def fit() -> MixedFit:
        return fit_mixed_model(TRIALS_FORMULA, trials, replace(Sampling.at(seed=edition.seed), ess=ESS))

    fits = {
        "participants": counts_fit(edition),
        "crossed": edition.remember("item-effects", fit, sources=(*SOURCES, "paper/studies/items.py")),
    }
    return pd.concat(
        summarise_mixed(found).assign(
            model=name,
            n_trials=len(trials),
            n_items=trials["item"].nunique(),
            **{f"fit_{key}": value for key, value in asdict(found.diagnostics).items()},
        )
        for name, found in fits.items()
    )


def answered_trials(edition: Edition) -> pd.DataFrame:
    """An item is a file name. Studies 2 and 3 have the same ones, and studies 1 and 4 each their own."""
    trials = edition.experiment.trials
    assert trials is not None
    return trials.dropna(subset="response").assign(
        said_old=lambda rows: (rows["response"] == "old").astype(int)
    )
