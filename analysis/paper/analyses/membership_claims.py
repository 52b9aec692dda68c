"""A test of each thing that the paper says of membership."""

import pandas as pd

from oldnew.present.notation import listing, number, percent, probability, with_interval
from oldnew.results.decisions import decide
from oldnew.results.estimates import CORRELATION_ROPE, SHARE_ROPE
from paper.analyses.assignment import CERTAIN
from paper.analyses.membership import Association
from paper.scorecard.claims import Outcome, claim, in_rope

MODERATE_DISTANCE = 0.3
ALPHA = 0.05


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


def first_study_apart(distances: pd.DataFrame) -> str:
    """This test is ours, so it is no finding of the paper's."""
    smallest = distances.loc[distances["first"] == "1", "p"].min()
    corrected = min(1, smallest * len(distances))
    return (
        f"Study 1 {'lay' if corrected < ALPHA else 'did not lie reliably'} farther from the others than with "
        f"shuffled labels (smallest p: {probability(smallest, 3)}, or {probability(corrected)} "
        f"after correcting for {len(distances)} pairs)."
    )


@claim("Membership is unrelated to the learning rate.")
def membership_unrelated_to_learning(association: Association) -> Outcome:
    return _unrelated(association, "the learning rate")


@claim("The two subgroups have much the same learning rates.")
def subgroups_learn_alike(association: Association) -> Outcome:
    return _overlapping(association, "the learning rate", bounded=True)


@claim("Membership is unrelated to the differential skin conductance response.")
def membership_unrelated_to_scr(association: Association) -> Outcome:
    return _unrelated(association, "the differential skin conductance response")


@claim("The two subgroups have much the same differential skin conductance responses.")
def subgroups_respond_alike(association: Association) -> Outcome:
    return _overlapping(association, "the differential response")


def _unrelated(association: Association, name: str) -> Outcome:
    decision = decide(association.paper, CORRELATION_ROPE[1])
    holds = association.paper["pr_rope"] > 0.5 and decision.strength != "clear"
    size = "of no practical size" if holds else "not negligible"
    return holds, (
        f"The rank correlation of membership with {name} was {size} "
        f"({with_interval(association.paper, bounded=True)}, {in_rope(association.paper)})."
    )


def _overlapping(association: Association, name: str, *, bounded: bool = False) -> Outcome:
    if not association.summary["n"].all():
        return False, f"One subgroup has no members, so {name} cannot be compared."
    medians = association.summary["median"]
    holds = medians.between(association.summary["q1"].max(), association.summary["q3"].min()).all()
    where = "each between the other’s quartiles" if holds else "too far apart to call alike"
    shown = listing(number(each, bounded=bounded) for each in medians)
    return holds, f"The median of {name} was {shown} in the two subgroups, {where}."


SHARE_CLAIMS = (subgroups_in_every_study, membership_bimodal)
DISTANCE_CLAIMS = (study_distances_modest,)
LEARNING_CLAIMS = (membership_unrelated_to_learning, subgroups_learn_alike)
SCR_CLAIMS = (membership_unrelated_to_scr, subgroups_respond_alike)
