"""A one-population fit under the paper's names for its estimates, and those estimates in words."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import pandas as pd

from oldnew.inference.fit import Fit
from oldnew.models.estimates import PAPER_DESIGN
from oldnew.present.notation import listing, number, with_interval
from oldnew.results.decisions import Decision, decide
from oldnew.results.estimates import CORRELATION_ROPE
from oldnew.results.summary import summarise
from paper.analyses.correlations import correlation_table
from paper.scorecard.claims import in_rope
from paper.scorecard.ledger import Ledger, published

PHASES = dict(zip(("pre", "cond", "post"), PAPER_DESIGN.phases, strict=True))
PHASE_IDS = {phase: key for key, phase in PHASES.items()}
WHEN = {"pre": "before", "cond": "during", "post": "after"}
LINKS = {
    f"r.{first}_{second}": f"{WHEN[first]} and {WHEN[second]}" for first, second in combinations(WHEN, 2)
}


@dataclass(frozen=True)
class Reproduction:
    """Estimates are named as in published.csv, less the model: ``cond.csplus``, ``post.effect``, ``r.phases``."""

    fit: Fit

    @cached_property
    def summary(self) -> pd.DataFrame:
        return summarise(self.fit)

    @cached_property
    def correlations(self) -> pd.DataFrame:
        return correlation_table(self.fit)

    @cached_property
    def estimates(self) -> pd.DataFrame:
        scale = self.fit.model.scale
        summary = self.summary.set_index(["quantity", "phase", "condition"])
        pairs = self.correlations.set_index(["weight", "other_weight"])
        rows = {"overall": summary.loc[f"overall_{scale.memory}", "", ""]}
        for key, phase in PHASES.items():
            rows[f"{key}.csminus"] = summary.loc[scale.memory, phase, "CS-"]
            rows[f"{key}.csplus"] = summary.loc[scale.memory, phase, "CS+"]
            rows[f"{key}.effect"] = summary.loc[
                "odds_ratio" if scale.log_odds else "condition_effect", phase, "CS+"
            ]
        for first, second in combinations(PHASES, 2):
            rows[f"r.{first}_{second}"] = pairs.loc[
                f"CS+ vs CS-, {PHASES[first]}", f"CS+ vs CS-, {PHASES[second]}"
            ]
        rows["r.phases"] = pairs.loc[tuple(self.fit.counts.design.weights.index[1:3])]
        return pd.DataFrame(rows).T.drop(columns="group").astype(float)

    def mean(self, name: str) -> float:
        return self.estimates["mean"][name]

    def record(self, ledger: Ledger) -> None:
        """Enter every estimate that the paper prints for this model."""
        for name, row in self.estimates.iterrows():
            if (id := f"{self.fit.model.likelihood}.{name}") in published().index:
                ledger.estimate(id, row)

    def values(self) -> dict[str, str]:
        """Each cell's estimate with its interval, for the prose: ``cond_csplus`` and so on, and ``overall``."""
        cells = self.estimates[self.estimates["pr_rope"].isna()]
        bounded = self.fit.model.scale.log_odds
        return {
            str(name).replace(".", "_"): with_interval(row, bounded=bounded) for name, row in cells.iterrows()
        }

    def decision(self, name: str) -> Decision:
        scale, row = self.fit.model.scale, self.estimates.loc[name]
        if name.startswith("r."):
            return decide(row, CORRELATION_ROPE[1])
        return decide(row, scale.rope, odds_ratio=scale.log_odds)

    def sentence(self, name: str) -> str:
        """What an effect or a correlation shows, with its numbers."""
        if not name.startswith("r."):
            return f"{_effect(name, self.decision(name))} {self._numbers(name)}."
        subject = (
            "two changes from phase to phase"
            if name == "r.phases"
            else f"CS+ advantages {LINKS[name]} conditioning"
        )
        return (
            f"The correlation between the {subject} was {_link(self.decision(name))} {self._numbers(name)}."
        )

    def links(self) -> str:
        """One sentence on all three correlations between the CS+ advantages."""
        alike: dict[str, list[str]] = {}
        for name, when in LINKS.items():
            pair = f"{when} conditioning" if not alike else when
            alike.setdefault(_link(self.decision(name)), []).append(f"{pair} {self._numbers(name)}")
        parts = [f"{verdict} for the phases {listing(pairs)}" for verdict, pairs in alike.items()]
        return f"The correlation between the CS+ advantages was {', but '.join(parts)}."

    def test(self, ledger: Ledger, name: str, claim: str, *, holds: bool) -> None:
        """Enter a claim about one estimate. Its key names both: ``sdt_r_pre_cond``, ``two_ht_cond_effect``."""
        key = (
            f"{self.fit.model.likelihood.replace('1', 'one_').replace('2', 'two_')}_{name.replace('.', '_')}"
        )
        ledger.described(key, claim, holds=holds, sentence=self.sentence(name))

    def against(self, other: "Reproduction") -> tuple[int, str]:
        """How many of those three correlations are higher here, and the other's values."""
        theirs = listing(number(other.mean(name), bounded=True) for name in LINKS)
        return sum(self.mean(name) > other.mean(name) for name in LINKS), theirs

    def _numbers(self, name: str) -> str:
        row, is_correlation = self.estimates.loc[name], name.startswith("r.")
        effect = "odds ratio" if self.fit.model.scale.log_odds else "difference in d′"
        measure = "r\xa0=" if is_correlation else effect
        return f"({measure} {with_interval(row, bounded=is_correlation)}, {in_rope(row)})"


def _effect(name: str, decision: Decision) -> str:
    strength, sign = decision
    when = f"{WHEN[name.split('.')[0]]} conditioning"
    better, worse = ("CS+", "CS−") if sign > 0 else ("CS−", "CS+")
    return {
        "clear": f"Among pictures seen {when}, the {better} was clearly better recognised than the {worse}",
        "tentative": f"For pictures seen {when}, the evidence of a {better} advantage was tentative",
        "negligible": f"For pictures seen {when}, the two categories differed negligibly",
        "uncertain": f"For pictures seen {when}, the difference between the categories was uncertain",
    }[strength]


def _link(decision: Decision) -> str:
    if not decision.sign:
        return decision.strength
    return f"{decision.strength}ly {'positive' if decision.sign > 0 else 'negative'}"
