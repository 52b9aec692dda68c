from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the published data sets in ../shared/data, which the repository does not hold")
    return folder


@pytest.fixture
def interrupt_after_move(monkeypatch):
    """Makes Ctrl-C arrive after the rename with this number, counting from zero."""

    def arm(number):
        rename, moves = Path.rename, iter(range(100))

        def interrupted(source, target):
            rename(source, target)
            if next(moves) == number:
                raise KeyboardInterrupt

        monkeypatch.setattr(Path, "rename", interrupted)

    return arm


@pytest.fixture(scope="session")
def small_counts():
    """Forty-eight people in two studies, drawn from the paper's 2HT estimates."""
    import numpy as np

    from oldnew.data.plan import plan_counts
    from oldnew.models.estimates import PAPER_CATEGORIES, PAPER_DESIGN, paper_parameters
    from oldnew.models.layout import Layout
    from oldnew.models.model import Model
    from oldnew.models.simulation import simulate_counts
    from oldnew.models.structure import Structure

    plan = plan_counts(PAPER_DESIGN, (22, 26), categories=PAPER_CATEGORIES)
    model = Model.preset("paper").for_data(plan)
    parameters = dict(paper_parameters(model))
    parameters["study_effect"] = parameters["study_effect"][:2]
    layout = Layout.of(Structure.of(model, plan), plan)
    return simulate_counts(layout, plan, parameters, np.random.default_rng(1))


@pytest.fixture(scope="session")
def small_fit(small_counts):
    from oldnew.inference.fitting import fit_task
    from oldnew.inference.task import Sampling, Task
    from oldnew.models.model import Model

    return fit_task(Task(Model.preset("paper"), small_counts, Sampling.at("draft"))).checked()


@pytest.fixture
def no_sampling(monkeypatch):
    from oldnew.inference.runner import Runner

    for method in ("stream", "map"):
        monkeypatch.setattr(Runner, method, lambda *_, **__: pytest.fail("It began to sample."))


@pytest.fixture
def one_process(monkeypatch):
    """Every fit runs here, and so shares what this process has loaded."""
    monkeypatch.setattr("joblib.cpu_count", lambda: 1)


@pytest.fixture
def rough_fits(monkeypatch, one_process):
    """The verbs get their fits from the quick approximation, so that any design costs no compilation."""
    from tests.unsampled import rough_fit

    monkeypatch.setattr("oldnew.inference.runner._work", rough_fit)
