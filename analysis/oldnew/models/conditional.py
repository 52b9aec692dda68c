"""The slope and the curvature of each participant's likelihood, and the normal approximation that they give.

Standardising, scoring, the check of identifiability and the subgroup test all start from here.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oldnew.models.layout import Layout
from oldnew.models.maths import Array
from oldnew.models.multinomial import by_participant, probabilities

Values = NDArray[np.float64]
# Derivatives are differences over this step. Their error of one in a million guides, and is never part of a density.
NUDGE = 1e-6


class Local(NamedTuple):
    """A log-likelihood near `at`, for each participant or item: its slope, and its Fisher information."""

    at: Values  # (unit, weight)
    slopes: Values  # (unit, weight)
    information: Values  # (unit, weight, weight)

    @property
    def pull(self) -> Values:
        """The slope at zero, as (unit, weight, 1), if the log-likelihood were quadratic."""
        return self.information @ self.at[..., None] + self.slopes[..., None]


def of_participants(layout: Layout, weights: Values, effects: Mapping[str, Array]) -> Local:
    """At `weights`, as (participant, weight)."""
    size = weights.shape[1]
    # Participants are independent, so one nudge of a weight gives everyone's derivative.
    nudged = weights.T + NUDGE * np.eye(size + 1, size, -1)[..., None]
    slopes, information = [], []
    for score, n, expected in _scores(layout, probabilities(layout, nudged, effects), size):
        score = np.ascontiguousarray(score.reshape(size, -1, n.shape[-1]).transpose(2, 0, 1))
        n, expected = (values.reshape(-1, n.shape[-1]).T[:, None] for values in (n, expected))
        slopes.append((score * n).sum(axis=-1).T)
        information.append(((score * expected) @ score.mT).T)
    return Local(weights, by_participant(layout, slopes).T, by_participant(layout, information).T)


def of_items(layout: Layout, weights: Values, effects: Mapping[str, Array]) -> Local:
    """At the `item_effect` among `effects`."""
    at = effects["item_effect"]
    size = at.shape[1]
    nudged = {**effects, "item_effect": at + NUDGE * np.eye(size + 1, size, -1)[:, None]}
    slopes, information = np.zeros(at.shape), np.zeros((*at.shape, size))
    scores = _scores(layout, probabilities(layout, weights.T, nudged), size)
    for block, (score, n, expected) in zip(layout.blocks, scores, strict=True):
        item = layout.arrays[f"{block.name} item"]
        np.add.at(slopes, item, np.einsum("wa...,a...->...w", score, n))
        np.add.at(information, item, np.einsum("wa...,va...->...wv", score * expected, score))
    return Local(at, slopes, information)


def _scores(layout: Layout, nudged: list[list[Array]], size: int) -> list[tuple[Values, Values, Values]]:
    """For each block: the derivatives of the log probabilities, the counts, and the counts to expect."""
    blocks = []
    for block, chances in zip(layout.blocks, nudged, strict=True):
        n = layout.arrays[f"{block.name} n"]
        chance = np.stack([np.broadcast_to(each, (size + 1, *n.shape[1:])) for each in chances], axis=1)
        # The floor keeps rounding error in an all but impossible answer from passing for information.
        blocks.append(((chance[1:] - chance[0]) / (NUDGE * (chance[0] + 1e-8)), n, chance[0] * n.sum(axis=0)))
    return blocks


def posterior_root(information: Values, prior_root: Values) -> Values:
    """In coordinates that whiten the prior: an upper triangular root of each unit's posterior covariance."""
    precision = np.eye(prior_root.shape[-1]) + prior_root.T @ information @ prior_root
    return np.linalg.inv(np.linalg.cholesky(precision)).mT


def posterior_covariance(information: Values, prior: Values) -> Values:
    """Of each unit, under a normal prior with this covariance, which may be singular."""
    return np.asarray(np.linalg.solve(np.eye(len(prior)) + prior @ information, prior[None]), float)
