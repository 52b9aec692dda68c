"""A task as the sampler sees it: its density, what is stored of each draw, and how the draws are judged."""

import numpy as np
from scipy.special import softmax

from oldnew.inference.compiled import compile_model
from oldnew.inference.diagnostics import diagnose
from oldnew.inference.relabel import relabel
from oldnew.inference.sampler import Run, Target
from oldnew.inference.task import Task
from oldnew.models.layout import Arrays
from oldnew.models.parameters import pick

THINNING = 2


def make_target(task: Task, data: Arrays) -> Target:
    """Its runs hold the population's draws, and the participants' `weights` at every `THINNING`th early one."""
    model, early = task.model, THINNING * task.sampling.kept_draws

    def keep(draws: Arrays, rng: np.random.Generator, before: int) -> Arrays:
        options, joint = draws.pop("component_weights")[::THINNING], draws.pop("joint")[::THINNING]
        if before < early:
            draws["weights"] = pick(options, softmax(joint, axis=1), rng).astype(np.float32)
        return draws

    def judge(draws: Arrays, statistics: Arrays) -> Run:
        weights = draws.pop("weights")
        if model.population == "mixture" and model.ordering == "relabel":
            draws = relabel(draws)
        return Run(draws, statistics, diagnose(task, draws, statistics["diverging"]), weights)

    return Target(
        compile_model(model, task.counts.design, data),
        data,
        judge,
        keep,
        has_modes=model.population in ("mixture", "unimodal"),
        fewest_draws=early,
    )
