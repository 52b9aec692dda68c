"""Take each published data set from its files to its results, and check them against reference figures.

The references were computed apart from this package: by the data's authors, or with other software.
"""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np
import pandas as pd
from scipy.optimize import minimize

import oldnew
from oldnew.data.description import read_toml
from oldnew.models.families.ratings import unequal_variance
from oldnew.reporting.result import Result
from oldnew.results import classical
from oldnew.results.summary import summarise

EXAMPLES = Path(__file__).resolve().parent
ROOT = EXAMPLES.parent
# Beyond rounding, an estimate may be so many posterior SDs from one of the same model, and of one with other priors.
SAME_MODEL, OTHER_PRIORS = 0.25, 0.5


class Check(NamedTuple):
    what: str
    reference: Any
    found: Any
    tolerance: Any

    @property
    def passed(self) -> bool:
        same_size = np.size(self.found) == np.size(self.reference)
        return same_size and bool((abs(np.subtract(self.found, self.reference)) <= self.tolerance).all())

    def __str__(self) -> str:
        found, reference, tolerance = (
            " ".join(f"{value:.5g}" for value in np.ravel(each))
            for each in (self.found, self.reference, np.round(np.asarray(self.tolerance), 5))
        )
        return f"{self.what} {found} (reference {reference}; within {tolerance})"


@dataclass(frozen=True)
class Run:
    """One data set, and the folder of its results."""

    data: Path
    description: Path
    out: Path
    depth: str

    def command(self, name: str, *options: str | Path) -> Result:
        program: list[str | Path] = [
            Path(sys.executable).with_name("oldnew"),
            name,
            self.data,
            "--out",
            self.out,
        ]
        settings: list[str | Path] = ["--description", self.description, "--depth", self.depth]
        subprocess.run([*program, *settings, *options], check=True, stdout=subprocess.DEVNULL)
        return oldnew.load(self.out)

    def fit(self, **options: Any) -> Result:
        options.setdefault("description", self.description)
        return oldnew.fit(self.data, depth=self.depth, **options)

    def table(self, name: str) -> pd.DataFrame:
        """One of the report's."""
        return pd.read_csv(self.out / "results" / f"{name}.csv")

    def rates(self, hits: Sequence[float], false_alarms: Sequence[float]) -> Check:
        table = self.table("descriptives")
        return Check(
            "mean rates", [hits, false_alarms], [table["hit_rate mean"], table["false_alarm_rate mean"]], 5e-5
        )

    def paired_t(self, reference: Sequence[float]) -> Check:
        return Check("paired t", reference, self.table("paired").query("measure == 'corrected'")["t"], 5e-4)


def estimates(fit: Result, quantity: str, reference: Sequence[float], remark: str = "") -> Check:
    """Of everyone, against the same model's to two decimals."""
    rows = summarise(fit).query("quantity == @quantity and group == ''")
    return Check(quantity + remark, reference, rows["mean"], 0.005 + SAME_MODEL * rows["sd"])


def inside(what: str, value: float, lower: float, upper: float) -> Check:
    return Check(what, (lower + upper) / 2, value, (upper - lower) / 2)


def mean_of(fit: Result, weight: str) -> float:
    return float(fit.posterior["mean"].sel(weight=weight).mean())


def confcontr(run: Run) -> Iterator[Check]:
    fit = run.command("report", "--model", "sdt", "--preset", "paper")
    yield Check("hits and false alarms", [945, 429], fit.counts.n_old.sum(axis=0), 0)
    yield estimates(fit, "sensitivity", [1.06])
    yield estimates(fit, "criterion", [0.65])


def haaf(run: Run) -> Iterator[Check]:
    run.command("report", "--preset", "paper")
    yield run.rates([0.6502, 0.6447], [0.3114, 0.2188])


def hennings(run: Run) -> Iterator[Check]:
    scr = run.out.with_name("hennings2021-scr.csv")
    subprocess.run([sys.executable, EXAMPLES / "hennings2021_scr.py", run.data, scr], check=True)
    run.command("report", "--preset", "paper", "--covariates", scr)
    yield Check("learning rates", 48, run.table("learning-rates")["learning_rate"].count(), 0)
    yield Check("covariates with curves", 2, run.table("changes")["covariate"].nunique(), 0)

    # The references pool the two groups.
    pooled = read_toml(run.description)
    del pooled["groups"], pooled["columns"]["group"], pooled["values"]["group"], pooled["expectancy"]
    answers = ["DO", "MO", "MN", "DN"]
    for cut, reference in {1: [0.28, 1.04, 0.48], 2: [0.01, 1.03, 0.31]}.items():
        pooled["values"]["response"] = {"old": answers[:cut], "new": answers[cut:]}
        fit = run.fit(description=pooled, preset="paper")
        yield estimates(fit, "condition_effect", reference, f", with {' and '.join(answers[:cut])} as old,")
    pooled["values"]["response"] = {"old": answers[:1], "new": [*answers[1:], ""]}
    tests = classical.paired_tests(oldnew.read(run.data, description=pooled).counts)
    yield Check("paired t, with missed answers as new,", [2.675, 5.468, 2.869], tests["t"], 5e-4)


def liu(hits: Sequence[float], false_alarms: float) -> Callable[[Run], Iterator[Check]]:
    def checks(run: Run) -> Iterator[Check]:
        run.command("report", "--preset", "paper")
        yield run.rates(hits, [false_alarms] * len(hits))

    return checks


def sukumaran(t: Sequence[float], effects: Sequence[float]) -> Callable[[Run], Iterator[Check]]:
    def checks(run: Run) -> Iterator[Check]:
        fit = run.command("report", "--preset", "paper")
        yield run.paired_t(t)
        yield estimates(fit, "condition_effect", effects)

    return checks


def kalbe_schwabe(run: Run) -> Iterator[Check]:
    published = pd.read_csv(ROOT / "data" / "published.csv", index_col="id")["value"]
    ratios = [published[f"2ht.{phase}.effect"] for phase in ("pre", "cond", "post")]
    yield estimates(run.command("report", "--preset", "paper"), "odds_ratio", ratios)


def koen(run: Run) -> Iterator[Check]:
    fit = run.command("report")
    totals = [[363, 600, 678, 547, 774, 4238], [1439, 1678, 1437, 684, 667, 1295]]
    yield Check("answers", totals, fit.counts.answers.sum(axis=0), 0)
    # Vuorre (2025) lets a person's criteria shift only together, so only his 95% intervals apply.
    yield inside("d′ of old/new answers", mean_of(run.fit(model="sdt"), "memory"), 1.04, 1.29)
    yield inside("d′ under equal variance", mean_of(run.fit(model="evsd"), "memory"), 0.98, 1.26)
    yield inside("old mean", mean_of(fit, "memory"), 1.33, 1.94)
    yield inside("log of the old SD", mean_of(fit, "old_sd"), 0.10, 0.45)
    draws = fit.posterior["mean"].sel(weight=["memory", "old_sd"]).to_numpy().reshape(-1, 2)
    yield Check(
        "both, against textbook PyMC,", [1.43, 0.29], draws.mean(0), 0.005 + OTHER_PRIORS * draws.std(0)
    )

    # The example of the package roc-face. The reference is from the same likelihood, written in R for `optim`.
    one_roc = {"old": [93, 144, 172, 226, 248, 505], "new": [397, 551, 523, 304, 185, 115]}

    def deviance(at: np.ndarray) -> float:
        chances = {status: unequal_variance(status, at[0], at[1], at[2], list(at[3:])) for status in one_roc}
        return -float(np.sum([one_roc[status] @ np.log(chances[status]) for status in one_roc]))

    best = minimize(deviance, [1, 0.5, 0, -0.7, -0.7, -0.7, -0.7]).x
    yield Check("the likeliest old mean and SD of one ROC", [1.183, 1.337], [best[0], np.exp(best[2])], 1e-3)


def singmann(run: Run) -> Iterator[Check]:
    """Against mptstan's medians."""
    fit = run.command("report", "--model", EXAMPLES / "singmann2013.eqn")
    medians = {"Dn": [0.435, 0.183], "Do": [0.558, 0.549], "g1": [0.081, 0.099], "g2": [0.307, 0.405]}
    compared = {name: (reference, fit.draws(name).sel(group=""), 5e-4) for name, reference in medians.items()}
    compared["SDs over people"] = (
        [0.77, 0.56, 1.07, 0.54],
        fit.posterior["sd"].sel(weight=list(medians)),
        5e-3,
    )
    compared["SDs over faces"] = (
        [0.87, 0.43, 0.06, 0.42],
        fit.posterior["item_sd"].sel(item_part=list(medians)),
        5e-3,
    )
    for what, (reference, draws, rounding) in compared.items():
        over = ["chain", "draw"]
        yield Check(
            what,
            reference,
            draws.median(over).to_numpy(),
            rounding + OTHER_PRIORS * draws.std(over).to_numpy(),
        )


def arnold(run: Run) -> Iterator[Check]:
    """Against Table 1 of Heck, Arnold and Arnold (2018), which has the retrieval group alone."""
    tree, equal = EXAMPLES / "arnold2013.eqn", ["D1=D2=D3", "d1=d2", "a=g"]
    run.command("report", "--model", tree, *(f"--equal={each}" for each in equal))
    retrieval = read_toml(run.description) | {"groups": ["retrieval"], "keep": {"group": "retrieval"}}
    means = (
        run.fit(description=retrieval, model=tree, equal=equal).summary().groupby("quantity")["mean"].first()
    )
    published = {"a": (0.714, 0.056), "b": (0.523, 0.036), "d1": (0.378, 0.095), "D1": (0.329, 0.041)}
    for name, (mean, sd) in published.items():
        # Source memory depends much on the priors.
        yield Check(name, mean, means[f"{name}_over_people"], sd * (1 if name == "d1" else OTHER_PRIORS))


def pratte(run: Run) -> Iterator[Check]:
    """No estimates are published. It is the large case, which must converge with item effects."""
    fit = run.command("fit", "--items")
    totals = [[1823, 3470, 2724, 2752, 4001, 8471], [6282, 6973, 4096, 2513, 2100, 1290]]
    yield Check("answers", totals, fit.counts.answers.sum(axis=0), 0)
    yield Check("people and items", [97, 480], [len(fit.counts), len(fit.layout.items)], 0)


def quent(run: Run) -> Iterator[Check]:
    fit = run.command("report")
    yield run.rates([0.4327, 0.6375, 0.4620, 0.6236], [0.3148, 0.3148, 0.3472, 0.3472])
    # The paper's Bayes factor is one-sided and from another model, so only its direction carries over.
    bf01 = fit.effects().query("parameter == 'memory' and term == 'group'")["bf01"].item()
    yield inside("the probability of no effect of novelty, at even prior odds,", bf01 / (1 + bf01), 0.5, 1)


CASES = {
    "confcontr": confcontr,
    "haaf2021": haaf,
    "hennings2021": hennings,
    "liu2024-aud": liu([0.6177, 0.6223, 0.5850], 0.3325),
    "liu2024-img": liu([0.7865, 0.7231, 0.7272], 0.1885),
    "sukumaran2023-x1a": sukumaran([1.848, 1.122, 2.305], [0.14, 0.08, 0.23]),
    "sukumaran2023-x2a": sukumaran([-3.383, -2.239], [-0.34, -0.13]),
    "kalbe-schwabe": kalbe_schwabe,
    "koen2013": koen,
    "singmann2013": singmann,
    "arnold2013": arnold,
    "pratte2010": pratte,
    "quent2022": quent,
}


def run_of(name: str, data: Path, out: Path, depth: str) -> Run:
    if name == "kalbe-schwabe":
        return Run(data / name, ROOT / "analysis" / "paper" / "data" / f"{name}.toml", out / name, depth)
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
                click.echo(f"{'ok  ' if check.passed else 'FAIL'} {name}: {check}")
                failed += [name] * (not check.passed)
        except (subprocess.CalledProcessError, oldnew.OldnewError, FileNotFoundError) as error:
            click.echo(f"FAIL {name}: {error}")
            failed.append(name)
        click.echo(f"     {name} took {time.monotonic() - started:.0f} s")
    if failed:
        raise click.ClickException(f"These failed: {', '.join(dict.fromkeys(failed))}.")


if __name__ == "__main__":
    main()
