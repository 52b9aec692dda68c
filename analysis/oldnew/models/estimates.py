"""Population-level estimates from the paper's data, which ship with the package for simulation."""

import json
from pathlib import Path

import numpy as np

from oldnew.data.design import Design
from oldnew.errors import InputError
from oldnew.models.parameters import Parameters

ESTIMATES = Path(__file__).with_name("estimates.json")
PAPER_DESIGN = Design.of(("pre-conditioning", "conditioning", "post-conditioning"), ("CS-", "CS+"))
PAPER_STUDY_SIZES = (44, 80, 78, 83)
PAPER_CATEGORIES = ("animals", "tools")


def paper_parameters(name: str) -> Parameters:
    """Posterior means under the `paper` preset: of ``2ht``, ``1ht``, ``sdt``, or the 2HT ``mixture``."""
    estimates = json.loads(ESTIMATES.read_text())
    if name not in estimates:
        raise InputError(f"The paper has no estimates for {name!r}. It has them for: {', '.join(estimates)}.")
    return {parameter: np.array(values) for parameter, values in estimates[name].items()}
