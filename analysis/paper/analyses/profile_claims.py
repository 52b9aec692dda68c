"""A test of each thing that the paper says of its two memory profiles."""

from oldnew.present.notation import with_interval
from oldnew.results.estimates import SHARE_ROPE
from paper.analyses.profiles import PHASE_PAIRS, Profiles
from paper.scorecard.claims import Outcome, advantage, claim, compared, in_rope, odds, ratio, ratio_decision


@claim("Neither of the mixture’s two subgroups is trivially small.")
def subgroups_sizeable(profiles: Profiles) -> Outcome:
    share = profiles["share"]
    holds = min(share["lower"], 1 - share["upper"]) > SHARE_ROPE[1]
    reading = (
        "neither subgroup was trivially small" if holds else "one of the subgroups may be trivially small"
    )
    return holds, f"Subgroup 1 had a share of {with_interval(share, bounded=True)}, so {reading}."


@claim("The two subgroups recognise about as many items overall.")
def subgroups_alike_overall(profiles: Profiles) -> Outcome:
    row = profiles["overall_effect"]
    holds = row["pr_rope"] > 0.5
    return (
        holds,
        f"Overall recognition was {'much the same in the two subgroups' if holds else 'higher in subgroup 1'} "
        f"({odds(row)}).",
    )


@claim("In subgroup 1, threat clearly improves recognition of items seen during conditioning.")
def first_profile_threat(profiles: Profiles) -> Outcome:
    row = profiles["group1.cond.effect"]
    decision = ratio_decision(row)
    return decision == (
        "clear",
        1,
    ), f"In subgroup 1, CS+ items from conditioning had {advantage(decision)} over CS− items ({odds(row)})."


@claim("In subgroup 1, the advantage of the threat category carries on after conditioning.")
def first_profile_proactive(profiles: Profiles) -> Outcome:
    row = profiles["group1.post.effect"]
    decision = ratio_decision(row)
    return (
        decision.sign == 1,
        f"After conditioning, when no more shocks came, subgroup 1 showed {advantage(decision)} for CS+ items "
        f"({odds(row)}).",
    )


@claim("Subgroup 1 recognises items from conditioning better than those from either other phase.")
def first_profile_peak(profiles: Profiles) -> Outcome:
    before, after = profiles["group1.cond_vs_pre"], profiles["group1.cond_vs_post"]
    return ratio_decision(before).sign == ratio_decision(after).sign == 1, (
        f"Subgroup 1 recognised items from conditioning {compared(ratio_decision(before))} earlier ones "
        f"({ratio(before)}) and {compared(ratio_decision(after))} later ones "
        f"({ratio(after)})."
    )


@claim("In subgroup 1, CS− items alone lean towards the same peak, so it is not due to CS+ items only.")
def first_profile_peak_safe(profiles: Profiles) -> Outcome:
    before, after = profiles["group1.cond_vs_pre.csminus"], profiles["group1.cond_vs_post.csminus"]
    decisions = ratio_decision(before), ratio_decision(after)
    return min(before["mean"], after["mean"]) > 1 and any(each.sign == 1 for each in decisions), (
        f"Among subgroup 1’s CS− items alone, conditioning had {advantage(decisions[0])} over the phase before "
        f"({ratio(before)}) and {advantage(decisions[1])} over the phase after "
        f"({ratio(after)})."
    )


@claim("In subgroup 2, threat improves recognition during conditioning too, but by less.")
def second_profile_threat(profiles: Profiles) -> Outcome:
    row = profiles["group2.cond.effect"]
    decision, smaller = ratio_decision(row), profiles["gap.cond"]["pr_rope"] < 0.5
    return decision.sign == 1 and smaller, (
        f"In subgroup 2, CS+ items from conditioning had {advantage(decision)} ({odds(row)}), "
        f"and the odds ratio was {'lower than' if smaller else 'close to'} that of subgroup 1."
    )


@claim("In subgroup 2, the advantage of the threat category ends with conditioning.")
def second_profile_not_proactive(profiles: Profiles) -> Outcome:
    row = profiles["group2.post.effect"]
    decision = ratio_decision(row)
    found = "only a negligible effect" if decision.strength == "negligible" else advantage(decision)
    return (
        decision.strength == "negligible",
        f"After conditioning, subgroup 2 showed {found} for CS+ items ({odds(row)}).",
    )


@claim(
    "Subgroup 2 recognises items from before conditioning better than those from conditioning, CS− items included."
)
def second_profile_primacy(profiles: Profiles) -> Outcome:
    both, safe = profiles["group2.pre_vs_cond"], profiles["group2.pre_vs_cond.csminus"]
    return ratio_decision(both).sign == ratio_decision(safe).sign == 1, (
        f"Subgroup 2 recognised items from the first phase {compared(ratio_decision(both))} those from conditioning "
        f"({ratio(both)}; CS− items alone, {with_interval(safe)})."
    )


@claim("In subgroup 2, recognition goes on falling from conditioning to the last phase.")
def second_profile_keeps_falling(profiles: Profiles) -> Outcome:
    both, safe = profiles["group2.cond_vs_post"], profiles["group2.cond_vs_post.csminus"]
    sign = ratio_decision(both).sign
    course = {1: "fell", 0: "showed no reliable change", -1: "rose"}[sign]
    return sign == 1, (
        f"From conditioning to the last phase, recognition in subgroup 2 {course} "
        f"({ratio(both)}; CS− items alone, {with_interval(safe)})."
    )


@claim("Neither subgroup shows a retroactive effect.")
def profiles_not_retroactive(profiles: Profiles) -> Outcome:
    first, second = (ratio_decision(profiles[f"group{group}.pre.effect"]) for group in PHASE_PAIRS)
    holds = first.strength == second.strength == "negligible"
    ratios = " and ".join(with_interval(profiles[f"group{group}.pre.effect"]) for group in PHASE_PAIRS)
    if holds:
        return True, f"In both subgroups the retroactive effect was negligible (odds ratios {ratios})."
    return False, (
        f"CS+ items from before conditioning had {advantage(first)} in subgroup 1 and {advantage(second)} in "
        f"subgroup 2 (odds ratios {ratios})."
    )


@claim("The proactive effect is stronger in subgroup 1 than in subgroup 2.")
def profiles_differ_proactively(profiles: Profiles) -> Outcome:
    # The ordering fixes the sign of this difference, so only its size is evidence.
    row = profiles["gap.post"]
    holds = row["pr_rope"] < 0.5
    return holds, (
        f"Subgroup 2’s odds ratio after conditioning was {with_interval(row)} times that of subgroup 1, "
        f"so the two probably differ by {'more' if holds else 'no more'} than a negligible amount ({in_rope(row)})."
    )


PROFILE_CLAIMS = (
    subgroups_sizeable,
    subgroups_alike_overall,
    first_profile_threat,
    first_profile_proactive,
    first_profile_peak,
    first_profile_peak_safe,
    second_profile_threat,
    second_profile_not_proactive,
    second_profile_primacy,
    second_profile_keeps_falling,
    profiles_not_retroactive,
    profiles_differ_proactively,
)
