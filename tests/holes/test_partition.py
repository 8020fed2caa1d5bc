import networkx as nx
import numpy as np
import pytest

import toolkit as tk
from tests.graphs import random_case
from toolkit.holes.partition import _connected
from toolkit.holes.rankings import METHODS, ranking_partition


def loose_graph():
    return tk.as_graph(nx.gnm_random_graph(1500, 6000, seed=0))


def test_brokers_show_between_communities_that_leiden_merges():
    graph = nx.disjoint_union_all([nx.complete_graph(10)] * 200)
    for broker in range(10):
        graph.add_edges_from((-1 - broker, 20 * broker + v) for v in (0, 1, 2, 10, 11, 12))
    assert tk.spanners(graph, tk.leiden(graph), k=10)["score"].eq(0).all()
    assert set(tk.spanners(graph, k=10).index) == set(range(-10, 0))
    assert tk.brokers(graph)["n_communities"].head(10).eq(2).all()


@pytest.mark.parametrize("method", ["bridge", "cd_sha"])
def test_naming_the_default_detector_changes_nothing(method):
    g, detector = loose_graph(), METHODS[method].detector
    options = {"leiden": {"resolution": 1.0}, "clpa": {"vote": "auto"}}[detector]
    assert ranking_partition(g, method) == ranking_partition(g, method, detector, **options)


def test_communities_are_connected():
    assert tk.community_table(g := loose_graph(), tk.broker_partition(g))["connected"].all()


def test_a_loose_node_joins_its_best_tied_neighbours_and_a_loose_clique_stays_apart():
    graph = nx.disjoint_union_all(map(nx.complete_graph, (5, 4, 3, 3)))  # from 0, 5, 9 and 12
    graph.add_edges_from([(15, 5), (15, 6), (15, 9), (12, 9)])
    graph.add_node(16)
    codes = np.array([0] * 5 + [1] * 4 + [2] * 3 + [0] * 5)
    pieces = _connected(tk.as_graph(graph).links, codes)
    assert pieces.tolist() == [0] * 5 + [5] * 4 + [9] * 3 + [12] * 3 + [5, 16]


def test_threads_change_nothing(monkeypatch):
    partitions = []
    for threads in ("1", "3"):
        monkeypatch.setenv("TOOLKIT_THREADS", threads)
        partitions.append(tk.broker_partition(loose_graph()).to_series().tolist())
    assert partitions[0] == partitions[1]


def test_backend_and_order_play_no_part(build):
    case = random_case(3, most=40)
    assert tk.broker_partition(case.graph()) == tk.broker_partition(build(case.shuffled(1)))


def test_two_seeds_share_no_run_and_options_reach_the_detector():
    calls = []

    def detector(g, *, seed, width):
        calls.append(seed)
        return {v: v // width for v in g.nodes}

    g = tk.as_graph(nx.complete_graph(6))
    partitions = [tk.broker_partition(g, detector, seed=seed, width=3) for seed in (0, 1)]
    assert partitions[0].communities() == [{0, 1, 2}, {3, 4, 5}]
    assert len(set(calls)) == len(calls) == 2 * partitions[0].provenance["runs"]
    assert tk.broker_partition(g, "clpa").provenance["runs"] == 1
