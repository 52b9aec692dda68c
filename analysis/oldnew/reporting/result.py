"""A fit with its results at hand."""

from dataclasses import dataclass, replace
from typing import Self

import pandas as pd
import xarray as xr

from oldnew.errors import InputError
from oldnew.inference.fit import Fit
from oldnew.reporting.tables import estimates_table, without_repeats
from oldnew.results.contrasts import Cells, contrast_estimates
from oldnew.results.curves import curves
from oldnew.results.participants import mean_reliability, participant_estimates
from oldnew.results.profiles import memory_cells, natural_scale
from oldnew.results.summary import SUMMARY_COLUMNS, summarise

UNTESTED = "not tested"


@dataclass(frozen=True, eq=False, repr=False)
class Result(Fit):
    """What `oldnew.fit` and `oldnew.load` return. For a mixture, every table has a column `verdict`."""

    @classmethod
    def of(cls, fit: Fit, *, verdict: str | None = None) -> Self:
        """The verdict is kept with the draws, so that it is saved with them."""
        result = cls(fit.task, fit.diagnostics, fit.groups, fit.versions)
        if verdict is None:
            return result
        return replace(result, groups=fit.groups | {"posterior": fit.posterior.assign_attrs(verdict=verdict)})

    @property
    def verdict(self) -> str | None:
        """What the test for subgroups said of this mixture; None for any other model."""
        if self.model.population != "mixture":
            return None
        return self.groups["posterior"].attrs.get("verdict", UNTESTED)

    def summary(self) -> pd.DataFrame:
        """The population's estimates, with 89% HDIs: what `summary.csv` holds."""
        return self._with_verdict(summarise(self)[SUMMARY_COLUMNS])

    def by_participant(self) -> pd.DataFrame:
        """Each participant's estimates, with their reliability: what `participants.csv` holds."""
        return self._with_verdict(participant_estimates(self))

    def reliability(self) -> pd.DataFrame:
        """How well each quantity tells participants apart, from 0 to 1."""
        return self._with_verdict(mean_reliability(participant_estimates(self)))

    def contrast(self, cells: Cells, *, rope: float | tuple[float, float] | None = None) -> pd.DataFrame:
        """A weighted sum of memory over cells, in log-odds or d', by group and between groups.

        Parameters
        ----------
        cells
            A weight for each (phase, condition). A phase or condition alone stands for the mean of its cells.
        rope
            The region of practical equivalence, or its half-width. By default that of a condition effect.

        Examples
        --------
        >>> fit.contrast({("post", "CS+"): 1, ("post", "CS-"): -1})  # doctest: +SKIP
        """
        return self._with_verdict(contrast_estimates(self, cells, rope=rope))

    def curves(self) -> pd.DataFrame:
        """Each memory weight at even steps `x` along each covariate: what `curves.csv` holds."""
        if self.task.covariates is None:
            raise InputError("This fit has no curves. Name a covariate with `along` when you fit.")
        tables = {name: curves(self, name) for name in self.task.covariates}
        return pd.concat(tables, names=["covariate", None]).reset_index("covariate").reset_index(drop=True)

    def draws(self) -> xr.DataArray:
        """Draws of recognition or d', by chain, draw, group, phase and condition. The group "" is everyone."""
        draws = natural_scale(self, memory_cells(self)).rename(self.model.scale.memory)
        return draws if self.verdict is None else draws.assign_attrs(verdict=self.verdict)

    def facts(self) -> dict[str, str]:
        """What was fitted to what, and how well the sampler did."""
        counts, covariates = self.counts, self.task.covariates
        facts = {
            "Model": str(self.model),
            "Verdict on subgroups": self.verdict or "",
            "Data": f"{self.task.included.sum():,} participants, {counts.n_trials.sum():,} answers",
            "Studies": ", ".join(counts.studies),
            "Groups": ", ".join(counts.groups),
            "Phases": ", ".join(counts.design.phases),
            "Conditions": ", ".join(counts.design.conditions),
            "Covariates": "" if covariates is None else ", ".join(covariates),
            "Sampling": f"{'converged' if self.converged else 'NOT converged'}; {self.diagnostics}",
        }
        return {name: fact for name, fact in facts.items() if fact}

    def overview(self) -> dict[str, pd.DataFrame]:
        """The summary as tables to read, by title: one for each group, and for each difference of groups."""
        summary = without_repeats(self.summary(), self.counts.design).query("quantity != 'odds_ratio'")
        return {
            str(group) or "All participants": estimates_table(rows.drop(columns="group"))
            for group, rows in summary.groupby("group", sort=False)
        }

    def __repr__(self) -> str:
        facts = "\n".join(f"{name}: {fact}" for name, fact in self.facts().items())
        if not self.converged:
            return facts
        tables = [f"{title}\n{table.to_string(index=False)}" for title, table in self.overview().items()]
        return "\n\n".join([facts, *tables])

    def _with_verdict(self, table: pd.DataFrame) -> pd.DataFrame:
        return table if self.verdict is None else table.assign(verdict=self.verdict)
