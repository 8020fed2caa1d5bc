import math

import networkx as nx
import pytest

import toolkit as tk
from tests.graphs import BARBELL, as_networkx, close, parse, random_case, random_communities


@pytest.mark.parametrize("seed", range(24))
def test_links_match_networkx(seed):
    case = random_case(seed, most=25)
    c, graph = random_communities(case, seed), as_networkx(case).to_undirected()
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    table = tk.link_table(case.graph(), c)
    assert table[["source", "target"]].to_numpy().tolist() == sorted(map(sorted, graph.edges))
    bridges = set(map(frozenset, nx.local_bridges(graph, with_span=False)))
    for row in table.itertuples():
        u, v = ends = row.source, row.target
        common, either = set(graph[u]) & set(graph[v]), (set(graph[u]) | set(graph[v])) - {u, v}
        assert row.weight == close(
            sum(w for *pair, w in case.rows if {*pair} == {u, v}) if case.weighted else 1
        )
        assert (row.crosses, row.common) == (c[u] != c[v], len(common))
        assert row.overlap == close(len(common) / len(either) if either else math.nan)
        assert row.local_bridge == (frozenset(ends) in bridges)


def test_a_person_with_no_group_is_still_a_common_neighbour():
    table = tk.link_table(parse(BARBELL).graph(), dict(zip("bcdef", "ppqqq", strict=True)))
    assert table.attrs["left_out"] == 1
    assert (table["source"] + table["target"]).tolist() == ["bc", "cd", "de", "df", "ef"]
    assert table["local_bridge"].tolist() == [False, True, False, False, False]
