"""The subgroup test on the published data under other models, among them those of the confidence ratings."""

import pandas as pd

from oldnew.models.model import Model
from oldnew.results.subgroups.evidence import weigh_subgroups
from oldnew.results.subgroups.sample import Sample
from paper.data.ratings import four_level_ratings
from paper.edition import Edition


def run(edition: Edition) -> pd.DataFrame:
    """One row a model. `reliability` is that of a participant's position along the main axis."""
    answers = {
        "old/new": (edition.counts, ("2ht", "sdt")),
        "ratings": (four_level_ratings(edition), ("evsd", "uvsd", "dpsd")),
    }
    rows = []
    for kind, (counts, likelihoods) in answers.items():
        for likelihood in likelihoods:
            task = edition.task(Model.preset(likelihood=likelihood), counts)
            found = weigh_subgroups(task, edition.runner)
            rows.append(
                {
                    "answers": kind,
                    "model": task.model.label,
                    "reliability": Sample.of(task).positions[found.along].reliability.mean(),
                    "p_normal": found.normal.p,
                    "p_single_peak": found.single_peak.p,
                    "gap_bound": found.bound.gap,
                    "verdict": found.verdict,
                }
            )
    return pd.DataFrame(rows)
