import math

import igraph
import networkx as nx
import pytest

import toolkit as tk
from tests import brute
from tests.graphs import as_networkx, close, random_case


@pytest.mark.parametrize("model", ["whole", "ego"])
@pytest.mark.parametrize("seed", range(80))
def test_burt_matches_brute_force(seed, model):
    case = random_case(seed)
    table, z = tk.burt(case.graph(), model=model), brute.tie_strengths(case)
    assert table.index.tolist() == case.nodes
    for node in case.nodes:
        assert table.loc[node].tolist() == close(brute.burt(z, node, ego=model == "ego"))


@pytest.mark.parametrize("seed", [seed for seed in range(32) if not seed & 4])
def test_burt_matches_peers(seed):
    case = random_case(seed, most=40)
    table, graph = tk.burt(case.graph()), as_networkx(case)
    if case.rows:
        assert table["constraint"].tolist() == close(
            igraph.Graph.from_networkx(graph).constraint(weights="weight")
        )
    if not case.directed:
        assert table["effective_size"].to_dict() == close(nx.effective_size(graph, case.nodes, "weight"))
        assert table["clustering"].fillna(0).to_dict() == close(nx.clustering(graph))


def test_weighted_effective_size(build):
    assert tk.burt(build("ab3 ac1 bc2 cd5"))["effective_size"].tolist() == close(
        [23 / 15, 131 / 75, 21 / 8, 1]
    )


def test_a_node_with_no_outgoing_arc(build):
    assert tk.burt(build("as bs", directed=True)).loc["s", ["effective_size", "constraint"]].tolist() == [
        2,
        0.5,
    ]


def test_a_loop_alone_is_an_isolate(build):
    assert tk.burt(build("aa")).loc["a"].tolist() == close([math.nan] * 5)


@pytest.mark.parametrize("loop", ["", " cc"])
def test_loops_are_ignored(build, loop):
    g = build("ab ac bc cd" + loop)
    table = tk.burt(g)
    assert table.loc["c", ["constraint", "efficiency"]].tolist() == close([11 / 18, 7 / 9])
    assert round(table.loc["c", "hierarchy"], 4) == 0.0522
    assert table.loc["a", "constraint"] == close(145 / 144)
    assert tk.burt(g, model="ego").loc["a", "constraint"] == 1.125


def test_a_large_star():
    centre = tk.burt({0: range(1, 200_001)}).loc[0]
    assert centre.tolist() == close([1 / 200_000, 200_000, 1, 0, 0])


def test_changing_a_result_changes_no_later_one():
    g = tk.datasets.karate()
    table = tk.burt(g)
    table.iloc[0] = -1
    table.index.name = "member"
    assert tk.burt(g).min(axis=None) >= 0
    assert g.nodes.name == "node"
