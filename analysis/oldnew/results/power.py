"""How often a planned study finds what is there, by simulating it and analysing each simulation."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import arviz as az
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import norm

from oldnew.data.counts import Counts
from oldnew.errors import InputError
from oldnew.inference.fit import Fit
from oldnew.inference.runner import Runner
from oldnew.inference.task import Sampling, Task
from oldnew.models.model import Model
from oldnew.results.decisions import decide
from oldnew.results.estimates import DRAW, INTERVAL
from oldnew.results.populations import compare_populations
from oldnew.results.scenario import Scenario
from oldnew.results.subgroups import judge_each

MAX_STUDIES = 20_000
GRID = ["participants", "trials"]
FOUND, SETTLED, CONVERGED, RIGHT = "effect found", "size settled", "converged", "subgroup test right"
COVERAGE, ERROR, INDIVIDUALS = "interval covers truth", "absolute error", "individuals recovered"
RATES = (CONVERGED, FOUND, SETTLED, COVERAGE, RIGHT)


def simulate_grid(
    scenario: Scenario,
    participants: Sequence[int],
    trials: Sequence[int],
    replicates: int,
    seed: int,
    new_trials: int | None = None,
) -> Iterator[tuple[int, int, Counts, NDArray[np.float64], int]]:
    """Each study's size, counts, true weights and seed. These do not depend on the rest of the grid."""
    if not 2 <= replicates <= MAX_STUDIES / max(len(participants) * len(trials), 1) or not (
        participants and trials
    ):
        raise InputError(
            f"Give participants, trials and at least 2 replicates, for at most {MAX_STUDIES:,} studies in all."
        )
    for size, length, number in product(sorted(set(participants)), sorted(set(trials)), range(replicates)):
        rng = np.random.default_rng([seed, abs(size), abs(length), number])
        yield (
            size,
            length,
            *scenario.simulate(size, length, rng, new_trials=new_trials),
            int(rng.integers(2**31)),
        )


def effect_power(
    scenario: Scenario, model: Model, studies: Sequence[tuple[Any, ...]], runner: Runner
) -> pd.DataFrame:
    """For the studies of `simulate_grid`: how the grand mean of memory and each condition effect fare.

    A fit that does not converge finds and settles nothing, and is left out of the measures of recovery.
    """
    tasks = [
        Task(model, counts, replace(Sampling.replicate(seed=seed), scored_draws=0))
        for _, _, counts, _, seed in studies
    ]
    outcomes = {
        index: list(_outcomes(scenario, fit, studies[index][3]))
        for index, fit in runner.stream(tasks, label="Simulated studies")
    }
    return _average([(*studies[index][:2], *row) for index in sorted(outcomes) for row in outcomes[index]])


def subgroup_power(
    scenario: Scenario, models: dict[str, Model], studies: Sequence[tuple[Any, ...]], runner: Runner
) -> pd.DataFrame:
    """How often the subgroup test gives the true verdict; `undecided` is not one."""
    datasets = [(counts, seed) for _, _, counts, _, seed in studies]
    if scenario.has_subgroups:
        right = [comparison.two_groups for comparison in compare_populations(datasets, models, runner)]
    else:
        right = [evidence.verdict == "one population" for evidence in judge_each(datasets, models, runner)]
    return _average(
        [(*study[:2], RIGHT, "", float(outcome)) for study, outcome in zip(studies, right, strict=True)]
    )


def _outcomes(scenario: Scenario, fit: Fit, own: NDArray[np.float64]) -> Iterator[tuple[str, str, float]]:
    yield CONVERGED, "", float(fit.converged)
    for position, weight in enumerate(scenario.design.weights.itertuples()):
        if weight.part != "memory" or weight.kind == "phase":
            continue
        name, truth, rope = weight.Index, scenario.mean[position], fit.model.scale.rope
        if not fit.converged:
            yield from ((measure, name, 0.0) for measure in (FOUND, SETTLED) if weight.kind == "condition")
            continue
        draws = fit.posterior["mean"].to_numpy()[..., position].ravel()
        lower, upper = az.hdi(draws, INTERVAL)
        if weight.kind == "condition":
            decision = decide({"lower": lower, "upper": upper, "pr_rope": np.mean(abs(draws) < rope)}, rope)
            # Where there is no effect, either direction is a false alarm.
            found = decision.sign != 0 and decision.sign * truth > -1e-9
            inside = -rope < lower and upper < rope
            yield FOUND, name, float(found)
            yield (
                SETTLED,
                name,
                float(found and decision.strength == "clear" if abs(truth) > rope else inside),
            )
        yield COVERAGE, name, float(lower <= truth <= upper)
        yield ERROR, name, abs(draws.mean() - truth)
        if np.ptp(own[:, position]) > 1e-6:
            estimates = fit.participants["weights"].isel(weight=position).mean(DRAW)
            yield INDIVIDUALS, name, np.corrcoef(estimates, own[:, position])[0, 1]


def _average(rows: list[tuple[Any, ...]]) -> pd.DataFrame:
    outcomes = pd.DataFrame(rows, columns=[*GRID, "measure", "quantity", "value"])
    table = (
        outcomes.groupby([*GRID, "measure", "quantity"], sort=False)["value"]
        .agg(value="mean", mcse="sem", n="size")
        .reset_index()
    )
    # Agresti and Coull's adjustment, so that a rate of 0 or 1 does not look certain.
    adjusted = (table["value"] * table["n"] + 2) / (table["n"] + 4)
    return table.assign(
        mcse=table["mcse"].mask(
            table["measure"].isin(RATES), np.sqrt(adjusted * (1 - adjusted) / (table["n"] + 4))
        )
    )


def participants_needed(errors: pd.Series, distance: float, *, chance: float = 0.8) -> int:
    """To two digits, how many it takes for an interval to clear a value that lies `distance` from the truth.

    `errors` are mean absolute errors by number of participants. They are taken to be normal, and to shrink
    with the root of that number.

    Examples
    --------
    >>> participants_needed(pd.Series({100: 0.0798, 400: 0.0399}), 0.244)
    100
    """
    variance_of_one = (errors**2 * errors.index * np.pi / 2).mean()
    needed = variance_of_one * (norm.ppf([(1 + INTERVAL) / 2, chance]).sum() / distance) ** 2
    return int(float(f"{needed:.2g}"))
