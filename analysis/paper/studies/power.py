"""How many participants it takes to find the proactive effect, and to settle its size."""

import pandas as pd

from oldnew.models.model import Model
from oldnew.results.power import effect_power, simulate_grid
from oldnew.results.rows import memory_rows
from oldnew.results.scenario import Scenario
from paper.edition import Edition

PARTICIPANTS, TRIALS, REPLICATES = (30, 60, 120, 240), (30, 60), 50


def run(edition: Edition) -> pd.DataFrame:
    """Under each preset, whose estimates from the published data are the `truth`."""
    tables = {}
    for preset in ("paper", "default"):
        model = Model.preset(preset)
        scenario = Scenario.of_paper(model)
        studies = list(simulate_grid(scenario, PARTICIPANTS, TRIALS, REPLICATES, edition.seed))
        truths = memory_rows(scenario.structure)["row"].map(scenario.parameters["mean"][0].dot)
        table = effect_power(scenario, model, studies, edition.runner)
        tables[preset] = table.assign(truth=table["quantity"].map(truths))
    return pd.concat(tables, names=["preset"]).reset_index("preset")
