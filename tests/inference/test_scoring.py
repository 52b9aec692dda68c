"""A participant's score is the integral over their weights."""

import numpy as np
import pytest
from scipy.special import expit, logsumexp
from scipy.stats import binom, multinomial, norm

from oldnew.data.counts import Counts
from oldnew.data.design import Design
from oldnew.data.plan import plan_counts
from oldnew.inference.fitting import prepare
from oldnew.inference.scoring import score_participants
from oldnew.inference.task import Task
from oldnew.models.model import Model

Z, STEP = np.linspace(-7, 7, 281, retstep=True)
LOG_WEIGHTS = norm.logpdf(Z) + norm.logpdf(Z)[:, None] + 2 * np.log(STEP)


def scores(model, design, answers, parameters):
    counts = Counts.of_cells(design, plan_counts(design, len(answers)).participants, answers)
    layout, pilot = prepare(Task(model, counts))
    return score_participants(layout, pilot.participants, [parameters] * 150)[0, : len(counts)]


@pytest.mark.parametrize("sd", [0.9, 0.01])
def test_for_a_mixture_with_people_at_floor_and_ceiling(sd):
    n_old = np.array([[20, 8], [30, 0], [9, 11], [3, 2], [26, 15], [0, 0]])
    means, shares = np.array([[0.5, -1], [-1, -1]]), np.array([0.3, 0.7])
    parameters = {"mean": means, "share": shares, "sd": np.array([sd, 0.6]), "correlation": np.eye(2)}
    terms = []
    for mean, share in zip(means, shares, strict=True):
        detect, guess = expit(mean[0] + sd * Z[:, None]), expit(mean[1] + 0.6 * Z)
        density = binom.logpmf(n_old[:, :1, None], 30, detect + (1 - detect) * guess)
        density += binom.logpmf(n_old[:, 1:, None], 30, guess)
        terms.append(np.log(share) + logsumexp(density + LOG_WEIGHTS, axis=(1, 2)))
    found = scores(Model.preset(likelihood="1ht"), Design(), np.stack([30 - n_old, n_old], -1), parameters)
    np.testing.assert_allclose(found, logsumexp(terms, axis=0), atol=0.05)


def test_for_ratings_with_correlated_weights_and_others_that_do_not_vary():
    answers = np.array([[[3, 5, 22], [15, 9, 6]], [[0, 0, 30], [28, 2, 0]], [[10, 10, 10], [9, 12, 9]]])
    formulas = ["old_sd ~ (0 | participant)", "gaps ~ (0 | participant)"]
    parameters = {
        "mean": np.array([[1.2, 0.1, 0.2, -0.5]]),
        "share": np.ones(1),
        "sd": np.array([0.7, 0.4, 0, 0]),
    }
    parameters["correlation"] = np.eye(4) + np.pad([[0, -0.6], [-0.6, 0]], (0, 2))
    memory = 1.2 + 0.7 * Z[:, None, None]
    boundary = memory / 2 + 0.1 + 0.4 * (-0.6 * Z[:, None, None] + 0.8 * Z[:, None])
    criteria = boundary + np.array([-np.inf, -np.exp(-0.5), 0, np.inf])
    old, new = np.diff(norm.cdf(criteria, memory, np.exp(0.2))), np.diff(norm.cdf(criteria))
    expected = [
        logsumexp(multinomial.logpmf(own[0], 30, old) + multinomial.logpmf(own[1], 30, new) + LOG_WEIGHTS)
        for own in answers
    ]
    found = scores(Model.preset(likelihood="uvsd", formulas=formulas), Design().rated(3), answers, parameters)
    np.testing.assert_allclose(found, expected, atol=0.05)
