"""The scorecard as a reader sees it: an overview figure, and tables narrow enough to print."""

import re
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from oldnew.figures import style
from oldnew.present.notation import interval, number
from oldnew.present.table import Anchor, Link, Mark, Row, Table, column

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
CERTAINTIES: dict[str, Any] = {"shown": "good", "likely": "fair"}
OUTCOMES = {"hold": Mark("holds", "good"), "fail": Mark("fails", "bad"), "untested": Mark("untested")}
# The captions say these things once.
ABBREVIATIONS = {
    "repeated-measures ANOVA on corrected recognition, ": "",
    "paired t on corrected recognition, CS+ against CS-": "paired t",
    "correlation across participants: ": "r, ",
    "recognition probability": "recognition",
    "5-fold ELPD": "imitated ELPD",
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


def with_note_numbers(card: pd.DataFrame) -> pd.DataFrame:
    """Each distinct note gets a number, in the order of the rows; but those of numbers that differ come first."""
    notes = pd.concat([card.loc[card["verdict"] == "differs", "note"], card["note"]]).unique()
    numbers = {note: position for position, note in enumerate(filter(None, notes), 1)}
    return card.assign(
        analysis=family(card).map(FAMILIES), note_number=card["note"].map(numbers).astype("Int64")
    )


def notes_table(card: pd.DataFrame) -> Table:
    """The notes that `differences_table` does not spell out."""
    numbered = with_note_numbers(card)
    others = numbered[~numbered["note"].isin(card.loc[card["verdict"] == "differs", "note"])]
    frame = others.groupby("note_number").agg(
        analysis=("analysis", lambda names: names.iloc[0] if names.nunique() == 1 else "Several"),
        computed_at=("computed_at", "first"),
        note=("note", "first"),
        certainty=("certainty", "first"),
        **{name: ("verdict", lambda verdicts, name=name: (verdicts == name).sum()) for name in TONES},
    )
    columns = {
        "Note": column("note_number", lambda position: Anchor(str(position), f"note-{position}")),
        "Analysis": lambda row: Link(row["analysis"], row["computed_at"]),
        "Numbers": lambda row: ", ".join(f"{row[name]}\xa0×\xa0{name}" for name in TONES if row[name]),
        "Explanation": _explanation,
    }
    return Table(frame, columns)


def differences_table(card: pd.DataFrame) -> Table:
    """Every number that differs. A cause that several rows share is spelt out once."""

    def cause(row: Row) -> list[Any]:
        if row["repeated"]:
            return ["As above", *_note_link(row)]
        return [Anchor(f"({row['note_number']})", f"note-{row['note_number']}"), " ", *_explanation(row)]

    frame = with_note_numbers(card).query("verdict == 'differs'")
    columns = {
        "Quantity": lambda row: [f"{row['analysis']}: {_quantity(row)}", *_model_links(row)],
        "Paper": _printed,
        "Ours": _ours,
        "Cause": cause,
    }
    return Table(frame.assign(repeated=frame["note"].duplicated()), columns)


def numbers_table(card: pd.DataFrame, *families: str) -> Table:
    columns = {
        "Quantity": lambda row: [_quantity(row), *_model_links(row)],
        "Paper": _printed,
        "Ours": _ours,
        "MCSE": column("mcse", lambda mcse: "<.001" if mcse < 0.001 else number(mcse, 3, bounded=True)),
        "Pr(ROPE)": lambda row: "\xa0/\xa0".join(
            number(row[f"{side}_pr_rope"], bounded=True) for side in ("published", "recomputed")
        ),
        "Verdict": lambda row: [
            Mark(row["verdict"].replace(" ", "\xa0"), TONES[row["verdict"]]),
            *_note_link(row),
        ],
    }
    return Table(with_note_numbers(card)[family(card).isin(families)], columns)


def findings_table(tested: pd.DataFrame) -> Table:
    """The claims that fail come first. Each links to its test."""
    ordered = pd.concat([tested[tested["outcome"] == outcome] for outcome in ("fail", "untested", "hold")])
    columns = {
        "The paper’s claim": "claim",
        "Outcome": column("outcome", OUTCOMES.get),
        "Test": lambda row: [
            Link(row["chapter"], row["computed_at"]),
            f". {row['note']}" if row["note"] else "",
        ],
    }
    return Table(ordered, columns)


def _explanation(row: Row) -> list[Any]:
    if not row["certainty"]:
        return [row["note"]]
    return [row["note"], " ", Mark(f"Cause\xa0{row['certainty']}.", CERTAINTIES[row["certainty"]])]


def _quantity(row: Row) -> str:
    long_forms = "|".join(map(re.escape, ABBREVIATIONS))
    return style.label(re.sub(long_forms, lambda long: ABBREVIATIONS[long[0]], row["quantity"]))


def _printed(row: Row) -> str:
    return _value(row, "published", row["decimals"])


def _ours(row: Row) -> Link:
    # A further digit of ours shows how near a rounding boundary it lies.
    further = 0 < row["decimals"] < 3 and abs(row["published"]) < 100
    return Link(_value(row, "recomputed", row["decimals"] + further), row["computed_at"])


def _value(row: Row, side: str, decimals: int) -> str:
    if pd.isna([row["published_lower"], row[f"{side}_lower"]]).any():
        return number(row[side], decimals)
    return f"{number(row[side], decimals)}\xa0{interval(row[f'{side}_lower'], row[f'{side}_upper'], row['decimals'])}"


def _note_link(row: Row) -> list[str | Link]:
    position = row["note_number"]
    return [] if pd.isna(position) else ["\xa0", Link(f"({position})", f"note-{position}")]


def _model_links(row: Row) -> list[str | Link]:
    if not row["likelihood"]:
        return []
    return [" (", Link("likelihood", row["likelihood"]), ", ", Link("priors", row["priors"]), ")"]
