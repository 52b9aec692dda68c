"""How far the verdict on the published data depends on the seed."""

import pandas as pd
from oldnew.results.populations import NORMAL, candidates

from oldnew.results.subgroups import judge_each
from paper.edition import Edition

SEEDS = range(1, 21)


def run(edition: Edition) -> pd.DataFrame:
    """One row a seed: the verdict, the mixture that was judged, and its gain over one normal population."""
    found = judge_each([(edition.counts, seed) for seed in SEEDS], candidates(), edition.runner)
    rows = [
        (
            seed,
            evidence.verdict,
            evidence.comparison.mixture,
            *(evidence.comparison.gain(NORMAL) or (None, None)),
        )
        for seed, evidence in zip(SEEDS, found, strict=True)
    ]
    return pd.DataFrame(rows, columns=["seed", "verdict", "mixture", "gain", "gain_se"])
