"""How a chapter answers for the paper: a value for each printed number, and a test for each verbal finding."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal

import pandas as pd

from oldnew.errors import InputError
from oldnew.publish.page import Page
from paper.edition import ROOT

ENTRIES, FINDINGS = "recomputed", "findings"


@cache
def published() -> pd.DataFrame:
    """The printed numbers, by id."""
    return pd.read_csv(ROOT / "data" / "published.csv", index_col="id")


@cache
def claims() -> pd.DataFrame:
    """The paper's verbal findings in our words, by key."""
    return pd.read_csv(ROOT / "data" / "claims.csv", index_col="key")


@dataclass(frozen=True)
class Cause:
    """Why our value is not the printed one, and how sure of that we are."""

    text: str
    certainty: Literal["shown", "likely"]


def shown(text: str) -> Cause:
    """A cause that the book demonstrates, by computing that it accounts for the printed value."""
    return Cause(text, "shown")


def likely(text: str) -> Cause:
    """A cause that fits what is known, but is not demonstrated."""
    return Cause(text, "likely")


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
    cause: Cause | None = None
    likelihood: str = ""
    priors: str = ""


@dataclass(frozen=True)
class Finding:
    """Whether one of the paper's claims holds, or None if it is untested."""

    key: str
    holds: bool | None
    note: str


@dataclass(frozen=True)
class Ledger:
    """Passes a chapter's values and findings to the scorecard.

    A `note` always stands beside its row. A `cause`, `shown(...)` or `likely(...)`, does so only
    if the row is not reproduced.
    `likelihood` and `priors` label the places that show the model behind the values, and each row links to both.
    """

    page: Page
    likelihood: str = ""
    priors: str = ""

    def estimate(self, id: str, row: Any, *, note: str = "", cause: Cause | None = None) -> None:
        """A posterior quantity, as one row of `results.estimates.estimate`."""
        if isinstance(row, pd.DataFrame):
            (row,) = row.to_dict("records")
        columns = ("mean", "q_lower", "q_upper", "sd", "mcse", "pr_rope")
        value, lower, upper, sd, mcse, pr_rope = (float(row[column]) for column in columns)
        self._enter(Entry(id, value, lower, upper, sd, mcse, pr_rope, note, cause))

    def value(
        self, id: str, value: float, *, mcse: float | None = None, note: str = "", cause: Cause | None = None
    ) -> None:
        """A number that has no posterior."""
        self._enter(Entry(id, float(value), mcse=mcse, note=note, cause=cause))

    def no_data(self, *ids: str, note: str) -> None:
        """Numbers that cannot be recomputed, and why. An id that ends in a dot stands for all that start so."""
        for id in ids:
            matches = [name for name in published().index if id.endswith(".") and name.startswith(id)]
            for name in matches or [id]:
                self._enter(Entry(name, None, note=note))

    def claim(self, key: str, *, holds: bool | None, note: str = "") -> None:
        """The outcome of a claim in data/claims.csv; None if these data cannot test it. The prose gets it as `key`."""
        if key not in claims().index:
            raise InputError(f"data/claims.csv has no row {key!r}.")
        finding = Finding(key, None if holds is None else bool(holds), note)
        self.page.values(**{key: finding.holds})
        self.page.record(FINDINGS, finding)

    def _enter(self, entry: Entry) -> None:
        if entry.id not in published().index:
            raise InputError(f"data/published.csv has no row {entry.id!r}.")
        if not isinstance(entry.cause, Cause | None):
            raise InputError(f"Mark the cause of {entry.id!r} as shown(...) or likely(...).")
        if entry.value is not None and pd.isna(entry.value):
            raise InputError(f"The value of {entry.id!r} is NaN. If it cannot be computed, use no_data.")
        if entry.value is not None:
            entry = replace(entry, likelihood=self.likelihood, priors=self.priors)
        self.page.record(ENTRIES, entry)


def outcomes(page: Page) -> dict[str, bool | None]:
    """Whether each claim holds, as the chapters before this one found."""
    return {record.value["key"]: record.value["holds"] for record in page.records(FINDINGS)}
