"""How far the subgroup test's result on the published data depends on the seed."""

import pandas as pd

from oldnew.inference.task import Sampling
from oldnew.models.model import Model
from oldnew.results.subgroups.evidence import weigh_subgroups
from paper.edition import Edition

SEEDS = range(1, 21)


def run(edition: Edition) -> pd.DataFrame:
    """One row a seed."""
    tasks = [edition.task(Model.preset("paper"), sampling=Sampling.at(seed=seed)) for seed in SEEDS]
    found = [weigh_subgroups(task, edition.runner) for task in tasks]
    rows = [
        (each.verdict, each.normal.p, each.single_peak.p, each.bound.gap, each.simulations) for each in found
    ]
    columns = ["verdict", "p_normal", "p_single_peak", "gap_bound", "simulations"]
    return pd.DataFrame(rows, pd.Index(SEEDS, name="seed"), columns).reset_index()
