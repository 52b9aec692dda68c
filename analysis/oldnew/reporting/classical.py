"""Which classical tests a report shows."""

from collections.abc import Callable, Sequence
from functools import partial

import pandas as pd

from oldnew.data.counts import Counts
from oldnew.inference.fit import Fit
from oldnew.models.family import LOG_ODDS
from oldnew.results import classical

Tests = dict[str, pd.DataFrame]


def shown_measures(fit: Fit) -> tuple[str, ...]:
    """One of memory and one of bias, from the theory of the fitted model."""
    design = fit.counts.design
    if design.kind == "categories":
        return classical.measure_names(design)
    memory, bias = ("corrected", "br") if fit.model.scale.link == LOG_ODDS else ("d_prime", "c")
    return memory, *["auc"] * bool(design.scales), bias


def classical_tests(counts: Counts, measures: Sequence[str], confidence: float) -> Tests:
    """Those of `anova`, `paired`, `groups` and `slopes` that have any rows, with all studies together."""
    design = counts.design
    within = [factor.name for factor in design.within if len(factor.levels) > 1]
    # Phases are where a design looks for its other effects.
    factors = [name for name in within if name != "phase"] or within
    # Only a measure that is linear in the answers has a slope of the trials.
    linear = ["corrected"] * (
        design.kind != "categories" and any(slope.scope != "between" for slope in design.slopes)
    )

    def of_all(names: Sequence[str], *tests: Callable[..., pd.DataFrame]) -> pd.DataFrame:
        found = [
            table for name in names for test in tests if len(table := test(counts, name, by_study=False))
        ]
        return pd.concat(found, ignore_index=True) if found else pd.DataFrame()

    paired = of_all(
        measures, *(partial(classical.paired_tests, factor=name, confidence=confidence) for name in factors)
    )
    tests = {
        "anova": of_all(measures, classical.anova),
        "paired": paired.fillna(dict.fromkeys(within, "")),
        "groups": of_all(measures, partial(classical.group_tests, confidence=confidence)),
        "slopes": of_all(
            list(dict.fromkeys([*measures, *linear])), partial(classical.slope_tests, confidence=confidence)
        ),
    }
    return {name: table for name, table in tests.items() if len(table)}
