"""What `oldnew init` finds, and what it leaves to the researcher."""

import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import oldnew
from oldnew.data.draft import draft
from oldnew.errors import InputError

EXPORTS = Path(__file__).with_name("exports")


@pytest.fixture
def trials():
    trials = pd.read_csv(EXPORTS / "clean.csv")
    trials["sure"] = trials.index % 3 + 1
    return trials.assign(old=trials["status"] == "old", said_old=trials["response"] == "old")


@pytest.fixture
def drafted(tmp_path):
    def text(columns):
        pd.DataFrame(columns).to_csv(tmp_path / "data.csv", index=False)
        (tmp_path / "data.toml").write_text(draft(tmp_path / "data.csv"), "utf-8")
        return (tmp_path / "data.toml").read_text("utf-8")

    return text


@pytest.mark.parametrize("path", sorted(EXPORTS.iterdir()), ids=lambda path: path.name)
def test_the_draft_of_an_export_changes_nothing(path):
    table = oldnew.counts(path, description=tomllib.loads(draft(path)))
    assert_frame_equal(table, oldnew.counts(EXPORTS / "clean.csv"))


def test_codes_that_only_the_researcher_knows_are_asked_for(trials, drafted, tmp_path):
    columns = {"Subj_idx": trials.participant, "Stimulus": 1 + trials.old, "Response": 1 + trials.said_old}
    text = drafted(columns | {"Confidence": trials.sure})
    assert tomllib.loads(text)["columns"] == {
        "participant": "Subj_idx",
        "status": "Stimulus",
        "response": "Response",
    }
    with pytest.raises(InputError, match="unknown label for status"):
        oldnew.read(tmp_path / "data.csv")
    answered = text.replace("old = []", "old = 2").replace("new = []", "new = 1")
    answered = answered.replace("# confidence", "confidence").replace("# [values]", "[values]")
    (tmp_path / "data.toml").write_text(answered, "utf-8")
    experiment = oldnew.read(tmp_path / "data.csv")
    assert (experiment.counts.n_old.sum(), experiment.ratings.design.scales) == (trials.said_old.sum(), (6,))


def test_columns_are_found_from_their_values(trials, drafted, tmp_path):
    scale = np.where(trials.said_old, 2 + trials.sure, 3 - trials.sure)
    text = drafted({"who": trials.participant, "x": trials.index % 2, "cond": trials.old * 1, "resp": scale})
    assert tomllib.loads(text)["columns"] == {"participant": "who", "status": "cond", "rating": "resp"}
    with pytest.raises(InputError, match="list the codes of the scale"):
        oldnew.read(tmp_path / "data.csv")


def test_the_truth_is_not_taken_for_the_answer(trials, drafted):
    text = drafted(
        {"id": trials.participant, "correct_response": trials.status, "key_resp.keys": trials.response}
    )
    assert tomllib.loads(text)["columns"] == {
        "participant": "id",
        "status": "correct_response",
        "response": "key_resp.keys",
    }
    text = drafted({"id": trials.participant, "a": trials.response, "b": trials.status})
    assert tomllib.loads(text)["columns"] == {"participant": "id"}


@pytest.mark.parametrize(
    "ratings",
    [["3new", "2new", "1new", "1old", "2old", "3old"], ["SureNew", "MaybeNew", "MaybeOld", "SureOld"]],
)
def test_wide_ratings_whose_names_say_it_all(drafted, tmp_path, ratings):
    old = list(range(1, len(ratings) + 1))
    columns = {
        f"{s}_{name}": n
        for s, ns in (("OLD", old), ("NEW", old[::-1]))
        for name, n in zip(ratings, ns, strict=True)
    }
    drafted({"id": ["a", "b"], **dict(sorted(columns.items()))})
    assert oldnew.read(tmp_path / "data.csv").ratings.answers.tolist() == [[old, old[::-1]]] * 2


def test_wide_ratings_of_unknown_direction(drafted):
    text = drafted({"id": ["a"]} | {f"{status}{k}": k for status in ("old", "new") for k in (1, 2, 3, 4)})
    assert [cell["n"] for cell in tomllib.loads(text)["cells"]] == [[], []]


def test_hits_in_several_conditions(drafted, tmp_path):
    text = drafted({"id": ["a"], "hits_deep": 17, "hits_shallow": 12, "false_alarms": 6})
    (tmp_path / "data.toml").write_text(text.replace("n_trials = []", "n_trials = 20"), "utf-8")
    assert oldnew.read(tmp_path / "data.csv", conditions="shallow,deep").counts.n_old.tolist() == [
        [12, 17, 6]
    ]


def test_the_test_is_found_among_a_folders_files(trials, tmp_path):
    for number, (_, theirs) in enumerate(trials.groupby("participant")):
        folder = tmp_path / f"Exp_{number % 2 + 1}"
        folder.mkdir(exist_ok=True)
        theirs[["status", "response"]].to_csv(folder / f"vp_{number // 2}_test_{number}-May.csv")
        theirs[["sure"]].to_csv(folder / f"vp_{number // 2}_learning.csv")
    description = tomllib.loads(draft(tmp_path))
    assert description["files"] == "Exp_{study}/vp_{participant}_test_*-May.csv"
    assert len(oldnew.read(tmp_path, description=description).counts) == 6


NAMES = st.sampled_from(["id", "status", "resp", "rating", "hits", "fa", "group", "old1", 'a "b', "é\\"])
VALUES = st.lists(
    st.sampled_from(["old", "new", "1", "2", "3", "0,5", "", "NA", "x\ny"]), min_size=6, max_size=6
)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.dictionaries(NAMES, VALUES, min_size=2, max_size=6))
def test_any_table_gets_a_draft_that_names_its_own_columns(tmp_path_factory, columns):
    path = tmp_path_factory.mktemp("draft") / "data.csv"
    pd.DataFrame({"trial": range(6), "rt": 0.5, **columns}).to_csv(path, index=False)
    assert set(tomllib.loads(draft(path))["columns"].values()) <= {"trial", "rt", "", *columns}


@pytest.mark.parametrize(
    ("name", "participant", "status", "answer"),
    [
        ("confcontr", "subno", "isold", "sayold"),
        ("haaf2021", "ID", "test_type", "ON_resp"),
        ("hennings2021", "participant", "memory_condition", "response"),
        ("pratte2010", "sub", "cond", "resp"),
        ("quent2022", "subNum", "studied", "response"),
        ("singmann2013", "id", "type", "resp"),
        ("sukumaran2023", "UserID", "Stim_Type", "Certainty"),
    ],
)
def test_published_trials(shared_data, name, participant, status, answer):
    columns = tomllib.loads(draft(shared_data / name))["columns"]
    found = columns["participant"], columns["status"], columns.get("response") or columns["rating"]
    assert found == (participant, status, answer)


def test_koen_needs_no_editing(shared_data):
    folder = shared_data / "koen2013"
    ratings = oldnew.read(folder, description=tomllib.loads(draft(folder))).ratings
    assert ratings.answers.sum(axis=0)[0].tolist() == [363, 600, 678, 547, 774, 4238]
