"""A fit with its results at hand."""

from dataclasses import dataclass, replace
from typing import Self

import pandas as pd
import xarray as xr

from oldnew.errors import InputError
from oldnew.inference.fit import Fit
from oldnew.present.notation import listing
from oldnew.present.table import Table
from oldnew.present.tables import changes_table, effects_table, estimates_table
from oldnew.results.cells import cell_values, parameter_of
from oldnew.results.contrasts import CONTRAST_COLUMNS, Cells, contrast_estimates
from oldnew.results.curves import curve_changes, curves
from oldnew.results.decisions import DEPENDS, USUAL, Rules
from oldnew.results.effects import EFFECT_COLUMNS, effects
from oldnew.results.goodness import Goodness, goodness_of_fit
from oldnew.results.participants import mean_reliability, participant_estimates
from oldnew.results.roc import roc_points
from oldnew.results.rows import is_of_one_scale
from oldnew.results.summary import SUMMARY_COLUMNS, label_columns, summarise

UNTESTED = "not tested"


@dataclass(frozen=True, eq=False, repr=False)
class Result(Fit):
    """What `oldnew.fit` and `oldnew.load` return. For a mixture, every table has a column `verdict`.

    Each table takes `interval`, in per cent, and `rope`, a half-width. By default they are those of `rules`.
    """

    rules: Rules = USUAL

    @classmethod
    def of(cls, fit: Fit, rules: Rules = USUAL, *, verdict: str | None = None) -> Self:
        """The verdict is kept with the draws, so that it is saved with them."""
        result = cls(fit.task, fit.diagnostics, fit.groups, fit.versions, rules)
        if verdict is None:
            return result
        return replace(result, groups=fit.groups | {"posterior": fit.posterior.assign_attrs(verdict=verdict)})

    @property
    def verdict(self) -> str | None:
        """What the test for subgroups said of this mixture; None for any other model."""
        if not self.model.population.has_subgroups:
            return None
        return self.groups["posterior"].attrs.get("verdict", UNTESTED)

    def summary(self, *, interval: float | None = None, rope: float | None = None) -> pd.DataFrame:
        """The population's estimates: what `summary.csv` holds."""
        columns = ["quantity", *label_columns(self.counts.design), *SUMMARY_COLUMNS]
        return self._with_verdict(summarise(self, self.rules.changed(interval, rope))[columns])

    def effects(self, *, interval: float | None = None, rope: float | None = None) -> pd.DataFrame:
        """Every main effect, interaction and slope, with its Bayes factor: what `effects.csv` holds."""
        return self._with_verdict(effects(self.checked(), self.rules.changed(interval, rope))[EFFECT_COLUMNS])

    def by_participant(self, *, interval: float | None = None) -> pd.DataFrame:
        """Each participant's estimates, with their reliability: what `participants.csv` holds."""
        return self._with_verdict(participant_estimates(self, self.rules.changed(interval)))

    def reliability(self) -> pd.DataFrame:
        """How well each quantity tells participants apart, from 0 to 1."""
        return self._with_verdict(mean_reliability(participant_estimates(self), self.counts.design))

    def contrast(
        self,
        cells: Cells,
        *,
        parameter: str | None = None,
        interval: float | None = None,
        rope: float | tuple[float, float] | None = None,
    ) -> pd.DataFrame:
        """A weighted sum of memory, or of another `parameter`, on its link's scale, by group and between groups.

        Parameters
        ----------
        cells
            A weight for each cell, such as (phase, condition). Fewer levels stand for the mean of their cells.
        rope
            The region of practical equivalence, or its half-width.

        Examples
        --------
        >>> fit.contrast({("post", "CS+"): 1, ("post", "CS-"): -1})  # doctest: +SKIP
        """
        table = contrast_estimates(self, cells, self.rules.changed(interval), parameter=parameter, rope=rope)
        return self._with_verdict(table[CONTRAST_COLUMNS])

    def curves(self, *, interval: float | None = None, rope: float | None = None) -> pd.DataFrame:
        """Memory and its effects at even steps `x` along each covariate: what `curves.csv` holds."""
        if self.task.covariates is None:
            raise InputError("This fit has no curves. Name a covariate with `along` when you fit.")
        tables = {
            name: curves(self, name, self.rules.changed(interval, rope)) for name in self.task.covariates
        }
        return pd.concat(tables, names=["covariate", None]).reset_index("covariate").reset_index(drop=True)

    def roc(self, *, interval: float | None = None) -> pd.DataFrame:
        """For ratings: each cell's ROC in the data, with the model's band. It is what `roc.csv` holds."""
        return roc_points(self, seed=self.task.sampling.seed, interval=self.rules.changed(interval).interval)

    def goodness_of_fit(self) -> Goodness:
        """The posterior predictive tests T1 and T2, and each kind of answer's part in them."""
        return goodness_of_fit(self, seed=self.task.sampling.seed)

    def draws(self, parameter: str | None = None) -> xr.DataArray:
        """Draws of recognition, d' or another `parameter`, by chain, draw, group and factor. Group "" is everyone."""
        chosen = parameter_of(self, parameter)
        values = cell_values(self, chosen.name)
        draws = values.copy(data=chosen.link.inverse(values.to_numpy())).rename(chosen.quantity)
        notes = {"higher_means": chosen.higher, "verdict": self.verdict}
        return draws.assign_attrs({name: text for name, text in notes.items() if text})

    def facts(self) -> dict[str, str]:
        """What was fitted to what, and how well the sampler did."""
        counts, covariates = self.counts, self.task.covariates
        items = f", {len(self.layout.items):,} items" if self.structure.item_parts else ""
        facts = {
            "Model": self.model.title,
            "Formulas": "\n".join(map(str, self.model.formulas)),
            "Verdict on subgroups": self.verdict or "",
            "Data": f"{self.task.included.sum():,} participants, {counts.n_trials.sum():,} answers{items}",
            "Studies": ", ".join(counts.studies),
            "Factors": "\n".join(f"{each.name}: {', '.join(each.levels)}" for each in counts.design.factors),
            "Covariates": "" if covariates is None else ", ".join(covariates),
            "Sampling": f"{'converged' if self.converged else 'NOT converged'}; {self.diagnostics}",
        }
        return {name: fact for name, fact in facts.items() if fact}

    def overview(self) -> dict[str, Table]:
        """The main results as tables to read, by title: the estimates of each group, and then the effects."""
        summary, interval, tables = summarise(self, self.rules), self.rules.interval, {}
        of_scale = summary["quantity"].map(lambda quantity: is_of_one_scale(quantity, self.counts.design))
        repeated = summary["quantity"].str.startswith("overall_") & (len(self.structure.coding) == 1)
        # The table of effects has all of them, but for those of condition within each phase.
        by_phase = (
            (summary["phase"] != "") & (summary["condition"] != "") & (summary["quantity"] != "odds_ratio")
        )
        kept = ~of_scale & ~repeated & ((summary["decision"] == "") | by_phase | bool(self.verdict))
        between = [each.name for each in self.counts.design.between]
        for group, rows in summary[kept].groupby("group", sort=False):
            rows = rows.drop(columns=list({"group", *between}))
            tables[str(group) or "All participants"] = estimates_table(rows, self.model, interval)
        if len(found := self.effects()):
            tables["Effects"] = effects_table(found, interval)
        for name in [] if self.task.covariates is None else self.task.covariates:
            tables[f"Along {name}"] = changes_table(curve_changes(self, name, self.rules))
        return tables

    def legend(self) -> str:
        """The units and ROPEs of the effects, and what their table may leave unclear."""
        found, ropes = self.effects(), dict[str, list[str]]()
        if found.empty:
            return ""
        for name in found["parameter"].unique():
            parameter = self.structure.parameters[name]
            unit = f"{parameter.link.unit}, with a ROPE of ±{self.rules.rope_of(parameter):g}"
            ropes.setdefault(unit, []).append(name)
        units = "; those ".join(f"on {listing(names)} are in {unit}" for unit, names in ropes.items())
        applies = {
            "A slope is per unit, and its ROPE per SD of its predictor.": bool(self.structure.standards),
            "BF₀₁ is the evidence for no effect at all.": found["bf01"].notna().any(),
            "An effect on memory depends on the model where bias differs too, and threshold and signal-detection "
            "models disagree about it.": DEPENDS in set(found["decision"]),
        }
        return " ".join([f"Effects {units}.", *(sentence for sentence in applies if applies[sentence])])

    def __repr__(self) -> str:
        facts = "\n".join(f"{name}: {fact}".replace("\n", "\n  ") for name, fact in self.facts().items())
        if not self.converged:
            return facts
        tables = [
            f"{title}\n{table.texts().to_string(index=False)}" for title, table in self.overview().items()
        ]
        return "\n\n".join(filter(None, [facts, *tables, self.legend()]))

    def _with_verdict(self, table: pd.DataFrame) -> pd.DataFrame:
        return table if self.verdict is None else table.assign(verdict=self.verdict)
