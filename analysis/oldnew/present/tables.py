"""Results as tables to read, the same in the book, a report and a terminal."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from oldnew.models.model import Model
from oldnew.models.priors import meaning
from oldnew.present.notation import number, probability, sentence_case, with_interval
from oldnew.present.table import Row, Table, column, side_by_side
from oldnew.present.wording import bayes_factor, quantity_name
from oldnew.results.estimates import INTERVAL


def interval_heading(interval: float = INTERVAL, name: str = "Estimate") -> str:
    return f"{name} [{100 * interval:g}% HDI]"


def labelled(
    frame: pd.DataFrame, labels: list[str], columns: Mapping[Any, Any], model: Model | None = None
) -> Table:
    """A table that begins with these labels, as far as the frame has them. A bias says which way it points."""

    def quantity(row: Row) -> str:
        name = quantity_name(row["quantity"], verbatim=bool(model and model.family.tree))
        return f"{name} (higher: {row['higher_means']})" if row.get("higher_means") else name

    names = [name for name in labels if name in frame]
    first = {sentence_case(name): quantity if name == "quantity" else name for name in names}
    return Table(frame.set_index(names) if names else frame, first | dict(columns))


def is_probability(quantity: str, model: Model) -> bool:
    chances = {each.quantity for each in model.family.parameters if each.link.probability} | {"share", "auc"}
    return quantity.removeprefix("overall_").removesuffix("_over_people") in chances


def estimates_table(summary: pd.DataFrame, model: Model, interval: float = INTERVAL) -> Table:
    """Rows of `summarise`."""
    columns = {
        interval_heading(interval): lambda row: with_interval(
            row, bounded=is_probability(row["quantity"], model)
        ),
        "In ROPE": lambda row: "" if pd.isna(row["pr_rope"]) else probability(row["pr_rope"]),
        "Decision": "decision",
    }
    return labelled(summary, list(summary.loc[:, "quantity":"mean"].columns[:-1]), columns, model)


def effects_table(effects: pd.DataFrame, interval: float = INTERVAL, *, other_priors: bool = False) -> Table:
    """Rows of `effects`, and with `other_priors` the Bayes factors under a narrower and a wider prior too."""

    def parameter(row: Row) -> str:
        return (
            f"{row['parameter']} (higher: {row['higher_means']})" if row["higher_means"] else row["parameter"]
        )

    def size(row: Row) -> str:
        # A slope per unit may be tiny.
        return with_interval(
            row, next((n for n in range(2, 9) if row["upper"] - row["lower"] >= 4 * 10.0**-n), 9)
        )

    factors = {"BF₀₁": "bf01"} | (
        {"Narrow prior": "bf01_narrow", "Wide prior": "bf01_wide"} if other_priors else {}
    )
    columns = {"On": parameter, "Term": "term", "Contrast": "contrast", interval_heading(interval): size}
    columns |= {"In ROPE": column("pr_rope", probability)} | {
        name: column(of, bayes_factor) for name, of in factors.items()
    }
    return Table(effects.set_index(["parameter", "term", "contrast"]), columns | {"Decision": "decision"})


def reliability_table(reliabilities: pd.DataFrame, model: Model) -> Table:
    """Rows of `mean_reliability`."""
    columns = {
        "Lowest": lambda row: number(row["lowest"], bounded=is_probability(row["quantity"], model)),
        "Highest": lambda row: number(row["highest"], bounded=is_probability(row["quantity"], model)),
        "Reliability": column("reliability", number, bounded=True),
    }
    return labelled(reliabilities, list(reliabilities.loc[:, :"reliability"].columns[:-1]), columns, model)


def ranking_table(ranked: pd.DataFrame) -> Table:
    """The table of a `Ranking`."""
    columns = {
        "Model": "model",
        "ELPD": lambda row: number(row["elpd"], 1) if row["converged"] else "not converged",
        "Difference": column("difference", number, 1),
        "SE": column("se", number, 1),
        "Highest k": column("highest_pareto_k", number),
        "Refitted": "refitted",
        "Unreliable": "unreliable",
    }
    return Table(ranked.set_index("model"), columns)


def priors_table(*models: Model) -> Table:
    """The priors that play a part in any of these models, which share them."""
    texts = {name: text for model in models for name, text in model.used_priors.items()}
    frame = pd.DataFrame(
        [(name, meaning(name), text) for name, text in texts.items()], columns=["name", "meaning", "prior"]
    )
    return Table(frame.set_index("name"), {"Name": "name", "Applies to": "meaning", "Prior": "prior"})


def convergence_table(diagnostics: pd.DataFrame) -> Table:
    """`diagnostics_table`."""
    columns = {
        "Family": column("family", sentence_case),
        "Parameters": "parameters",
        "Lowest bulk ESS": column("ess_bulk", int),
        "Lowest tail ESS": column("ess_tail", int),
        "Highest R-hat": column("r_hat", number, 3),
    }
    return Table(diagnostics, columns)


def changes_table(changes: pd.DataFrame) -> Table:
    """`curve_changes`, with any column `covariate`: one row for each covariate and weight."""
    rows = [name for name in ("covariate", "weight") if name in changes]
    places = {"5th percentile": "low", "95th percentile": "high", "Change": "change"}
    columns: dict[str, Any] = {"Covariate": "covariate"} if "covariate" in rows else {}
    columns["Effect"] = lambda row: "overall memory" if row["weight"] == "memory" else row["weight"]
    columns |= {heading: column(place, with_interval) for heading, place in places.items()}
    return Table(side_by_side(changes[changes["place"] != "middle"], rows, "place"), columns)


def five_number_table(spread: pd.DataFrame, heading: str = "Group", *, bounded: bool = True) -> Table:
    """`five_numbers`, by default of learning rates."""
    names = {
        "Lowest": "min",
        "Lower quartile": "q1",
        "Median": "median",
        "Upper quartile": "q3",
        "Highest": "max",
    }
    columns = {title: column(name, number, 3, bounded=bounded) for title, name in names.items()}
    return Table(spread, {heading: "group", "Participants": "n", **columns})
