"""The committed results of a run on the published data: `update` them from a build, or `check` a build against them."""

import json
import shutil
import sys
import textwrap
from typing import Any

import click
import numpy as np
import pandas as pd

from oldnew.models.estimates import ESTIMATES
from oldnew.publish.protocol import RECORDS_FILE
from oldnew.publish.provenance import commit
from paper.edition import ROOT, open_edition

RESULTS, REFERENCE = ROOT / "_build" / "results", ROOT / "data" / "reference"
FIGURE = "fig-headline.svg"
MARKER = "<!-- findings, written by paper.reference -->"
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


def headlines() -> dict[str, Any]:
    """What the last build's first page recorded: its depth, its verdict and its findings in a few sentences."""
    records = json.loads((RESULTS / RECORDS_FILE).read_text("utf-8"))
    return next(record["value"] for record in records if record["name"] == "headlines")


@click.group()
def main() -> None:
    if not (RESULTS / "scorecard.csv").exists():
        sys.exit("Error: there is no build of the real data. Run `make book` first.")


@main.command()
def check() -> None:
    """Fail if the last build disagrees with the committed one."""
    reference, run = (
        pd.read_csv(folder / "scorecard.csv", index_col="id") for folder in (REFERENCE, RESULTS)
    )
    if len(apart := disagreements(reference, run)):
        sys.exit(
            f"These values differ from the committed ones beyond Monte Carlo error:\n{apart.to_string()}"
        )
    ours, theirs = headlines()["verdict"], json.loads((REFERENCE / "run.json").read_text("utf-8"))["verdict"]
    # The other two verdicts can trade places on a near tie, which Monte Carlo error decides.
    if (ours == "two groups") != (theirs == "two groups"):
        sys.exit(f"This run's verdict on subgroups is {ours!r}, and the committed one's is {theirs!r}.")
    click.echo(f"All {len(reference)} rows and the verdict on subgroups agree with the committed run.")


@main.command()
def update() -> None:
    """Commit-ready copies of the last build's scorecard and main figure, and its findings in the README."""
    run = headlines()
    if run["depth"] != "paper" or not run["published"]:
        sys.exit("Error: the committed results come from the published data, at paper depth.")
    stamped = run | {"commit": commit(ROOT)}
    REFERENCE.mkdir(exist_ok=True)
    shutil.copy(RESULTS / "scorecard.csv", REFERENCE)
    shutil.copy(RESULTS / "figures" / FIGURE, REFERENCE)
    (REFERENCE / "run.json").write_text(json.dumps(stamped, indent=2, ensure_ascii=False) + "\n", "utf-8")
    before, _, after = (ROOT / "README.md").read_text("utf-8").split(MARKER)
    findings = "\n".join(textwrap.fill(f"- {line}", 118, subsequent_indent="  ") for line in run["sentences"])
    (ROOT / "README.md").write_text(f"{before}{MARKER}\n{findings}\n{MARKER}{after}", "utf-8")


@main.command()
@click.option("--data", default=None, help="A copy of the published data.")
def estimates(data: str | None) -> None:
    """Write the population-level estimates that ship in the package, from fits at standard depth."""
    from oldnew.inference.prediction import posterior_means
    from paper.analyses.fits import LIKELIHOODS, paper_fit

    edition = open_edition(data)
    if not edition.source.published:
        sys.exit("Error: the shipped estimates come from the published data.")
    means = {name: posterior_means(paper_fit(edition, name)) for name in (*LIKELIHOODS, "mixture")}
    ESTIMATES.write_text(json.dumps(means, default=lambda values: values.round(4).tolist()) + "\n")


if __name__ == "__main__":
    main()
