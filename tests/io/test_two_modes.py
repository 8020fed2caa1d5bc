import io

import pandas as pd
import pytest

import toolkit as tk
from tests.io.links import column, links

SEATS = {("Ann", "X"): 1, ("Ann", "Z"): 1, ("Bob", "Y"): 1, ("Cy", "Y"): 1, ("Cy", "Z"): 1}
BODY = "Ann,1,0,1\nBob,0,1,0\nCy,0,1,1\nDi,0,0,0\n"
INCIDENCE = [",X,Y,Z\n" + BODY, "person,X,Y,Z\n" + BODY]


def frame(text, **options):
    return pd.read_csv(io.StringIO(text), **options)


@pytest.mark.parametrize(
    "text",
    [
        *INCIDENCE,
        "Seats\n\n,X,Y,Z\n" + BODY + "Total,1,2,2\n",
        ",X,Y,Z\n" + BODY.replace("0", "").replace("1", "x"),
        "X Y Z\n" + BODY.replace(",", " "),
    ],
)
def test_an_incidence_matrix_asks_for_two_modes(load, text):
    with pytest.raises(tk.InputError, match="two_mode=True"):
        load(text)
    g = load(text, two_mode=True)
    assert (g.two_mode, links(g), column(g, "mode")) == (True, SEATS, [0, 0, 0, 0, 1, 1, 1])


@pytest.mark.parametrize("text", INCIDENCE)
@pytest.mark.parametrize("index", [None, 0])
def test_an_incidence_frame_does_too(load, text, index):
    with pytest.raises(tk.InputError, match="two_mode=True"):
        tk.as_graph(frame(text, index_col=index))
    assert tk.as_graph(frame(text, index_col=index), two_mode=True) == load(text, two_mode=True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (",X,Y\nAnn,2,3\nBob,4,5\n", {("Ann", "X"): 2, ("Ann", "Y"): 3, ("Bob", "X"): 4, ("Bob", "Y"): 5}),
        (",1990,1991\nAnn,2,0\nBob,0,1\n", {("Ann", 1990): 2, ("Bob", 1991): 1}),
        ("id,X,Y\n7,1,0\n8,0,1\n9,0,1\n", {(7, "X"): 1, (8, "Y"): 1, (9, "Y"): 1}),
        ("0 1 0\n1 0 0\n", {("row:0", "column:1"): 1, ("row:1", "column:0"): 1}),
        (",a,b\na,0,1\nb,1,0\n", {("row:a", "column:b"): 1, ("row:b", "column:a"): 1}),
    ],
)
def test_other_incidence_matrices(load, text, expected):
    assert links(load(text, two_mode=True)) == expected


@pytest.mark.parametrize("row", ["Bob,0,maybe,0", "Bob,0,1,0,1", ",0,1,0", "Ann,0,1,0"])
def test_a_broken_incidence_matrix_is_not_read_as_links(load, row):
    with pytest.raises(tk.InputError):
        load(",X,Y,Z\n" + BODY.replace("Bob,0,1,0", row), two_mode=True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("person,board_id\n1,1\n2,1\n", {("person:1", "board_id:1"): 1, ("person:2", "board_id:1"): 1}),
        ("person,board,weight\nAnn,7,2\nBob,7,3\n", {("Ann", "7"): 2, ("Bob", "7"): 3}),
        ("name,board\nAnn,X\nBob,X\n", {("Ann", "X"): 1, ("Bob", "X"): 1}),
        ("user,item,rating,timestamp\n1,7,5,1082040961\n2,7,3,1082040962\n", {(1, 7): 1, (2, 7): 1}),
    ],
)
def test_a_list_of_links_keeps_its_modes_apart(load, text, expected):
    g = load(text, two_mode=True)
    assert (g.two_mode, links(g)) == (True, expected)
    same = tk.as_graph(frame(text), two_mode=True)
    assert {tuple(map(str, ends)) for ends in links(same)} == {tuple(map(str, ends)) for ends in expected}


@pytest.mark.parametrize(
    "text",
    [
        "name,floor,X,Y,Z\nAnn,top,1,0,1\nBob,low,0,1,0\nCy,top,0,1,1\nDi,low,0,0,1\n",
        "name,club1,club2\nAnn,X,Z\nBob,Y,\nCy,Y,Z\nDi,Z,X\n",
    ],
)
def test_a_row_with_all_of_a_nodes_links_is_not_one_link(load, text):
    with pytest.raises(tk.InputError, match="all the links of a node"):
        load(text, two_mode=True)


def test_konect_declares_its_modes(load):
    g = load("% bip posweighted\n% 3 2 2\n1 1 2\n1 2 1\n2 1 1\n", "out.g")
    assert (g.two_mode, links(g)) == (True, {("L1", "R1"): 2, ("L1", "R2"): 1, ("L2", "R1"): 1})
