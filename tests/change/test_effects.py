import itertools
import pickle
import random
import statistics

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import toolkit as tk

TRIANGLES = {"a": ["b", "c"], "b": ["c"], "c": ["d"], "d": ["e", "f"], "e": ["f"]}
HALVES = [{"a", "b", "c"}, {"d", "e", "f"}]
SCORED = [("a", "d", 0.1), ("a", "e", 0.9), ("b", "f", 0.5), ("a", "b", 0.95), ("b", "d", 0.5)]


def links_of(g):
    sources, targets, weights = g.edge_arrays()
    ends = (g.nodes[u] + g.nodes[v] for u, v in zip(sources, targets, strict=True))
    return dict(zip(ends, itertools.repeat(1) if weights is None else weights, strict=False))


def added(links, **options):
    return tk.link_effects(TRIANGLES, HALVES, {"x": links}, **options).loc["x"]


def assert_adds(expected, links, **options):
    graph = nx.Graph(TRIANGLES)
    graph.add_edges_from(map(tuple, expected.split()))
    row = added(links, **options)
    assert row["added"] == len(expected.split())
    np.testing.assert_allclose(row.drop("added"), tk.global_metrics(graph, HALVES))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("weigh_new", [False, True])
@pytest.mark.parametrize("weigh_old", [False, True])
@pytest.mark.parametrize("directed", [False, True])
def test_effects_equal_the_metrics_of_the_rebuilt_graph(directed, weigh_old, weigh_new, seed):
    rng = random.Random(seed)
    nodes = rng.sample([*range(6), *"abcdef"], 9)
    graph = nx.DiGraph() if directed else nx.Graph()
    graph.add_nodes_from(nodes)
    for _ in range(6 * seed):
        graph.add_edge(*rng.choices(nodes, k=2), weight=rng.uniform(0.5, 4) if weigh_old else 1)
    p = {node: rng.randrange(1 + seed) for node in nodes}
    rows = [(*rng.choices(nodes, k=2), rng.uniform(0.5, 4)) for _ in range(30)]  # repeats, loops and mirrors
    rebuilt = graph.copy()
    for u, v, weight in rows:
        if not graph.has_edge(u, v):
            so_far = rebuilt.get_edge_data(u, v, {"weight": 0})["weight"]
            rebuilt.add_edge(u, v, weight=so_far + weight if weigh_new else 1)
    links = pd.DataFrame(rows, columns=["source", "target", "weight"]) if weigh_new else rows

    options = {"resolution": 1.5, "self_loops": bool(seed % 2), "corrected": seed > 2}
    table = tk.link_effects(graph, p, {"none": [], "new": links}, **options)
    assert table["added"].tolist() == [0, 0, rebuilt.number_of_edges() - graph.number_of_edges()]
    g = tk.as_graph(graph)
    for name, expected in [("before", g), ("none", g), ("new", rebuilt), ("new", g.with_links(links))]:
        scores = tk.global_metrics(expected, p, **options)
        np.testing.assert_allclose(table.loc[name, scores.index], scores, atol=1e-12)


def test_with_links_keeps_the_rest_and_takes_no_score_for_a_weight():
    g = tk.datasets.karate()
    h = g.with_links([(33, 0, 0.7), (0, 33, 0.2), (0, 1, 5)])
    assert (g.n_edges, h.n_edges, h.weighted) == (78, 79, False)
    assert h.node_data.equals(g.node_data)


def test_a_link_that_exists_keeps_its_weight():
    g = tk.as_graph({"a": {"b": 3}, "c": {}})
    table = pd.DataFrame({"Weight": [9, 2, 0], "to": ["a", "c", "c"], "from": ["b", "b", "a"]})
    assert links_of(g.with_links(table)) == {"ab": 3, "bc": 2}
    assert links_of(g.with_links([("b", "c"), ("c", "b")])) == {"ab": 3, "bc": 1}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "ad ae bf bd"),
        ({"k": 0}, ""),
        ({"k": 1}, "bd"),  # a's best exists already, and label order settles b's tie
        ({"k": 2}, "ae bf bd"),
        ({"k": 2, "per": "graph"}, "ae"),
        ({"only": [("e", "a"), ("a", "d"), ("x", "y")]}, "ad ae"),
        ({"k": 2, "only": {"a": ["d", "e"]}}, "ae"),
    ],
)
def test_choosing_rows(options, expected):
    for rows in (SCORED, SCORED[::-1]):
        assert_adds(expected, rows, **options)


def test_without_a_score_the_order_given_counts():
    assert_adds("ad bf", [row[:2] for row in SCORED], k=1)
    assert_adds("ad ae", [row[:2] for row in SCORED], k=2, per="graph")


def test_only_follows_direction():
    g = tk.as_graph(TRIANGLES, directed=True)
    table = tk.link_effects(g, HALVES, {"x": [("a", "e"), ("a", "d")]}, only=[("e", "a"), ("a", "d")])
    assert table["added"].tolist() == [0, 1]


@pytest.mark.parametrize(
    "links",
    [
        pd.DataFrame(SCORED),
        pd.DataFrame(SCORED, columns=["user", "candidate", "probability"]),
        pd.DataFrame(SCORED, columns=["user", "candidate", "score"]).assign(age=range(5)),
        pd.DataFrame(SCORED, columns=["user", "candidate", "score"]).set_index(["user", "candidate"])[
            "score"
        ],
        pd.DataFrame([(u, v, 1 - s) for u, v, s in SCORED], columns=["source", "target", "rank"]),
        {"a": {"d": 0.1, "e": 0.9, "b": 0.95}, "b": {"f": 0.5, "d": 0.5}},
        {"a": ["b", "e", "d"], "b": ["d", "f"]},
        iter(SCORED),
    ],
)
def test_ways_to_write_a_set(links):
    assert_adds("ae bf bd", links, k=2)


def test_a_set_may_be_a_graph():
    assert_adds("ad be", nx.Graph(["ad", "be", "ab"]))


def test_recommendation_files(tmp_path):
    (folder := tmp_path / "runs").mkdir()
    (folder / "jaccard.txt").write_text("".join(f"{u}\t{v}\t{score}\n" for u, v, score in SCORED))
    (folder / "popular.csv").write_text("user,candidate,score\nb,d,1\nb,e,2.5E-4\nb,f,7\n")
    (folder / "silent.txt").write_text("")
    (folder / ".DS_Store").write_text("x")
    table = tk.link_effects(TRIANGLES, HALVES, folder, k=2)
    assert table["added"].to_dict() == {"before": 0, "jaccard": 3, "popular": 2, "silent": 0}
    assert_adds("ae bf bd", folder / "jaccard.txt", k=2)
    assert_adds("bf bd", str(folder / "popular.csv"), k=2)
    assert tk.link_effects(TRIANGLES, HALVES, sorted(folder.glob("[a-z]*")), k=2).equals(table)
    (test := tmp_path / "test.txt").write_text("a\te\nb\td\na\tz\n")
    assert_adds("ae bd", SCORED, only=test)


@pytest.mark.parametrize("labels", [[1, 2, 7], ["1", "2", "7"], ["1", "x", "7"]])
def test_a_file_is_read_to_match_the_graph(tmp_path, labels):
    (path := tmp_path / "run.txt").write_text("1\t7\t0.5\n")
    g = tk.as_graph([tuple(labels[:2]), tuple(labels[1:])])
    assert tk.link_effects(g, [0, 0, 1], path, only=path)["added"].to_dict() == {"before": 0, "run": 1}


def test_several_partitions_give_the_mean_and_spread():
    partitions = [HALVES, [{"a", "b"}, {"c", "d"}, {"e", "f"}], dict(zip("abcdef", "xyxyxy", strict=True))]
    ties = [[1, 4, 5], [3, 6, 6]]  # before, and with a–e and b–e
    sets = {"x": [("a", "e"), ("b", "e")]}
    for several in (partitions, dict(zip("pqr", partitions, strict=True))):
        table = tk.link_effects(TRIANGLES, several, sets)
        assert table["weak_ties"].tolist() == pytest.approx(list(map(statistics.mean, ties)))
        assert table["weak_ties_std"].tolist() == pytest.approx(list(map(statistics.stdev, ties)))
    change = tk.link_effects(TRIANGLES, partitions, sets, difference=True)
    assert change["weak_ties"].tolist() == pytest.approx([0, 5 / 3])
    assert change["weak_ties_std"].tolist() == pytest.approx([0, statistics.stdev([2, 2, 1])])


@pytest.mark.parametrize(
    ("p", "several"),
    [
        ([[0, 1], [2, 3]], False),
        ([[0, 1, 2, 3]], False),
        ({"x": [0, 1], "y": [2, 3]}, False),
        (["x", "x", "y", "y"], False),
        ([[0, 0, 1, 1], [0, 1, 1, 1]], True),
        ([[[0, 1], [2, 3]], [[0], [1, 2, 3]]], True),
        ([pd.Series([0, 0, 1, 1])] * 2, True),
    ],
)
def test_one_partition_is_told_from_several(p, several):
    assert ("modularity_std" in tk.link_effects({0: [1], 1: [2], 2: [3]}, p, [(0, 3)])) == several


def test_a_configuration_chooses_the_metrics(caplog):
    config = {"Weak ties": {}, "Modularity": {}, "Size": {}}
    row = added([("a", "f")], config=config)
    assert row.to_dict() == {"added": 1, "Weak ties": 2, "Modularity": pytest.approx(0.5)}
    assert "Size" in caplog.text


@pytest.mark.parametrize(
    ("links", "options", "message"),
    [
        ([("a", "z")], {}, "set 'x'.*not in the graph: 'z'"),
        ([("a", "d", 1), ("a", "z", 0)], {"k": 1}, "'z'"),
        (["ad"], {}, "a link is"),
        ([("a",)], {}, "a link is"),
        ([("a", ["d"])], {}, "hashable"),
        (7, {}, "DataFrame or a list"),
        ([("a", "d", 1), ("a", "e")], {"k": 1}, "'a'–'e' has no number for a score"),
        (pd.DataFrame(SCORED).assign(other=1), {"k": 1}, "call that column score"),
        (pd.DataFrame({"source": ["a"], "target": ["d"], "weight": [-1]}), {}, "'a'–'d' has weight -1"),
        ([], {"per": "user"}, "unknown per"),
        ([], {"k": 1.5}, "k must be"),
        ([], {"config": {"Size": {}}}, "no metric of type global"),
        ([], {"config": {"Weak ties": {}}, "corrected": True}, "sets its metrics' options"),
    ],
)
def test_bad_input(links, options, message):
    with pytest.raises(tk.ToolkitError, match=message):
        added(links, **options)


def test_no_set_may_be_called_before():
    with pytest.raises(tk.InputError, match="another name"):
        tk.link_effects(TRIANGLES, HALVES, {"before": []})


def test_links_of_a_two_mode_graph_join_its_modes():
    g = tk.as_graph(pd.DataFrame({"person": ["ann", "bob"], "club": ["X", "Y"]}), two_mode=True)
    assert set(links_of(g.with_links([("Y", "ann")]))) == {"annX", "annY", "bobY"}
    with pytest.raises(tk.InputError, match="same mode"):
        g.with_links([("ann", "bob")])


def test_a_loop_of_calls_follows_its_partitions_and_leaves_the_graph_fit_to_pickle():
    g = tk.as_graph(TRIANGLES, directed=True)
    for p, ties in [(HALVES, 1), ([{"a"}, set("bcdef")], 2), (HALVES, 1)]:
        assert tk.link_effects(g, p, [("f", "a")])["weak_ties"].tolist() == [ties, ties + 1]
    assert pickle.loads(pickle.dumps(g)) == g
