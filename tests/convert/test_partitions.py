from types import SimpleNamespace

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest

import toolkit as tk
from tests.graphs import BARBELL, HALVES, parse

MAPPING = dict(zip("fedcba", "yyyxxx", strict=True))
REVERSED = igraph.Graph(6, vertex_attrs={"name": list("fedcba")})

FORMS = {
    "mapping": lambda: MAPPING,
    "series": lambda: pd.Series(MAPPING),
    "categorical": lambda: pd.Series(MAPPING, dtype=pd.CategoricalDtype(list("zyx"))),
    "groups": lambda: HALVES,
    "groups with an empty one": lambda: [list("abc"), [], tuple("def")],
    "generator": lambda: (frozenset(group) for group in HALVES),
    "named groups": lambda: {"x": list("abc"), "y": set("def")},
    "membership": lambda: [7, 7, 7, 9, 9, 9],
    "array": lambda: np.array([0.0, 0, 0, 1, 1, 1]),
    "mixed names": lambda: [1, 1, 1, "1", "1", "1"],
    "table": lambda: pd.DataFrame({"node": list(MAPPING), "community": list(MAPPING.values())}),
    "table with remarks": lambda: pd.DataFrame(
        {"name": [*MAPPING], "team": [*MAPPING.values()], "Remarks": ""}
    ),
    "table by node": lambda: pd.DataFrame({"community": MAPPING, "name": "someone"}),
    "clustering": lambda: igraph.VertexClustering(REVERSED, [1, 1, 1, 0, 0, 0]),
    "cdlib": lambda: SimpleNamespace(communities=[list("abc"), list("def")]),
    "from another order": lambda: tk.leiden(parse(BARBELL).shuffled(1).graph()),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form(build, form):
    p = tk.as_partition(FORMS[form](), build(BARBELL))
    assert p.communities() == HALVES
    assert p.n_communities == 2
    assert p.to_series().index.tolist() == list("abcdef")


def test_communities_keep_their_names():
    p = tk.as_partition(MAPPING, parse(BARBELL).graph())
    assert p.to_series().to_dict() == MAPPING
    assert p["e"] == "y"


def test_an_attribute_and_a_clustering_of_a_graph_without_names():
    graph = igraph.Graph([(0, 1), (1, 2)], vertex_attrs={"side": ["l", "l", "r"]})
    g = tk.as_graph(graph, labels=[2, 0, 1])
    for form in ("side", igraph.VertexClustering(graph, [0, 0, 1])):
        assert tk.as_partition(form, g).communities() == [{2, 0}, {1}]


def test_missing_nodes_are_named(build):
    with pytest.raises(tk.InputError, match="no community to 'c', 'f'"):
        tk.global_metrics(build(BARBELL), [set("ab"), set("de")])


def test_a_partial_partition():
    g = parse(BARBELL).graph()
    p = tk.as_partition({"a": 0, "b": 0, "c": None, "e": 1}, g, partial=True)
    assert p.to_series().to_dict() == {"a": 0, "b": 0, "e": 1}
    with pytest.raises(tk.InputError, match="no community to 'c', 'd', 'f'"):
        tk.metrics.modularity(g, p)


@pytest.mark.parametrize(
    ("x", "message"),
    [
        ([set("abcd"), set("def")], "more than one community: 'd'"),
        (pd.Series([0, 0, 0, 1, 1, 1, 1], list("abcdefa")), "more than one community: 'a'"),
        (MAPPING | {"z": "x"}, "not in the graph: 'z'"),
        (MAPPING | {"b": None}, "missing .* for 'b'"),
        (pd.Series([0, 0, 0, 1, 1, 1]), "not in the graph: 0, 1"),
        ([0, 1], "2 entries for 6 nodes"),
        ("club", "no node attribute 'club'"),
        ([set("abc"), "d"], "mixes groups"),
        (3, "from int"),
    ],
)
def test_a_bad_partition_is_explained(x, message):
    with pytest.raises(tk.ToolkitError, match=message):
        tk.as_partition(x, parse(BARBELL).graph())


def test_text_is_not_a_number():
    with pytest.raises(tk.InputError, match="another type"):
        tk.as_partition({"1": 0, "2": 0}, {1: [2]})


def test_frozen_sets_are_groups_unless_the_keys_are_nodes():
    g = parse(BARBELL).graph()
    assert tk.as_partition({"x": frozenset("abc"), "y": tuple("def")}, g)["d"] == "y"
    assert tk.as_partition({v: frozenset(half) for half in HALVES for v in half}, g).communities() == HALVES
    with pytest.raises(KeyError, match="no node 'z'"):
        tk.leiden(g)["z"]


@pytest.mark.parametrize("first", [0, 1])
def test_a_list_that_could_follow_the_order_or_the_numbers_asks(first):
    h = igraph.Graph([(0, 2), (2, 4), (0, 4), (1, 3), (3, 5), (1, 5)])
    graph, membership = nx.Graph([(u + first, v + first) for u, v in h.get_edgelist()]), [0, 1] * 3
    for g in (graph, tk.as_graph(graph)):
        with pytest.raises(tk.InputError, match=rf"order {first}, .*enumerate\(membership, {first}\)"):
            tk.metrics.modularity(g, np.array(membership))
    with pytest.raises(tk.InputError, match="may follow that order"):
        tk.agreement(tk.leiden(graph), membership)
    assert tk.metrics.modularity(graph, dict(enumerate(membership, first))) == 0.5
    assert tk.metrics.modularity(list(graph.edges), membership) == 0.5


def test_a_detector_s_list_and_an_attribute_follow_the_nodes():
    graph = nx.Graph([(0, 2), (1, 3)])
    nx.set_node_attributes(graph, {0: "x", 2: "x", 1: "y", 3: "y"}, "side")
    assert tk.detect(graph, lambda g, seed: [0, 0, 1, 1]).communities() == [{0, 2}, {1, 3}]
    assert tk.as_partition("side", graph).communities() == [{0, 2}, {1, 3}]


def test_a_partition_of_more_nodes():
    p, graph = tk.as_partition(MAPPING, parse(BARBELL).graph()), nx.path_graph("cba")
    with pytest.raises(tk.InputError, match=r"not in the graph: 'd', 'e', 'f'.*p\.restricted\(g\)"):
        tk.metrics.modularity(graph, p)
    for q in (p.restricted(graph), tk.as_partition(MAPPING, graph, partial=True)):
        assert (list(q.to_series().items()), q.n_communities) == ([("c", "x"), ("b", "x"), ("a", "x")], 1)
    assert tk.agreement(MAPPING, [set("ab"), set("cz")], graph)["nodes"] == 3
    assert tk.leiden(graph, initial=MAPPING).n_communities == 1


@pytest.mark.parametrize(
    ("x", "message"),
    [
        ({1: 0, 2: 0, 3: 1}, "counts its nodes from 1"),
        ({"0": 0, "1": 1}, "another type"),
        ({7: 0}, "graph: 7"),
    ],
)
def test_partial_does_not_excuse_the_wrong_labels(x, message):
    with pytest.raises(tk.InputError, match=message):
        tk.as_partition(x, nx.path_graph(3), partial=True)


@pytest.mark.parametrize("twin", ["SALES", "sales", "Sales ", " Sales", "Sales.", "Ｓａｌｅｓ"])
def test_names_that_differ_only_in_case_or_spacing_ask(twin):
    teams = {"a": "Sales", "b": twin, "c": "Legal"}
    for call in (tk.as_partition, tk.as_cover):
        with pytest.raises(tk.InputError, match="differ only in case"):
            call(teams, nx.path_graph("abc"))


@pytest.mark.parametrize("call", [tk.as_partition, tk.as_cover])
def test_names_that_are_meant_to_differ_in_case_can_be_kept(call):
    g, genes = nx.path_graph(3), ["Aa", "AA", "aa"]
    with pytest.raises(tk.InputError, match="exact_names=True"):
        call(genes, g)
    assert tk.agreement(kept := call(genes, g, exact_names=True), kept, g)["nodes"] == 3
    assert kept.names.tolist() == ["AA", "Aa", "aa"]
    assert call(["a", "A", "a"], g).n_communities == 2


def test_a_bare_list_asks_if_the_labels_are_numbers_as_text_out_of_order():
    g, membership = nx.parse_edgelist(["0 2", "1 3"]), [0, 1, 0, 1]
    with pytest.raises(tk.InputError, match=r"sorted\(g.nodes, key=int\)"):
        tk.as_partition(membership, g)
    assert tk.metrics.modularity(g, dict(zip(sorted(g.nodes, key=int), membership, strict=True))) == 0.5
    assert tk.as_partition(range(12), nx.path_graph(map(str, range(12))))["11"] == 11


def test_a_restricted_partition_does_not_claim_the_quality_of_the_whole():
    p = tk.leiden(nx.path_graph(6))
    assert p.restricted(nx.path_graph(6)).provenance == p.provenance
    assert p.provenance.keys() - p.restricted(nx.path_graph(3)).provenance.keys() == {"quality"}


@pytest.mark.parametrize("team", ["x", 7])
def test_a_blank_is_no_community(team):
    g, teams = nx.path_graph(3), {0: team, 1: "", 2: " "}
    with pytest.raises(tk.InputError, match=r"missing .* for 1, 2"):
        tk.as_partition(teams, g)
    assert tk.as_partition(teams, g, partial=True).communities() == [{0}]
    assert tk.as_cover(teams, g).communities() == tk.as_cover(teams).communities() == [{0}]
