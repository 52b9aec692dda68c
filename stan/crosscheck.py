"""What `make crosscheck` runs: PyMC's log densities against Stan's, and then the 2HT posteriors."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click
import numpy as np
import pandas as pd

# Run as a script, this file does not find its own package.
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from oldnew.data.counts import Counts
from oldnew.data.plan import plan_counts
from oldnew.errors import OldnewError
from oldnew.inference.task import Sampling, Task
from oldnew.models.estimates import PAPER_CATEGORIES, PAPER_DESIGN, paper_parameters
from oldnew.models.layout import Layout
from oldnew.models.learning import learning_schedule, simulate_expectancy
from oldnew.models.simulation import simulate_counts
from oldnew.models.structure import Structure
from stan.cases import PROGRAMS, paper_model
from stan.default_models import CASES
from stan.densities import POINTS, default_densities, discrepancy, learning_densities, recognition_densities
from stan.posteriors import differences, largest_allowed, sample_both
from stan.programs import SOURCES, compiled, require_cmdstan

MODELS = (*PROGRAMS, "learning", *CASES)
# Rounding and the numerical Jacobian stay well under this. A prior that is changed by 1% exceeds it.
TOLERANCE = 1e-5
# Both add up to a multiple of 16, so that the package adds no padding, which Stan would lack.
FEW, MORE = (3, 4, 4, 5), (12, 16, 16, 20)


@click.command()
@click.argument("models", nargs=-1, type=click.Choice(MODELS))
@click.option("--density-only", is_flag=True, help="Sample nothing.")
@click.option("--seed", type=click.IntRange(0), default=1)
@click.option("--programs", type=click.Path(exists=True, file_okay=False, path_type=Path), default=SOURCES)
def main(models: tuple[str, ...], density_only: bool, seed: int, programs: Path) -> None:
    """Check the MODELS, by default all, against the Stan programs, on simulated data."""
    try:
        require_cmdstan()
        click.echo(
            f"Log densities at {POINTS} random points; they may depart from a constant gap by {TOLERANCE:g}."
        )
        agree = [
            _report(label, discrepancy(table) < TOLERANCE, f"departs by {discrepancy(table):.1e}")
            for name in models or MODELS
            for label, table in _densities(name, programs, np.random.default_rng(seed))
        ]
        if all(agree) and not density_only and "2ht" in (models or MODELS):
            agree.append(_posteriors_agree(programs, seed))
    except OldnewError as error:
        sys.exit(f"Error: {error}")
    if not all(agree):
        sys.exit("Stan and PyMC disagree.")
    click.echo("Stan and PyMC agree.")


def _densities(name: str, programs: Path, rng: np.random.Generator) -> Iterator[tuple[str, pd.DataFrame]]:
    if name in CASES:
        source, make_case = CASES[name]
        yield name, default_densities(compiled(source, programs).model, make_case(rng), rng)
        return
    program = compiled(PROGRAMS.get(name, "rescorla_wagner"), programs).model
    counts = _simulate(FEW, rng)
    people = counts.participants.index
    if name == "learning":
        schedule = learning_schedule(
            people, {"CS-": 0, "CS+": 2 / 3}, n_trials=30, seed=int(rng.integers(2**31))
        )
        trials = simulate_expectancy(schedule, pd.Series(0.2, people), seed=int(rng.integers(2**31)))
        trials["expected"] = trials["expected"].mask(rng.random(len(trials)) < 0.05)
        for missed in ("wrong", "omit"):
            yield f"learning, missed: {missed}", learning_densities(program, trials, missed, rng)
    elif name == "gp":
        for size in (1, 2):
            task = Task(
                paper_model(name), counts, covariates=pd.DataFrame(rng.random((len(people), size)), people)
            )
            yield f"gp, covariates: {size}", recognition_densities(program, task, rng)
    else:
        yield name, recognition_densities(program, Task(paper_model(name), counts), rng)


def _posteriors_agree(programs: Path, seed: int) -> bool:
    click.echo(f"Posterior means and variances for {sum(MORE)} participants, in Monte Carlo errors.")
    sampling = replace(Sampling.at("standard", seed=seed), scored_draws=0)
    task = Task(paper_model("2ht"), _simulate(MORE, np.random.default_rng(seed)), sampling)
    table = differences(*sample_both(compiled(PROGRAMS["2ht"], programs).model, task))
    z, limit = table["z"].abs(), largest_allowed(len(table))
    worst = table.loc[z.idxmax()]
    return _report(
        "2ht",
        bool((z < limit).all()),
        f"{len(z)} differences, root mean square {np.sqrt((z**2).mean()):.2f}; "
        f"largest {z.max():.2f} ({worst['statistic']} of {worst['quantity']}), allowed {limit:.2f}",
    )


def _simulate(study_sizes: tuple[int, ...], rng: np.random.Generator) -> Counts:
    """The paper's design, with a few trials missing so that cells are unequal."""
    plan = plan_counts(PAPER_DESIGN, study_sizes, categories=PAPER_CATEGORIES)
    plan = replace(plan, n=rng.binomial(plan.n, 0.95))
    model = paper_model("2ht").for_data(plan)
    return simulate_counts(
        Layout.of(Structure.of(model, plan), plan), plan, paper_parameters(model) or {}, rng
    )


def _report(label: str, passed: bool, detail: str) -> bool:
    click.echo(f"  {'ok' if passed else 'FAILED':6}  {label:24}  {detail}")
    return passed


if __name__ == "__main__":
    main()
