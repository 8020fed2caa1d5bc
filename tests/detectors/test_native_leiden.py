import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import leidenalg
import networkx as nx
import numpy as np
import pytest

import toolkit as tk
from tests import brute
from tests.graphs import BARBELL, HALVES, close, parse, random_case, random_communities
from toolkit import _kernels
from toolkit.detectors.native_leiden import leiden_membership


def mean_modularity(g, engine, seeds):
    return np.mean(
        [tk.metrics.modularity(g, tk.leiden(g, seed=seed, engine=engine)) for seed in range(seeds)]
    )


@pytest.mark.parametrize("seed", range(48))
def test_communities_are_connected_after_any_start_and_any_rounds(seed):
    case = random_case(seed, most=60)
    g, initial = case.graph(), random_communities(case, seed)
    for options in ({}, {"n_iterations": 1}, {"initial": initial, "n_iterations": 1}, {"resolution": 0}):
        p = tk.leiden(g, seed=seed, **options)
        assert p.provenance["engine"] == "native"
        assert tk.community_table(g, p)["connected"].all()
    if g.n_edges:
        assert (
            tk.leiden(g, initial=initial).provenance["quality"] >= tk.metrics.modularity(g, initial) - 1e-12
        )


@pytest.mark.parametrize("seed", range(32))
def test_cpm_is_leidenalgs_objective_and_no_move_improves_it(seed):
    g, resolution = random_case(seed, most=40).graph(), [0.05, 0.4][seed // 16]
    p = tk.leiden(g, resolution, -1, objective="cpm")
    weights = "weight" if g.weighted else None
    peer = leidenalg.CPMVertexPartition(
        tk.backends.to_igraph(g), p.codes.tolist(), weights, resolution_parameter=resolution
    )
    assert p.provenance["quality"] == close(peer.quality())
    assert leidenalg.Optimiser().move_nodes(peer) < 1e-9


@pytest.mark.parametrize("seed", range(32))
def test_fixed_nodes_keep_their_communities_and_the_others_settle(seed):
    case = random_case(seed, most=40)
    initial, fixed = random_communities(case, seed), case.nodes[::3]
    for rounds in (1, -1):
        c = tk.leiden(case.graph(), n_iterations=rounds, initial=initial, fixed=fixed).to_series().to_dict()
        assert all(c[v] == initial[v] for v in fixed)
    arcs = brute.arcs_of(case)
    for u, v, _ in case.rows[:20]:
        if u not in fixed:
            assert brute.modularity(arcs, c | {u: c[v]}, 1) <= brute.modularity(arcs, c, 1) + 1e-9


@pytest.mark.parametrize("seed", range(8))
def test_a_converged_partition_comes_back_unchanged(seed):
    g = tk.as_graph(nx.gnm_random_graph(300, 900, seed, directed=seed % 2))
    p = tk.leiden(g, n_iterations=-1, seed=seed)
    assert tk.leiden(g, n_iterations=-1, seed=seed, initial=p).to_series().equals(p.to_series())


@pytest.mark.parametrize("engine", ["native", "leidenalg"])
def test_names_are_kept_through_initial(engine):
    g = parse("ab bc ca cd de ef fd ge gf").graph()
    p = tk.leiden(g, engine=engine, initial={"red": list("abc"), "blue": list("def")}, fixed=list("abcdef"))
    assert p.to_series().to_dict() == dict.fromkeys("abc", "red") | dict.fromkeys("defg", "blue")


@pytest.mark.parametrize(
    ("initial", "names"),
    [
        ({"a": 7, "b": 7, "d": 7, "gone": 2}, (7, 8)),
        ({"a": "x", "e": "x", "f": "x", "gone": "y"}, ("new 1", "x")),
        ({"a": "new 1"}, ("new 1", "new 2")),
        ({"a": "x", "b": "y", "c": "y", "d": "z"}, ("y", "z")),
    ],
)
def test_a_name_goes_with_most_of_its_nodes_and_new_names_are_unused(initial, names):
    p = tk.leiden(parse(BARBELL).graph(), initial=initial)
    assert p == tk.as_partition(HALVES, parse(BARBELL).graph())
    assert (p["a"], p["f"]) == names


def test_without_links_only_fixed_nodes_stay_together():
    p = tk.leiden(parse("a b c").graph(), initial=dict.fromkeys("abc", 0), fixed=["a", "b"])
    assert p.communities() == [{"a", "b"}, {"c"}]


@pytest.mark.parametrize(
    "graph",
    [
        nx.karate_club_graph(),
        nx.les_miserables_graph(),
        nx.cycle_graph(2000),
        nx.grid_2d_graph(25, 25),
        nx.gnm_random_graph(300, 1200, seed=0, directed=True),
        nx.barabasi_albert_graph(1500, 3, seed=0),
    ],
    ids=["karate", "weighted", "ring", "grid", "directed", "hubs"],
)
def test_modularity_is_as_high_as_igraphs(graph):
    g = tk.as_graph(graph)
    assert mean_modularity(g, "native", 20) >= mean_modularity(g, "igraph", 20) - 0.002


@pytest.mark.parametrize("file", ["polblogs.gml.gz", "lastfm_asia_edges.csv.gz", "facebook_combined.txt.gz"])
def test_modularity_is_as_high_as_igraphs_on_real_graphs(public, file):
    g = tk.read(public / "data" / file)
    assert mean_modularity(g, "native", 5) >= mean_modularity(g, "igraph", 5) - 0.002


def test_modularity_is_as_high_as_igraphs_on_a_large_graph_with_faint_communities():
    rng = np.random.default_rng(0)
    sources, targets = rng.integers(5000, size=(2, 52_000))
    targets = np.where(rng.random(52_000) < 0.26, sources // 50 * 50 + targets % 50, targets)
    g = tk.as_graph(list(zip(sources.tolist(), targets.tolist(), strict=True)))
    assert mean_modularity(g, "native", 5) >= mean_modularity(g, "igraph", 5) - 0.002


def test_a_large_graph_gives_its_planted_communities():
    groups = np.random.default_rng(0).permutation(6000).reshape(-1, 30)
    rows = [(u, v) for group in groups.tolist() for u in group for v in group if u < v]
    g = tk.as_graph(rows + list(zip(groups[:-1, 0].tolist(), groups[1:, 1].tolist(), strict=True)))
    for rounds in (1, 2, -1):
        assert tk.leiden(g, n_iterations=rounds) == tk.as_partition(groups.tolist(), g)


def test_the_scale_of_the_weights_plays_no_part():
    links = tk.as_graph(nx.grid_2d_graph(12, 12)).links
    for weight in (1e-200, 0.1, 1 / 3, 1e200):
        scaled = replace(links, weights=np.full(len(links), weight))
        assert (leiden_membership(scaled, 0) == leiden_membership(links, 0)).all()


def test_runs_on_threads_equal_runs_in_turn():
    g = tk.as_graph(nx.gnm_random_graph(2000, 8000, seed=0))
    with ThreadPoolExecutor(4) as pool:
        at_once = list(pool.map(lambda seed: tk.leiden(g, seed=seed), range(8)))
    assert at_once == [tk.leiden(g, seed=seed) for seed in range(8)]
    assert len(set(at_once)) == 8


def test_ctrl_c_stops_a_run():
    g = tk.as_graph(nx.gnm_random_graph(2000, 8000, seed=0))
    tk.leiden(g)
    with pytest.raises(KeyboardInterrupt):  # noqa: PT012
        threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
        tk.leiden(g, n_iterations=1_000_000)


def test_each_kernel_is_compiled_once():
    for seed in range(8):
        case = random_case(seed, most=40)
        tk.leiden(case.graph(), initial=random_communities(case, seed), fixed=case.nodes[:1])
        tk.leiden(case.graph(), 1, objective="cpm", max_size=3)
    kernels = (getattr(_kernels.leiden, name) for name in ("move", "group", "refine", "merge", "renumber"))
    assert [len(kernel.signatures) for kernel in kernels] == [1] * 5


def test_the_igraph_engine_keeps_its_partitions():
    """Published results may rest on them."""
    p = tk.leiden(nx.cycle_graph(24), seed=3, engine="igraph")
    assert p.codes.tolist() == [4, 4, 4, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 4]
