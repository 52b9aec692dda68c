import numpy as np
import pandas as pd
import pytest

from oldnew.data.read import read
from oldnew.errors import InputError

OLD, NEW = [1, 2, 3, 4, 5, 9], [8, 6, 4, 3, 2, 1]


def rated(old=OLD, new=NEW, people="abc"):
    rows = [
        (name, status, rating, n)
        for name in people
        for status, counts in (("old", old), ("new", new))
        for rating, n in enumerate(counts, 1)
    ]
    return pd.DataFrame(rows, columns=["participant", "status", "rating", "n"])


def single(table):
    return table.loc[table.index.repeat(table["n"])].drop(columns="n").reset_index(drop=True)


def said(trials, lowest=4):
    return np.where(trials["rating"] >= lowest, "old", "new")


@pytest.fixture
def trials():
    return single(rated())


@pytest.mark.parametrize(
    ("change", "description"),
    [
        (lambda t: t, {}),
        (lambda t: rated(), {}),
        (lambda t: t.assign(n=t.groupby("participant").cumcount() + 1), {}),
        (lambda t: t.assign(rating=6 - t.rating), {"values": {"rating": [5, 4, 3, 2, 1, 0]}}),
        (lambda t: t.rename(columns={"rating": "response"}), {"columns": {"rating": "response"}}),
        (
            lambda t: t.assign(rating=t.rating * 10 - 3),
            {"values": {"rating": [{"above": top - 10, "max": top} for top in range(10, 70, 10)]}},
        ),
        (
            lambda t: pd.crosstab(t.participant, t.status + t.rating.astype(str)),
            {"cells": [{"status": s, "n": [f"{s}{k}" for k in range(1, 7)]} for s in ("old", "new")]},
        ),
    ],
)
def test_layouts_of_ratings_alone(trials, change, description):
    experiment = read(change(trials), description=description)
    assert experiment.ratings.answers.tolist() == [[OLD, NEW]] * 3
    assert experiment.counts.n_old.tolist() == [[18, 6]] * 3
    assert (experiment.rated, experiment.no_ratings, experiment.notes) == (True, "", ())
    assert experiment.cut == 'Ratings 4 to 6 on a scale from 1 (surest new) to 6 counted as "old".'


@pytest.mark.parametrize("column", ["sure", "rating"])
def test_an_answer_with_a_separate_confidence(trials, column):
    table = trials.assign(response=said(trials), **{column: abs(trials["rating"] - 3.5) + 0.5})
    table.loc[0, column] = None
    experiment = read(table, description={"columns": {"confidence": column}})
    assert experiment.ratings.answers[1].tolist() == [OLD, NEW]
    assert (experiment.counts.n.sum(), experiment.ratings.n.sum(), experiment.rated) == (144, 143, False)
    assert experiment.notes == ("Models of ratings leave out 1 answer without a rating.",)
    assert experiment.trials["rating"].iloc[1:].tolist() == trials["rating"].iloc[1:].tolist()


def test_a_rating_that_is_the_response_keeps_its_cut(trials):
    trials.loc[0, "rating"] = 9
    values = {"response": {"old": 6, "new": {"max": 5}, "missed": 9}}
    experiment = read(trials, description={"columns": {"response": "rating"}, "values": values})
    assert (experiment.counts.n_old[1].tolist(), experiment.rated) == ([9, 1], False)
    assert experiment.ratings.answers[1].tolist() == [OLD, NEW]
    assert experiment.cut.startswith("Rating 6 on")


def test_counts_of_a_response_and_a_rating():
    table = rated()
    experiment = read(table.assign(response=said(table)))
    assert (experiment.counts.n_old[0].tolist(), experiment.ratings.answers[0].tolist()) == (
        [18, 6],
        [OLD, NEW],
    )


@pytest.mark.parametrize(
    ("rating", "reason"),
    [
        (lambda t: "pleasant", '"pleasant" is not a whole number'),
        (lambda t: t.index % 5 + 1, "does not run from surest new to surest old"),
        (lambda t: 7 - t.rating, "does not run from surest new to surest old"),
        (lambda t: None, "no rating in it"),
        (lambda t: 1 + (t.rating > 3), "two ratings"),
    ],
)
def test_another_rating_beside_a_response_is_ignored(trials, rating, reason):
    experiment = read(trials.assign(response=said(trials), rating=rating))
    assert (experiment.counts.n_old[0].tolist(), experiment.ratings, experiment.notes) == ([18, 6], None, ())
    assert reason in experiment.no_ratings
    assert experiment.cut == ""


def test_the_cut_of_other_codes_is_put_in_words(trials):
    table = trials.assign(response=trials.pop("rating").map(dict(enumerate(["", *"nnfrr"], 1))))
    experiment = read(table, description={"values": {"response": {"old": ["r", "f"], "new": ["n", ""]}}})
    assert experiment.cut == 'The answers "f" and "r" counted as "old", and missed answers as "new".'


def test_studies_have_scales_of_their_own(trials):
    short = single(rated([2, 4, 6, 12], [12, 6, 4, 2], "de"))
    experiment = read(pd.concat([trials.assign(study=1), short.assign(study=2)]))
    assert experiment.ratings.participants["n_ratings"].tolist() == [6, 6, 6, 4, 4]
    assert experiment.counts.n_old.tolist() == [[18, 6]] * 5
    with pytest.raises(InputError, match=r'2 participants \("d", "e"\) answered up to 4 and others up to 6'):
        read(pd.concat([trials, short]))
    assert read(pd.concat([trials, short]), description={"n_ratings": 6}).counts.n_old[-1].tolist() == [12, 2]
    cut = {"columns": {"response": "rating"}, "values": {"response": {"old": {"min": 5}, "new": {"max": 4}}}}
    assert "scales of different lengths" in read(pd.concat([trials, short]), description=cut).notes[0]


def test_cautious_people_do_not_have_a_shorter_scale(trials):
    cautious = single(rated([2, 8, 11, 3], [9, 9, 5, 1], "de"))
    assert read(pd.concat([trials, cautious])).ratings.design.scales == (6,)


@pytest.mark.parametrize(
    ("change", "description"),
    [
        (lambda t: t, {}),
        (single, {"n_ratings": 6}),
        (single, {"values": {"rating": [1, 2, 3, 4, 5, 6]}}),
        (lambda t: single(t).assign(n_ratings=6), {}),
        (lambda t: single(t).astype({"rating": pd.CategoricalDtype(range(1, 7), ordered=True)}), {}),
    ],
)
def test_an_unused_end_does_not_shorten_the_scale(change, description):
    table = rated([*OLD[:4], 0, 0], [*NEW[:4], 0, 0])
    assert read(change(table), description=description).ratings.design.scales == (6,)


def test_a_midpoint_is_not_old(trials):
    experiment = read(trials[trials["rating"] < 6])
    assert experiment.counts.n_old[0].tolist() == [9, 5]
    assert "3 is its midpoint" in experiment.notes[0]


@pytest.mark.parametrize(
    ("change", "description", "message"),
    [
        (lambda t: t.assign(rating=t.rating - 1), {}, '"0" is not a whole number from 1'),
        (lambda t: t.assign(rating=t.rating + 0.5), {}, '"1.5" is not a whole number'),
        (lambda t: t.assign(rating=7 - t.rating), {}, "1 is surest old"),
        (lambda t: t.assign(rating=t.rating.mask(t.index == 5, 9)), {}, "position 5.*missed = 9"),
        (lambda t: t, {"n_ratings": 4}, '"5" is off the scale'),
        (lambda t: t, {"values": {"rating": {"1": 1, "3": 3}}}, "with none left out"),
        (lambda t: t, {"values": {"rating": [1, 2, 3]}}, '"4" is an unknown label for rating'),
        (lambda t: t.assign(study=t.participant).query("study < 'c' or rating < 6"), {}, "stop at 5"),
        (
            lambda t: t.assign(response=said(t), rating=abs(t.rating - 3.5) + 0.5),
            {"columns": {"rating": "rating"}},
            "name it as `confidence`",
        ),
        (lambda t: t.assign(n=1), {}, 'second count.*n = ""'),
        (lambda t: t.assign(rating=None), {}, "no old items with an answer"),
    ],
)
def test_refusals(trials, change, description, message):
    with pytest.raises(InputError, match=message):
        read(change(trials), description=description)


def test_a_trials_number_is_no_count_though_some_are_left_out(trials):
    assert read(trials.assign(item=trials.index, n=trials.index * 2)).ratings.answers[0].tolist() == [
        OLD,
        NEW,
    ]


def test_a_study_without_ratings_is_left_out_of_them(trials):
    answered = trials.assign(response=said(trials))
    experiment = read(pd.concat([answered.assign(study=1), answered.assign(study=2, rating=None)]))
    assert (len(experiment.counts), experiment.ratings.studies) == (6, ("1",))
    assert "leave out 3 participants" in experiment.notes[0]
