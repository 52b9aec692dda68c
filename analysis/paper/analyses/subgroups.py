"""What the paper's own analysis finds in data that hold one population."""

from dataclasses import replace

import numpy as np
import pandas as pd

from oldnew.inference.fit import Fit
from oldnew.inference.prediction import replicate_counts
from oldnew.inference.task import Sampling
from oldnew.results.estimates import SHARE_ROPE
from paper.analyses.correlations import mean_memory_weights
from paper.analyses.map import cluster_participants
from paper.analyses.mixture import odds_ratios, subgroup_cells
from paper.edition import Edition

DATA_SETS = {"draft": 5, "standard": 10, "paper": 40}
MAP_EPOCHS = 250
CRITERIA = ["clusters", "share", "share_in_rope", "proactive_1", "proactive_2"]


def criteria(single: Fit, mixture: Fit, seed: int) -> pd.Series:
    """What the paper takes as signs of two groups, and their proactive odds ratios. Empty without convergence."""
    if not (single.converged and mixture.converged):
        return pd.Series(np.nan, CRITERIA)
    clusters = cluster_participants(mean_memory_weights(single), seed=seed, n_epochs=MAP_EPOCHS).n_clusters
    share, post = mixture.posterior["share"].sel(subgroup=1), subgroup_cells(mixture).sel(phase="post")
    proactive = odds_ratios(post.sel(condition="csplus") - post.sel(condition="csminus"))["mean"]
    in_rope = np.minimum(share, 1 - share) < SHARE_ROPE[1]
    return pd.Series([clusters, float(share.mean()), float(in_rope.mean()), *proactive.to_numpy()], CRITERIA)


def criteria_without_groups(edition: Edition, single: Fit, mixture: Fit) -> pd.DataFrame:
    """`criteria` for each of some data sets that are drawn from the `single` population's posterior."""
    rows = []
    for number in range(DATA_SETS[edition.depth]):
        rng = np.random.default_rng([edition.seed, number])
        counts, seed = replicate_counts(single, rng), int(rng.integers(2**31))
        sampling = replace(Sampling.at("draft", seed=seed), kept_draws=80, scored_draws=0, max_draws=3000)
        fits = [edition.fit(each.model, counts, sampling=sampling) for each in (single, mixture)]
        rows.append(criteria(fits[0], fits[1], seed))
    return pd.DataFrame(rows).rename_axis("data_set")
