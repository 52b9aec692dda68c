"""The tables of the two subgroups' profiles."""

from collections.abc import Mapping

import pandas as pd

from oldnew.figures.style import label
from oldnew.present.notation import number, probability, sentence_case, with_interval
from oldnew.present.table import Table, column, side_by_side

ESTIMATE = ["mean", "lower", "upper"]


def profiles_table(summary: pd.DataFrame) -> Table:
    """Table 1, from the mixture's summary."""
    own = summary[summary["group"].str.fullmatch(r"subgroup \d")]
    own = own[own["quantity"].isin(["recognition", "odds_ratio"])]
    own = own.assign(part=own["condition"].where(own["quantity"] == "recognition", "odds ratio"))
    frame = side_by_side(own, ["group", "phase"], "part", [*ESTIMATE, "pr_rope"])
    columns = {
        "Subgroup": column("group", str.removeprefix, "subgroup "),
        "Phase": column("phase", sentence_case),
        "CS−": column("CS-", with_interval, bounded=True),
        "CS+": column("CS+", with_interval, bounded=True),
        "Odds ratio": column("odds ratio", with_interval),
        "Pr(ROPE)": lambda row: probability(row["odds ratio"]["pr_rope"]),
    }
    return Table(frame.dropna(axis="columns", how="all"), columns)


def weights_table(means: pd.DataFrame, differences: pd.DataFrame, sds: pd.DataFrame) -> Table:
    """Estimates of each weight: its mean by `subgroup`, the difference between those, and its SD within them."""
    parts = {f"subgroup {each}": means.xs(each, level="subgroup")[ESTIMATE] for each in (1, 2)}
    parts |= {"difference": differences[[*ESTIMATE, "pr_rope"]], "sd": sds[ESTIMATE]}
    columns = {
        "Weight": lambda row: weight_name(row["weight"]),
        "Subgroup 1": column("subgroup 1", with_interval),
        "Subgroup 2": column("subgroup 2", with_interval),
        "Difference": column("difference", with_interval),
        "Pr(ROPE)": lambda row: probability(row["difference"]["pr_rope"]),
        "SD": lambda row: number(row["sd"]["mean"]),
    }
    return Table(pd.concat(parts, axis="columns"), columns)


def phases_table(contrasts: Mapping[str, pd.DataFrame]) -> Table:
    """Tables of `phase_contrast`, by the phase that each is against."""
    rows = pd.concat(contrasts, names=["against"]).reset_index().sort_values("group", kind="stable")
    headings = {"CS−": "csminus", "CS+": "csplus", "Average": "average", "Product": "sum"}
    columns = {
        "Subgroup": column("group", str.removeprefix, "group"),
        "Against": column("against", sentence_case),
        **{heading: column(name, with_interval) for heading, name in headings.items()},
    }
    return Table(side_by_side(rows, ["group", "against"], "over"), columns)


def weight_name(weight: str) -> str:
    return "Overall memory" if weight == "memory" else sentence_case(label(weight))
