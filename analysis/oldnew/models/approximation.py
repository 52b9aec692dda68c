"""One normal population, fitted in milliseconds from the normal approximation to each participant."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from oldnew.models.conditional import Local, Values, of_items, of_participants, posterior_covariance
from oldnew.models.layout import Layout

# The population's covariance is shrunk towards a moderate one, as if by so many participants.
SHRINKAGE = 1
# Keeps estimates finite where everyone is at ceiling in some cell.
RIDGE = 0.05


@dataclass(frozen=True, eq=False)
class Approximation:
    """Each participant's likelihood near their posterior mode, and the population that they come from."""

    participants: Local
    means: Values  # (participant, weight): what study, group and the like lead one to expect
    covariance: Values
    items: Local | None = None
    item_covariance: Values | None = None

    @cached_property
    def spreads(self) -> Values:
        """Each participant's posterior covariance."""
        return posterior_covariance(self.participants.information, self.covariance)

    @cached_property
    def modes(self) -> Values:
        return _step(self.participants, self.means, self.spreads, np.inf)


def approximate(layout: Layout, *, rounds: int = 12) -> Approximation:
    """Each round takes one step of Fisher scoring for everyone."""
    structure, included = layout.structure, layout.arrays["included"]
    unit, varies, predictors = structure.model.family.unit, structure.varies, _predictors(layout)
    start = structure.typical_weights
    modes, covariance = np.tile(start, (len(included), 1)), np.diag(varies * unit**2.0)
    items, item_covariance = None, np.eye(len(structure.item_parts)) * unit**2 / 4
    effects = {"item_effect": np.zeros((len(layout.items), len(structure.item_parts)))}
    for _ in range(rounds):
        local = of_participants(layout, modes, effects)
        spreads = posterior_covariance(local.information, covariance)
        means = start + _regression(local._replace(at=modes - start), spreads, predictors, included)
        modes = _step(local, means, spreads, unit)
        covariance = _covariance(covariance, modes - means, spreads, included, unit)
        if structure.item_parts:
            items = of_items(layout, modes, effects)
            spreads = posterior_covariance(items.information, item_covariance)
            effects["item_effect"] = _step(items, np.zeros_like(items.at), spreads, unit)
            item_covariance = _covariance(
                item_covariance, effects["item_effect"], spreads, np.ones(len(spreads)), unit
            )
    if structure.item_parts:
        items = of_items(layout, modes, effects)
    return Approximation(of_participants(layout, modes, effects), means, covariance, items, item_covariance)


def _predictors(layout: Layout) -> Values:
    """An orthogonal basis, as (participant, column), of all that sets participants' means apart, but curves."""
    arrays, included = layout.arrays, layout.arrays["included"]
    rows = [np.ones((1, len(included)))]
    rows += [arrays[name] for name in ("in_study", "in_group", "slopes", "category_code") if name in arrays]
    columns = np.vstack(rows).T
    sizes, directions = np.linalg.eigh(columns.T @ (included[:, None] * columns) / included.sum())
    # A direction in which only a few people differ, as by an empty cell, is not worth a coefficient.
    kept = sizes > min(1e-2, 2 / included.sum())
    return columns @ (directions[:, kept] / np.sqrt(sizes[kept]))


def _regression(local: Local, spreads: Values, predictors: Values, included: Values) -> Values:
    """Generalised least squares for the means, with each participant's own deviation integrated out."""
    remains = np.eye(local.at.shape[1]) - local.information @ spreads
    precision, pull = remains @ local.information, (remains @ local.pull)[..., 0]
    used, (n_columns, size) = predictors * included[:, None], (predictors.shape[1], local.at.shape[1])
    pairs = (used[:, :, None] * predictors[:, None]).reshape(len(used), -1)
    system = (pairs.T @ precision.reshape(len(used), -1)).reshape(n_columns, n_columns, size, size)
    system = system.transpose(0, 2, 1, 3).reshape(n_columns * size, -1) + RIDGE * np.eye(n_columns * size)
    return predictors @ np.linalg.solve(system, (used.T @ pull).ravel()).reshape(n_columns, size)


def _step(local: Local, means: Values, spreads: Values, longest: float) -> Values:
    """Towards the posterior mode. A full step can overshoot for someone at floor or ceiling."""
    step = means + (spreads @ (local.pull - local.information @ means[..., None]))[..., 0] - local.at
    return local.at + step / np.maximum(1, np.abs(step).max(axis=1, keepdims=True) / longest)


def _covariance(prior: Values, deviations: Values, spreads: Values, included: Values, unit: float) -> Values:
    """MacKay's update. It has the same limit as EM, and gets there in a few rounds where EM would take hundreds."""
    varies = np.ix_(*[np.diag(prior) > 0] * 2)
    root = np.linalg.cholesky(prior[varies])
    whiten, size = np.linalg.inv(root), len(root)
    scatter = (deviations.T @ (included[:, None] * deviations))[varies] + SHRINKAGE * np.eye(
        size
    ) * unit**2 / 4
    known = (included.sum() + SHRINKAGE) * np.eye(size) - whiten @ np.tensordot(included, spreads, 1)[
        varies
    ] @ whiten.T
    sizes, directions = np.linalg.eigh(known)
    scaling = root @ directions / np.sqrt(sizes) @ directions.T @ whiten
    updated = np.zeros_like(prior)
    updated[varies] = scaling @ scatter @ scaling.T
    return updated
