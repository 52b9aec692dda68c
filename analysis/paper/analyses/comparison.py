"""The paper's comparison of the three likelihoods, and what may have made its scores so low."""

import math

import numpy as np
import pandas as pd

from oldnew.inference.fit import Fit
from oldnew.inference.prediction import posterior_weights
from oldnew.inference.task import Task
from oldnew.models.model import Model
from oldnew.models.simulation import chance_of_old
from oldnew.present.notation import number
from paper.analyses.cross_validation import (
    cell_scores,
    difference_table,
    elpd_table,
    fold_tasks,
    participant_scores,
)
from paper.analyses.fits import paper_fit
from paper.edition import Edition
from paper.scorecard.ledger import Ledger, published

# In the order in which the paper subtracts them.
COMPARED = ("1ht", "2ht", "sdt")
HEADINGS = {"cells": "Cell by cell", "participants": "Whole participants", "psis": "Without refitting"}
MISMATCHED_DRAWS = 1000


def comparison_tasks(edition: Edition) -> dict[str, Task]:
    folds = {f"{name}, fold {fold}": task for (name, fold), task in _fold_tasks(edition).items()}
    return folds | {"sdt-centred": _centred_task(edition)}


def centred_fit(edition: Edition) -> Fit:
    """Signal detection with the criterion counted from the midpoint, which the paper does not fit."""
    return edition.runner.run([_centred_task(edition)])[0].checked()


def paper_scores(edition: Edition) -> dict[str, pd.DataFrame]:
    """The `participant_scores` of each model, by its label."""

    def score() -> dict[str, pd.DataFrame]:
        folds = edition.run(_fold_tasks(edition))
        return {
            name.upper(): participant_scores(
                paper_fit(edition, name),
                [fit for key, fit in folds.items() if key[0] == name],
                seed=edition.seed,
            )
            for name in COMPARED
        }

    sources = ("data/*", "models/*", "inference/*", "results/comparison.py", "results/scores.py")
    return edition.remember("scores", score, sources=(*sources, "paper/comparison.py", "paper/fits.py"))


def record_comparison(ledger: Ledger, scores: dict[str, pd.DataFrame], *, cause: str) -> None:
    """Enter the scores by cell, which are the nearest to the paper's, with their Monte Carlo errors."""
    for row in elpd_table(scores).query("method == 'cells'").to_dict("records"):
        ledger.value(_id(row), row["elpd"], mcse=math.hypot(*scores[row["model"]]["cells_mcse"]), cause=cause)
    for row in difference_table(scores).query("method == 'cells'").to_dict("records"):
        pair = scores[row["first"]], scores[row["second"]]
        gains, errors = pair[0]["cells"] - pair[1]["cells"], np.hypot(*(each["cells_mcse"] for each in pair))
        # How much each statistic moves with one participant's score: the delta method.
        of_se = (gains - gains.mean()) / row["se"]
        slopes = {"difference": 1, "se": of_se, "z": (1 - row["z"] * of_se) / row["se"]}
        for suffix, column in (("", "difference"), (".se", "se"), (".z", "z")):
            ledger.value(
                _id(row) + suffix, row[column], mcse=math.hypot(*slopes[column] * errors), cause=cause
            )


def comparison_table(elpds: pd.DataFrame, differences: pd.DataFrame, *, with_paper: bool) -> pd.DataFrame:
    """The models and their differences, with a column for each way of scoring."""

    def gain(difference: float, se: float, z: float) -> str:
        return f"{number(difference, 1)} ({number(se, 1)}; {number(z, 1)})".replace(" ", "\xa0")

    columns: dict[str, dict[str, str]] = {heading: {} for heading in HEADINGS.values()}
    printed, paper = published()["value"], {}
    for row in elpds.to_dict("records"):
        columns[HEADINGS[row["method"]]][row["model"]] = number(row["elpd"], 0)
        paper[row["model"]] = number(printed[_id(row)], 0)
    for row in differences.to_dict("records"):
        pair = f"{row['first']}\xa0−\xa0{row['second']}"
        columns[HEADINGS[row["method"]]][pair] = gain(row["difference"], row["se"], row["z"])
        paper[pair] = gain(*(printed[_id(row) + suffix] for suffix in ("", ".se", ".z")))
    return pd.DataFrame(columns | ({"The paper": paper} if with_paper else {})).rename_axis("Model")


def mismatched_elpds(fit: Fit, *, n_pairings: int = 4, seed: int = 1) -> np.ndarray:
    """The ELPD by cell if everyone is predicted from someone else's fitted weights, for some random pairings.

    Each participant keeps the effects of their own study and category.
    """
    counts, rng = fit.counts, np.random.default_rng(seed)
    own = fit.participants["weights"].to_numpy().mT.reshape(-1, counts.design.n_cells, len(counts))
    shift = (posterior_weights(fit) - own)[:MISMATCHED_DRAWS]
    elpds = []
    for _ in range(n_pairings):
        ring = rng.permutation(len(counts))
        stranger = np.roll(ring, 1)[np.argsort(ring)]
        chance = chance_of_old(
            fit.model.definition, counts.design, own[:MISMATCHED_DRAWS, :, stranger] + shift
        )
        elpds.append(cell_scores(counts.n_old, counts.n_trials, chance).sum())
    return np.array(elpds)


def _fold_tasks(edition: Edition) -> dict[tuple[str, int], Task]:
    models = {name: Model.preset("paper", likelihood=name) for name in COMPARED}
    return {
        (name, fold): task
        for name, model in models.items()
        for fold, task in enumerate(fold_tasks(model, edition.counts, seed=edition.seed))
    }


def _centred_task(edition: Edition) -> Task:
    return Task(
        Model.preset("paper", likelihood="sdt-centred"), edition.counts, edition.sampling(at_most="draft")
    )


def _id(row: dict) -> str:
    return f"elpd.{row['model'] if 'model' in row else row['first'] + '_minus_' + row['second']}".lower()
