"""The commands that sample: `fit`, `compare`, `subgroups` and `report`. Each calls the verb of its name."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import oldnew
from oldnew.cli.options import Data, data_options
from oldnew.cli.sampling import model_option, out_option, sampling_options
from oldnew.cli.terminal import show, show_facts, show_table

if TYPE_CHECKING:
    from oldnew.reporting.result import Result


@click.command()
@data_options
@model_option
@sampling_options
@click.option(
    "--along",
    multiple=True,
    metavar="NAME",
    help="A covariate, or learning_rate, along which memory may change (a Gaussian process). May be repeated.",
)
@out_option(required=False)
def fit(data: Data, out: Path | None, **options: Any) -> None:
    """Fit a hierarchical model, and print its estimates.

    With --out it writes fit.nc (ArviZ), summary.csv and participants.csv. A fit that does not converge
    writes nothing, and says what to try.

    \b
    Example:
      oldnew fit trials.csv --phases pre,post --conditions CS-,CS+ --out results
    """
    result = oldnew.fit(data.path, **data.options, out=out, **options)
    show_facts(result.facts())
    _show_estimates(result)
    _show_where(out)


@click.command()
@data_options
@click.option(
    "--models",
    default="2ht,1ht,sdt",
    show_default=True,
    metavar="A,B",
    help="Those to compare. There are also 2ht-mean, and sdt-centred, whose criterion moves with d'.",
)
@sampling_options
@out_option(required=False)
def compare(data: Data, out: Path | None, **options: Any) -> None:
    """Compare the 2HT, 1HT and signal-detection models.

    Each is scored on how well it predicts a participant who was left out; a higher ELPD is better. Where the
    shortcut for that fails (a Pareto k above 0.7), the model is refitted without the participant. With --out
    it writes comparison.csv.

    \b
    Example:
      oldnew compare trials.csv --conditions shallow,deep
    """
    from oldnew.reporting.tables import scores_table

    ranking = oldnew.compare(data.path, **data.options, out=out, **options)
    show_table(scores_table(ranking.table))
    show(ranking.explanation)
    _show_where(out)


@click.command()
@data_options
@model_option
@sampling_options
@out_option(required=False)
def subgroups(data: Data, out: Path | None, **options: Any) -> None:
    """Test whether participants fall into two subgroups.

    The verdict is "two groups", "one population" or "undecided". With --out it writes verdict.json, the files
    of `oldnew fit` for one population and, if a mixture converged, mixture.nc and mixture.csv.

    \b
    Example:
      oldnew subgroups trials.csv --conditions shallow,deep --out results
    """
    from oldnew.reporting.result import Result
    from oldnew.reporting.tables import scores_table

    evidence = oldnew.subgroups(data.path, **data.options, out=out, **options)
    show_table(scores_table(evidence.table))
    if evidence.verdict == "two groups" and evidence.mixture is not None:
        _show_estimates(Result.of(evidence.mixture))
    show(f"Verdict: {evidence.verdict}", style="bold")
    show(evidence.explanation)
    _show_where(out)


@click.command()
@data_options
@model_option
@sampling_options
@click.option(
    "--along",
    multiple=True,
    metavar="NAME",
    help="A covariate to give a section of its own. May be repeated. Default: the first four.",
)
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
    scale = result.model.scale
    unit = "log-odds" if scale.log_odds else "z units"
    show(
        f"Effects are in {unit}, against the first condition or the phase before. The ROPE is ±{scale.rope}."
    )


def _show_where(out: Path | None) -> None:
    click.echo(
        "Nothing was saved; --out DIR keeps the results." if out is None else f"Saved in {out}", err=True
    )
