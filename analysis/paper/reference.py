"""The committed results of a run on the published data: `update` them from a build, or `check` a build against them."""

import json
import shutil
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import numpy as np
import pandas as pd

from oldnew.data.counts import SCALE
from oldnew.inference.prediction import posterior_means
from oldnew.inference.task import Task
from oldnew.models.estimates import ESTIMATES, PAPER_SCALE, estimates_key
from oldnew.models.model import Model
from oldnew.publish.protocol import RECORDS_FILE
from oldnew.publish.provenance import commit
from oldnew.results.ranking import COMPARED
from paper.edition import ROOT, Edition, open_edition

RESULTS, REFERENCE = ROOT / "_build" / "results", ROOT / "data" / "reference"
COPIED = ("scorecard.csv", "claims.csv", "figures/fig-headline.svg")
# Over some 140 rows, chance alone should fail hardly one run in a thousand.
STANDARD_ERRORS = 4.5


def disagreements(reference: pd.DataFrame, run: pd.DataFrame) -> pd.DataFrame:
    """The rows of two scorecards that differ by more than their Monte Carlo errors.

    A row with no posterior may always differ by less than its last printed digit. Its error comes in rare jumps,
    as when a borderline participant changes sides, and a run may see none of them.
    """
    run = run.reindex(reference.index)
    noise = STANDARD_ERRORS * np.hypot(reference["mcse"], run["mcse"])
    allowed = noise.where(reference["sd"].notna(), np.fmax(noise, 0.99 * 10.0 ** -reference["decimals"]))
    table = pd.DataFrame(
        {"committed": reference["recomputed"], "this run": run["recomputed"], "allowed": allowed}
    )
    agree = (table["this run"] - table["committed"]).abs() <= allowed
    return table[~(agree | table[["committed", "this run"]].isna().all(axis=1))]


def changed_outcomes(reference: pd.DataFrame, run: pd.DataFrame) -> pd.DataFrame:
    """The claims whose outcome differs between two runs, or that one of them lacks."""
    table = pd.DataFrame({"committed": reference["outcome"], "this run": run["outcome"]}).fillna("absent")
    return table[table["committed"] != table["this run"]]


def headlines() -> dict[str, Any]:
    """What the last build's first page recorded: `depth`, `seed`, `published`, `verdict` and `gap_bound`."""
    records = json.loads((RESULTS / RECORDS_FILE).read_text("utf-8"))
    return next(record["value"] for record in records if record["name"] == "headlines")


def shipped_tasks(edition: Edition) -> dict[str, Task]:
    """The fits whose estimates the package ships, by their keys. All have the paper's coding, and no items."""
    ratings = edition.experiment.ratings
    assert ratings is not None
    on_one_scale = ratings.select(ratings.participants[SCALE] == PAPER_SCALE)
    papers = [Model.preset("paper", likelihood=name) for name in ("2ht", "1ht", "sdt")]
    fitted = [(model, edition.counts) for model in (*papers, Model.preset("paper", population="mixture"))]
    for names, counts in ((("2ht", "sdt"), edition.counts), (COMPARED["ratings"], on_one_scale)):
        fitted += [(Model.preset(likelihood=name, coding="paper", items=False), counts) for name in names]
    sampling = edition.side_sampling()
    return {estimates_key(model): edition.task(model, counts, sampling=sampling) for model, counts in fitted}


@click.group()
def main() -> None:
    pass


@main.command()
def check() -> None:
    """Fail if the last build disagrees with the committed one."""
    _require(RESULTS / "scorecard.csv", "Run `make book` on the real data first.")
    _require(REFERENCE / "claims.csv", "Run `make reference-update` first.")
    cards = [pd.read_csv(folder / "scorecard.csv", index_col="id") for folder in (REFERENCE, RESULTS)]
    claims = [pd.read_csv(folder / "claims.csv", index_col="key") for folder in (REFERENCE, RESULTS)]
    ours, theirs = headlines()["verdict"], json.loads((REFERENCE / "run.json").read_text("utf-8"))["verdict"]
    faults = []
    if len(apart := disagreements(*cards)):
        faults.append(
            f"These values differ from the committed ones beyond Monte Carlo error:\n{apart.to_string()}"
        )
    if len(changed := changed_outcomes(*claims)):
        faults.append(f"These claims have another outcome than the committed one:\n{changed.to_string()}")
    if ours != theirs:
        faults.append(f"This run's verdict on subgroups is {ours!r}, and the committed one's is {theirs!r}.")
    if faults:
        sys.exit("\n\n".join(faults))
    click.echo(
        f"All {len(cards[0])} numbers, all {len(claims[0])} claims and the verdict on subgroups agree with the "
        "committed run."
    )


@main.command()
def update() -> None:
    """Copy the last build's scorecard, claims and main figure to data/reference."""
    _require(RESULTS / "scorecard.csv", "Run `make book DEPTH=paper` on the real data first.")
    run = headlines()
    if run["depth"] != "paper" or not run["published"]:
        sys.exit("Error: the committed results come from the published data, at paper depth.")
    stamped = run | {"commit": commit(ROOT)}
    REFERENCE.mkdir(exist_ok=True)
    for name in COPIED:
        shutil.copy(RESULTS / name, REFERENCE)
    (REFERENCE / "run.json").write_text(json.dumps(stamped, indent=2, ensure_ascii=False) + "\n", "utf-8")


@main.command()
@click.option("--data", default=None, help="A copy of the published data.")
def estimates(data: str | None) -> None:
    """Write the population-level estimates that ship in the package, from fits at standard depth."""
    edition = open_edition(data)
    if not edition.source.published:
        sys.exit("Error: the shipped estimates come from the published data. Give DATA=<folder>.")
    edition = replace(edition, runner=replace(edition.runner, workers=None, progress=True))
    means = {key: posterior_means(fit) for key, fit in edition.run(shipped_tasks(edition)).items()}
    ESTIMATES.write_text(json.dumps(means, default=lambda values: values.round(4).tolist()) + "\n")


def _require(path: Path, remedy: str) -> None:
    if not path.exists():
        sys.exit(f"Error: there is no {path}. {remedy}")


if __name__ == "__main__":
    main()
