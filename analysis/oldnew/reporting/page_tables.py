"""The tables of a report's page: their numbers, and how each column reads."""

from typing import Any

import pandas as pd

from oldnew.data.counts import Counts
from oldnew.present.notation import interval, number, probability, sentence_case, with_interval
from oldnew.present.table import Row, Table, column, side_by_side
from oldnew.reporting.tables import LABELS, PROBABILITIES, quantity_name
from oldnew.results.classical import cell_rates
from oldnew.results.decisions import decide


def labelled(frame: pd.DataFrame, columns: dict[str, Any]) -> Table:
    """A table that begins with the quantity and the design's labels, as far as the frame has them."""
    names = [name for name in ("status", "quantity", *LABELS) if name in frame]
    rules: dict[str, Any] = {
        "status": column("status", str.capitalize),
        "quantity": column("quantity", quantity_name),
    }
    first = {name.replace("status", "items").capitalize(): rules.get(name, name) for name in names}
    return Table(frame.set_index(names) if names else frame, first | columns)


def rates(counts: Counts) -> Table:
    """The mean and SD over participants of the rate of "old" answers in each cell."""

    def mean_and_sd(row: Row) -> str:
        spread = "" if pd.isna(row["sd"]) else f" ({number(row['sd'], bounded=True)})"
        return number(row["mean"], bounded=True) + spread

    cells = cell_rates(counts).groupby(["group", "status", "phase", "condition"])
    frame = cells.agg(trials=("n_trials", "median"), mean=("rate", "mean"), sd=("rate", "std"))
    order = [(group, *cell) for cell in counts.design.cells.to_numpy() for group in counts.groups or [""]]
    return labelled(
        frame.loc[order].reset_index(), {"Trials": column("trials", format, "g"), "Mean (SD)": mean_and_sd}
    )


def anova(tests: pd.DataFrame) -> Table:
    columns = {
        "Effect": column("effect", str.capitalize),
        "n": "n",
        "F": column("F", number),
        "df": lambda row: f"{row['df1']:g}, {row['df2']:g}",
        "p": column("p", probability, 3),
        "p, corrected": column("p_corrected", probability, 3),
    }
    return labelled(tests, columns)


def t_tests(tests: pd.DataFrame) -> Table:
    """Rows of `paired_tests` or `group_tests`."""
    columns = {
        "n": "n",
        "Difference [95% CI]": lambda t: (
            f"{number(t['difference'], 3)} {interval(t['lower'], t['upper'], 3)}"
        ),
        "t": column("t", number),
        "df": lambda row: f"{round(row['df'], 1):g}",
        "p": column("p", probability, 3),
    }
    return labelled(tests.rename(columns={"measure": "quantity"}), columns)


def estimates(summary: pd.DataFrame, *, rope: float | None = None) -> Table:
    """Rows of `summarise`. With a `rope` they are effects, and each gets what `decide` makes of it."""
    columns: dict[str, Any] = {"Estimate [89% HDI]": lambda row: with_interval(row, bounded=_is_bounded(row))}
    if rope is not None:
        summary = summary.assign(reading=[decide(row, rope).strength for _, row in summary.iterrows()])
        columns |= {"In ROPE": column("pr_rope", probability), "Reading": "reading"}
    return labelled(summary, columns)


def reliability(reliabilities: pd.DataFrame) -> Table:
    """Rows of `mean_reliability`."""
    columns = {
        "Lowest": lambda row: number(row["lowest"], bounded=_is_bounded(row)),
        "Highest": lambda row: number(row["highest"], bounded=_is_bounded(row)),
        "Reliability": column("reliability", number, bounded=True),
    }
    return labelled(reliabilities, columns)


def scores(compared: pd.DataFrame) -> Table:
    """A comparison of likelihoods, or of populations."""

    def elpd(row: Row) -> str:
        if not row["converged"]:
            return "not converged"
        return "unreliable" if pd.isna(row["elpd"]) else number(row["elpd"], 1)

    columns = {
        "Model": "model",
        "ELPD": elpd,
        "Difference": column("difference", number, 1),
        "SE": column("se", number, 1),
    }
    if "refitted" in compared:
        columns |= {
            "Highest k": column("highest_pareto_k", number),
            "Refitted": "refitted",
            "Unreliable": "unreliable",
        }
    return Table(compared, columns)


def changes(along: pd.DataFrame) -> Table:
    """`curve_changes` with a column `covariate`: one row for each covariate and weight."""
    places = {"5th percentile": "low", "95th percentile": "high", "Change": "change"}
    frame = side_by_side(along[along["place"].isin(places.values())], ["covariate", "weight"], "place")
    names = {
        "Covariate": "covariate",
        "Effect": lambda row: {"memory": "overall memory"}.get(row["weight"], row["weight"]),
    }
    return Table(frame, names | {heading: column(place, with_interval) for heading, place in places.items()})


def convergence(diagnostics: pd.DataFrame) -> Table:
    """`diagnostics_table`."""
    columns = {
        "Family": column("family", sentence_case),
        "Parameters": "parameters",
        "Lowest bulk ESS": column("ess_bulk", int),
        "Lowest tail ESS": column("ess_tail", int),
        "Highest R-hat": column("r_hat", number, 3),
    }
    return Table(diagnostics, columns)


def five_numbers(spread: pd.DataFrame, heading: str = "Group", *, bounded: bool = True) -> Table:
    """`results.learning.five_numbers`, by default of learning rates."""
    names = {
        "Lowest": "min",
        "Lower quartile": "q1",
        "Median": "median",
        "Upper quartile": "q3",
        "Highest": "max",
    }
    values = {shown: column(name, number, 3, bounded=bounded) for shown, name in names.items()}
    return Table(spread.rename_axis("group"), {heading: "group", "Participants": "n"} | values)


def _is_bounded(row: Row) -> bool:
    return row["quantity"] in PROBABILITIES
