"""Population-level estimates from the paper's data, which ship with the package for simulation."""

import json
from pathlib import Path

import numpy as np

from oldnew.data.design import Design
from oldnew.models.model import Model
from oldnew.models.parameters import Parameters

ESTIMATES = Path(__file__).with_name("estimates.json")
PAPER_DESIGN = Design.of(("pre-conditioning", "conditioning", "post-conditioning"), ("CS-", "CS+"))
PAPER_STUDY_SIZES = (44, 80, 78, 83)
PAPER_CATEGORIES = ("animals", "tools")
# The length of the scale in three of the four studies, from which the estimates for ratings come.
PAPER_SCALE = 4


def paper_parameters(model: Model) -> Parameters | None:
    """Posterior means for this family and population, if there are any. Weights have the paper's coding."""
    estimates = json.loads(ESTIMATES.read_text("utf-8")).get(estimates_key(model))
    return estimates and {parameter: np.array(values) for parameter, values in estimates.items()}


def estimates_key(model: Model) -> str:
    return f"{model.family.label}, {model.subgroups} subgroups" if model.subgroups > 1 else model.family.label
