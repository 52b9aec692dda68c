"""The sampler on densities whose distribution is known in closed form."""

from types import SimpleNamespace
from unittest.mock import patch

import jax.numpy as jnp
import numpy as np
import pytest
from scipy import stats

from oldnew.inference import compiling
from oldnew.inference.chain import Chain
from oldnew.inference.program import Program
from oldnew.inference.verdict import DIVERGENCE_LIMIT

FEW, MANY = 2, 30


def run(density, chunks):
    evaluated = (lambda few, z, _: (density(few, z), {"few": few, "z": z}), FEW, FEW + MANY)
    with patch.object(compiling, "_log_density", return_value=evaluated):
        program = Program(*compiling.compile_layout(SimpleNamespace(arrays={}, blocks=()), 0), 0)
    chain = Chain(program, {}, np.random.default_rng(0), starts=1, acceptance=0.8)
    draws = [values | statistics for values, statistics in (chain.draw() for _ in range(chunks))]
    return {name: np.concatenate([part[name] for part in draws]) for name in draws[0]}


@pytest.fixture(scope="module")
def skewed():
    """Logs of Gamma(2) variables, and normals with SDs of 0.01 and 1 around each other."""
    return run(
        lambda few, z: (2 * z - jnp.exp(z)).sum() - (few[0] ** 2 + ((few[1] - few[0]) / 0.01) ** 2) / 2, 500
    )


def test_a_skewed_density_gets_its_quantiles(skewed):
    shares = np.array([0.01, 0.1, 0.5, 0.9, 0.99])
    below = (skewed["z"][..., None] < stats.loggamma(2).ppf(shares)).mean(axis=(0, 1))
    np.testing.assert_allclose(below, shares, atol=0.004)


def test_a_narrow_ridge_gets_both_its_widths(skewed):
    along, across = skewed["few"][:, 0], np.diff(skewed["few"])
    np.testing.assert_allclose([along.std(), across.std()], [1, 0.01], rtol=0.04)


def test_a_wall_is_never_crossed_and_counts_as_divergence():
    draws = run(lambda few, z: jnp.where(z[0] < 1.5, -(few @ few + z @ z) / 2, jnp.nan), 100)
    assert draws["z"][:, 0].max() < 1.5
    assert draws["diverging"].mean() > DIVERGENCE_LIMIT
    assert draws["z"][:, 0].mean() == pytest.approx(stats.truncnorm(-np.inf, 1.5).mean(), abs=0.07)
