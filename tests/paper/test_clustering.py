import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

from oldnew.errors import InputError
from oldnew.figures.style import new_figure
from paper.analyses.map import cluster_participants, map_stability
from paper.analyses.map_features import map_features
from paper.diagrams.clustering import MAP_HEIGHT, cluster_border, draw_map, silhouette_figure

pytest.importorskip("somoclu", reason="the map needs the 'book' extra")

GROUP = np.repeat([1, 2, 3], 50)
CENTRES = np.array([[8, 0, 0, 8], [0, 8, 0, 0], [-8, 0, 8, 0]])
WEIGHTS = pd.DataFrame(
    CENTRES[GROUP - 1] + np.random.default_rng(0).normal(size=(150, 4)), columns=["a", r"$\b{$", "c", "d"]
)


@pytest.fixture(scope="module")
def clustering():
    return cluster_participants(WEIGHTS, n_epochs=100, order_by="a")


def test_three_known_groups_are_found_and_numbered_in_order(clustering):
    assert (clustering.n_clusters, clustering.n_direct_clusters, clustering.agreement) == (3, 3, 1)
    assert clustering.participants["cluster"].tolist() == GROUP.tolist()
    assert clustering.n_empty_nodes == 56 - clustering.participants["node"].nunique()


def test_neighbouring_nodes_hold_similar_weights(clustering):
    on_grid, in_data = pdist(clustering.nodes[["x", "y"]]), pdist(clustering.prototypes)
    assert in_data[np.isclose(on_grid, 1)].mean() < in_data.mean() / 2


def test_the_seed_fixes_the_map_and_units_do_not_matter(clustering):
    again = cluster_participants(WEIGHTS * [1, 1024, 1, 1], n_epochs=100, order_by="a")
    pd.testing.assert_frame_equal(again.prototypes, clustering.prototypes)


def test_real_groups_are_stable_and_clusters_of_noise_are_not(clustering):
    stability = map_stability(WEIGHTS, clustering, n_maps=3, n_epochs=30)
    assert stability["agreement"].min() > 0.95
    noise = pd.DataFrame(np.random.default_rng(1).normal(size=(150, 6)))
    arbitrary = cluster_participants(noise, n_epochs=30)
    assert map_stability(noise, arbitrary, n_maps=3, n_epochs=30)["agreement"].mean() < 0.6
    assert silhouette_figure(clustering, stability)._repr_png_()


@pytest.mark.parametrize("weights", [WEIGHTS.head(8), WEIGHTS.assign(a=1), WEIGHTS.mask(WEIGHTS > 9)])
def test_unusable_weights_are_refused(weights):
    with pytest.raises(InputError, match="Clustering needs"):
        cluster_participants(weights)


def test_the_border_of_one_inner_node_is_its_hexagon(clustering):
    nodes = clustering.nodes.assign(cluster=clustering.nodes.index == 27)
    corners = np.array(cluster_border(nodes)) - nodes.loc[27, ["x", "y"]].to_numpy(float)
    np.testing.assert_allclose(np.linalg.norm(corners, axis=-1), np.full((6, 2), 3**-0.5))


def test_the_figure_has_a_map_for_each_weight(clustering):
    figure = new_figure(MAP_HEIGHT)
    draw_map(figure, clustering)
    figure.draw_without_rendering()
    assert set(WEIGHTS) <= {ax.get_title() for ax in figure.axes}


def test_map_features_tell_the_dividing_weight_from_noise():
    values = np.random.default_rng(0).normal(size=(200, 3)) + np.repeat([[0, 0, 0], [20, 20, 0]], 100, axis=0)
    weights = pd.DataFrame(values, columns=["a", "b", "noise"])
    features = map_features(cluster_participants(weights, n_epochs=30, order_by="a"), weights)
    # Two equal halves that hardly overlap lie two SDs apart.
    assert features["separation"]["a"] == pytest.approx(2, abs=0.05)
    assert features["smoothness"]["a"] > 0.5
