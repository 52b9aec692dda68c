import pytest

from paper.diagrams.experiment_figure import experiment_figure
from paper.diagrams.graphical_models import graph, graphical_model

pytestmark = pytest.mark.filterwarnings("error")


def test_figure_1_takes_its_numbers_from_its_arguments():
    figure = experiment_figure(n_images=7, n_shocks=5, n_new=11)
    figure.draw_without_rendering()
    words = " ".join(text.get_text() for text in figure.axes[0].texts)
    assert all(phrase in words for phrase in ("7 CS− and 7 CS+", "5 CS+ with a shock", "42 old and 22 new"))


@pytest.mark.parametrize(
    ("variant", "detects_new"), [("2ht", True), ("gp", True), ("1ht", False), ("sdt", False)]
)
def test_memory_reaches_false_alarms_only_with_two_thresholds(variant, detects_new):
    nodes = graph(variant)
    assert ("memory.cell" in nodes["bias.theta"].parents) == detects_new
    parents = {parent for node in nodes.values() for parent in node.parents}
    assert set(nodes) - parents == {"memory.answers", "bias.answers"}
    graphical_model(variant).draw_without_rendering()
