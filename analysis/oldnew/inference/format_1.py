"""Fits saved in format 1, with the meaning that they had."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from oldnew.data.counts import Counts
from oldnew.data.design import Design
from oldnew.inference.schema import find_family
from oldnew.inference.task import Sampling, Task
from oldnew.models.basis import Basis
from oldnew.models.model import POPULATIONS, Model, Population
from oldnew.models.presets import PRESETS, default_priors
from oldnew.models.structure import Structure

KNOTS_PER_COVARIATE, INTERPOLATION_LENGTH = 14, 2.0
# It can no longer be sampled. Its components only gave it a shape.
UNIMODAL = Population("one population that may be skewed or flat")


def task_of(
    stated: dict[str, Any], observed: xr.Dataset, constant: xr.Dataset, posterior: xr.Dataset
) -> Task:
    """Whatever its preset, such a fit had the paper's families and contrasts, and memory independent of bias."""
    counts, settings = _counts(stated, observed, constant), stated["model"]
    name = PRESETS["paper"].families.get(settings["likelihood"], settings["likelihood"])
    family = find_family(name, counts.design, in_log_odds="recognition" in posterior)
    model = Model(
        likelihood=settings["likelihood"],
        family=family,
        population=POPULATIONS.get(settings["population"], UNIMODAL),
        priors=default_priors(family).override(settings["priors"]),
        items=False,
        coding="paper",
        covariance=settings["covariance"],
        subgroups=settings["subgroups"],
        ordered=settings["ordering"] == "all",
        gp_mean=settings["gp_mean"],
    )
    structure = Structure.of(model.for_data(counts), counts)
    labels = posterior["weight"].to_numpy().tolist()
    weights = tuple(each._replace(label=label) for each, label in zip(structure.weights, labels, strict=True))
    basis = None
    if "covariates" in constant:
        basis = Basis.of(constant["covariates"].to_pandas(), KNOTS_PER_COVARIATE, INTERPOLATION_LENGTH)
    structure = replace(structure, weights=weights, basis=basis)
    return Task.restored(structure, counts, Sampling(**stated["sampling"]), tuple(stated["held_out"]))


def _counts(stated: dict[str, Any], observed: xr.Dataset, constant: xr.Dataset) -> Counts:
    cells = stated["design"]
    design = Design.of(cells["phases"], cells["conditions"], stated["groups"], shared_new=cells["shared_new"])
    columns = ["study", "name", *(factor.name for factor in design.between)]
    index = pd.Index(constant["participant"].to_numpy().tolist(), name="participant")
    participants = pd.DataFrame({name: constant[name].to_numpy().tolist() for name in columns}, index)
    n_old, n_trials = observed["n_old"].to_numpy(), constant["n_trials"].to_numpy()
    answers = np.stack([n_trials - n_old, n_old], axis=-1)
    return Counts.of_cells(design, participants, answers, constant["category"].to_numpy())
