"""Compiled programs: which fits share one, and how they are kept."""

import numpy as np
import pytest

from oldnew.inference import program
from oldnew.inference.fitting import prepare
from oldnew.inference.program import program_for, program_key
from oldnew.models.families import FAMILIES
from tests.experiments import (
    DELAY,
    DEPTH,
    GROUP,
    KINDS,
    SOURCE_EQUAL,
    SOURCE_TREE,
    rated,
    task_for,
    task_of,
    trials,
)

TABLE = rated(trials(4, 2, within=DEPTH, shared=DELAY, between=GROUP), scale=4)
TABLE = TABLE.assign(other=TABLE["size"] ** 2, iq=TABLE["age"] ** 2)
PREDICTORS = {"factors": DEPTH | DELAY | GROUP, "slopes": ["age", "iq", "size", "other"], "items": False}
USUAL = {"memory": "delay * depth + size + other + age + iq", "bias": "1"}


def key(table=TABLE, formulas=USUAL, **options):
    written = [f"{name} ~ {terms}" for name, terms in formulas.items()]
    return program_key(
        task_for(table, **PREDICTORS | {"model": "2ht", "formulas": written} | options).layout()
    )


def test_models_that_compute_different_things_have_different_keys():
    biases = [
        "size",
        "other",
        "age",
        "iq",
        "depth",
        "group",
        "depth + (1 | participant)",
        "(0 + depth | participant)",
    ]
    keys = [key(formulas=USUAL | {"bias": terms}) for terms in biases]
    keys += [key(model=name) for name in FAMILIES if name != "dpsd"]
    keys += [key(preset="paper", model="2ht-mean"), key(priors={"participant_sd": "Exponential(1)"})]
    keys += [key(items=True), key(population="mixture"), key(description={"new_shared_by": "depth"})]
    keys += [
        key(formulas=USUAL | {name: f"{USUAL[name]} + (1 | item)"}, items=None, preset="paper")
        for name in USUAL
    ]
    keys += [program_key(task_of(kind).layout()) for kind in KINDS if kind != "groups left out"]
    assert len(set(keys)) == len(keys)


def test_trees_of_one_shape_and_name_have_different_keys():
    table, constraints = KINDS["a tree"][0], ["b=0.3", "b=0.31"]
    tasks = [task_for(table, model=SOURCE_TREE, equal=[*SOURCE_EQUAL, each]) for each in constraints]
    assert len({program_key(task.layout()) for task in tasks}) == 2


def test_labels_answers_and_the_numbers_of_priors_do_not_count():
    other = rated(TABLE.replace({"depth": {"deep": "x"}, "participant": {"p000": "y"}}), scale=4, seed=2)
    factors = PREDICTORS["factors"] | {"depth": ["shallow", "x"]}
    assert program_key(task_of("groups left out").layout()) == program_key(task_of("empty cells").layout())
    assert key(other, factors=factors, priors={"effect": "Normal(1, 2)"}, seed=5) == key()


@pytest.fixture
def stored(small_fit, tmp_path, monkeypatch):
    """The layout, its one entry in a cache of its own, and the list of compilations. None of those is real."""
    layout = prepare(small_fit.task)[0]
    ready, compiled = program_for(layout), []
    monkeypatch.setenv("OLDNEW_CACHE", str(tmp_path))
    monkeypatch.setattr(program, "_loaded", {})
    monkeypatch.setattr(
        "oldnew.inference.compiling.compile_layout", lambda *_: compiled.append(1) or ready[:-1]
    )
    program_for(layout)
    program._loaded.clear()
    [entry] = (path for path in tmp_path.rglob("*") if path.is_file())
    return layout, entry, compiled


def flipped(content):
    return (
        content[: len(content) // 2]
        + bytes([content[len(content) // 2] ^ 1])
        + content[len(content) // 2 + 1 :]
    )


@pytest.mark.parametrize("damage", [lambda _: b"", lambda content: content[:-100], flipped])
def test_a_damaged_entry_is_mended(stored, damage):
    layout, entry, compiled = stored
    entry.write_bytes(damage(entry.read_bytes()))
    for _ in range(2):
        program_for(layout)
        program._loaded.clear()
    assert len(compiled) == 2


def test_the_cache_holds_no_data(stored):
    layout, entry, _ = stored
    content = entry.read_bytes()
    assert b"participant pull" in content
    assert not [label for label in (b"CS+", b"conditioning", b"animals", b"1 (1)") if label in content]
    for name in ("tree 0 n", "tree 1 n", "participant pull"):
        assert np.ravel(layout.arrays[name])[:8].tobytes() not in content
