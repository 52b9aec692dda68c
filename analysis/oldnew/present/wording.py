"""What results say, in words. Each function is also a filter for a chapter's prose."""

import re
from collections.abc import Collection
from math import isfinite, isnan
from typing import TYPE_CHECKING, Any

import numpy as np

from oldnew.data.design import joined
from oldnew.present.notation import NO_BREAK, listing, number, probability, with_interval
from oldnew.results.goodness import ACCEPTABLE

if TYPE_CHECKING:
    from oldnew.data.design import Design
    from oldnew.models.family import Parameter
    from oldnew.models.model import Model
    from oldnew.results.goodness import Goodness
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
MEASURE_NAMES = {
    "hit_rate": "Hits",
    "false_alarm_rate": "False alarms",
    "corrected": "Pr",
    "br": "Br",
    "d_prime": "d′",
    "c": "c",
    "auc": "AUC",
}
PARAMETER_PHRASES = {
    "criterion": "the criterion",
    "old_sd": "the SD of old items",
    "new_detection": "the detection of new items",
}
OLD_NEW_SAYS_LITTLE = (
    "Old/new answers say little about which theory is right: each model can match any person's hit and false-alarm "
    "rates, so they differ only in how those are spread over people. Confidence ratings can tell theories apart."
)


def quantity_name(quantity: str, *, verbatim: bool = False, beside: Collection[str] = ()) -> str:
    """A `quantity` of the summary as a table names it. A tree's parameters are `verbatim`.

    Sensitivity is no d′ if the quantities `beside` it include the old items' own SD.

    Examples
    --------
    >>> quantity_name("overall_sensitivity"), quantity_name("d_over_people", verbatim=True)
    ('Sensitivity (d′), overall', 'd, mean over people')
    """
    if quantity.startswith("overall_"):
        return (
            f"{quantity_name(quantity.removeprefix('overall_'), verbatim=verbatim, beside=beside)}, overall"
        )
    if verbatim:
        return quantity.replace("_over_people", ", mean over people").replace("_effect_on_", " effect on ")
    if found := re.fullmatch(r"threshold_(\d+)_of_(\d+)", quantity):
        return f"Between ratings {found[1]} and {int(found[1]) + 1} of {found[2]}"
    if quantity == "sensitivity" and "old_sd" in beside:
        return "Sensitivity (μ)"
    return QUANTITY_NAMES.get(quantity, quantity[:1].upper() + quantity[1:].replace("_", " "))


def quantity_in(model: "Model", quantity: str) -> str:
    """`quantity_name`, as this model means it."""
    family = model.family
    return quantity_name(
        quantity, verbatim=bool(family.tree), beside=[each.quantity for each in family.parameters]
    )


def parameter_in(model: "Model", name: str) -> str:
    """A parameter of the formulas, as a heading names it."""
    general = {} if model.family.tree else {"memory": "Memory", "bias": "Response bias"}
    return general.get(name) or quantity_in(model, name)


def parameter_phrase(model: "Model", name: str) -> str:
    """The same within a sentence. A tree's parameter has a word before it, as it cannot take a capital."""
    if model.family.tree:
        return f"parameter {name}"
    if name == "bias":
        [name] = (each.quantity for each in model.family.parameters if each.name == name)
    return PARAMETER_PHRASES.get(name, name.replace("_", " "))


def measure_name(measure: str, *, verbatim: bool = False) -> str:
    """One of the classical measures. A tree's categories are `verbatim`."""
    return measure if verbatim else MEASURE_NAMES.get(measure, measure)


def curly(text: str) -> str:
    """Our own words with typographer's quotes.

    Examples
    --------
    >>> curly('more "old" answers')
    'more “old” answers'
    """
    return re.sub(r"(?<=\w)'(?=\w|\s)", "’", re.sub(r'"([^"]*)"', r"“\1”", text))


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


def bayes_factor_stated(value: float) -> str:
    """The same with its name and the right sign."""
    text = bayes_factor(value)
    return NO_BREAK.join(["BF₀₁", "<" if text[0] == "<" else "=", text.lstrip("<")])


def decimals_for(row: Any) -> int:
    """Two, or as many as an estimate's interval needs to show its width: a slope per unit may be tiny."""
    return next((n for n in range(2, 9) if row["upper"] - row["lower"] >= 4 * 10.0**-n), 9)


def effect_size(row: Any, parameter: "Parameter") -> str:
    """An estimate on a parameter's link scale, with its interval and its unit."""
    return f"{with_interval(row, decimals_for(row))} {parameter.link.unit}"


def changed_with(decision: str, sign: float, along: str) -> str:
    """What a decision says of a slope or a change, as in "Memory ...". `along` begins with its preposition.

    Examples
    --------
    >>> changed_with("tentative", -0.01, "with age")
    'fell with age, though perhaps by too little to matter'
    """
    direction = f"{'fell' if sign < 0 else 'rose'} {along}"
    return {
        "clear": f"clearly {direction}",
        "tentative": f"{direction}, though perhaps by too little to matter",
        "negligible": f"stayed practically the same {along}",
        "uncertain": f"may either rise or fall {along}",
        "depends on the model": f"may or may not change {along}: bias does, and threshold and signal-detection "
        "models then disagree",
    }[decision]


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


def explain_goodness(goodness: "Goodness", design: "Design") -> str:
    """Whether the fit is acceptable and, if not, which answer missed most."""
    p = goodness.tests["p"]
    means = f"the mean counts of the answers (T1, {equals('p', p['T1'])})"
    covariances = f"their covariances over participants (T2, {equals('p', p['T2'])})"
    if goodness.acceptable:
        return f"The fit is acceptable: the model reproduces {means} and {covariances}."
    if p["T1"] >= ACCEPTABLE:
        worst = goodness.categories.iloc[goodness.categories["excess_t2"].argmax()]
        return (
            f"The fit is not acceptable: the model reproduces {means}, but misses {covariances}. The largest part "
            f"of that lies in {_answer_phrase(worst, design)}."
        )
    worst = goodness.categories.iloc[goodness.categories["excess_t1"].argmax()]
    return (
        f"The fit is not acceptable: the model misses {means}, {'and' if p['T2'] < ACCEPTABLE else 'though not'} "
        f"{covariances}. It is furthest out for {_answer_phrase(worst, design)}, which a participant gave "
        f"{number(worst['observed'], 1)} times on average where it expects {number(worst['expected'], 1)}."
    )


def _answer_phrase(row: Any, design: "Design") -> str:
    answer = f"rating {row['answer']} of {row['scale']}" if design.scales else f"answer “{row['answer']}”"
    items = f"in the tree “{row['status']}”" if design.kind == "categories" else f"to {row['status']} items"
    cell = joined(row[factor.name] for factor in design.within)
    return f"the {answer} {items} ({cell})" if cell else f"the {answer} {items}"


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
        reason = f"some participants' scores are unreliable ({', '.join(doubtful)})"
        finding = f"No model is named the best, because {reason}."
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
        chance = f"an 80% chance to tell two equal groups along {evidence.along} from a normal population"
        sentences.append(
            f"These {evidence.participants:,} participants gave {chance} from a gap of about {number(gap, 1)} SDs."
            if isfinite(gap)
            else f"With these {evidence.participants:,} participants, no gap, however wide, gave {chance}."
        )
    conclusion = {
        "two groups": "So no population with a single peak describes these people as well as two groups do.",
        "one population": "So one population describes these people, and well separated groups are ruled out.",
        "undecided": "So these data neither show two groups nor rule them out.",
    }[evidence.verdict]
    border = "The result lies on the border between two verdicts, within Monte Carlo error."
    return " ".join([*sentences, *[border] * evidence.on_border, conclusion])
