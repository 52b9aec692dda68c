"""The fits whose efficiency is measured, each with its target ratio over the textbook model under nutpie."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from oldnew.data.read import read
from oldnew.errors import InputError
from oldnew.inference.task import Task
from oldnew.models.model import Model
from paper.analyses.fits import reproduction_tasks
from paper.edition import ROOT, Edition

EXAMPLES = ROOT / "examples"


class Case(NamedTuple):
    task: Callable[[Edition], Task]
    target: float


def other_lab(edition: Edition, name: str, model: Model) -> Task:
    """A published data set, from the folder of its name beside the paper's data."""
    folder = (edition.source.folder or Path()).parent / name
    if not folder.is_dir():
        raise InputError(
            f"This case needs the folder {name} beside the paper's data. See examples/README.md."
        )
    experiment = read(folder, description=EXAMPLES / f"{name}.toml", equations=model.family.tree)
    return Task(model, experiment.ratings or experiment.counts)


def _paper(name: str) -> Case:
    return Case(lambda edition: reproduction_tasks(edition)[name], 40)


def _tree(name: str, *equal: str) -> Case:
    return Case(
        lambda edition: other_lab(
            edition, name, Model.preset(likelihood=EXAMPLES / f"{name}.eqn", equal=equal)
        ),
        10,
    )


CASES = {
    **{name: _paper(name) for name in ("2ht", "1ht", "sdt", "mixture")},
    "gp": _paper("gp-learning"),
    "uvsd": Case(
        lambda edition: edition.task(Model.preset(likelihood="uvsd"), edition.experiment.ratings), 20
    ),
    "koen2013": Case(lambda edition: other_lab(edition, "koen2013", Model.preset(likelihood="uvsd")), 10),
    "arnold2013": _tree("arnold2013", "D1=D2=D3", "d1=d2", "a=g"),
    "singmann2013": _tree("singmann2013"),
}
