"""How each weight lies on a self-organising map, in terms that do not depend on how the map is turned."""

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform

from paper.analyses.map import Clustering


def map_features(clustering: Clustering, weights: pd.DataFrame) -> pd.DataFrame:
    """One row for each of the `weights` that were clustered.

    `smoothness` is the correlation between neighbouring nodes. `separation` is the mean of the participants in
    cluster 1 less that of those in cluster 2, in SDs of all participants.
    """
    here, there = np.nonzero(np.isclose(squareform(pdist(clustering.nodes[["x", "y"]])), 1))
    nodes = clustering.prototypes
    smoothness = nodes.iloc[here].reset_index(drop=True).corrwith(nodes.iloc[there].reset_index(drop=True))
    means = weights.groupby(clustering.participants["cluster"]).mean().reindex([1, 2])
    separation = (means.iloc[0] - means.iloc[1]) / weights.std()
    return pd.DataFrame({"smoothness": smoothness, "separation": separation}).rename_axis("weight")
