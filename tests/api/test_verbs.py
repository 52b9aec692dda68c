import pkgutil

import pandas as pd
import pytest

import oldnew
from tests.experiments import DEPTH, KINDS, SOURCE_EQUAL, SOURCE_TREE

TRIALS = pd.DataFrame(
    {
        "participant": "a",
        "status": ["old", "old", "old", "new"],
        "condition": ["y", "x", "x", ""],
        "response": ["old", "old", None, "new"],
    }
)


def test_every_name_is_there_and_no_module_hides_one():
    assert all(callable(getattr(oldnew, name)) for name in oldnew.__all__)
    assert not {module.name for module in pkgutil.iter_modules(oldnew.__path__)} & set(oldnew.__all__)


def test_a_table_a_path_and_an_experiment_are_the_same_data(tmp_path, caplog):
    TRIALS.to_csv(tmp_path / "trials.csv", index=False)
    order = {"conditions": ["y", "x"]}
    table = oldnew.counts(TRIALS, **order)
    assert table["condition"].tolist() == ["y", "x", ""]
    assert "missed answer" in caplog.text
    pd.testing.assert_frame_equal(oldnew.counts(tmp_path / "trials.csv", **order), table)
    pd.testing.assert_frame_equal(oldnew.counts(oldnew.read(TRIALS, **order)), table)
    assert repr(oldnew.check(oldnew.read(TRIALS, **order))) == repr(oldnew.check(TRIALS, **order))


def test_no_option_is_ignored_in_silence():
    experiment = oldnew.read(TRIALS, conditions=["y", "x"])
    with pytest.raises(oldnew.InputError, match="already read"):
        oldnew.fit(experiment, conditions=["x", "y"])
    with pytest.raises(TypeError, match="'modle'"):
        oldnew.fit(experiment, modle="sdt")


def test_loading_what_is_no_fit(tmp_path):
    with pytest.raises(oldnew.InputError, match="There is no file"):
        oldnew.load(tmp_path)
    (tmp_path / "fit.nc").write_text("text")
    with pytest.raises(oldnew.InputError, match="not a whole fit"):
        oldnew.load(tmp_path)


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_analysis_has_its_tables_and_files(kind, rough_fits, tmp_path):
    table, options = KINDS[kind]
    fit = oldnew.fit(table, **options, out=tmp_path)
    files = {"fit.nc", "summary.csv", "effects.csv", "participants.csv"}
    files |= {
        name for name, has in {"curves.csv": "along" in options, "roc.csv": "rating" in table}.items() if has
    }
    assert {path.name for path in tmp_path.glob("[!.]*")} == files
    for name in files - {"fit.nc", "roc.csv"}:
        rows = pd.read_csv(tmp_path / name, keep_default_na=False)
        assert (rows["lower"] <= rows["upper"]).all()
        assert not rows.loc[:, :"mean"].iloc[:, :-1].duplicated().any()
    terms = sum(len(formula.terms) - 1 + formula.category for formula in fit.structure.formulas.values())
    assert len(pd.read_csv(tmp_path / "effects.csv").drop_duplicates(["parameter", "term"])) == terms
    assert fit.goodness_of_fit().tests["p"].between(0, 1).all()
    assert set(fit.draws().dims) >= {factor.name for factor in fit.counts.design.within}
    assert all(str(formula) in repr(fit) for formula in fit.model.formulas)


def test_the_default_model_follows_the_answers(rough_fits):
    ratings = KINDS["an odd scale, freed"][0].drop(columns="item")
    both = ratings.assign(response=ratings["rating"].gt(3).map({True: "old", False: "new"}))
    assert [oldnew.fit(table).model.label for table in (ratings, both)] == ["UVSD", "2HT"]
    assert (oldnew.fit(ratings, model="sdt").counts.n == oldnew.fit(both).counts.n).all()
    assert (
        oldnew.fit(KINDS["a tree"][0], equations=SOURCE_TREE, equal=SOURCE_EQUAL).model.label
        == "source_monitoring"
    )


def test_both_spellings_of_an_option_count(rough_fits):
    fit = oldnew.fit(
        KINDS["items"][0], factors=DEPTH, formula="bias ~ 1", formulas=["memory ~ 1"], items=False
    )
    assert fit.structure.labels == ["memory", "bias"]


def test_every_table_takes_any_interval_and_rope(rough_fits, tmp_path):
    table, options = KINDS["curves of ratings"]
    usual, other = (oldnew.fit(table, **options, **rules) for rules in ({}, {"interval": 50, "rope": 9}))
    other.save(tmp_path / "fit.nc")
    tables = {
        "summary": {"rope": 9},
        "effects": {"rope": 9},
        "curves": {"rope": 9},
        "contrast": {"rope": 9},
        "by_participant": {},
        "roc": {},
    }
    for name, rope in tables.items():
        cells = [{"deep": 1, "shallow": -1}] * (name == "contrast")
        wide, narrow = (
            getattr(fit, name)(*cells).rename(columns=lambda c: c.removeprefix("hits_"))
            for fit in (usual, other)
        )
        ratio = (narrow["upper"] - narrow["lower"]).sum() / (wide["upper"] - wide["lower"]).sum()
        assert ratio == pytest.approx(0.674 / 1.598, abs=0.08)
        assert not rope or set(narrow["pr_rope"].dropna()) == {1} != set(wide["pr_rope"].dropna())
        expected = getattr(other, name)(*cells)
        pd.testing.assert_frame_equal(getattr(usual, name)(*cells, interval=50, **rope), expected)
        pd.testing.assert_frame_equal(
            getattr(oldnew.load(tmp_path, interval=0.5, rope=9), name)(*cells), expected
        )


@pytest.mark.parametrize(
    ("kind", "labels"),
    [("slopes", {"2HT", "1HT", "SDT"}), ("two scales", {"UVSD", "EVSD", "DPSD", "2HT (ratings)"})],
)
def test_compare_ranks_the_models_of_the_answers_that_there_are(kind, labels, rough_fits):
    options = {name: value for name, value in KINDS[kind][1].items() if name != "model"}
    comparison = oldnew.compare(KINDS[kind][0], **options)
    assert set(comparison.table["model"]) == labels
    assert ("say little about which theory" in comparison.explanation) == ("SDT" in labels)


def test_each_compared_model_takes_the_priors_and_formulas_that_it_has(rough_fits, monkeypatch):
    seen = []
    monkeypatch.setattr("oldnew.reporting.steps.compare_models", lambda fits, _: seen.extend(fits))
    table, options = KINDS["ratings"]
    shared = {"formulas": ["old_sd ~ depth", "bias ~ 1"], "priors": {"old_sd_mean": "Normal(0, 2)"}}
    oldnew.compare(table, factors=options["factors"], models="evsd,uvsd", **shared)
    equal, unequal = (repr(fit.model) for fit in seen)
    assert "bias ~ 1 +" in equal and "bias ~ 1 +" in unequal and "(1 | item)" not in equal + unequal
    assert "old_sd ~ depth" in unequal and "old_sd_mean ~ Normal(0, 2)" in unequal


def test_trees_that_list_their_categories_in_another_order_have_the_same_score(rough_fits, tmp_path):
    lines = SOURCE_TREE.read_text().splitlines()
    (other := tmp_path / "reversed.eqn").write_text("\n".join(lines[:0:-1]))
    table = oldnew.compare(KINDS["a tree"][0], models=[SOURCE_TREE, other], equal=SOURCE_EQUAL).table
    assert set(table["model"]) == {"source_monitoring", "reversed"}
    assert table["difference"].tolist() == pytest.approx([0, 0], abs=0.01)


@pytest.mark.parametrize(
    ("verb", "kind", "options", "cause"),
    [
        ("fit", "one cell", {"model": "uvsd"}, "takes ratings"),
        ("fit", "one cell", {"equal": "g=0.5"}, "Constraints are for a tree"),
        ("fit", "one cell", {"interval": 100}, "50 to 99.9"),
        ("fit", "a tree", {"equal": "D1=D9"}, '"D9" is neither'),
        ("compare", "ratings", {"models": "uvsd,sdt"}, "different answers"),
        ("compare", "one cell", {"models": "sdt,sdt"}, "at least two"),
        ("compare", "one cell", {"formula": "old_sd ~ 1"}, "no parameter called 'old_sd'"),
        ("compare", "one cell", {"priors": {"gaps_mean": "Normal(0, 1)"}}, "no prior called 'gaps_mean'"),
        ("subgroups", "one cell", {"formula": "memory ~ (0 | participant)"}, "no subgroups"),
    ],
)
def test_what_makes_no_sense_is_refused_before_sampling(no_sampling, verb, kind, options, cause):
    with pytest.raises(oldnew.InputError, match=cause):
        getattr(oldnew, verb)(KINDS[kind][0], **KINDS[kind][1] | options)


def test_a_trees_answers_need_their_tree_again(no_sampling):
    experiment = oldnew.read(KINDS["a tree"][0], equations=SOURCE_TREE)
    with pytest.raises(oldnew.InputError, match="Name their tree's EQN file as the model"):
        oldnew.fit(experiment)


@pytest.mark.slow
@pytest.mark.timeout(900)
@pytest.mark.parametrize(
    "kind",
    ["slopes", "items", "weights that do not vary", "an empty group", "two scales", "a tree with predictors"],
)
def test_subgroups_works_for(kind, tmp_path):
    found = oldnew.subgroups(KINDS[kind][0], **KINDS[kind][1], depth="draft", out=tmp_path)
    assert found.verdict != "two groups" and found.verdict in (tmp_path / "verdict.json").read_text("utf-8")
    assert (tmp_path / "mixture.csv").exists() == (found.mixture is not None)
