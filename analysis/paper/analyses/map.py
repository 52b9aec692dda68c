"""A self-organising map of participants' weights, and k-means on its nodes and on the participants.

A silhouette exists only for two or more clusters, so none of this can say that there is just one.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.cluster.vq import vq
from scipy.spatial.distance import pdist
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score
from threadpoolctl import threadpool_limits

from oldnew.errors import InputError, OldnewError

N_COLUMNS, N_ROWS = 8, 7
CLUSTER_COUNTS = range(2, 9)


@dataclass(frozen=True, eq=False)
class Clustering:
    """A trained map and the clusters with the best silhouette, numbered from 1.

    Parameters
    ----------
    nodes
        Position on the grid (`x`, `y`; neighbours are 1 apart), `n_participants` and `cluster`.
    prototypes
        Each node's weights, in SDs from the participants' mean.
    participants
        Each one's `node`, that node's `cluster`, and the `direct_cluster` from k-means without the map.
    silhouettes
        The mean silhouette of the `nodes` and of the `participants`, for each number of clusters `k`.
    """

    nodes: pd.DataFrame
    prototypes: pd.DataFrame
    participants: pd.DataFrame
    silhouettes: pd.DataFrame

    @property
    def n_clusters(self) -> int:
        return int(self.silhouettes["nodes"].idxmax())

    @property
    def n_direct_clusters(self) -> int:
        return int(self.silhouettes["participants"].idxmax())

    @property
    def n_empty_nodes(self) -> int:
        return int((self.nodes["n_participants"] == 0).sum())

    @property
    def agreement(self) -> float:
        """The adjusted Rand index of the participants' clusters with and without the map."""
        return adjusted_rand_score(self.participants["cluster"], self.participants["direct_cluster"])


def cluster_participants(
    weights: pd.DataFrame, *, seed: int = 0, n_epochs: int = 5000, order_by: str | None = None
) -> Clustering:
    """Train the 8 x 7 hexagonal map on z-scored weights, then cluster its nodes and the participants.

    Parameters
    ----------
    weights
        Posterior means: a row for each participant and a column for each weight.
    order_by
        The weight on which cluster 1 is highest; by default the one that separates the clusters best.

    Examples
    --------
    >>> two_groups = np.random.default_rng(0).normal(size=(200, 3)) + np.repeat([[0], [6]], 100, axis=0)
    >>> cluster_participants(pd.DataFrame(two_groups), n_epochs=50).n_clusters
    2
    """
    scores = _z_scores(weights)
    if order_by is not None and order_by not in weights:
        raise InputError(f"Clusters cannot be ordered by {order_by!r}. The weights are {list(weights)}.")
    prototypes, node = _train_map(scores, seed, n_epochs)
    node_silhouettes, node_clusters = _best_k_means(prototypes, seed, order_by)
    silhouettes, direct_clusters = _best_k_means(scores, seed, order_by)
    return Clustering(
        nodes=_grid().assign(
            n_participants=np.bincount(node, minlength=len(prototypes)), cluster=node_clusters
        ),
        prototypes=prototypes,
        participants=pd.DataFrame(
            {"node": node, "cluster": node_clusters[node], "direct_cluster": direct_clusters},
            index=weights.index,
        ),
        silhouettes=pd.DataFrame({"nodes": node_silhouettes, "participants": silhouettes}).rename_axis("k"),
    )


def map_stability(
    weights: pd.DataFrame, reference: Clustering, *, seed: int = 0, n_maps: int = 20, n_epochs: int = 250
) -> pd.DataFrame:
    """Train more maps from other random starts, each for fewer epochs.

    Returns
    -------
    DataFrame
        For each map: `n_clusters` and its `silhouette`, `n_empty_nodes`, and the `agreement` (adjusted Rand
        index) of its participants' clusters with those of the reference.
    """
    scores = _z_scores(weights)
    clusters = reference.participants["cluster"].loc[weights.index]
    rows = []
    for map_seed in np.random.SeedSequence(seed).generate_state(n_maps).tolist():
        prototypes, node = _train_map(scores, map_seed, n_epochs)
        silhouettes, node_clusters = _best_k_means(prototypes, map_seed, None)
        agreement = adjusted_rand_score(clusters, node_clusters[node])
        rows.append((silhouettes.idxmax(), silhouettes.max(), len(prototypes) - len(set(node)), agreement))
    return pd.DataFrame(rows, columns=["n_clusters", "silhouette", "n_empty_nodes", "agreement"]).rename_axis(
        "map"
    )


def _z_scores(weights: pd.DataFrame) -> pd.DataFrame:
    if weights.isna().any(axis=None) or (weights.nunique() < 2).any():
        raise InputError("Clustering needs weights that vary and have no gaps. Leave the others out.")
    if len(weights.drop_duplicates()) <= max(CLUSTER_COUNTS):
        raise InputError(f"Clustering needs more than {max(CLUSTER_COUNTS)} participants who differ.")
    return (weights - weights.mean()) / weights.std()


def _grid() -> pd.DataFrame:
    row, column = np.divmod(np.arange(N_ROWS * N_COLUMNS), N_COLUMNS)
    return pd.DataFrame({"x": column + (row % 2 == 0) / 2, "y": -row * np.sqrt(3) / 2}).rename_axis("node")


def _train_map(scores: pd.DataFrame, seed: int, n_epochs: int) -> tuple[pd.DataFrame, NDArray[np.int64]]:
    """The nodes' prototypes, and each participant's nearest node."""
    try:
        import somoclu.somoclu_wrap
    except ImportError as error:
        raise OldnewError(
            "The map needs somoclu with its compiled extension: the 'book' extra has it."
        ) from error

    start = np.random.default_rng(seed).normal(size=(N_ROWS * N_COLUMNS, scores.shape[1])).astype(np.float32)
    som = somoclu.Somoclu(N_COLUMNS, N_ROWS, initialcodebook=start, maptype="planar", gridtype="hexagonal")
    # The paper names no radius. As in the R package that it used, the neighbourhood starts at two thirds
    # of all distances between nodes and shrinks until it holds the winning node alone.
    widest = float(np.quantile(pdist(_grid()), 2 / 3))
    with threadpool_limits(1):
        som.train(np.ascontiguousarray(scores, np.float32), epochs=n_epochs, radius0=widest, radiusN=0.5)
    prototypes = pd.DataFrame(som.codebook.reshape(-1, scores.shape[1]), columns=scores.columns, dtype=float)
    return prototypes.rename_axis("node"), vq(scores.to_numpy(), prototypes.to_numpy())[0].astype(np.int64)


def _best_k_means(
    points: pd.DataFrame, seed: int, order_by: str | None
) -> tuple[pd.Series, NDArray[np.int64]]:
    """The silhouette for each number of clusters, and the clusters under the best."""
    values = points.to_numpy()
    with threadpool_limits(1):
        fits = {k: KMeans(k, n_init=10, random_state=seed).fit(values) for k in CLUSTER_COUNTS}
        silhouettes = pd.Series({k: silhouette_score(values, fit.labels_) for k, fit in fits.items()})
    best = fits[silhouettes.idxmax()]
    centres = pd.DataFrame(best.cluster_centers_, columns=points.columns)
    heights = centres[centres.std().idxmax() if order_by is None else order_by]
    return silhouettes, heights.rank(ascending=False, method="first").to_numpy(np.int64)[best.labels_]
