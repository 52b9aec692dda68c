"""The same simulated trials, as experiment software, spreadsheets and statistics programs lay them out."""

import json
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import oldnew
from oldnew.errors import InputError

EXPORTS = Path(__file__).with_name("exports")
ORDER = {"conditions": ["A", "B"]}
CLEAN = oldnew.counts(EXPORTS / "clean.csv", **ORDER)


@pytest.fixture
def trials():
    return pd.read_csv(EXPORTS / "clean.csv")


@pytest.fixture
def scored(trials):
    return trials.assign(correct=(trials["status"] == trials.pop("response")).astype(int))


def notes_if_clean(source, **options):
    seen = oldnew.check(source, **ORDER, **options)
    assert_frame_equal(seen.table, CLEAN)
    return " ".join(seen.notes)


@pytest.mark.parametrize(
    ("name", "note"),
    [
        ("accuracy.csv", "count as errors"),
        ("four-counts.csv", None),
        ("gorilla.csv", "Left out 1 row with no trial"),
        ("inquisit", None),
        ("jatos.txt", None),
        ("jspsych", None),
        ("psychopy", "Left out 12 rows with no trial"),
        ("qualtrics.csv", "Left out 2 rows with no trial"),
    ],
)
def test_an_export_gives_the_clean_counts(name, note):
    notes = notes_if_clean(EXPORTS / name)
    assert note in notes if note else not notes


WRITERS = {
    "spaces.dat": lambda t: t.to_csv(sep=" ", index=False),
    "aligned.txt": lambda t: t.to_string(index=False),
    "row-names.txt": lambda t: t.to_csv(sep=" ", index_label=False, quoting=2),
    "gorilla.csv": lambda t: t.to_csv(index=False) + "END OF FILE",
    "lines.jsonl": lambda t: t.to_json(orient="records", lines=True),
    "joined.txt": lambda t: "".join(part.to_json(orient="records") for _, part in t.groupby("participant")),
    "wrapped.json": lambda t: json.dumps(
        [
            {"participant": name, "trials": part.iloc[:, 1:].to_dict("records")}
            for name, part in t.groupby("participant")
        ]
    ),
    "screens.json": lambda t: json.dumps(
        [{"response": " "}, {"participant": "s01", "response": {"age": 30}}, *t.to_dict("records")], indent=1
    ),
    "instructions.csv": lambda t: pd.concat(
        [t, pd.DataFrame({"text": ["Look, think,\nand then,\npress,\nplease"]})]
    ).to_csv(index=False),
}


@pytest.mark.parametrize("name", WRITERS)
def test_other_ways_to_save(trials, tmp_path, name):
    (tmp_path / name).write_text(WRITERS[name](trials))
    (tmp_path / "README.txt").write_text("Spring term")
    assert "Did not read" not in notes_if_clean(tmp_path)


def test_files_of_another_kind_are_named(tmp_path):
    shutil.copy(EXPORTS / "clean.csv", tmp_path)
    shutil.copy(EXPORTS / "inquisit/s01.iqdat", tmp_path)
    assert 'Did not read 1 file of another kind: "s01.iqdat"' in notes_if_clean(tmp_path)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(
    st.lists(
        st.tuples(st.integers(0, 191), st.sampled_from(["s01", ""]), st.sampled_from(["", "space", "NA"])),
        min_size=1,
        max_size=5,
    )
)
def test_screens_anywhere_change_no_count(screens):
    others = (
        pd.DataFrame(screens, columns=["place", "participant", "response"])
        .set_index("place")
        .assign(text="Hello")
    )
    table = pd.concat([pd.read_csv(EXPORTS / "clean.csv"), others]).sort_index()
    assert f"Left out {len(screens)} row" in notes_if_clean(table)


def test_an_answer_without_a_truth_is_an_error(trials):
    trials.loc[3, "status"] = None
    with pytest.raises(InputError, match='position 3, column "status"'):
        oldnew.check(trials)


def test_an_excluded_participant_may_lack_columns(tmp_path):
    shutil.copytree(EXPORTS / "psychopy", tmp_path, dirs_exist_ok=True)
    (tmp_path / "s07.csv").write_text("participant,welcome.rt\ns07,2.5\n")
    assert "Excluded 1" in notes_if_clean(tmp_path, description={"exclude": "s07"})


@pytest.mark.parametrize(
    ("column", "answered", "missed"),
    [("rt", 0.7, None), ("Test.RT", 700, 0), ("response", "f", None), ("key_resp.keys", "j", "None")],
)
def test_a_missed_trial_that_was_scored_as_wrong(scored, column, answered, missed):
    table = pd.concat([scored.assign(**{column: answered}), scored[:5].assign(correct=0, **{column: missed})])
    table["rating.rt"] = table["status"].map({"old": 1.5})
    notes = notes_if_clean(table)
    assert "5 trials of 197 with a missed answer" in notes
    assert "count as errors" not in notes


def test_accuracy_under_other_names_and_codes(scored):
    table = scored.assign(score=scored.pop("correct").map({1: "+", 0: "x"}))
    notes_if_clean(
        table, description={"columns": {"correct": "score"}, "values": {"correct": {"yes": "+", "no": "x"}}}
    )


def test_a_confidence_beside_the_accuracy_is_not_the_answer(scored, trials):
    sure = scored.index % 2 + 1
    assert oldnew.read(scored.assign(rating=sure * 2), **ORDER).ratings is None
    notes_if_clean(scored.assign(rating=sure * 2))
    said_old = (scored["status"] == "old") == scored["correct"]
    assert oldnew.read(scored.assign(rating=sure + 2 * said_old), **ORDER).rated


def test_the_right_answer_is_not_taken_for_accuracy(scored):
    with pytest.raises(InputError, match="probably holds the right answer"):
        oldnew.check(scored.assign(correct=scored["status"] == "old"))


def test_two_of_the_four_counts_are_not_enough():
    with pytest.raises(InputError, match="with the number of trials"):
        oldnew.check(pd.read_csv(EXPORTS / "four-counts.csv").drop(columns=["Misses", "Correct rejections"]))


def test_the_users_own_filter_is_not_blamed_on_the_file(trials):
    trials["fast"] = trials.index < 3
    assert "cut-off" not in " ".join(oldnew.check(trials, description={"keep": {"fast": False}}).notes)
    assert "cut-off" in " ".join(oldnew.check(trials[:-3], description={"keep": {"fast": False}}).notes)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[{"participant": "a"},\n{"partici', "line 2, character 2: the JSON is broken"),
        ("[1, 2]", "bare value"),
        ("[]", "is empty"),
        ("[" * 100_000, "nested too deeply"),
        (
            '[{"participant": "a"}, {"participant": "a", "status": "olde", "response": "old"}]',
            'record 2, column "status"',
        ),
    ],
    ids=range(5),
)
def test_bad_json(tmp_path, content, message):
    (tmp_path / "data.json").write_text(content)
    with pytest.raises(InputError, match=f"data.json.*{message}"):
        oldnew.check(tmp_path / "data.json")


def test_r_files(trials, tmp_path):
    rdata = pytest.importorskip("rdata")
    frame = trials.astype(object).astype({"status": "category"})
    rdata.write_rds(tmp_path / "one.rds", frame)
    rdata.write_rda(tmp_path / "two.RData", {"pilot": frame[:40], "main": frame})
    notes_if_clean(tmp_path / "one.rds")
    notes_if_clean(tmp_path / "two.RData", description={"sheet": "main"})
    with pytest.raises(InputError, match='data frames "pilot", "main"'):
        oldnew.check(tmp_path / "two.RData")
    (tmp_path / "one.rds").write_bytes((tmp_path / "one.rds").read_bytes()[:60])
    with pytest.raises(InputError, match="cannot be read as an R file"):
        oldnew.check(tmp_path / "one.rds")


def test_spss_files(trials, tmp_path):
    pyreadstat = pytest.importorskip("pyreadstat")
    coded = trials.assign(status=trials["status"].map({"old": 1, "new": 2}))
    coded["rating"] = coded.pop("response").map({"old": 3, "new": 1}) + coded.index % 2
    labels = {"status": {1: "Old", 2: "New"}, "rating": dict(enumerate(["no", "hardly", "maybe", "yes"], 1))}
    pyreadstat.write_sav(coded, tmp_path / "data.sav", variable_value_labels=labels)
    assert (
        oldnew.read(tmp_path / "data.sav", **ORDER).counts.n_old.ravel().tolist() == CLEAN["n_old"].tolist()
    )


@pytest.mark.parametrize(("name", "library"), [("data.rds", "rdata"), ("data.sav", "pyreadstat")])
def test_a_missing_extra_is_named(tmp_path, monkeypatch, name, library):
    (tmp_path / name).touch()
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(InputError, match=f'"{library}".*extra "formats"'):
        oldnew.check(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "rows"), [("Gesamt", slice(None)), ("", slice(None)), ("Total", slice(0, None, 2))]
)
def test_a_row_of_totals_is_no_participant(name, rows):
    table = pd.read_csv(EXPORTS / "four-counts.csv")
    table.loc[len(table)] = [name, "A", *table.iloc[rows, 2:].sum()]
    assert (
        notes_if_clean(table)
        == "Left out 1 row with no trial, such as instructions, extra headers or totals."
    )
    if name:
        assert "no trial" not in notes_if_clean(table, description={"exclude": name})


def test_one_blank_among_the_four_counts_is_an_error():
    table = pd.read_csv(EXPORTS / "four-counts.csv")
    table.loc[2, "Hits"] = None
    with pytest.raises(InputError, match='position 2, column "Hits"'):
        oldnew.check(table)
