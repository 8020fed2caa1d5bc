import networkx as nx
import numpy as np
import pytest

import toolkit as tk
from tests.graphs import BARBELL, HALVES, close, parse, random_case

KARATE = tk.as_graph(nx.karate_club_graph(), weight=False)


def connected(g, p):
    return tk.community_table(g, p)["connected"].all()


@pytest.mark.parametrize("seed", range(24))
def test_each_limit_is_met_on_any_connected_graph(seed):
    g = random_case(seed, most=50).graph().largest_component()
    objective = {"objective": "cpm", "resolution": 0.2} if seed >= 16 else {}
    for limit in {1, min(3, g.n_nodes), 1 + g.n_nodes // 3, g.n_nodes}:
        above, below, exact = (
            tk.leiden(g, **objective, **{name: limit}) for name in ("min_size", "max_size", "n_communities")
        )
        assert below.sizes.max() <= limit <= above.sizes.min()
        assert exact.n_communities == exact.provenance["n_communities"] == limit
        for p in (above, below, exact):
            assert connected(g, p)
            assert objective or p.provenance["quality"] == close(tk.metrics.modularity(g, p))


@pytest.mark.parametrize("engine", ["native", "igraph", "leidenalg"])
@pytest.mark.parametrize(
    ("least", "most", "count"), [(5, 10, None), (8, 12, None), (None, 10, 4), (4, None, 5), (9, 14, 3)]
)
def test_limits_are_met_together(engine, least, most, count):
    p = tk.leiden(KARATE, engine=engine, min_size=least, max_size=most, n_communities=count)
    assert (least or 1) <= p.sizes.min() <= p.sizes.max() <= (most or 34)
    assert count in (None, p.n_communities)
    assert connected(KARATE, p)


def test_limits_that_hold_already_change_nothing():
    p = tk.leiden(KARATE)
    assert tk.leiden(KARATE, min_size=5, max_size=12, n_communities=4) == p


def test_two_communities_of_karate_are_the_best_known():
    assert tk.metrics.modularity(KARATE, tk.leiden(KARATE, n_communities=2)) == pytest.approx(
        0.3718, abs=5e-5
    )


@pytest.mark.parametrize("count", [2, 10])
def test_a_few_communities_are_not_a_giant_and_its_crumbs(public, count):
    g = tk.read(public / "data" / "ca-GrQc.txt.gz").largest_component()
    ours, greedy = (tk.detect(g, name, n_communities=count) for name in ("leiden", "fast_greedy"))
    assert tk.metrics.modularity(g, ours) > 0.9 * tk.metrics.modularity(g, greedy)


def test_a_small_community_joins_its_best_tied_neighbour():
    g = parse("ab9 bc9 ca9 de9 ef9 fd9 xy9 xa2 yb2 xd3").graph()
    assert set("xy") in tk.leiden(g).communities()
    assert tk.leiden(g, min_size=3).communities() == [set("abcxy"), set("def")]


def test_max_size_undoes_the_resolution_limit():
    ring = nx.ring_of_cliques(30, 5)
    assert tk.leiden(ring).n_communities < 30
    assert tk.leiden(ring, max_size=5).communities() == [set(range(i, i + 5)) for i in range(0, 150, 5)]


@pytest.mark.parametrize("graph", [nx.complete_graph(30), nx.star_graph(300)], ids=["clique", "star"])
def test_a_graph_with_no_natural_split_is_still_divided(graph):
    for count in (2, 7):
        p = tk.leiden(graph, n_communities=count)
        assert p.n_communities == count
        assert connected(graph, p)


def test_limits_leave_fixed_nodes_where_they_are():
    held = {0: "teacher", 1: "teacher", 33: "officer"}
    for limits in ({"n_communities": 2}, {"min_size": 12}, {"max_size": 4}):
        p = tk.leiden(KARATE, initial=held, fixed=held, **limits)
        assert {node: p[node] for node in held} == held


def test_limits_on_graphs_without_links():
    assert tk.leiden({}, min_size=2, max_size=3).n_communities == 0
    assert tk.leiden(parse("a b").graph(), max_size=1, n_communities=2).n_communities == 2


@pytest.mark.parametrize(
    ("text", "limits", "message"),
    [
        (BARBELL, {"min_size": 0}, "min_size must be a whole number of at least 1"),
        (BARBELL, {"max_size": 2.5}, "max_size must be a whole number"),
        (BARBELL, {"min_size": 3, "max_size": 2}, "at least 3 nodes and at most 2"),
        (BARBELL, {"min_size": 4, "max_size": 5}, "6 connected nodes cannot be divided"),
        (BARBELL, {"n_communities": 7}, "from 1 to 6 connected communities, not 7"),
        (BARBELL, {"n_communities": 2, "max_size": 2}, "from 3 to 6"),
        (BARBELL + " xy", {"min_size": 3}, "'x', 'y' cannot reach a size of 3"),
        (BARBELL + " xy z", {"n_communities": 2}, "in 3 components make from 3"),
        ("ab ac ad ae af", {"min_size": 2, "max_size": 3}, "found no community of 2 nodes"),
        ("ab ac ad ae af", {"n_communities": 2, "max_size": 3}, "found no 2 connected"),
        (BARBELL, {"max_size": 2, "initial": HALVES, "fixed": list("abc")}, "3 nodes are fixed in one"),
        (BARBELL, {"n_communities": 1, "initial": HALVES, "fixed": list("af")}, "fixed nodes"),
        (BARBELL, {"max_size": 3, "objective": "surprise"}, "cannot limit"),
    ],
)
def test_a_request_that_cannot_be_met_says_why(text, limits, message):
    with pytest.raises(tk.ToolkitError, match=message):
        tk.leiden(parse(text).graph(), **limits)


@pytest.mark.parametrize("seed", range(24))
def test_a_hierarchy_is_nested_connected_and_ends_small(seed):
    g, most = random_case(seed, most=80).graph(), 1 + seed % 5
    levels = tk.hierarchy(g, most, seed=seed)
    assert levels.index.equals(g.nodes)
    assert levels["level_0"].tolist() == tk.leiden(g, seed=seed).codes.tolist()
    assert all(connected(g, levels[name]) for name in levels)
    assert levels.iloc[:, -1].value_counts().max() <= most
    for above, below in zip(levels, levels.columns[1:], strict=False):
        assert levels.groupby(below)[above].nunique().max() == 1
        parts = levels.groupby(above)[below].agg(["size", "nunique"])
        assert ((parts["size"] > most) == (parts["nunique"] > 1)).all()


def test_a_hierarchy_finds_the_cliques_that_modularity_merges():
    levels = tk.hierarchy(ring := nx.ring_of_cliques(200, 5), max_size=9)
    assert levels["level_0"].nunique() < 100
    assert tk.as_partition(levels.iloc[:, -1], ring) == tk.as_partition({v: v // 5 for v in ring}, ring)


def test_a_hierarchy_does_not_peel_a_hub_level_by_level():
    weights = np.random.default_rng(0).pareto(1, 600) + 1
    graph = nx.star_graph(3000)
    graph.add_weighted_edges_from((2 * i + 1, 2 * i + 2, w / 100) for i, w in enumerate(weights))
    assert tk.hierarchy(graph).shape[1] <= 3


def test_a_hierarchy_cuts_a_clique_and_takes_an_empty_graph():
    assert tk.hierarchy(nx.complete_graph(20), 10)["level_1"].value_counts().tolist() == [10, 10]
    assert tk.hierarchy({}).shape == (0, 1)
