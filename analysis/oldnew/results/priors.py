"""The priors that a model uses for some data."""

from dataclasses import fields

import pandas as pd

from oldnew.data.counts import Counts
from oldnew.models.model import Model


def priors_table(model: Model, counts: Counts) -> pd.DataFrame:
    """The `meaning` and the `prior` of each one, indexed by the name under which it can be overridden."""
    design = counts.design
    used = {
        "effect": design.n_cells > 2,
        "category_effect": counts.category_code is not None,
        "group_effect": len(counts.groups) > 1,
        "correlation": len(design.pools) > 1 or (model.covariance == "full" and design.n_old_cells > 1),
        "study_sd": len(counts.studies) > 1,
        "share": model.population == "mixture",
        "length_scale": model.population == "gp",
        "amplitude": model.population == "gp",
        "memory_mean": model.gp_mean,
    }
    rows = [
        (prior.name, prior.metadata["meaning"], getattr(model.priors, prior.name))
        for prior in fields(model.priors)
        if used.get(prior.name, True)
    ]
    return pd.DataFrame(rows, columns=["name", "meaning", "prior"]).set_index("name")
