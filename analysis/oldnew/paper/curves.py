"""The Gaussian process as the paper reads it, and a test of each thing that the paper says of its curves."""

from dataclasses import dataclass, replace

import pandas as pd

from oldnew.inference.fit import Fit
from oldnew.inference.task import Task
from oldnew.models.estimates import PAPER_DESIGN
from oldnew.models.scales import LOG_ODDS
from oldnew.paper.claims import Outcome, advantage, claim, compared, in_rope
from oldnew.paper.edition import Edition
from oldnew.paper.fits import reproduction_tasks
from oldnew.paper.profiles import weight_name
from oldnew.publish.prose import listing, number, percent, probability, with_interval
from oldnew.results.curves import curve_changes, hyperparameters
from oldnew.results.decisions import Decision, decide

MEMORY, RISE, DROP, RETROACTIVE, THREAT, PROACTIVE = PAPER_DESIGN.weights.index[: PAPER_DESIGN.n_old_cells]
SMALL_SHARE = 0.2
HYPERPARAMETERS = {
    "length_scale": "Length scale",
    "amplitude": "Amplitude",
    "noise": "Noise SD",
    "explained": "Variance explained",
}


def raw_rate_tasks(edition: Edition) -> dict[str, Task]:
    """The same model on the rate itself and not its logit, which is how the paper's text reads."""
    task = reproduction_tasks(edition)["gp-learning"]
    rates = edition.learning_rates().to_frame()
    return {"raw": replace(task, covariates=rates, sampling=edition.sampling(at_most="standard"))}


@dataclass(frozen=True)
class Reading:
    """A fit's `hyperparameters` and its `curve_changes` along the first covariate."""

    hyperparameters: pd.DataFrame
    changes: pd.DataFrame

    @classmethod
    def of(cls, fit: Fit) -> "Reading":
        return cls(hyperparameters(fit), curve_changes(fit))

    def at(self, weight: str, place: str) -> pd.Series:
        return self.changes.set_index(["weight", "place"]).loc[weight, place]

    def decide(self, weight: str, place: str) -> Decision:
        return decide(self.at(weight, place), LOG_ODDS.rope)

    def show(self, weight: str, place: str) -> str:
        return with_interval(self.at(weight, place))

    def table(self, places: dict[str, str]) -> pd.DataFrame:
        """Each weight at the `places`, which are given with their headings, and its change."""
        weights = self.changes["weight"].unique()
        rows = [
            {heading: self.show(weight, place) for place, heading in (places | {"change": "Change"}).items()}
            | {"Pr(rise)": probability(self.at(weight, "change")["pr_positive"])}
            for weight in weights
        ]
        return pd.DataFrame(rows, pd.Index(map(weight_name, weights), name="Weight"))

    def smooth(self, name: str) -> Outcome:
        length = self.hyperparameters.loc["length_scale"]
        holds = length["lower"] > 1
        reading = "they bend only gently" if holds else "they may bend within one standard deviation"
        return (
            holds,
            f"The curves over {name} had a length scale of {with_interval(length)} "
            f"standard deviations, so {reading}.",
        )

    def explains_little(self, name: str) -> Outcome:
        share = self.hyperparameters.loc["explained"]
        bounds = f"[{percent(share['lower'])},\u00a0{percent(share['upper'])}]"
        return share["upper"] < SMALL_SHARE, (
            f"Over all six weights, {name} accounted for {percent(share['mean'])} {bounds} "
            f"of the variance between participants."
        )


def hyperparameter_table(readings: dict[str, Reading]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One row a fit as it reads, and the numbers behind it."""
    numbers = pd.concat({name: each.hyperparameters for name, each in readings.items()}, names=["covariate"])
    shown = numbers.apply(with_interval, axis=1).unstack().loc[list(readings), list(HYPERPARAMETERS)]
    return shown.rename(columns=HYPERPARAMETERS).rename_axis(index="Covariate", columns=None), numbers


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
        f"(difference in log-odds {curves.show(DROP, 'change')}); for conditioning relative to the first phase, "
        f"the difference was {curves.show(RISE, 'change')}."
    )


@claim("Fast learners remember the conditioning phase best, and slow learners show the reverse.")
def learners_reverse_phases(curves: Reading) -> Outcome:
    rise, drop, slow = curves.decide(RISE, "high"), curves.decide(DROP, "high"), curves.decide(DROP, "low")
    holds = (rise.sign, drop.sign, slow.sign) == (1, -1, 1)
    return holds, (
        f"The order of the phases {'reversed' if holds else 'did not reverse'} with the learning rate: fast learners "
        f"recognised items from conditioning {compared(rise)} earlier ones ({curves.show(RISE, 'high')}), and slow "
        f"learners recognised the last phase {compared(slow)} conditioning ({curves.show(DROP, 'low')})."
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
