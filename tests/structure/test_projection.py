import os

import networkx as nx
import numpy as np
import pytest

import toolkit as tk
from tests.graphs import close
from toolkit.structure import projection

PEERS = {
    "count": nx.bipartite.weighted_projected_graph,
    "newman": nx.bipartite.collaboration_weighted_projected_graph,
    "jaccard": nx.bipartite.overlap_weighted_projected_graph,
}


def ties(graph):
    return {frozenset(ends): weight for *ends, weight in graph.edges(data="weight")}


@pytest.mark.parametrize("weight", PEERS)
@pytest.mark.parametrize("seed", range(8))
def test_projections_equal_networkx_s(weight, seed):
    graph, mode = nx.bipartite.random_graph(15, 9, 0.05 * (1 + seed), seed=seed), seed % 2
    graph = nx.relabel_nodes(graph, dict(enumerate(np.random.default_rng(seed).permutation(24).tolist())))
    nx.set_edge_attributes(graph, 2.5, "weight")
    nodes = [node for node, side in graph.nodes(data="bipartite") if side == mode]
    g = tk.project(graph, mode, weight)
    assert (g.nodes.tolist(), g.directed, g.two_mode) == (nodes, False, False)
    assert ties(tk.backends.to_networkx(g)) == close(ties(PEERS[weight](graph, nodes)))
    assert g == tk.as_graph(tk.backends.to_networkx(g), weight=True)


@pytest.mark.parametrize("weight", PEERS)
def test_max_degree_is_as_if_the_large_events_were_not_there(weight):
    small = [("a", "x"), ("b", "x"), ("b", "y"), ("c", "y"), ("d", "z")]
    g = tk.project([*small, *((person, "all") for person in "abcd")], weight=weight, max_degree=3)
    assert g == tk.project(small, weight=weight)
    assert "Left out 1 node with more than 3" in g.notes[-1]


def test_a_projection_too_large_for_memory_is_refused_with_its_size():
    with pytest.raises(tk.InputError, match=r"499,999,500,000 links .* 32,000 GB.*max_degree="):
        tk.project(tk.as_graph(np.ones((1_000_000, 1)), labels=range(1_000_001), two_mode=True))


def test_the_guard_counts_distinct_links_and_its_advice_works(monkeypatch):
    monkeypatch.setattr(projection, "_memory", lambda: 64 * 50)
    assert tk.project(np.ones((10, 30))).n_edges == 45
    events = [(10 * size + person, -size) for size in (3, 9, 10) for person in range(size)]
    with pytest.raises(tk.InputError, match=r"84 links.*max_degree=9 or less"):
        tk.project(events)
    assert tk.project(events, max_degree=9).n_edges == 39


def test_a_graph_of_one_mode_has_no_projection():
    with pytest.raises(tk.InputError, match="two_mode=True"):
        tk.project(tk.datasets.karate())


def test_paul_revere_is_among_the_top_three_brokers(public):
    clubs = tk.read(public / "data/revere.csv", two_mode=True)
    assert "Revere.Paul" in tk.spanners(tk.project(clubs), k=3).index


@pytest.mark.skipif(not hasattr(os, "sysconf"), reason="containers are Linux's")
def test_the_guard_heeds_a_container(monkeypatch, tmp_path):
    monkeypatch.setattr(projection, "_CONTAINER_LIMITS", [tmp_path / "absent", limit := tmp_path / "limit"])
    limit.write_text("max\n")
    assert tk.project(np.ones((20, 1))).n_edges == 190
    limit.write_text("6400\n")
    with pytest.raises(tk.InputError, match="190 links"):
        tk.project(np.ones((20, 1)))
