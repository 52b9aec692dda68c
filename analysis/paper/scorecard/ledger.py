"""How a chapter answers for the paper: a value for each printed number, and a test for each verbal finding."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import pandas as pd

from oldnew.errors import InputError
from paper.edition import ROOT
from oldnew.publish.page import Page

ENTRIES, FINDINGS = "recomputed", "findings"


@cache
def published() -> pd.DataFrame:
    """The printed numbers, by id."""
    return pd.read_csv(ROOT / "data" / "published.csv", index_col="id")


@dataclass(frozen=True)
class Entry:
    """Our counterpart of one printed number. `value` is None without data, and `sd` without a posterior."""

    id: str
    value: float | None
    lower: float | None = None
    upper: float | None = None
    sd: float | None = None
    mcse: float | None = None
    pr_rope: float | None = None
    note: str = ""
    cause: str = ""
    likelihood: str = ""
    priors: str = ""


@dataclass(frozen=True)
class Finding:
    """One of the paper's claims in our words, whether it holds (None if untested), and what we then say."""

    key: str
    claim: str
    holds: bool | None
    sentence: str


@dataclass(frozen=True)
class Ledger:
    """Passes a chapter's values and findings to the scorecard.

    A `note` always stands beside its row. A `cause` does so only if the row is not reproduced.
    `likelihood` and `priors` label the places that show the model behind the values, and each row links to both.
    """

    page: Page
    likelihood: str = ""
    priors: str = ""

    def estimate(self, id: str, row: Any, *, note: str = "", cause: str = "") -> None:
        """A posterior quantity, as one row of `results.estimates.estimate`."""
        if isinstance(row, pd.DataFrame):
            (row,) = row.to_dict("records")
        columns = ("mean", "q_lower", "q_upper", "sd", "mcse", "pr_rope")
        value, lower, upper, sd, mcse, pr_rope = (float(row[column]) for column in columns)
        self._enter(Entry(id, value, lower, upper, sd, mcse, pr_rope, note, cause))

    def value(
        self, id: str, value: float, *, mcse: float | None = None, note: str = "", cause: str = ""
    ) -> None:
        """A number that has no posterior."""
        self._enter(Entry(id, float(value), mcse=mcse, note=note, cause=cause))

    def no_data(self, *ids: str, note: str) -> None:
        """Numbers that cannot be recomputed, and why. An id that ends in a dot stands for all that start so."""
        for id in ids:
            matches = [name for name in published().index if id.endswith(".") and name.startswith(id)]
            for name in matches or [id]:
                self._enter(Entry(name, None, note=note))

    def finding(self, key: str, claim: str, *, holds: bool, yes: str, no: str) -> None:
        """Test a claim. The prose gets the `Finding`, with the fitting sentence, as the value `key`."""
        self._state(Finding(key, claim, bool(holds), yes if holds else no))

    def described(self, key: str, claim: str, *, holds: bool, sentence: str) -> None:
        """A `finding` whose one sentence is true either way. The prose adds a warning if the claim fails."""
        warning = "" if holds or self.page.simulated else " That is not what the paper reports."
        self._state(Finding(key, claim, bool(holds), sentence), warning)

    def untested(self, key: str, claim: str, *, why: str) -> None:
        """A claim that these data cannot test. Its sentence is `why`."""
        self._state(Finding(key, claim, None, why))

    def _state(self, finding: Finding, warning: str = "") -> None:
        self.page.values(**{finding.key: replace(finding, sentence=finding.sentence + warning)})
        self.page.record(FINDINGS, finding)

    def _enter(self, entry: Entry) -> None:
        if entry.id not in published().index:
            raise InputError(f"data/published.csv has no row {entry.id!r}.")
        if entry.value is not None and pd.isna(entry.value):
            raise InputError(f"The value of {entry.id!r} is NaN. If it cannot be computed, use no_data.")
        if entry.value is not None:
            entry = replace(entry, likelihood=self.likelihood, priors=self.priors)
        self.page.record(ENTRIES, entry)
