import math
from itertools import permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import toolkit as tk
from tests.graphs import BARBELL, HALVES, as_networkx, close, parse, random_case, random_communities


def ei(rows, c, nodes):
    ends = [(x, w if c[u] != c[v] else -w) for u, v, w in rows if u != v for x in (u, v)]
    signed = [w for x, w in ends if x in nodes]
    return sum(signed) / sum(map(abs, signed)) if signed else math.nan


def measures(case, c):
    """E-I, assortativity and modularity, from the list of arcs."""
    arcs = [(u, v, w) for u, v, w in case.rows if u != v]
    arcs += [] if case.directed else [(v, u, w) for u, v, w in arcs]
    if not arcs:
        return [math.nan] * 3
    m = sum(w for *_, w in arcs)
    inside = sum(w for u, v, w in arcs if c[u] == c[v]) / m
    chance = sum(w * x for u, _, w in arcs for _, v, x in arcs if c[u] == c[v]) / m**2
    assortativity = (inside - chance) / (1 - chance) if chance < 1 - 1e-12 else math.nan
    return [ei(case.rows, c, case.nodes), assortativity, inside - chance]


def every_shuffle(c):
    return [dict(zip(c, values, strict=True)) for values in set(permutations(c.values()))]


@pytest.mark.parametrize("seed", range(24))
def test_ei_index_at_every_level(seed):
    case = random_case(seed)
    g, c = case.graph(), random_communities(case, seed)
    assert tk.ei_index(g, c) == close(ei(case.rows, c, case.nodes))
    by_node = tk.ei_index(g, c, by="node")
    assert by_node.index.tolist() == case.nodes
    assert by_node.tolist() == close([ei(case.rows, c, {v}) for v in case.nodes])
    expected = {name: ei(case.rows, c, {v for v in c if c[v] == name}) for name in c.values()}
    assert tk.ei_index(g, c, by="community").to_dict() == close(expected)


def test_lazega(public):
    g = tk.read(public / "data/lazega_advice.dat")
    people = pd.read_csv(public / "data/lazega_people.csv").rename(columns=str.lower)
    assert tk.ei_index(g, people["office"].tolist()) == close(-508 / 892)
    assert tk.ei_index(g, people.filter(like="school").iloc[:, 0].tolist()) == close(248 / 892)


@pytest.mark.parametrize("seed", range(16))
def test_the_mixing_matrix_counts_links_and_gives_modularity(seed):
    case = random_case(seed, most=20)
    g, c = case.graph(), random_communities(case, seed)
    links, expected, ratio = (tk.mixing_matrix(g, c, values) for values in ("links", "expected", "ratio"))
    for a in links.index:
        for b in links.columns:
            cell = {(a, b)} if case.directed else {(a, b), (b, a)}
            assert links.loc[a, b] == close(sum(w for u, v, w in case.rows if (c[u], c[v]) in cell))
    total = sum(w for *_, w in case.rows)
    groups = [{v for v in c if c[v] == name} for name in links.index]
    assert np.trace(links - expected) / total == close(nx.community.modularity(as_networkx(case), groups))
    assert (expected.to_numpy() if case.directed else np.triu(expected)).sum() == close(total)
    pd.testing.assert_frame_equal(ratio, links / expected)


def test_a_huge_mixing_matrix_is_refused():
    with pytest.raises(tk.InputError, match="at most 5,000 groups"):
        tk.mixing_matrix(nx.path_graph(5001), range(5001))


@pytest.mark.parametrize("seed", range(32))
def test_segregation_against_every_permutation(seed):
    case = random_case(seed, most=6)
    c = random_communities(case, seed)
    table = tk.segregation(case.graph(), c, permutations=4000, seed=seed)
    observed = pd.Series(measures(case, c), table.index)
    null = pd.DataFrame([measures(case, other) for other in every_shuffle(c)], columns=table.index)
    assert table["observed"].tolist() == close(observed.tolist())
    assert table["expected"].tolist() == close(null.mean().tolist())
    spread = null.std(ddof=0).where(lambda x: x > 1e-9)
    z = (observed - null.mean()) / spread
    as_segregated = (((null - observed) * [-1, 1, 1] > -1e-9).sum() / null.count()).where(observed.notna())
    assert table["z_score"].tolist() == pytest.approx(z.tolist(), rel=0.1, abs=1e-6, nan_ok=True)
    assert table["p_value"].tolist() == pytest.approx(as_segregated.tolist(), abs=0.03, nan_ok=True)


def test_the_p_value_counts_the_observed_groups():
    table = tk.segregation(nx.karate_club_graph(), "club", permutations=99)
    assert table.index.tolist() == ["ei_index", "assortativity", "modularity"]
    assert table["p_value"].tolist() == [0.01] * 3
    assert table.loc["ei_index", "expected"] == close(1 - 2 * 2 * 17 * 16 / (34 * 33))


def test_only_the_seed_matters(build, monkeypatch):
    case = random_case(11, most=40)
    c = {v: v % 3 for v in case.nodes}
    monkeypatch.setattr("toolkit._util.threads._threads", 1)
    first = tk.segregation(case.graph(), c, 12_000)
    monkeypatch.setattr("toolkit._util.threads._threads", 3)
    pd.testing.assert_frame_equal(tk.segregation(build(case.shuffled(1)), c, 12_000), first, check_exact=True)
    assert not tk.segregation(case.graph(), c, 12_000, seed=1).equals(first)


@pytest.mark.parametrize("name", ["mixing_matrix", "segregation", "brokerage_test", "community_table"])
def test_people_with_no_group_are_left_out_and_counted(name, caplog):
    offices = dict(zip("abcdefxy", [*"pppqqq", None, math.nan], strict=True))
    table = getattr(tk, name)(parse(BARBELL + " xa xf xy").graph(), offices)
    assert "Left out 2 nodes with no community: 'x', 'y'" in caplog.text
    assert table.attrs["left_out"] == 2
    pd.testing.assert_frame_equal(
        table, getattr(tk, name)(parse(BARBELL).graph(), pd.Series(offices).dropna())
    )


@pytest.mark.parametrize(
    "name", ["ei_index", "mixing_matrix", "segregation", "brokerage_test", "link_table", "community_table"]
)
def test_another_graphs_partition_is_refused(name):
    g, function = tk.as_graph({0: [1, 2], 2: [3]}), getattr(tk, name)
    for p, message in [
        ({0: "x", 1: "x", 2: "y", 3: "y", 4: "y"}, "not in the graph: 4"),
        (iter([{1, 2}, {4}]), "not in the graph: 4"),
        (tk.leiden({0: [1, 2], 3: [4]}), "not in the graph: 4"),
        (tk.leiden({0: [1, 2]}), "found on another graph"),
        ({0: "x", 1: "x", "2": "y", "3": "y"}, "another type"),
    ]:
        with pytest.raises(tk.InputError, match=message):
            function(g, p)


@pytest.mark.parametrize("name", ["segregation", "brokerage_test", "link_table"])
def test_two_modes_point_to_project(name):
    g = tk.as_graph([("ann", "chess"), ("bo", "chess"), ("bo", "choir")], two_mode=True)
    with pytest.raises(tk.InputError, match="project"):
        getattr(tk, name)(g, tk.leiden(g))


@pytest.mark.parametrize("text", ["", "a", "a b", "aa"])
def test_graphs_with_no_ties(text):
    g = parse(text).graph()
    p = range(g.n_nodes)
    assert math.isnan(tk.ei_index(g, p))
    assert tk.segregation(g, p, 5).isna().all(axis=None)
    assert tk.mixing_matrix(g, p, "ratio").shape == (g.n_nodes, g.n_nodes)
    assert tk.brokerage_test(g, p, 5)["liaison_expected"].tolist() == [0] * g.n_nodes
    assert tk.link_table(g).empty


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("ei_index", {"by": "nodes"}, "did you mean 'node'"),
        ("ei_index", {"p": dict.fromkeys("abcdef")}, "no community to any node"),
        ("mixing_matrix", {"values": "share"}, "choose from links"),
        ("segregation", {"permutations": 0}, "permutations must be"),
        ("brokerage_test", {"seed": -1}, "seed must be"),
        ("community_table", {"describe": ["office"]}, "no node attribute 'office'"),
    ],
)
def test_bad_input(name, options, message):
    with pytest.raises(tk.ToolkitError, match=message):
        getattr(tk, name)(parse(BARBELL).graph(), **{"p": HALVES} | options)
