"""Node tables: named, in a DataFrame, in a sheet, or lying beside the links."""

import pandas as pd
import pytest

import toolkit as tk
from tests.io.links import column, links
from toolkit import InputError

MATRIX = "0 1 0\n0 0 1\n0 0 0\n"


def test_a_node_table_gives_attributes_isolates_and_order(load, save):
    table = save("Staff\nteam;id;code;age\nx;3;007;\ny;9;1;31\ny;1;2;40\n", "people.csv")
    g = load("1,2\n2,3\n", nodes=table)
    assert g.node_labels() == [3, 9, 1, 2]
    assert set(links(g)) == {(1, 2), (2, 3)}
    assert column(g, "team") == ["x", "y", "y", None]
    assert column(g, "code") == ["007", "1", "2", None]
    assert column(g, "age") == [None, 31, 40, None]
    assert "no row for 2" in " ".join(g.notes)


def test_a_node_table_shares_in_the_kind_of_labels(load, save):
    assert load("1,2\n", nodes=save("Id\n1\n2\nx\n", "n.csv")).node_labels() == ["1", "2", "x"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("id,x\na,1\na,2\n", "rows that differ for the same node: 'a'"),
        ("id,x\nq,1\n", "not in the graph: 'q'"),
    ],
)
def test_a_bad_node_table_is_refused(load, save, table, message):
    with pytest.raises(InputError, match=rf"n\.csv: .*{message}"):
        load("a,b\n", nodes=save(table, "n.csv"))


def test_a_frame_is_a_node_table(load):
    g = load("a,b\nb,c\n", nodes=pd.DataFrame({"name": list("cbad"), "age": [3, 2, 1, 4]}))
    assert g.node_data["age"].to_dict() == {"c": 3, "b": 2, "a": 1, "d": 4}


@pytest.mark.parametrize(
    ("table", "names"),
    [
        ("id,floor\n1,2\n2,0\n3,1\n", [1, 2, 3]),
        ("id,floor\n3,1\n1,2\n2,0\n", [1, 2, 3]),
        ("id,floor\n2,1\n1,0\n0,2\n", [0, 1, 2]),
        ("name,floor\nCy,2\nAnn,0\nBob,1\n", ["Cy", "Ann", "Bob"]),
        ("who,floor\nCy,2\nAnn,0\nBob,1\n", ["Cy", "Ann", "Bob"]),
        (",name,floor\n0,Cy,2\n1,Ann,0\n2,Bob,1\n", ["Cy", "Ann", "Bob"]),
    ],
)
def test_a_bare_matrix_gets_a_row_for_each_node(load, save, table, names):
    g = load(MATRIX, nodes=save(table, "n.csv"))
    assert (g.node_labels(), column(g, "floor")) == (names, [2, 0, 1])
    assert set(links(g)) == {tuple(names[:2]), tuple(names[1:])}


@pytest.mark.parametrize("table", ["Cy\nAnn Lee\nBob\n", "name\nCy\nAnn Lee\nBob\n"])
def test_a_list_of_names_labels_a_bare_matrix(load, save, table):
    assert load(MATRIX, nodes=save(table, "n.txt")).node_labels() == ["Cy", "Ann Lee", "Bob"]


@pytest.mark.parametrize(
    ("graph", "table"),
    [
        (MATRIX, "id,x\n1,a\n2,b\n3,c\n4,d\n"),
        ("0,1\n1,2\n", "id,x\n1,a\n2,b\n3,c\n"),
        ("1,2\n2,3\n", "id,x\n0,a\n1,b\n2,c\n"),
    ],
)
def test_a_table_that_counts_from_another_number_is_refused(load, save, graph, table):
    with pytest.raises(InputError, match="number"):
        load(graph, nodes=save(table, "n.csv"))


def test_repeats_and_totals_are_no_nodes(load, save):
    g = load("a,b\n", nodes=save("id,age\na,1\nb,2\na,1\nTotal,4\n", "n.csv"))
    assert g.node_data["age"].to_dict() == {"a": 1, "b": 2}


@pytest.mark.parametrize("header", ["", "from,to\n", "Source,Target\n"])
def test_an_unrelated_table_beside_the_links_adds_no_nodes_unasked(load, save, header):
    save("Id,age\na,1\nb,2\nc,3\nz,4\n", "g.nodes.csv")
    text = header + "a,b\nb,c\n"
    with pytest.raises(InputError, match=r"1 node with no link.*nodes=True.*nodes=False"):
        load(text)
    assert (load(text, nodes=True).n_nodes, load(text, nodes=False).n_nodes) == (4, 3)


def test_a_stale_table_adds_no_nodes_unasked(tmp_path):
    path, _ = tk.write(tk.datasets.karate(), tmp_path / "e.csv")
    assert tk.read(path).n_nodes == 34
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:11]))
    with pytest.raises(InputError, match="nodes=False"):
        tk.read(path)
    assert tk.read(path, nodes=False).n_nodes == 11


def test_the_first_releases_pairs_open_with_any_number_of_isolates(load, save):
    save("Id\n" + "".join(f"{node}\n" for node in range(100)), "g.nodes.csv")
    g = load("Source,Target,Type\n0,1,Undirected\n")
    assert (g.n_nodes, g.n_edges) == (100, 1)
    assert "98 nodes with no links" in " ".join(g.notes)


def test_a_table_keys_one_of_two_modes(load, save):
    g = load("person,board\n1,1\n2,1\n", two_mode=True, nodes=save("person,age\n2,50\n1,40\n", "n.csv"))
    assert g.node_data["age"].dropna().to_dict() == {"person:1": 40, "person:2": 50}
