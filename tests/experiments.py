"""Simulated trials for any design. They are made without the package, so that they are a truth to hold it to."""

from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import norm

from oldnew.api.choosing import choose
from oldnew.reporting import steps

CASES = Path(__file__).parent / "cases"
SOURCE_TREE = Path(__file__).parents[1] / "stan" / "source_monitoring.eqn"
SOURCE_EQUAL = ["D1=D2=D3", "d1=d2", "a=g"]
DEPTH, DELAY = {"depth": ["shallow", "deep"]}, {"delay": ["hour", "week"]}
PHASE, CONDITION = {"phase": ["pre", "mid", "post"]}, {"condition": ["a", "b"]}
GROUP, SEX = {"group": ["placebo", "drug"]}, {"sex": ["f", "m"]}


def trials(people=16, items=10, *, within=(), shared=(), between=(), statuses=("old", "new"), seed=0):
    """Each cell has its own items. `age` is a number of the person, `size` of any trial and `lag` of old ones."""
    rng, within, shared, between = np.random.default_rng(seed), dict(within), dict(shared), dict(between)
    cells = []
    for status in statuses:
        factors = within | (dict.fromkeys(shared, ("",)) if status == "new" else shared)
        cells += [dict(zip(factors, each, strict=True), status=status) for each in product(*factors.values())]
    session = pd.DataFrame(cells).loc[np.repeat(range(len(cells)), items)]
    session["item"] = [f"item {number}" for number in range(len(session))]
    groups = list(product(*between.values()))
    persons = pd.DataFrame([groups[n % len(groups)] for n in range(people)], range(people), list(between))
    persons = persons.assign(participant=[f"p{n:03}" for n in range(people)], age=rng.normal(40, 10, people))
    table = persons.merge(session, how="cross")
    size, lag = rng.normal([[5], [20]], [[2], [4]], (2, len(table)))
    return table.assign(size=size, lag=np.where(table["status"] == "new", np.nan, lag))


def by(table, column, rng, sd):
    """A normal effect for each label in the column."""
    codes, labels = pd.factorize(table[column])
    return rng.normal(0, sd, len(labels))[codes]


def rated(table, *, memory=1.3, bias=0.0, old_sd=1.0, scale=6, spread=0.3, seed=1):
    """Signal detection, with criteria half a unit apart around c. The arguments may have a value for each trial."""
    rng, old = np.random.default_rng(seed), table["status"] == "old"
    memory, bias = (value + by(table, "participant", rng, spread) for value in (memory, bias))
    strength = np.where(old, memory / 2, -memory / 2) + rng.normal(size=len(table)) * np.where(old, old_sd, 1)
    rating = np.ceil(2 * (strength - bias)) + (scale + 1) // 2
    return table.assign(rating=np.clip(rating, 1, scale).astype(int))


def answered(table, **truth):
    table = rated(table, scale=2, **truth)
    return table.assign(response=np.where(table.pop("rating") == 2, "old", "new"))


def sourced(table, *, detection=0.3, source=0.0, guess_old=-0.3, guess_a=0.2, spread=0.3, seed=1):
    """The tree of `SOURCE_TREE` under `SOURCE_EQUAL`, walked trial by trial. The arguments are probits."""
    rng, status = np.random.default_rng(seed), table["status"].to_numpy(str)
    detected, sure, says_old, says_a = (
        rng.random(len(table)) < norm.cdf(probit + by(table, "participant", rng, spread))
        for probit in (detection, source, guess_old, guess_a)
    )
    guess = np.where(says_a, "A", "B")
    answer = np.where(
        detected, np.where(sure | (status == "N"), status, guess), np.where(says_old, guess, "N")
    )
    return table.assign(response=np.char.add(status, answer))


def counterbalanced(table):
    """Two studies, and two categories that swap between the conditions from one pair of people to the next."""
    number = table["participant"].str[1:].astype(int)
    tools = (table["condition"] == "b") ^ (number // 2 % 2 == 1)
    table = table.drop(columns="item")
    return table.assign(
        category=np.where(tools, "tools", "animals"), study=np.where(number < 6, "one", "two")
    )


def _two_scales():
    table = trials(within=DEPTH)
    first = table["participant"].str[1:].astype(int) % 3 == 0
    parts = [
        rated(table[own], scale=scale).assign(study=f"of {scale}", n_ratings=scale)
        for own, scale in ((first, 6), (~first, 4))
    ]
    return pd.concat(parts, ignore_index=True)


def _kinds():
    def shifted(table, column, level):
        return answered(table, bias=-0.8 * (table[column] == level))

    paper = shifted(counterbalanced(trials(shared=PHASE, within=CONDITION)), "category", "tools")
    grouped = shifted(trials(within=DEPTH, between=GROUP | SEX), "group", "drug")
    crossed = trials(within=DEPTH, shared=DELAY)
    crossed = answered(crossed, bias=0.3 * (crossed["size"] - 5) + 0.05 * (crossed["age"] - 40))
    plain, tree = (
        shifted(trials(within=DEPTH), "depth", "deep"),
        {"model": SOURCE_TREE, "equal": SOURCE_EQUAL},
    )
    people = {"covariates": plain[["participant", "age"]].drop_duplicates(), "along": "age"}
    odd = {"größe (1)": ["=1+1", "b vs a, c"]}, {"my arm": ["nan", "$x$ × 2"]}
    lonely = {"condition": ["a"]}, {"phase": ["only"]}, {"group": ["all"]}
    ratings, sources = rated(trials(within=DEPTH, between=GROUP)), trials(within=DEPTH, statuses="ABN")
    additive = [f"{name} ~ depth + group + sex" for name in ("memory", "bias")]
    return {
        "one cell": (answered(trials()), {}),
        "the paper's": (paper, {"factors": PHASE | CONDITION, "preset": "paper"}),
        "category, pooled": (
            paper,
            {"factors": PHASE | CONDITION, "model": "sdt", "formulas": ["bias ~ 1", "memory ~ phase"]},
        ),
        "two factors between": (grouped, {"factors": DEPTH | GROUP | SEX, "slopes": "age", "items": False}),
        "groups left out": (
            shifted(grouped, "depth", "deep"),
            {"factors": DEPTH | GROUP, "formulas": ["memory ~ depth", "bias ~ depth"], "items": False},
        ),
        "an empty group": (
            grouped.query("group != 'drug' or sex != 'm'"),
            {"factors": DEPTH | GROUP | SEX, "formulas": additive, "items": False},
        ),
        "slopes": (
            crossed,
            {"factors": DEPTH | DELAY, "slopes": ["age", "size", "lag"], "model": "sdt", "items": False},
        ),
        "slopes that interact": (
            crossed,
            {
                "factors": DEPTH | DELAY,
                "slopes": ["age", "size"],
                "formulas": ["memory ~ depth * size + age * size", "bias ~ age * size + (1 | participant)"],
                "items": False,
            },
        ),
        "items": (plain, {"factors": DEPTH}),
        "weights that do not vary": (
            plain,
            {
                "factors": DEPTH,
                "formulas": ["memory ~ depth + (1 | participant)", "bias ~ depth + (0 | participant)"],
                "model": "1ht",
                "items": False,
            },
        ),
        "empty cells": (
            plain.query("participant > 'p003' or depth == 'deep'"),
            {"factors": DEPTH, "items": False},
        ),
        "one level each": (
            answered(trials(within=lonely[0], shared=lonely[1], between=lonely[2])),
            {"slopes": "age"},
        ),
        "condition between": (
            shifted(trials(shared=PHASE, between=CONDITION), "condition", "b"),
            {"factors": PHASE | CONDITION, "items": False},
        ),
        "odd labels": (answered(trials(within=odd[0], between=odd[1])), {"factors": odd[0] | odd[1]}),
        "curves": (plain, {"factors": DEPTH, "items": False} | people),
        "ratings": (ratings, {"factors": DEPTH | GROUP, "items": False}),
        "ratings with items": (ratings, {"factors": DEPTH | GROUP, "model": "dpsd", "slopes": "lag"}),
        "an odd scale, freed": (
            rated(trials(within=DEPTH, shared=DELAY), scale=5),
            {"factors": DEPTH | DELAY, "formulas": ["old_sd ~ delay", "gaps ~ depth"], "items": False},
        ),
        "curves of ratings": (ratings, {"factors": DEPTH | GROUP, "model": "dpsd", "items": False} | people),
        "two scales": (_two_scales(), {"factors": DEPTH, "model": "2ht-ratings", "items": False}),
        "a tree": (sourced(trials(statuses="ABN")), tree),
        "a tree with predictors": (
            sourced(sources.assign(sex=np.where(sources["participant"] < "p008", "f", "m"))),
            tree | {"factors": DEPTH | SEX, "slopes": "age"},
        ),
    }


# For each kind of analysis, its trials and its options.
KINDS = _kinds()


def task_for(table, *, model=None, along=None, population="normal", **options):
    """The task that `oldnew.fit` would make."""
    experiment, settings = choose(table, model, {"depth": "draft"} | options)
    if along:
        return steps.curve_task(experiment, settings, [along], None)
    return settings.task(experiment, population=population)


@cache
def task_of(kind, population="normal"):
    table, options = KINDS[kind]
    return task_for(table, population=population, **options)
