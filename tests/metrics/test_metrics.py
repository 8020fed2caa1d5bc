import math

import igraph
import networkx as nx
import numpy as np
import pytest

import toolkit as tk
from tests import brute
from tests.builders import Listed
from tests.graphs import (
    BARBELL,
    HALVES,
    Case,
    as_networkx,
    close,
    parse,
    random_case,
    random_communities,
    reference,
)


def check_reference(g, p, rows):
    for row in rows:
        value = getattr(tk.metrics, row["metric"])(g, p, **row["options"])
        assert value == close(math.nan if row["value"] is None else row["value"]), row


@pytest.mark.parametrize("record", reference("global_metrics"), ids=lambda record: record["name"])
def test_reference_values(build, record):
    g = build(Case(record["nodes"], [(u, v, 1) for u, v in record["edges"]], record["directed"]))
    check_reference(g, dict(zip(record["nodes"], record["membership"], strict=True)), record["expected"])


def test_reference_values_on_twitter(public):
    g = tk.read(public / "data/twitter.txt.gz", directed=True)
    check_reference(
        g, tk.read_partition(public / "data/twitter_partition.tsv", g), reference("twitter_metrics")
    )


@pytest.mark.parametrize("seed", range(160))
def test_metrics_match_brute_force(seed):
    case = random_case(seed)
    c = random_communities(case, seed)
    for options in ({}, {"resolution": 2, "self_loops": False, "corrected": True}):
        assert tk.global_metrics(case.graph(), c, **options).to_dict() == close(
            brute.global_metrics(case, c, **options)
        )


@pytest.mark.parametrize("seed", range(32))
def test_modularity_matches_peers(seed):
    case = random_case(seed, most=30)
    g = case.graph()
    p = tk.as_partition(random_communities(case, seed), g)
    if case.rows:
        assert tk.metrics.modularity(g, p, 0.5) == close(
            nx.community.modularity(as_networkx(case), p.communities(), resolution=0.5)
        )
    if not case.weighted:
        peer = igraph.Graph.from_networkx(as_networkx(case)).assortativity_nominal(p.codes.tolist())
        assert tk.metrics.normalized_modularity(g, p) == close(peer)


def test_modularity_follows_weights_and_direction(build):
    assert tk.metrics.modularity(build("ab3 bc3 ca3 de3 ef3 fd3 cd1"), HALVES) == close(17 / 38)
    arcs = build(BARBELL, directed=True)
    assert tk.metrics.modularity(arcs, HALVES) == close(18 / 49)
    assert tk.metrics.modularity(tk.as_graph(arcs, directed=False), HALVES) == close(5 / 14)


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_the_unit_of_weights_does_not_matter(scale):
    case = random_case(3, most=30)
    c = random_communities(case, 5)
    scaled = case._replace(rows=[(u, v, w * scale) for u, v, w in case.rows]).graph()
    expected = tk.global_metrics(case.graph(), c).drop("weak_ties").to_dict()
    assert tk.global_metrics(scaled, c).drop("weak_ties").to_dict() == close(expected)
    assert tk.clpa(scaled) == tk.clpa(case.graph())
    columns = ["bridge", "cd_score", "constraint", "effective_size", "path_count", "within_degree_z"]
    np.testing.assert_allclose(
        tk.brokers(scaled, c)[columns], tk.brokers(case.graph(), c)[columns], atol=1e-12
    )


def test_community_table(build):
    table = tk.community_table(build(BARBELL + " cc g"), dict(zip("abefcdg", "xxxxyyz", strict=True)))
    assert table.drop(columns=["density", "conductance", "leaders"]).to_dict("list") == {
        "size": [4, 2, 1],
        "inside_links": [2, 2, 0],
        "cut_links": [4, 4, 0],
        "volume": [8, 8, 0],
        "connected": [False, True, True],
    }
    assert table["density"].to_dict() == close({"x": 1 / 3, "y": 1, "z": math.nan})
    assert table["conductance"].tolist() == close([0.5, 0.5, math.nan])


@pytest.mark.parametrize("seed", range(32))
def test_community_table_matches_networkx(seed):
    case = random_case(seed)
    graph, g = as_networkx(case), case.graph()
    p = tk.as_partition(random_communities(case, seed), g)
    for members, row in zip(p.communities(), tk.community_table(g, p).itertuples(), strict=True):
        inside = graph.subgraph(members)
        assert row.inside_links == close(inside.size("weight"))
        assert row.cut_links == close(nx.cut_size(graph, members, set(graph) - members, "weight"))
        assert row.volume == close(sum(degree for _, degree in graph.degree(members, "weight")))
        assert row.connected == nx.is_connected(inside.to_undirected())


def test_singletons_need_no_square_table():
    n = 300_000
    path = Listed(range(n), [(v, v + 1, 1) for v in range(n - 1)], False, False)
    values = tk.global_metrics(path, np.arange(n))
    assert values["edge_gini_complement_inter"] == close(2 / n)  # the share of pairs that have their one link
    assert values["size_gini_complement"] == close(1)


def test_degenerate_graphs():
    assert tk.global_metrics({}, []).dropna().to_dict() == {"n_communities": 0, "weak_ties": 0}
    assert tk.global_metrics({"a": []}, [0]).dropna().to_dict() == {"n_communities": 1, "weak_ties": 0}
    assert tk.community_table({}, []).empty


@pytest.mark.parametrize(
    ("metric", "options", "message"),
    [
        ("degree_gini_complement", {"orientation": "OUT"}, "did you mean 'out'"),
        ("degree_gini_complement", {"variant": "semi_complete"}, "choose from inter, complete"),
        ("edge_gini_complement", {"corrected": "no"}, "True or False"),
        ("modularity", {"resolution": math.nan}, "resolution must be a number"),
    ],
)
def test_a_wrong_option_is_named(metric, options, message):
    with pytest.raises(tk.ToolkitError, match=message):
        getattr(tk.metrics, metric)(parse(BARBELL).graph(), HALVES, **options)
