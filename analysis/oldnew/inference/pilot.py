"""A quick normal approximation to each participant's likelihood, which guides sampling and scoring."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from oldnew.data.design import Design
from oldnew.models.layout import Arrays
from oldnew.models.model import Model
from oldnew.models.response import response

STEPS = 30
# The population's covariance is shrunk towards a moderate one, as if by so many participants.
SHRINKAGE = 5
# Keeps estimates finite where everyone is at ceiling in some cell.
RIDGE = 0.05


@dataclass(frozen=True, eq=False)
class Pilot:
    """Each participant's posterior mode under one fitted normal population, and the likelihood's shape there."""

    modes: NDArray[np.float64]  # (participant, weight)
    slopes: NDArray[np.float64]  # (participant, weight)
    information: NDArray[np.float64]  # (participant, weight, weight)
    covariance: NDArray[np.float64]  # of the population


def run_pilot(model: Model, design: Design, data: Arrays) -> Pilot:
    """Fit one normal population by EM, with one Fisher-scoring step for each participant a round."""
    local = response(model.definition, design).slope_and_information
    scale, included = model.scale, data["included"] > 0
    mean = np.zeros(design.n_cells)
    mean[[0, design.n_old_cells]] = scale.memory_mean, scale.bias_mean
    covariance = np.eye(design.n_cells) * scale.unit**2
    moderate, modes = covariance / 4, np.tile(mean, (len(included), 1))
    for _ in range(STEPS):
        slopes, information = map(np.asarray, local(modes.T, data["n_old"], data["n_trials"]))
        precision = np.linalg.inv(covariance)
        spread = np.linalg.inv(information + precision)
        step = np.einsum("nwv,nv->nw", spread, slopes - (modes - mean) @ precision)
        # A full step can overshoot for someone at floor or ceiling.
        modes = modes + step / np.maximum(1, np.abs(step).max(axis=1, keepdims=True) / scale.unit)
        mean = modes[included].mean(axis=0)
        centred = modes[included] - mean
        scatter = centred.T @ centred + spread[included].sum(axis=0)
        covariance = (scatter + SHRINKAGE * moderate) / (included.sum() + SHRINKAGE)
    slopes, information = map(np.asarray, local(modes.T, data["n_old"], data["n_trials"]))
    return Pilot(modes, slopes, information, covariance)


def guidance(pilot: Pilot, design: Design, data: Arrays) -> Arrays:
    """The approximate log-likelihoods of participants, studies and curves, as the standardised model takes them."""
    included = data["included"]
    information = np.average(pilot.information, axis=0, weights=included) + RIDGE * np.eye(design.n_cells)
    pull = information @ pilot.modes.T + pilot.slopes.T
    noise = np.linalg.inv(information)
    estimates, variance = noise @ pull, np.diag(pilot.covariance + noise)
    members = data.get("in_study", np.ones((1, len(included)))) * included
    sizes = members.sum(axis=1, keepdims=True)
    arrays = {
        "information": information,
        "pull": pull,
        "study_estimate": members @ estimates.T / np.maximum(sizes, 1),
        "study_information": sizes / variance,
    }
    if "basis" in data:
        memory = slice(design.n_old_cells)
        weighted = data["basis"] * included / variance[memory].mean()
        residuals = estimates.T - members.T @ arrays["study_estimate"]
        arrays |= {
            "curve_information": weighted @ data["basis"].T,
            "curve_pull": weighted @ residuals[:, memory],
        }
    return arrays
