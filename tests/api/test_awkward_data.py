"""Small or extreme data either fits or is refused. All of it shares the tutorial's compiled model."""

from pathlib import Path

import numpy as np
import pytest

import oldnew

TUTORIAL = Path(__file__).parents[2] / "examples" / "tutorial" / "counts.csv"
DESCRIPTION = TUTORIAL.with_suffix(".toml")


def test_eight_people_with_an_empty_cell_and_a_perfect_score():
    table = oldnew.counts(TUTORIAL).query("participant <= 'p08'")
    table = table.query("not (participant == 'p02' and phase == 'late' and condition == 'deep')").copy()
    perfect = table["participant"] == "p01"
    table.loc[perfect, "n_old"] = np.where(table["status"] == "old", table["n_trials"], 0)[perfect]
    people = oldnew.fit(table, description=DESCRIPTION, depth="draft").by_participant()
    assert people[["mean", "lower", "upper", "reliability"]].notna().all(axis=None)
    overall = people.query("quantity == 'overall_recognition'").set_index("participant")["mean"]
    assert (len(overall), overall.idxmax()) == (8, "p01")
    deep = people.query("participant == 'p02' and quantity == 'recognition' and condition == 'deep'")
    unanswered, answered = (deep[deep["phase"] == phase].iloc[0] for phase in ("late", "early"))
    assert unanswered["upper"] - unanswered["lower"] > answered["upper"] - answered["lower"]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("participant <= 'p02'", "at least 3 participants"),
        ("not (group == 'drug' and phase == 'late' and condition == 'deep')", "not identified"),
    ],
)
def test_what_is_not_identified_is_refused(rows, cause):
    with pytest.raises(oldnew.InputError, match=cause):
        oldnew.fit(oldnew.counts(TUTORIAL).query(rows), description=DESCRIPTION)
