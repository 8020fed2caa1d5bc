import random
from itertools import combinations

import networkx as nx
import pytest

import toolkit as tk
from tests.graphs import BARBELL, HALVES, parse, random_case


def cliques(groups):
    return nx.Graph(pair for group in groups for pair in combinations(group, 2))


def planted(seed, n=1200, k=24):
    rng = random.Random(seed)
    groups = [set() for _ in range(k)]
    for node in range(n):
        for group in rng.sample(groups, 1 + (rng.random() < 0.2)):
            group.add(node)
    links = [pair for group in groups for pair in combinations(sorted(group), 2) if rng.random() < 0.3]
    return tk.as_graph(links + [tuple(rng.sample(range(n), 2)) for _ in range(n)]), groups


@pytest.mark.parametrize(("size", "shared"), [(3, 1), (4, 1), (5, 2), (8, 3), (20, 1), (30, 5)])
def test_two_cliques_share_their_common_members(size, shared):
    groups = [set(range(size)), set(range(size - shared, 2 * size - shared))]
    assert tk.overlapping(cliques(groups)).communities() == groups


def test_a_node_may_be_in_many_communities():
    groups = [{0, *range(start, start + 5)} for start in range(1, 30, 5)]
    c = tk.overlapping(cliques(groups))
    assert (c, c.shared.tolist(), c[0]) == (tk.as_cover(groups), [0], (0, 1, 2, 3, 4, 5))


def test_a_lone_bridge_is_no_overlap_and_every_node_is_held(build):
    assert tk.overlapping(build(BARBELL + " z yy")).communities() == [*HALVES, {"y"}, {"z"}]


def test_graphs_without_triangles_have_no_overlap():
    assert tk.overlapping({}).communities() == []
    assert tk.overlapping(nx.star_graph(50_000)).n_communities == 1
    assert not len(tk.overlapping(nx.grid_2d_graph(8, 8)).shared)


def test_weights_are_followed():
    graph = nx.complete_graph(8)
    nx.set_edge_attributes(graph, {(u, v): 50 if u % 2 == v % 2 else 1 for u, v in graph.edges}, "weight")
    assert tk.overlapping(graph).communities() == [{0, 2, 4, 6}, {1, 3, 5, 7}]


def test_planted_groups_are_found_better_than_by_leiden_on_any_number_of_threads():
    g, groups = planted(7)
    c, truth = tk.overlapping(g), tk.as_cover(groups, g)
    assert tk.agreement(c, truth)["onmi"] > 0.9 > tk.agreement(tk.leiden(g), truth)["onmi"]
    assert tk.overlapping(g, resolution=0.05).n_communities < c.n_communities
    tk.set_threads(1)
    try:
        assert tk.overlapping(g) == c
    finally:
        tk.set_threads(None)


@pytest.mark.parametrize("seed", range(16))
def test_any_order_gives_one_cover(seed):
    case = random_case(seed, most=40)
    c = tk.overlapping(case.graph(), seed=seed)
    assert c.nodes.tolist() == case.nodes
    assert c.sizes.tolist() == sorted(c.sizes, reverse=True)
    assert tk.overlapping(case.shuffled(1).graph(), seed=seed).communities() == c.communities()


def test_bad_input():
    with pytest.raises(tk.InputError, match="resolution"):
        tk.overlapping(parse(BARBELL).graph(), -1)
    with pytest.raises(tk.InputError, match="project"):
        tk.overlapping(tk.as_graph([("a", "x")], two_mode=True))
