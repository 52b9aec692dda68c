"""Membership as the paper takes it, and how it goes with a covariate."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import xarray as xr
from oldnew.reporting.tables import five_number_table

from oldnew.inference.fit import Fit
from oldnew.present.notation import number, percent
from oldnew.results.learning import five_numbers
from paper.analyses.assignment import assignments, membership_draws
from paper.analyses.association import rank_correlation
from paper.analyses.fits import reproduction_tasks
from paper.edition import Edition
from paper.scorecard.ledger import Ledger

FIVE = ("min", "q1", "median", "q3", "max")
BORDERLINE = "It moves when a participant near even odds is put in the other subgroup."
REASSIGNMENTS = 50


def mixture_fit(edition: Edition) -> Fit:
    """The paper's mixture, converged or not: data that hold no two subgroups may well defeat it."""
    return edition.runner.run([reproduction_tasks(edition)["mixture"]])[0]


def paper_membership(fit: Fit) -> xr.DataArray:
    return membership_draws(fit, seed=fit.task.sampling.seed)


def share_table(shares: pd.DataFrame) -> pd.DataFrame:
    """The table of `assigned_shares`, as it reads."""
    studies = shares.groupby("study", observed=True)
    columns = {
        "Participants": studies["n"].sum(),
        "Subgroup 1": studies["n"].first(),
        "Subgroup 2": studies["n"].last(),
        "Share in subgroup 1": studies["share"].first().map(lambda share: number(share, bounded=True)),
        "Confident": (studies["certain"].sum() / studies["n"].sum()).map(percent),
    }
    return pd.DataFrame(columns).rename_axis("Study")


@dataclass(frozen=True)
class Association:
    """Membership against a covariate: the paper's correlation, the bootstrapped one, and five numbers."""

    paper: pd.Series
    bootstrapped: pd.Series
    summary: pd.DataFrame
    summary_mcse: pd.DataFrame

    @classmethod
    def of(cls, fit: Fit, draws: xr.DataArray, covariate: pd.Series) -> "Association":
        paper, bootstrapped = (
            rank_correlation(draws, covariate, bootstrap=bootstrap, seed=fit.task.sampling.seed).iloc[0]
            for bootstrap in (False, True)
        )
        assigned, rng = assignments(fit), np.random.default_rng(fit.task.sampling.seed)
        subgroups = assigned["subgroup"]
        others = [five_numbers(covariate, _reassigned(assigned, rng)) for _ in range(REASSIGNMENTS)]
        summary = five_numbers(covariate, subgroups).reindex(subgroups.cat.categories)
        return cls(
            paper,
            bootstrapped,
            summary.fillna({"n": 0}).astype({"n": int}),
            pd.concat(others).groupby(level=0).std(),
        )

    def table(self, *, bounded: bool) -> pd.DataFrame:
        return five_number_table(self.summary.set_axis(["1", "2"]), "Subgroup", bounded=bounded)

    def record(self, ledger: Ledger, name: str) -> None:
        ledger.estimate(f"membership.r.{name}", self.paper)
        for group, (label, row) in enumerate(self.summary.iterrows(), 1):
            if not row["n"]:
                ledger.no_data(f"{name}.group{group}.", note="Nobody is assigned to this subgroup.")
            for statistic in FIVE if row["n"] else ():
                mcse = self.summary_mcse[statistic][label]
                ledger.value(f"{name}.group{group}.{statistic}", row[statistic], mcse=mcse, cause=BORDERLINE)


def _reassigned(assigned: pd.DataFrame, rng: np.random.Generator) -> pd.Series:
    """The two subgroups as another run might assign them."""
    subgroup = assigned["subgroup"]
    other = subgroup.map(dict(zip(subgroup.cat.categories, subgroup.cat.categories[::-1], strict=True)))
    return subgroup.astype(str).where(rng.random(len(subgroup)) >= assigned["doubt"], other.astype(str))
