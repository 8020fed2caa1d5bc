import igraph
import networkx as nx
import pytest

import toolkit as tk
from toolkit.detectors import agglomerative, merging_cost

METHODS = [("walktrap", "community_walktrap"), ("fast_greedy", "community_fastgreedy")]


@pytest.mark.parametrize(("name", "method"), METHODS)
@pytest.mark.parametrize("count", [1, 2, 5, 34])
def test_a_number_of_communities_is_igraphs_cut(name, method, count):
    g = igraph.Graph.Famous("Zachary")
    expected = tk.as_partition(getattr(g, method)().as_clustering(count), g)
    assert tk.detect(g, name, n_communities=count) == expected


@pytest.mark.parametrize("name", ["walktrap", "fast_greedy"])
def test_components_bound_the_number_of_communities(name):
    g = {0: [1, 2], 3: [4], 5: []}
    assert tk.detect(g, name, n_communities=3).communities() == [{0, 1, 2}, {3, 4}, {5}]
    for count in (2, 7):
        with pytest.raises(tk.InputError, match="from 3 to 6"):
            tk.detect(g, name, n_communities=count)


def test_batches_of_components_give_the_result_of_the_whole(monkeypatch):
    graph = nx.disjoint_union_all(nx.gnm_random_graph(5 + 3 * i, 6 * i, seed=i) for i in range(12))
    for i, (u, v) in enumerate(graph.edges):
        graph[u][v]["weight"] = 1 + i**0.5 % 1 + i / 1000  # no ties
    g = tk.as_graph(graph)

    def results():
        return [tk.detect(g, "fast_greedy", n_communities=count) for count in (None, 60, 150)]

    whole, walked = results(), tk.metrics.modularity(g, tk.detect(g, "walktrap"))
    monkeypatch.setattr(agglomerative, "_WHOLE_UP_TO", 0)
    monkeypatch.setattr(agglomerative, "_BATCH", 3)
    assert results() == whole
    assert tk.metrics.modularity(g, tk.detect(g, "walktrap")) >= walked - 1e-12


@pytest.mark.parametrize("name", ["walktrap", "fast_greedy"])
def test_many_small_components(name):
    triangles = [(v, v + 1 if v % 3 < 2 else v - 2) for v in range(21_000)]
    assert tk.detect(triangles, name).sizes.tolist() == [3] * 7000


@pytest.mark.parametrize(
    ("name", "graph", "message"),
    [
        ("walktrap", lambda: igraph.Graph.Ring(40_001), "40,000 nodes in a component"),
        ("walktrap", lambda: igraph.Graph.Tree(14_521, 120), "150,000,000 pairs of nodes within 4"),
        ("walktrap", lambda: igraph.Graph.Full_Bipartite(100, 4_001), "4,000 neighbours of one node"),
        ("fast_greedy", lambda: igraph.Graph.Star(8_002), "8,000 neighbours of one node"),
        ("fast_greedy", lambda: igraph.Graph.Tree(250_501, 500), "a node and a link within 8"),
    ],
)
def test_a_graph_past_the_limits_is_refused(name, graph, message):
    with pytest.raises(tk.InputError, match=message):
        tk.detect(graph(), name)


@pytest.mark.parametrize(
    ("name", "graph"),
    [
        ("walktrap", lambda: igraph.Graph.Lattice([150, 150])),
        ("walktrap", lambda: igraph.Graph.Full(750)),
        ("fast_greedy", lambda: igraph.Graph.Ring(600_000)),
    ],
)
def test_a_large_graph_that_takes_seconds_is_not_refused(name, graph):
    links = tk.as_graph(graph()).links
    assert merging_cost.check_cost(links, links.components(), name, steps=4) is None


def test_near_pairs_are_exact_on_a_small_graph():
    graph = nx.gnm_random_graph(60, 70, seed=1)
    near = [u for v in graph if graph[v] for u in nx.ego_graph(graph, v, 3)]
    expected = len(near), round(sum(graph.degree[u] for u in near) / 2)
    assert merging_cost._near_pairs(tk.as_graph(graph).links, 3) == expected
