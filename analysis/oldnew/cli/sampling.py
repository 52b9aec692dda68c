"""The options of every command that samples. Each reaches the command under the name that Python's verbs take."""

from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any

import click


def _priors(_context: click.Context, _option: click.Parameter, texts: tuple[str, ...]) -> dict[str, str]:
    priors: dict[str, str] = {}
    for text in texts:
        name, equals, prior = (part.strip() for part in text.partition("="))
        if not equals:
            raise click.BadParameter(f"{text!r} has no name. Write it as 'participant_sd=HalfNormal(1)'.")
        if name in priors:
            raise click.BadParameter(f"{name} is given twice.")
        priors[name] = prior
    return priors


def out_path(_context: click.Context, _option: click.Parameter, text: str | None) -> Path | None:
    # An unset shell variable would otherwise mean the working directory.
    if text == "":
        raise click.BadParameter("It is empty. Name a folder.")
    return None if text is None else Path(text)


# The families are not listed as choices: that would load NumPy for `--help`, and `Model` checks the name.
model_option = click.option(
    "--model",
    metavar="NAME|FILE.eqn",
    help="For old/new answers 2ht (the default), 1ht or sdt. For ratings uvsd (the default), evsd, dpsd or "
    "2ht-ratings. For any other tree, an EQN file.",
)
formula_option = click.option(
    "--formula",
    "formulas",
    multiple=True,
    metavar="TEXT",
    help="Replace one parameter's terms, as in 'bias ~ 1' or 'memory ~ depth + delay'. May be repeated.",
)
equal_option = click.option(
    "--equal",
    multiple=True,
    metavar="A=B",
    help="A constraint on a tree, as in D1=D2 or g=0.5. May be repeated.",
)
items_option = click.option(
    "--items/--no-items",
    default=None,
    help="Whether items have effects. By default they do where they are nested in a factor.",
)
interval_option = click.option(
    "--interval", type=float, metavar="PER CENT", help="The mass of every interval. Default: 89."
)
rope_option = click.option(
    "--rope",
    type=float,
    metavar="HALF-WIDTH",
    help="Effects within this of zero are negligible. Default: 0.18 in log-odds, and 0.1 in other units.",
)
preset_option = click.option(
    "--preset",
    type=click.Choice(["default", "paper"]),
    default="default",
    show_default=True,
    help="Priors and settings: safe on new data, or those of Baczkowski et al.",
)
prior_option = click.option(
    "--prior",
    "priors",
    multiple=True,
    callback=_priors,
    metavar="NAME=TEXT",
    help="Replace one prior, as in 'participant_sd=HalfNormal(1)'. May be repeated.",
)
depth_option = click.option(
    "--depth",
    type=click.Choice(["draft", "standard", "paper"]),
    default="standard",
    show_default=True,
    help="Sample until the lowest effective sample size is 200, 1,000 or 10,000.",
)
seed_option = click.option(
    "--seed",
    type=click.IntRange(min=0),
    default=1,
    show_default=True,
    help="The same seed gives the same numbers.",
)


def out_option(*, required: bool = True) -> Callable[..., Any]:
    return click.option(
        "--out",
        required=required,
        callback=out_path,
        metavar="DIR",
        help="The folder for the results. Files that oldnew did not write there are never overwritten.",
    )


def options(*each: Callable[..., Any]) -> Callable[..., Any]:
    """Several options as one decorator."""
    return lambda command: reduce(lambda decorated, option: option(decorated), reversed(each), command)


sampling_options = options(
    formula_option, equal_option, items_option, preset_option, prior_option, depth_option, seed_option
)
rule_options = options(interval_option, rope_option)
