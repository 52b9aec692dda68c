"""How the headline estimates under other settings read in a sentence, a table and a figure."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd
from matplotlib.figure import Figure
from oldnew.paper import headlines as h

from oldnew.models.estimates import PAPER_DESIGN
from oldnew.present.notation import listing, number, with_interval
from paper.analyses.choices import LEARNING, ONE_POPULATION, REPRODUCED, SUBGROUPS
from paper.diagrams.choices import Column, choices_figure

BEFORE, DURING, AFTER = PAPER_DESIGN.phases
WHEN = {BEFORE: "before", DURING: "during", AFTER: "after"}
NAMES = {phase: f"CS+ effect {when}" for phase, when in WHEN.items()} | {
    h.RECOGNITION: "Overall recognition",
    h.CORRELATION: "Correlation, during with after",
    h.OVERALL_EFFECT: "Overall memory, 1 vs 2",
    h.SHARE: "Share",
    h.MEMBERSHIP: "Correlation with membership",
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
            "Estimate": [estimate_name(*key) for key in table[h.ESTIMATE].itertuples(index=False)],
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


def estimate_name(analysis: str, group: str, quantity: str) -> str:
    name = NAMES.get(quantity, quantity)
    if analysis == LEARNING and quantity in WHEN:
        return f"{name}, fast ÷ slow"
    return f"{name}, {group}" if group else name


def _estimate(row: pd.Series) -> str:
    return with_interval(row, bounded=row["quantity"] in h.BOUNDED)
