"""Whom the bridge score puts first. Its formula is checked against brute force in test_spanners.py."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import toolkit as tk
from tests.graphs import Case, random_case, random_communities


def cliques(count, size, **ties):
    """Separate cliques, and named nodes with some ties into each of the first few."""
    graph = nx.disjoint_union_all([nx.complete_graph(size)] * count)
    for node, counts in ties.items():
        graph.add_edges_from((node, size * c + v) for c, k in enumerate(counts) for v in range(k))
    return graph


def test_firm_ties_into_many_communities_beat_two():
    assert tk.spanners(cliques(6, 10, many=[5] * 6, two=[3, 3]), k=2).index.tolist() == ["many", "two"]


@pytest.mark.parametrize("count", [2, 3, 6])
@pytest.mark.parametrize("split", [(3, 3), (6, 3)])
def test_a_hub_with_two_outside_ties_is_below_a_divided_node(count, split):
    assert tk.spanners(cliques(count, 30, hub=[30, 2], broker=split)).index[0] == "broker"


def test_lone_ties_count_for_almost_nothing_however_many():
    scores = tk.spanners(cliques(12, 10, hub=[10] + [1] * 11, broker=[2, 2]))["score"]
    assert scores["broker"] > 20 * scores["hub"] > 0


@pytest.mark.parametrize("seed", range(8))
def test_the_unit_of_the_weights_plays_no_part(seed):
    case = random_case(seed, most=30)._replace(weighted=True)
    scaled = case._replace(rows=[(u, v, w * 1e-7) for u, v, w in case.rows])
    c = random_communities(case, seed)
    pd.testing.assert_series_equal(*(tk.spanners(x.graph(), c)["score"] for x in (case, scaled)))


@pytest.mark.parametrize("weighted", [False, True])
def test_bridge_finds_planted_brokers(weighted):
    rng = np.random.default_rng(0)
    graph = nx.planted_partition_graph(12, 50, 0.25, 0.005, seed=0)
    for broker in range(600, 610):
        for block in rng.choice(12, 2 + broker % 4, replace=False):
            graph.add_edges_from((broker, int(50 * block + v)) for v in rng.choice(50, 6, replace=False))
    case = Case(list(graph), [(u, v, rng.uniform(1, 2)) for u, v in graph.edges], False, weighted)
    assert set(tk.spanners(case.graph(), k=10).index) == set(range(600, 610))


@pytest.mark.parametrize("known_groups", [False, True])
def test_bridge_finds_the_strike_leaders(public, known_groups):
    g = tk.read(public / "formats/strike.paj")
    p = tk.read_partition(public / "formats/strike.paj", g) if known_groups else None
    assert {"Bob", "Norm"} <= set(tk.spanners(g, p, "bridge", k=3).index)


def test_whoever_reaches_every_department_is_near_the_top(public):
    g = tk.read(public / "data/email-Eu-core.txt.gz", directed=True)
    departments = tk.read_partition(public / "data/email-Eu-core-department-labels.txt.gz", g)
    assert 160 in tk.spanners(g, departments, k=5).index


def test_paul_revere_is_a_top_broker(public):
    people = tk.project(tk.read(public / "data/revere.csv", two_mode=True))
    assert "Revere.Paul" in tk.spanners(people, k=3).index


def test_real_brokers_are_found_more_often_than_by_degree_whatever_the_seed(public):
    leads, overlaps = [], []
    for name in ("facebook", "mag10", "youtube"):
        g = tk.read(public / f"data/overlap/{name}.edges.tsv.gz")
        groups = pd.read_csv(public / f"data/overlap/{name}.groups.tsv.gz", sep="\t")["node"].value_counts()
        first, second = (tk.spanners(g, seed=seed) for seed in (0, 1))
        judged = first[first.index.isin(groups.index)].sort_index()
        ours, degree = (
            groups[judged.nlargest(len(judged) // 100, by).index] > 1 for by in ("score", "degree")
        )
        leads.append(ours.mean() - degree.mean())
        shared = len(first.index[:50].intersection(second.index[:50]))
        overlaps.append(shared / (100 - shared))
    assert min(leads) >= -0.03
    assert np.mean(leads) >= 0.05
    assert np.mean(overlaps) >= 0.8
