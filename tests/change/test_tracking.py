import functools
import itertools
import random
from fractions import Fraction

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import toolkit as tk
from tests.change import planted


def follow(*steps):
    """Track partitions written as "abc def", on graphs without links."""
    partitions = [[set(group) for group in step.split()] for step in steps]
    return tk.track([{node: [] for node in step.replace(" ", "")} for step in steps], partitions)


def events(t):
    return [tuple(row) for row in t.events.itertuples(index=False)]


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (["abc def", "def abc"], []),
        (["abcd ef", "abcdef"], [(1, "merge", 0, (1,))]),
        (["abc def", "abcdef"], [(1, "merge", 0, (1,))]),
        (["abcdef", "ef abcd"], [(1, "split", 0, (1,))]),
        (["abc def", "abc xyz"], [(1, "birth", 2, ()), (1, "death", 1, ())]),
        (["ab cd ef gh", "abcdefgh"], [(1, "merge", 4, (0, 1, 2, 3))]),  # each has a Jaccard index of 1/4
        (["abcdefgh", "ab cd ef gh"], [(1, "split", 0, (1, 2, 3, 4))]),
        (["abcdefghij", "abc defghij", "abc"], [(1, "split", 0, (1,)), (2, "death", 0, ())]),
        (["abcd ef ghij", "abcde fghij"], [(1, "death", 1, ())]),  # half is not over half
        (["abcdefgh", "astuvwxyz"], []),  # only the nodes in both count
        (["abc def", "", "def abc"], []),
        (["abc def", "abc", "abc def"], [(1, "death", 1, ()), (2, "birth", 2, ())]),
    ],
)
def test_events(steps, expected):
    assert events(follow(*steps)) == expected


@pytest.mark.parametrize("seed", range(40))
def test_names_pair_communities_for_the_highest_total_jaccard(seed):
    rng = random.Random(seed)
    partitions = [{node: rng.randrange(4) for node in rng.sample(range(12), 10)} for _ in range(2)]
    t = tk.track([{node: [] for node in p} for p in partitions], partitions)
    both = partitions[0].keys() & partitions[1].keys()
    before, after = (dict(zip(p.names, p.communities(), strict=True)) for p in t.partitions.values())

    def jaccard(a, b):
        index = Fraction(len(a & b), len((a | b) & both) or 1)
        return index if index >= Fraction(3, 10) else 0

    padded = [*after.values(), *[set()] * (4 - len(after))]
    best = max(sum(map(jaccard, before.values(), order)) for order in itertools.permutations(padded))
    kept = [jaccard(before[name], after[name]) for name in before.keys() & after.keys()]
    assert all(kept)
    assert sum(kept) == best


def test_tables():
    karate = nx.Graph(nx.karate_club_graph().edges)
    graphs = {"early": karate.subgraph(range(20)), "late": karate.subgraph(range(2, 34))}
    t = tk.track(graphs)
    assert t.membership.shape == t.bridge.shape == (34, 2)
    for time, graph in graphs.items():
        p = t.partitions[time]
        assert t.membership[time].dropna().to_dict() == p.to_series().to_dict()
        assert t.bridge[time].dropna().to_dict() == pytest.approx(tk.spanners(graph, p)["score"].to_dict())
        assert t.metrics.loc[time, "modularity"] == pytest.approx(
            nx.community.modularity(graph, p.communities())
        )
        assert t.metrics.loc[time, "links"] == graph.number_of_edges()
        assert t.sizes[time][p.names].tolist() == list(map(len, p.communities()))
    assert "34 nodes, at 2 times" in repr(t)


def test_an_unchanged_graph_keeps_its_partition():
    graph = nx.gnm_random_graph(300, 900, seed=1)  # on which no two runs agree
    shuffled = nx.Graph()
    shuffled.add_nodes_from(reversed(list(graph)))
    shuffled.add_edges_from(graph.edges)
    t = tk.track([nx.gnm_random_graph(300, 900, seed=2), graph, graph, shuffled])
    assert t.membership[1].equals(t.membership[2])
    assert t.membership[1].equals(t.membership[3])
    assert (t.events["time"] == 1).all()


def test_the_past_costs_little_modularity():
    graphs = [nx.gnm_random_graph(120, 400, seed=seed) for seed in range(4)] + [nx.ring_of_cliques(20, 6)]
    t = tk.track(graphs)
    for graph, modularity in zip(graphs, t.metrics["modularity"], strict=True):
        assert modularity >= tk.metrics.modularity(graph, tk.leiden(graph)) - 0.005


def test_one_stray_node_makes_no_split_or_merge():
    few = dict.fromkeys(range(100), 0)
    many = few | dict.fromkeys(range(99, 130), 1)
    for partitions, kind in (([few, many], "birth"), ([many, few], "death")):
        t = tk.track([{node: [] for node in p} for p in partitions], partitions)
        assert events(t) == [(1, kind, 1, ())]


NEAR_THE_RESOLUTION_LIMIT = {"groups": 60, "size": 30, "churn": 0.2}


@pytest.mark.parametrize("shape", [{}, {"mixing": 0.5}, NEAR_THE_RESOLUTION_LIMIT])
def test_planted_events_are_found(shape):
    hits = found = wanted = 0
    for seed in range(2):
        graphs, truth = planted.history(seed, **shape)
        t = tk.track(graphs)
        hits, found, wanted = hits + planted.hits(t, truth), found + len(t.events), wanted + len(truth)
    assert hits >= 0.9 * max(found, wanted)


def test_the_order_of_rows_changes_nothing():
    graphs, _ = planted.history(0, times=3, groups=6, mixing=0.6)
    frames = [tk.backends.to_frame(g).astype(int) for g in graphs]
    first, second = (tk.track([x.sample(frac=1, random_state=seed) for x in frames]) for seed in (1, 2))
    assert first.membership.sort_index().equals(second.membership.sort_index())
    assert events(first) == events(second)


@pytest.mark.parametrize(
    ("detector", "options", "count"),
    [
        ("leiden", {"resolution": 0}, 1),
        (functools.partial(tk.leiden, resolution=0), {}, 1),
        ("leiden", {"n_communities": 3}, 3),
        ("fast_greedy", {}, 3),
        (lambda g, seed: {node: node % 5 for node in g.nodes}, {}, 5),
        ("club", {}, 2),
    ],
)
def test_other_detectors(detector, options, count):
    g = tk.datasets.karate()
    t = tk.track([g, g.with_links([(4, 5)])], detector, **options)
    assert t.metrics["n_communities"].tolist() == [count, count]


def test_graphs_with_no_node_in_common():
    assert events(tk.track([{"a": ["b"]}, {"c": ["d"]}])) == [(1, "birth", 1, ()), (1, "death", 0, ())]


def test_graphs_with_nothing_in_them():
    t = tk.track([{}, {"a": []}, {"a": ["b"]}, {}])
    assert t.membership.loc["a"].tolist() == [pd.NA, 0, 0, pd.NA]
    assert np.isnan(t.bridge[0]).all()
    assert t.metrics["nodes"].tolist() == [0, 1, 2, 0]
    assert "0 communities" in repr(tk.track([{}]))


@pytest.mark.parametrize(
    ("graphs", "detector", "message"),
    [
        ([], "leiden", "no graph"),
        (nx.path_graph(3), "leiden", "not one Graph"),
        (pd.DataFrame({"source": [1], "target": [2]}), "leiden", "snapshots"),
        ("calls.csv", "leiden", "snapshots"),
        ([{0: [1]}], "lieden", "did you mean 'leiden'"),
        ([{0: [1]}], [[0, 0], [0, 1]], "one partition for each"),
        ({"May": {0: [1]}}, {"May": {0: 0}}, "at time 'May'.*no community to 1"),
    ],
)
def test_bad_input(graphs, detector, message):
    with pytest.raises(tk.ToolkitError, match=message):
        tk.track(graphs, detector)


def test_jon_snows_community_keeps_its_name(public):
    t = tk.track(tk.snapshots(public / "data/asoiaf_books.csv", time="book"))
    assert list(t.graphs) == [1, 2, 3, 4, 5]
    assert t.membership.loc["Jon-Snow"].nunique() == 1
