"""What the quick approximation tells the standardised model about each effect's likelihood."""

import numpy as np

from oldnew.models.approximation import RIDGE, Approximation
from oldnew.models.conditional import Local, Values
from oldnew.models.layout import Arrays, Layout

STRATA = 3
# One information matrix serves everyone unless their posteriors' log precisions scatter by more than this. Among
# few, it takes more for further matrices to be worth their time.
ALIKE, ALIKE_AMONG_FEW, FEW = 0.4, 0.8, 100


def guidance(pilot: Approximation, layout: Layout) -> Arrays:
    """The approximate log-likelihoods of participants, items, studies and curves."""
    arrays, included = layout.arrays, layout.arrays["included"]
    guides = _stratified("participant", pilot.participants, pilot.covariance, included)
    if pilot.items is not None and pilot.item_covariance is not None:
        guides |= _stratified("item", pilot.items, pilot.item_covariance, np.ones(len(pilot.items.at)))
    # Each participant's own estimate of each weight, and how much it says about the population's mean.
    information = pilot.participants.information
    precision = np.diagonal(information - information @ pilot.spreads @ information, axis1=1, axis2=2)
    typical = np.average(information, axis=0, weights=included) + RIDGE * np.eye(len(pilot.covariance))
    estimates = pilot.participants.at + pilot.participants.slopes @ np.linalg.inv(typical)
    variance = np.diag(pilot.covariance + np.linalg.inv(typical))
    members = arrays.get("in_study", np.ones((1, len(included)))) * included
    sizes = members.sum(axis=1, keepdims=True)
    # Where studies used different scales, some say nothing about a weight.
    informed = members @ precision > 1e-6
    guides["study estimate"] = members @ estimates / np.maximum(sizes, 1)
    guides["study information"] = sizes / variance * informed + 1e-6
    if "basis" in arrays:
        memory = layout.structure.in_profile
        weighted = arrays["basis"] * included / variance[memory].mean()
        residuals = estimates - members.T @ guides["study estimate"]
        guides["curve information"] = (weighted @ arrays["basis"].T)[None]
        guides["curve pull"] = weighted @ residuals[:, memory]
    return guides


def _stratified(name: str, local: Local, covariance: Values, included: Values) -> Arrays:
    """One information matrix for each stratum of units that were measured alike."""
    precision = np.log1p(np.diagonal(local.information, axis1=1, axis2=2) * np.diag(covariance))
    real = precision[included > 0]
    alike = np.sqrt(real.var(axis=0).mean()) < (ALIKE if len(real) >= FEW else ALIKE_AMONG_FEW)
    strata = np.ones((1, len(included))) if alike else _clusters(precision, real)
    counted = strata * included
    information = np.tensordot(counted / counted.sum(axis=1, keepdims=True).clip(1), local.information, 1)
    information += RIDGE * np.eye(len(covariance))
    pull = Local(local.at, local.slopes, np.tensordot(strata.T, information, 1)).pull[..., 0].T
    guides = {f"{name} information": information, f"{name} pull": np.ascontiguousarray(pull)}
    return guides if alike else guides | {f"{name} strata": strata}


def _clusters(points: Values, real: Values) -> Values:
    """k-means, from even steps along the first principal component, as (stratum, unit) of zeros and ones."""
    along = real @ np.linalg.svd(real - real.mean(axis=0), full_matrices=False)[2][0]
    centres = real[along.argsort()[((np.arange(STRATA) + 0.5) / STRATA * len(real)).astype(int)]]

    def nearest(some: Values) -> Values:
        return np.eye(STRATA)[:, ((some[:, None] - centres) ** 2).sum(axis=-1).argmin(axis=1)]

    for _ in range(10):
        members = nearest(real)
        centres = (members @ real + 1e-6 * centres) / (members.sum(axis=1, keepdims=True) + 1e-6)
    return np.ascontiguousarray(nearest(points))
