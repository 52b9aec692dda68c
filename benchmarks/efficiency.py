"""The lowest bulk ESS per CPU second, of the package's sampler and of two textbook baselines."""

from collections.abc import Iterator, Sequence

import click
import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.cases import CASES
from benchmarks.samplers import Sampled, with_nutpie, with_oldnew, with_stan
from oldnew.errors import OldnewError
from oldnew.inference.diagnostics import diagnose
from oldnew.inference.task import Task
from paper.edition import Edition
from stan.programs import require_cmdstan

IN_STAN = ("2ht", "1ht", "sdt", "mixture", "gp")
# An estimate of the ESS has a relative error of about the root of this over itself.
ESS_NOISE = 12
FITS, FEWEST_CHAINS = 4, 2


def measure(edition: Edition, names: Sequence[str], *, ess: float, minutes: float) -> Iterator[pd.DataFrame]:
    """A table for each case, with a row for each sampler. A baseline runs to this ESS, or for so many CPU minutes."""
    has_stan = _has_stan()
    for name in names:
        task = CASES[name].task(edition)
        with threadpool_limits(1):
            rows = {
                "oldnew": _fits(task, with_oldnew(task)),
                "nutpie": _chains(task, with_nutpie(task), ess, minutes),
            }
            if has_stan and name in IN_STAN:
                # No ratio rests on the slower baseline, so it gets less time.
                rows["Stan"] = _chains(task, with_stan(task, name), ess / 3, minutes)
        table = with_ratios(pd.DataFrame.from_dict(rows, orient="index").rename_axis("sampler"))
        table.loc["oldnew", "target"] = CASES[name].target
        data = "simulated" if edition.source.simulated else "real"
        yield pd.concat({(data, name): table}, names=["data", "case"]).reset_index()


def with_ratios(table: pd.DataFrame) -> pd.DataFrame:
    """Each sampler's rate, that rate over the faster baseline's, and the relative error of that ratio."""
    rate = table["ess"] / table["seconds"]
    baseline = rate.drop("oldnew").idxmax()
    error = np.sqrt(ESS_NOISE / table["ess"] + ESS_NOISE / table["ess"][baseline]).where(
        table.index != baseline
    )
    return table.assign(ess_per_second=rate, ratio=rate / rate[baseline], relative_error=error)


def _fits(task: Task, fits: Iterator[Sampled]) -> dict[str, float]:
    """Several whole fits, each judged on its own, added up."""
    rows = pd.DataFrame([_row(task, [next(fits)]) for _ in range(FITS)])
    added = dict.fromkeys(("draws", "divergences", "seconds", "ess"), "sum")
    return rows.agg(dict.fromkeys(rows, "mean") | added | {"r_hat": "max"}).to_dict()


def _chains(task: Task, chains: Iterator[Sampled], ess: float, minutes: float) -> dict[str, float]:
    done = [next(chains) for _ in range(FEWEST_CHAINS)]
    while (row := _row(task, done))["ess"] < ess and row["seconds"] < 60 * minutes:
        done.append(next(chains))
    return row


def _row(task: Task, parts: list[Sampled]) -> dict[str, float]:
    draws = {name: np.concatenate([part.draws[name] for part in parts]) for name in parts[0].draws}
    found = diagnose(task.structure, draws, np.concatenate([part.diverging for part in parts]))
    return {
        "draws": found.chains * found.draws,
        "gradients": float(np.mean([part.gradients.mean() for part in parts])),
        "divergences": found.divergences,
        "r_hat": found.r_hat,
        "compile_seconds": parts[0].compile_seconds,
        "seconds": sum(part.seconds for part in parts),
        "ess": found.ess_bulk,
    }


def _has_stan() -> bool:
    try:
        require_cmdstan()
    except OldnewError:
        click.echo("No CmdStan was found, so nutpie is the only baseline. See docs/crosscheck.md.", err=True)
        return False
    return True
