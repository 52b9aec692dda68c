"""EQN files, and the data of a tree."""

from math import prod
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oldnew.data.design import Tree
from oldnew.data.eqn import Branch, read_equations
from oldnew.data.read import read
from oldnew.errors import InputError

MODEL = """old hit Do
old hit (1-Do)*g
old miss (1-Do)*(1-g)
new fa (1-Dn)*g
new cr Dn
new cr (1-Dn)*(1-g)
"""
RECURRING = MODEL.replace("hit", "yes").replace("fa", "yes").replace("miss", "no").replace("cr", "no")
SOURCE_MODEL = read_equations(Path(__file__).parents[2] / "examples" / "arnold2013.eqn")


@pytest.fixture
def parse(tmp_path):
    def parsed(text):
        (tmp_path / "model.eqn").write_bytes(text.encode())
        return read_equations(tmp_path / "model.eqn")

    return parsed


@pytest.mark.parametrize(
    "text",
    [
        "6\n" + MODEL,
        "Tree Category Equation\n" + MODEL,
        "old and new items\n" + MODEL,
        "# 2HT\n\n" + MODEL.replace("\n", " # a branch\r\n") + "===",
        "\ufeff" + MODEL.replace(" ", "\t").replace("*", " * ").replace("-", " − "),
        MODEL.replace("Do\nold hit", "Do +"),
    ],
)
def test_ways_to_write_a_model(parse, text):
    equations = parse(text)
    assert equations == parse(MODEL)
    assert equations.trees == (Tree("old", ("hit", "miss")), Tree("new", ("fa", "cr")))
    assert equations.branches[1] == Branch("old", "hit", 1, ("g",), ("Do",))


def test_constants_and_powers(parse):
    branches = parse("1 1 p^2\n1 2 2*p*(1-p)\n1 3 (1-p)^2*(1/4)\n1 4 (1-p)*(1-.25)*(1-p)\n").branches
    assert [branch[2:] for branch in branches] == [
        (1, ("p", "p"), ()),
        (2, ("p",), ("p",)),
        (0.25, (), ("p", "p")),
        (0.75, (), ("p", "p")),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (MODEL.replace("cr Dn", "cr dn"), 'tree "new" do not sum to one'),
        (MODEL.replace("old hit Do\n", ""), 'tree "old" do not sum to one'),
        (MODEL.replace("cr Dn", "cr __import__('os')"), "line 5: .* is not understood"),
        (MODEL.replace("hit Do", "hit (Do"), "line 1: .* is not understood"),
        (MODEL.replace("(1-Dn)*g", "1-Dn*g"), "line 4: .* is not understood"),
        (MODEL.replace("cr Dn", "cr 1/0"), "line 5: .* is not understood"),
        (MODEL.replace("cr Dn", "Dn"), "line 5: .* is not a branch"),
        ("6\n" + MODEL[: MODEL.index("new")], "line 1: it announces 6 branches, and 3 follow"),
        (MODEL.replace("miss", "Hit"), 'cannot tell "hit", "Hit" apart'),
        ("", "no branch"),
    ],
)
def test_bad_models(parse, text, message):
    with pytest.raises(InputError, match=f"model.eqn.*{message}"):
        parse(text)


def test_constraints_chain_and_the_first_name_stays():
    equal = ["D2=D3", "d1 = d2", "D1=D3", "a=g", "g=1/2"]
    assert SOURCE_MODEL.constrained(equal).parameters == ("D2", "d1", "b")


@pytest.mark.parametrize(
    ("equal", "message"),
    [
        (["Do=D"], '"D" is neither'),
        (["g=1.5"], '"1.5" is neither'),
        *(([text], "is no equality") for text in ("g", "Do<Dn", "Do >= Dn")),
        (["g=0.5", "Do=0.2", "Do=g"], "both 0.2 and 0.5"),
        (["g=0"], '"fa" of tree "new" can never occur'),
        (["g=Do=Dn=0.5"], "no parameter is left"),
    ],
)
def test_bad_constraints(parse, equal, message):
    with pytest.raises(InputError, match=message):
        parse(MODEL).constrained(equal)


def probabilities(equations, values):
    totals = {}
    for tree, category, constant, taken, declined in equations.branches:
        p = constant * prod(values[name] for name in taken) * prod(1 - values[name] for name in declined)
        totals[tree, category] = totals.get((tree, category), 0) + p
    return totals


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.permutations(SOURCE_MODEL.parameters), st.lists(st.floats(0.1, 0.9), min_size=8, max_size=8))
def test_a_constrained_model_is_the_model_at_those_values(names, numbers):
    values = dict(zip(names, [round(number, 3) for number in numbers], strict=True))
    first, second, fixed = [name for name in names if name != "d1"][:3]
    values |= {second: values[first], "d1": 0}
    model = SOURCE_MODEL.constrained([f"{first}={second}", f"{fixed}={values[fixed]}", "d1=0"])
    assert set(model.parameters) == set(names) - {second, fixed, "d1"}
    assert model.trees == SOURCE_MODEL.trees
    assert probabilities(model, values) == pytest.approx(probabilities(SOURCE_MODEL, values))


@pytest.mark.parametrize(
    ("model", "table"),
    [
        (MODEL, {"CR": [2], "fa": 0, "hit": 2, "miss": 1}),
        (MODEL, {"response": ["hit", "Hit", "miss", None, "cr", "cr"]}),
        (MODEL, {"response": ["hit", "miss", "cr"], "n": [2, 1, 2]}),
        (RECURRING, {"status": ["old"] * 3 + ["new"] * 2, "response": ["yes", "yes", "no", "no", "no"]}),
        (RECURRING, {"old_yes": [2], "old_no": 1, "new_yes": 0, "new_no": 2}),
    ],
)
def test_layouts(parse, model, table):
    experiment = read(pd.DataFrame({"participant": "a", **table}), equations=parse(model))
    assert experiment.counts.design.kind == "categories"
    assert experiment.counts.answers.tolist() == [[[2, 1], [0, 2]]]


def test_a_description_maps_joined_columns(parse):
    table = pd.DataFrame({"participant": "a", "seen": [1, 1, 0, 0], "key": ["f", "j", "j", ""]})
    codes = {"hit": "1 f", "miss": "1 j", "fa": "0 f", "cr": "0 j"}
    description = {"columns": {"response": ["seen", "key"]}, "values": {"response": codes}}
    experiment = read(table, description=description, equations=parse(MODEL))
    assert experiment.counts.answers.tolist() == [[[1, 1], [0, 1]]]
    assert "1 trial of 4 with a missed answer" in experiment.notes[0]


@pytest.mark.parametrize(
    ("model", "table", "message"),
    [
        (MODEL, {"hit": [2], "miss": 1, "fa": 0}, 'no column "cr"'),
        (MODEL, {"response": ["hit", "crr"]}, '"crr" is none of the model'),
        (MODEL, {"response": ["hit", "miss"]}, 'no answer in tree "new"'),
        (MODEL, {"response": ["hit", "cr"], "status": "old"}, '"cr" is no category of the tree'),
        (MODEL, {"response": ["hit", "hit", "cr"], "phase": ["a", "b", ""]}, "names no phase"),
        (RECURRING, {"response": ["yes", "no"]}, 'no column "status"'),
    ],
)
def test_bad_data(parse, model, table, message):
    with pytest.raises(InputError, match=message):
        read(pd.DataFrame({"participant": "a", **table}), equations=parse(model))
