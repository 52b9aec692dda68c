"""The mixture's results, on posteriors that are written down and not sampled."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.special import expit

from oldnew.data.design import Design
from oldnew.data.plan import plan_counts
from oldnew.errors import InputError, NotConvergedError
from oldnew.figures.curves import curves_figure
from oldnew.inference.fit import Fit
from oldnew.inference.task import Sampling, Task
from oldnew.inference.verdict import Diagnostics
from oldnew.models.basis import Basis
from oldnew.models.estimates import PAPER_DESIGN
from oldnew.models.model import Model
from oldnew.models.parameters import DIMENSIONS
from oldnew.results.curves import curves
from oldnew.results.summary import summarise
from paper.analyses.assignment import (
    assigned_shares,
    assignments,
    ks_distance,
    membership_draws,
    study_distances,
)
from paper.analyses.association import rank_correlation, weighted_spearman
from paper.analyses.mixture import overall_contrast, phase_contrasts, subgroup_weights
from paper.analyses.profile_claims import PROFILE_CLAIMS
from paper.analyses.profiles import Profiles
from paper.diagrams.membership import covariate_figure, membership_figure
from paper.diagrams.mixture import profiles_figure

DRAW, SHAPE = ("chain", "draw"), (2, 100)
PROFILES = [[0.1, 1.2, -2.2, 0.05, 0.9, 0.45, -1, 0], [0.0, -0.8, 0.0, 0.0, 0.4, 0.05, -1, 0]]
quick = settings(max_examples=40, deadline=None, derandomize=True)


def written_fit(model, counts, *, covariates=None, participants=None, jitter=0.0, **values):
    rng, weights = np.random.default_rng(1), list(counts.design.weights.index)
    labels = {"weight": weights, "subgroup": np.arange(model.subgroups) + 1, "draw": np.arange(SHAPE[1])}
    draws = {
        name: (DRAW + DIMENSIONS[name], value + jitter * rng.normal(size=SHAPE + np.shape(value)))
        for name, value in ({"sd": np.full(len(weights), 0.5)} | values).items()
    }
    people = {
        name: ((*DRAW, "participant", last), np.broadcast_to(value, SHAPE + np.shape(value)[-2:]))
        for name, value in (participants or {}).items()
        for last in ["weight" if name == "weights" else "subgroup"]
    }
    groups = {
        "posterior": xr.Dataset(draws, labels),
        "participants": xr.Dataset(people, labels | {"participant": list(counts.participants.index)}),
    }
    task = Task(model, counts, Sampling.at("draft"), covariates)
    return Fit(task, Diagnostics(*SHAPE, 999, 999, 1.0, 0, ""), groups, {})


def mixture(means=PROFILES, *, design=PAPER_DESIGN, likelihood="2ht", membership=None, jitter=0.03):
    size = len(means)
    membership = np.random.default_rng(1).dirichlet([0.5] * size, 8) if membership is None else membership
    model = Model.preset(likelihood=likelihood, population="mixture", subgroups=size)
    values = {"mean": np.array(means), "share": np.full(size, 1 / size)}
    counts = plan_counts(design, (4, 4))
    return written_fit(model, counts, participants={"membership": membership}, jitter=jitter, **values)


def by_participant(values):
    return xr.DataArray(values, {"participant": np.arange(values.shape[-1])}, (*DRAW, "participant"))


def test_phase_contrasts_are_the_product_the_average_and_each_condition():
    table = phase_contrasts(mixture(jitter=0), [("conditioning", "pre-conditioning")]).query(
        "group == 'subgroup 1'"
    )
    half_interaction = (0.9 - 0.05) / 2
    assert np.log(table["mean"]).tolist() == pytest.approx(
        [1.2, 0.6, 0.6 - half_interaction, 0.6 + half_interaction]
    )


def test_signal_detection_with_three_subgroups_and_one_phase_gives_differences():
    fit = mixture(
        [[2, 0.3, 0.5], [1.5, 0, 0.5], [0.5, 0, 0.5]],
        design=Design(("",), ("a", "b"), True),
        likelihood="sdt",
        jitter=0,
    )
    assert overall_contrast(fit)["mean"].tolist() == pytest.approx([0.5, 1.5])
    assert subgroup_weights(fit).query("quantity == 'difference'")["mean"].sum() == pytest.approx(2.6)


def test_results_refuse_a_fit_that_failed_or_has_no_subgroups():
    fit = mixture()
    with pytest.raises(NotConvergedError):
        assignments(replace(fit, diagnostics=replace(fit.diagnostics, r_hat=1.2)))
    with pytest.raises(InputError, match="no subgroups"):
        overall_contrast(replace(fit, task=replace(fit.task, model=Model.preset())))
    with pytest.raises(InputError, match="no curves"):
        curves(fit)


def test_shares_count_an_absent_subgroup_as_zero():
    first = np.array([0.95, 0.6, 0.7, 0.05, 0.2, 0.3, 0.01, 0.02])
    shares = assigned_shares(assignments(mixture(membership=np.column_stack([first, 1 - first]))))
    assert shares["share"].tolist() == [0.75, 0.25, 0, 1]
    assert shares["certain"].tolist() == [1, 1, 0, 2]
    assert shares["mcse"].tolist() == [0] * 4


def test_one_participant_on_the_fence_is_half_a_participant_of_error():
    first = np.ones((*SHAPE, 8))
    noise = np.random.default_rng(1).uniform(-0.3, 0.3, SHAPE)
    first[..., 0] = 0.5 + noise - noise.mean()
    shares = assigned_shares(assignments(mixture(membership=np.stack([first, 1 - first], -1))))
    assert shares["mcse"].tolist() == pytest.approx([0.5 / 4, 0.5 / 4, 0, 0])


def test_membership_given_the_deviation_is_bayes_rule_on_the_answers():
    hits, deviation = np.array([12, 18, 21, 27]), np.array([0.1, -0.2, 0.0, 0.3])
    plan = plan_counts(Design(), (4,))
    counts = replace(plan, n_trials=np.full((4, 2), 30), n_old=np.column_stack([hits, [6] * 4]))
    means, own = np.array([[0.8, -1], [-0.4, -1]]), [0, 1, 1, 0]
    people = {"membership": np.eye(2)[own], "weights": means[own] + deviation[:, None] * [1, 0]}
    model = Model.preset(likelihood="1ht", population="mixture")
    fit = written_fit(model, counts, participants=people, mean=means, share=np.array([0.3, 0.7]))
    recognition = expit(means[:, :1] + deviation)
    joint = [[0.3], [0.7]] * stats.binom.pmf(hits, 30, recognition + (1 - recognition) * expit(-1))
    assert membership_draws(fit)[1, 7].to_numpy() == pytest.approx(joint[0] / joint.sum(axis=0))


samples = st.lists(st.integers(0, 6), min_size=1, max_size=12)


@quick
@given(samples, samples)
def test_ks_distance_is_scipys_with_ties_and_unequal_sizes(first, second):
    points = np.arange(7)
    gaps = stats.ecdf(first).cdf.evaluate(points) - stats.ecdf(second).cdf.evaluate(points)
    assert ks_distance(np.array(first), np.array(second)) == pytest.approx(np.abs(gaps).max())


def test_ks_distance_is_scipys_at_every_draw():
    first, second = np.random.default_rng(1).random((2, 3, 5, 20))
    assert ks_distance(first, second) == pytest.approx(stats.ks_2samp(first, second, axis=-1).statistic)


def test_shuffled_labels_tell_a_shifted_study_from_a_like_one():
    rng = np.random.default_rng(1)
    studies = pd.Series(["a"] * 20 + ["b"] * 40 + ["shifted"] * 30)
    own = np.concatenate([np.linspace(-2, 2, 20), np.linspace(-2, 2, 40), np.linspace(0, 4, 30)])
    table = study_distances(
        by_participant(expit(own + rng.normal(0, 0.3, (*SHAPE, 90)))), studies, shuffles=99
    )
    assert table["n"].tolist() == [20, 20, 30]
    assert (table["p"] < 0.05).tolist() == [False, True, True]
    # Kolmogorov's limit of the mean distance between two samples of n from one population.
    assert table["shuffled"].tolist() == pytest.approx(
        stats.kstwobign.mean() * np.sqrt(2 / table["n"]), rel=0.2
    )
    assert study_distances(by_participant(rng.random((*SHAPE, 20))), studies).empty


@quick
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4), st.integers(1, 3)), max_size=8))
def test_weighted_spearman_is_scipys_on_repeated_pairs(rows):
    x, y, times = np.array([(0, 1, 1), (2, 3, 2), *rows]).T
    expected = stats.spearmanr(x.repeat(times), y.repeat(times)).statistic
    assert weighted_spearman(x, y, times) == pytest.approx(expected, abs=1e-9)


def test_only_the_bootstrap_has_the_sampling_error_of_a_correlation():
    known, covariate = np.random.default_rng(1).random((2, 201))
    draws, covariate = by_participant(np.broadcast_to(known, (2, 300, 201))), pd.Series(covariate[:200])[::-1]
    plain = rank_correlation(draws, covariate, bootstrap=False).iloc[0]
    assert plain[["mean", "sd", "n"]].tolist() == pytest.approx(
        [stats.spearmanr(known[:200], covariate[::-1])[0], 0, 200], abs=1e-9
    )
    assert rank_correlation(draws, covariate)["sd"].item() == pytest.approx(200**-0.5, rel=0.15)
    with pytest.raises(InputError, match="not all the same"):
        rank_correlation(draws, covariate * 0)


@pytest.fixture(scope="module")
def sloped():
    """Overall memory is flat at 0.3, and the effect of condition equals the covariate."""
    counts = plan_counts(Design(("",), ("a", "$b$"), True), (41,))
    x = pd.DataFrame({"x": np.linspace(-1, 1, 41)}, counts.participants.index)
    at_knots = Basis.of(x).knots * x["x"].std()
    values = {"mean": np.array([[0.3, 0, -1]]), "share": np.ones(1), "length_scale": 2.0, "amplitude": 1.0}
    curve = (at_knots[:-1] - at_knots[-1]) * [0, 1, 0]
    return written_fit(Model.preset(population="gp"), counts, covariates=x, curve=curve, **values)


def test_the_papers_claims_fail_when_the_conditions_are_swapped():
    def failing(means):
        profiles = Profiles.of(mixture(means))
        return {claim.test.__name__ for claim in PROFILE_CLAIMS if not claim.test(profiles)[0]}

    assert failing(PROFILES) == {"second_profile_keeps_falling"}
    swapped = failing(np.array(PROFILES) * [1, 1, 1, -1, -1, -1, 1, 1])
    assert swapped >= {"first_profile_threat", "first_profile_proactive", "second_profile_threat"}


def test_figures_draw_other_designs_and_carry_the_verdict(sloped):
    design = Design(("early", "$late$"), ("a",))
    fit = mixture([[2, 0.3, 0.5], [1.5, 0, 0.5], [0.5, 0, 0.5]], design=design, likelihood="sdt")
    people = assignments(fit)
    profiles = profiles_figure(summarise(fit), fit.posterior["share"], fit.model.scale, verdict="undecided")
    assert "undecided" in profiles.axes[-1].texts[0].get_text()
    figures = [
        profiles,
        membership_figure(people, pd.DataFrame()),
        covariate_figure(people, people["certainty"].iloc[:5], label="$x$"),
        curves_figure(
            curves(sloped),
            sloped.task.covariates["x"],
            design=sloped.counts.design,
            scale=sloped.model.scale,
            label="x",
        ),
    ]
    for figure in figures:
        figure.draw_without_rendering()
    assert [len(figure.axes) for figure in figures] == [5, 1, 2, 4]
