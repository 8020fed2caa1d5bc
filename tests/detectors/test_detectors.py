import random

import igraph
import networkx as nx
import numpy as np
import pytest

import toolkit as tk
from tests import brute
from tests.graphs import BARBELL, HALVES, Case, close, parse, random_case, random_communities

ENGINES = ["native", "igraph", "leidenalg"]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("seed", range(32))
def test_leiden_optimises_the_modularity_that_we_score(seed, engine):
    case = random_case(seed, most=40)
    g, resolution = case.graph(), 1 + seed // 16
    p = tk.leiden(g, resolution, n_iterations=-1, seed=seed, engine=engine)
    c, arcs = p.to_series().to_dict(), brute.arcs_of(case)
    best = brute.modularity(arcs, c, resolution)
    assert p.provenance["quality"] == close(best)
    assert tk.community_table(g, p)["connected"].all()
    for u, v, _ in case.rows[:20]:
        assert brute.modularity(arcs, c | {u: c[v]}, resolution) <= best + 1e-9


@pytest.mark.parametrize("engine", ENGINES)
def test_leiden_follows_weights(build, engine):
    assert tk.leiden(build("ab3 bc3 ca3 de3 ef3 fd3 cd1"), engine=engine).communities() == HALVES
    assert set("cd") in tk.leiden(build("ab1 bc1 ca1 de1 ef1 fd1 cd9"), engine=engine).communities()


@pytest.mark.parametrize("detector", [tk.leiden, tk.clpa])
def test_row_order_does_not_matter(build, detector):
    ring = parse("ab bc cd de ef fa")
    found = [detector(build(ring.shuffled(order)), seed=1).to_series().to_dict() for order in range(20)]
    assert all(partition == found[0] for partition in found)


@pytest.mark.parametrize("detector", [tk.leiden, tk.clpa])
def test_positions_are_not_names(build, detector):
    name = dict(zip("abcdef", [5, 0, 3, 1, 4, 2], strict=True))
    g = build(Case(list(name.values()), [(name[u], name[v], 1) for u, v in BARBELL.split()]))
    assert detector(g).communities() == [{5, 0, 3}, {1, 4, 2}]


@pytest.mark.parametrize("engine", ENGINES)
def test_the_seed_matters_and_the_users_random_state_is_untouched(engine):
    ring = nx.to_dict_of_lists(nx.cycle_graph(40))
    random.seed(5)
    state, drawn = random.getstate(), igraph.Graph.Erdos_Renyi(9, 0.5).get_edgelist()
    random.setstate(state)
    assert len({tk.leiden(ring, seed=seed, engine=engine) for seed in range(5)}) > 1
    assert random.getstate() == state
    assert igraph.Graph.Erdos_Renyi(9, 0.5).get_edgelist() == drawn


@pytest.mark.parametrize("objective", ["cpm", "rber", "significance", "surprise"])
def test_other_objectives_find_cliques(objective):
    options = {"resolution": 0.5} if objective == "cpm" else {}
    p = tk.leiden(nx.to_dict_of_lists(nx.ring_of_cliques(4, 5)), objective=objective, **options)
    assert p.communities() == [set(range(start, start + 5)) for start in range(0, 20, 5)]
    assert p.provenance["engine"] == ("native" if objective == "cpm" else "leidenalg")


def test_fixed_nodes_stay():
    p = tk.leiden(parse(BARBELL).graph(), initial={"a": "x", "b": "y", "f": "x"}, fixed=["a", "b", "f"])
    assert p["a"] == p["f"] != p["b"]


@pytest.mark.parametrize("vote", ["plurality", "balanced", "auto"])
@pytest.mark.parametrize("seed", range(96))
def test_clpa_matches_brute_force(seed, vote):
    case = random_case(seed, most=12 if seed < 48 else 70)
    p = tk.clpa(case.graph(), vote)
    assert set(map(frozenset, p.communities())) == set(brute.clpa(brute.view_of(case), vote).values())
    assert p.provenance["converged"]


@pytest.mark.parametrize("vote", ["plurality", "balanced"])
def test_clpa_matches_brute_force_over_many_sweeps(vote):
    graph = nx.powerlaw_cluster_graph(600, 3, 0.4, seed=2)
    case = Case(list(graph), [(u, v, 1) for u, v in graph.edges])
    p = tk.clpa(case.graph(), vote)
    assert set(map(frozenset, p.communities())) == set(brute.clpa(brute.view_of(case), vote).values())
    assert tk.clpa(case.graph(), vote, max_sweeps=2).provenance == p.provenance | {
        "sweeps": 2,
        "converged": False,
    }


@pytest.mark.parametrize(
    ("file", "least"),
    [("email-Eu-core.txt.gz", 0.38), ("wiki-Vote.txt.gz", 0.36), ("github_edges.csv.gz", 0.40)],
)
def test_default_clpa_does_not_flood_a_dense_core(public, file, least):
    g = tk.read(public / "data" / file)
    p = tk.clpa(g)
    assert tk.metrics.modularity(g, p) >= least
    assert p.provenance["vote"] == "balanced"


@pytest.mark.parametrize("detector", [tk.leiden, tk.clpa])
@pytest.mark.parametrize("adjacency", [{}, {"a": []}, {"a": [], "b": []}, {"a": ["a"], "b": []}])
def test_without_ties_every_node_is_alone(detector, adjacency):
    assert detector(adjacency).communities() == [{node} for node in adjacency]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seed": None}, "seed must be a whole number"),
        ({"resolution": -1}, "resolution must be a number of at least 0"),
        ({"n_iterations": 0}, "at least 1, or -1"),
        ({"engine": "igraph", "objective": "cpm"}, "igraph engine has only modularity"),
        ({"objective": "surprise", "resolution": 2}, "no resolution"),
        ({"fixed": ["a"]}, "pass initial"),
        ({"initial": {"a": 0}, "fixed": ["b"]}, "no initial community: 'b'"),
    ],
)
def test_a_wrong_leiden_option_is_named(options, message):
    with pytest.raises(tk.ToolkitError, match=message):
        tk.leiden(parse(BARBELL).graph(), **options)


@pytest.mark.parametrize("engine", ENGINES)
def test_numpy_numbers_and_large_seeds_are_options(engine):
    p = tk.leiden(parse(BARBELL).graph(), np.float32(1), np.int64(3), np.uint32(2**32 - 1), engine)
    assert p.communities() == HALVES


@pytest.mark.parametrize("seed", range(24))
def test_unmerge_splits_off_the_groups_of_low_conductance(seed):
    case = random_case(seed, most=60)
    g, view = case.graph(), brute.view_of(case)
    c, proposed = random_communities(case, seed), brute.clpa(view, "auto")
    inside = nx.Graph({u: {v: {"weight": w} for v, w in view[u].items() if c[u] == c[v]} for u in view})

    def pieces(label):
        kept = nx.subgraph_view(inside, filter_edge=lambda u, v: label[u] == label[v])
        return set(map(frozenset, nx.connected_components(kept)))

    leaving = {}
    for group in pieces(proposed):
        rest = {v for v in view if c[v] == c[min(group)]} - group
        smaller = min(nx.volume(inside, part, "weight") for part in (group, rest))
        if 5 * nx.cut_size(inside, group, rest, "weight") < smaller:
            leaving |= dict.fromkeys(group, group)
    expected = pieces({v: leaving.get(v) for v in view}) if leaving else tk.as_partition(c, g).communities()
    assert tk.unmerge(g, c, 0.2) == tk.as_partition(list(expected), g)
