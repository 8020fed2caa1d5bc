import copy

import pytest

import toolkit as tk
from tests.builders import library
from tests.graphs import parse

nx = library("networkx")


def test_attributes_come_along_and_the_graph_is_untouched():
    graph = nx.karate_club_graph()
    before = copy.deepcopy(graph)
    assert tk.metrics.weak_ties(tk.as_graph(graph, weight=False), "club") == 11
    found = nx.community.louvain_communities(graph, seed=1)
    assert tk.metrics.modularity(graph, found) == pytest.approx(nx.community.modularity(graph, found))
    assert nx.utils.graphs_equal(graph, before)


def test_parallel_edges_merge_count_or_add():
    graph = nx.MultiGraph([(u, v, {"w": w}) for u, v, w in parse("ab2 ba5 bc1 cc1 cc3").rows])
    assert tk.as_graph(graph) == parse("ab bc cc").graph()
    assert tk.as_graph(graph, parallel="count") == parse("ab2 bc1 cc2").graph()
    assert tk.as_graph(graph, weight="w") == parse("ab7 bc1 cc4").graph()


def test_reversed_and_undirected_views():
    graph = nx.DiGraph(["ab", "bc"])
    assert tk.as_graph(graph.reverse(copy=False)) == parse("ba cb", directed=True).graph()
    assert tk.as_graph(graph.to_undirected(as_view=True)) == parse("ab bc").graph()


def test_an_empty_weight_is_named():
    with pytest.raises(tk.InputError, match=r"'b'–'c' has no weight.*weight=False"):
        tk.as_graph(nx.Graph([("a", "b", {"weight": 2}), ("b", "c", {"weight": None})]))


def test_its_edges_are_not_taken_for_a_dict_of_neighbours():
    graph = nx.Graph([("a", "b", {"weight": 2})])
    with pytest.raises(tk.InputTypeError, match="the graph itself"):
        tk.as_graph(graph.edges)
    assert tk.as_graph(list(graph.edges(data=True)), weight=True) == parse("ab2").graph()


@pytest.mark.parametrize("n", [2, 3, 5])
def test_its_tables(n):
    graph = nx.path_graph(n)
    assert tk.as_graph(nx.to_pandas_edgelist(graph)) == tk.as_graph(graph)
    assert tk.as_graph(nx.to_pandas_adjacency(graph)) == tk.as_graph(graph)
