import hashlib
import io
import re
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from oldnew.data import limits
from oldnew.data.preview import preview
from oldnew.data.read import read
from oldnew.data.write import count_table, write_csv
from oldnew.errors import InputError

ORDER = {"phases": ["pre", "post"], "conditions": ["CS-", "CS+"]}
CELLS = [("old", phase, condition) for condition in ("CS-", "CS+") for phase in ("pre", "post")]
CELLS += [("new", "", "CS-"), ("new", "", "CS+")]
N_OLD = {"P2": [5, 6, 7, 8, 1, 2], "P10": [8, 7, 6, 5, 3, 0], "Zoë": [6, 6, 8, 9, 2, 4]}


@pytest.fixture
def counts():
    rows = [(name, *cell, n, 10) for name in N_OLD for cell, n in zip(CELLS, N_OLD[name], strict=True)]
    return pd.DataFrame(rows, columns=["participant", "status", "phase", "condition", "n_old", "n_trials"])


@pytest.fixture
def trials(counts):
    rows = counts.loc[counts.index.repeat(10)]
    said_old = np.tile(np.arange(10), len(counts)) < rows["n_old"]
    return rows.iloc[:, :4].assign(response=np.where(said_old, "old", "new"), rt=0.5).reset_index(drop=True)


def notes(source, **options):
    return "\n".join(read(source, **ORDER | options).notes)


MESSES = {
    "clean": lambda t: t.to_csv(index=False).encode(),
    "semicolons": lambda t: t.to_csv(index=False, sep=";", decimal=",").encode("cp1252"),
    "utf-16 tabs": lambda t: t.to_csv(index=False, sep="\t", lineterminator="\r\n").encode("utf-16"),
    "byte-order mark": lambda t: t.to_csv(index=False, quoting=1).encode("utf-8-sig"),
    "title": lambda t: ("Memory study, 2024\n\n" + t.to_csv(index=False, sep=";") + ";;;\n\n").encode(),
    "marks in values": lambda t: ("Wave 2; all\n" + t.assign(keys="a|b|c|d|e|f|g").to_csv()).encode(),
    "spaces": lambda t: t.to_csv(index=False).replace(",", " , ").encode(),
    "case": lambda t: t.assign(status=t.status.str.upper()).rename(columns=str.title).to_csv().encode(),
    "real minus": lambda t: t.to_csv(index=False).replace("CS-", "cs−").encode(),
    "shuffled": lambda t: t.sample(frac=1, random_state=1).iloc[:, ::-1].to_csv(index=False).encode(),
    "NA": lambda t: t.replace("", "NA").assign(study="NA", group="NA", category="NA").to_csv().encode(),
    "header again": lambda t: (t[:5].to_csv(index=False) + t[5:].to_csv(index=False)).encode(),
}


@pytest.mark.parametrize("layout", ["trials", "counts"])
@pytest.mark.parametrize("mess", MESSES)
def test_messy_files_give_the_same_counts(layout, mess, counts, request, tmp_path):
    (tmp_path / "data.csv").write_bytes(MESSES[mess](request.getfixturevalue(layout)))
    experiment = read(tmp_path / "data.csv", **ORDER)
    assert_frame_equal(count_table(experiment.counts), counts, check_dtype=False)
    assert experiment.notes == ()


def test_a_sheet_that_lacks_an_optional_column_is_not_passed_over(trials, tmp_path):
    with pd.ExcelWriter(tmp_path / "data.xlsx") as book:
        trials.assign(item=range(len(trials))).to_excel(book, sheet_name="Exp1")
        trials.to_excel(book, sheet_name="Exp2")
    with pytest.raises(InputError, match='"Exp1", "Exp2"'):
        read(tmp_path / "data.xlsx", **ORDER)


def test_no_spreadsheet_in_a_folder_is_passed_over(counts, tmp_path):
    counts[:6].to_csv(tmp_path / "a.csv", index=False)
    counts[6:].to_excel(tmp_path / "b.xlsx")
    (tmp_path / "b.xlsx").rename(tmp_path / "b.xlsm")
    assert len(read(tmp_path, **ORDER).counts) == 3
    (tmp_path / "c.xls").write_bytes(b"\xd0\xcf\x11\xe0\0\0")
    with pytest.raises(InputError, match=r"c\.xls.*Save it as CSV"):
        read(tmp_path, **ORDER)


def test_new_items_with_labels_of_their_own_are_pooled_only_if_there_is_one(trials):
    new = trials["status"] == "new"
    with pytest.raises(InputError, match="new items have the codes"):
        read(trials.assign(condition=trials["condition"].mask(new, "new " + trials["condition"])), **ORDER)
    assert (
        read(trials.assign(condition=trials["condition"].mask(new, "foil")), **ORDER).counts.design.n_pools
        == 1
    )


def test_new_items_with_unlisted_codes_are_not_pooled(trials):
    coded = trials.assign(condition=trials["condition"] + "_" + trials["status"])
    description = {"values": {"condition": {name: [f"{name}_old"] for name in ORDER["conditions"]}}}
    with pytest.raises(InputError, match="new items have the codes"):
        read(coded, description=description, **ORDER)
    assert (
        read(coded, description=description | {"new_shared_by": "conditions"}, **ORDER).counts.design.n_pools
        == 1
    )


def test_workbook(counts, tmp_path):
    path = tmp_path / "data.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"about": ["Spring term"]}).to_excel(book, sheet_name="Notes")
        counts.to_excel(book, sheet_name="Data", startrow=2, startcol=1)
    assert read(path, **ORDER).counts.n_old.tolist() == list(N_OLD.values())
    with pd.ExcelWriter(path, mode="a") as book:
        counts[:6].to_excel(book, sheet_name="Pilot")
    with pytest.raises(InputError, match='"Data", "Pilot"'):
        read(path, **ORDER)
    assert len(read(path, description={"sheet": "pilot"}, **ORDER).counts) == 1


def test_names_are_text(tmp_path):
    names = ["1.0", "007", "7", "NA", "none"]
    rows = "".join(f"{name},old,3,4\n{name},new,1,4\n" for name in names)
    (tmp_path / "data.csv").write_text("participant,status,n_old,n_trials\n" + rows)
    experiment = read(tmp_path / "data.csv")
    assert experiment.counts.participants.index.tolist() == names
    assert 'kept apart: "007", "7"' in experiment.notes[0]


def test_spellings_of_a_name_are_merged_with_a_note(trials):
    trials.loc[0, "participant"] = " p2"
    assert read(trials, **ORDER).counts.participants.index.tolist() == list(N_OLD)
    assert 'several spellings, read as one person: "P2"' in notes(trials)


def test_names_recur_between_studies(counts):
    both = pd.concat([counts.assign(study=10), counts.assign(study=2.0)])
    labels = read(both, description={"exclude": "P2 (10)"}, **ORDER).counts.participants.index
    assert labels.tolist() == ["P2 (2)", "P10 (2)", "Zoë (2)", "P10 (10)", "Zoë (10)"]
    with pytest.raises(InputError, match="fits 2 participants"):
        read(both, description={"exclude": "P2"}, **ORDER)


@pytest.mark.parametrize("unstated", ["phases", "conditions", "groups"])
def test_no_order_is_guessed(counts, unstated):
    counts["group"] = np.where(counts["participant"] == "P2", "drug", "placebo")
    order = {**ORDER, "groups": ["placebo", "drug"]}
    assert read(counts, **order).counts.design.groups == ("placebo", "drug")
    del order[unstated]
    with pytest.raises(InputError, match=f"--{unstated}"):
        read(counts, **order)
    assert "cannot be fitted" in preview(counts, **order).notes[-1]


def test_the_given_order_overrides_the_description(counts):
    turned = read(counts, description=ORDER, conditions=["CS+", "CS-"]).counts
    assert turned.n_old[0].tolist() == [7, 8, 5, 6, 2, 1]


@pytest.mark.parametrize("placeholder", ["", "NA", "foil"])
def test_new_items_without_a_condition_are_shared(trials, placeholder):
    trials.loc[trials["status"] == "new", "condition"] = placeholder
    counts = read(trials, **ORDER).counts
    assert counts.design.n_pools == 1
    assert (counts.n_old[:, -1].tolist(), counts.n_trials[0, -1]) == ([3, 3, 6], 20)


def test_what_is_left_out_is_counted(trials):
    trials.loc[[0, 1], "response"] = ["", "NA"]
    trials.loc[trials["participant"] == "Zoë", "response"] = None
    said = notes(trials)
    assert '1 participant with no answers: "Zoë"' in said
    assert "2 trials of 120" in said
    dropped = notes(trials, description={"drop": {"participant": "Z*"}})
    assert "60 rows, with all those of 1 participant" in dropped
    assert "Excluded 1 participant (60 rows)" in notes(trials, description={"exclude": "p10"})


def test_an_empty_cell_is_kept(counts):
    experiment = read(counts[1:], **ORDER)
    assert experiment.counts.n_trials[0].tolist() == [0, 10, 10, 10, 10, 10]
    assert experiment.notes == ('1 participant with an empty cell: "P2".',)


@pytest.mark.parametrize(
    ("category", "reason"),
    [
        (lambda t: t["condition"], "not counterbalanced"),
        (lambda t: t.index % 2, "some cells mix"),
        (lambda t: t["participant"], "there are 3"),
    ],
)
def test_why_there_is_no_category_effect(trials, category, reason):
    assert reason in notes(trials.assign(category=category))


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("status", "olde", '"olde" is an unknown label'),
        ("phase", "mid", '"mid" is an unknown label'),
        ("phase", "", '"" names no phase'),
        ("participant", "", '"" names no participant'),
        ("n_old", "11", '"11" is more than the 10 trials'),
        ("n_old", "0.5", '"0.5" is not a count'),
        ("n_old", "-1", '"-1" is not a count'),
        ("n_old", "five", '"five" is not a number'),
        ("n_trials", "1,000", '"1,000" could have decimals or thousands'),
        ("n_trials", "1.000", '"1.000" could have decimals or thousands'),
        ("n_old", "NA", '"NA" is not a count'),
        ("n_trials", "", '"" is not a count'),
    ],
)
def test_a_bad_value_is_placed(counts, tmp_path, column, value, message):
    table = counts.astype(str)
    table.loc[2, column] = value
    table.to_csv(tmp_path / "data.csv", index=False)
    with pytest.raises(InputError, match=f'data.csv, line 4, column "{column}": {message}'):
        read(tmp_path / "data.csv", **ORDER)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t: t[t.status == "old"], "no new items"),
        (lambda t: t[(t.status == "old") | (t.condition == "CS-")], r'no new items in "CS\+"'),
        (lambda t: pd.concat([t, t[:1]]), "second count of the same old items"),
        (lambda t: pd.concat([t, t[4:5]]), "second count of the same new items"),
        (lambda t: t.assign(n_old=10 - t.n_old), "probably reversed"),
        (lambda t: t.assign(group=t.condition), "second group"),
        (lambda t: t.drop(columns="phase"), "no phase labels"),
        (lambda t: t[t.phase != "post"], 'no phase "post"'),
        (lambda t: pd.concat([t, t.n_old], axis=1), 'two columns are called "n_old"'),
        (lambda t: t[:0], "no rows"),
    ],
)
def test_refusals(counts, change, message):
    with pytest.raises(InputError, match=message):
        read(change(counts), **ORDER)


def test_below_chance_can_be_accepted(counts):
    counts["n_old"] = 10 - counts["n_old"]
    assert read(counts, description={"allow_below_chance": True}, **ORDER).counts.n_old[0, 0] == 5


def test_false_alarms_repeated_for_each_phase(counts):
    new = counts[counts["status"] == "new"]
    table = pd.concat([counts[counts["status"] == "old"], new.assign(phase="pre"), new.assign(phase="post")])
    with pytest.raises(InputError, match='new_shared_by = "phases"'):
        read(table, **ORDER)
    once = read(table, description={"new_shared_by": "phases"}, **ORDER).counts
    assert once.n_old.tolist() == list(N_OLD.values())
    with pytest.raises(InputError, match="differs from"):
        read(table, description={"new_shared_by": "conditions"}, **ORDER)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"participant,status,response\na,old,old\na,ne", "cut off in line 3"),
        (b'participant,status,response,x\na,old,old,"1\na,new,new,2\n', "line 2: a quote is not closed"),
        (b'participant,status,response,x\na,old,old,"1\na,new,new,2"\n', "line 2: a quote is not closed"),
        (b"participant,status,response\na,old,old\na,b,new,new\n", "line 3: 4 values under 3"),
        (b"PK\x03\x04\x00\x00", "not a text table"),
    ],
)
def test_damaged_files(tmp_path, content, message):
    (tmp_path / "data.csv").write_bytes(content)
    with pytest.raises(InputError, match=f"data.csv.*{message}"):
        read(tmp_path / "data.csv")


@pytest.mark.parametrize("what", limits.LIMITS)
def test_limits(counts, tmp_path, monkeypatch, what):
    counts.to_csv(tmp_path / "data.csv")
    (tmp_path / "model.eqn").write_text("t a p\nt b (1-p)\n")
    options = {
        "ratings on a scale": {"description": {"cells": [{"status": "old", "n": ["n_old", "n_trials"]}]}},
        "bytes of equations": {"equations": tmp_path / "model.eqn"},
        "branches": {"equations": tmp_path / "model.eqn"},
    }
    monkeypatch.setitem(limits.LIMITS, what, 0)
    with pytest.raises(InputError, match=f"{what} is over the limit"):
        read(tmp_path, **ORDER, **options.get(what, {}))


def test_formulas_are_written_as_text():
    text = io.StringIO()
    labels = ["=1+1", "@x", "+x", " -x", "CS-", "CS+", "-0.5", "-"]
    write_csv(pd.DataFrame({"=a": -1}, index=pd.Index(labels, name="label")), text, index=True)
    expected = ["'=1+1", "'@x", "'+x", "' -x", "CS-", "CS+", "-0.5", "-"]
    assert text.getvalue().splitlines() == ["label,'=a", *(f"{label},-1" for label in expected)]


LABELS = st.lists(st.text("ab=+-@'\",;|*$é", min_size=1, max_size=4), min_size=2, max_size=3, unique=True)


@settings(max_examples=20, derandomize=True, deadline=None)
@given(names=LABELS, phases=LABELS, seed=st.integers(0, 99))
def test_the_count_table_reads_back(names, phases, seed, tmp_path_factory):
    names, phases = ([f"{label}{i}" for i, label in enumerate(labels)] for labels in (names, phases))
    cells = pd.DataFrame({"status": ["old"] * len(phases) + ["new"], "phase": [*phases, ""]})
    table = pd.DataFrame({"participant": names}).merge(cells, how="cross")
    table["n_old"] = np.random.default_rng(seed).integers(0, 5, len(table))
    first = read(table.assign(n_trials=4), phases=phases).counts
    path = tmp_path_factory.mktemp("round") / "counts.csv"
    write_csv(count_table(first), path)
    assert first.n_old.sum() == table["n_old"].sum()
    assert_frame_equal(read(path, phases=phases).counts.table(), first.table())


def test_a_misspelt_column_is_pointed_out(trials):
    assert '"Phases" is ignored' in notes(trials.rename(columns={"phase": "Phases"}), phases=None)


def test_a_formula_without_a_value_is_refused_only_where_it_is_used(trials, tmp_path):
    path = tmp_path / "data.xlsx"
    trials.assign(rt="=1+1").to_excel(path, index=False)
    assert read(path, **ORDER).counts.n_old.tolist() == list(N_OLD.values())
    trials.loc[3, "response"] = '=IF(F5>0,"old","new")'
    trials.to_excel(path, index=False)
    with pytest.raises(InputError, match=r'data.xlsx, line 5, column "response": cell E5 holds a formula'):
        read(path, **ORDER)


def test_a_formula_with_a_stored_value_is_that_value(trials, tmp_path):
    trials.loc[[0, 1], "response"] = ['="old"', '=""']
    trials.to_excel(tmp_path / "bare.xlsx", index=False)
    with ZipFile(tmp_path / "bare.xlsx") as bare, ZipFile(tmp_path / "saved.xlsx", "w") as saved:
        for name in bare.namelist():
            stored = rb' t="str"><f>"\1"</f><v>\1</v>'
            saved.writestr(name, re.sub(rb'><f>"(\w*)"</f><v ?(/>|></v>)', stored, bare.read(name)))
    counts = read(tmp_path / "saved.xlsx", **ORDER).counts
    assert (counts.n_old[0, 0], counts.n_trials[0, 0]) == (4, 9)


def test_study_and_group_can_be_confounded(counts):
    both = pd.concat([counts.assign(study=1, group="a"), counts.assign(study=2, group="b")])
    assert "Study and group are confounded" in notes(both, groups=["a", "b"])
    both.loc[both["participant"] == "P2", "group"] = "a"
    assert notes(both, groups=["a", "b"]) == ""


def test_the_files_and_their_digest(counts, tmp_path):
    files = [tmp_path / name for name in ("data.csv", "people.csv", "data.toml")]
    for file, text in zip(files, [counts.to_csv(), "participant,age\nP2,30\n", "format = 1"], strict=True):
        file.write_text(text, "utf-8")
    experiment = read(files[0], covariates=files[1], **ORDER)
    assert experiment.files == tuple(files)
    assert experiment.digest == hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
    first, again, other = (
        read(table, **ORDER) for table in (counts, counts.copy(), counts.assign(n_trials=11))
    )
    assert first.files == ()
    assert first.digest == again.digest != other.digest


@pytest.mark.parametrize(("layout", "name"), [("trials", "n"), ("trials", "rating"), ("counts", "item")])
def test_a_column_that_is_not_needed_may_be_doubled(layout, name, request):
    table = request.getfixturevalue(layout).assign(**{"n": 1, name: 1, name.upper(): 2})
    assert read(table, **ORDER).counts.n_old.tolist() == list(N_OLD.values())
