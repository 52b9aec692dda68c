import pytest

from oldnew.inference.task import Task
from oldnew.models.model import Model
from paper.analyses.mixed_model import TOLERANCE, log_densities
from paper.data.simulated import simulate_experiment

TWIN = Model.preset(likelihood="sdt", covariance="independent")


@pytest.fixture(scope="module")
def counts():
    """Out of order, and with names that sort otherwise, as Bambi sorts its groups."""
    return simulate_experiment(1).counts.added_up().select([200, 1, 9, 10, 44, 45, 130, 131, 284])


def gaps(model, counts):
    densities = log_densities(Task(model, counts), points=3, seed=1)
    return (densities["package"] - densities["bambi"]).abs()


def test_the_package_and_bambi_state_the_same_density(counts):
    assert gaps(TWIN, counts).max() < TOLERANCE / 100


@pytest.mark.parametrize(
    "other",
    [
        TWIN.with_priors(study_sd="HalfNormal(0.3)"),
        Model.preset(
            likelihood="sdt-from-new", covariance="independent", priors={"bias_mean": "Normal(0, 0.5)"}
        ),
    ],
    ids=["a prior", "the criterion"],
)
def test_the_check_fails_for_a_slightly_different_model(other, counts):
    assert gaps(other, counts).max() > 10 * TOLERANCE
