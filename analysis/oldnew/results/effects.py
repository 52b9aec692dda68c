"""Every main effect, interaction and slope of every parameter: what `effects.csv` holds."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from oldnew.inference.fit import Fit
from oldnew.models.coding import average, differences, of_term
from oldnew.models.parameters import Parameters, between_effects
from oldnew.results.bayes_factors import FACTORS, bayes_factors
from oldnew.results.cells import CATEGORY
from oldnew.results.decisions import USUAL, Rules
from oldnew.results.judging import Judge, compared
from oldnew.results.rows import TermRows, term_rows

EFFECT_COLUMNS = [
    *("parameter", "term", "contrast", "mean", "lower", "upper", "pr_rope", "bf01", "decision"),
    *("mcse", "ess", "r_hat", *FACTORS[1:], "higher_means"),
]


def effects(fit: Fit, rules: Rules = USUAL) -> pd.DataFrame:
    """On each parameter's link scale, with the columns of `estimate` and of `bayes_factors`, and the `decision`.

    A main effect is a difference averaged over the other factors, and an interaction a difference of differences.
    A slope is per unit, but its ROPE is per SD of its predictor.
    """
    judge, prior, tables = Judge(fit, rules), _prior(fit), []
    for parameter, term, contrasts, rows, along in (*term_rows(fit.structure), *category_rows(fit)):
        table = judge.estimates(parameter, rows, along)
        if prior is not None:
            centre, *steps = compared(fit.structure, prior, parameter.name, rows, along)
            draws = judge.values(parameter.name, rows, along)
            table = table.join(bayes_factors(draws, centre, np.linalg.norm(steps, axis=0)))
        tables.append(table.assign(parameter=parameter.name, term=":".join(term), contrast=contrasts))
    if not tables:
        return pd.DataFrame(columns=EFFECT_COLUMNS)
    table = pd.concat(tables, ignore_index=True)
    return table.reindex(columns=list(dict.fromkeys([*EFFECT_COLUMNS, *table])))


def category_rows(fit: Fit) -> Iterator[TermRows]:
    """The second category less the first, for each parameter that has that effect."""
    if "category_effect" not in fit.posterior:
        return
    structure, contrast = fit.structure, " vs ".join(reversed(fit.counts.categories))
    _, everything = of_term((), structure.factors, differences, average)
    for name in structure.parts:
        yield TermRows(structure.parameters[name], (CATEGORY,), [contrast], everything, (CATEGORY,))


def _prior(fit: Fit) -> Parameters | None:
    """The prior's centre, and then one SD of each coefficient alone. Effects are linear, so that gives their priors.

    With subgroups or curves, an effect's prior is not normal.
    """
    structure = fit.structure
    if fit.model.population.has_curves or fit.posterior.sizes["subgroup"] > 1:
        return None
    category = list(fit.model.priors["category_effect"].arguments.values())
    centre, spread = np.column_stack([structure.normal_priors(), *[category] * len(structure.parts)])
    ends = np.cumsum([len(structure.weights), len(structure.shifts)])
    means, shifts, categories = np.split(np.vstack([centre, np.diag(spread)]), ends, axis=1)
    prior = {"mean": means[:, None], "share": np.ones((len(means), 1)), "category_effect": categories}
    return prior | (between_effects(structure, shifts) if structure.shifts else {})
