"""Which theory describes the confidence ratings: everyone's on four levels, and study 1's on its own eight."""

import pandas as pd

from oldnew.data.counts import SCALE, Counts
from oldnew.models.model import Model
from oldnew.reporting.result import Result
from oldnew.results.ranking import COMPARED, rank_models
from paper.analyses.phase_contrasts import advantages
from paper.data.ratings import four_level_ratings
from paper.edition import Edition
from paper.studies.parts import joined_parts

LONG_SCALE = 8
# As many parameters a cell as the dual-process model has.
FREED = Model.preset(likelihood="uvsd", formulas=["old_sd ~ phase * condition"])


def run(edition: Edition) -> pd.DataFrame:
    ratings = edition.experiment.ratings
    assert ratings is not None
    samples = four_level_ratings(edition), ratings.select(ratings.participants[SCALE] == LONG_SCALE)
    return pd.concat(compare(edition, counts) for counts in samples)


def compare(edition: Edition, counts: Counts) -> pd.DataFrame:
    """The default models' `ranking` and `advantages`, and in `freed` the dual-process model against `FREED`."""
    (levels,) = counts.design.scales
    tasks = {name: edition.task(Model.preset(likelihood=name), counts) for name in COMPARED["ratings"]}
    fits = {fit.model.label: fit for fit in edition.run(tasks).values()}
    parts = {
        "ranking": ranked(edition, list(fits.values())),
        "freed": ranked(edition, [fits["DPSD"], edition.fit(FREED, counts)]),
    }
    fits = {label: fit for label, fit in fits.items() if fit.converged}
    effects = {
        (label, each.name): advantages(fit, each.name)
        for label, fit in fits.items()
        for each in fit.model.family.parameters
        if each.profile
    }
    parts["advantages"] = pd.concat(effects, names=["model", "parameter"])
    return joined_parts(**parts).assign(levels=levels)


def ranked(edition: Edition, fits: list[Result]) -> pd.DataFrame:
    ranking = rank_models(fits, edition.runner).table.set_index("model")
    checks = {fit.model.label: fit.goodness_of_fit().tests["p"] for fit in fits if fit.converged}
    return ranking.join(pd.DataFrame(checks).T).assign(participants=len(fits[0].counts))
