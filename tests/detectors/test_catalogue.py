import importlib.util
import random
from functools import partial
from itertools import combinations

import igraph
import networkx as nx
import numpy as np
import pytest

import toolkit as tk
from tests.graphs import BARBELL, HALVES, Case, parse, random_case
from toolkit.detectors.catalogue import DETECTORS, detect, detector_table

needs_graph_tool = pytest.mark.skipif(not importlib.util.find_spec("graph_tool"), reason="needs graph-tool")
ASSORTATIVE = [name for name in DETECTORS if name != "sbm"]
ALL = [*ASSORTATIVE, pytest.param("sbm", marks=needs_graph_tool)]


def cliques(count, size, directed=False):
    """A ring of cliques."""
    groups = [range(i * size, (i + 1) * size) for i in range(count)]
    rows = [(u, v, 1) for group in groups for u in group for v in group if u < v or (directed and u > v)]
    rows += [(group[0], (group[-1] + 2) % (count * size), 1) for group in groups]
    return Case(list(range(count * size)), rows, directed), [set(group) for group in groups]


def merged(p, a, b):
    return np.where(p.codes == a, b, p.codes)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("name", ALL)
def test_finds_a_ring_of_cliques(name, directed):
    case, groups = cliques(3, 12, directed)
    p = detect(case.graph(), name)
    assert p.communities() == groups
    assert p.provenance["method"] == name


def test_clpa_follows_weights():
    """C-LPA seeds whole neighbourhoods, so it cannot split the complete graph of the next test."""
    for ties, group in (("xa9 xd1", set("abcx")), ("xa1 xd9", set("defx"))):
        assert group in detect(parse(f"ab9 bc9 ca9 de9 ef9 fd9 {ties}").graph(), "clpa").communities()


@pytest.mark.parametrize("name", [name for name in ALL if name != "clpa"])
def test_follows_weights_at_any_scale(name):
    rng = random.Random(0)
    rows = [(u, v, rng.uniform(1, 2) * (200 if u % 2 == v % 2 else 1)) for u, v in combinations(range(20), 2)]
    for scale in (1e-12, 1, 1e12):
        g = Case(list(range(20)), [(u, v, w * scale) for u, v, w in rows], weighted=True).graph()
        assert detect(g, name).communities() == [set(range(0, 20, 2)), set(range(1, 20, 2))]


@pytest.mark.parametrize("name", ALL)
def test_the_table_tells_the_truth(name):
    row = detector_table().loc[name]
    saw_direction = saw_seed = False
    for seed in range(1, 40, 2):
        g = random_case(seed, most=30).graph() if name != "sbm" else one_way(seed)
        p = detect(g, name)
        assert p.provenance.get("direction") == (None if row["direction"] else "folded")
        folded = detect(tk.as_graph(g, directed=False), name)
        assert "direction" not in folded.provenance
        saw_direction |= p != folded
        saw_seed |= p != detect(g, name, seed=1)
        if row["direction"] and saw_direction and saw_seed:
            break
    assert saw_direction == row["direction"]
    assert saw_seed != row["deterministic"]


def one_way(seed):
    """Random links that run from low numbers to high, so that direction alone makes blocks."""
    rng = random.Random(seed)
    return Case(
        list(range(80)), [(u, v, 1) for u, v in combinations(range(80), 2) if rng.random() < 0.6], True
    ).graph()


@pytest.mark.parametrize("name", ALL)
def test_order_and_global_random_state_play_no_part(name):
    state, numpy_state = random.getstate(), np.random.get_state()  # noqa: NPY002
    for seed in range(8):
        case = random_case(seed, most=30)
        assert detect(case.graph(), name, seed=seed) == detect(case.shuffled(1).graph(), name, seed=seed)
    assert random.getstate() == state
    np.testing.assert_equal(np.random.get_state(), numpy_state)  # noqa: NPY002


@needs_graph_tool
def test_sbm_is_the_same_at_any_thread_count():
    import graph_tool

    g, found = one_way(0), []
    for threads in (1, 4, 4):
        with graph_tool.openmp_context(nthreads=threads, thresh=1):
            found.append(detect(g, "sbm"))
            assert graph_tool.openmp_get_num_threads() == threads
    assert found[0] == found[1] == found[2]


@pytest.mark.parametrize("name", ALL)
@pytest.mark.parametrize("text", ["", "a", "a b c"])
def test_without_links_every_node_is_alone(name, text):
    assert detect(parse(text).graph(), name).n_communities == len(text.split())


@pytest.mark.parametrize("name", ASSORTATIVE)
def test_no_community_spans_unconnected_parts(name):
    cases = [parse("aa bb c"), parse("ab bc ca de ef fd g hh"), *map(random_case, range(64))]
    for g in (case.graph() for case in cases):
        parts = tk.backends.to_igraph(g).connected_components("weak").membership
        p = detect(g, name)
        assert len(set(zip(p.codes, parts, strict=True))) == p.n_communities


@pytest.mark.parametrize("name", ["louvain", "fast_greedy"])
def test_no_merge_raises_our_modularity(name):
    for seed in range(0, 64, 2):
        g = random_case(seed).graph()
        p = detect(g, name)
        for a, b in combinations(range(p.n_communities if g.n_edges else 0), 2):
            assert tk.metrics.modularity(g, merged(p, a, b)) <= tk.metrics.modularity(g, p) + 1e-9


@pytest.mark.parametrize(("name", "method"), [("walktrap", "walktrap"), ("fast_greedy", "fastgreedy")])
def test_dendrograms_are_cut_at_their_highest_modularity(name, method):
    for seed in range(0, 120, 2):
        case = random_case(seed, most=20)
        if all(u == v for u, v, _ in case.rows):
            continue
        g = case._replace(nodes=sorted(case.nodes)).graph()
        peer = tk.backends.to_igraph(g)
        weights = np.divide(peer.es["weight"], np.mean(peer.es["weight"])).tolist() if g.weighted else None
        tree = getattr(peer, f"community_{method}")(weights)
        levels = [tree.as_clustering(g.n_nodes - t).membership for t in range(len(tree.merges) + 1)]
        best = max(peer.modularity(level, weights) for level in levels)
        assert tk.metrics.modularity(g, detect(g, name)) == pytest.approx(best, abs=1e-9)


def test_label_propagation_keeps_tied_labels_on_a_long_path():
    p = detect(igraph.Graph.Ring(50_000, circular=False), "label_propagation")
    assert p.provenance["variant"] == "retention"
    assert p.sizes.min() >= 2


def test_label_propagation_refuses_only_a_long_chain_of_falling_weights():
    path = igraph.Graph.Ring(20_000, circular=False)
    path.es["weight"] = range(1, 20_000)
    with pytest.raises(tk.InputError, match="a chain of 19,998 links"):
        detect(path, "label_propagation")
    path.es["weight"] = [1 + e % 10 for e in range(19_999)]
    assert detect(path, "label_propagation").sizes.tolist() == [11] + [10] * 1998 + [9]


def test_label_propagation_does_not_flood_planted_groups():
    chances = np.full((15, 15), 0.008)
    np.fill_diagonal(chances, [0.16] * 3 + [0.6] * 12)
    g = tk.as_graph(nx.stochastic_block_model([120] * 3 + [10] * 12, chances, seed=1))
    assert np.mean([detect(g, "label_propagation", seed=seed).n_communities for seed in range(5)]) > 10


@pytest.mark.parametrize("circular", [False, True])
def test_a_label_travels_along_a_long_chain_of_arcs(circular):
    chain = igraph.Graph.Ring(20_000, directed=True, circular=circular)
    assert detect(chain, "label_propagation").n_communities == 1


def test_options_reach_the_detector():
    g = igraph.Graph.Famous("Zachary")
    assert detect(g, "leiden", seed=3, resolution=2) == tk.leiden(g, 2, seed=3)
    assert detect(g, "louvain", resolution=100).n_communities == 34
    assert detect(g, "walktrap", steps=2) == tk.as_partition(g.community_walktrap(steps=2), g)


def test_a_callable_gets_the_graph_and_the_seed(build):
    def mine(graph, *, seed):
        assert isinstance(graph, tk.Graph)
        return HALVES

    p = detect(build(BARBELL), mine, seed=7)
    assert p.communities() == HALVES
    assert p.provenance == {"method": "mine", "seed": 7}


def test_a_catalogued_function_is_known_in_a_partial():
    p = detect(parse(BARBELL, directed=True).graph(), partial(tk.clpa, vote="balanced"))
    assert p.provenance["direction"] == "folded"


@pytest.mark.parametrize(
    ("detector", "options", "message"),
    [
        ("lieden", {}, "did you mean 'leiden'"),
        (None, {}, "a name or a callable"),
        ("infomap", {"resolution": 2}, "'resolution'; its options are: trials"),
        ("infomap", {"trials": 0}, "trials must be"),
        ("louvain", {"seed": -1}, "seed must be"),
        (lambda graph: HALVES, {}, r"called as \(graph, seed="),
        (lambda graph, seed: HALVES[:1], {}, "no community to 'd'"),
    ],
)
def test_bad_input(detector, options, message):
    with pytest.raises(tk.ToolkitError, match=message):
        detect(parse(BARBELL).graph(), detector, **options)
