"""Whole reports on the designs and families that the shared one does not have."""

import numpy as np
import pandas as pd
import pytest

import oldnew
from oldnew.results.ranking import COMPARED
from tests.reporting.pages import sections, word_text

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]

COLOURS = ["赤い文字で書かれた単語", "words in `blue` *ink*, shown for a rather long time <i>$x$</i> | #2"]


def test_ratings_on_two_scales_with_a_slope_of_the_trials_and_two_latent_groups(tmp_path, monkeypatch):
    # One normal population suits these people so ill that every model would need all its refits.
    monkeypatch.setitem(COMPARED, "ratings", ())
    rng = np.random.default_rng(1)
    index = pd.MultiIndex.from_product(
        [range(40), COLOURS, ["old", "new"], range(60)], names=["participant", "colour", "status", "_"]
    )
    trials = index.to_frame(index=False).drop(columns="_")
    person, is_old = trials["participant"], trials["status"] == "old"
    trials["study"], trials["lag"] = (
        np.where(person < 20, "A", "B"),
        rng.integers(1, 4, len(trials)) * is_old.where(is_old),
    )
    memory = (
        np.where(person % 2, 3, 0.6)
        + rng.normal(0, 0.1, 40)[person]
        - 0.3 * (trials["lag"].fillna(2).astype(float) - 2)
    )
    strength = rng.normal(size=len(trials)) + np.where(is_old, 0.5, -0.5) * memory
    trials["rating"] = 1 + np.where(
        person < 20, np.digitize(strength, [-0.7, 0, 0.7]), np.digitize(strength, [-1, -0.5, 0, 0.5, 1])
    )
    options = {"factors": {"colour": COLOURS}, "slopes": ["lag"], "formulas": "bias ~ 1", "depth": "draft"}
    oldnew.report(trials, model="evsd", subgroups=True, out=tmp_path, progress=False, **options)

    text = sections(tmp_path)
    assert "z units per unit of lag" in text["In brief"]
    assert "closest to two groups along overall memory" in text["Are there latent subgroups?"]
    assert text["Are there latent subgroups?"].startswith("Against one normal population, p")
    assert "The verdict is “two groups”" in text["Are there latent subgroups?"]
    assert "The two subgroups" in text["Are there latent subgroups?"]
    assert "ratings above 2 of 4 and above 3 of 6 counted as “old”" in text["Methods, to paste into a paper"]
    assert "Save that as DATA.csv" in text["Repeating this analysis"]
    assert all(label in word_text(tmp_path) for label in COLOURS)


def test_a_tree_whose_trees_name_their_answers_alike(tmp_path):
    tree = tmp_path / "tree.eqn"
    tree.write_text(
        "seen yes D\nseen yes (1-D)*g\nseen no (1-D)*(1-g)\nlure no d\nlure yes (1-d)*g\nlure no (1-d)*(1-g)\n"
    )
    rng = np.random.default_rng(1)
    trials = pd.MultiIndex.from_product(
        [range(18), ["seen", "lure"], range(60)], names=["participant", "status", "_"]
    ).to_frame(index=False)
    trials["group"] = np.array(["a", "b", "c", "d", "e", "f"])[trials["participant"] % 6]
    trials["response"] = np.where(
        rng.random(len(trials)) < np.where(trials["status"] == "seen", 0.75, 0.25), "yes", "no"
    )
    options = {"groups": list("abcdef"), "equal": "d=D", "depth": "draft"}
    oldnew.report(trials.drop(columns="_"), model=tree, out=tmp_path / "out", progress=False, **options)

    text = sections(tmp_path / "out")
    assert "Would another model predict better?" not in text
    assert "lure: yes" in text["Classical tests"]
    assert "Pr(yes | seen) = d + g × (1 − d)" in text["Methods, to paste into a paper"]
    assert "under the constraint d=D" in text["Methods, to paste into a paper"]
