import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oldnew.errors import InputError, OldnewError
from oldnew.models.estimates import PAPER_DESIGN
from oldnew.publish.page import Page
from oldnew.publish.protocol import Record
from paper.analyses.reproduction import enter_printed, named_estimates
from paper.scorecard.ledger import ENTRIES, FINDINGS, Ledger, claims, likely, published, shown
from paper.scorecard.verdicts import NO_CAUSE, VERDICTS, findings, scorecard, tally, verdict
from paper.scorecard.views import (
    FAMILIES,
    differences_table,
    findings_table,
    notes_table,
    numbers_table,
    overview_figure,
)
from tests.made_up import made_up_fit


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
        ledger.value(id, value, cause=likely("Never shown."))
    return scorecard(ledger.page.records(ENTRIES), simulated=simulated, published_data=published_data)


def claims_of(ledger):
    """Every claim that the test did not enter holds."""
    for key in claims().index.difference([record.value["key"] for record in ledger.page.records(FINDINGS)]):
        ledger.claim(key, holds=True)
    return findings(ledger.page.records(FINDINGS))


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
    ledger.value("sample.n", 100, cause=shown("Some left."))
    ledger.value("sample.study1.n", 10)
    ledger.no_data("scr.", note="Not public.")
    ledger.estimate(
        "2ht.cond.effect", {"mean": 1.81, "q_lower": 1.5, "q_upper": 2.2, "sd": 0.2, "mcse": 0, "pr_rope": 0}
    )
    card = card_of(ledger)
    assert list(card.reset_index())[:6] == ["id", "published", "recomputed", "mcse", "verdict", "note"]
    assert list(card.index) == list(published().index)
    assert card["note"].value_counts().to_dict() == {"": 151, "Not public.": 10, "Some left.": 1, NO_CAUSE: 1}
    assert tally(card, claims_of(ledger))["verdicts"] == {
        "reproduced": 150,
        "close": 1,
        "differs": 2,
        "no data": 10,
    }
    assert card["recomputed"].isna().sum() == 10

    first = {each["heading"][0]["text"]: each["cells"][0] for each in numbers_table(card, *FAMILIES).shown()}
    targets = [piece["target"] for pieces in first.values() for piece in pieces if piece["kind"] == "link"]
    assert targets == ["code-2ht", "tab-priors", "one#cell-2", "note-1"]
    assert list(notes_table(card).texts()["Explanation"]) == ["Not public."]
    differing = differences_table(card).texts()[["Paper", "Ours", "Cause"]]
    assert differing.to_numpy().tolist() == [
        ["285", "100", "(1) Some left. Cause\xa0shown."],
        ["44", "10", f"(2) {NO_CAUSE}"],
    ]
    assert card["certainty"].value_counts().to_dict() == {"": 162, "shown": 1}
    assert [len(line.get_xdata()) for line in overview_figure(card).axes[0].lines] == [150, 1, 2, 10]


def test_a_cause_is_not_claimed_for_other_data(ledger):
    ledger.value("sample.n", 100, cause=shown("Some left."))
    row = card_of(ledger, published_data=False).loc["sample.n"]
    assert (row["note"], row["certainty"]) == ("These are not the published data.", "")


def test_a_cause_must_be_marked_as_shown_or_as_likely(ledger):
    with pytest.raises(InputError, match="shown"):
        ledger.value("sample.n", 100, cause="Some left.")
    ledger.value("sample.n", 284, cause=likely("One left."))
    assert list(notes_table(card_of(ledger)).texts()["Explanation"]) == ["One left. Cause\xa0likely."]


def test_simulated_data_get_no_verdict(ledger):
    card = card_of(ledger, simulated=True)
    assert card["verdict"].isna().all()
    assert tally(card, claims_of(ledger)) == {"numbers": 163, "verdicts": None, "findings": None}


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


def test_the_prose_and_the_scorecard_get_each_claims_outcome(ledger):
    outcomes = {"two_clusters": True, "sdt_ties": False, "map_filled": None}
    for key, holds in outcomes.items():
        ledger.claim(key, holds=holds, note="It depends." if holds is False else "")
    assert ledger.page.kept("value") == outcomes
    table = findings_table(claims_of(ledger))
    assert list(table.texts()["Outcome"][:3]) == ["fails", "untested", "holds"]
    assert list(table.texts().iloc[0]) == [claims()["claim"]["sdt_ties"], "fails", "One. It depends."]
    assert table.shown()[-1]["cells"][0][0]["target"] == "one#cell-2"


def test_every_claim_is_recorded_exactly_once(ledger):
    claims_of(ledger)
    records = ledger.page.records(FINDINGS)
    with pytest.raises(OldnewError, match=f"No chapter recorded {records[0].value['key']}"):
        findings(records[1:])
    with pytest.raises(OldnewError, match="more than once"):
        findings(records + records[:1])
    with pytest.raises(InputError, match="no row 'it_sings'"):
        ledger.claim("it_sings", holds=True)


@pytest.mark.parametrize("model", ["2ht", "1ht", "sdt"])
def test_a_model_enters_all_of_its_printed_numbers(ledger, model):
    enter_printed(ledger, model, named_estimates(made_up_fit(PAPER_DESIGN, model, preset="paper")))
    entered = {record.value["id"] for record in ledger.page.records(ENTRIES)}
    assert entered == {id for id in published().index if id.startswith(f"{model}.")}
