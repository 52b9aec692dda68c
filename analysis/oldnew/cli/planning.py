"""The commands for a study that has not been run: `simulate` and `power`."""

from pathlib import Path
from typing import Any

import click

import oldnew
from oldnew.cli.options import split_labels
from oldnew.cli.sampling import (
    equal_option,
    formula_option,
    options,
    out_option,
    out_path,
    preset_option,
    prior_option,
    rule_options,
    seed_option,
)
from oldnew.cli.terminal import show, show_csv, show_table


def _sizes(_context: click.Context, _option: click.Parameter, text: str) -> list[int]:
    try:
        return [int(part) for part in text.split(",")]
    except ValueError:
        raise click.BadParameter(f"Give whole numbers between commas, not {text!r}.") from None


def _effects(_context: click.Context, _option: click.Parameter, texts: tuple[str, ...]) -> dict[str, float]:
    try:
        return {name.strip(): float(size) for name, _, size in (text.rpartition("=") for text in texts)}
    except ValueError:
        raise click.BadParameter("Write it as 0.3 for all effects, or as NAME=0.3.") from None


_assumed_options = options(
    click.option(
        "--new-trials", type=int, help="New items a pool. Default: as many as the old items that share it."
    ),
    click.option(
        "--like", metavar="paper|paper-subgroups|FIT", help="Whose estimates are true. Default: paper."
    ),
    click.option(
        "--model", metavar="NAME|FILE.eqn", help="The likelihood. Default: 2ht, or the saved fit's."
    ),
    preset_option,
    equal_option,
    click.option(
        "--phases", callback=split_labels, metavar="A,B,C", help="A design of your own: its phases."
    ),
    click.option("--conditions", callback=split_labels, metavar="REF,OTHER", help="Its conditions."),
    click.option("--groups", callback=split_labels, metavar="REF,OTHER", help="Its groups."),
    click.option(
        "--factor", "factors", multiple=True, metavar="NAME=REF,OTHER", help="Another factor within people."
    ),
    click.option("--between", multiple=True, metavar="NAME=REF,OTHER", help="Another factor between people."),
    click.option(
        "--slope", "slopes", multiple=True, metavar="NAME", help="A standard normal number of the person."
    ),
    click.option("--shared-new", is_flag=True, help="All its cells share one pool of new items."),
    click.option("--ratings", type=int, metavar="LEVELS", help="The length of its rating scale."),
    click.option(
        "--items", is_flag=True, default=None, help="Each cell has its own items, which have effects."
    ),
    formula_option,
    click.option("--memory", type=float, help="Mean recognition probability, or d'."),
    click.option("--bias", type=float, help="Mean guessing probability, or criterion."),
    click.option(
        "--mean",
        "means",
        multiple=True,
        callback=_effects,
        metavar="NAME=VALUE",
        help="Any other parameter's mean.",
    ),
    click.option(
        "--effect",
        "effects",
        multiple=True,
        callback=_effects,
        metavar="[NAME=]SIZE",
        help="A condition effect in log-odds or d', for a phase, a condition, PHASE:CONDITION or all; "
        "or any other, by its term. May be repeated.",
    ),
    click.option("--effect-sd", type=float, help="The SD of the condition effects over participants."),
    seed_option,
)


@click.command()
@click.option("--participants", type=int, default=50, show_default=True, help="How many.")
@click.option("--trials", type=int, default=30, show_default=True, help="Old items a cell.")
@_assumed_options
@click.option("--out", callback=out_path, metavar="PATH", help="A CSV file, or a folder for counts.csv.")
def simulate(participants: int, out: Path | None, **chosen: Any) -> None:
    """Draw a count table from the paper's estimates, a saved fit or stated effects.

    With --out, a study description is written beside the table, so that the other commands read it as it is.
    Without, the table goes to standard output.

    \b
    Example:
      oldnew simulate --participants 40 --conditions shallow,deep --effect 0.5 --out planned
    """
    table = oldnew.simulate(participants, out=out, **chosen)
    if out is None:
        show_csv(table)
    else:
        show(f"Wrote {participants} simulated participants to {out}")


@click.command()
@click.option(
    "--participants", default="30,60,120", show_default=True, callback=_sizes, help="Sample sizes to try."
)
@click.option(
    "--trials", default="30", show_default=True, callback=_sizes, help="Numbers of old items a cell to try."
)
@click.option("--replicates", type=int, default=50, show_default=True, help="Simulated studies of each size.")
@click.option("--subgroups", is_flag=True, help="Also run the subgroup test; several times slower.")
@_assumed_options
@prior_option
@rule_options
@click.option("--scheduler", metavar="ADDRESS", help="A Dask scheduler to send the fits to.")
@out_option(required=False)
def power(participants: list[int], out: Path | None, **chosen: Any) -> None:
    """Say how often a planned study finds an effect, and how well it measures people.

    With --out it writes power.csv and power.png, and an interrupted run resumes when the command is repeated.

    \b
    Example:
      oldnew power --participants 40,80,160 --conditions shallow,deep --effect 0.3 --out plan
    """
    from oldnew.present.table import Table

    table = oldnew.power(participants, out=out, **chosen)
    table["value"] = [f"{row.value:.2f} ± {row.mcse:.2f}" for row in table.itertuples()]
    for trials, rows in table.groupby("trials"):
        show(f"{trials} trials a cell, by number of participants (± Monte Carlo error)", style="bold")
        wide = rows.pivot(index=["measure", "quantity"], columns="participants", values="value")
        show_table(Table(wide.rename(columns=str).rename_axis(columns=None)))
    if out is not None:
        show(f"Results are in {out}")
