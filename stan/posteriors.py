"""The posterior from Stan's sampler against the one from the package's."""

from tempfile import TemporaryDirectory
from typing import Any

import arviz as az
import numpy as np
import pandas as pd
from cmdstanpy import CmdStanModel
from scipy.stats import norm

from oldnew.errors import NotConvergedError
from oldnew.inference.diagnostics import diagnose
from oldnew.inference.fitting import fit_task
from oldnew.inference.task import Sampling, Task
from oldnew.models.layout import Arrays
from stan.cases import population_draws, recognition_data

# The chance that two correct samplers fail the check, over all quantities together.
FALSE_ALARM = 0.005


def sample_both(program: CmdStanModel, task: Task) -> tuple[Arrays, Arrays]:
    """Stan's draws and the package's. Monte Carlo errors mean nothing unless both converged."""
    with TemporaryDirectory() as folder:
        options: dict[str, Any] = {
            "iter_warmup": 500,
            "adapt_delta": 0.9,
            "show_progress": False,
            "output_dir": folder,
        }
        fit = program.sample(recognition_data(task), seed=task.sampling.seed, **options)
        draws = population_draws(task, fit)
        found = diagnose(task.structure, draws, fit.method_variables()["divergent__"].T)
    if problems := found.problems(Sampling.at("draft")):
        raise NotConvergedError(f"Stan did not converge: {'; '.join(problems)}.")
    return draws, dict(fit_task(task).parameters())


def differences(first: Arrays, second: Arrays) -> pd.DataFrame:
    """Each quantity's mean and variance under both samplers, and their difference in Monte Carlo errors, `z`."""
    rows = []
    for name, values in first.items():
        for element in np.ndindex(values.shape[2:]):
            pair = [draws[name][:, :, *element] for draws in (first, second)]
            if max(map(np.ptp, pair)) < 1e-9 or (name == "correlation" and element[0] < element[1]):
                continue
            squares = [(draws - draws.mean()) ** 2 for draws in pair]
            for statistic, terms in (("mean", pair), ("variance", squares)):
                one, other = map(np.mean, terms)
                error = np.hypot(*(az.mcse(draws).item() for draws in terms))
                rows.append((f"{name}{list(element)}", statistic, one, other, (one - other) / error))
    return pd.DataFrame(rows, columns=["quantity", "statistic", "first", "second", "z"])


def largest_allowed(comparisons: int) -> float:
    """The Bonferroni bound on |z|."""
    return float(norm.isf(FALSE_ALARM / 2 / comparisons))
