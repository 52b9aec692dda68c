"""The Gaussian process as the paper reads it."""

from dataclasses import dataclass, replace

import pandas as pd
from oldnew.models.scales import LOG_ODDS

from oldnew.inference.fit import Fit
from oldnew.inference.task import Task
from oldnew.models.estimates import PAPER_DESIGN
from oldnew.present.notation import percent, probability, with_interval
from oldnew.results.curves import curve_changes, hyperparameters
from oldnew.results.decisions import Decision, decide
from paper.analyses.fits import reproduction_tasks
from paper.analyses.profiles import weight_name
from paper.edition import Edition
from paper.scorecard.claims import Outcome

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
