import copy
import datetime
import math
import pickle
import random
from types import SimpleNamespace

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest

import toolkit as tk
from tests.builders import Listed, library
from tests.graphs import BARBELL, Case, as_networkx, close, parse, random_case
from toolkit._util.arrays import sort_with_order
from toolkit.backends import to_dict, to_igraph

ODD_LABELS = [
    1,
    "1",
    "NA",
    "",
    (1, 2),
    (1, "x"),
    frozenset({3}),
    2.5,
    None,
    2**70,
    b"b",
    datetime.date(2020, 1, 1),
]


def listed(text, directed=False):
    return Listed(*parse(text, directed))


@pytest.mark.parametrize("seed", range(16))
def test_any_backend_and_order_give_one_graph(build, seed):
    case = random_case(seed)
    g = build(case.shuffled(seed))
    assert g == case.graph()
    assert (g.n_nodes, g.n_edges, g.directed, g.weighted) == (len(case.nodes), len(case.rows), *case[2:])
    assert list(g.nodes) == case.shuffled(seed).nodes
    assert tk.as_graph(to_igraph(g), weight=g.weighted) == g
    assert tk.as_graph(to_dict(g), g.directed, g.weighted) == g


@pytest.mark.parametrize(
    "labels", [ODD_LABELS, [(v, v % 3) for v in range(12)], [object() for _ in range(12)]]
)
def test_any_hashable_is_a_label(labels):
    ring = Case(labels, [(u, v, 1) for u, v in zip(labels, labels[1:] + labels[:1], strict=True)])
    first = tk.leiden(ring.graph())
    for order in range(5):
        g = ring.shuffled(order).graph()
        assert tk.leiden(g) == first == tk.as_partition(first.communities(), g)
        assert tk.as_partition(first.to_series(), g) == first
        assert tk.burt(g).index.tolist() == ring.shuffled(order).nodes
        assert set(tk.brokers(g, first).index) == set(labels)


def test_the_weight_argument():
    g = tk.as_graph({"a": {"b": 3}}, weight=False)
    assert not g.weighted
    assert "not used as weights: 'weight'" in repr(g)
    assert to_dict(tk.as_graph({"a": {"b": {"km": 3}}}, weight="km")) == {"a": {"b": 3}, "b": {"a": 3}}
    weighted = tk.as_graph({"a": {"b": 3}}, weight=True)
    assert tk.as_graph(weighted) is weighted
    assert tk.as_graph(weighted, weight=False) == g
    with pytest.raises(tk.InputError, match=r"no attribute 'weight'.*'km'"):
        tk.as_graph({"a": {"b": {"km": 3}}}, weight=True)


def test_a_negative_weight_names_its_link(build):
    with pytest.raises(tk.InputError, match=r"'c'–'d' has weight -1|'d'–'c' has weight -1"):
        build("ab1 bc1 ca1 de1 ef1 fd1 cd-1")


@pytest.mark.parametrize("weight", [math.inf, math.nan, None, "heavy", [1]])
def test_other_bad_weights_name_their_link(weight):
    with pytest.raises(tk.InputError, match="'b'–'c' has"):
        tk.as_graph({"a": {"b": 1}, "b": {"c": weight}}, weight=True)


def test_a_link_of_weight_zero_is_none_and_its_nodes_stay():
    g = tk.as_graph(listed("ab0 bc2"), weight=True)
    assert (g.n_nodes, g.n_edges, g.notes) == (3, 1, ("Dropped 1 link of weight 0.",))


def test_repeats():
    assert to_dict(tk.as_graph(listed("ab ba ab")))["a"] == ["b"]
    assert to_dict(tk.as_graph(listed("ab ba ab"), parallel="count"))["a"] == {"b": 3}
    assert to_dict(tk.as_graph(listed("ab2 ba5"), weight=True))["a"] == {"b": 7}
    assert tk.as_graph(listed("ab ba ab")).notes == ("Merged 2 repeated links.",)


def test_repeats_add_up_to_the_same_bits_in_any_order():
    rng = random.Random(0)
    case = Case(list("abc"), [(*rng.sample("abc", 2), rng.random()) for _ in range(200)], False, True)
    assert len({case.shuffled(order).graph() for order in range(10)}) == 1


def test_a_dict_states_a_tie_once_from_both_ends():
    assert to_dict(tk.as_graph({"a": {"b": 2}, "b": {"a": 2}}, weight=True))["a"] == {"b": 2}
    assert to_dict(tk.as_graph({"a": ["b", "b"], "b": ["a", "a"]}, parallel="count"))["a"] == {"b": 2}
    for other in (5, 0):
        with pytest.raises(tk.InputError, match=r"'a'–'b' weighs .* from one end"):
            tk.as_graph({"a": {"b": 2}, "b": {"a": other}}, weight=True)


def test_folding_adds_opposite_arcs_even_if_equal(build):
    assert to_dict(tk.as_graph(build("ab2 ba2", directed=True), directed=False))["a"] == {"b": 4}
    assert tk.as_graph(build("ab ba", directed=True), directed=False).n_edges == 1


def test_an_undirected_graph_made_directed_has_both_arcs():
    assert to_dict(tk.as_graph(listed("ab bb"), directed=True)) == {"a": ["b"], "b": ["a", "b"]}


def test_igraph_names():
    graph = igraph.Graph([(0, 1), (1, 2)], vertex_attrs={"name": ["x", "y", "x"]})
    g = tk.as_graph(graph)
    assert (list(g.nodes), g.node_data["name"].tolist()) == ([0, 1, 2], ["x", "y", "x"])
    assert tk.as_graph(to_igraph(g)).node_data.equals(g.node_data)
    assert list(tk.as_graph(graph, labels=list("pqr")).nodes) == list("pqr")
    assert list(tk.as_graph(igraph.Graph.from_networkx(nx.Graph([(7, (1, 2))]))).nodes) == [7, (1, 2)]


def test_results_go_out_with_the_graph():
    g = parse(BARBELL).graph()
    graph = to_igraph(g, partition=tk.leiden(g), node_data=tk.spanners(g, k=2)[["degree"]])
    assert graph.vs["community"] == [0, 0, 0, 1, 1, 1]
    assert graph.vs["degree"] == [None, None, 3, 3, None, None]


def test_a_graph_shares_nothing_with_its_source():
    labels, ends, weights = np.arange(3), np.array([[0, 1], [1, 2]], np.int32), np.array([1.0, 2.0])
    source = SimpleNamespace(directed=True, node_labels=lambda: labels, edge_arrays=lambda: (*ends, weights))
    g = tk.as_graph(source, weight=True)
    labels[:], ends[:], weights[:] = 9, 0, 9
    assert to_dict(g) == {0: {1: 1}, 1: {2: 2}, 2: {}}
    with pytest.raises(AttributeError):
        g.nodes = None


def test_graphs_and_partitions_can_be_pickled_and_copied():
    g = tk.datasets.karate()
    p = tk.leiden(g)
    assert pickle.loads(pickle.dumps((g, p))) == copy.deepcopy((g, p)) == (g, p)


def test_names_stay_text_in_html():
    g = tk.as_graph(igraph.Graph([(0, 1)], vertex_attrs={"<b>": [0, 1]}, edge_attrs={"<i>": [1]}))
    pages = g._repr_html_() + tk.as_partition("<b>", g)._repr_html_()
    assert "<b>" not in pages
    assert "<i>" not in pages
    assert "&lt;b&gt;" in pages


def source(labels, sources, targets):
    return SimpleNamespace(
        directed=False, node_labels=lambda: labels, edge_arrays=lambda: (sources, targets, None)
    )


@pytest.mark.parametrize(
    ("x", "kind", "message"),
    [
        ("graph.gml", TypeError, "toolkit.read"),
        (None, TypeError, "NoneType"),
        (SimpleNamespace(directed=True), TypeError, "lacks node_labels, edge_arrays"),
        ({"a": "bc"}, TypeError, "node 'a' maps to 'bc'"),
        ({"a": [["b"]]}, TypeError, "hashable"),
        ({"a": [("b", 3)], "b": []}, ValueError, "looks like a node with a weight"),
        ({"a": [math.nan]}, ValueError, "missing"),
        (source(["a", "a"], [], []), ValueError, "repeat: 'a'"),
        (source(["a", "b"], [0], [2]), ValueError, "position 2"),
        (source(["a", "b"], [0], [-1]), ValueError, "position -1"),
        (source(["a", "b"], ["a"], ["b"]), TypeError, "positions"),
        (source(["a", "b"], [0, 1], [1]), ValueError, "2 link sources but 1"),
    ],
)
def test_a_bad_graph_is_explained(x, kind, message):
    with pytest.raises(kind, match=message) as caught:
        tk.as_graph(x)
    assert isinstance(caught.value, tk.ToolkitError)


@pytest.mark.parametrize("directed", [None, False, True])
def test_a_table_that_says_it_is_undirected_may_list_both_ends(directed):
    table = pd.DataFrame({"Source": ["a", "b"], "Target": ["b", "a"], "Type": "Undirected", "Weight": 2})
    assert to_dict(tk.as_graph(table, directed, weight=True)) == {"a": {"b": 2}, "b": {"a": 2}}


@pytest.mark.parametrize("bits", [8, 62])
def test_both_ways_of_sorting_are_stable(bits):
    keys = np.random.default_rng(0).integers(50, size=1000) << bits - 6
    ordered, order = sort_with_order(keys, bits)
    assert order.tolist() == sorted(range(1000), key=keys.__getitem__)
    assert ordered.tolist() == sorted(keys.tolist())


@pytest.mark.parametrize("seed", range(24))
def test_subgraphs_match_networkx(seed):
    case = random_case(seed)
    graph = as_networkx(case)
    nx.set_node_attributes(graph, {v: 2 * v for v in graph}, "double")
    g = tk.as_graph(graph, weight=case.weighted)
    largest = max(nx.connected_components(graph.to_undirected()), key=lambda part: (len(part), -min(part)))
    for part, nodes in ((g.largest_component(), largest), (g.subgraph(case.nodes[::-2]), case.nodes[::-2])):
        assert part == tk.as_graph(graph.subgraph(nodes), weight=case.weighted)
        assert part.node_data["double"].tolist() == [2 * v for v in case.nodes if v in nodes]


def test_symmetry_allows_for_single_precision():
    matrix = np.array([[0, 0.3], [np.nextafter(np.float32(0.3), 1), 0]], np.float32)
    assert not tk.as_graph(matrix).directed
    assert tk.as_graph(matrix.astype(np.float64)).directed


def test_dicts_of_other_things():
    assert to_dict(tk.as_graph({"a": pd.Series({"b": 3})}, weight=True)) == {"a": {"b": 3}, "b": {"a": 3}}
    assert tk.as_graph({"source": ["x"], "x": ["target"], "target": []}).n_edges == 2
    with pytest.raises(tk.InputError, match="columns of a table"):
        tk.as_graph({"source": [0, 1], "target": [1, 2]})


def test_none_is_a_label_like_any_other():
    g = tk.as_graph({None: ["a"], "b": ["c"]})
    assert tk.as_graph(to_igraph(g)) == g
    assert tk.agreement(tk.leiden(g).to_series(), tk.clpa(g).communities())["nmi"] == close(1)


def test_none_is_a_label_in_rustworkx():
    library("rustworkx")
    g = tk.as_graph({None: ["a"], "b": ["c"]})
    assert tk.as_graph(tk.backends.to_rustworkx(g)) == g


def test_folding_a_mixed_table_counts_an_undirected_row_once():
    table = pd.DataFrame(
        {"source": ["a", "b"], "target": ["b", "c"], "Type": ["Directed", "Undirected"], "weight": 2}
    )
    assert to_dict(tk.as_graph(table, weight=True)) == {"a": {"b": 2}, "b": {"c": 2}, "c": {"b": 2}}
    assert to_dict(tk.as_graph(table, directed=False, weight=True))["c"] == {"b": 2}


def test_a_networkit_partition_goes_by_id_for_a_graph_from_any_backend(build):
    nk = pytest.importorskip("networkit")
    links = [(5, 0), (0, 3), (3, 5), (1, 4), (4, 2), (2, 1), (3, 1)]
    g = build(Case([5, 0, 3, 1, 4, 2], [(u, v, 1) for u, v in links]))
    own = nk.GraphFromCoo(tuple(np.array(links, np.uint64).T.copy()), 6)
    exported = tk.backends.to_networkit(g)
    # With `labels=`, the ids are the source's positions, which `own` does not share.
    for graph in (exported, own) if g.ids.equals(g.nodes) else (exported,):
        found = nk.community.PLM(graph).run().getPartition()
        for same in (g, exported):
            assert tk.metrics.modularity(same, found) == close(5 / 14)
