from itertools import combinations

import networkx as nx
import numpy as np
import pytest

import toolkit as tk
from tests import brute
from tests.graphs import random_case
from toolkit.holes import his


def over_every_subset(view, c):
    graph = nx.Graph({v: {u: {"weight": float(w)} for u, w in view[v].items()} for v in view})
    ranks, names = nx.pagerank(graph, tol=1e-12, max_iter=999), set(c.values())
    subsets = [s for size in range(2, len(names) + 1) for s in combinations(names, size)]
    importance = {v: {x: len(view) * ranks[v] * (c[v] == x) for x in names} for v in view}

    def spanning(v, among):
        return max(((0.5 - 0.5 ** len(s)) * min(importance[v][x] for x in s) for s in among), default=0)

    while True:
        offers = {
            v: {x: 0.3 * importance[v][x] + spanning(v, [s for s in subsets if x in s]) for x in names}
            for v in view
        }
        risen = {
            v: {x: max([importance[v][x], *(offers[u][x] for u in view[v])]) for x in names} for v in view
        }
        if risen == importance:
            return {v: spanning(v, subsets) for v in view}
        importance = risen


@pytest.mark.parametrize("seed", range(40))
def test_his_matches_the_list_of_every_subset(seed):
    case = random_case(seed, most=16)
    c = dict(
        zip(case.nodes, np.random.default_rng(seed).integers(1 + seed % 5, size=99).tolist(), strict=False)
    )
    expected = over_every_subset(brute.view_of(case), c)
    assert tk.spanners(case.graph(), c, "his")["score"].to_dict() == pytest.approx(expected, abs=1e-4)


def test_keeping_the_largest_values_alone_changes_nothing(monkeypatch):
    g = tk.as_graph(nx.barabasi_albert_graph(400, 5, seed=0))
    p = np.arange(400) % 40
    kept = tk.spanners(g, p, "his")["score"].to_dict()
    monkeypatch.setattr(his, "_KEPT", 40)
    assert kept == pytest.approx(tk.spanners(g, p, "his")["score"].to_dict(), abs=1e-4)
