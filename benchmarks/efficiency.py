"""The lowest bulk ESS per CPU second, of the package's sampler and of two textbook baselines."""

from collections.abc import Iterator, Sequence

import click
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.samplers import Sampled, with_nutpie, with_oldnew, with_stan
from oldnew.errors import OldnewError
from oldnew.inference.diagnostics import diagnose
from oldnew.inference.task import Task
from paper.edition import Edition
from paper.analyses.fits import reproduction_tasks
from stan.programs import require_cmdstan

TARGET_RATIOS = {"2ht": 20, "1ht": 20, "sdt": 20, "mixture": 10, "gp": 10}


def measure(edition: Edition, models: Sequence[str], *, chains: int, draws: int) -> Iterator[pd.DataFrame]:
    """A table for each model, with a row for each sampler. `chains` and `draws` are Stan's."""
    has_stan, tasks = _has_stan(), reproduction_tasks(edition)
    for name in models:
        task = tasks["gp-learning" if name == "gp" else name]
        with threadpool_limits(1):
            rows = {"oldnew": _row(task, with_oldnew(task))}
            if has_stan:
                rows["Stan"] = _row(task, with_stan(task, name, chains=chains, draws=draws))
            # The ratios rest on nutpie's ESS, and its draws are cheap.
            rows["nutpie"] = _row(task, with_nutpie(task, chains=2 * chains, draws=2 * draws))
        table = with_ratios(pd.DataFrame.from_dict(rows, orient="index").rename_axis("sampler"))
        table.loc["oldnew", "target"] = TARGET_RATIOS[name]
        data = "simulated" if edition.source.simulated else "real"
        yield pd.concat({(data, name): table}, names=["data", "model"]).reset_index()


def with_ratios(table: pd.DataFrame) -> pd.DataFrame:
    """Each sampler's rate, and that rate over the faster baseline's."""
    rate = table["ess"] / table["seconds"]
    return table.assign(ess_per_second=rate, ratio=rate / rate.drop("oldnew").max())


def _row(task: Task, sampled: Sampled) -> dict[str, object]:
    found = diagnose(task, sampled.draws, sampled.diverging)
    return {
        "chains": found.chains,
        "draws": found.draws,
        "gradients": sampled.gradients.mean(),
        "divergences": found.divergences,
        "r_hat": found.r_hat,
        "slowest": found.slowest,
        "compile_seconds": sampled.compile_seconds,
        "seconds": sampled.seconds,
        "ess": found.ess_bulk,
    }


def _has_stan() -> bool:
    try:
        require_cmdstan()
    except OldnewError:
        click.echo("No CmdStan was found, so nutpie is the only baseline. See docs/crosscheck.md.", err=True)
        return False
    return True
