import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import toolkit as tk
from tests.builders import library
from tests.graphs import close
from toolkit.backends import to_dict
from toolkit.core.modes import require_one_mode

SEATS = [("ann", "bank"), ("bo", "bank"), ("bo", "mill")]
MODES = {"ann": 0, "bo": 0, "bank": 1, "mill": 1}
INCIDENCE = np.array([[1, 0], [1, 1]])


def with_bipartite():
    graph = nx.Graph([(board, person) for person, board in SEATS])
    nx.set_node_attributes(graph, MODES, "bipartite")
    return graph


@pytest.mark.parametrize(
    ("x", "labels"),
    [
        (SEATS, None),
        ({"ann": ["bank"], "bo": ["bank", "mill"]}, None),
        (pd.DataFrame(SEATS, columns=["person", "board"]), None),
        (nx.DiGraph(SEATS), None),
        (with_bipartite(), None),
        (tk.as_graph(with_bipartite()), None),
        (igraph.Graph.Biadjacency(INCIDENCE.tolist()), list(MODES)),
        (INCIDENCE, list(MODES)),
        (scipy.sparse.csr_array(INCIDENCE), list(MODES)),
    ],
)
def test_every_form(x, labels):
    g = tk.as_graph(x, two_mode=True, labels=labels)
    assert g.two_mode
    assert g == tk.as_graph(SEATS, directed=True)
    assert g.node_data["mode"].to_dict() == MODES
    assert "two-mode (2 × 2)" in repr(g)
    assert tk.as_graph(g, two_mode=False) == tk.as_graph(SEATS)
    arcs = tk.as_graph(g, directed=True, two_mode=False)
    assert (arcs, arcs.two_mode) == (g, False)


def test_person_1_and_board_1_stay_apart():
    g = tk.as_graph([(1, 1, 2), (2, 1, 3), (1, 2, 5)], two_mode=True)
    assert to_dict(g)["source:1"] == {"target:1": 2, "target:2": 5}
    assert (g.n_nodes, g.n_edges) == (4, 3)
    symmetric = tk.as_graph(np.ones((2, 2)), two_mode=True)
    assert (symmetric.nodes.tolist(), symmetric.n_edges) == (["row:0", "row:1", "column:0", "column:1"], 4)


def test_modularity_is_barber_s():
    rng = np.random.default_rng(0)
    cells, rows, columns = rng.random((12, 7)) < 0.4, rng.integers(3, size=12), rng.integers(3, size=7)
    surplus = cells - np.outer(cells.sum(1), cells.sum(0)) / cells.sum()
    g = tk.as_graph(cells, two_mode=True)
    expected = surplus[rows[:, None] == columns].sum() / cells.sum()
    assert tk.metrics.modularity(g, [*rows, *columns]) == close(expected)


@pytest.mark.parametrize("backend", ["igraph", "networkx", "rustworkx", "networkit", "graph_tool"])
def test_round_trips(backend):
    library(backend)
    g = tk.as_graph({1: {1: 2, 2: 3}, 2: {2: 1}, 3: {}}, two_mode=True)
    native = getattr(tk.backends, f"to_{backend}")(g)
    back = tk.as_graph(native)
    assert back == g
    assert back.two_mode
    assert back.node_data["mode"].to_dict() == g.node_data["mode"].to_dict()


def test_round_trips_without_attributes():
    g = tk.as_graph(SEATS, two_mode=True)
    assert tk.as_graph(tk.backends.to_scipy(g), labels=g.nodes, nodes=g.node_data).two_mode
    for plain in (to_dict(g), tk.backends.to_frame(g)):
        assert tk.as_graph(plain, two_mode=True).node_data["mode"].to_dict() == MODES


def test_the_libraries_see_their_own_marks():
    g = tk.as_graph(SEATS, two_mode=True)
    assert dict(tk.backends.to_networkx(g).nodes(data="bipartite")) == MODES
    assert tk.backends.to_igraph(g).bipartite_projection(which=0).vs["name"] == ["ann", "bo"]


def test_a_table_of_one_mode_adds_its_isolates_to_that_mode():
    people = pd.DataFrame({"source": [1, 2, 3], "age": [30, 40, 50]})
    g = tk.as_graph([(1, 1), (2, 1)], two_mode=True, nodes=people)
    assert g.two_mode
    assert tk.project(g).node_data["age"].to_dict() == {"source:1": 30, "source:2": 40, "source:3": 50}


def test_what_has_no_two_modes_is_refused():
    graph = with_bipartite()
    graph.add_edge("ann", "bo")
    with pytest.raises(tk.InputError, match="'ann'–'bo' joins two nodes of one mode"):
        tk.as_graph(graph, two_mode=True)
    for unmarked in (nx.Graph(SEATS), nx.DiGraph(["ab", "bc"])):
        with pytest.raises(tk.InputError, match="attribute 'bipartite'"):
            tk.as_graph(unmarked, two_mode=True)
    with pytest.raises(tk.InputError, match="two_mode=True"):
        tk.as_graph(np.ones((2, 3)))
    with pytest.raises(tk.InputError, match=r"toolkit\.project"):
        require_one_mode(tk.as_graph(SEATS, two_mode=True), "Burt's measures")


@pytest.mark.parametrize("export", [tk.backends.to_frame, tk.backends.to_dict])
def test_a_node_table_gives_an_isolate_its_mode(export):
    g = tk.as_graph(pd.DataFrame([[1, 0], [0, 0]], list("ab"), list("xy")), two_mode=True)
    back = tk.as_graph(export(g), two_mode=True, nodes=g.node_data)
    assert back.node_data["mode"].to_dict() == {"a": 0, "b": 0, "x": 1, "y": 1}
