"""The fits that reproduce the paper, all under its own preset."""

from scipy.special import logit

from oldnew.inference.task import Task
from oldnew.models.model import Model
from oldnew.reporting.result import Result
from paper.edition import Edition

LIKELIHOODS = ("2ht", "1ht", "sdt")


def reproduction_tasks(edition: Edition) -> dict[str, Task]:
    counts, sampling = edition.counts, edition.sampling()
    tasks = {name: Task(Model.preset("paper", likelihood=name), counts, sampling) for name in LIKELIHOODS}
    tasks["mixture"] = Task(Model.preset("paper", population="mixture"), counts, sampling)
    # The paper's curves run over the logit of the learning rate, though its text does not say so.
    covariates = {"gp-learning": logit(edition.learning_rates()).to_frame()}
    if (scr := edition.experiment.covariates) is not None:
        covariates["gp-scr"] = scr[["scr_ttp", "scr_cda"]]
    curves = Model.preset("paper", population="gp")
    return tasks | {name: Task(curves, counts, sampling, table) for name, table in covariates.items()}


def paper_fit(edition: Edition, name: str) -> Result:
    """One of those fits. If it did not converge, that is an error."""
    fit = edition.run({name: reproduction_tasks(edition)[name]})[name]
    fit.checked()
    return fit
