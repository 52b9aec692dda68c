"""What `compare` and `subgroups` return: the numbers, with their explanation."""

import json
from dataclasses import dataclass
from math import isfinite

import pandas as pd

from oldnew.present.tables import ranking_table
from oldnew.present.wording import explain_ranking, explain_subgroups
from oldnew.reporting.result import Result
from oldnew.results.ranking import Ranking
from oldnew.results.subgroups.evidence import Evidence


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Ranking):
    """The models' `table`, the best first, and an `explanation`."""

    @property
    def explanation(self) -> str:
        return explain_ranking(self)

    def __repr__(self) -> str:
        return f"{self.explanation}\n\n{ranking_table(self.table).texts().to_string(index=False)}"


@dataclass(frozen=True, eq=False, repr=False)
class Subgroups:
    """The test's `evidence`, and the `mixture` that describes two groups, if that converged."""

    evidence: Evidence
    mixture: Result | None

    @property
    def verdict(self) -> str:
        return self.evidence.verdict

    @property
    def explanation(self) -> str:
        return explain_subgroups(self.evidence)

    @property
    def p_normal(self) -> float:
        return self.evidence.normal.p

    @property
    def p_single_peak(self) -> float:
        return self.evidence.single_peak.p

    @property
    def gap_bound(self) -> float:
        """Along the first direction, in SDs within a group. It is infinite where the data give none."""
        return self.evidence.bound.gap

    @property
    def table(self) -> pd.DataFrame:
        """Each `quantity` of the test, with the direction that it is `along`, its `value` and its `mcse`."""
        evidence = self.evidence
        rows = [("p_normal", "", *evidence.normal[:2]), ("p_single_peak", "", *evidence.single_peak[:2])]
        rows += [("gap_bound", along, *bound[:2]) for along, bound in evidence.bounds.items()]
        rows.append(("detectable_gap", evidence.along, evidence.detectable_gap, float("nan")))
        return pd.DataFrame(rows, columns=["quantity", "along", "value", "mcse"])

    def to_json(self) -> str:
        """What `verdict.json` holds. A gap that has no bound is null."""

        def finite(value: float) -> float | None:
            return value if isfinite(value) else None

        evidence = self.evidence
        stated = {
            "verdict": self.verdict,
            "explanation": self.explanation,
            "p_normal": self.p_normal,
            "p_normal_mcse": evidence.normal.mcse,
            "p_single_peak": self.p_single_peak,
            "p_single_peak_mcse": evidence.single_peak.mcse,
            "gap_bound": finite(self.gap_bound),
            "gap_bound_mcse": finite(evidence.bound.mcse) if isfinite(self.gap_bound) else None,
            "along": evidence.along,
            "gap_bounds": {along: finite(bound.gap) for along, bound in evidence.bounds.items()},
            "detectable_gap": finite(evidence.detectable_gap),
            "on_border": evidence.on_border,
            "simulations": evidence.simulations,
            "mixture": self.mixture and self.mixture.model.title,
        }
        return json.dumps(stated, indent=2, ensure_ascii=False)

    def __repr__(self) -> str:
        return f"Verdict: {self.verdict}. {self.explanation}"
