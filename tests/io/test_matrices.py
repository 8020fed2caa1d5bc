import itertools

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from tests.io.links import links
from toolkit import InputError
from toolkit.io.reading import read

ARCS = {("a", "b"): 1, ("b", "c"): 2.5, ("c", "a"): 3}


@pytest.mark.parametrize(
    "text",
    [
        ",a,b,c\na,0,1,0\nb,0,0,2.5\nc,3,0,0\n",
        "name,a,b,c\na,0,1,0\nb,0,0,2.5\nc,3,0,0\n",
        "Advice\n\n;a;b;c\na;;1;\nb;;;2,5\nc;3;;\n",
        ",a,b,c\nc,3,0,-\na,-,1,0\nb,0,-,2.5\n",
        "a,b,c\n0,1,0\n0,0,2.5\n3,0,0\n",
        "a,0,1,0\nb,0,0,2.5\nc,3,0,0\n",
        "  a b c\na 0 1 0\nb 0 0 2.5\nc 3 0 0\n",
        '"a" "b" "c"\n"a" 0 1 0\n"b" 0 0 2.5\n"c" 3 0 0\n',
        ",,a,b,c\n,a,0,1,0\n,b,0,0,2.5\n,c,3,0,0\n",
    ],
)
def test_a_matrix_as_saved(load, text):
    assert links(load(text, weight=True)) == ARCS


@pytest.mark.parametrize("n", [3, 4, 5, 9])
@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("writer", ["savetxt", "pandas", "no index", "R"])
def test_numbered_matrices(tmp_path, n, directed, writer):
    graph = nx.gnm_random_graph(n, n, seed=n, directed=directed)
    cells, path = nx.to_numpy_array(graph, dtype=int), tmp_path / "g.csv"
    if writer == "savetxt":
        np.savetxt(path, cells)
    else:
        columns = [f"V{at + 1}" for at in range(n)] if writer == "R" else None
        pd.DataFrame(cells, columns=columns).to_csv(path, index=writer != "no index")
    g = read(path)
    assert (g.node_labels(), g.directed, set(links(g))) == (list(range(n)), directed, set(graph.edges))


def test_a_blank_half_mirrors_the_other(load):
    g = load(",a,b,c\na,,,\nb,2,,\nc,0,3,\n", weight=True)
    assert (g.directed, links(g)) == (False, {("a", "b"): 2, ("b", "c"): 3})


@pytest.mark.parametrize("text", ["1 2 3\n2 3 1\n3 1 2\n", "1,2,1\n2,3,1\n3,1,1\n"])
def test_three_weighted_links_are_not_a_matrix(load, text):
    assert set(links(load(text))) == {(1, 2), (2, 3), (1, 3)}
    assert load(text, format="matrix").node_labels() == [0, 1, 2]


def test_the_format_settles_a_small_square(load):
    assert load("0 1 1\n1 0 1\n1 1 0\n").n_nodes == 3
    assert load("0 1 1\n1 0 1\n1 1 0\n", format="edgelist").n_nodes == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",a,b,c,d\na,0,1,0,1\nb,1,0,0,0\nc,0,0,0,1\n", "only its rows or only its columns name 'd'"),
        (",x,y,z\na,0,1,0\nb,1,0,0\nc,0,1,1\nd,1,1,0\n", "looks like an adjacency matrix"),
        (",a,b,c\na,0,1,0\nb,1,0,yes\nc,0,0,0\n", "line 3 has 'yes'"),
        (",a,b,c\na,0,1,0\nb,yes,0,1\nc,0,0,0\n", "line 3 has 'yes'"),
        (",a,b,c\na,0,1,0\nb,1,0,0,1\nc,0,0,0\n", "adjacency matrix"),
        (",a,b,c,Note\na,0,1,0,x\nb,1,0,0,y\nc,0,2,0,z\n", "only its columns name 'Note'"),
        (",0,1,2\n0,1,2,5\n1,2,3,1\n2,3,1,4\n", "format='matrix' or format='edgelist'"),
        ("a b c\na 0 1 0\nb 1 0\nc 0 0 0\n", "line 3 .* has 2 entries for 3 nodes"),
    ],
)
def test_a_broken_matrix_is_not_read_as_links(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text)


@pytest.mark.parametrize("names", [[1, 2, 3, 4, 5], [0, 1, 2, 3, 4], [11, 25, 17, 40, 32], [1, 2, 3, 4]])
def test_numbers_above_a_matrix_with_a_self_tie(load, names):
    cells = np.eye(len(names), k=1, dtype=int)
    cells[0, 0] = 1
    g = load(pd.DataFrame(cells, columns=names).to_csv(index=False))
    assert set(links(g)) == {(names[0], names[0]), *itertools.pairwise(names)}


@pytest.mark.parametrize(
    ("top", "side"),
    [
        (",X1,X2,X3,X4,X5", [1, 2, 3, 4, 5]),
        (",A.Li,O.Neil,c,d,e.f", ["A Li", "O'Neil", "c", "d", "e-f"]),
        ("0,11,12,13,14,15", [11, 12, 13, 14, 15]),
    ],
)
def test_a_top_row_that_r_or_numpy_changed(load, top, side):
    cells = pd.DataFrame(np.eye(5, k=1, dtype=int), side).to_csv(header=False)
    assert set(links(load(f"{top}\n{cells}"))) == set(itertools.pairwise(side))


def test_entries_are_weights(load):
    assert links(load(",a,b\na,0,0.5\nb,0.5,0\n")) == {("a", "b"): 0.5}
    assert links(load(",a,b,c\na,,,\nb,2,,\nc,0.0,3,\n", weight=False)) == {("a", "b"): 1, ("b", "c"): 1}
