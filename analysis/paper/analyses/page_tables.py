"""The book's longer tables: their numbers, and how each column reads."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import pandas as pd
from oldnew.paper import headlines
from oldnew.results.priors import priors_table

from oldnew.data.design import Design
from oldnew.figures.style import label
from oldnew.inference.fit import Fit
from oldnew.present.notation import NO_BREAK, number, percent, probability, sentence_case, with_interval
from oldnew.present.table import Math, Row, Table, column, side_by_side
from oldnew.results.estimates import estimate
from paper.analyses.choices import REPRODUCED
from paper.analyses.comparison import HEADINGS
from paper.analyses.curves import HYPERPARAMETERS, Reading
from paper.analyses.model_tables import SYMBOLS
from paper.analyses.prior_scaling import PRIOR_NAMES
from paper.analyses.profiles import weight_name
from paper.analyses.reproduction import PHASE_IDS, Reproduction
from paper.analyses.robustness import LARGE_SHIFT, SMALL_SHIFT, estimate_name
from paper.analyses.sensitivity import ALL_PRIORS
from paper.scorecard.ledger import published

ESTIMATE = ["mean", "lower", "upper"]
WEIGHT = {"Weight": lambda row: sentence_case(label(row["weight"]))}
MEMORY_WEIGHT = {"Weight": column("weight", weight_name)}
SUBGROUP = {"Subgroup": column("group", str.removeprefix, "subgroup ")}


def contrasts(design: Design) -> Table:
    memory = slice(design.n_old_cells)
    cells = [
        label(f"{cell.condition} {PHASE_IDS[str(cell.phase)]}") for cell in design.cells[memory].itertuples()
    ]
    frame = pd.DataFrame(
        design.contrasts[memory, memory], design.weights.index[memory].rename("weight"), cells
    )

    def fraction(value: float) -> str:
        return str(Fraction(value).limit_denominator(100)).replace("-", "−")

    return Table(frame, WEIGHT | {cell: column(cell, fraction) for cell in cells})


def priors(fit: Fit) -> Table:
    columns = {
        "Parameter": column("meaning", sentence_case),
        "Symbol": lambda row: Math(SYMBOLS[row["name"]]),
        "Prior": column("prior", str.replace, "-", "−"),
    }
    return Table(priors_table(fit.model, fit.counts), columns)


def population(fit: Fit) -> Table:
    posterior = fit.posterior.isel(subgroup=0, drop=True)
    names = {"Mean": "mean", "SD over participants": "sd", "SD over studies": "study_sd"}
    names = {heading: name for heading, name in names.items() if name in posterior}
    frame = pd.concat({name: estimate(posterior[name])[ESTIMATE] for name in names.values()}, axis="columns")
    frame.index = fit.counts.design.weights.index.rename("weight")
    return Table(frame, WEIGHT | _intervals(names))


def results_values(model: Reproduction) -> pd.DataFrame:
    """What `results_figure` draws of a model: its estimates, and then its correlations."""
    frame = pd.concat([model.summary, model.correlations.assign(quantity="correlation")], ignore_index=True)
    return frame.set_index(["quantity", "phase", "condition", "weight", "other_weight"]).drop(columns="group")


def profiles(summary: pd.DataFrame) -> Table:
    """Table 1, from the mixture's summary."""
    own = summary[summary["group"].str.fullmatch(r"subgroup \d")].query(
        "quantity in ['recognition', 'odds_ratio']"
    )
    own = own.assign(part=own["condition"].where(own["quantity"] == "recognition", "odds ratio"))
    frame = side_by_side(own, ["group", "phase"], "part", [*ESTIMATE, "pr_rope"]).dropna(
        axis="columns", how="all"
    )
    columns = {
        "Phase": column("phase", str.capitalize),
        "CS−": column("CS-", with_interval, bounded=True),
        "CS+": column("CS+", with_interval, bounded=True),
        "Odds ratio": column("odds ratio", with_interval),
        "Pr(ROPE)": lambda row: probability(row["odds ratio"]["pr_rope"]),
    }
    return Table(frame, SUBGROUP | columns)


def subgroup_weights(weights: pd.DataFrame) -> Table:
    own = weights.assign(part=weights["group"].where(weights["quantity"] == "mean", weights["quantity"]))
    frame = side_by_side(own, ["weight"], "part", [*ESTIMATE, "pr_rope"]).dropna(axis="columns", how="all")
    columns = _intervals(
        {"Subgroup 1": "subgroup 1", "Subgroup 2": "subgroup 2", "Difference": "difference"}
    ) | {
        "Pr(ROPE)": lambda row: probability(row["difference"]["pr_rope"]),
        "SD": lambda row: number(row["sd"]["mean"]),
    }
    return Table(frame, MEMORY_WEIGHT | columns)


def phase_contrasts(found: pd.DataFrame) -> Table:
    own = found.assign(part=found["condition"].where(found["over"] == "condition", found["over"]))
    frame = side_by_side(own, ["group", "versus"], "part").sort_index(ascending=[True, False])
    parts = {"Product": "sum", "Average": "average", "CS−": "CS-", "CS+": "CS+"}
    return Table(frame, SUBGROUP | {"Against": column("versus", str.capitalize)} | _intervals(parts))


def shares(assigned: pd.DataFrame) -> Table:
    """From `assigned_shares`."""
    frame = assigned.groupby("study", observed=True).agg(
        n=("n", "sum"),
        n_1=("n", "first"),
        n_2=("n", "last"),
        share_1=("share", "first"),
        confident=("certain", "sum"),
    )
    columns = {"Study": "study", "Participants": "n", "Subgroup 1": "n_1", "Subgroup 2": "n_2"}
    rules = {
        "Share in subgroup 1": column("share_1", number, bounded=True),
        "Confident": column("confident", percent),
    }
    return Table(frame.assign(confident=frame["confident"] / frame["n"]), {**columns, **rules})


def curve_changes(changes: pd.DataFrame, low: str, high: str) -> Table:
    """Each weight at three places along a covariate, of which the outer two have these names."""
    frame = side_by_side(changes, ["weight"], "place", ["x", *ESTIMATE, "pr_positive"])
    columns = _intervals({low: "low", "Median": "middle", high: "high", "Change": "change"})
    columns["Pr(rise)"] = lambda row: probability(row["change"]["pr_positive"])
    return Table(frame.dropna(axis="columns", how="all"), MEMORY_WEIGHT | columns)


def hyperparameters(readings: Mapping[str, Reading]) -> Table:
    found = pd.concat({name: each.hyperparameters for name, each in readings.items()}, names=["covariate"])
    columns = _intervals({heading: name for name, heading in HYPERPARAMETERS.items()})
    return Table(
        side_by_side(found.reset_index(), ["covariate"], "quantity"), {"Covariate": "covariate"} | columns
    )


def comparison(elpds: pd.DataFrame, differences: pd.DataFrame, *, with_paper: bool) -> Table:
    """The models and their differences, with a column for each way of scoring."""
    pairs = differences.assign(model=differences["first"] + " − " + differences["second"])
    found = pd.concat([elpds, pairs.rename(columns={"difference": "elpd"})], ignore_index=True)
    frame = side_by_side(found, ["model"], "method", ["elpd", "se", "z"])
    headings = dict(HEADINGS)
    if with_paper:
        ids = "elpd." + frame.index.str.lower().str.replace(" − ", "_minus_")
        for name, suffix in {"elpd": "", "se": ".se", "z": ".z"}.items():
            frame["paper", name] = published()["value"].reindex(ids + suffix).to_numpy()
        headings["paper"] = "The paper"

    def score(part: Row) -> str:
        if pd.isna(part["se"]):
            return number(part["elpd"], 0)
        return f"{number(part['elpd'], 1)} ({number(part['se'], 1)}; {number(part['z'], 1)})"

    columns = {heading: column(method, score) for method, heading in headings.items()}
    return Table(frame, {"Model": column("model", str.replace, " ", NO_BREAK)} | columns)


def moved(found: pd.DataFrame) -> Table:
    """The rows of `headline_table` that moved far, or that now read differently."""
    frame = found.dropna(subset="shift")
    paper = frame[frame["setting"] == REPRODUCED].set_index(headlines.ESTIMATE)[ESTIMATE].add_prefix("paper_")
    frame = frame.join(paper, on=headlines.ESTIMATE)

    def value(row: Row, prefix: str = "") -> str:
        bounded = row["quantity"] in headlines.BOUNDED
        return with_interval({name: row[prefix + name] for name in ESTIMATE}, bounded=bounded)

    def reading(row: Row) -> str | None:
        changed = row["reading"] != row["paper_reading"]
        names = ("paper_reading", "reading") if changed else ("reading",)
        return " → ".join(row[name].partition(" ")[0] for name in names) or None

    columns = {
        "Setting": "setting",
        "Estimate": lambda row: estimate_name(*(row[name] for name in headlines.ESTIMATE)),
        "Paper's settings": lambda row: value(row, "paper_"),
        "This setting": value,
        "Reading": reading,
    }
    return Table(
        frame[(frame["reading"] != frame["paper_reading"]) | (frame["shift"].abs() > LARGE_SHIFT)], columns
    )


def sensitivity(scaled: pd.DataFrame) -> Table:
    """From `prior_sensitivity`."""
    rows = {}
    for quantity, own in scaled.groupby("quantity", sort=False):
        together = own[own["prior"] == ALL_PRIORS]
        alone = own[own["prior"] != ALL_PRIORS].set_index("prior")["shift"].abs().dropna()
        largest = together["shift"].abs().max()
        rows[quantity] = {
            "odds_ratio": own["odds_ratio"].any(),
            "as fitted": own["unscaled"].iloc[0],
            **{
                f"power {power:g}": mean
                for power, mean in zip(together["power"], together["mean"], strict=True)
            },
            "shift": largest,
            "prior": PRIOR_NAMES[str(alone.idxmax())] if largest > SMALL_SHIFT / 2 else None,
        }
    frame = pd.DataFrame.from_dict(rows, orient="index").rename_axis("estimate")
    means = {
        name.capitalize(): lambda row, name=name: number(row[name], bounded=not row["odds_ratio"])
        for name in frame.columns[1:-2]
    }
    shifts = {"Shift (SD)": column("shift", number), "Prior that matters most": "prior"}
    return Table(frame, {"Estimate": "estimate", **means, **shifts})


def _intervals(groups: Mapping[str, str]) -> dict[str, Any]:
    return {heading: column(name, with_interval) for heading, name in groups.items()}
