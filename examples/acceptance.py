"""Take each published data set from its files to a report, and check the numbers against reference figures.

The references were computed apart from this package: by the data's authors, or by a separate NumPyro fit.
"""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
import pandas as pd

import oldnew
from oldnew.data.description import read_toml
from oldnew.results.summary import summarise

EXAMPLES = Path(__file__).resolve().parent
ROOT = EXAMPLES.parent


class Check(NamedTuple):
    what: str
    reference: Sequence[float]
    found: Sequence[float]
    tolerance: float | Sequence[float]

    @property
    def passed(self) -> bool:
        same_size = len(self.found) == len(self.reference)
        return same_size and bool((abs(np.subtract(self.found, self.reference)) <= self.tolerance).all())


@dataclass(frozen=True)
class Run:
    """One data set, and the folder of its report."""

    data: Path
    description: Path
    out: Path
    depth: str

    def report(self, *options: str | Path) -> None:
        command = [Path(sys.executable).with_name("oldnew"), "report", self.data, "--out", self.out]
        settings = ["--description", self.description, "--preset", "paper", "--depth", self.depth]
        subprocess.run([*command, *settings, *options], check=True)

    def table(self, name: str) -> pd.DataFrame:
        return pd.read_csv(self.out / "results" / f"{name}.csv")

    def rates(self, reference: Sequence[float]) -> Check:
        return Check(
            "mean rates",
            reference,
            self.table("rates").groupby(CELL, sort=False, dropna=False)["rate"].mean().tolist(),
            5e-5,
        )

    def paired_t(self, reference: Sequence[float]) -> Check:
        return Check("paired t", reference, self.table("paired")["t"].tolist(), 5e-4)

    def estimates(self, quantity: str, reference: Sequence[float]) -> Check:
        return estimates(quantity, reference, summarise(oldnew.load(self.out)).query("quantity == @quantity"))


CELL = ["status", "phase", "condition"]


def estimates(what: str, reference: Sequence[float], rows: pd.DataFrame) -> Check:
    """Within the rounding of two decimals, plus a quarter of a posterior SD."""
    return Check(what, reference, rows["mean"].tolist(), (0.005 + rows["sd"] / 4).tolist())


def confcontr(run: Run) -> Iterator[Check]:
    run.report("--model", "sdt")
    yield run.estimates("sensitivity", [1.06])
    yield run.estimates("criterion", [0.65])


def haaf(run: Run) -> Iterator[Check]:
    run.report()
    yield run.rates([0.6502, 0.6447, 0.3114, 0.2188])


def hennings(run: Run) -> Iterator[Check]:
    scr = run.out.with_name("hennings2021-scr.csv")
    subprocess.run([sys.executable, EXAMPLES / "hennings2021_scr.py", run.data, scr], check=True)
    run.report("--covariates", scr)
    yield Check("learning rates", [48], [run.table("learning-rates")["learning_rate"].count()], 0)
    yield Check("covariates with curves", [2], [run.table("changes")["covariate"].nunique()], 0)
    yield Check(
        "interactions with group", [3], [(run.table("groups")["quantity"] == "condition_effect").sum()], 0
    )

    # The references pool the two groups.
    pooled = read_toml(run.description)
    del pooled["groups"], pooled["columns"]["group"], pooled["values"]["group"], pooled["expectancy"]
    cuts = {1: [0.28, 1.04, 0.48], 2: [0.01, 1.03, 0.31]}
    answers = ["DO", "MO", "MN", "DN"]
    for cut, reference in cuts.items():
        pooled["values"]["response"] = {"old": answers[:cut], "new": answers[cut:]}
        fit = oldnew.fit(run.data, description=pooled, preset="paper", depth=run.depth)
        effects = summarise(fit).query("quantity == 'condition_effect'")
        yield estimates(f"condition_effect, {'+'.join(answers[:cut])} as old", reference, effects)


def liu(rates: Sequence[float]) -> Callable[[Run], Iterator[Check]]:
    def checks(run: Run) -> Iterator[Check]:
        run.report()
        yield run.rates(rates)

    return checks


def sukumaran(t: Sequence[float], effects: Sequence[float]) -> Callable[[Run], Iterator[Check]]:
    def checks(run: Run) -> Iterator[Check]:
        run.report()
        yield run.paired_t(t)
        yield run.estimates("condition_effect", effects)

    return checks


def kalbe_schwabe(run: Run) -> Iterator[Check]:
    run.report()
    published = pd.read_csv(ROOT / "data" / "published.csv", index_col="id")
    yield run.estimates(
        "odds_ratio", [published.loc[f"2ht.{phase}.effect", "value"] for phase in ("pre", "cond", "post")]
    )


CASES = {
    "confcontr": confcontr,
    "haaf2021": haaf,
    "hennings2021": hennings,
    "liu2024-aud": liu([0.6177, 0.6223, 0.5850, 0.3325]),
    "liu2024-img": liu([0.7865, 0.7231, 0.7272, 0.1885]),
    "sukumaran2023-x1a": sukumaran([1.848, 1.122, 2.305], [0.14, 0.08, 0.23]),
    "sukumaran2023-x2a": sukumaran([-3.383, -2.239], [-0.34, -0.13]),
    "kalbe-schwabe": kalbe_schwabe,
}


def run_of(name: str, data: Path, out: Path, depth: str) -> Run:
    if name == "kalbe-schwabe":
        return Run(data / name, ROOT / "analysis" / "oldnew" / "paper" / f"{name}.toml", out / name, depth)
    return Run(data / name.split("-")[0], EXAMPLES / f"{name}.toml", out / name, depth)


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(CASES)))
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=ROOT.parent / "shared" / "data",
    help="Holds a folder for each data set. Default: ../shared/data.",
)
@click.option("--out", type=click.Path(path_type=Path), default=ROOT / "_build" / "acceptance")
@click.option("--depth", type=click.Choice(["draft", "standard", "paper"]), default="standard")
def main(names: tuple[str, ...], data: Path, out: Path, depth: str) -> None:
    out.mkdir(parents=True, exist_ok=True)
    failed = []
    for name in names or CASES:
        started = time.monotonic()
        try:
            for check in CASES[name](run_of(name, data, out, depth)):
                found, reference = (
                    " ".join(f"{value:.4g}" for value in values) for values in (check.found, check.reference)
                )
                click.echo(
                    f"{'ok  ' if check.passed else 'FAIL'} {name}: {check.what} {found} (reference {reference})"
                )
                failed += [name] * (not check.passed)
        except (subprocess.CalledProcessError, oldnew.OldnewError, FileNotFoundError) as error:
            click.echo(f"FAIL {name}: {error}")
            failed.append(name)
        click.echo(f"     {name} took {time.monotonic() - started:.0f} s")
    if failed:
        raise click.ClickException(f"These failed: {', '.join(dict.fromkeys(failed))}.")


if __name__ == "__main__":
    main()
