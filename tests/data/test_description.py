"""Descriptions, folders, expectancy and covariates."""

import pandas as pd
import pytest

from oldnew.data.read import read
from oldnew.errors import InputError

RUNS = ["old,6\nold,4\nnew,1\nnew,3\n", "old,5\nold,2\nnew,4\nnew,-1\n"]
STUDY = """
files = "{participant}/run*.csv"
files_per_participant = 2
rows_per_file = 4
columns.response = "rating"
values.response = { old = { min = 4 }, new = { min = 1, below = 4 }, missed = -1 }
"""


@pytest.fixture
def lab(tmp_path):
    for name in ("s1", "s2"):
        (tmp_path / name).mkdir()
        for run, rows in enumerate(RUNS):
            (tmp_path / name / f"run{run}.csv").write_text("status,rating\n" + rows)
    (tmp_path / "study.toml").write_text(STUDY)
    (tmp_path / "pyproject.toml").write_text("[project]")
    return tmp_path


def add(lab, text, **files):
    (lab / "study.toml").write_text(STUDY + text)
    for name, content in files.items():
        (lab / f"{name}.csv").write_text(content)


@pytest.mark.parametrize("given", [".", "study.toml"])
def test_a_folder_with_names_in_the_path(lab, given):
    counts = read(lab / given).counts
    assert counts.participants.index.tolist() == ["s1", "s2"]
    assert (counts.n_old.tolist(), counts.n_trials.tolist()) == ([[3, 1]] * 2, [[4, 3]] * 2)


def test_a_description_of_other_files_is_not_applied(lab):
    (lab / "counts.csv").write_text("participant,status,n_old,n_trials\na,old,3,4\na,new,1,4\n")
    assert read(lab / "counts.csv").counts.n_old.tolist() == [[3, 1]]


def test_two_descriptions_need_a_choice(lab):
    (lab / "other.toml").write_text(STUDY)
    with pytest.raises(InputError, match="several descriptions"):
        read(lab)


@pytest.mark.parametrize(
    ("file", "rows", "message"),
    [
        ("run1.csv", None, '"s2" .* has 1 file in place of 2'),
        ("run2.csv", RUNS[0], '"s2" .* has 3 files in place of 2'),
        ("run1.csv", RUNS[0], "run1.csv is a copy of .*run0.csv"),
        ("run1.csv", "old,5\n", "run1.csv has 1 row in place of 4"),
    ],
)
def test_a_faulty_file_stops_reading_unless_its_participant_is_excluded(lab, file, rows, message):
    path = lab / "s2" / file
    path.write_text("status,rating\n" + rows) if rows else path.unlink()
    with pytest.raises(InputError, match=message):
        read(lab)
    add(lab, 'exclude = "s2"')
    assert len(read(lab).counts) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("phase = []", 'unknown key "phase". Did you mean "phases"'),
        ('columns.respons = "x"', 'at columns: unknown key "respons"'),
        ("[expectancy]\nphases = []", "Move it above"),
        ("values.status = { olde = 1 }", "values.status.olde: Input should be 'old' or 'new'"),
        ("keep.rating = { mn = 1 }", 'unknown key "mn"'),
        ("format = 2\nfuture = 1", "Update oldnew"),
        ("phases = [pre]", "not valid TOML"),
        ('values.status = { old = ["old", "new"], new = "new" }', "List it once"),
        ("keep.rating = 9", "leaves no row"),
        ('exclude = "s3"', "fits 0 participants"),
    ],
)
def test_mistakes_in_the_description(lab, text, message):
    add(lab, text)
    with pytest.raises(InputError, match=message):
        read(lab)


def test_expectancy_is_in_time_order(lab):
    learning = "participant,trial,outcome,expected\ns2,1,0,1\nS1,10,1,\ns1,9,0,yes\ns9,1,0,0\n"
    add(lab, 'expectancy.files = "learning.csv"', learning=learning)
    experiment = read(lab)
    rows = experiment.expectancy.fillna(-1).to_numpy().tolist()
    assert rows == [["s1", 1, "", 0, 1], ["s1", 2, "", 1, -1], ["s2", 1, "", 0, 1]]
    assert 'with no memory test: "s9"' in "".join(experiment.notes)
    add(lab, 'expectancy.files = "learning.csv"', learning=learning + "s1,9,1,1\n")
    with pytest.raises(InputError, match='line 6, column "trial"'):
        read(lab)


def test_covariates(lab):
    add(lab, 'covariates.files = "people.csv"', people="participant;sex;score\ns2;f;1,5\n")
    experiment = read(lab)
    assert experiment.covariates.fillna(-1).to_dict() == {"score": {"s1": -1, "s2": 1.5}}
    assert 'no covariates for 1 participant: "s1"' in "".join(experiment.notes)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"participant": ["s1", "s1"], "age": [20, 30]}, "second value"),
        ({"participant": [1, 2], "age": [20, 30]}, "not a participant of the memory test"),
        ({"participant": ["s1", "s2"], "age": [20, "twenty"]}, "not a number"),
    ],
)
def test_bad_covariates(lab, table, message):
    with pytest.raises(InputError, match=message):
        read(lab, covariates=pd.DataFrame(table))


def test_covariates_in_the_tests_own_table():
    table = pd.DataFrame({"id": "a", "status": ["old", "new"], "response": "old", "age": 31})
    description = {"columns": {"participant": "id"}, "covariates": {"use": "age"}}
    assert read(table, description=description).covariates.to_dict() == {"age": {"a": 31}}
