"""The paper's fits again, each with one thing changed."""

from dataclasses import replace

from scipy.special import logit

from oldnew.inference.task import Sampling, Task
from oldnew.models.model import Model
from oldnew.results.scores import Difference, difference, leave_one_out
from paper.analyses.fits import reproduction_tasks
from paper.data.source import confident_counts
from paper.edition import Edition

ONE_POPULATION, SUBGROUPS, LEARNING = "One population", "Two subgroups", "Learning rate"
REPRODUCED = "The paper's settings"

MEAN_PRIOR = "Wider prior on grand means"
PARTICIPANT_PRIOR = "Half-normal participant SDs"
STUDY_PRIOR = "Half-normal study SDs"
MEAN_RULE = "Mean rule for new items"
CONFIDENT = "Confident answers only"
UNORDERED = "Means not ordered"
FULL_COVARIANCE = "Full covariance"
FULL_GP = "GP with mean and covariance"
BOOTSTRAP = "Bootstrap over participants"
MISSED_OMITTED = "Missed predictions left out"


def without(study: str) -> str:
    return f"Without study {study}"


def choice_tasks(edition: Edition) -> dict[tuple[str, str], Task]:
    """By analysis and setting, in the order in which they are shown."""
    paper, default = reproduction_tasks(edition), Model.preset("default").priors
    confident, sampling = confident_counts(edition.experiment), _sampling(edition)
    single, mixture, curves = (
        replace(paper[name], sampling=sampling) for name in ("2ht", "mixture", "gp-learning")
    )
    studies = edition.counts.participants.groupby("study", sort=False).groups

    def with_priors(*names: str) -> Task:
        return replace(
            single, model=single.model.with_priors(**{name: getattr(default, name) for name in names})
        )

    tasks = {
        ONE_POPULATION: {
            REPRODUCED: paper["2ht"],
            MEAN_PRIOR: with_priors("memory_mean", "bias_mean"),
            PARTICIPANT_PRIOR: with_priors("participant_sd"),
            STUDY_PRIOR: with_priors("study_sd"),
            MEAN_RULE: replace(
                single,
                model=replace(single.model, likelihood="2ht-mean"),
                sampling=edition.sampling(at_most="standard"),
            ),
            CONFIDENT: replace(single, counts=confident),
            **{
                without(str(study)): replace(single, held_out=tuple(people))
                for study, people in studies.items()
            },
        },
        SUBGROUPS: {
            REPRODUCED: paper["mixture"],
            UNORDERED: replace(mixture, model=replace(mixture.model, ordering="relabel")),
            FULL_COVARIANCE: replace(
                mixture,
                model=replace(mixture.model, covariance="full"),
                sampling=replace(edition.doubtful_sampling(), scored_draws=0),
            ),
            CONFIDENT: replace(mixture, counts=confident),
        },
        LEARNING: {
            REPRODUCED: paper["gp-learning"],
            FULL_GP: replace(curves, model=replace(curves.model, gp_mean=True, covariance="full")),
            MISSED_OMITTED: replace(curves, covariates=logit(edition.learning_rates("omit")).to_frame()),
        },
    }
    return {
        (analysis, setting): task
        for analysis, settings in tasks.items()
        for setting, task in settings.items()
    }


def mean_rule_gain(edition: Edition) -> Difference | None:
    """How much better the mean rule predicts left-out participants than the product does, if it converged."""
    tasks = choice_tasks(edition)
    fits = edition.runner.run([tasks[ONE_POPULATION, setting] for setting in (MEAN_RULE, REPRODUCED)])
    if not all(fit.converged for fit in fits):
        return None
    return difference(*(leave_one_out(fit)["elpd"] for fit in fits))


def _sampling(edition: Edition) -> Sampling:
    """These fits serve for population estimates alone."""
    return replace(edition.sampling(at_most="standard"), kept_draws=1, scored_draws=0)
