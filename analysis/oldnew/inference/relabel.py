"""Give a mixture's subgroups the same numbers in every draw."""

from itertools import permutations

import numpy as np

from oldnew.models.layout import Arrays

ROUNDS = 10


def relabel(draws: Arrays, telling: np.ndarray) -> Arrays:
    """Match each draw's subgroups to their average, then order them by the `telling` weight that parts them most."""
    means = draws["mean"][..., telling] / draws["sd"].mean(axis=(0, 1))[telling]
    orders = np.array(list(permutations(range(means.shape[2]))))
    average = means[0, 0]
    for _ in range(ROUNDS):
        # The permutation that brings a draw closest to the average has the largest inner product with it.
        overlap = means @ average.T
        order = orders[overlap[..., orders, np.arange(orders.shape[1])].sum(axis=-1).argmax(axis=-1)]
        average = np.take_along_axis(means, order[..., None], axis=2).mean(axis=(0, 1))
    order = order[..., np.argsort(-average[:, average.var(axis=0).argmax()])]
    return draws | {
        "mean": np.take_along_axis(draws["mean"], order[..., None], axis=2),
        "share": np.take_along_axis(draws["share"], order, axis=2),
    }
