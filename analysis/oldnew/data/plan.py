"""The participants and trials of a study that has not been run."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from oldnew.data.counts import Counts
from oldnew.data.design import Design
from oldnew.data.tally import make_participants
from oldnew.errors import InputError

MAX_PARTICIPANTS = 20_000
MAX_TRIALS, MAX_NEW_TRIALS = 10_000, 1_000_000


def plan_counts(
    design: Design,
    participants: int | Sequence[int],
    *,
    trials: int = 30,
    new_trials: int | None = None,
    categories: tuple[str, str] | None = None,
) -> Counts:
    """Counts with no "old" answers yet.

    Parameters
    ----------
    participants
        How many, or how many in each of several studies.
    trials, new_trials
        Old items a cell, and new items a pool: by default as many as the old items that share the pool.
    categories
        Two categories that swap between the first condition and the others from one participant to the next.
    """
    sizes = np.atleast_1d(participants)
    new_trials = trials * design.n_old_cells // len(design.pools) if new_trials is None else new_trials
    if sizes.min() < 1 or sizes.sum() > MAX_PARTICIPANTS:
        raise InputError(f"Plan for 1 to {MAX_PARTICIPANTS:,} participants, not {sizes.sum():,}.")
    if min(trials, new_trials) < 1 or trials > MAX_TRIALS or new_trials > MAX_NEW_TRIALS:
        raise InputError(
            f"Plan for 1 to {MAX_TRIALS:,} old items a cell, and 1 to {MAX_NEW_TRIALS:,} new ones."
        )
    people = [
        (str(study) if len(sizes) > 1 else "", str(name), "")
        for study, size in enumerate(sizes, 1)
        for name in range(1, size + 1)
    ]
    n_trials = np.tile(np.where(design.cells["status"] == "old", trials, new_trials), (len(people), 1))
    swapped = np.arange(len(people))[:, None] + (design.cells["condition"] != design.conditions[0]).to_numpy()
    category = np.array(categories or ("", ""))[swapped % 2]
    table = make_participants(pd.DataFrame(people, columns=["study", "name", "group"]))
    return Counts(design, table, np.zeros_like(n_trials), n_trials, category)
