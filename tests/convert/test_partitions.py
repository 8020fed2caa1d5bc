from types import SimpleNamespace

import igraph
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
