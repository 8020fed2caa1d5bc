import pytest

import toolkit as tk
from tests.io.links import column, links


@pytest.mark.parametrize("weighted", [False, True])
def test_files_from_networkit(tmp_path, weighted):
    nk = pytest.importorskip("networkit")
    graph = nk.Graph(6, weighted)
    expected = {(1, 2): 2, (2, 4): 0.5, (1, 4): 3, (4, 5): 1}
    for (a, b), weight in expected.items():
        graph.addEdge(a - 1, b - 1, weight)
    nk.writeGraph(graph, str(tmp_path / "g.metis"), nk.Format.METIS)
    g = tk.read(tmp_path / "g.metis")
    assert (g.n_nodes, g.directed, links(g)) == (
        6,
        False,
        expected if weighted else dict.fromkeys(expected, 1),
    )


def test_blank_lines_are_isolates_and_comments_are_not(load):
    g = load("% a graph\n5 1\n\n% a note\n4\n\n2\n", "g.metis")
    assert (g.node_labels(), links(g)) == ([1, 2, 3, 4, 5], {(2, 4): 1})


def test_sizes_and_weights_of_nodes(load):
    g = load("2 1 111 2\n5 6 7 2 3\n8 9 10 1 3\n", "g.metis")
    assert links(g) == {(1, 2): 3}
    assert [column(g, name) for name in ("size", "weight_1", "weight_2")] == [[5, 8], [6, 9], [7, 10]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a b\n", "starts with its numbers.*format='edgelist'"),
        ("1 2\n2 3\n3 1\n", "line 3 is past the 1 node"),
        ("3 2\n2\n1 3\n", "announces 2 links, but 3 ends"),
        ("2 1 1\n2 5\n1\n", "line 3 lacks a weight"),
        ("2 1 1\n2 5\n1 6\n", "5.0 from one end and 6.0"),
        ("2 1\n1\n0\n", "line 3 has '0'"),
    ],
)
def test_broken_metis(load, text, message):
    with pytest.raises(tk.InputError, match=message):
        load(text, "g.metis")
