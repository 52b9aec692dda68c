"""A test of each thing that the paper says of its curves."""

from oldnew.present.notation import listing, number, with_interval
from paper.analyses.curves import DROP, MEMORY, PROACTIVE, RETROACTIVE, RISE, THREAT, Reading
from paper.analyses.profiles import weight_name
from paper.scorecard.claims import Outcome, advantage, claim, compared, in_rope


@claim("Memory changes smoothly with the learning rate.")
def learning_curves_smooth(curves: Reading) -> Outcome:
    return curves.smooth("the learning rate")


@claim(
    "Threat clearly improves memory for items from conditioning in fast learners, but not reliably in slow ones."
)
def threat_effect_needs_learning(curves: Reading) -> Outcome:
    fast, slow = curves.decide(THREAT, "high"), curves.decide(THREAT, "low")
    return fast == ("clear", 1) and slow.sign == 0 and curves.decide(THREAT, "change").sign == 1, (
        f"CS+ items from conditioning had {advantage(fast)} in fast learners (log-odds {curves.show(THREAT, 'high')}) "
        f"and {advantage(slow)} in slow ones ({curves.show(THREAT, 'low')}), "
        f"a difference of {curves.show(THREAT, 'change')}."
    )


@claim("Recognition drops more steeply after conditioning in fast learners than in slow ones.")
def fast_learners_drop_more(curves: Reading) -> Outcome:
    change = curves.decide(DROP, "change")
    reading = {-1: "lower", 0: "not reliably lower", 1: "higher"}[change.sign]
    return change.sign == -1, (
        f"Memory for the last phase, relative to conditioning, was {reading} in fast learners than in slow ones "
        f"(difference in log-odds, summed over categories, {curves.show(DROP, 'change')}); for conditioning "
        f"relative to the first phase, the difference was {curves.show(RISE, 'change')}."
    )


@claim(
    "Fast learners remember the conditioning phase better than the last, and slow learners the reverse. "
    "(This is the stronger of two readings.)"
)
def learners_reverse_phases(curves: Reading) -> Outcome:
    fast, slow = curves.decide(DROP, "high"), curves.decide(DROP, "low")
    holds = (fast.sign, slow.sign) == (-1, 1)
    return holds, (
        f"The order of the phases {'reversed' if holds else 'did not reverse'} with the learning rate: fast learners "
        f"recognised the last phase {compared(fast)} conditioning ({curves.show(DROP, 'high')}), and slow "
        f"learners recognised it {compared(slow)} conditioning ({curves.show(DROP, 'low')})."
    )


@claim("The proactive effect tends to grow with the learning rate, though not conclusively.")
def proactive_trend_inconclusive(curves: Reading) -> Outcome:
    change = curves.at(PROACTIVE, "change")
    conclusive = curves.decide(PROACTIVE, "change").strength == "clear"
    return change["mean"] > 0 and not conclusive, (
        f"From slow learners to fast ones, the proactive effect {'rose' if change['mean'] > 0 else 'fell'} from "
        f"{number(curves.at(PROACTIVE, 'low')['mean'])} to {number(curves.at(PROACTIVE, 'high')['mean'])}, a change "
        f"of {with_interval(change)} that is {'clear' if conclusive else 'not conclusive'}."
    )


@claim("The learning rate explains little of how people differ in recognition.")
def learning_explains_little(curves: Reading) -> Outcome:
    return curves.explains_little("the learning rate")


@claim("Memory changes very smoothly with the differential skin conductance response.")
def scr_curves_smooth(curves: Reading) -> Outcome:
    return curves.smooth("skin conductance")


@claim(
    "At a middling differential skin conductance response, threat clearly improves memory for items from conditioning."
)
def threat_effect_at_middling_scr(curves: Reading) -> Outcome:
    row, decision = curves.at(THREAT, "middle"), curves.decide(THREAT, "middle")
    return decision == ("clear", 1), (
        f"At the median differential response, CS+ items from conditioning had {advantage(decision)} "
        f"(log-odds {with_interval(row)}, {in_rope(row)})."
    )


@claim("The proactive effect is known most precisely at a middling differential skin conductance response.")
def proactive_precise_at_middling_scr(curves: Reading) -> Outcome:
    low, middle, high = (curves.at(PROACTIVE, place)["sd"] for place in ("low", "middle", "high"))
    return middle < min(low, high), (
        f"The posterior SD of the proactive effect was {number(middle)} at the median differential response, "
        f"against {number(low)} at a low one and {number(high)} at a high one."
    )


@claim("Apart from the effect during conditioning, no memory weight clearly changes with skin conductance.")
def scr_shows_no_other_pattern(curves: Reading) -> Outcome:
    others = (MEMORY, RISE, DROP, RETROACTIVE, PROACTIVE)
    changing = [
        weight_name(weight) for weight in others if curves.decide(weight, "change").strength == "clear"
    ]
    if changing:
        return (
            False,
            f"Outside the effect during conditioning, skin conductance clearly changed: {listing(changing)}.",
        )
    return (
        True,
        "Outside the effect during conditioning, no memory weight changed clearly with skin conductance.",
    )


@claim("Skin conductance explains little of how people differ in recognition.")
def scr_explains_little(curves: Reading) -> Outcome:
    return curves.explains_little("skin conductance")


LEARNING_CURVE_CLAIMS = (
    learning_curves_smooth,
    threat_effect_needs_learning,
    fast_learners_drop_more,
    learners_reverse_phases,
    proactive_trend_inconclusive,
    learning_explains_little,
)
SCR_CURVE_CLAIMS = (
    scr_curves_smooth,
    threat_effect_at_middling_scr,
    proactive_precise_at_middling_scr,
    scr_shows_no_other_pattern,
    scr_explains_little,
)
