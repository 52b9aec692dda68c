"""The t tests of slopes, whether these belong to the person or to the trial."""

import numpy as np
import pandas as pd

from oldnew.data.counts import Counts
from oldnew.results.classical.linear import f_test, least_squares, t_test
from oldnew.results.classical.measures import scores_of
from oldnew.results.classical.rates import category_names
from oldnew.results.classical.significance import CONFIDENCE, T_TEST, one_sample, person_predictors, samples

# The measures that are linear in the answers, and what each takes of the rate of "old" for old and new items.
LINEAR = {"hit_rate": {"old": 1}, "false_alarm_rate": {"new": 1}, "corrected": {"old": 1, "new": -1}}


def slope_tests(
    counts: Counts, measure: str = "corrected", *, by_study: bool = True, confidence: float = CONFIDENCE
) -> pd.DataFrame:
    """The change in a measure per unit of each slope.

    A slope of the person is the covariate's in `anova`. A slope of the trials is fitted within each participant's
    cells, and those are tested against zero (Lorch and Myers, 1990). That takes a measure that is linear in the
    answers: a rate, or corrected recognition.

    Returns
    -------
    DataFrame
        `study`, `measure`, `slope`, `n`, the fields of `TTest`, and `r`, the correlation that the t value implies.
    """
    rows = []
    for study, some in samples(counts, by_study):
        for slope in counts.design.slopes:
            if slope.scope == "between":
                test = _person_slope(some, measure, slope.name, confidence)
            else:
                test = one_sample(_trial_slopes(some, measure, slope.name), confidence)
            rows += [(study, measure, slope.name, *test)] if test else []
    tests = pd.DataFrame(rows, columns=["study", "measure", "slope", *T_TEST])
    return tests.assign(r=tests["t"] / (tests["t"] ** 2 + tests["df"]) ** 0.5)


def _person_slope(counts: Counts, measure: str, name: str, confidence: float) -> tuple[float, ...] | None:
    means = scores_of(counts, measure).values.mean(axis=1, keepdims=True)
    known = np.isfinite(means[:, 0])
    predictors, columns = person_predictors(counts, known)
    if not (test := f_test(means[known], predictors, columns[name,])):
        return None
    own, _ = least_squares(predictors[:, columns[name,]], predictors[:, ~columns[name,]])
    error = ((least_squares(means[known], predictors)[0] ** 2).sum() / test.df2 / (own**2).sum()) ** 0.5
    return known.sum(), *t_test((own * means[known]).sum() / (own**2).sum(), error, test.df2, confidence)


def _trial_slopes(counts: Counts, measure: str, name: str) -> np.ndarray:
    """Each participant's. Items that have no value of the slope, as new ones may not, count as level along it."""
    design, trials, values = counts.design, counts.n.sum(axis=1), counts.rows[name].to_numpy(float)
    if design.kind == "categories":
        status, answer = next(
            place for place, name in category_names(design.trees).items() if name == measure
        )
        [answers] = (tree.answers for tree in design.trees if tree.status == status)
        signs, given = {status: 1}, counts.n[:, answers.index(answer)]
    else:
        signs = LINEAR.get(measure, {})
        given = (counts.n * counts.means_old[counts.rows["participant"]]).sum(axis=1)
    sums = counts.by_cell(
        np.nan_to_num(np.column_stack([trials, trials * values, trials * values**2, given, given * values]))
    )
    n, x, squares, y, products = np.moveaxis(sums, -1, 0)
    covariance, variance = products - x * y / n.clip(1), squares - x**2 / n.clip(1)
    slopes = []
    for status, sign in signs.items():
        cells = (design.cells["status"] == status).to_numpy()
        if squares[:, cells].any():
            spread = variance[:, cells].sum(axis=1)
            varies = spread > 1e-10 * squares[:, cells].sum(axis=1)
            slopes.append(sign * covariance[:, cells].sum(axis=1) / np.where(varies, spread, np.nan))
    return np.sum(slopes, axis=0) if slopes else np.full(len(counts), np.nan)
