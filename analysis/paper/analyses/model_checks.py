"""The checks that each of the three likelihoods' chapters shows, with the numbers that its prose quotes."""

import pandas as pd

from oldnew.figures.predictive import predictive_figure, prior_figure
from oldnew.inference.fit import Fit
from oldnew.inference.prediction import posterior_predictive, prior_predictive
from oldnew.present.notation import interval, number, out_of, with_interval
from oldnew.publish.page import Page
from oldnew.results.predictive import coupling_check, overall_rates, posterior_checks, predictive_check


def show_prior_check(page: Page, fit: Fit, *, seed: int) -> None:
    """The figure ``fig-<likelihood>-prior``, the ranges `prior_hits` and `prior_false_alarms`, and their flag."""
    predicted = prior_predictive(fit.model, fit.counts, seed=seed)
    page.figure(f"fig-{fit.model.likelihood}-prior", prior_figure(overall_rates(fit.counts, predicted)))
    pooled = predictive_check(fit.counts, predicted).query("pooled")
    for name, row in zip(("hits", "false_alarms"), pooled.to_dict("records"), strict=True):
        page.values(**{f"prior_{name}": interval(row["lower"], row["upper"], bounded=True)})
        page.values(**{f"observed_{name}": number(row["observed"], bounded=True)})
    page.values(prior_samples=predicted.sizes["sample"])
    page.values(priors_cover=not pooled["outside"].any())


def show_posterior_checks(page: Page, fit: Fit, *, seed: int) -> pd.Series:
    """The figure ``fig-<likelihood>-checks`` and how many checks pass. Returns the `coupling_check`."""
    checks = posterior_checks(fit, by="study", seed=seed)
    page.figure(f"fig-{fit.model.likelihood}-checks", predictive_figure(checks))
    page.download(f"checks-{fit.model.likelihood}", checks)
    parts = {
        "means": "statistic == 'mean'",
        "sds": "statistic == 'sd' and label == ''",
        "study_sds": "statistic == 'sd' and label != ''",
    }
    for name, rows in parts.items():
        inside = ~checks.query(rows)["outside"]
        page.values(**{f"{name}_inside": out_of(inside.sum(), len(inside))})
    hits = checks.query(parts["sds"]).iloc[0]
    coupling = coupling_check(fit.counts, posterior_predictive(fit, new_participants=True, seed=seed))
    for name, row in (("hit_sd", hits), ("coupling", coupling)):
        page.values(**{f"{name}_observed": number(row["observed"], bounded=True)})
        page.values(**{f"{name}_predicted": with_interval(row, bounded=True)})
    return coupling
