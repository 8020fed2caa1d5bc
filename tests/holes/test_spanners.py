import logging
import math
from fractions import Fraction

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import toolkit as tk
from tests import brute
from tests.graphs import (
    BARBELL,
    HALVES,
    as_networkx,
    close,
    parse,
    random_case,
    random_communities,
    reference,
)
from toolkit.holes import rankings
from toolkit.holes.ties import roles
from toolkit.structure import shortest_paths


@pytest.mark.parametrize("record", reference("cd_sha"), ids=lambda record: record["graph"])
def test_reference_values(record, request):
    name = record["graph"]
    g = (
        tk.datasets.karate()
        if name == "karate"
        else tk.read(request.getfixturevalue("public") / f"data/{name}.gml")
    )
    p = tk.clpa(g, vote="plurality")
    assert sorted(tk.cd_scores(g).query("local_minimum").index) == record["local_minima"]
    assert sorted(map(sorted, p.communities())) == record["communities"]
    picked = tk.cd_sha(g, p)["score"]
    assert picked.index.tolist() == [node for node, _ in record["spanners"]]
    assert picked.tolist() == close([score for _, score in record["spanners"]])


@pytest.mark.parametrize("seed", range(96))
def test_cd_sha_matches_brute_force(seed):
    case = random_case(seed, most=24)
    g, view, c = case.graph(), brute.view_of(case), random_communities(case, seed)
    alpha = Fraction([3, 0, 10, 5][seed // 8 % 4], 10)
    table = tk.cd_scores(g, float(alpha))
    assert table["degree"].to_dict() == close({v: view[v].total() for v in view})
    assert table["conductance"].to_dict() == close({v: brute.conductance(view, v) for v in view})
    assert table["cd_score"].to_dict() == close(brute.cd_scores(view, alpha))
    assert set(table.query("local_minimum").index) == brute.local_minima(view)
    picked = tk.cd_sha(g, c, alpha=float(alpha))
    assert picked.index.tolist() == brute.cd_sha(view, c, alpha)
    for v, row in picked.iterrows():
        touched = tuple(sorted({c[u] for u in (v, *view[v])}))
        assert row[["community", "communities", "n_communities"]].tolist() == [c[v], touched, len(touched)]


@pytest.mark.parametrize("seed", range(96))
def test_broker_measures_match_brute_force(seed):
    case = random_case(seed)
    view, c = brute.view_of(case), random_communities(case, seed)
    table = tk.brokers(case.graph(), c)
    assert table["bridge"].round(9).is_monotonic_decreasing
    for v in case.nodes:
        expected = {
            name: getattr(brute, name)(view, c, v)
            for name in ("bridge", "participation", "within_degree_z", "modularity_vitality")
        }
        expected |= brute.brokerage(case, c, v) | {"articulation": brute.articulation(view, v)}
        expected["two_step"] = sum(a < b and b not in view[a] for a in view[v] for b in view[v])
        assert table.loc[v, list(expected)].to_dict() == close(expected)


@pytest.mark.parametrize("seed", range(48))
def test_path_count_and_pagerank_match_networkx(seed):
    case = random_case(seed)
    graph = as_networkx(case._replace(rows=[row for row in case.rows if row[0] != row[1]]))
    for *_, data in graph.edges(data=True):
        data["length"] = 1 / Fraction(str(data["weight"]))
    table = tk.brokers(case.graph())
    assert table["path_count"].to_dict() == close(
        nx.betweenness_centrality(graph, weight="length", normalized=False)
    )
    assert table["pagerank"].to_dict() == pytest.approx(nx.pagerank(graph, tol=1e-13, max_iter=999), abs=1e-8)


@pytest.mark.parametrize("method", [method for method in rankings.METHODS if method != "cd_sha"])
def test_each_ranking_is_a_column_of_brokers_best_first(method):
    g = tk.datasets.karate()
    column = tk.brokers(g)[method].dropna().round(10).sort_index()
    expected = column.sort_values(ascending=method in ("constraint", "modularity_vitality"), kind="stable")
    assert tk.spanners(g, method=method, k=7).index.tolist() == expected.index[:7].tolist()


@pytest.mark.parametrize("seed", range(12))
def test_one_table_has_one_partition(seed):
    g = random_case(seed, most=40).graph()
    table = tk.brokers(g, seed=seed)
    pd.testing.assert_frame_equal(tk.brokers(g, table["community"]), table)
    p = tk.broker_partition(g, seed=seed)
    assert tk.as_partition(table["community"], g) == p
    for method in rankings.METHODS:
        expected = tk.clpa(g) if method == "cd_sha" else p
        pd.testing.assert_frame_equal(
            tk.spanners(g, None, method, seed=seed), tk.spanners(g, expected, method)
        )


def test_the_default_is_bridge_and_the_paper_keeps_its_name():
    g = tk.datasets.karate()
    pd.testing.assert_frame_equal(tk.spanners(g), tk.spanners(g, method="bridge"))
    pd.testing.assert_frame_equal(tk.cd_sha(g, k=3, alpha=0.5), tk.spanners(g, tk.clpa(g), "cd_sha", 3, 0.5))


def test_the_first_columns_say_who_bridges_what():
    c = tk.brokers(parse(BARBELL).graph(), HALVES).loc["c"]
    assert c.index[:2].tolist() == ["bridge", "degree"]
    assert c.iloc[1:6].tolist() == [3, 0, (0, 1), 2, pytest.approx(1 / 3)]


def test_arcs_in_and_out_are_counted_without_loops():
    table = tk.brokers(parse("ab ba ac dc cc", True).graph()).sort_index()
    assert table[["degree", "in_degree", "out_degree"]].to_dict("list") == {
        "degree": [2, 1, 2, 1],
        "in_degree": [1, 1, 2, 0],
        "out_degree": [2, 1, 0, 1],
    }


def test_a_sum_of_weights_is_called_strength():
    a = tk.spanners(parse("ab3 ba1 ac2", True).graph()).loc["a"]
    assert a.iloc[1:5].to_dict() == {"strength": 6, "in_strength": 1, "out_strength": 5, "neighbours": 2}
    assert a["degree"] == 6


@pytest.mark.parametrize("call", [tk.brokers, tk.spanners, tk.cd_sha, tk.compare_spanners, tk.removal_curves])
def test_people_with_no_group_are_left_out_with_a_count(call, caplog):
    groups = {"a": "x", "b": "x", "c": "x", "d": "y", "e": "y", "f": "y", "g": None}
    table = call(parse(BARBELL + " ag gf hd").graph(), p=groups)
    assert table.attrs == {"left_out": 2}
    assert "Left out 2 nodes" in caplog.text
    del groups["g"]
    pd.testing.assert_frame_equal(table, call(parse(BARBELL).graph(), p=groups))


@pytest.mark.parametrize(
    "call",
    [tk.burt, tk.cd_scores, tk.cd_sha, tk.spanners, tk.brokers, tk.compare_spanners, tk.broker_stability],
)
def test_two_modes_are_sent_to_project(call):
    with pytest.raises(tk.InputError, match="project"):
        call(tk.as_graph(nx.davis_southern_women_graph(), two_mode=True))


def test_roles_at_their_limits():
    participation = np.array([0.05, 0.06, 0.62, 1 - 5 * 0.2**2, 0.81, 0.3, 0.75, 0.76, 0.5, math.nan])
    z = np.array([0, 0, 2.49, 0, 0, 2.5, 3, 3, math.nan, 0])
    assert roles(participation, z).tolist() == [
        *("ultra-peripheral", "peripheral", "peripheral", "connector", "kinless"),
        *("provincial hub", "connector hub", "kinless hub", "peripheral", np.nan),
    ]


def test_slow_betweenness_is_an_estimate_that_says_so(monkeypatch, caplog):
    exact = tk.brokers(tk.datasets.karate())
    assert not exact.attrs
    exact = exact["path_count"]
    for name, value in {"_EXACT_STEPS": 0, "_ESTIMATE_STEPS": 0, "_LEAST_SOURCES": 20}.items():
        monkeypatch.setattr(shortest_paths, name, value)
    g = tk.as_graph(nx.karate_club_graph(), weight=False)
    with caplog.at_level(logging.WARNING):
        table = tk.brokers(g)
    assert table["path_count"].corr(exact) > 0.9
    assert "estimated from 20" in caplog.text
    for marked in (table, tk.spanners(g, method="path_count"), tk.compare_spanners(g), tk.removal_curves(g)):
        assert marked.attrs["path_count_sources"] == 20
    assert tk.brokers(g, sample="all")["path_count"].equals(exact)
    estimates = [
        tk.spanners(g, "club", "path_count", sample=10, seed=s).loc[0, "score"] for s in [0, *range(60)]
    ]
    assert estimates[0] == estimates[1] != estimates[2]
    assert np.mean(estimates) == pytest.approx(exact[0], rel=0.1)


@pytest.mark.parametrize("method", rankings.METHODS)
@pytest.mark.parametrize("adjacency", [{}, {"a": []}, {"a": ["a"], "b": []}, {"a": ["b"]}])
def test_degenerate_graphs_have_the_usual_columns(adjacency, method):
    usual = parse(BARBELL).graph()
    assert list(tk.spanners(adjacency, method=method)) == list(tk.spanners(usual))
    assert tk.brokers(adjacency)["bridge"].eq(0).all()


def test_compare_spanners():
    g = tk.datasets.karate()
    table = tk.compare_spanners(g, k=8)
    assert table.index.tolist() == ["cd_sha", "path_count", "two_step", "pagerank", "bridge"]
    tops = {method: tk.spanners(g, method=method, k=8).index for method in table.index}
    for method, top in tops.items():
        means = tk.burt(g).loc[top].mean()
        assert table.loc[method, means.index].tolist() == close(means.tolist())
        assert table.loc[method, ["found", "nodes"]].tolist() == [len(top), tuple(top)]
        assert table[f"overlap_{method}"].tolist() == [len(set(top) & set(other)) for other in tops.values()]


@pytest.mark.parametrize("seed", range(24))
def test_removal_curves_match_removing_nodes(seed):
    case = random_case(seed)
    g, c = case.graph(), random_communities(case, seed)
    curves = tk.removal_curves(g, 99, c, ["cd_sha", "pagerank"]).set_index(["method", "removed"])
    assert curves.attrs.get("weighted", False) == g.weighted
    for method in ("cd_sha", "pagerank"):
        order = tk.spanners(g, c, method).index
        assert len(curves.loc[method]) == len(order) + 1
        for removed, row in curves.loc[method].iterrows():
            left = as_networkx(case).subgraph(set(case.nodes) - set(order[:removed]))
            weak = sum(w for u, v, w in left.edges(data="weight") if c[u] != c[v])
            largest = max(map(len, nx.connected_components(left.to_undirected())), default=0)
            assert row.tolist() == close([weak, largest])


def test_random_removal_is_a_mean():
    curves = tk.removal_curves(parse(BARBELL).graph(), 1, HALVES, "bridge", draws=600).query(
        "method == 'random'"
    )
    assert curves["weak_ties"].tolist() == pytest.approx([1, 4 / 6], abs=0.06)


def test_stability_counts_each_detector_equally():
    def by_seed(g, *, seed):
        return [set("ab"), set("cdef")] if seed == 0 else HALVES

    table = tk.broker_stability(parse(BARBELL).graph(), 4, detectors={"x": by_seed, "y": HALVES}, runs=4)
    assert table.index.tolist() == list("cdab")
    assert table.to_dict("list") == {
        "stability": [1, 0.875, 0.125, 0.125],
        "x": [1, 0.75, 0.25, 0.25],
        "y": [1, 1, 0, 0],
    }


@pytest.mark.parametrize(
    ("options", "message"),
    [({"method": "cdsha"}, "did you mean 'cd_sha'"), ({"k": -1}, "k must be"), ({"alpha": 2}, "from 0 to 1")],
)
def test_a_wrong_option_is_named(options, message):
    with pytest.raises(tk.InputError, match=message):
        tk.spanners(parse(BARBELL).graph(), **options)


@pytest.mark.parametrize("seed", range(60))
def test_conductance_keeps_its_digits_under_uneven_weights(seed):
    case, rng = random_case(8 * seed, most=9), np.random.default_rng(seed)
    weights = [0.1, 0.3, 0.7, 1000.0, 1e17 if seed % 3 == 0 else 1e5]
    case = case._replace(rows=[(u, v, float(rng.choice(weights))) for u, v, _ in case.rows], weighted=True)
    table, view = tk.cd_scores(case.graph()), brute.view_of(case)
    expected = {v: float(brute.conductance(view, v)) for v in view}
    assert table["conductance"].to_dict() == pytest.approx(expected, rel=1e-13, abs=0, nan_ok=True)
    assert brute.local_minima(view) <= set(table.query("local_minimum").index)


def test_the_smallest_weights_give_finite_measures():
    tiny = parse(BARBELL)._replace(weighted=True)
    tiny = tiny._replace(rows=[(u, v, 1e-310) for u, v, _ in tiny.rows]).graph()
    np.testing.assert_allclose(tk.burt(tiny), tk.burt(parse(BARBELL).graph()), atol=1e-9)


def test_paths_are_not_miscounted_under_very_uneven_weights():
    assert tk.brokers(parse("ab1e8 bc1").graph()).loc["b", "path_count"] == 1
    g = parse("ab1e13 bc1 cd1e13 da1").graph()
    table = tk.brokers(g)
    assert table["path_count"].isna().all()
    assert "cannot be computed" in table.attrs["notes"][0]
    with pytest.raises(tk.InputError, match="compress the weights"):
        tk.spanners(g, method="path_count")


def test_the_ego_model_ranks_by_its_own_values():
    g = tk.datasets.karate()
    top = tk.spanners(g, method="constraint", model="ego")
    assert (
        top["score"].tolist() == top["constraint"].tolist() == close(sorted(tk.burt(g, "ego")["constraint"]))
    )
