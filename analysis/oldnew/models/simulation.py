"""Participants, items and their answers, drawn from given parameters."""

import numpy as np
from numpy.typing import NDArray

from oldnew.data.counts import Counts
from oldnew.models.layout import Layout
from oldnew.models.multinomial import draw_answers
from oldnew.models.parameters import Parameters, covariance, expected_weights, pick, square_root


def draw_weights(parameters: Parameters, layout: Layout, rng: np.random.Generator) -> NDArray[np.float64]:
    """New participants' weights, study and category effects included, as (..., weight, participant)."""
    means = pick(expected_weights(parameters, layout), parameters["share"][..., None], rng)
    return means + square_root(covariance(parameters)) @ rng.normal(size=means.shape)


def with_items(parameters: Parameters, layout: Layout, rng: np.random.Generator) -> Parameters:
    """With the effects of new items, if the model has item effects and `parameters` holds none."""
    if "item_effect" in parameters or not layout.structure.item_parts:
        return parameters
    root = square_root(covariance(parameters, "item_"))
    z = rng.normal(size=(*root.shape[:-2], len(layout.items), root.shape[-1]))
    return {**parameters, "item_effect": z @ root}


def simulate_counts(layout: Layout, like: Counts, parameters: Parameters, rng: np.random.Generator) -> Counts:
    """New participants in the places of those in `like`."""
    weights = draw_weights(parameters, layout, rng)
    return draw_answers(layout, like, weights, with_items(parameters, layout, rng), rng)
