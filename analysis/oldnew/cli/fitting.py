"""The commands that sample: `fit`, `compare`, `subgroups` and `report`. Each calls the verb of its name."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import oldnew
from oldnew.cli.options import Data, data_options
from oldnew.cli.sampling import model_option, out_option, rule_options, sampling_options
from oldnew.cli.terminal import show, show_facts, show_table

if TYPE_CHECKING:
    from oldnew.reporting.result import Result


@click.command()
@data_options
@model_option
@sampling_options
@rule_options
@click.option(
    "--along",
    multiple=True,
    metavar="NAME",
    help="A covariate, or learning_rate, along which memory may change (a Gaussian process). May be repeated.",
)
@out_option(required=False)
def fit(data: Data, out: Path | None, **options: Any) -> None:
    """Fit a hierarchical model, and print its estimates.

    With --out it writes fit.nc (ArviZ), summary.csv, effects.csv and participants.csv. A fit that does not
    converge writes nothing, and says what to try.

    \b
    Example:
      oldnew fit trials.csv --phases pre,post --conditions CS-,CS+ --out results
    """
    result = oldnew.fit(data.path, **data.options, out=out, **options)
    show_facts(result.facts())
    _show_estimates(result)
    _show_where(out)


@click.command("show")
@click.argument("saved", type=click.Path(exists=True, path_type=Path))
@rule_options
@out_option(required=False)
def show_fit(saved: Path, out: Path | None, **options: Any) -> None:
    """Print a saved fit's estimates, with any interval or ROPE.

    SAVED is a fit.nc, or the folder that holds it. Nothing is sampled. With --out it writes the tables again.

    \b
    Example:
      oldnew show results --interval 95 --out results
    """
    result = oldnew.load(saved, out=out, **options)
    show_facts(result.facts())
    _show_estimates(result)
    if out is not None:
        _show_where(out)


@click.command()
@data_options
@click.option(
    "--models",
    metavar="A,B",
    help="Names or EQN files. Default: 2ht,1ht,sdt for old/new answers, and uvsd,evsd,dpsd,2ht-ratings for ratings.",
)
@sampling_options
@out_option(required=False)
def compare(data: Data, out: Path | None, **options: Any) -> None:
    """Compare models of the same answers.

    Each is scored on how well it predicts a participant who was left out; a higher ELPD is better. Where the
    shortcut for that fails (a high Pareto k), the model is refitted without the participant. With --out
    it writes comparison.csv.

    \b
    Example:
      oldnew compare trials.csv --conditions shallow,deep
    """
    from oldnew.present.tables import ranking_table

    ranking = oldnew.compare(data.path, **data.options, out=out, **options)
    show_table(ranking_table(ranking.table))
    show(ranking.explanation)
    _show_where(out)


@click.command()
@data_options
@model_option
@sampling_options
@rule_options
@out_option(required=False)
def subgroups(data: Data, out: Path | None, **options: Any) -> None:
    """Test whether participants fall into two subgroups.

    The verdict is "two groups", "one population" or "undecided". With --out it writes verdict.json, the files
    of `oldnew fit` for one population and, if a mixture converged, mixture.nc and mixture.csv.

    \b
    Example:
      oldnew subgroups trials.csv --conditions shallow,deep --out results
    """
    evidence = oldnew.subgroups(data.path, **data.options, out=out, **options)
    if evidence.verdict == "two groups" and evidence.mixture is not None:
        _show_estimates(evidence.mixture)
    show(f"Verdict: {evidence.verdict}", style="bold")
    show(evidence.explanation)
    _show_where(out)


@click.command()
@data_options
@model_option
@sampling_options
@rule_options
@click.option(
    "--along",
    multiple=True,
    metavar="NAME",
    help="A covariate to give a section of its own. May be repeated. Default: the first four.",
)
@click.option("--subgroups", is_flag=True, help="Add the test for latent subgroups.")
@click.option("--title", metavar="TEXT", help="The title of the report.")
@out_option()
def report(data: Data, along: tuple[str, ...], **options: Any) -> None:
    """Run every analysis, and write a report to send on.

    It writes html/index.html and report.pdf, beside the files of `fit`, `compare` and `subgroups`. The last
    line of output is the path of the page.

    \b
    Example:
      oldnew report trials.csv --phases pre,post --conditions CS-,CS+ --out report
    """
    click.echo(oldnew.report(data.path, **data.options, along=along or None, **options))


def _show_estimates(result: "Result") -> None:
    show("")
    for title, table in result.overview().items():
        show(title, style="bold")
        show_table(table)
    show(result.legend())


def _show_where(out: Path | None) -> None:
    click.echo(
        "Nothing was saved; --out DIR keeps the results." if out is None else f"Saved in {out}", err=True
    )
