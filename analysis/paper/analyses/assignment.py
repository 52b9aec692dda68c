"""Who belongs to which of a mixture's subgroups, how surely, and whether that differs between studies."""

from itertools import combinations

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray
from scipy.special import ndtr, softmax

from oldnew.errors import InputError
from oldnew.inference.fit import Fit
from oldnew.models.multinomial import log_likelihood
from oldnew.models.parameters import pick
from oldnew.results.cells import subgroup_label
from oldnew.results.estimates import DRAW, estimate, tails

CERTAIN = 0.9
BATCHES = 20
SHUFFLED_DRAWS = 100


def membership_draws(fit: Fit, *, seed: int = 1) -> xr.DataArray:
    """Each participant's probability of belonging to subgroup 1, as (chain, draw, participant).

    As in the paper, a draw holds fixed the participant's deviation from the mean of whichever subgroup they are
    in. The fit's own `membership` holds their weights fixed. The two have the same average over draws.
    """
    membership, (population, weights) = _membership(fit), fit.kept()
    means = population["mean"][..., None]
    options = np.broadcast_to(means, (*means.shape[:-1], len(fit.counts)))
    deviations = weights - pick(options, membership.to_numpy().mT, np.random.default_rng(seed))
    support = [log_likelihood(fit.layout, mean + deviations, population) for mean in np.moveaxis(means, 2, 0)]
    chances = softmax(np.stack(support, -1) + np.log(population["share"])[:, :, None], -1)
    return membership.copy(data=chances).sel(subgroup=1, drop=True)


def assignments(fit: Fit) -> pd.DataFrame:
    """Each participant's likeliest `subgroup`, its probability (`certainty`) and that of subgroup 1.

    `doubt` is the chance that a much longer run would put the runner-up first.
    """
    draws = _membership(fit)
    mean = pd.DataFrame(draws.mean(DRAW).to_pandas()).rename(columns=subgroup_label)
    two_best = np.take_along_axis(draws.to_numpy(), mean.to_numpy().argsort()[None, None, :, -2:], axis=-1)
    lead = np.diff(two_best)[..., 0].reshape(-1, len(mean))
    batches = np.array([batch.mean(axis=0) for batch in np.array_split(lead, min(BATCHES, len(lead)))])
    return fit.counts.participants.loc[mean.index, ["study"]].assign(
        subgroup=pd.Categorical(mean.idxmax(axis=1), mean.columns),
        probability=mean.iloc[:, 0],
        certainty=mean.max(axis=1),
        doubt=ndtr(-lead.mean(axis=0) / np.maximum(batches.std(axis=0) / len(batches) ** 0.5, 1e-12)),
    )


def assigned_shares(assigned: pd.DataFrame) -> pd.DataFrame:
    """From `assignments`: the number `n` and the `share` of each study that each subgroup gets.

    `certain` counts those who belong there with a probability above `CERTAIN`. `mcse` is the share's Monte Carlo
    error, taking participants as independent; with more than two subgroups it errs on the large side.
    """
    people = assigned.assign(
        study=pd.Categorical(assigned["study"], assigned["study"].unique()),
        certain=assigned["certainty"] > CERTAIN,
        variance=assigned["doubt"] * (1 - assigned["doubt"]),
    )
    table = people.groupby(["study", "subgroup"], observed=False)["certain"].agg(n="size", certain="sum")
    whole = people.groupby("study", observed=True)["variance"].agg(["size", "sum"])
    table = table.assign(share=table["n"].div(whole["size"], level="study"))
    return table.join((whole["sum"] ** 0.5 / whole["size"]).rename("mcse")).reset_index()


def ks_distance(first: NDArray[np.float64], second: NDArray[np.float64]) -> NDArray[np.float64]:
    """The largest gap between two samples' distribution functions. The samples lie along the last axis.

    Examples
    --------
    >>> ks_distance(np.array([[1, 2], [1, 3]]), np.array([[3, 4], [2, 4]])).tolist()
    [1.0, 0.5]
    """
    n_first, n_second = first.shape[-1], second.shape[-1]
    pooled = np.concatenate([first, second], axis=-1)
    order = pooled.argsort(axis=-1)
    gaps = np.where(order < n_first, n_second, -n_first).cumsum(axis=-1)[..., :-1]
    last_of_ties = np.diff(np.take_along_axis(pooled, order, axis=-1)) > 0
    return np.abs(gaps * last_of_ties).max(axis=-1) / (n_first * n_second)


def study_distances(
    draws: xr.DataArray, studies: pd.Series, *, shuffles: int = 399, seed: int = 1
) -> pd.DataFrame:
    """The KS distance between each two studies' `membership_draws`. One study gives no rows.

    At each draw, the larger study is cut to the size of the smaller at random.

    Returns
    -------
    DataFrame
        `first`, `second`, the size `n` and the columns of `estimate`. `shuffled` is the posterior mean to
        expect if the two studies' participants were dealt to them at random; it lies between `shuffled_lower`
        and `shuffled_upper` in 89% of shuffles. `p` is the share that reach the observed mean.
    """
    rng = np.random.default_rng(seed)
    values = draws.transpose(*DRAW, "participant").to_numpy()
    flat = values.reshape(-1, values.shape[-1])
    few = flat[:: max(1, len(flat) // SHUFFLED_DRAWS)]
    labels = studies.loc[draws["participant"].to_numpy()].to_numpy()
    rows = []
    for names in combinations(pd.unique(labels), 2):
        smaller, larger = sorted((np.flatnonzero(labels == name) for name in names), key=len)
        both, n = np.concatenate([smaller, larger]), len(smaller)
        posterior = estimate(xr.DataArray(_matched_distance(values[..., both], n, rng), dims=DRAW)).iloc[0]
        # A shuffle keeps its labels over all draws, as the real studies do.
        orders = [both, *(rng.permutation(both) for _ in range(shuffles))]
        means = np.array([_matched_distance(few[:, order], n, rng).mean() for order in orders])
        lower, upper = np.quantile(means[1:], tails())
        rows.append(
            {"first": names[0], "second": names[1], "n": n, **posterior, "shuffled": means[1:].mean()}
            | {"shuffled_lower": lower, "shuffled_upper": upper, "p": (means >= means[0]).mean()}
        )
    return pd.DataFrame(rows)


def _matched_distance(values: NDArray[np.float64], n: int, rng: np.random.Generator) -> NDArray[np.float64]:
    """The first n participants against as many of the rest."""
    return ks_distance(values[..., :n], rng.permuted(values[..., n:], axis=-1)[..., :n])


def _membership(fit: Fit) -> xr.DataArray:
    if not fit.model.population.has_subgroups:
        raise InputError(f"This fit ({fit.model.title}) has no subgroups. Fit one with population='mixture'.")
    return fit.participants["membership"]
