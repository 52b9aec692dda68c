"""The paper's map, which two chapters show."""

from paper.analyses.correlations import mean_memory_weights
from paper.analyses.fits import paper_fit
from paper.analyses.map import Clustering, cluster_participants
from paper.edition import Edition


def paper_clustering(edition: Edition) -> Clustering:
    """From the 2HT fit. Cluster 1 is the one that remembers the conditioning phase better."""

    def cluster() -> Clustering:
        weights = mean_memory_weights(paper_fit(edition, "2ht"))
        return cluster_participants(weights, seed=edition.seed, order_by="conditioning vs pre-conditioning")

    return edition.remember("clustering", cluster)
