from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oldnew.paper.comparison import mismatched_elpds
from oldnew.paper.reproduction import Reproduction

from oldnew.errors import InputError, OldnewError
from oldnew.publish.page import Page
from oldnew.publish.protocol import Record
from oldnew.results.scores import leave_one_out
from paper.scorecard.ledger import ENTRIES, FINDINGS, Ledger, published
from paper.scorecard.verdicts import NO_CAUSE, VERDICTS, findings, scorecard, tally, verdict
from paper.scorecard.views import (
    FAMILIES,
    differences_table,
    findings_table,
    notes_table,
    numbers_table,
    overview_figure,
)


class KeptPage(Page):
    """Keeps what a build would collect."""

    def __init__(self):
        super().__init__()
        self.items = []

    def _emit(self, kind, key, value):
        self.items.append((kind, key, value))

    def kept(self, kind):
        return {key: value for found, key, value in self.items if found == kind}

    def records(self, name):
        values = [value for kind, key, value in self.items if (kind, key) == ("record", name)]
        return [
            Record(name=name, value=value, chapter="one", title="One", target="one#cell-2")
            for value in values
        ]


@pytest.fixture
def ledger():
    return Ledger(KeptPage(), likelihood="code-2ht", priors="tab-priors")


def card_of(ledger, *, simulated=False, published_data=True):
    """Every row that the test did not enter gets the printed value."""
    entered = {record.value["id"] for record in ledger.page.records(ENTRIES)}
    for id, value in published()["value"].drop(list(entered)).items():
        ledger.value(id, value, cause="Never shown.")
    return scorecard(ledger.page.records(ENTRIES), simulated=simulated, published_data=published_data)


@pytest.mark.parametrize(
    ("printed", "decimals", "value", "errors", "expected"),
    [
        (0.52, 2, 0.525, {}, "reproduced"),
        (0.52, 2, 0.515, {}, "reproduced"),
        (0.52, 2, 0.526, {}, "close"),
        (0.52, 2, 0.536, {}, "differs"),
        (-100, 0, -103, {}, "close"),
        (0, 0, 1, {}, "differs"),
        (2, 2, 2.034, {"sd": 0.4, "mcse": 0.01}, "reproduced"),
        (2, 2, 2.036, {"sd": 0.4, "mcse": 0.01}, "close"),
        (2, 2, 2.044, {"sd": 0.4, "mcse": 9}, "reproduced"),
        (2, 2, 2.046, {"sd": 0.4, "mcse": 9}, "close"),
        (2, 2, 1.899, {"sd": 0.4, "mcse": 9}, "differs"),
        (2, 2, 2.04, {"sd": 0.1, "mcse": 0}, "differs"),
        (0.64, 2, -0.04, {"mcse": 0.3}, "differs"),
        (2, 2, None, {}, "no data"),
    ],
)
def test_the_rule_at_its_borders(printed, decimals, value, errors, expected):
    assert verdict(printed, decimals, value, **errors) == expected


@settings(derandomize=True, deadline=None)
@given(st.floats(0, 1), st.floats(0, 1), st.none() | st.floats(0, 2), st.floats(0, 1))
def test_a_value_further_away_never_gets_a_better_verdict(near, further, sd, mcse):
    first, second = (verdict(3, 2, 3 + gap, sd=sd, mcse=mcse) for gap in (near, near + further))
    assert VERDICTS.index(first) <= VERDICTS.index(second)


def test_causes_stand_only_beside_disagreements(ledger):
    ledger.value("sample.n", 100, cause="Some left.")
    ledger.value("sample.study1.n", 10)
    ledger.no_data("scr.", note="Not public.")
    ledger.estimate(
        "2ht.cond.effect", {"mean": 1.81, "q_lower": 1.5, "q_upper": 2.2, "sd": 0.2, "mcse": 0, "pr_rope": 0}
    )
    card = card_of(ledger)
    assert list(card.reset_index())[:6] == ["id", "published", "recomputed", "mcse", "verdict", "note"]
    assert list(card.index) == list(published().index)
    assert card["note"].value_counts().to_dict() == {"": 151, "Not public.": 10, "Some left.": 1, NO_CAUSE: 1}
    assert tally(card, findings([]))["verdicts"] == {
        "reproduced": 150,
        "close": 1,
        "differs": 2,
        "no data": 10,
    }
    assert card["recomputed"].isna().sum() == 10

    first = {each["heading"][0]["text"]: each["cells"][0] for each in numbers_table(card, *FAMILIES).shown()}
    targets = [piece["target"] for pieces in first.values() for piece in pieces if piece["kind"] == "link"]
    assert targets == ["code-2ht", "tab-priors", "one#cell-2", "note-1"]
    assert list(notes_table(card).texts()["Explanation"]) == ["Some left.", NO_CAUSE, "Not public."]
    differing = differences_table(card).texts()[["Paper", "Ours", "Cause"]]
    assert differing.to_numpy().tolist() == [["285", "100", "Some left."], ["44", "10", NO_CAUSE]]
    assert [len(line.get_xdata()) for line in overview_figure(card).axes[0].lines] == [150, 1, 2, 10]


def test_a_cause_is_not_claimed_for_other_data(ledger):
    ledger.value("sample.n", 100, cause="Some left.")
    assert card_of(ledger, published_data=False)["note"]["sample.n"] == "These are not the published data."


def test_simulated_data_get_no_verdict(ledger):
    card = card_of(ledger, simulated=True)
    assert card["verdict"].isna().all()
    assert tally(card, findings([])) == {"numbers": 163, "verdicts": None, "findings": None}


def test_a_missing_or_repeated_row_is_an_error(ledger):
    card_of(ledger)
    records = ledger.page.records(ENTRIES)
    for faulty, message in (
        (records[1:], "No chapter recorded sample.n"),
        (records + records[:1], "more than once"),
    ):
        with pytest.raises(OldnewError, match=message):
            scorecard(faulty, simulated=True, published_data=False)


@pytest.mark.parametrize(("id", "value"), [("sample.m", 1), ("sample.n", float("nan"))])
def test_an_unknown_row_or_a_nan_is_refused(ledger, id, value):
    with pytest.raises(InputError):
        ledger.value(id, value)


def test_the_test_chooses_the_sentence(ledger):
    ledger.finding("a", "It rises.", holds=True, yes="It rose.", no="It did not.")
    ledger.finding("b", "It falls.", holds=False, yes="It fell.", no="It did not.")
    ledger.untested("c", "It sings.", why="Nobody listened.")
    kept = {
        key: (finding["holds"], finding["sentence"]) for key, finding in ledger.page.kept("value").items()
    }
    assert kept == {"a": (True, "It rose."), "b": (False, "It did not."), "c": (None, "Nobody listened.")}
    table = findings_table(findings(ledger.page.records(FINDINGS)))
    assert list(table.texts()["Outcome"]) == ["fails", "untested", "holds"]


def test_reversing_an_effect_reverses_its_sentence(ledger, small_fit):
    posterior = small_fit.posterior.copy(deep=True)
    posterior["mean"].loc[{"weight": "CS+ vs CS-, conditioning"}] += 1
    raised = Reproduction(replace(small_fit, groups={"posterior": posterior}))
    flipped = Reproduction(
        replace(small_fit, groups={"posterior": posterior.assign(mean=-posterior["mean"])})
    )
    assert flipped.mean("cond.effect") == pytest.approx(1 / raised.mean("cond.effect"))
    assert "the CS+ was clearly better" in raised.sentence("cond.effect")
    flipped.test(ledger, "cond.effect", "CS+ wins.", holds=flipped.decision("cond.effect") == ("clear", 1))
    sentence = ledger.page.kept("value")["two_ht_cond_effect"]["sentence"]
    assert "the CS− was clearly better" in sentence and sentence.endswith("not what the paper reports.")


def test_a_model_enters_all_of_its_printed_numbers(ledger, small_fit):
    Reproduction(small_fit).record(ledger)
    entered = {record.value["id"] for record in ledger.page.records(ENTRIES)}
    assert entered == {id for id in published().index if id.startswith("2ht.")}


def test_a_strangers_weights_predict_worse_than_the_population(small_fit):
    assert mismatched_elpds(small_fit, n_pairings=2).max() < leave_one_out(small_fit)["elpd"].sum() - 100
