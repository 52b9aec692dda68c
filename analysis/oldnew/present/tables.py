"""Results as tables to read, the same in the book, a report and a terminal."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from oldnew.data.design import Design
from oldnew.data.eqn import Equations
from oldnew.models.families.trees import written_out
from oldnew.models.model import Model
from oldnew.models.priors import meaning
from oldnew.present.notation import interval as bounds
from oldnew.present.notation import number, probability, sentence_case, with_interval
from oldnew.present.table import Math, Row, Table, column, side_by_side
from oldnew.present.wording import bayes_factor, decimals_for, measure_name, quantity_in, quantity_name
from oldnew.results.estimates import INTERVAL

# So many columns of estimates fit across a page.
MOST_SIDE_BY_SIDE = 4


def interval_heading(interval: float = INTERVAL, name: str = "Estimate") -> str:
    return f"{name} [{100 * interval:g}% HDI]"


def labelled(
    frame: pd.DataFrame, labels: list[str], columns: Mapping[Any, Any], model: Model | None = None
) -> Table:
    """A table that begins with these labels, as far as the frame has them. A bias says which way it points."""

    def quantity(row: Row) -> str:
        name = quantity_in(model, row["quantity"]) if model else quantity_name(row["quantity"])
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


def effects_table(effects: pd.DataFrame, interval: float = INTERVAL) -> Table:
    """Rows of `effects`. `bayes_factors_table` has those under other priors."""

    def parameter(row: Row) -> str:
        direction = f" (higher: {row['higher_means']})" if row["higher_means"] else ""
        return row["parameter"] + direction

    columns = {
        "On": parameter,
        "Term": "term",
        "Contrast": "contrast",
        interval_heading(interval): lambda row: with_interval(row, decimals_for(row)),
        "In ROPE": column("pr_rope", probability),
        "BF₀₁": column("bf01", bayes_factor),
        "Decision": "decision",
    }
    return Table(effects.set_index(["parameter", "term", "contrast"]), columns)


def bayes_factors_table(effects: pd.DataFrame) -> Table:
    """Rows of `effects`, with the Bayes factor under each of three priors."""
    priors = {"Half as wide": "bf01_narrow", "The model’s prior": "bf01", "Twice as wide": "bf01_wide"}
    factors = {heading: column(name, bayes_factor) for heading, name in priors.items()}
    frame = effects.set_index(["parameter", "term", "contrast"])[list(priors.values())]
    return Table(frame, {"On": "parameter", "Term": "term", "Contrast": "contrast", **factors})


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


def levels_table(summary: pd.DataFrame, model: Model, design: Design, interval: float = INTERVAL) -> Table:
    """Rows of `summarise` that are no effects, with the groups side by side if they fit."""
    labels = ["quantity", *(factor.name for factor in design.factors if factor.scope != "between")]
    groups = list(summary["group"].unique())
    if not 1 < len(groups) <= MOST_SIDE_BY_SIDE:
        named = summary.assign(group=summary["group"].replace("", "All" if len(groups) > 1 else ""))
        return estimates_table(named[[*labels, "group", *named.loc[:, "mean":]]], model, interval)

    def estimate(group: str) -> Any:
        return lambda row: with_interval(row[group], bounded=is_probability(row["quantity"], model))

    named = summary.assign(group=summary["group"].map(lambda group: f"group {group}" if group else "all"))
    frame = side_by_side(named, [*labels, "higher_means"], "group").reset_index()
    # The space keeps a group's name apart from any other heading.
    headings = {
        f"{group} " if group else "All": estimate(name)
        for group, name in zip(groups, named["group"].unique(), strict=True)
    }
    return labelled(frame, labels, headings, model)


def spreads_table(spreads: pd.DataFrame, interval: float = INTERVAL) -> Table:
    """`results.spreads.spreads`."""
    over = {
        f"SD over {name} [{100 * interval:g}% HDI]": column(name, with_interval)
        for name in spreads["over"].unique()
    }
    return Table(side_by_side(spreads, ["weight"], "over"), {"Parameter or effect": "weight", **over})


def correlations_table(correlations: pd.DataFrame, interval: float = INTERVAL) -> Table:
    """Rows of `results.spreads.correlations`."""
    columns: dict[str, Any] = {"Over": "over", "Of": "weight", "With": "other"}
    columns[interval_heading(interval, "Correlation")] = lambda row: with_interval(row, bounded=True)
    return Table(correlations.set_index(["over", "weight", "other"]), columns)


def tree_table(equations: Equations) -> Table:
    """The probability of each of a tree's categories."""
    chances = pd.Series(written_out(equations), name="equation").rename_axis("probability")
    return Table(chances.to_frame(), {"Probability": "probability", "Equals": "equation"})


def goodness_table(tests: pd.DataFrame) -> Table:
    """The `tests` of a `Goodness`."""
    columns = {
        "Test": "test",
        "Of": column("test", {"T1": "mean counts", "T2": "covariances"}.get),
        "Observed": column("observed", number),
        "Predicted": column("predicted", number),
        Math("p"): column("p", probability),
    }
    return Table(tests, columns)


def ratings_table(categories: pd.DataFrame, design: Design) -> Table:
    """The `categories` of a `Goodness` for ratings: how often each was given, and expected."""

    def both(row: Row) -> str:
        return f"{number(row['observed'], 1)} ({number(row['expected'], 1)})"

    within = [factor.name for factor in design.factors if factor.scope != "between"]
    labels = [*["scale"] * (len(design.scales) > 1), "status", *within]
    frame = side_by_side(categories, labels, "answer", ["observed", "expected"]).reset_index()
    return labelled(frame, labels, {rating: column(rating, both) for rating in categories["answer"].unique()})


def descriptives_table(descriptives: pd.DataFrame, design: Design) -> Table:
    """`classical.descriptives`: a column for each measure or, for a tree, a row for each category."""

    def mean_and_sd(row: Row, bounded: bool = True) -> str:
        spread = "" if pd.isna(row["sd"]) else f" ({number(row['sd'], bounded=bounded)})"
        return number(row["mean"], bounded=bounded) + spread

    labels = list(descriptives.loc[:, :"measure"].columns[:-1])
    if design.kind == "categories":
        first = {"Category": "measure"} | {sentence_case(name): name for name in labels}
        return Table(
            descriptives.set_index(["measure", *labels]),
            first | {Math("n"): "n", "Mean rate (SD)": mean_and_sd},
        )
    # A factor may well be called c too.
    keys = {name: f"measure {name}" if name in labels else name for name in descriptives["measure"].unique()}
    measures = {
        measure_name(name): column(key, mean_and_sd, bounded=name not in ("d_prime", "c"))
        for name, key in keys.items()
    }
    keyed = descriptives.assign(measure=descriptives["measure"].map(keys))
    frame = side_by_side(keyed, labels, "measure", ["n", "mean", "sd"]).reset_index()
    return labelled(frame, labels, {Math("n"): lambda row: row["corrected"]["n"], **measures})


def anova_table(tests: pd.DataFrame, design: Design) -> Table:
    """Rows of `classical.anova`. The correction is shown only where it can differ from none."""
    corrected = tests["epsilon"].lt(1 - 1e-9).any()
    columns = {
        "Term": column("term", str.replace, ":", " × "),
        Math("F"): column("F", number),
        "df": lambda row: f"{row['df1']}, {row['df2']}",
        Math("p"): column("p", probability, 3),
        Math(r"\varepsilon"): lambda row: number(row["epsilon"]) if corrected else "",
        "Corrected p": lambda row: probability(row["p_corrected"], 3) if corrected else "",
        Math(r"\eta_p^2"): column("partial_eta_squared", number, 3, bounded=True),
    }
    return _by_measure(tests, design, ["term"], columns)


def t_table(tests: pd.DataFrame, design: Design, confidence: float) -> Table:
    """Rows of any of `classical.paired_tests`, `group_tests` and `slope_tests`."""

    def difference(row: Row) -> str:
        decimals = max(3, decimals_for(row))
        return f"{number(row['difference'], decimals)} {bounds(row['lower'], row['upper'], decimals)}"

    factors = [factor.name for factor in design.within if "d_z" in tests]
    labels = [name for name in ("contrast", "slope", *factors) if name in tests]
    size = "r" if "slope" in tests else "d_z" if "d_z" in tests else "d"
    columns: dict[Any, Any] = {
        **{sentence_case(name): name for name in labels},
        Math("n"): "n",
        f"{'Per unit' if 'slope' in tests else 'Difference'} [{100 * confidence:g}% CI]": difference,
        Math("t"): column("t", number),
        "df": lambda row: f"{round(row['df'], 1):g}",
        Math("p"): column("p", probability, 3),
        Math(size): column(size, number, bounded=size == "r"),
    }
    return _by_measure(tests, design, labels, columns)


def _by_measure(tests: pd.DataFrame, design: Design, labels: list[str], columns: Mapping[Any, Any]) -> Table:
    is_tree = design.kind == "categories"
    first = {
        "Study": "study",
        "Category" if is_tree else "Measure": column("measure", measure_name, verbatim=is_tree),
    }
    return Table(tests.set_index(["study", "measure", *labels]), first | dict(columns))
