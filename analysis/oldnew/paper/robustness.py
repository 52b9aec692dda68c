"""How the headline estimates under other settings and priors read in a sentence, a table and a figure."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.figure import Figure

from oldnew.figures.choices import Column, choices_figure
from oldnew.inference.fit import Fit
from oldnew.models.estimates import PAPER_DESIGN
from oldnew.paper import headlines as h
from oldnew.paper.choices import LEARNING, ONE_POPULATION, REPRODUCED, SUBGROUPS
from oldnew.publish.prose import listing, number, with_interval
from oldnew.results.sensitivity import ALL_PRIORS, log_priors, power_scale

BEFORE, DURING, AFTER = PAPER_DESIGN.phases
WHEN = {BEFORE: "before", DURING: "during", AFTER: "after"}
NAMES = {phase: f"CS+ effect {when}" for phase, when in WHEN.items()} | {
    h.RECOGNITION: "Overall recognition",
    h.CORRELATION: "Correlation, during with after",
    h.OVERALL_EFFECT: "Overall memory, 1 vs 2",
    h.SHARE: "Share",
    h.MEMBERSHIP: "Correlation with membership",
}
PRIOR_NAMES = {
    "memory_mean": "mean memory",
    "bias_mean": "mean guessing",
    "effect": "effects",
    "participant_sd": "participant SDs",
    "correlation": "correlations",
    "share": "share",
    "category_effect": "category effects",
    "study_sd": "study SDs",
}
# In posterior SDs. The scorecard calls two values this near to each other close.
SMALL_SHIFT, LARGE_SHIFT = 0.25, 1.0


@dataclass(frozen=True, eq=False)
class Headlines:
    """The table of `headline_table`."""

    table: pd.DataFrame

    def rows(self, analysis: str, settings: Sequence[str] | None = None) -> pd.DataFrame:
        rows = self.table[self.table["analysis"] == analysis]
        return rows if settings is None else rows[rows["setting"].isin(settings)]

    def problem(self, analysis: str, setting: str) -> str:
        return "".join(self.rows(analysis, [setting])["problem"])

    def text(self, analysis: str, setting: str, quantity: str, group: str = "") -> str:
        rows = self.rows(analysis, [setting])
        rows = rows[(rows["quantity"] == quantity) & (rows["group"] == group)]
        return _estimate(rows.iloc[0]) if len(rows) else "unknown (the fit did not converge)"

    def largest_shift(self, analysis: str, settings: Sequence[str]) -> float:
        """NaN if there is nothing to compare."""
        return float(self.rows(analysis, settings)["shift"].abs().max())

    def _across(self, quantity: str) -> pd.DataFrame:
        rows = self.rows(ONE_POPULATION)
        return rows[rows["quantity"] == quantity].set_index("setting")

    def span(self, quantity: str) -> str:
        """The range of a one-population estimate over the settings, and what each made of it."""
        rows = self._across(quantity)
        low, high = (
            number(value, bounded=quantity in h.BOUNDED) for value in rows["mean"].agg(["min", "max"])
        )
        readings = rows["reading"].value_counts()
        fits = {1: "one fit", len(rows): "every fit"}
        counted = [f"{reading} in {fits.get(n, f'{n} fits')}" for reading, n in readings.items()]
        return f"runs from {low} to {high}, and is {listing(counted)}"

    def steady(self, quantity: str) -> bool:
        return self._across(quantity)["reading"].nunique() == 1

    def weakest(self, quantity: str) -> str:
        """The setting whose one-population estimate lies nearest to no effect."""
        means = self._across(quantity)["mean"]
        return str((means - (0 if quantity in h.BOUNDED else 1)).abs().idxmin())

    def changes(self) -> pd.DataFrame:
        """The estimates that moved far, or that now read differently."""
        table = self.table.dropna(subset="shift")
        table = table.assign(shown=[_estimate(row) for _, row in table.iterrows()])
        paper = table[table["setting"] == REPRODUCED].set_index(h.ESTIMATE)["shown"].rename("paper")
        table = table.join(paper, on=h.ESTIMATE)
        reread = table["reading"] != table["paper_reading"]
        before, after = (table[name].str.split().str[0] for name in ("paper_reading", "reading"))
        shown = {
            "Setting": table["setting"],
            "Estimate": [_name(*key) for key in table[h.ESTIMATE].itertuples(index=False)],
            "Paper's settings": table["paper"],
            "This setting": table["shown"],
            "Reading": after.where(~reread, before + " → " + after),
        }
        return pd.DataFrame(shown)[reread | (table["shift"].abs() > LARGE_SHIFT)]

    def figure(self) -> Figure:
        effects = [Column(phase, f"Odds ratio\n{when}", 1) for phase, when in WHEN.items()]
        columns = {
            ONE_POPULATION: [
                Column(h.RECOGNITION, "Overall\nrecognition", bounded=True),
                *effects,
                Column(h.CORRELATION, "Correlation,\nduring and after", 0, bounded=True),
            ],
            SUBGROUPS: [
                Column(h.OVERALL_EFFECT, "Overall memory,\n1 against 2", 1),
                *effects,
                Column(h.SHARE, "Share of\nsubgroup 1", bounded=True),
            ],
            LEARNING: [
                Column(h.MEDIAN_RATE, "Learning rate\n(quartiles)", bounded=True),
                *(Column(phase, f"Fast ÷ slow,\n{when}", 1) for phase, when in WHEN.items()),
                Column(h.MEMBERSHIP, "Correlation with\nmembership", 0, bounded=True),
            ],
        }
        return choices_figure(self.table, columns)


def prior_sensitivity(fits: dict[str, Fit]) -> pd.DataFrame:
    """`power_scale` on the headline estimates of each analysis that converged, with their `unscaled` means."""
    tables = []
    for analysis, fit in fits.items():
        if not fit.converged:
            continue
        headlines = h.headline_draws(fit)
        draws = {_name(analysis, *key): values for key, values in headlines.items()}
        odds = {_name(analysis, group, name): name not in h.BOUNDED for group, name in headlines}
        table = power_scale(xr.Dataset(draws).to_dataarray("quantity"), log_priors(fit))
        table["unscaled"] = table["quantity"].map(
            {name: float(values.mean()) for name, values in draws.items()}
        )
        is_odds = table["quantity"].map(odds)
        table.loc[is_odds, ["mean", "unscaled"]] = np.exp(table.loc[is_odds, ["mean", "unscaled"]])
        tables.append(table.assign(analysis=analysis, odds_ratio=is_odds))
    return pd.concat(tables, ignore_index=True)


def sensitivity_table(scaled: pd.DataFrame) -> pd.DataFrame:
    """The table of `prior_sensitivity`, as it reads."""
    shown = {}
    for quantity, rows in scaled.groupby("quantity", sort=False):
        together, bounded = rows[rows["prior"] == ALL_PRIORS], not rows["odds_ratio"].any()
        means = {"As fitted": rows["unscaled"].iloc[0]}
        means |= {
            f"Power {power:g}": mean for power, mean in zip(together["power"], together["mean"], strict=True)
        }
        alone = rows[rows["prior"] != ALL_PRIORS].set_index("prior")["shift"].abs().dropna()
        largest = together["shift"].abs().max()
        shown[quantity] = {
            **{
                name: None if np.isnan(mean) else number(mean, bounded=bounded)
                for name, mean in means.items()
            },
            "Shift (SD)": None if np.isnan(largest) else number(largest),
            "Prior that matters most": PRIOR_NAMES[str(alone.idxmax())]
            if largest > SMALL_SHIFT / 2
            else None,
        }
    return pd.DataFrame(shown).T.rename_axis("Estimate")


def _name(analysis: str, group: str, quantity: str) -> str:
    name = NAMES.get(quantity, quantity)
    if analysis == LEARNING and quantity in WHEN:
        return f"{name}, fast ÷ slow"
    return f"{name}, {group}" if group else name


def _estimate(row: pd.Series) -> str:
    return with_interval(row, bounded=row["quantity"] in h.BOUNDED)
