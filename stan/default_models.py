"""A model of ratings and a tree, under the default preset. Stan gets their raw trials, and not the package's counts."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from oldnew.data.read import read
from oldnew.inference.task import Task
from oldnew.models.model import Model

TREE = Path(__file__).with_name("source_monitoring.eqn")
# As many as the package pads its arrays to.
PEOPLE = 16


class Case(NamedTuple):
    """`labels` are those of the package's weights, in the order of the Stan program."""

    task: Task
    data: dict[str, Any]
    labels: list[str]


def rating_case(rng: np.random.Generator) -> Case:
    cells = {"participant": range(PEOPLE), "status": ["old", "new"], "condition": "ab", "rating": range(1, 5)}
    n = rng.poisson([[[2, 3, 5, 10]], [[9, 6, 3, 2]]], (PEOPLE, 2, 2, 4))
    table = _crossed(cells).assign(n=n.ravel())
    task = Task(Model.preset(likelihood="uvsd"), read(table, conditions=["a", "b"]).ratings)  # type: ignore[arg-type]
    labels = ["memory", "b vs a", "bias", "bias: b vs a", "old_sd", "gap_2_of_4", "gap_3_of_4"]
    return Case(task, {"N": PEOPLE, "old_ratings": n[:, 0], "new_ratings": n[:, 1]}, labels)


def tree_case(rng: np.random.Generator) -> Case:
    trials = _crossed({"participant": range(PEOPLE), "item": range(9)}).sample(frac=0.9, random_state=rng)
    source, answer = rng.integers(3, size=(2, len(trials)))
    names = np.array(["A", "B", "N"])
    table = trials.assign(status=names[source], response=np.char.add(names[source], names[answer]))
    model = Model.preset(likelihood=TREE, equal=["D1=D2=D3", "d1=d2", "a=g"], items=True)
    columns = {
        "participant": trials["participant"],
        "item": trials["item"],
        "source": source,
        "answer": answer,
    }
    data = {"N": PEOPLE, "I": 9, "T": len(trials)} | {
        name: np.array(each) + 1 for name, each in columns.items()
    }
    return Case(Task(model, read(table, equations=TREE).counts), data, ["D1", "d1", "a", "b"])


def _crossed(columns: dict[str, Any]) -> pd.DataFrame:
    return pd.MultiIndex.from_product(map(list, columns.values()), names=list(columns)).to_frame(index=False)


CASES = {"uvsd": ("unequal_variance", rating_case), "tree": ("source_monitoring", tree_case)}
