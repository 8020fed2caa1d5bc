import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist, pdist, squareform

import toolkit as tk
from tests.graphs import BARBELL, HALVES, parse, random_case, random_communities
from tests.plot.looking import layer


def points(g, p=None, **options):
    return tk.plot.layout(g, p, **options)[["x", "y"]].to_numpy()


def own_neighbours(places, communities):
    """The share of nodes whose nearest other node in the picture is of their own community."""
    distances = squareform(pdist(places)) + np.diag(np.full(len(places), np.inf))
    return (np.asarray(communities)[distances.argmin(1)] == np.asarray(communities)).mean()


def are_apart(places, communities):
    """Whether a straight line parts each two communities."""
    groups = [places[np.asarray(communities) == c] for c in np.unique(communities)]
    middles = np.array([group.mean(0) for group in groups])
    reach = np.array([((middles - middle) @ x.T).max(1) for x, middle in zip(groups, middles, strict=True)])
    return (reach + reach.T < 0)[~np.eye(len(groups), dtype=bool)].all()


@pytest.mark.parametrize("method", ["auto", "force", "discs"])
@pytest.mark.parametrize("seed", range(4))
def test_a_layout_depends_on_the_graph_and_not_on_its_order(seed, method):
    case = random_case(seed, most=40)
    p = random_communities(case, seed)
    first, second = (
        tk.plot.layout(c.graph(), p, method=method).sort_index() for c in (case, case.shuffled(seed))
    )
    pd.testing.assert_frame_equal(first, second)
    assert first["community"].to_dict() == p
    assert pdist(first[["x", "y"]]).min() > 0.4


def test_the_seed_changes_the_layout():
    g = nx.planted_partition_graph(8, 10, 0.7, 0.03, seed=0)
    assert not tk.plot.layout(g, "block", seed=0).equals(tk.plot.layout(g, "block", seed=1))


def test_positions_ignore_the_partition_and_show_real_communities():
    g = tk.as_graph(nx.planted_partition_graph(4, 30, 0.4, 0.02, seed=0))
    real, arbitrary = np.arange(120) // 30, np.arange(120) % 4
    places = points(g, arbitrary)
    assert np.array_equal(places, points(g, real))
    assert np.array_equal(places, layer(tk.plot.network(g, arbitrary), "nodes").get_offsets())
    assert are_apart(places, real)
    assert own_neighbours(places, arbitrary) < 0.4


def test_a_random_graph_does_not_draw_as_the_communities_that_leiden_finds():
    g = tk.as_graph(nx.gnm_random_graph(300, 1500, seed=0))
    detected = tk.leiden(g)
    assert np.array_equal(points(g), points(g, method="force"))
    assert own_neighbours(points(g, detected), detected.codes) < 0.5


@pytest.mark.parametrize("side", [10, 20, 60])
def test_a_lattice_keeps_its_shape(side):
    g = nx.grid_2d_graph(side, side)
    some = np.random.default_rng(0).choice(side * side, 100, replace=False)
    assert np.corrcoef(pdist(points(g)[some]), pdist(np.array(g.nodes)[some]))[0, 1] > 0.95


def test_components_do_not_overlap():
    g = nx.disjoint_union_all([nx.path_graph(9), nx.cycle_graph(12), nx.star_graph(5), nx.path_graph(2)])
    assert are_apart(points(g, method="force"), np.repeat(range(4), [9, 12, 6, 2]))


def test_lazega_s_law_schools_are_mixed_and_its_offices_are_not(public):
    g = tk.read(public / "data/lazega_advice.dat", nodes=public / "data/lazega_people.csv")
    assert own_neighbours(points(g, "school"), g.node_data["school"]) < 0.5
    assert own_neighbours(points(g, "school"), g.node_data["office"]) > 0.8


@pytest.mark.parametrize(("k", "size"), [(2, 300), (12, 10), (400, 4)])
def test_discs_stay_apart_even_if_the_links_ignore_them(k, size):
    g, p = nx.gnm_random_graph(k * size, 3 * k * size, seed=0), np.arange(k * size) // size
    assert are_apart(points(g, p, method="discs"), p)


def test_the_ends_of_a_bridge_face_each_other():
    at = tk.plot.layout(parse(BARBELL).graph(), HALVES)[["x", "y"]]
    assert cdist(at.loc[list("abc")], at.loc[list("def")]).argmin() == 6  # c and d
