"""The paper's comparison of the three likelihoods."""

from oldnew.inference.task import Task
from oldnew.models.model import Model
from oldnew.paper.edition import Edition
from oldnew.paper.fits import LIKELIHOODS
from oldnew.results.comparison import fold_tasks


def comparison_tasks(edition: Edition) -> dict[tuple[str, int], Task]:
    return {
        (name, fold): task
        for name in LIKELIHOODS
        for fold, task in enumerate(
            fold_tasks(Model.preset("paper", likelihood=name), edition.counts, seed=edition.seed)
        )
    }
