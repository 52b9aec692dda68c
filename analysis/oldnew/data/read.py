"""A lab's files, or a DataFrame, as an `Experiment`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from oldnew.data import checks
from oldnew.data.arrange import arrange, pooled
from oldnew.data.chosen import chosen_rows
from oldnew.data.counts import SCALE, Counts
from oldnew.data.cut import cut_in_words
from oldnew.data.description import Covariates, Description
from oldnew.data.design import Design
from oldnew.data.eqn import Equations
from oldnew.data.experiment import Experiment, Origin
from oldnew.data.extras import Roster, read_covariates, read_expectancy
from oldnew.data.labels import counted, quoted_list
from oldnew.data.predictors import Factors
from oldnew.data.rated import rating_counts, with_scales
from oldnew.data.ratings import BY_RATING
from oldnew.data.repeats import counted_once
from oldnew.data.slopes import with_slopes
from oldnew.data.sources import Source, Sources, locate
from oldnew.data.studies import by_study
from oldnew.data.tally import make_participants, tally
from oldnew.data.tidying import tidy_rows
from oldnew.errors import InputError

_TRIAL_COLUMNS = "participant study status phase condition category item response answer rating"


def read(
    source: Source,
    *,
    description: Description | Mapping[str, Any] | Path | str | None = None,
    phases: Sequence[str] | None = None,
    conditions: Sequence[str] | None = None,
    groups: Sequence[str] | None = None,
    covariates: Source | None = None,
    factors: Factors | None = None,
    slopes: Iterable[str] | None = None,
    equations: Equations | Path | str | None = None,
    factor: Factors | None = None,
    slope: Iterable[str] | None = None,
) -> Experiment:
    """Read trials or counts.

    Parameters
    ----------
    source
        A table's file, a folder of them, a DataFrame, or a description that names its files.
    description
        A TOML file, or its content. By default the one beside the data, if there is one.
    phases, conditions, groups
        The labels in order: phases by time, the others with the reference first. They override the
        description's. Two or more labels in no stated order are refused, as the order decides signs.
        A DataFrame's ordered categorical column states its own.
    covariates
        A table with a row for each participant, in place of the one that the description names.
    factors, factor
        Other columns as factors: ``{"depth": ["shallow", "deep"]}``, or one or several of
        ``"depth=shallow,deep"``. They are added to the description's.
    slopes, slope
        One or several numeric columns, of the data or of the covariates, that have a linear effect.
    equations
        An EQN file, whose categories are the answers.

    Raises
    ------
    InputError
        With the file, the column, the value and the remedy.

    Examples
    --------
    >>> table = {"participant": "a", "status": ["old", "new"], "n_old": [17, 4], "n_trials": 20}
    >>> read(pd.DataFrame(table)).counts.n_old
    array([[17,  4]])
    """
    orders = {"phases": phases, "conditions": conditions, "groups": groups}
    sources = locate(
        source, description, equations, factors=factors, slopes=slopes, factor=factor, slope=slope, **orders
    )
    experiment, unordered = read_sources(sources, covariates)
    if unordered:
        raise InputError("\n".join(unordered))
    given = {
        "data": sources.data,
        "description": sources.description_file or description,
        "covariates": covariates,
    }
    paths: dict[Any, Path | None] = {
        name: Path(each).expanduser().absolute() if isinstance(each, str | Path) else None
        for name, each in given.items()
        if each is not None
    }
    return replace(experiment, origin=Origin(paths, sources.description))


def read_sources(sources: Sources, covariates: Source | None) -> tuple[Experiment, list[str]]:
    """The experiment, and a sentence for each factor whose levels are in no stated order."""
    description, trees = sources.description, sources.trees
    notes: list[str] = []
    unordered: list[str] = []
    roles, people, everyone = chosen_rows(sources, notes)
    parts = by_study(roles.table, description)
    rows, single_trials = tidy_rows(parts, description, trees, notes)
    rows = _of_those_who_answered(rows.join(people[["participant", "study"]]), people, notes)
    trial_notes = list(checks.trial_notes(rows, sources.test, roles)) if single_trials else []
    rated, no_ratings = bool((rows["response"] == BY_RATING).any()), "A tree's answers are no ratings."
    if not trees and rows["n"].any():
        rows, no_ratings = with_scales(roles, parts, rows, notes)

    roster = Roster.of(make_participants(people[["study", "name"]]), rows, everyone, description)
    covariate_notes: list[str] = []
    table = _covariates(sources, covariates, roster, rows, covariate_notes)
    slopes, rows = with_slopes(roles, rows, description, table, notes, trees=bool(trees))
    rows = _of_those_who_answered(rows, rows, notes) if slopes else rows
    design = Design(slopes=slopes, kind="categories", trees=trees) if trees else Design(slopes=slopes)
    design, rows = arrange(roles, rows, design, description, notes, unordered)
    if not single_trials:
        rows = counted_once(roles, rows, design, description)
    rows = pooled(roles, rows, design, description, notes)

    roster = Roster.of(roster.participants, rows, everyone, description)
    counts = tally(rows, design, _with_predictors(roster.participants, rows, design))
    if not no_ratings and not (rows[SCALE][rows["n"] > 0] > 2).any():
        no_ratings = "A scale of two ratings gives old/new answers, and no more."
    ratings = None if no_ratings else rating_counts(rows, counts, notes)
    if not trees and not description.allow_below_chance:
        checks.refuse_reversed(counts, roles, "rating" if rated else "response")
        if ratings and not rated:
            checks.refuse_reversed(ratings, roles, "rating")
    notes += [*trial_notes, *checks.design_notes(counts, rows)]

    expectancy = None
    if spec := description.expectancy:
        expectancy = read_expectancy(sources.extra(spec), spec, roster, design.levels("condition"), notes)
    experiment = Experiment(
        counts,
        trials=_trials(rows, counts) if single_trials else None,
        expectancy=expectancy,
        covariates=None if table is None else table.reindex(counts.participants.index),
        notes=(*notes, *covariate_notes),
        ratings=ratings,
        no_ratings=no_ratings,
        rated=rated and ratings is not None,
        cut="" if trees else cut_in_words(rows, description),
    )
    return replace(experiment, files=sources.files(), digest=sources.digest()), unordered


def _of_those_who_answered(rows: pd.DataFrame, people: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    answered = set(rows["participant"][rows["n"] > 0].unique())
    if answered and (silent := sorted(set(people["participant"].unique()) - answered)):
        notes.append(
            f"Left out {counted(len(silent), 'participant')} with no answers: {quoted_list(silent)}."
        )
        return rows[rows["participant"].isin(answered)]
    return rows


def _covariates(
    sources: Sources, given: Source | None, roster: Roster, rows: pd.DataFrame, notes: list[str]
) -> pd.DataFrame | None:
    spec = sources.description.covariates
    if given is None and spec is None:
        return None
    spec = spec or Covariates()
    if spec.use:
        slopes = [name for name in sources.description.slopes if name not in rows]
        spec = spec.model_copy(update={"use": tuple(dict.fromkeys([*spec.use, *slopes]))})
    return read_covariates(sources.extra(spec, given), spec, roster, notes)


def _with_predictors(participants: pd.DataFrame, rows: pd.DataFrame, design: Design) -> pd.DataFrame:
    types = {factor.name: str for factor in design.between}
    slopes = [slope.name for slope in design.slopes if slope.scope == "between"]
    own = rows.drop_duplicates("participant").set_index("participant")[[*types, *slopes]].astype(types)
    return participants.assign(**own)


def _trials(rows: pd.DataFrame, counts: Counts) -> pd.DataFrame:
    predictors = [factor.name for factor in counts.design.factors] + [
        slope.name for slope in counts.design.slopes
    ]
    order = counts.participants.index.get_indexer(rows["participant"]).argsort(kind="stable")
    columns = list(dict.fromkeys([*_TRIAL_COLUMNS.split(), *predictors]))
    return rows.iloc[order].reindex(columns=columns).reset_index(drop=True)
