"""Membership as the paper takes it, and a test of each thing that the paper says of it."""

from dataclasses import dataclass

import pandas as pd
import xarray as xr

from oldnew.inference.fit import Fit
from oldnew.paper.claims import Outcome, claim, in_rope
from oldnew.paper.edition import Edition
from oldnew.paper.fits import reproduction_tasks
from oldnew.paper.ledger import Ledger
from oldnew.publish.prose import listing, number, percent, probability, with_interval
from oldnew.results.association import rank_correlation
from oldnew.results.decisions import decide
from oldnew.results.estimates import CORRELATION_ROPE, SHARE_ROPE
from oldnew.results.learning import five_numbers
from oldnew.results.membership import CERTAIN, assignments, membership_draws

FIVE = {"min": "Lowest", "q1": "First quartile", "median": "Median", "q3": "Third quartile", "max": "Highest"}
MODERATE_DISTANCE = 0.3
ALPHA = 0.05


def mixture_fit(edition: Edition) -> Fit:
    """The paper's mixture, converged or not: data that hold no two subgroups may well defeat it."""
    return edition.runner.run([reproduction_tasks(edition)["mixture"]])[0]


def paper_membership(fit: Fit) -> xr.DataArray:
    return membership_draws(fit, given="deviation", seed=fit.task.sampling.seed)


def share_table(shares: pd.DataFrame) -> pd.DataFrame:
    """The table of `assigned_shares`, as it reads."""
    studies = shares.groupby("study", observed=True)
    columns = {
        "Participants": studies["n"].sum(),
        "Subgroup 1": studies["n"].first(),
        "Subgroup 2": studies["n"].last(),
        "Share in subgroup 1": studies["share"].first().map(lambda share: number(share, bounded=True)),
        "Confident": (studies["certain"].sum() / studies["n"].sum()).map(percent),
    }
    return pd.DataFrame(columns).rename_axis("Study")


@dataclass(frozen=True)
class Association:
    """Membership against a covariate: the paper's correlation, the bootstrapped one, and five numbers."""

    paper: pd.Series
    bootstrapped: pd.Series
    summary: pd.DataFrame

    @classmethod
    def of(cls, fit: Fit, draws: xr.DataArray, covariate: pd.Series) -> "Association":
        paper, bootstrapped = (
            rank_correlation(draws, covariate, bootstrap=bootstrap, seed=fit.task.sampling.seed).iloc[0]
            for bootstrap in (False, True)
        )
        subgroups = assignments(fit)["subgroup"]
        summary = five_numbers(covariate, subgroups).reindex(subgroups.cat.categories)
        return cls(paper, bootstrapped, summary.fillna({"n": 0}).astype({"n": int}))

    def table(self) -> pd.DataFrame:
        shown = self.summary[list(FIVE)].map(number, na_action="ignore").rename(columns=FIVE)
        shown.insert(0, "Participants", self.summary["n"])
        return shown.set_axis(pd.Index(["1", "2"], name="Subgroup"))

    def record(self, ledger: Ledger, name: str) -> None:
        ledger.estimate(f"membership.r.{name}", self.paper)
        for group, (_, row) in enumerate(self.summary.iterrows(), 1):
            if not row["n"]:
                ledger.no_data(f"{name}.group{group}.", note="Nobody is assigned to this subgroup.")
            for statistic in FIVE if row["n"] else ():
                ledger.value(f"{name}.group{group}.{statistic}", row[statistic])

    def unrelated(self, name: str) -> Outcome:
        decision = decide(self.paper, CORRELATION_ROPE[1])
        holds = self.paper["pr_rope"] > 0.5 and decision.strength != "clear"
        size = "of no practical size" if holds else "not negligible"
        return holds, (
            f"The rank correlation of membership with {name} was {size} "
            f"({with_interval(self.paper, bounded=True)}, {in_rope(self.paper)})."
        )

    def overlapping(self, name: str) -> Outcome:
        if not self.summary["n"].all():
            return False, f"One subgroup has no members, so {name} cannot be compared."
        medians = self.summary["median"]
        holds = medians.between(self.summary["q1"].max(), self.summary["q3"].min()).all()
        where = "each between the other’s quartiles" if holds else "too far apart to call alike"
        return (
            holds,
            f"The median of {name} was {listing(map(number, medians))} in the two subgroups, {where}.",
        )


@claim("Both subgroups are present in each of the four studies.")
def subgroups_in_every_study(shares: pd.DataFrame) -> Outcome:
    first = shares.loc[shares["subgroup"] == "subgroup 1", "share"]
    thin = shares.loc[shares["share"] <= SHARE_ROPE[1], "study"].tolist()
    reading = (
        f"one subgroup was all but absent from study {listing(thin)}" if thin else "each study held both"
    )
    return not thin, (
        f"Between {percent(first.min())} and {percent(first.max())} of a study’s participants were assigned to "
        f"subgroup 1, so {reading}{'' if thin else ' subgroups'}."
    )


@claim("In every study, the probabilities of membership gather near 0 and near 1.")
def membership_bimodal(shares: pd.DataFrame) -> Outcome:
    unsure = (shares["n"] - shares["certain"]).groupby(shares["study"], observed=True).transform("sum")
    crowded = shares["certain"] / (1 - CERTAIN) > unsure / (2 * CERTAIN - 1)
    flat = shares.loc[~crowded, "study"].unique().tolist()
    shape = f"were not denser at both ends than in between in study {listing(flat)}"
    return not flat, (
        f"Probabilities of membership {shape if flat else 'were denser at both ends than in between in every study'}; "
        f"{percent(shares['certain'].sum() / shares['n'].sum())} of participants lay below "
        f"{number(1 - CERTAIN, 1, bounded=True)} or above {number(CERTAIN, 1, bounded=True)}."
    )


@claim(
    "The studies’ distributions of membership are a small to moderate distance apart, and study 1 lies farthest out."
)
def study_distances_modest(distances: pd.DataFrame) -> Outcome:
    farthest = distances.melt("mean", ["first", "second"]).groupby("value")["mean"].mean().idxmax()
    low, high = distances["mean"].min(), distances["mean"].max()
    return high < MODERATE_DISTANCE and farthest == "1", (
        f"The distances between the studies’ distributions of membership ran from {number(low, bounded=True)} to "
        f"{number(high, bounded=True)}, and were largest on average for study {farthest}."
    )


@claim(
    "Study 1 stands apart in membership, probably for its procedure. (The paper offers no test; this one is ours.)"
)
def first_study_differs(distances: pd.DataFrame) -> Outcome:
    smallest = distances.loc[distances["first"] == "1", "p"].min()
    corrected = min(1, smallest * len(distances))
    holds = corrected < ALPHA
    return holds, (
        f"Study 1 lay {'farther' if holds else 'no farther'} from the others than shuffled labels can explain "
        f"(smallest p: {probability(smallest, 3)}, or {probability(corrected)} "
        f"after correcting for {len(distances)} pairs)."
    )


@claim("Membership is unrelated to the learning rate.")
def membership_unrelated_to_learning(association: Association) -> Outcome:
    return association.unrelated("the learning rate")


@claim("The two subgroups have much the same learning rates.")
def subgroups_learn_alike(association: Association) -> Outcome:
    return association.overlapping("the learning rate")


@claim("Membership is unrelated to the differential skin conductance response.")
def membership_unrelated_to_scr(association: Association) -> Outcome:
    return association.unrelated("the differential skin conductance response")


@claim("The two subgroups have much the same differential skin conductance responses.")
def subgroups_respond_alike(association: Association) -> Outcome:
    return association.overlapping("the differential response")


SHARE_CLAIMS = (subgroups_in_every_study, membership_bimodal)
DISTANCE_CLAIMS = (study_distances_modest, first_study_differs)
LEARNING_CLAIMS = (membership_unrelated_to_learning, subgroups_learn_alike)
SCR_CLAIMS = (membership_unrelated_to_scr, subgroups_respond_alike)
