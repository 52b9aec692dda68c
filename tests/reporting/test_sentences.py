"""What a report says of fits whose truth is known."""

import re
from dataclasses import replace

import pandas as pd

from oldnew.data.design import Design, Factor, Slope
from oldnew.present.effect_sentences import effect_findings
from oldnew.present.wording import explain_goodness
from oldnew.reporting.findings import covariate_findings, parameter_findings
from oldnew.results.curves import curve_changes
from oldnew.results.spreads import correlations, spreads
from tests.made_up import made_up_fit

DEPTH, DELAY = Factor("depth", ("shallow", "deep")), Factor("delay", ("hour", "week"))


def rounded(text):
    """With one decimal, and without the intervals and the Bayes factors."""
    text = re.sub(r" \[.*?\]|; BF₀₁.*?(?=\))", "", " ".join(text.split()))
    return re.sub(r"−?\d*\.\d+", lambda found: f"{round(float(found[0].replace('−', '-')), 1) + 0}", text)


def said(fit, parameter="memory"):
    findings = effect_findings(fit, fit.effects(), fit.summary())
    return {each.term: rounded(each.text) for each in findings if each.parameter == parameter}


def test_each_effect_has_its_direction_and_its_size():
    weights = {"deep vs shallow": 0.5, "deep vs shallow × week vs hour": -0.4}
    fit = made_up_fit(Design((DEPTH, DELAY)), "sdt", weights=weights)
    assert said(fit) == {
        "depth": "Memory was clearly higher for depth “deep” than for “shallow” (difference 0.5 z units).",
        "delay": "Memory was practically the same for delay “week” as for “hour” (difference 0.0 z units).",
        "depth × delay": "The effect of depth (“deep” less “shallow”) on memory was clearly lower for delay “week” "
        "than for “hour” (0.3 against 0.7; difference -0.4 z units).",
    }
    assert [each.directed for each in effect_findings(fit, fit.effects(), fit.summary())][:3] == [
        True,
        False,
        True,
    ]


def test_phases_follow_each_other_and_each_has_its_effect_of_condition():
    fit = made_up_fit(
        Design.of(["1", "2", "3"], ["a", "b"]),
        weights={"3 vs 2": -0.6, "b vs a": 0.2, "3 vs 2 × b vs a": 0.6},
    )
    sentences = said(fit)
    assert sentences["phase"].endswith("clearly lower in phase “3” than in “2” (difference -0.6 log-odds).")
    assert sentences["condition, phase by phase"].endswith(
        "In phase “3”, memory was clearly higher in condition “b” than in “a” (difference 0.6 log-odds)."
    )


def test_a_slope_is_per_unit_and_may_differ_between_groups():
    design = Design((Factor("group", ("x", "y"), "between"),), (Slope("age"),))
    fit = made_up_fit(design, "sdt", formulas=["memory ~ group * age", "bias ~ 1"], shifts=[0, -4, 0])
    per_year = round(-4 / fit.structure.standards["age"][1], 1)
    assert said(fit)["age"] == f"Memory clearly fell with age ({per_year} z units per unit of age)."
    assert said(fit)["group × age"].startswith(
        "The slope of memory along age was practically the same in group “y”"
    )


def test_many_contrasts_are_given_by_their_range():
    design = Design((Factor("lag", tuple("abcdefghi"), "shared"),))
    sentence = said(made_up_fit(design, weights={"c vs a": -1, "h vs a": 2}))["lag"]
    assert sentence.startswith(
        "The contrasts run from -1.0 log-odds, for c vs a, to 2.0 log-odds, for h vs a."
    )


def test_a_bias_says_which_way_it_points_and_an_sd_gives_its_slope():
    fit = made_up_fit(Design().rated(4), "uvsd", weights={"old_sd": 0.69})
    memory, bias, old_sd = parameter_findings(fit, fit.effects(), fit.summary())
    assert (memory["quantity"], bias["higher"]) == ("sensitivity (μ)", "fewer “old” answers")
    assert [rounded(old_sd[name]) for name in ("level", "zroc_slope")] == ["2.0", "0.5"]


def test_a_misfit_names_the_answer_that_missed():
    fit = made_up_fit(Design.of(conditions=["a", "b"]).rated(4), "uvsd", n=40)
    assert explain_goodness(fit.goodness_of_fit(), fit.counts.design).startswith("The fit is acceptable")
    n = fit.counts.n.copy()
    n[3::4] = n[3::4] - n[3::4] // 2 + [0, 0, 1, 0] * (n[3::4] // 2).sum(axis=1, keepdims=True)
    spoilt = replace(fit, task=replace(fit.task, counts=replace(fit.counts, n=n)))
    sentence = explain_goodness(spoilt.goodness_of_fit(), fit.counts.design)
    assert sentence.startswith("The fit is not acceptable: the model misses the mean counts")
    assert (
        f"rating 3 of 4 to new items (b), which a participant gave {n[3::4, 2].mean():.1f} times" in sentence
    )


def test_a_covariates_sentence_names_its_ends_and_the_effect_that_changed():
    ages = pd.DataFrame({"age": range(12)}, [str(n) for n in range(1, 13)])
    fit = made_up_fit(Design((DEPTH, DELAY)), covariates=ages)
    changes = curve_changes(fit).assign(mean=0.0, lower=-0.01, upper=0.01, pr_rope=1.0)
    changes.loc[changes["weight"] == "week vs hour", ["mean", "lower", "upper", "pr_rope"]] = (
        -1,
        -1.2,
        -0.8,
        0,
    )
    assert rounded(covariate_findings(fit, changes, "age", [20, 71])) == (
        "Memory stayed practically the same as age went from 20 to 71, its 5th to its 95th percentile (change 0.0 "
        "log-odds). The effect “week vs hour” clearly fell along it (change -1.0 log-odds). No other effect changed "
        "along it with an interval that excludes zero."
    )


def test_what_a_formula_holds_alike_has_no_sd_or_correlation():
    fit = made_up_fit(Design((DEPTH,)), formulas=["bias ~ depth + (1 | participant)"])
    assert spreads(fit).set_index("weight")["mean"].round(1).to_dict() == dict.fromkeys(
        ["memory", "deep vs shallow", "bias"], 0.3
    )
    assert correlations(fit).empty
