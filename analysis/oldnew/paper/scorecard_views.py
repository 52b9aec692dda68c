"""The scorecard as a reader sees it: an overview figure, and tables narrow enough to print."""

import re
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from oldnew.figures import style
from oldnew.present.notation import interval, number
from oldnew.publish.cells import Link, Mark

# By the first part of an id.
FAMILIES = {
    "sample": "Sample",
    "classical": "Original report’s tests",
    "2ht": "2HT model",
    "1ht": "1HT model",
    "sdt": "SDT model",
    "elpd": "Model comparison",
    "som": "Clustering",
    "mixture": "Mixture",
    "membership": "Membership",
    "learning_rate": "Learning rates",
    "scr": "Skin conductance",
    "rw": "Rescorla–Wagner check",
    "gp": "Gaussian process",
}
LOOKS: dict[str, dict[str, Any]] = {
    "reproduced": {"marker": "o", "color": "#17663A"},
    "close": {"marker": "D", "color": "#DDAA33", "markersize": 4},
    "differs": {"marker": "X", "color": "#A3261C", "markersize": 5.5, "markeredgewidth": 0},
    "no data": {"marker": "o", "color": style.GREY, "markerfacecolor": "white", "markeredgewidth": 0.6},
}
TONES: dict[str, Any] = {"reproduced": "good", "close": "fair", "differs": "bad", "no data": "plain"}
OUTCOMES = {"hold": Mark("holds", "good"), "fail": Mark("fails", "bad"), "untested": Mark("untested")}
# The captions say these things once.
ABBREVIATIONS = {
    "repeated-measures ANOVA on corrected recognition, ": "",
    "paired t on corrected recognition, CS+ against CS-": "paired t",
    "correlation across participants: ": "r, ",
    "recognition probability": "recognition",
    "odds ratio": "OR",
    ", CS+ against CS-": "",
}
WIDEST_GAP = 1.0  # posterior SDs


def family(card: pd.DataFrame) -> pd.Series:
    return card.index.to_series().str.split(".").str[0]


@style.styled
def overview_figure(card: pd.DataFrame) -> Figure:
    """A mark for each number, beside its distance from the paper's if it has a posterior."""
    figure = style.new_figure(3.2)
    marks, gaps = figure.subplots(1, 2, sharey=True, width_ratios=[1.6, 1])
    by_family = card.groupby(family(card))
    card = card.assign(
        y=family(card).map(list(FAMILIES).index),
        x=by_family.cumcount() + 1,
        gap=((card["recomputed"] - card["published"]) / card["sd"]).clip(-WIDEST_GAP, WIDEST_GAP),
        nudge=0.5 * ((by_family.cumcount() + 0.5) / by_family["published"].transform("size") - 0.5),
    )
    for name, look in LOOKS.items():
        own = card[card["verdict"] == name]
        marks.plot(own["x"], own["y"], linestyle="", **look)
        small = look | {
            "markersize": 0.75 * look.get("markersize", 4.5),
            "markeredgewidth": 0,
            "clip_on": False,
        }
        gaps.plot(own["gap"], own["y"] + own["nudge"], linestyle="", **small)
    marks.set_yticks(range(len(FAMILIES)), list(FAMILIES.values()))
    marks.set(
        ylim=(len(FAMILIES) - 0.4, -0.6), xlim=(0, card["x"].max() + 1), xlabel="Printed numbers, in order"
    )
    gaps.axvspan(-0.25, 0.25, color=style.LIGHT, linewidth=0, zorder=0)
    gaps.axvline(0, color=style.GREY, linewidth=0.6, zorder=1)
    gaps.set(xlim=np.array([-1.06, 1.06]) * WIDEST_GAP, xlabel="Ours less printed, in SDs")
    gaps.set_xticks(np.linspace(-1, 1, 5) * WIDEST_GAP, ["≤ −1", "−0.5", "0", "0.5", "≥ 1"])
    gaps.grid(axis="y")
    for ax, letter in ((marks, "a"), (gaps, "b")):
        ax.tick_params(axis="y", length=0)
        ax.spines["left"].set_visible(False)
        style.panel_letter(ax, letter)
    labels = [f"{name.capitalize()} ({(card['verdict'] == name).sum()})" for name in LOOKS]
    handles = [Line2D([], [], linestyle="", **look) for look in LOOKS.values()]
    figure.legend(handles, labels, loc="outside lower center", ncols=len(LOOKS))
    return figure


def note_numbers(card: pd.DataFrame) -> dict[str, int]:
    """Each distinct note's number, in the order of the rows."""
    return {note: position for position, note in enumerate(filter(None, card["note"].unique()), 1)}


def notes_table(card: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for note, position in note_numbers(card).items():
        own = card[card["note"] == note]
        verdicts = ", ".join(f"{n}\xa0×\xa0{name}" for name, n in own["verdict"].value_counts().items())
        first, *others = family(own).map(FAMILIES).unique()
        where = "Several" if others else first
        rows.append((position, Link(where, own["computed_at"].iloc[0]), verdicts, note))
    return pd.DataFrame(rows, columns=["Note", "Analysis", "Numbers", "Explanation"])


def numbers_table(card: pd.DataFrame, *families: str) -> pd.DataFrame:
    """Some families' rows, without the columns that none of them fills."""
    notes = note_numbers(card)
    rows = [_shown(row, notes) for row in card[family(card).isin(families)].to_dict("records")]
    return pd.DataFrame(rows).dropna(axis="columns", how="all")


def findings_table(claims: pd.DataFrame) -> pd.DataFrame:
    """Failed findings first. Each links to its test."""
    ordered = pd.concat([claims[claims["outcome"] == outcome] for outcome in ("fail", "untested", "hold")])
    return pd.DataFrame(
        {
            "The paper’s finding": ordered["claim"],
            "Outcome": ordered["outcome"].map(OUTCOMES.__getitem__),
            "What we found": ordered["sentence"],
            "Chapter": [Link(row.chapter, row.computed_at) for row in ordered.itertuples()],
        }
    )


def _shown(row: dict, notes: dict[str, int]) -> dict[str, Any]:
    quantity = re.sub(
        "|".join(map(re.escape, ABBREVIATIONS)), lambda long: ABBREVIATIONS[long[0]], row["quantity"]
    )
    # A further digit of ours shows how near a rounding boundary it lies.
    decimals = row["decimals"]
    ours = _value(row, "recomputed", decimals + (0 < decimals < 3 and abs(row["published"]) < 100), decimals)
    shares = [row[f"{side}_pr_rope"] for side in ("published", "recomputed")]
    note = f"\xa0({notes[row['note']]})" if row["note"] else ""
    return {
        "Quantity": style.label(quantity),
        "Paper": _value(row, "published", decimals, decimals),
        "Ours": ours and Link(ours, row["computed_at"]),
        "MCSE": None if pd.isna(row["mcse"]) else _error(row["mcse"]),
        "Pr(ROPE)": None
        if pd.isna(shares).any()
        else "\xa0/\xa0".join(number(share, bounded=True) for share in shares),
        "Verdict": Mark(row["verdict"].replace(" ", "\xa0") + note, TONES[row["verdict"]]),
    }


def _error(mcse: float) -> str:
    return "<.001" if mcse < 0.001 else number(mcse, 3, bounded=True)


def _value(row: dict, side: str, decimals: int, bound_decimals: int) -> str | None:
    if pd.isna(row[side]):
        return None
    if pd.isna([row["published_lower"], row[f"{side}_lower"]]).any():
        return number(row[side], decimals)
    return f"{number(row[side], decimals)}\xa0{interval(row[f'{side}_lower'], row[f'{side}_upper'], bound_decimals)}"
