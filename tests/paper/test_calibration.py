from dataclasses import replace

import numpy as np
import pytest

from oldnew.inference.prediction import posterior_means
from oldnew.inference.task import Task
from paper.analyses.ranks import judge_ranks
from paper.diagrams.ranks import rank_figure
from paper.studies.calibration import RANKED_DRAWS, cases, rank_truth
from paper.studies.summaries import load_summary


@pytest.fixture
def centre(small_fit):
    parameters = {name: values[None] for name, values in posterior_means(small_fit).items()}
    return parameters, small_fit.kept()[1].mean(axis=(0, 1))[None]


def test_the_posterior_mean_ranks_in_the_middle_and_fits_better_than_any_draw(small_fit, centre):
    ranks = rank_truth(small_fit, *centre)
    assert ranks.pop(("log-likelihood", "all answers")) == RANKED_DRAWS
    assert all(10 < rank < RANKED_DRAWS - 10 for rank in ranks.values())


def test_a_truth_far_from_the_draws_takes_the_last_rank(small_fit, centre):
    parameters, weights = centre
    ranks = rank_truth(small_fit, parameters | {"mean": parameters["mean"] + 5}, weights - 5)
    assert {rank for (family, _), rank in ranks.items() if family == "mean"} == {RANKED_DRAWS}
    assert {rank for (family, _), rank in ranks.items() if family == "first participant"} == {0}
    assert ranks["log-likelihood", "all answers"] == 0


def test_a_fit_that_did_not_converge_is_ranked_too(small_fit, centre):
    failed = replace(small_fit, diagnostics=replace(small_fit.diagnostics, r_hat=2.0))
    assert not failed.converged
    assert rank_truth(failed, *centre) == rank_truth(small_fit, *centre)


def test_the_committed_ranks_are_uniform_and_would_not_be_if_one_quantity_were_biased():
    ranks = load_summary("calibration").table.set_index(["model", "family", "quantity"]).filter(like="rank_")
    test = judge_ranks(ranks)
    assert list(ranks.index.unique("model")) == list(cases())
    assert test.uniform
    assert sum(ax.axison for ax in rank_figure(test, highlight="log-likelihood").axes) == len(cases())

    ranks.iloc[0] = np.bincount(
        np.linspace(0, 0.6 * RANKED_DRAWS, test.simulations).astype(int), minlength=ranks.shape[1]
    )
    assert not judge_ranks(ranks).uniform


def test_every_parameter_of_every_model_was_ranked():
    ranked = load_summary("calibration").table.groupby(["model", "family"]).size()
    for name, (model, counts) in cases().items():
        structure = Task(model, counts).structure
        assert ranked[name, "participant SD"] == ranked[name, "first participant"] == len(structure.weights)
        assert ranked.get((name, "item SD"), 0) == len(structure.item_parts)
        assert ranked.get((name, "slope"), 0) == len(structure.shifts)
    assert {"item SD", "item correlation", "first item", "slope", "share"} < set(
        ranked.index.unique("family")
    )
