"""What was read, to look at."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from oldnew.data.counts import SCALE, Counts
from oldnew.data.experiment import Experiment
from oldnew.data.items import nested_in
from oldnew.data.labels import quoted_list
from oldnew.data.predictors import BUILT_IN
from oldnew.data.read import read_sources
from oldnew.data.sources import Source, locate
from oldnew.data.write import count_table
from oldnew.errors import InputError

_FACTORS = {"between": "Between participants", "within": "Within participants", "shared": "Sharing new items"}
_SLOPES = {"between": "of the person", "within": "of every trial", "shared": "of old items"}


@dataclass(frozen=True, eq=False)
class Preview:
    """The `facts` of the design, the count `table`, and `notes` on what was dropped or looks wrong.

    It offers no `Counts` to fit, as nobody may have chosen its order.
    """

    _experiment: Experiment
    _description: Path | None = None
    _unordered: tuple[str, ...] = ()

    @property
    def table(self) -> pd.DataFrame:
        return self.count_table()

    @property
    def facts(self) -> dict[str, str]:
        facts = {"Description": str(self._description or ""), **_facts(self._experiment)}
        return {name: fact for name, fact in facts.items() if fact}

    @property
    def notes(self) -> tuple[str, ...]:
        nested = nested_in(self._experiment.counts)
        advice = (
            f"Items are nested in {quoted_list(nested)}: most have one level or value only, so an effect compares "
            "different items. Item effects will be fitted, except with --no-items or the paper preset."
        )
        return (*self.table_notes(items=True), *([advice] if nested else []))

    def count_table(self, *, items: bool = False, ratings: bool = False) -> pd.DataFrame:
        """The answers that a model takes by default, or the `ratings`; with `items`, a row for each."""
        experiment = self._experiment
        counts = experiment.ratings if ratings or experiment.rated else experiment.counts
        if counts is None:
            raise InputError(experiment.no_ratings)
        if items and "item" not in counts.rows:
            raise InputError(
                "There are no items to keep. That takes a column `item`, filled in on every trial."
            )
        apart = [name for name in counts.rows.columns[2:] if items or name != "item"]
        return count_table(counts.added_up(apart))

    def table_notes(self, *, items: bool) -> tuple[str, ...]:
        """The notes that go with `count_table`."""
        notes = [
            f"{line} Until then they are listed by name, and cannot be fitted." for line in self._unordered
        ]
        if not items and (nested := nested_in(self._experiment.counts)):
            notes.append(
                f"Items are nested in {quoted_list(nested)}, and this table adds them up. A fit needs them for its "
                "item effects: keep them with --items."
            )
        return (*self._experiment.notes, *notes)

    def cells(self) -> pd.DataFrame:
        """By group and cell: `n` people and `n_trials`, with `n_old` and its mean `rate`, or a tree's `answer`."""
        counts = self._experiment.counts
        design, tables = counts.design, []
        for group in design.groups or ("",):
            members = (counts.group == group).to_numpy()
            n_trials = pd.DataFrame(counts.n_trials[members])
            table = design.cells.assign(n=(n_trials > 0).sum(), n_trials=n_trials.sum())
            if design.kind == "categories":
                names = {tree.status: tree.answers for tree in design.trees}
                totals = zip(table["status"], counts.answers[members].sum(axis=0), strict=True)
                table["answer"] = [", ".join(map("{} {:,}".format, names[tree], n)) for tree, n in totals]
            else:
                n_old = pd.DataFrame(counts.n_old[members])
                table = table.assign(n_old=n_old.sum(), rate=(n_old / n_trials).mean())
            tables.append(table)
        return pd.concat(tables, keys=design.groups or ("",))

    def __repr__(self) -> str:
        notes = [f"Note: {note}" for note in self.notes] or ["Nothing was left out, and nothing looks wrong."]
        return "\n".join([*(f"{name}: {fact}" for name, fact in self.facts.items()), *notes])


def preview(source: Source, *, covariates: Source | None = None, **options: Any) -> Preview:
    """As `read`, but labels in no stated order are put in natural order, with a note."""
    sources = locate(source, **options)
    experiment, unordered = read_sources(sources, covariates)
    return Preview(experiment, sources.description_file, tuple(unordered))


def _facts(experiment: Experiment) -> dict[str, str]:
    counts, design = experiment.counts, experiment.counts.design
    facts = {
        "Participants": f"{len(counts):,}",
        "Answered trials": f"{counts.n_trials.sum():,}",
        "Studies": ", ".join(counts.studies),
    }
    for factor in design.factors:
        name = BUILT_IN[factor.name].capitalize() if factor.name in BUILT_IN else f"Factor {factor.name}"
        facts[name] = ", ".join(factor.levels)
    for scope, name in _FACTORS.items():
        facts[name] = ", ".join(factor.name for factor in design.factors if factor.scope == scope)
    if design.kind == "categories":
        facts["Trees"] = ", ".join(tree.status for tree in design.trees)
    else:
        own = " and ".join(factor.name for factor in design.scoped("within") if len(factor.levels) > 1)
        facts["New items"] = f"a pool for each {own}" if own else "one pool"
    return facts | {
        "Slopes": ", ".join(f"{slope.name} ({_SLOPES[slope.scope]})" for slope in design.slopes),
        "Ratings": _scales(experiment.ratings) if experiment.ratings else "",
        "Old or new": experiment.cut,
        "Items": f"{counts.rows['item'].nunique():,}" if "item" in counts.rows else "",
        "Categories": ", ".join(filter(None, counts.categories[:20])),
        "Expectancy trials": "" if experiment.expectancy is None else f"{len(experiment.expectancy):,}",
        "Covariates": "" if experiment.covariates is None else ", ".join(experiment.covariates),
    }


def _scales(ratings: Counts) -> str:
    people = ratings.participants[SCALE].value_counts()
    if len(people) == 1:
        return f"1 to {people.index[0]}"
    return ", ".join(
        f"1 to {length} for {people[length]:,} of the participants" for length in ratings.design.scales
    )
