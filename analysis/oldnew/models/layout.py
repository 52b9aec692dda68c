"""The data as the arrays that the models take. Participants are always the last axis.

The answers come in blocks, one for each tree and length of scale. A block's arrays are (pool, kind, row,
participant), where a participant with fewer rows in a cell than another has rows with no answers.
"""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oldnew.data.counts import SCALE, Counts
from oldnew.models.maths import Array
from oldnew.models.priors import SHARED
from oldnew.models.structure import Structure

Arrays = dict[str, Array]
# Participants with no trials are added up to a multiple of this, so that similar data share a compilation.
PADDING = 16


class Block(NamedTuple):
    """Its arrays are `<name> n` (with answers first), and any `<name> item` and `<name> slopes`."""

    name: str
    status: str
    scale: int


@dataclass(frozen=True, eq=False)
class Layout:
    """`arrays` may be NumPy's or PyTensor's. A predictor that does not vary is left out, and so is its effect.

    `places` has, for each block, its rows of the counts and where in the block's arrays they lie.
    """

    structure: Structure
    blocks: tuple[Block, ...]
    arrays: Arrays
    places: tuple[tuple[NDArray[np.intp], tuple[NDArray[np.intp], ...]], ...]
    items: pd.Index

    @classmethod
    def of(cls, structure: Structure, counts: Counts, *, padded: bool = False) -> Self:
        padding = PADDING if padded else 1
        arrays = {name: _pad(values, padding) for name, values in _people(structure, counts).items()}
        arrays |= _priors(structure)
        if (basis := structure.basis) is not None:
            arrays |= {"knot_distance": basis.distances, "knot_split": basis.split}
        item, items = pd.factorize(counts.rows["item"] if structure.item_parts else pd.Series([]), sort=True)
        blocks, places = [], []
        for scale, members in _by_scale(counts).items():
            for number, tree in enumerate(counts.design.trees):
                block = Block(f"tree {number}" + f" of {scale}" * bool(scale), tree.status, scale)
                own, place = _block(structure, counts, block, members, item, scale or len(tree.answers))
                arrays |= {f"{block.name} {name}": _pad(values, padding) for name, values in own.items()}
                blocks.append(block)
                places.append(place)
        return cls(structure, tuple(blocks), arrays | _order(counts, padding), tuple(places), items)

    def with_arrays(self, arrays: Arrays) -> Self:
        return replace(self, arrays=self.arrays | arrays)

    def with_answers(self, n: NDArray[np.int64]) -> Self:
        """The same rows, with other counts as (row, answer)."""
        arrays = {}
        for block, (rows, place) in zip(self.blocks, self.places, strict=True):
            arrays[f"{block.name} n"] = answers = np.zeros_like(self.arrays[f"{block.name} n"])
            answers[(slice(None), *place)] = n[rows, : len(answers)].T
        return self.with_arrays(arrays)

    def by_row(self, blocks: list[list[Array]]) -> NDArray[np.float64]:
        """From a value for each block and answer to one array, as (..., row of the counts, answer)."""
        leading = np.broadcast_shapes(*(np.shape(each)[:-4] for block in blocks for each in block))
        n_rows = sum(len(rows) for rows, _ in self.places)
        table = np.zeros((*leading, n_rows, self.structure.design.n_answers))
        for block, values, (rows, place) in zip(self.blocks, blocks, self.places, strict=True):
            shape = (*leading, *self.arrays[f"{block.name} n"].shape[1:])
            for answer, each in enumerate(values):
                laid: Array = np.broadcast_to(each, shape)
                table[..., rows, answer] = laid[(..., *place)]
        return table


def _priors(structure: Structure) -> Arrays:
    """Their numbers are data, so that models which differ only in those share a compilation."""
    priors = structure.model.priors
    numbers = {f"prior {name}": np.array(list(priors[name].arguments.values())) for name in SHARED}
    return numbers | {"prior means": structure.normal_priors()}


def _people(structure: Structure, counts: Counts) -> Arrays:
    people, arrays = counts.participants, {"included": np.ones(len(counts))}
    if len(counts.studies) > 1:
        arrays["in_study"] = np.array(counts.studies)[:, None] == people["study"].to_numpy(str)
    if structure.shifts:
        arrays["in_group"] = np.array(structure.design.groups or [""])[:, None] == counts.group.to_numpy(str)
    if structure.person_slopes:
        arrays["slopes"] = np.array([_z_scores(structure, people, name) for name in structure.person_slopes])
    if any(formula.category for formula in structure.model.formulas):
        code = counts.category_code
        arrays |= _categories(structure, counts, np.zeros(counts.category.shape) if code is None else code)
    if structure.basis is not None:
        arrays["basis"] = structure.basis.shape_at(structure.basis.covariates.loc[people.index])
    return {name: values.astype(float) for name, values in arrays.items()}


def _categories(structure: Structure, counts: Counts, code: NDArray[np.float64]) -> Arrays:
    """The category's code in terms of weights, and what is left of it where a formula pools cells."""
    status = counts.design.cells["status"].to_numpy()
    by_row = np.zeros((len(structure.matrix), len(counts)))
    for name in structure.parts:
        tree = counts.design.trees[0 if structure.parameters[name].by_kind else -1]
        by_row[structure.grids[name, ""].rows] = code[:, status == tree.status].T
    in_weights = np.linalg.pinv(structure.matrix) @ by_row
    rest = by_row - structure.matrix @ in_weights
    return {"category_code": in_weights} | ({"category_rest": rest} if np.abs(rest).max() > 1e-9 else {})


def _by_scale(counts: Counts) -> dict[int, NDArray[np.intp]]:
    """The participants who answered on each scale, or else everyone."""
    if not counts.design.scales:
        return {0: np.arange(len(counts))}
    return {scale: np.flatnonzero(counts.participants[SCALE] == scale) for scale in counts.design.scales}


def _order(counts: Counts, padding: int) -> Arrays:
    """With several scales: each one's participants, and where each participant lies when they are joined."""
    by_scale = _by_scale(counts)
    if len(by_scale) == 1:
        return {}
    members = {f"members of {scale}": _pad(positions, padding) for scale, positions in by_scale.items()}
    starts = np.cumsum([0, *map(len, members.values())])
    joined = np.zeros(len(counts), np.int32)
    for start, positions in zip(starts, by_scale.values(), strict=False):
        joined[positions] = start + np.arange(len(positions))
    return members | {"joined": _pad(joined, padding)}


def _block(
    structure: Structure, counts: Counts, block: Block, members: NDArray[np.intp], item: Array, n_answers: int
) -> tuple[Arrays, Any]:
    cells = np.flatnonzero(counts.design.cells["status"] == block.status)
    rows = np.flatnonzero(counts.rows["cell"].isin(cells) & counts.rows["participant"].isin(members))
    own, pools = counts.rows.iloc[rows], counts.design.n_pools
    pool, kind = np.divmod(own["cell"].to_numpy() - cells[0], len(cells) // pools)
    slot = own.groupby(["participant", "cell"]).cumcount().to_numpy()
    place = (pool, kind, slot, np.searchsorted(members, own["participant"]))

    shape = (pools, len(cells) // pools, slot.max(initial=0) + 1, len(members))

    def spread(values: Array) -> Array:
        laid = np.zeros((*values.shape[:-1], *shape))
        laid[(..., *place)] = values
        return laid

    arrays = {"n": spread(counts.n[rows, :n_answers].T)}
    if structure.item_parts:
        arrays["item"] = spread(item[rows]).astype(np.int32)
    if structure.trial_slopes:
        z_scores = [_z_scores(structure, own, name) for name in structure.trial_slopes]
        arrays["slopes"] = spread(np.array(z_scores))
    return arrays, (rows, place)


def _z_scores(structure: Structure, table: pd.DataFrame, name: str) -> NDArray[np.float64]:
    centre, sd = structure.standards[name]
    return np.nan_to_num((table[name].to_numpy(float) - centre) / sd)


def _pad(values: Array, multiple: int) -> Array:
    return np.pad(values, [(0, 0)] * (values.ndim - 1) + [(0, -values.shape[-1] % multiple)])
