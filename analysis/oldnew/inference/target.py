"""A task as the sampler sees it: its density, what is stored of each draw, and how the draws are judged."""

import numpy as np
from scipy.special import softmax

from oldnew.inference.diagnostics import diagnose
from oldnew.inference.program import program_for
from oldnew.inference.relabel import relabel
from oldnew.inference.sampler import Run, Target
from oldnew.inference.task import Sampling
from oldnew.models.layout import Arrays, Layout
from oldnew.models.parameters import pick

THINNING = 2
KEPT = ("weights", "item_effect")


def make_target(layout: Layout, sampling: Sampling) -> Target:
    """Its runs hold the population's draws, and those of participants and items at every `THINNING`th early one."""
    model, early = layout.structure.model, THINNING * sampling.kept_draws

    def keep(draws: Arrays, rng: np.random.Generator, before: int) -> Arrays:
        options, joint = draws.pop("component_weights")[::THINNING], draws.pop("joint")[::THINNING]
        items = {name: draws.pop(name)[::THINNING].astype(np.float32) for name in KEPT if name in draws}
        if before >= early:
            return draws
        return draws | items | {"weights": pick(options, softmax(joint, axis=1), rng).astype(np.float32)}

    def judge(draws: Arrays, statistics: Arrays) -> Run:
        kept = {name: draws.pop(name) for name in KEPT if name in draws}
        if model.population.has_subgroups and not model.ordered:
            draws = relabel(draws, layout.structure.in_profile & layout.structure.varies)
        return Run(draws, statistics, diagnose(layout.structure, draws, statistics["diverging"]), kept)

    program = program_for(layout)
    return Target(
        program, layout.arrays, judge, keep, has_modes=model.population.has_subgroups, fewest_draws=early
    )
