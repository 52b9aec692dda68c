"""The mixture's results, on posteriors that are written down and not sampled."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit

from oldnew.data.counts import Counts
from oldnew.data.design import Design
from oldnew.data.plan import plan_counts
from oldnew.errors import InputError, NotConvergedError
from oldnew.inference.labelling import DRAW, labelled, posterior_dataset
from oldnew.inference.prediction import posterior_predictive
from oldnew.inference.task import Sampling, Task
from oldnew.inference.verdict import Diagnostics
from oldnew.models.estimates import PAPER_DESIGN
from oldnew.models.model import Model
from oldnew.reporting.result import Result
from oldnew.results.predictive import predictive_check
from paper.analyses.assignment import assigned_shares, assignments, membership_draws
from paper.analyses.choices import subgroup_estimates
from paper.analyses.membership import subgroup_spread
from paper.analyses.mixture import phase_contrast, subgroup_cells
from paper.analyses.profiles import phases_table, profiles_table
from paper.diagrams.membership import covariate_figure, membership_figure
from paper.diagrams.mixture import misfit_figure, profiles_figure

SHAPE = (2, 100)
PROFILES = np.array([[0.1, 1.2, -2.2, 0.05, 0.9, 0.45, -1, 0], [0.0, -0.8, 0.0, 0.0, 0.4, 0.05, -1, 0]])


def mixture(means=PROFILES, *, counts=None, likelihood="2ht", share=(0.3, 0.7), jitter=0.03, **people):
    rng, size = np.random.default_rng(1), len(means[0])
    counts = plan_counts(PAPER_DESIGN, 8) if counts is None else counts
    task = Task(
        Model.preset("paper", likelihood=likelihood, population="mixture"), counts, Sampling.at("draft")
    )

    def repeated(values, shape=None):
        return np.broadcast_to(values, (*SHAPE, *(shape or np.shape(values))))

    draws = {
        "mean": repeated(means) + jitter * rng.normal(size=(*SHAPE, 2, size)),
        "share": repeated(share) + jitter * rng.normal(size=(*SHAPE, 1)) * [1, -1],
        "sd": repeated(np.full(size, 0.5)),
        "correlation": repeated(np.eye(size)),
    }
    first = repeated(people.get("first", rng.random(len(counts))), (len(counts),))
    variables = {
        "membership": ((*DRAW, "participant", "subgroup"), np.stack([first, 1 - first], -1)),
        "weights": (
            (*DRAW, "participant", "weight"),
            repeated(people.get("weights", 0.0), (len(counts), size)),
        ),
    }
    groups = {"posterior": posterior_dataset(task, draws), "participants": labelled(task, variables)}
    return Result(task, Diagnostics(*SHAPE, 999, 999, 1.0, 0, ""), groups, {})


def in_two_studies(fit):
    return assignments(fit).assign(study=np.repeat(["1", "2"], 4))


def test_phase_contrasts_are_the_product_the_average_and_each_condition():
    table = phase_contrast(subgroup_cells(mixture(jitter=0)), "cond", "pre")
    half_interaction = (0.9 - 0.05) / 2
    assert np.log(table.loc["group1", "mean"]).to_dict() == pytest.approx(
        {"sum": 1.2, "average": 0.6, "csminus": 0.6 - half_interaction, "csplus": 0.6 + half_interaction}
    )
    assert phases_table({"pre": table}).texts()["Product"].str[:4].tolist() == ["3.32", "0.45"]


def test_table_1_has_each_subgroups_odds_ratios():
    shown = profiles_table(mixture().summary()).texts()
    assert shown["Subgroup"].tolist() == list("111222")
    ratios = shown["Odds ratio"].str[:4].astype(float)
    assert ratios.tolist() == pytest.approx(np.exp(PROFILES[:, 3:6]).ravel(), abs=0.02)


@pytest.mark.parametrize("order", [[0, 1], [1, 0]])
def test_subgroup_1_is_the_one_that_peaks_however_the_fit_numbered_them(order):
    found = subgroup_estimates(mixture(PROFILES[order], share=np.array([0.3, 0.7])[order], jitter=0))["mean"]
    assert found["share"] == pytest.approx(0.3)
    assert np.log(found[["overall", "first", "second", "lead"]]).tolist() == pytest.approx(
        [0.1, 0.45, 0.05, 0.4]
    )


def test_results_refuse_a_fit_that_failed_or_has_no_subgroups():
    fit = mixture()
    with pytest.raises(NotConvergedError):
        assignments(replace(fit, diagnostics=replace(fit.diagnostics, r_hat=1.2)))
    with pytest.raises(InputError, match="no subgroups"):
        assignments(replace(fit, task=replace(fit.task, model=Model.preset())))


def test_shares_count_an_absent_subgroup_as_zero():
    shares = assigned_shares(in_two_studies(mixture(first=[0.95, 0.6, 0.7, 0.05, 0.2, 0.3, 0.01, 0.02])))
    assert shares["share"].tolist() == [0.75, 0.25, 0, 1]
    assert shares["certain"].tolist() == [1, 1, 0, 2]
    assert shares["mcse"].tolist() == [0] * 4


def test_a_subgroup_without_members_keeps_its_row():
    people = assignments(mixture(first=0.1))
    spread = subgroup_spread(people, pd.Series(range(8), people.index))
    assert spread["n"].to_dict() == {"subgroup 1": 0, "subgroup 2": 8}
    assert spread["median"].fillna(-1).tolist() == [-1, 3.5]


def test_one_participant_on_the_fence_is_half_a_participant_of_error():
    first = np.ones((*SHAPE, 8))
    noise = np.random.default_rng(1).uniform(-0.3, 0.3, SHAPE)
    first[..., 0] = 0.5 + noise - noise.mean()
    shares = assigned_shares(in_two_studies(mixture(first=first)))
    assert shares["mcse"].tolist() == pytest.approx([0.5 / 4, 0.5 / 4, 0, 0])


def test_membership_given_the_deviation_is_bayes_rule_on_the_answers():
    hits, deviation = np.array([12, 18, 21, 27]), np.array([0.1, -0.2, 0.0, 0.3])
    old = np.column_stack([hits, [6] * 4])
    counts = Counts.of_cells(Design(), plan_counts(Design(), 4).participants, np.stack([30 - old, old], -1))
    means, own = np.array([[0.8, -1], [-0.4, -1]]), np.array([0, 1, 1, 0])
    weights = means[own] + deviation[:, None] * [1, 0]
    fit = mixture(means, counts=counts, likelihood="1ht", jitter=0, first=1.0 - own, weights=weights)
    recognition = expit(means[:, :1] + deviation)
    joint = [[0.3], [0.7]] * stats.binom.pmf(hits, 30, recognition + (1 - recognition) * expit(-1))
    assert membership_draws(fit)[1, 7].to_numpy() == pytest.approx(joint[0] / joint.sum(axis=0))


def test_the_misfit_figure_draws_distances_from_the_prediction():
    fit = mixture()
    checks = predictive_check(fit.counts, posterior_predictive(fit)).query("not pooled")
    [ax] = misfit_figure(checks.assign(subgroup="subgroup 1")).axes
    drawn = np.concatenate([line.get_xdata() for line in ax.lines[1:]])
    assert sorted(drawn) == pytest.approx(sorted(checks["observed"] - checks["mean"]))


def test_the_other_figures_draw():
    fit = mixture()
    people = assignments(fit)
    figures = [
        profiles_figure(fit.summary(), fit.posterior["share"], fit.model.scale),
        membership_figure(people, pd.DataFrame()),
        covariate_figure(people, people["certainty"].iloc[:5], label="$x$"),
    ]
    for figure in figures:
        figure.draw_without_rendering()
    assert [len(figure.axes) for figure in figures] == [5, 1, 2]
