"""How often a planned study finds what is there, by simulating it and analysing each simulation."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import ndtri

from oldnew.data.counts import Counts
from oldnew.errors import InputError
from oldnew.inference.fit import Fit
from oldnew.inference.runner import Runner
from oldnew.inference.task import Sampling, Task
from oldnew.models.model import Model
from oldnew.models.parameters import Parameters
from oldnew.models.structure import Structure
from oldnew.results.decisions import USUAL, Rules
from oldnew.results.estimates import INTERVAL, hdi
from oldnew.results.judging import ROUNDING, compared
from oldnew.results.rows import memory_rows, term_rows
from oldnew.results.scenario import Scenario
from oldnew.results.subgroups.evidence import weigh_subgroups

MAX_STUDIES = 20_000
GRID = ["participants", "trials"]
FOUND, SETTLED, CONVERGED, RIGHT = "effect found", "size settled", "converged", "subgroup test right"
COVERAGE, ERROR, INDIVIDUALS = "interval covers truth", "absolute error", "individuals recovered"
RATES = (CONVERGED, FOUND, SETTLED, COVERAGE, RIGHT)


class Study(NamedTuple):
    """`weights` are each participant's true ones, and `seed` is for the analysis."""

    participants: int
    trials: int
    counts: Counts
    weights: NDArray[np.float64]
    seed: int


class Quantity(NamedTuple):
    """Its `values` in the population, its ROPE if it is an effect, and its `row` over a person's weights if any."""

    values: np.ndarray
    rope: float | None
    row: np.ndarray | None


def simulate_grid(
    scenario: Scenario,
    participants: Sequence[int],
    trials: Sequence[int],
    replicates: int,
    seed: int,
    new_trials: int | None = None,
) -> Iterator[Study]:
    """A study does not depend on the rest of the grid."""
    if replicates < 2 or not 0 < len(participants) * len(trials) * replicates <= MAX_STUDIES:
        raise InputError(
            f"Give participants, trials and at least 2 replicates, for at most {MAX_STUDIES:,} studies in all."
        )
    for size, length, number in product(sorted(set(participants)), sorted(set(trials)), range(replicates)):
        rng = np.random.default_rng([seed, int(abs(size)), int(abs(length)), number])
        counts, weights = scenario.simulate(size, length, rng, new_trials=new_trials)
        yield Study(size, length, counts, weights, int(rng.integers(2**31)))


def effect_power(
    scenario: Scenario, model: Model, studies: Sequence[Study], runner: Runner, rules: Rules = USUAL
) -> pd.DataFrame:
    """How the grand mean of memory and each effect on it fare, but for those of phase.

    A fit that does not converge finds and settles nothing, and is left out of the measures of recovery.
    """
    tasks = [
        Task(model, each.counts, replace(Sampling.replicate(seed=each.seed), scored_draws=0))
        for each in studies
    ]
    truths = _quantities(scenario.structure, scenario.parameters, rules)
    outcomes = {
        index: list(_outcomes(truths, fit, studies[index].weights, rules))
        for index, fit in runner.stream(tasks, label="Simulated studies")
    }
    return _average([(*studies[index][:2], *row) for index in sorted(outcomes) for row in outcomes[index]])


def subgroup_power(
    scenario: Scenario, model: Model, studies: Sequence[Study], runner: Runner
) -> pd.DataFrame:
    """How often the subgroup test gives the true verdict; `undecided` is not one."""
    tasks = [(Task(model, each.counts, Sampling.replicate(seed=each.seed)),) for each in studies]
    verdicts = runner.map(_verdict, tasks, label="Testing for subgroups")
    truth = "two groups" if scenario.has_subgroups else "one population"
    return _average(
        [(*each[:2], RIGHT, "", float(said == truth)) for each, said in zip(studies, verdicts, strict=True)]
    )


def _verdict(task: Task) -> str:
    return weigh_subgroups(task, Runner(workers=1, progress=False), precise=False).verdict


def _quantities(structure: Structure, given: Parameters, rules: Rules) -> dict[str, Quantity]:
    mean, found = (given["share"][..., None] * given["mean"]).sum(axis=-2), {}
    for label, (name, factor, row) in memory_rows(structure).query("factor != 'phase'").iterrows():
        rope = rules.rope_of(structure.parameters[name]) if factor else None
        found[str(label)] = Quantity(mean @ row, rope, row)
    within = {factor.name for factor in structure.design.within}
    for parameter, term, contrasts, rows, slopes in term_rows(structure):
        among_the_rows = set(term) <= within and (len(term) == 1 or set(term) == {"phase", "condition"})
        if parameter.profile and not among_the_rows:
            values = compared(structure, given, parameter.name, rows, slopes)
            rope = rules.rope_of(parameter) / structure.sd_of(slopes)
            prefix = "" if parameter.name == "memory" else f"{parameter.name}: "
            for place, contrast in enumerate(contrasts):
                found[f"{prefix}{':'.join(term)}, {contrast}"] = Quantity(values[..., place], rope, None)
    return found


def _outcomes(
    truths: dict[str, Quantity], fit: Fit, own: NDArray[np.float64], rules: Rules
) -> Iterator[tuple[str, str, float]]:
    yield CONVERGED, "", float(fit.converged)
    if not fit.converged:
        effects = [name for name, truth in truths.items() if truth.rope]
        yield from ((measure, name, 0.0) for name in effects for measure in (FOUND, SETTLED))
        return
    people = fit.participants["weights"].to_numpy().mean(axis=(0, 1))
    for name, (draws, rope, row) in _quantities(fit.structure, fit.parameters(), rules).items():
        truth, true_row = float(truths[name].values), truths[name].row
        lower, upper = hdi(draws.ravel(), rules.interval)
        if rope:
            # Where there is no effect, either direction is a false alarm.
            yield FOUND, name, float((lower > 0 and truth > -ROUNDING) or (upper < 0 and truth < ROUNDING))
            yield SETTLED, name, float(_side(lower, rope) == _side(truth, rope) == _side(upper, rope))
        yield COVERAGE, name, float(lower <= truth <= upper)
        yield ERROR, name, abs(draws.mean() - truth)
        if true_row is not None and np.ptp(own @ true_row) > 1e-6:
            yield INDIVIDUALS, name, np.corrcoef(people @ row, own @ true_row)[0, 1]


def _side(value: float | np.ndarray, rope: float) -> int:
    """Below, inside or above the ROPE."""
    return int(value > rope) - int(value < -rope)


def _average(rows: list[tuple[Any, ...]]) -> pd.DataFrame:
    labels = [*GRID, "measure", "quantity"]
    outcomes = pd.DataFrame(rows, columns=[*labels, "value"]).groupby(labels, sort=False)["value"]
    table = outcomes.agg(value="mean", mcse="sem", n="size").reset_index()
    # Agresti and Coull's adjustment, so that a rate of 0 or 1 does not look certain.
    rates = table[table["measure"].isin(RATES)]
    adjusted = (rates["value"] * rates["n"] + 2) / (rates["n"] + 4)
    table.loc[rates.index, "mcse"] = np.sqrt(adjusted * (1 - adjusted) / (rates["n"] + 4))
    return table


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
    needed = variance_of_one * (ndtri([(1 + INTERVAL) / 2, chance]).sum() / distance) ** 2
    return int(float(f"{needed:.2g}"))
