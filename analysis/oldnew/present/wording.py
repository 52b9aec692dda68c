"""What results say, in words. Each function is also a filter for a chapter's prose."""

from math import isfinite, isnan
from typing import TYPE_CHECKING, Any

import numpy as np

from oldnew.present.notation import NO_BREAK, listing, number, probability, with_interval

if TYPE_CHECKING:
    from oldnew.results.ranking import Ranking
    from oldnew.results.subgroups.evidence import Evidence

QUANTITY_NAMES = {
    "sensitivity": "Sensitivity (d′)",
    "criterion": "Criterion",
    "old_sd": "SD of old items",
    "d_a": "Sensitivity (dₐ)",
    "auc": "Area under the ROC",
    "new_detection": "Detection of new items",
    "group_effect": "Memory, overall",
    "group_bias_effect": "Response bias",
}
OLD_NEW_SAYS_LITTLE = (
    "Old/new answers say little about which theory is right: each model can match any person's hit and false-alarm "
    "rates, so they differ only in how those are spread over people. Confidence ratings can tell theories apart."
)


def quantity_name(quantity: str, *, verbatim: bool = False) -> str:
    """A `quantity` of the summary as a table names it. A tree's parameters are `verbatim`.

    Examples
    --------
    >>> quantity_name("overall_sensitivity"), quantity_name("d_over_people", verbatim=True)
    ('Sensitivity (d′), overall', 'd, mean over people')
    """
    if quantity.startswith("overall_"):
        return f"{quantity_name(quantity.removeprefix('overall_'), verbatim=verbatim)}, overall"
    if verbatim:
        return quantity.replace("_over_people", ", mean over people").replace("_effect_on_", " effect on ")
    return QUANTITY_NAMES.get(quantity, quantity[:1].upper() + quantity[1:].replace("_", " "))


def equals(name: str, share: float, decimals: int = 2) -> str:
    """A probability with its name and the right sign.

    Examples
    --------
    >>> equals("p", 0.0004, 3).replace("\\xa0", " ")
    'p < .001'
    """
    text = probability(share, decimals)
    return NO_BREAK.join([name, *((text[0], text[1:]) if text[0] in "<>" else ("=", text))])


def in_rope(row: Any) -> str:
    return equals("Pr(ROPE)", row["pr_rope"])


def as_ratio(row: Any) -> str:
    """An estimate in log-odds as an odds ratio, with its interval."""
    return with_interval({name: np.exp(row[name]) for name in ("mean", "lower", "upper")})


def bayes_factor(value: float) -> str:
    """Draws say little about how far below a thousandth one lies."""
    return "<0.001" if value < 0.001 else number(value, 3 if value < 0.1 else 2 if value < 10 else 0)


def compared_with(
    decision: str, sign: float, first: str, second: str, words: tuple[str, str] = ("higher", "lower")
) -> str:
    """What a decision says of two things, as in "Memory ...". Each of them begins with its preposition.

    Examples
    --------
    >>> compared_with("clear", -0.5, "for tools", "for animals")
    'was clearly lower for tools than for animals'
    """
    direction = f"{words[sign < 0]} {first} than {second}"
    return {
        "clear": f"was clearly {direction}",
        "tentative": f"was {direction}, though perhaps by too little to matter",
        "negligible": f"was practically the same {first} as {second}",
        "uncertain": f"may be either {words[0]} or {words[1]} {first} than {second}",
        "depends on the model": f"may or may not differ {first} and {second}: their bias differs, and threshold and "
        "signal-detection models then disagree",
    }[decision]


def explain_ranking(ranking: "Ranking") -> str:
    table = ranking.table
    scored = table[table["converged"]]
    rest = [f"{model} did not converge, so it has no score." for model in table["model"][~table["converged"]]]
    if len(scored) < 2:
        return " ".join([*rest, "That leaves nothing to compare."])
    level, worse = (
        listing(scored["model"][scored["clearly_worse"] == flag], empty="") for flag in (False, True)
    )
    if doubtful := [f"{row.unreliable} under {row.model}" for row in scored.itertuples() if row.unreliable]:
        finding = f"No model is named the best, because some participants' scores are unreliable ({', '.join(doubtful)})."
    elif scored["clearly_worse"].sum() == len(scored) - 1:
        finding = f"{level} predicts left-out participants clearly better than {worse}."
    else:
        finding = f"These data do not separate {level}" + (
            f"; they favour these over {worse}." if worse else "."
        )
    return " ".join([finding, *rest, *[OLD_NEW_SAYS_LITTLE] * (ranking.kind == "old/new")])


def explain_subgroups(evidence: "Evidence") -> str:
    normal, peak = (
        f"{equals('p', each.p, 3)} (Monte Carlo error {number(each.mcse, 3, bounded=True)})"
        for each in (evidence.normal, evidence.single_peak)
    )
    sentences = [
        f"Against one normal population, {normal}; against a flat or skewed one with a single peak, {peak}."
    ]
    for along, bound in evidence.bounds.items():
        sentences.append(
            f"Along {along}, two groups of at least a fifth of the people each could be at most "
            f"{number(bound.gap, 1)} of their own SDs apart (95% upper bound)."
            if isfinite(bound.gap)
            else f"Along {along}, these data put no upper bound on the gap between two groups."
        )
    if not isnan(gap := evidence.detectable_gap):
        found = f"from a gap of about {number(gap, 1)} SDs" if isfinite(gap) else "at no gap, however wide"
        sentences.append(
            f"These {evidence.participants:,} participants gave an 80% chance to tell two equal groups along "
            f"{evidence.along} from a normal population {found}."
        )
    conclusion = {
        "two groups": "So no population with a single peak describes these people as well as two groups do.",
        "one population": "So one population describes these people, and well separated groups are ruled out.",
        "undecided": "So these data neither show two groups nor rule them out.",
    }[evidence.verdict]
    border = "The result lies on the border between two verdicts, within Monte Carlo error."
    return " ".join([*sentences, *[border] * evidence.on_border, conclusion])
