"""The likelihood of arrays in blocks, against one that goes through the raw trials one at a time, by their labels."""

import numpy as np
import pytest
from scipy.special import logit
from scipy.stats import multinomial

from oldnew.models.conditional import of_items, of_participants
from oldnew.models.families import FAMILIES
from oldnew.models.multinomial import log_coefficients, log_likelihood, row_probabilities
from oldnew.models.parameters import nuisance_shift
from oldnew.models.terms import scopes
from tests.experiments import KINDS, task_of


def arbitrary_point(layout):
    rng, structure = np.random.default_rng(0), layout.structure
    shape = len(structure.weights), len(layout.arrays["included"])
    effects = {
        "item_effect": rng.normal(0, 0.3, (len(layout.items), len(structure.item_parts))),
        "category_effect": rng.normal(0, 0.5, len(structure.parts)),
        "study_effect": np.zeros((2, shape[0])),
    }
    return structure.typical_weights[:, None] + rng.normal(0, 0.3, shape), effects


def chance_of(trial, task, weights, effects):
    structure, family, design = task.structure, task.model.family, task.counts.design
    cells = design.cells.to_dict("records")[: len(structure.coding)]
    pool = [
        n
        for n, cell in enumerate(cells)
        if all(cell[f.name] == trial[f.name] for f in design.scoped("within"))
    ]
    [own] = [n for n in pool if all(cells[n][f.name] == trial[f.name] for f in design.within)] or pool[:1]
    is_new = trial["status"] == "new"

    def value(name, cell, scopes_taken):
        total = structure.to_cells(name)[cell] @ weights
        for slope in structure.trial_slopes:
            if scopes(design)[slope] in scopes_taken:
                centre, sd = structure.standards[slope]
                total += structure.to_cells(name, slope)[cell] @ weights * (trial[slope] - centre) / sd
        if "category" in trial and name in structure.parts:
            total += effects["category_effect"][structure.parts.index(name)] * (trial["category"] == "tools")
            total -= effects["category_effect"][structure.parts.index(name)] / 2
        return total

    values = {name: value(name, own, ["within"] + ["shared"] * (not is_new)) for name in structure.parameters}
    if is_new:
        values |= {name: 0.0 for name, each in structure.parameters.items() if each.by_kind}
    strength = "familiarity" if family is FAMILIES["dpsd"] else "memory"
    of_pool = np.array([value(strength, cell, ["within"]) for cell in pool])
    if family in [FAMILIES[name] for name in ("sdt-centred", "uvsd", "dpsd")]:
        values["bias"] += of_pool.mean() / 2
    if is_new and family in (FAMILIES["2ht-mean"], FAMILIES["2ht-product"]):
        rule = np.mean if family is FAMILIES["2ht-mean"] else np.prod
        values["memory"] = logit(rule(1 / (1 + np.exp(-of_pool))))
    for place, name in enumerate(structure.item_parts):
        values[name] += effects["item_effect"][
            sorted(set(task.counts.rows["item"])).index(trial["item"]), place
        ]
    chances = family.probabilities(
        trial["status"], **family.arguments(values, trial.get("n_ratings", max(design.scales, default=0)))
    )
    [tree] = [tree for tree in design.trees if tree.status == trial["status"]]
    return chances[tree.answers.index(str(trial["rating" if design.scales else "response"]))]


@pytest.mark.parametrize("kind", KINDS)
def test_the_likelihood_is_the_product_over_the_trials(kind):
    task, (table, _) = task_of(kind), KINDS[kind]
    layout = task.layout(padded=True)
    weights, effects = arbitrary_point(layout)
    found = log_likelihood(layout, weights + nuisance_shift(effects, layout), effects)
    for place in (0, 2, len(task.counts) - 1):
        own = table[table["participant"] == task.counts.participants["name"].iloc[place]]
        chances = [chance_of(trial, task, weights[:, place], effects) for trial in own.to_dict("records")]
        assert found[place] == pytest.approx(np.log(chances).sum())


@pytest.mark.parametrize("kind", ["empty cells", "two scales", "a tree with predictors"])
def test_rows_have_scipys_multinomial_probabilities_for_each_of_several_draws(kind):
    task = task_of(kind)
    layout, n = task.layout(), task.counts.n
    weights, effects = arbitrary_point(layout)
    draws = np.stack([weights, weights / 2])
    chances = row_probabilities(layout, draws, effects)
    by_row = [multinomial.logpmf(n, n.sum(axis=1), each) for each in chances]
    expected = [np.bincount(task.counts.rows["participant"], each) for each in by_row]
    np.testing.assert_allclose(log_likelihood(layout, draws, effects) + log_coefficients(layout), expected)


def test_a_slopes_centre_and_sd_are_those_of_the_people_or_trials_that_have_it():
    table, standards = KINDS["slopes"][0], task_of("slopes").structure.standards
    for name, values in {"age": table["age"], "size": table["size"], "lag": table["lag"].dropna()}.items():
        assert standards[name] == pytest.approx((values.mean(), values.std(ddof=0)))


def test_the_slopes_for_participants_and_items_are_those_of_the_likelihood():
    layout = task_of("ratings with items").layout()
    weights, effects = arbitrary_point(layout)
    step, nudge = 1e-6, np.random.default_rng(1).normal

    def change(moved, item_effect):
        after = log_likelihood(layout, weights + step * moved, {"item_effect": item_effect})
        return (after - log_likelihood(layout, weights, effects)).sum() / step

    people, items = nudge(size=weights.shape), nudge(size=effects["item_effect"].shape)
    slopes = of_participants(layout, weights.T, effects).slopes, of_items(layout, weights.T, effects).slopes
    assert (slopes[0] * people.T).sum() == pytest.approx(change(people, effects["item_effect"]), rel=1e-3)
    assert (slopes[1] * items).sum() == pytest.approx(
        change(0, effects["item_effect"] + step * items), rel=1e-3
    )
