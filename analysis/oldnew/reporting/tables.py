"""Results as tables to read, the same in a terminal and in the report."""

import pandas as pd

from oldnew.data.design import Design
from oldnew.inference.fit import Fit
from oldnew.present.notation import number, probability, sentence_case, with_interval
from oldnew.results.decisions import decide
from oldnew.results.priors import priors_table

NAMES = {
    "overall_recognition": "Recognition, overall",
    "overall_sensitivity": "Sensitivity (d′), overall",
    "sensitivity": "Sensitivity (d′)",
    "group_effect": "Memory, overall",
    "group_bias_effect": "Response bias",
    "bias_effect": "Bias effect",
    "category_bias_effect": "Category bias effect",
}
PROBABILITIES = ("recognition", "overall_recognition", "guessing", "share")
LABELS = ("study", "group", "phase", "condition")


def quantity_name(quantity: str) -> str:
    return NAMES.get(quantity, quantity.replace("_", " ").capitalize())


def labels(table: pd.DataFrame) -> pd.DataFrame:
    """The quantity, and those labels that any row has."""
    shown = table[[name for name in LABELS if name in table and (table[name] != "").any()]].copy()
    if "quantity" in table:
        shown.insert(0, "quantity", table["quantity"].map(quantity_name))
    return shown.rename(columns=str.capitalize)


def without_repeats(table: pd.DataFrame, design: Design) -> pd.DataFrame:
    """With one kind of old item, overall memory is memory in that cell."""
    return table if design.n_old_cells > 1 else table[~table["quantity"].str.startswith("overall_")]


def estimates_table(summary: pd.DataFrame) -> pd.DataFrame:
    """Rows of `summarise`."""
    shown = labels(summary)
    shown["Estimate [89% HDI]"] = [
        with_interval(row, bounded=row["quantity"] in PROBABILITIES) for _, row in summary.iterrows()
    ]
    if summary["pr_rope"].notna().any():
        shown["In ROPE"] = ["" if pd.isna(share) else probability(share) for share in summary["pr_rope"]]
    return shown


def effects_table(summary: pd.DataFrame, rope: float) -> pd.DataFrame:
    """Rows of `summarise` that are effects, each with what `decide` makes of it."""
    readings = [decide(row, rope).strength for _, row in summary.iterrows()]
    return estimates_table(summary).assign(Reading=readings)


def reliability_table(reliabilities: pd.DataFrame) -> pd.DataFrame:
    """Rows of `mean_reliability`."""
    shown = labels(reliabilities)
    for column in ("lowest", "highest"):
        shown[column.capitalize()] = [
            number(row[column], bounded=row["quantity"] in PROBABILITIES)
            for _, row in reliabilities.iterrows()
        ]
    return shown.assign(Reliability=[number(value, bounded=True) for value in reliabilities["reliability"]])


def scores_table(scores: pd.DataFrame) -> pd.DataFrame:
    """The table of a comparison of likelihoods, or of populations."""
    shown = pd.DataFrame({"Model": scores["model"]})
    for column, name in (("elpd", "ELPD"), ("difference", "Difference"), ("se", "SE")):
        shown[name] = ["" if pd.isna(value) else number(value, 1) for value in scores[column]]
    shown.loc[scores["elpd"].isna(), "ELPD"] = "unreliable"
    shown.loc[~scores["converged"], "ELPD"] = "not converged"
    if "refitted" in scores:
        shown["Highest k"] = ["" if pd.isna(k) else number(k) for k in scores["highest_pareto_k"]]
        shown["Refitted"], shown["Unreliable"] = scores["refitted"], scores["unreliable"]
    return shown


def priors_in_use(*fits: Fit) -> pd.DataFrame:
    """The priors that play a part in any of these fits, which share them."""
    priors = pd.concat([priors_table(fit.model, fit.counts) for fit in fits]).reset_index().drop_duplicates()
    return priors.set_axis(["Name", "Applies to", "Prior"], axis="columns")


def changes_table(changes: pd.DataFrame) -> pd.DataFrame:
    """`curve_changes` with a column `covariate`: one row for each covariate and weight."""
    cells = changes.assign(text=changes.apply(with_interval, axis="columns"))
    wide = cells.set_index(["covariate", "weight", "place"])["text"].unstack(sort=False)
    names = {"low": "5th percentile", "high": "95th percentile", "change": "Change"}
    shown = wide[list(names)].rename(columns=names).rename(index={"memory": "overall memory"}, level="weight")
    return shown.rename_axis(["Covariate", "Effect"])


def convergence_table(diagnostics: pd.DataFrame) -> pd.DataFrame:
    """`diagnostics_table`."""
    columns = {
        "Parameters": diagnostics["parameters"],
        "Lowest bulk ESS": diagnostics["ess_bulk"].astype(int),
        "Lowest tail ESS": diagnostics["ess_tail"].astype(int),
        "Highest R-hat": [number(value, 3) for value in diagnostics["r_hat"]],
    }
    return pd.DataFrame(columns).rename(index=sentence_case).rename_axis("Family")


def five_number_table(spread: pd.DataFrame, heading: str = "Group", *, bounded: bool = True) -> pd.DataFrame:
    """`five_numbers`, by default of learning rates."""
    names = {
        "min": "Lowest",
        "q1": "Lower quartile",
        "median": "Median",
        "q3": "Upper quartile",
        "max": "Highest",
    }
    shown = spread[list(names)].map(number, na_action="ignore", decimals=3, bounded=bounded)
    shown.insert(0, "Participants", spread["n"])
    return shown.rename(columns=names).rename_axis(heading)
