import networkx as nx
import pytest
import scipy.io
import scipy.sparse

from tests.io.links import column, links
from toolkit import InputError
from toolkit.io.reading import read


@pytest.mark.parametrize("dense", [False, True])
@pytest.mark.parametrize("directed", [False, True])
def test_matrix_market_from_scipy(tmp_path, dense, directed):
    graph = nx.gnm_random_graph(7, 9, seed=2, directed=directed)
    graph.add_edge(3, 3)
    nx.set_edge_attributes(graph, {(a, b): a + b / 4 for a, b in graph.edges}, "weight")
    cells = nx.to_numpy_array(graph)
    scipy.io.mmwrite(tmp_path / "g.mtx", cells if dense else scipy.sparse.coo_array(cells))
    g = read(tmp_path / "g.mtx")
    assert (g.n_nodes, g.directed) == (7, directed)
    assert links(g) == {(a + 1, b + 1): weight for a, b, weight in graph.edges(data="weight")}


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("pattern general\n2 3 1\n1 2\n", "square.*two_mode=True"),
        ("pattern general\n2 2 2\n1 2\n", "Truncated"),
        ("pattern general\n2 2 1\n1 3\n", "Line 3: Column index out of bounds"),
        ("real general\n2 2 1\n1 2\n", "line 3 should have 3 numbers"),
        ("real general\n2 2 1\n1 2 1,5\n", "line 3 should have 3 numbers"),
        ("real general\n2 2 99999999999\n1 2 1\n", "cut short"),
        ("complex general\n2 2 1\n1 2 1 1\n", "must start like"),
        ("pattern general\n", "give its size"),
        ("pattern general\n1000000000 1000000000 1\n1 2\n", "past the limit"),
    ],
)
def test_broken_matrix_market(load, rest, message):
    with pytest.raises(InputError, match=message):
        load(f"%%MatrixMarket matrix coordinate {rest}", "g.mtx")


@pytest.mark.parametrize("entries", ["2\n2 1 1.5\n3 3 2", "3\n2 1 1.5\n1 2 1.5\n3 3 2"])
def test_a_symmetric_matrix_from_one_half_or_both(load, entries):
    g = load(f"%MatrixMarket matrix coordinate integer symmetric\n% note\n\n3 3 {entries}", "g.mtx")
    assert (g.directed, links(g)) == (False, {(1, 2): 1.5, (3, 3): 2})


def test_an_incidence_matrix(load):
    g = load("%%MatrixMarket matrix coordinate pattern general\n1 2 1\n1 2\n", "g.mtx", two_mode=True)
    assert (column(g, "mode"), links(g)) == ([0, 1, 1], {("row:1", "column:2"): 1})


def test_a_list_of_links_is_no_matrix(load):
    with pytest.raises(InputError, match="format='edgelist'"):
        load("1 2\n2 3\n", "g.mtx", format="mtx")
    assert set(links(load("1 2\n2 3\n", "g.mtx"))) == {(1, 2), (2, 3)}


def test_plus_signs(load):
    g = load("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 +1.5E+01\n", "g.mtx")
    assert links(g) == {(1, 2): 15}
