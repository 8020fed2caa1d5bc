import random

import networkx as nx
import pandas as pd
import pytest

import toolkit as tk
from tests.graphs import BARBELL, HALVES, as_networkx, close, parse, random_case
from toolkit.metrics.descriptions import community_captions
from toolkit.metrics.formulas import distinct_metrics


@pytest.fixture
def firm():
    people = pd.DataFrame(
        {"office": ["N", "S", "S", "S", "N", None], "size": [1, 1, 2, None, None, None]},
        pd.Index(list("abcdef"), name="node"),
    )
    return tk.as_graph(parse(BARBELL).graph(), nodes=people)


def test_leaders_go_by_ties_inside_then_by_all_ties_then_by_label(build):
    table = tk.community_table(build("ab ac ad cd be bf bg ee"), [set("abcd"), set("efg")])
    assert table["leaders"].tolist() == [("a", "c", "d"), ("e", "f", "g")]
    assert tk.community_table(build(BARBELL), HALVES)["leaders"].tolist() == [tuple("cab"), tuple("def")]


def test_describe_gives_the_commonest_value_and_its_share_of_all_members(firm):
    table = tk.community_table(firm, HALVES, describe=["office", "size"])
    assert table["office"].tolist() == ["S", "N"]
    assert table["office_share"].tolist() == close([2 / 3, 1 / 3])
    assert table["size"].tolist() == [3, 3]
    assert table["commonest_size"].dropna().to_dict() == {0: 1}
    assert table["commonest_size_share"].tolist() == close([2 / 3, 0])


def test_captions(firm):
    assert community_captions(firm, HALVES, "office") == ["0: c, a (office S 67%)", "1: d, e (office N 33%)"]
    assert community_captions(firm, HALVES, leaders=0) == ["0", "1"]


def test_a_weight_is_called_a_weight():
    table = tk.community_table(parse("ab3 bc3 ca3 de2 ef2 fd2 cd5").graph(), HALVES)
    assert table[["inside_weight", "cut_weight"]].to_numpy().tolist() == [[9, 5], [6, 5]]
    assert table[["inside_links", "cut_links"]].to_numpy().tolist() == [[9, 5], [6, 5]]
    assert "cut_weight" not in tk.community_table(parse(BARBELL).graph(), HALVES)


@pytest.mark.parametrize("seed", range(16))
def test_a_cover_s_table_matches_networkx(seed):
    case, rng = random_case(seed), random.Random(seed)
    graph, g = as_networkx(case), case.graph()
    groups = [set(rng.sample(case.nodes, rng.randint(1, len(case.nodes)))) for _ in range(4)]
    table = tk.community_table(g, tk.as_cover(groups, g))
    for members, row in zip(groups, table.itertuples(), strict=True):
        inside = graph.subgraph(members)
        assert row.size == len(members)
        assert row.shared == sum(sum(v in group for group in groups) > 1 for v in members)
        assert row.inside_links == close(inside.size("weight"))
        assert row.cut_links == close(nx.cut_size(graph, members, set(graph) - members, "weight"))
        assert row.connected == nx.is_connected(inside.to_undirected())
        alone = tk.community_table(g, {v: int(v not in members) for v in case.nodes}).loc[0]
        assert [row.density, row.conductance] == close([alone["density"], alone["conductance"]])
        assert row.leaders == alone["leaders"]


def test_density_on_two_modes_counts_pairs_across_them():
    g = tk.as_graph([("ann", "chess"), ("bo", "chess"), ("bo", "choir")], two_mode=True)
    assert tk.community_table(g, [0] * 4)["density"].tolist() == [3 / 4]


def test_orientations_repeat_only_without_direction():
    scores = tk.global_metrics(parse(BARBELL).graph(), HALVES)
    assert distinct_metrics(scores, directed=True).equals(scores)
    kept = distinct_metrics(scores, directed=False).filter(like="degree").index.tolist()
    assert kept == ["degree_gini_complement_inter_und", "degree_gini_complement_complete_und"]
