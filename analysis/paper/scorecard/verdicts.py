"""Each printed number against ours, under one rule."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, get_args

import pandas as pd

from oldnew.errors import OldnewError
from oldnew.publish.protocol import Record
from paper.scorecard.ledger import Cause, Entry, claims, published

Verdict = Literal["reproduced", "close", "differs", "no data"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
OUTCOMES = {True: "hold", False: "fail", None: "untested"}
NOT_REPRODUCED = ("close", "differs")
NO_CAUSE = "No cause was found."
OTHER_DATA = "These are not the published data."
COLUMNS = [
    *("published", "recomputed", "mcse", "verdict", "note", "certainty"),
    *("published_lower", "published_upper", "recomputed_lower", "recomputed_upper"),
    *("published_pr_rope", "recomputed_pr_rope", "sd", "decimals", "quantity", "source", "computed_at"),
    *("likelihood", "priors"),
]


def verdict(
    printed: float, decimals: int, value: float | None, *, sd: float | None = None, mcse: float | None = None
) -> Verdict:
    """The one rule. `sd` is the posterior SD, for a value that has a posterior.

    Examples
    --------
    >>> [verdict(1.85, 2, value, sd=0.2, mcse=0.003) for value in (1.84, 1.81, 1.7, None)]
    ['reproduced', 'close', 'differs', 'no data']
    """
    if value is None:
        return "no data"
    # Without the rounding, a gap of exactly half a printed unit would fall either way.
    gap = round(abs(value - printed), 12)
    close = 0.03 * abs(printed) if sd is None else sd / 4
    noise = min(3 * (mcse or 0), close if sd is None else sd / 10)
    if gap <= round(0.5 * 10.0**-decimals + noise, 12):
        return "reproduced"
    return "close" if gap <= round(close, 12) else "differs"


def scorecard(records: Sequence[Record], *, simulated: bool, published_data: bool) -> pd.DataFrame:
    """One row for each of published.csv, from the chapters' entries. Simulated data get no verdicts."""
    printed = published()
    _require_once([record.value["id"] for record in records], records, expected=list(printed.index))
    rows = {}
    for record in records:
        cause = record.value["cause"] and Cause(**record.value["cause"])
        entry = Entry(**record.value | {"cause": cause})
        paper = printed.loc[entry.id]
        judged = verdict(paper["value"], paper["decimals"], entry.value, sd=entry.sd, mcse=entry.mcse)
        rows[entry.id] = {
            "recomputed": entry.value,
            **{f"recomputed_{name}": getattr(entry, name) for name in ("lower", "upper", "pr_rope")},
            "sd": entry.sd,
            "mcse": entry.mcse,
            "verdict": None if simulated else judged,
            "note": "Simulated data." if simulated else _note(entry, judged, published_data),
            "certainty": cause.certainty if cause and published_data and judged in NOT_REPRODUCED else "",
            "computed_at": record.target,
            "likelihood": entry.likelihood,
            "priors": entry.priors,
        }
    names = {"value": "published"} | {name: f"published_{name}" for name in ("lower", "upper", "pr_rope")}
    table = printed.rename(columns=names).join(pd.DataFrame.from_dict(rows, orient="index"))[COLUMNS]
    numbers = ["sd", "mcse", *table.filter(like="recomputed")]
    return table.astype(dict.fromkeys(numbers, float))


def findings(records: Sequence[Record]) -> pd.DataFrame:
    """One row for each of claims.csv, from the chapters' tests. The `outcome` is one of `OUTCOMES`."""
    stated = claims()
    _require_once([record.value["key"] for record in records], records, expected=list(stated.index))
    rows = {
        record.value["key"]: {
            "outcome": OUTCOMES[record.value["holds"]],
            "note": record.value["note"],
            "chapter": record.title,
            "computed_at": record.target,
        }
        for record in records
    }
    return stated.join(pd.DataFrame.from_dict(rows, orient="index"))


def tally(card: pd.DataFrame, tested: pd.DataFrame) -> dict:
    """How many numbers have each verdict and how many claims each outcome; None where there is no verdict."""
    if card["verdict"].isna().all():
        return {"numbers": len(card), "verdicts": None, "findings": None}
    return {
        "numbers": len(card),
        "verdicts": {name: int((card["verdict"] == name).sum()) for name in VERDICTS},
        "findings": {name: int((tested["outcome"] == name).sum()) for name in OUTCOMES.values()},
    }


def _note(entry: Entry, judged: Verdict, published_data: bool) -> str:
    cause = (entry.cause.text if entry.cause else "") if published_data else OTHER_DATA
    explanation = {"close": cause, "differs": cause or NO_CAUSE}.get(judged, "")
    return " ".join(filter(None, [entry.note, explanation]))


def _require_once(names: list[str], records: Sequence[Record], *, expected: Sequence[str]) -> None:
    times = Counter(names)
    if missing := [name for name in expected if name not in times]:
        advice = "Give each number a value or `no_data`, and each claim a test."
        raise OldnewError(f"No chapter recorded {', '.join(missing)}. {advice}")
    if repeats := [
        f"{name} ({record.target})" for name, record in zip(names, records, strict=True) if times[name] > 1
    ]:
        raise OldnewError(f"Recorded more than once: {', '.join(repeats)}. Keep one of each.")
