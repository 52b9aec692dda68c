"""Any design, through trials, counts and a file, and back."""

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from oldnew.data.count_tables import count_table, description_of
from oldnew.data.eqn import Branch, Equations
from oldnew.data.read import read
from oldnew.data.write import write_csv

SCOPES = st.sampled_from(["between", "within", "shared"])
TREES = {"old": ["x", "y", "z"], "new": ["x", "y"]}
EQUATIONS = Equations("m", tuple(Branch(t, c, 1, (), ()) for t, names in TREES.items() for c in names))


def draw_trials(rng, kind, factors, slopes, items):
    trials = pd.DataFrame({"participant": np.repeat(np.arange(4), 48), "status": ["old", "new"] * 96})
    trials["study"], new = trials["participant"] // 2, trials["status"] == "new"
    for bit, (name, scope) in enumerate(factors.items(), 1):
        level = trials["participant"] % 2 if scope == "between" else trials.index.to_series() // 2**bit % 2
        trials[name] = level.map({0: "b", 1: "a"}).mask(new & (scope == "shared"), "")
    for name, scope in slopes.items():
        values = trials["participant"] / 4 if scope == "between" else pd.Series(rng.integers(9, size=192) / 8)
        trials[name] = values.mask(new & (scope == "shared"))
    if items:
        trials["item"], trials["category"] = rng.integers(9, size=192), rng.choice(["c", "d"], 192)
    if kind == "ratings":
        trials["n_ratings"] = 4 + trials["study"]
        trials["rating"] = rng.integers(1, trials["n_ratings"] + 1)
    else:
        trials["response"] = [
            rng.choice(TREES[s] if kind == "categories" else ["old", "new"]) for s in trials["status"]
        ]
    return trials[(trials["participant"] > 0) | (trials.index % 8 > 0)]  # That can leave a cell empty.


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    kind=st.sampled_from(["old/new", "ratings", "categories"]),
    factors=st.dictionaries(st.sampled_from(["condition", "group", "depth", "set size"]), SCOPES, max_size=3),
    slopes=st.dictionaries(st.sampled_from(["lag", "position"]), SCOPES),
    items=st.booleans(),
    seed=st.integers(0, 99),
)
def test_any_counts_read_back_unchanged(kind, factors, slopes, items, seed, tmp_path_factory):
    factors = {name: "between" if name == "group" else scope for name, scope in factors.items()}
    equations = EQUATIONS if kind == "categories" else None
    if equations:
        factors, slopes = (
            {k: v.replace("shared", "within") for k, v in d.items()} for d in (factors, slopes)
        )
    trials = draw_trials(np.random.default_rng(seed), kind, factors, slopes, items)
    lenient = {"allow_below_chance": True}
    orders = {name: ["b", "a"] for name in factors}
    first = read(trials, description=lenient, factors=orders, slopes=slopes, equations=equations)
    counts = first.ratings or first.counts
    assert {
        each.name: each.scope for each in (*counts.design.factors, *counts.design.slopes)
    } == factors | slopes
    assert counts.n.sum() == len(trials)

    path = tmp_path_factory.mktemp("round") / "counts.csv"
    write_csv(count_table(counts), path)
    second = read(path, description=lenient | description_of(counts), equations=equations)
    again = second.ratings or second.counts
    assert again.design == counts.design
    assert_frame_equal(again.participants, counts.participants)
    assert_frame_equal(again.rows, counts.rows)
    assert (again.n.tolist(), again.category.tolist()) == (counts.n.tolist(), counts.category.tolist())
