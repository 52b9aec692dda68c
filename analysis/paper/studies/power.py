"""How many participants it takes to settle the proactive effect, and to tell the paper's two groups from one."""

import pandas as pd
from oldnew.results.populations import NORMAL, candidates

from oldnew.results.power import effect_power, simulate_grid, subgroup_power
from oldnew.results.scenario import Scenario
from paper.edition import Edition


def run(edition: Edition) -> pd.DataFrame:
    one, two, models = Scenario.of_paper(), Scenario.of_paper(subgroups=True), candidates()
    for_effects = list(simulate_grid(one, (30, 60, 120, 240), (30, 60), 50, edition.seed))
    for_groups = list(simulate_grid(two, (285, 570, 1140), (30,), 10, edition.seed))
    tables = [
        effect_power(one, models[NORMAL], for_effects, edition.runner),
        subgroup_power(two, models, for_groups, edition.runner),
    ]
    return pd.concat(tables, ignore_index=True)
