"""Each participant's estimates, and how reliably they tell participants apart."""

import numpy as np
import pandas as pd

from oldnew.data.design import Design
from oldnew.inference.fit import Fit
from oldnew.results.decisions import USUAL, Rules
from oldnew.results.estimates import mean_and_hdi
from oldnew.results.rows import Level, is_of_one_scale, levels, simple_effects
from oldnew.results.summary import label_columns, with_labels

PARTICIPANT_COLUMNS = ["mean", "lower", "upper", "reliability", "higher_means"]
# So many draws of one weight of one participant are enough, where there are thousands of people.
MOST_VALUES = 20_000_000


def reliability(draws: np.ndarray, groups: np.ndarray | None = None) -> np.ndarray:
    """For each participant, 1 less the ratio of their posterior variance to the variance between participants.

    Its mean over participants is the expected squared correlation of the estimates with the true values.
    Someone who is measured far worse than the rest can fall below 0. It is NaN where all are held alike.

    Parameters
    ----------
    draws
        As (chain, draw, participant, quantity).
    groups
        Each participant's fixed group. Differences between groups then do not count.

    Examples
    --------
    >>> reliability(np.array([[[[1.0], [2.0], [4.0]]] * 2])).ravel().tolist()
    [1.0, 1.0, 1.0]
    """
    deviations, groups = draws.astype(float), np.zeros(draws.shape[2]) if groups is None else groups
    # Centring each draw takes out the uncertainty of the mean, which moves everybody alike.
    for group in np.unique(groups):
        deviations[:, :, groups == group] -= deviations[:, :, groups == group].mean(axis=2, keepdims=True)
    between = (deviations**2).mean(axis=(0, 1, 2))
    return 1 - deviations.var(axis=(0, 1)) / np.where(between > 1e-10, between, np.nan)


def participant_estimates(fit: Fit, rules: Rules = USUAL) -> pd.DataFrame:
    """One row for each participant and quantity: the posterior mean, its interval and its `reliability`.

    The quantities are those of `summarise`, on the same scales, and leave out study and category effects.
    """
    included, structure, design = fit.task.included, fit.structure, fit.counts.design
    people = fit.counts.participants[["study"]].assign(group=fit.counts.group)[included].reset_index()
    weights = fit.participants["weights"].to_numpy()
    weights = weights[:, :: 1 + weights.size // MOST_VALUES, included]
    shown = [each for each in levels(structure, weights) if not is_of_one_scale(each.quantity, design)]
    shown.sort(key=lambda level: not level.quantity.startswith("overall_"))
    for effect in simple_effects(structure):
        if effect.parameter.profile and effect.factor != "phase":
            values = weights @ (effect.matrix @ structure.to_cells(effect.parameter.name)).T
            shown.append(Level(effect.quantity, effect.labels, effect.matrix, values, values))
    tables = [
        people.merge(level.labels, how="cross")
        .assign(quantity=level.quantity, higher_means=level.higher)
        .assign(**mean_and_hdi(level.values, rules.interval))
        .assign(reliability=reliability(level.on_link, people["group"].to_numpy(str)).ravel())
        .set_axis(people.index.repeat(len(level.labels)))
        for level in shown
    ]
    table = with_labels(pd.concat(tables).sort_index(kind="stable", ignore_index=True), design)
    group, *others = label_columns(design)
    return table[["participant", "study", group, "quantity", *others, *PARTICIPANT_COLUMNS]]


def mean_reliability(estimates: pd.DataFrame, design: Design) -> pd.DataFrame:
    """For each quantity of `participant_estimates`: its `reliability`, and the `lowest` and `highest` estimate."""
    between = {"group", *(factor.name for factor in design.between)}
    labels = ["quantity", *(name for name in label_columns(design) if name not in between)]
    summed_up = estimates.groupby(labels, sort=False).agg(
        reliability=("reliability", "mean"),
        lowest=("mean", "min"),
        highest=("mean", "max"),
        higher_means=("higher_means", "first"),
    )
    return summed_up.reset_index()
