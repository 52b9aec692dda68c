"""A probit mixed model from Bambi, in coordinates where its posterior is close to standard normal.

As Bambi writes the model, each fixed effect trades off against hundreds of random ones, which slows sampling. A
pilot fit gives a change of variables that undoes this. The density stays Bambi's own, plus the Jacobian, so a
poor pilot costs speed and nothing else.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import jax.numpy as jnp
import numpy as np
from oldnew.models.backend import to_jax
from pymc.model.transform.optimization import freeze_dims_and_data
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg
from scipy.stats import norm

PILOT_STEPS = 12
# A pilot SD that sank to zero would take its random effects' estimates with it.
SMALLEST_SD = 0.03


class Pilot(NamedTuple):
    """A normal approximation, given the SDs. `term` says which SD each random effect has."""

    fixed: Any
    fixed_root: Any  # of the fixed effects' covariance, with the random effects integrated out
    random: Any
    trade_off: Any  # (random, fixed): how far a random effect falls as a fixed one rises
    information: Any
    sd: Any
    sd_scale: Any
    term: Any

    @property
    def size(self) -> int:
        return len(self.fixed) + len(self.sd) + len(self.random)

    def effects(self, position: Any) -> tuple[Any, Any, Any, Any]:
        """The fixed effects, log SDs and random effects at a position, and the log Jacobian up to a constant.

        An SD is sampled with a sign, which is then dropped. One near zero thus passes smoothly through it,
        where its logarithm would have a long tail to explore.
        """
        fixed_z, sd_z, random_z = jnp.split(position, np.cumsum([len(self.fixed), len(self.sd)]))
        move, sd = self.fixed_root @ fixed_z, self.sd + self.sd_scale * sd_z
        spread = sd[self.term] / jnp.sqrt(1 + self.information * sd[self.term] ** 2)
        shrink = spread**2 * (self.information + self.sd[self.term] ** -2)
        random = shrink * (self.random - self.trade_off @ move) + spread * random_z
        log_sd = jnp.log(jnp.abs(sd))
        return self.fixed + move, log_sd, random, jnp.log(jnp.abs(spread)).sum() - log_sd.sum()


def standardise(model: Any) -> tuple[Pilot, Callable[[Any], Any], list[str]]:
    """The pilot, the log density of a position, and the names of the fixed effects and then the SDs.

    `model` is a built Bambi model with `noncentered=False`.
    """
    component, built = model.components["p"], freeze_dims_and_data(model.backend.model)
    fixed, random = (
        {"Intercept": component.intercept_term} | component.common_terms,
        component.group_specific_terms,
    )
    pilot = _pilot(model, list(fixed.values()), list(random.values()))
    names = [*fixed, *(f"{name}_sigma" for name in random), *random]
    graph = to_jax([built.rvs_to_values[built[name]] for name in names], [built.logp()])
    columns = [np.atleast_2d(term.data.T).shape[0] for term in fixed.values()]
    sizes = [*columns, *[1] * len(random), *np.bincount(pilot.term)]

    def density(position: Any) -> Any:
        *effects, log_jacobian = pilot.effects(position)
        parts = jnp.split(jnp.concatenate(effects), np.cumsum(sizes)[:-1])
        values = [part if built[name].ndim else part[0] for name, part in zip(names, parts, strict=True)]
        return graph(*values)[0] + log_jacobian

    labels = [
        name if size == 1 else f"{name}[{column}]"
        for name, size in zip([*fixed, *random], [*columns, *[1] * len(random)], strict=True)
        for column in range(size)
    ]
    return pilot, density, labels


def _pilot(model: Any, fixed: list[Any], random: list[Any]) -> Pilot:
    """Penalised Fisher scoring, with MacKay's update of the SDs and a unit prior on the fixed effects."""
    answers = np.asarray(model.response_component.term.data, float).reshape(len(model.data), -1)
    said_old, trials = answers[:, 0], answers[:, 1] if answers.shape[1] == 2 else 1
    x = np.column_stack([term.data for term in fixed]).astype(float)
    z = sparse.hstack([sparse.csr_array(term.data) for term in random], format="csr")
    z.eliminate_zeros()
    term = np.repeat(np.arange(len(random)), [term.data.shape[1] for term in random])
    both, n = sparse.hstack([sparse.csr_array(x), z], format="csr"), x.shape[1]
    effects, sd = np.zeros(both.shape[1]), np.full(len(random), 0.2)
    for _ in range(PILOT_STEPS):
        predictor = (both @ effects).clip(-5, 5)
        chance, slope = norm.cdf(predictor), norm.pdf(predictor)
        scaled = slope / (chance * (1 - chance))
        weight, prior = trials * slope * scaled, np.concatenate([np.ones(n), sd[term] ** -2])
        effects += _solver(both, weight, prior)(
            both.T @ (scaled * (said_old - trials * chance)) - prior * effects
        )
        information = z.power(2).T @ weight
        reliability = information / (information + prior[n:])
        sd = np.sqrt(np.bincount(term, effects[n:] ** 2) / np.bincount(term, reliability)).clip(SMALLEST_SD)
    coupling = z.T @ (weight[:, None] * x)
    trade_off = np.apply_along_axis(_solver(z, weight, sd[term] ** -2), 0, coupling)
    # In this form the precision stays positive definite, however rough the solver.
    left = x - z @ trade_off
    precision = (
        left.T @ (weight[:, None] * left) + trade_off.T @ (trade_off / sd[term, None] ** 2) + np.eye(n)
    )
    variance_error = np.sqrt(2 / np.bincount(term, (information / (1 + information * sd[term] ** 2)) ** 2))
    root = np.linalg.cholesky(np.linalg.inv(precision))
    return Pilot(
        effects[:n], root, effects[n:], trade_off, information, sd, np.sqrt(sd**2 + variance_error) - sd, term
    )


def _solver(design: Any, weight: np.ndarray, prior: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """Solves the mixed-model equations by conjugate gradients, which crossed effects do not slow down."""
    precision = LinearOperator(
        (len(prior),) * 2, lambda v: design.T @ (weight * (design @ v)) + prior * v, dtype=float
    )
    guess = sparse.diags_array(1 / (design.power(2).T @ weight + prior))
    return lambda target: cg(precision, target, rtol=1e-3, M=guess)[0]
