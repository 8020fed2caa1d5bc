"""Declared weights are used by default, on every backend."""

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest

import toolkit as tk
from tests.builders import BUILDERS, library
from tests.graphs import BARBELL, HALVES, close, parse
from toolkit.core.weights import weight_attribute


def converted(backend, text, arcs=False, **options):
    native, needed = BUILDERS[backend](*parse(text, arcs))
    return tk.as_graph(native, **needed | options)


@pytest.mark.parametrize("backend", BUILDERS)
def test_the_rule_on_every_backend(backend):
    heavy = "ab3 bc3 ca3 de3 ef3 fd3 cd1"
    assert tk.metrics.modularity(converted(backend, heavy), HALVES) == close(17 / 38)
    assert converted(backend, heavy, weight=False) == parse(BARBELL).graph()
    assert converted(backend, "ab1 bc1") == parse("ab bc").graph()
    assert converted(backend, "ab1 bc0") == parse("ab c").graph()
    assert converted(backend, "ab1 bc1", weight=True).weighted
    assert converted(backend, "ab2 ba5", arcs=True) == parse("ab2 ba5", directed=True).graph()
    with pytest.raises(tk.InputError, match=r"'[cd]'–'[cd]' has weight -1.*weight=False"):
        converted(backend, "bc1 cd-1")
    assert converted(backend, "bc1 cd-1", weight=False) == parse("bc cd").graph()


def test_a_similarity_matrix_has_its_three_blocks():
    blocks = np.repeat(range(3), 10)
    noise = np.random.default_rng(0).uniform(0, 0.05, (30, 30))
    similarity = np.where(blocks[:, None] == blocks, 0.8, 0.1) + noise + noise.T
    assert tk.leiden(similarity) == tk.as_partition(blocks, similarity)


def test_modularity_is_networkx_s_default():
    graph = nx.les_miserables_graph()
    groups = nx.community.louvain_communities(graph, seed=0)
    assert tk.metrics.modularity(graph, groups) == close(nx.community.modularity(graph, groups))


def test_a_native_graph_s_weights_are_written(tmp_path):
    tk.write(nx.Graph([("a", "b", {"weight": 2.5})]), tmp_path / "x.graphml")
    assert nx.read_graphml(tmp_path / "x.graphml").size(weight="weight") == 2.5


def rustworkx_path():
    graph = library("rustworkx").PyGraph()
    graph.add_nodes_from("abc")
    graph.add_edges_from([(0, 1, 2), (1, 2, None)])
    return graph


@pytest.mark.parametrize(
    "make",
    [
        lambda: nx.Graph([("a", "b", {"weight": 2}), ("b", "c")]),
        lambda: nx.MultiGraph([("a", "b", {"Weight": 2}), ("b", "c")]),
        lambda: igraph.Graph(
            [(0, 1), (1, 2)], vertex_attrs={"name": [*"abc"]}, edge_attrs={"weight": [2, None]}
        ),
        lambda: [("a", "b", 2), ("b", "c")],
        lambda: [("a", "b", {"weight": 2}), ("b", "c", {})],
        lambda: {"a": {"b": 2}, "b": ["c"]},
        rustworkx_path,
    ],
)
def test_a_link_that_leaves_the_weight_out_weighs_one(make):
    assert tk.as_graph(make()) == parse("ab2 bc1").graph()


@pytest.mark.parametrize(
    "x", [[("a", "b", "friend")], {"a": {"b": "friend"}}, [("a", "b", None)], {"a": {"b": {"hours": 3}}}]
)
def test_what_is_not_declared_is_no_weight(x):
    assert tk.as_graph(x) == parse("ab").graph()


def test_numbers_as_text_need_asking():
    assert tk.as_graph([("a", "b", "3")]).notes == ("Link attributes not used as weights: 'value'.",)
    assert tk.as_graph([("a", "b", "3")], weight=True) == parse("ab3").graph()


def test_ones_are_no_weights_so_their_repeats_merge():
    graph = nx.MultiGraph([("a", "b", {"weight": 1, "hours": 2})] * 2)
    assert tk.as_graph(graph) == parse("ab").graph()
    assert "not used as weights: 'hours'" in tk.as_graph(graph).notes[0]
    assert tk.as_graph(graph, parallel="count") == tk.as_graph(graph, weight=True) == parse("ab2").graph()


@pytest.mark.parametrize(
    ("weight", "names", "declared", "fallback", "expected"),
    [
        (None, ["km", "WEIGHT"], None, None, "WEIGHT"),
        (None, ["Weight", "weight"], None, None, "weight"),
        (None, ["km"], None, "km", None),
        (None, ["value"], "value", None, "value"),
        (None, ["weight"], False, "weight", None),
        (True, ["weight"], False, "weight", "weight"),
        (True, ["km", "weight"], None, "km", "weight"),
        (True, ["km"], None, "km", "km"),
        ("KM", ["km", "weight"], None, None, "km"),
        (False, ["weight"], None, None, None),
    ],
)
def test_the_policy(weight, names, declared, fallback, expected):
    assert weight_attribute(weight, names, declared, fallback) == expected


def test_two_spellings_of_weight_ask():
    with pytest.raises(tk.InputError, match="both 'Weight', 'WEIGHT'"):
        weight_attribute(None, ["Weight", "WEIGHT"])


@pytest.mark.parametrize("kept", ["ego >= 0", "ego != alter", "ego < alter", "ego <= alter"])
@pytest.mark.parametrize("dtype", [int, float, bool])
def test_a_table_of_every_pair_asks_what_its_zeros_mean(kept, dtype, tmp_path):
    pairs = pd.DataFrame([(i, j) for i in range(6) for j in range(6)], columns=["ego", "alter"]).query(kept)
    pairs = pairs.assign(advice=((pairs["ego"] - pairs["alter"]).abs() == 1).astype(dtype))
    with pytest.raises(tk.InputError, match=r"every pair.*weight='advice'"):
        tk.as_graph(pairs)
    assert tk.as_graph(pairs, weight="advice").n_edges == 5
    assert tk.as_graph(pairs, weight=False).n_edges in (15, 21)
    assert tk.as_graph(pairs.rename(columns={"advice": "time"})).n_edges in (15, 21)
    pairs.astype(int).to_csv(tmp_path / "pairs.csv", index=False)
    with pytest.raises(tk.InputError, match="every pair"):
        tk.read(tmp_path / "pairs.csv")


def test_a_melted_incidence_matrix_asks_too():
    seats = pd.DataFrame({"source": list("aabbcc"), "target": list("xyxyxy"), "sits": [1, 0, 1, 1, 0, 1]})
    with pytest.raises(tk.InputError, match="every pair"):
        tk.as_graph(seats, two_mode=True)
    assert tk.as_graph(seats, two_mode=True, weight="sits").n_edges == 4
