"""Every main effect, interaction and slope of every parameter: what `effects.csv` holds."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from oldnew.inference.fit import Fit
from oldnew.models.family import Parameter
from oldnew.models.parameters import Parameters, between_effects
from oldnew.results.bayes_factors import FACTORS, bayes_factors
from oldnew.results.decisions import USUAL, Rules, decide
from oldnew.results.estimates import estimate
from oldnew.results.judging import Judge, compared
from oldnew.results.rows import term_rows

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
    for parameter, term, contrasts, rows, slopes in term_rows(fit.structure):
        table = judge.estimates(parameter, rows, slopes)
        if prior is not None:
            centre, *steps = compared(fit.structure, prior, parameter.name, rows, slopes)
            draws = judge.values(parameter.name, rows, slopes)
            table = table.join(bayes_factors(draws, centre, np.linalg.norm(steps, axis=0)))
        tables.append(table.assign(parameter=parameter.name, term=":".join(term), contrast=contrasts))
    for parameter, table in category_effects(fit, rules):
        contrast = " vs ".join(reversed(fit.counts.categories))
        tables.append(table.assign(parameter=parameter.name, term="category", contrast=contrast))
    if not tables:
        return pd.DataFrame(columns=EFFECT_COLUMNS)
    table = pd.concat(tables, ignore_index=True)
    return table.reindex(columns=list(dict.fromkeys([*EFFECT_COLUMNS, *table])))


def category_effects(fit: Fit, rules: Rules) -> Iterator[tuple[Parameter, pd.DataFrame]]:
    """The second category less the first, for each parameter that has that effect."""
    for place, name in enumerate(fit.structure.parts if "category_effect" in fit.posterior else ()):
        parameter, draws = (
            fit.structure.parameters[name],
            fit.posterior["category_effect"].to_numpy()[..., [place]],
        )
        table = estimate(draws, rope=rules.rope_of(parameter), interval=rules.interval)
        decision = decide(table.iloc[0], rules.rope_of(parameter), interval=rules.interval).strength
        centre, spread = np.array([*fit.model.priors["category_effect"].arguments.values()])[:, None]
        factors = bayes_factors(draws, centre, spread)
        yield parameter, table.assign(decision=decision, higher_means=parameter.higher).join(factors)


def _prior(fit: Fit) -> Parameters | None:
    """The prior's centre, and then one SD of each coefficient alone. Effects are linear, so that gives their priors.

    With subgroups or curves, an effect's prior is not normal.
    """
    if (
        fit.model.population.has_subgroups
        or fit.model.population.has_curves
        or fit.posterior.sizes["subgroup"] > 1
    ):
        return None
    (centre, spread), size = fit.structure.normal_priors(), len(fit.structure.weights)
    points = np.vstack([centre, np.diag(spread)])
    between = between_effects(fit.structure, points[:, size:]) if fit.structure.shifts else {}
    return {"mean": points[:, None, :size], "share": np.ones((len(points), 1))} | between
