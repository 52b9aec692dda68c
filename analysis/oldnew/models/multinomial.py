"""From participants' weights to the probability of their answers: the one density and the one simulator.

Weights are (..., weight, participant), with study and category effects included. All of this takes PyTensor
tensors, or NumPy arrays with draws in their leading axes, but for what draws random numbers.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import gammaln, xlogy

from oldnew.data.counts import Counts
from oldnew.models.layout import Arrays, Block, Layout
from oldnew.models.maths import Array, library, log
from oldnew.models.structure import Structure
from oldnew.models.terms import scopes

# Keeps logarithms finite where a probability rounds to 0.
MARGIN = 1e-15
ROWS = (-4, -3, -2)


def probabilities(layout: Layout, weights: Array, effects: Mapping[str, Array]) -> list[list[Array]]:
    """For each block, the probability of each answer. Of `effects`, those of items and of category are used."""
    structure, arrays = layout.structure, layout.arrays
    values = structure.matrix @ weights
    if "category_rest" in arrays and "category_effect" in effects:
        of_part = np.zeros((len(structure.matrix), len(structure.parts)))
        for column, part in enumerate(structure.parts):
            of_part[structure.grids[part, ""].rows, column] = 1
        values = values + of_part @ effects["category_effect"][..., None] * arrays["category_rest"]
    by_scale = {
        scale: values[..., arrays[f"members of {scale}"]] if "joined" in arrays else values
        for scale in {block.scale for block in layout.blocks}
    }
    return [_of_block(layout, block, by_scale[block.scale], effects) for block in layout.blocks]


def _of_block(layout: Layout, block: Block, values: Array, effects: Mapping[str, Array]) -> list[Array]:
    structure, family = layout.structure, layout.structure.model.family
    grids = structure.as_grids(values)
    grid = {name: grids[name, ""] for name in structure.parameters}
    rows = _for_block(structure, block, grid)
    for position, slope in enumerate(structure.trial_slopes):
        for name, step in _steps(structure, block, grids, slope).items():
            rows[name] = rows[name] + step * layout.arrays[f"{block.name} slopes"][position]
    for position, name in enumerate(structure.item_parts if "item_effect" in effects else ()):
        of_item = effects["item_effect"][..., position]
        rows[name] = rows[name] + of_item[..., layout.arrays[f"{block.name} item"]]
    chances = family.probabilities(block.status, **family.arguments(rows, block.scale))
    return [MARGIN + chance for chance in chances]


def _for_block(structure: Structure, block: Block, grid: Arrays) -> Arrays:
    """From participants' grids to the values that hold for items of the block's status."""
    family = structure.model.family
    lacking = [name for name in grid if structure.parameters[name].by_kind and block.status == "new"]
    derived = family.derive(block.status, **family.arguments(grid, block.scale))
    return grid | dict.fromkeys(lacking, 0.0) | dict(derived)


def _steps(structure: Structure, block: Block, grids: dict[tuple[str, str], Array], slope: str) -> Arrays:
    """What one SD of a trial's slope adds to each parameter that it moves."""
    grid = {name: grids[name, ""] for name in structure.parameters}
    steps = {name: grids[name, slope] for name in grid if (name, slope) in grids}
    if scopes(structure.design)[slope] == "shared":
        return {} if block.status == "new" else steps
    # A slope that new items have too moves what is derived from the grid, such as a criterion's midpoint.
    before = _for_block(structure, block, grid)
    after = _for_block(structure, block, grid | {name: grid[name] + steps[name] for name in steps})
    return {name: after[name] - before[name] for name in grid if after[name] is not before[name]}


def log_likelihood(layout: Layout, weights: Array, effects: Mapping[str, Array]) -> Array:
    """Each participant's, as (..., participant), without the multinomial coefficients."""
    terms: list[Array] = [
        sum(layout.arrays[f"{block.name} n"][answer] * log(chance) for answer, chance in enumerate(chances))
        for block, chances in zip(layout.blocks, probabilities(layout, weights, effects), strict=True)
    ]
    return by_participant(layout, [block.sum(ROWS) for block in terms])


def by_participant(layout: Layout, totals: list[Array]) -> Array:
    """Add up one array for each block, whose last axis is that block's participants."""
    by_scale: dict[int, Array] = {}
    for block, total in zip(layout.blocks, totals, strict=True):
        by_scale[block.scale] = by_scale[block.scale] + total if block.scale in by_scale else total
    first, *others = by_scale.values()
    if not others:
        return first
    return library(first).concatenate([first, *others], axis=-1)[..., layout.arrays["joined"]]


def log_coefficients(layout: Layout) -> NDArray[np.float64]:
    """The log of the number of orders in which each participant's answers could have come."""
    blocks = [layout.arrays[f"{block.name} n"] for block in layout.blocks]
    return by_participant(layout, [_ways(n).sum(ROWS) for n in blocks])


def row_probabilities(layout: Layout, weights: Array, effects: Mapping[str, Array]) -> NDArray[np.float64]:
    """The probabilities as (..., row of the counts, answer)."""
    chances = layout.by_row(probabilities(layout, np.asarray(weights, float), effects)).clip(0)
    return chances / chances.sum(axis=-1, keepdims=True)


def row_log_probabilities(
    layout: Layout, counts: Counts, weights: Array, effects: Mapping[str, Array]
) -> Array:
    """The log probability of each row's counts, as (..., row)."""
    return xlogy(counts.n, row_probabilities(layout, weights, effects)).sum(axis=-1) + _ways(counts.n.T)


def cell_probabilities(
    structure: Structure, weights: Array, scale: int = 0, slopes: Mapping[str, float] | None = None
) -> NDArray[np.float64]:
    """For a typical item, as (..., participant, cell, answer). The trials' `slopes` are z-scores, by default 0."""
    at = np.array([(slopes or {}).get(name, 0.0) for name in structure.trial_slopes])
    blocks = tuple(Block("", tree.status, scale) for tree in structure.design.trees)
    layout = Layout(structure, blocks, {" slopes": at}, (), pd.Index([]))
    leading, by_tree = weights.shape[:-2], []
    for block, chances in zip(blocks, probabilities(layout, np.asarray(weights, float), {}), strict=True):
        cells, pools = (structure.design.cells["status"] == block.status).sum(), structure.design.n_pools
        shape = (*leading, pools, cells // pools, 1, weights.shape[-1])
        chances = [*chances, *[0] * ((scale or structure.design.n_answers) - len(chances))]
        stacked = np.stack([np.broadcast_to(each, shape) for each in chances], axis=-1)
        by_tree.append(stacked.reshape(*leading, cells, *stacked.shape[-2:]))
    return np.concatenate(by_tree, axis=-3).swapaxes(-3, -2)


def _ways(n: Array) -> Array:
    return gammaln(n.sum(axis=0) + 1) - gammaln(n + 1).sum(axis=0)


def draw_answers(
    layout: Layout, like: Counts, weights: Array, effects: Mapping[str, Array], rng: np.random.Generator
) -> Counts:
    """The participants and trials of `like`, with answers that follow from one set of weights."""
    return replace(like, n=rng.multinomial(like.n.sum(axis=1), row_probabilities(layout, weights, effects)))
