"""The tables of the chapter on confidence."""

from typing import Any

import pandas as pd

from oldnew.present.notation import number, probability, sentence_case, with_interval
from oldnew.present.table import Row, Table, column, side_by_side
from oldnew.present.tables import interval_heading

COMPARISONS = {"ranking": "Default", "freed": "Free σ"}


def advantages_table(effects: pd.DataFrame) -> Table:
    """`advantages`, by `measure` and phase."""
    columns = {
        "Measure": column("measure", sentence_case),
        "Phase": "phase",
        interval_heading(name="CS+ advantage"): with_interval,
        "Pr(ROPE)": column("pr_rope", probability),
        "Decision": "decision",
    }
    return Table(effects, columns)


def rankings_table(rankings: pd.DataFrame) -> Table:
    """The study's rankings by `comparison`, with the scales side by side."""

    def gap(row: Row) -> str:
        return f"{number(row['difference'], 0)} ({number(row['se'], 0)})" if row["se"] else "best"

    def p_value(row: Row, test: str) -> str:
        return probability(row[test])

    named = rankings.reset_index().assign(scale=lambda rows: rows["levels"].astype(str) + " levels")
    frame = side_by_side(named, ["comparison", "model"], "scale", ["elpd", "difference", "se", "T1", "T2"])
    columns: dict[str, Any] = {"Formulas": column("comparison", COMPARISONS.get), "Model": "model"}
    for scale in named["scale"].unique():
        levels = scale.split()[0]
        columns[f"ELPD ({levels})"] = column(scale, gap)
        columns |= {f"{test} ({levels})": column(scale, p_value, test) for test in ("T1", "T2")}
    return Table(frame, columns)
