"""A covariate's spread in each subgroup, and the table of who was assigned where."""

import numpy as np
import pandas as pd

from oldnew.present.notation import number, percent
from oldnew.present.table import Table, column
from oldnew.results.learning import five_numbers
from paper.scorecard.ledger import Ledger, likely

BORDERLINE = likely("It moves when a participant near even odds is put in the other subgroup.")
REASSIGNMENTS = 50


def subgroup_spread(assigned: pd.DataFrame, covariate: pd.Series) -> pd.DataFrame:
    """`five_numbers` in each subgroup of `assignments`. One without members has NaN."""
    subgroups = assigned["subgroup"]
    spread = five_numbers(covariate, subgroups).reindex(list(subgroups.cat.categories))
    return spread.fillna({"n": 0}).astype({"n": int})


def record_spread(ledger: Ledger, name: str, assigned: pd.DataFrame, covariate: pd.Series, seed: int) -> None:
    """Enter `subgroup_spread`. Its Monte Carlo error comes from the assignments that another run might change."""
    rng = np.random.default_rng(seed)
    others = [five_numbers(covariate, _reassigned(assigned, rng)) for _ in range(REASSIGNMENTS)]
    errors = pd.concat(others).groupby(level=0).std()
    for group, (subgroup, row) in enumerate(subgroup_spread(assigned, covariate).iterrows(), 1):
        if not row["n"]:
            ledger.no_data(f"{name}.group{group}.", note="Nobody is assigned to this subgroup.")
            continue
        for statistic, value in row.drop("n").items():
            mcse = errors[statistic][subgroup]
            ledger.value(f"{name}.group{group}.{statistic}", value, mcse=mcse, cause=BORDERLINE)


def shares_table(shares: pd.DataFrame) -> Table:
    """From `assigned_shares`."""
    frame = shares.groupby("study", observed=True).agg(
        n=("n", "sum"),
        n_1=("n", "first"),
        n_2=("n", "last"),
        share_1=("share", "first"),
        confident=("certain", "sum"),
    )
    columns = {
        "Study": "study",
        "Participants": "n",
        "Subgroup 1": "n_1",
        "Subgroup 2": "n_2",
        "Share in subgroup 1": column("share_1", number, bounded=True),
        "Confident": column("confident", percent),
    }
    return Table(frame.assign(confident=frame["confident"] / frame["n"]), columns)


def _reassigned(assigned: pd.DataFrame, rng: np.random.Generator) -> pd.Series:
    """The two subgroups as another run might assign them."""
    subgroup = assigned["subgroup"]
    other = subgroup.map(dict(zip(subgroup.cat.categories, subgroup.cat.categories[::-1], strict=True)))
    return subgroup.astype(str).where(rng.random(len(subgroup)) >= assigned["doubt"], other.astype(str))
