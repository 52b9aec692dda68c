"""The ANOVA and the t tests for a design as it is, on any of its measures.

Each is done study by study, or else on everyone; the ANOVA and the slopes then allow for each study's own mean.
No p value is adjusted for the number of tests.
"""

from collections.abc import Iterator
from functools import reduce

import numpy as np
import pandas as pd

from oldnew.data.counts import Counts
from oldnew.data.design import Factor
from oldnew.models.coding import Rows, average, differences, each_level, even_steps, of_term
from oldnew.models.formula import Term, inside
from oldnew.models.terms import scopes
from oldnew.results.classical.linear import NO_VARIATION, FTest, TTest, f_test, t_test
from oldnew.results.classical.measures import scores_of

FEWEST_PARTICIPANTS = 3
CONFIDENCE = 0.95
F_TEST, T_TEST = ["n", *FTest._fields], ["n", *TTest._fields]


def anova(counts: Counts, measure: str = "corrected", *, by_study: bool = True) -> pd.DataFrame:
    """All factors within and between participants, crossed, with the slopes of the person as centred covariates.

    Returns
    -------
    DataFrame
        `study`, `measure`, `term` (as in ``phase:condition``), `n` and the fields of `FTest`.
    """
    design, rows = counts.design, []
    order = list(scopes(design))
    for number, (study, some) in enumerate(samples(counts, by_study)):
        values, within = scores_of(some, measure)
        complete = np.isfinite(values).all(axis=1)
        predictors, columns = person_predictors(some, complete)
        for part in inside([factor.name for factor in within if len(factor.levels) > 1]):
            contrasts = values[complete] @ of_term(part, within, _orthonormal, average)[1].T
            for between, tested in columns.items():
                term = sorted(part + between, key=order.index)
                if term and (test := f_test(contrasts, predictors, tested)):
                    place = number, len(term), [order.index(name) for name in term]
                    rows.append((place, (study, measure, ":".join(term), complete.sum(), *test)))
    return pd.DataFrame([row for _, row in sorted(rows)], columns=["study", "measure", "term", *F_TEST])


def paired_tests(
    counts: Counts,
    measure: str = "corrected",
    *,
    factor: str = "condition",
    by_study: bool = True,
    confidence: float = CONFIDENCE,
) -> pd.DataFrame:
    """Each level of a factor within participants against its reference, at each level of the other such factors.

    Groups are pooled, and a phase is set against the one before.

    Returns
    -------
    DataFrame
        `study`, `measure`, a column for each of the other factors, `contrast`, `n`, the fields of `TTest`, and `d_z`.
    """
    others, rows = [each.name for each in counts.design.within if each.name != factor], []
    for study, some in samples(counts, by_study):
        values, within = scores_of(some, measure)
        if factor not in [each.name for each in within]:
            continue
        for labels, row in zip(*of_term([factor], within, differences, each_level), strict=True):
            changes = values[:, row != 0] @ row[row != 0]
            if test := one_sample(changes, confidence):
                rows.append(
                    (study, measure, *(labels.get(name, "") for name in others), labels[factor], *test)
                )
    tests = pd.DataFrame(rows, columns=["study", "measure", *others, "contrast", *T_TEST])
    return tests.assign(d_z=tests["t"] / tests["n"] ** 0.5)


def group_tests(
    counts: Counts, measure: str = "corrected", *, by_study: bool = True, confidence: float = CONFIDENCE
) -> pd.DataFrame:
    """Welch's tests of each level of each factor between participants against its reference, on the mean of the cells.

    Returns
    -------
    DataFrame
        `study`, `measure`, `contrast`, `n`, the fields of `TTest`, and Cohen's `d` with the mean of the two variances.
    """
    rows = []
    for study, some in samples(counts, by_study):
        means = pd.Series(scores_of(some, measure).values.mean(axis=1), some.participants.index).dropna()
        for factor in counts.design.between:
            by_level = (
                means.groupby(some.participants[factor.name])
                .agg(["mean", "var", "size"])
                .reindex(factor.levels)
            )
            for contrast, row in zip(*differences(factor), strict=True):
                mean, variance, n = by_level[row != 0].to_numpy().T
                if n.min() >= FEWEST_PARTICIPANTS and variance.sum() > NO_VARIATION:
                    errors = variance / n
                    df = errors.sum() ** 2 / (errors**2 / (n - 1)).sum()
                    test = t_test(mean @ row[row != 0], errors.sum() ** 0.5, df, confidence)
                    rows.append(
                        (
                            study,
                            measure,
                            contrast,
                            int(n.sum()),
                            *test,
                            test.difference / variance.mean() ** 0.5,
                        )
                    )
    return pd.DataFrame(rows, columns=["study", "measure", "contrast", *T_TEST, "d"])


def samples(counts: Counts, by_study: bool) -> Iterator[tuple[str, Counts]]:
    for study in counts.studies if by_study else [""]:
        yield study, counts.select(counts.participants["study"] == study) if by_study else counts


def _orthonormal(factor: Factor) -> Rows:
    labels, rows = even_steps(factor)
    return labels, rows * 2**0.5


def person_predictors(counts: Counts, included: np.ndarray) -> tuple[np.ndarray, dict[Term, np.ndarray]]:
    """What sets participants apart, coded to sum to zero, and for each term which columns are its own."""
    people, design = counts.participants[included], counts.design
    coded = {
        factor.name: even_steps(factor)[1].T[pd.Index(factor.levels).get_indexer(people[factor.name])]
        for factor in (*design.between, Factor("study", tuple(people["study"].unique())))
    }
    studies, ones = coded.pop("study"), np.ones((len(people), 1))
    blocks = {
        term: reduce(_products, (coded[name] for name in term), ones)
        for term in inside([name for name, columns in coded.items() if columns.size])
    }
    for slope in design.slopes:
        if slope.scope == "between":
            blocks[slope.name,] = (people[[slope.name]] - people[slope.name].mean()).to_numpy(float)
    owners = np.repeat(range(len(blocks) + 1), [each.shape[1] for each in (*blocks.values(), studies)])
    columns = {term: owners == place for place, term in enumerate(blocks)}
    return np.hstack([*blocks.values(), studies]), columns


def _products(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return (first[:, :, None] * second[:, None, :]).reshape(len(first), -1)


def one_sample(values: np.ndarray, confidence: float) -> tuple[float, ...] | None:
    """The columns of `T_TEST`, for the mean against zero."""
    known = values[np.isfinite(values)]
    if len(known) < FEWEST_PARTICIPANTS or known.var() < NO_VARIATION**2:
        return None
    n = len(known)
    return n, *t_test(known.mean(), known.std(ddof=1) / n**0.5, n - 1, confidence)
