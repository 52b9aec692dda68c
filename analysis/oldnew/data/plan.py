"""The participants and trials of a study that has not been run."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Integral

import numpy as np
import pandas as pd

from oldnew.data.counts import SCALE, Counts
from oldnew.data.design import Design, crossing
from oldnew.errors import InputError

MAX_PARTICIPANTS = 20_000
MAX_TRIALS, MAX_NEW_TRIALS = 10_000, 1_000_000
MAX_ROWS = 3_000_000


def plan_counts(
    design: Design,
    participants: int | Sequence[int],
    *,
    trials: int = 30,
    new_trials: int | None = None,
    categories: tuple[str, str] | None = None,
) -> Counts:
    """Counts in which every answer is still the first. Participants are dealt to the groups in turn.

    Parameters
    ----------
    participants
        How many, or how many in each of several studies.
    trials, new_trials
        Old items a cell, and new items a pool: by default as many as the old items that share the pool.
    categories
        Two categories that swap between the first pool and the others from one participant to the next.
    """
    sizes, cells = np.atleast_1d(participants), design.cells
    is_new = (cells["status"] == "new").to_numpy()
    new_trials = trials * len(crossing(design.scoped("shared"))) if new_trials is None else new_trials
    if not all(isinstance(number, Integral) for number in (*sizes, trials, new_trials)):
        raise InputError("The numbers of participants and of trials must be whole numbers.")
    if sizes.min() < 1 or not design.n_groups <= sizes.sum() <= MAX_PARTICIPANTS:
        raise InputError(
            f"Plan for {design.n_groups} to {MAX_PARTICIPANTS:,} participants, not {sizes.sum():,}."
        )
    if min(trials, new_trials) < 1 or trials > MAX_TRIALS or new_trials > MAX_NEW_TRIALS:
        raise InputError(
            f"Plan for 1 to {MAX_TRIALS:,} old items a cell, and 1 to {MAX_NEW_TRIALS:,} new ones."
        )
    people = _people(design, sizes.tolist())
    answers = np.zeros((len(people), len(cells), design.n_answers), np.int64)
    answers[..., 0] = np.where(is_new, new_trials, trials)
    later_pool = np.zeros(len(cells), bool)
    for factor in design.scoped("within"):
        later_pool |= (cells[factor.name] != factor.levels[0]).to_numpy()
    # They swap from one round of the groups to the next, so that each group has both assignments.
    rounds = np.arange(len(people))[:, None] // design.n_groups
    category = np.array(categories or ("", ""))[(rounds + later_pool) % 2]
    return Counts.of_cells(design, people, answers, category)


def _people(design: Design, sizes: list[int]) -> pd.DataFrame:
    studies = [
        str(study) if len(sizes) > 1 else "" for study, size in enumerate(sizes, 1) for _ in range(size)
    ]
    names = [str(name) for size in sizes for name in range(1, size + 1)]
    labels = [f"{name} ({study})" if study else name for name, study in zip(names, studies, strict=True)]
    groups = crossing(design.between).iloc[np.arange(len(names)) % design.n_groups]
    people = groups.set_axis(pd.Index(labels, name="participant"))
    scales = {SCALE: np.resize(design.scales, len(sizes)).repeat(sizes)} if design.scales else {}
    return people.assign(study=studies, name=names, **scales)[["study", "name", *people, *scales]]


def trial_by_trial(plan: Counts) -> Counts:
    """A row for each planned trial. Each cell has its own items, which are the same for everyone."""
    trials = plan.n.sum(axis=1)
    if trials.sum() > MAX_ROWS:
        raise InputError(f"With items or a slope of the trials, plan for at most {MAX_ROWS:,} trials in all.")
    rows = plan.rows.loc[plan.rows.index.repeat(trials)]
    item = rows["cell"].astype(str) + "-" + (rows.groupby(level=0).cumcount() + 1).astype(str)
    n = np.eye(plan.design.n_answers, dtype=np.int64)[np.zeros(len(rows), int)]
    return replace(plan, rows=rows.assign(item="item " + item).reset_index(drop=True), n=n)


def with_numbers(
    plan: Counts, standards: Mapping[str, tuple[float, float]], rng: np.random.Generator
) -> Counts:
    """Normal values, with the given centre and SD, for each of the design's slopes."""
    people, rows = plan.participants.copy(), plan.rows.copy()
    is_new = (plan.design.cells["status"] == "new").to_numpy()[rows["cell"]]
    for slope in plan.design.slopes:
        table = people if slope.scope == "between" else rows
        table[slope.name] = rng.normal(*standards[slope.name], len(table))
        if slope.scope == "shared":
            rows.loc[is_new, slope.name] = np.nan
    return replace(plan, participants=people, rows=rows)
