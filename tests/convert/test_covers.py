import pickle
from types import SimpleNamespace

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

import toolkit as tk
from tests.graphs import BARBELL, HALVES, parse

GROUPS = [set("abcd"), set("def")]
BY_NODE = {"a": ["x"], "b": "x", "c": ("x",), "d": {"x", "y"}, "e": ["y"], "f": ["y"]}
ROWS = [(node, name) for name, group in zip("xy", GROUPS, strict=True) for node in sorted(group)]
REVERSED = igraph.Graph(6, vertex_attrs={"name": list("fedcba")})
FORMS = {
    "groups": GROUPS,
    "with repeats and an empty group": [list("abcda"), [], tuple("def")],
    "named groups": {"x": list("abcd"), "y": frozenset("def")},
    "series of groups": pd.Series({"x": list("abcd"), "y": list("def")}),
    "lists by node": BY_NODE,
    "series by node": pd.Series(BY_NODE),
    "series with repeats": pd.DataFrame(ROWS).set_index(0)[1],
    "table": pd.DataFrame(ROWS, columns=["node", "community"]),
    "table of other names": pd.DataFrame(ROWS, columns=["person", "club"]),
    "table with the groups first": pd.DataFrame(ROWS, columns=["person", "club"])[["club", "person"]],
    "igraph": igraph.VertexCover(REVERSED, [[2, 3, 4, 5], [0, 1, 2]]),
    "cdlib": SimpleNamespace(communities=[list("abcd"), list("def")], overlap=True),
}


@pytest.fixture
def g():
    return parse(BARBELL).graph()


@pytest.mark.parametrize("form", FORMS)
def test_every_form(form, g):
    c = tk.as_cover(FORMS[form], g)
    assert c.communities() == GROUPS
    assert (c.nodes.tolist(), c.shared.tolist(), c.sizes.tolist()) == (list("abcdef"), ["d"], [4, 3])


def test_a_cover_comes_back_from_what_it_gives(g):
    c = tk.as_cover(BY_NODE, g)
    assert (c["d"], c["a"]) == (("x", "y"), ("x",))
    for form in (c.to_frame(), c.to_series(), c.communities(), pickle.loads(pickle.dumps(c))):
        assert tk.as_cover(form, g) == tk.as_cover(form) == c
    assert tk.as_cover("communities", tk.backends.to_networkx(g, partition=c)) == c
    assert c != tk.as_cover(HALVES, g)
    assert repr(c).startswith("Cover: 6 nodes in 2 communities\n  shared: 1 node")


def test_numbered_groups_of_numbered_nodes_are_not_turned_around():
    g = nx.path_graph(4)
    for groups in ({0: [0, 1, 2], 1: [2, 3]}, {0: [0, 1], 1: [1, 2], 2: [2, 3], 3: [0]}):
        assert tk.as_cover(groups, g).communities() == list(map(set, groups.values()))
        assert tk.as_cover(tk.as_cover(groups, g).to_series(), g) == tk.as_cover(groups, g)
    with pytest.raises(tk.InputError, match="not in the graph: 9"):
        tk.as_cover({0: [0, 1, 9], 1: [2, 3]}, g)
    assert tk.as_cover({0: [0, 1, 9], 1: [2, 3]}, g, partial=True).communities() == [{0, 1}, {2, 3}]


def test_nodes_may_be_in_no_community_but_must_be_in_the_graph(g):
    groups = [set("abz"), set("bc"), {"y"}]
    with pytest.raises(tk.InputError, match=r"not in the graph: .*partial=True"):
        tk.as_cover(groups, g)
    c = tk.as_cover(groups, g, partial=True)
    assert c.communities() == [set("ab"), set("bc")]
    assert tk.as_cover(groups).restricted(g) == c
    assert tk.as_cover([], g).to_partition(g).n_communities == 6
    with pytest.raises(KeyError, match="no node 'f'"):
        c["f"]


def test_the_metrics_say_how_to_get_a_partition(g):
    c = tk.as_cover(GROUPS, g)
    for call in (tk.global_metrics, tk.metrics.modularity):
        for x in (c, GROUPS):
            with pytest.raises(tk.ToolkitError, match=r"to_partition\(g\)"):
                call(g, x)
    assert c.to_partition(g).communities() == HALVES


def test_a_node_goes_where_its_ties_weigh_most(build):
    assert tk.as_cover(GROUPS).to_partition(build("ab1 bc1 cd3 de1 df1"))["d"] == 0
    assert tk.as_cover(GROUPS).to_partition(build("ab cd de f"))["d"] == 0  # the larger of equals
    p = tk.as_cover([set("ab"), set("bc")]).to_partition(build("cb ed a"))
    assert p.to_series().to_dict() == {"a": 0, "b": 1, "c": 1, "d": 2, "e": 3}


@pytest.mark.parametrize("form", [np.array, csr_array, pd.DataFrame, lambda x: pd.DataFrame(x, dtype=bool)])
def test_a_membership_matrix_is_not_taken_for_groups(form):
    cover = tk.as_cover(form([[1, 0], [1, 1], [0, 1], [0, 0]]), nx.path_graph(4))
    assert cover.communities() == [{0, 1}, {1, 2}]
