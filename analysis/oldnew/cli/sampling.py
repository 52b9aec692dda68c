"""The options of every command that samples. Each reaches the command under the name that Python's verbs take."""

from collections.abc import Callable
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


# The likelihoods are not listed as choices: that would load PyTensor, and `Model` checks the name.
model_option = click.option(
    "--model",
    default="2ht",
    show_default=True,
    metavar="NAME",
    help="2ht (two-high-threshold), 1ht (one-high-threshold), sdt (signal detection), 2ht-mean or sdt-centred.",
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


def sampling_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Give a command the arguments `preset`, `priors`, `depth` and `seed`."""
    return preset_option(prior_option(depth_option(seed_option(command))))
