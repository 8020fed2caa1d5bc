import networkx as nx
import numpy as np
import pandas as pd
import pytest

import toolkit as tk
from tests.graphs import parse
from toolkit.convert.node_tables import node_table

PATH = np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]])
PEOPLE = pd.DataFrame({"team": list("zyx"), "who": list("cba")})
TEAMS = dict(zip("abc", "xyz", strict=True))


@pytest.mark.parametrize(
    "table",
    [
        PEOPLE,
        PEOPLE.set_index("who"),
        PEOPLE.set_index("who").rename_axis(None)["team"],
        PEOPLE.rename(columns={"who": "Node ID"}),
        PEOPLE.rename(columns={"who": "name"}).assign(id=[7, 8, 9]),
        pd.concat([PEOPLE, PEOPLE]).rename(columns={"who": "id"}),
    ],
)
def test_rows_are_matched_by_label(build, table):
    g = tk.as_graph(build("ab2 bc3"), nodes=table)
    assert g == parse("ab2 bc3").graph()
    assert g.node_data["team"].to_dict() == TEAMS


def test_other_rows_are_isolates_and_a_list_takes_the_table_s_order():
    g = tk.as_graph([("a", "b"), ("b", "d")], nodes=PEOPLE.assign(age=[3, 2, 1]))
    assert g == parse("ab bd c").graph()
    assert g.nodes.tolist() == list("cbad")
    assert g.node_data["age"].tolist() == [3, 2, 1, pd.NA]
    assert g.notes == ("The node table has no row for 'd'.", "The node table adds 1 node with no links.")


def test_consecutive_integers_stay_in_rising_order():
    g = tk.as_graph([(2, 0)], nodes=pd.DataFrame({"id": [2, 1, 0], "team": list("zyx")}))
    assert list(g.node_data["team"].items()) == [(0, "x"), (1, "y"), (2, "z")]
    assert tk.backends.to_dict(g) == {0: [2], 1: [], 2: [0]}


@pytest.mark.parametrize(
    ("table", "labels"),
    [
        ({"team": list("xyx")}, [0, 1, 2]),
        ({"id": [1, 2, 0], "team": list("yxx")}, [0, 1, 2]),
        ({"id": [1, 2, 3], "team": list("xyx")}, [1, 2, 3]),
        ({"person_id": [2, 3, 1], "team": list("yxx")}, [1, 2, 3]),
        ({"id": [70, 1, 40], "team": list("xyx")}, [70, 1, 40]),
        ({"name": list("cab"), "team": list("xyx")}, list("cab")),
    ],
)
def test_a_bare_matrix_takes_a_row_for_each_node(table, labels):
    g = tk.as_graph(PATH, nodes=pd.DataFrame(table))
    assert list(g.node_data["team"].items()) == list(zip(labels, "xyx", strict=True))
    assert tk.burt(g)["effective_size"].tolist() == [1, 2, 1]


def test_lazega_s_lawyers_each_have_their_own_row(public):
    matrix, people = (
        np.loadtxt(public / "data/lazega_advice.dat"),
        pd.read_csv(public / "data/lazega_people.csv"),
    )
    g = tk.as_graph(matrix, nodes=people.sample(frac=1, random_state=0))
    assert (g.n_nodes, g.n_edges) == (71, 892)
    assert g.node_data["age"].to_dict() == people.set_index("id")["age"].to_dict()


@pytest.mark.parametrize(
    ("x", "table", "message"),
    [
        ([(0, 1), (1, 2)], {"id": [1, 2, 3]}, "shifted by 1"),
        ([(1, 2), (2, 3)], {"id": [0, 1, 2]}, "shifted by -1"),
        (nx.path_graph(3), {"id": [1, 2, 3, 4]}, "shifted by 1"),
        ([(1, 2), (2, 3)], {"team": list("xyx")}, "row numbers"),
        (PATH, {"id": [1, 2]}, "2 rows, and the matrix 3"),
        (PATH, {"id": [1, 2, 3, 4]}, "4 rows, and the matrix 3"),
        (PATH, {"team": list("xx")}, "row numbers do not cover"),
        ([("a", "b")], {"id": list("pq")}, "no column .* names the graph's nodes"),
        ([("a", "b")], {"id": list("aab"), "team": list("xyz")}, "differ for the same node: 'a'"),
        ([("a", "b")], {"id": ["a", None]}, "names no node in the rows 1"),
    ],
)
def test_a_table_that_does_not_fit_is_refused(x, table, message):
    with pytest.raises(tk.InputError, match=message):
        tk.as_graph(x, nodes=pd.DataFrame(table))


def test_numbers_match_their_text_and_a_column_may_supply_the_labels():
    table = pd.DataFrame({"id": [2, 1], "who": ["bo", "ann"]})
    assert tk.as_graph([("1", "2"), ("2", "x")], nodes=table).node_data["who"]["1"] == "ann"
    assert tk.as_graph([(1, 2)], nodes=table.astype(str)).node_data["who"][1] == "ann"
    assert tk.as_graph([(1, 2)], nodes=table, labels="who").nodes.tolist() == ["ann", "bo"]


def test_new_values_fill_in_and_leave_the_others():
    graph = nx.path_graph("abc")
    nx.set_node_attributes(graph, TEAMS, "community")
    nx.set_node_attributes(graph, {"a": 1, "b": 2, "c": 3}, "rank")
    g, top = tk.as_graph(graph), pd.DataFrame({"community": [7], "rank": [9], "new": [True]}, ["b"])
    expected = {"community": ["x", 7, "z"], "rank": [1, 9, 3], "new": [None, True, None]}
    for table in (node_table(g, node_data=top), tk.as_graph(g, nodes=top).node_data):
        assert table.astype(object).where(table.notna(), None).to_dict("list") == expected
        assert table["rank"].dtype.kind == "i"
    back = tk.backends.to_networkx(g, partition={"c": "q"})
    assert dict(back.nodes(data="community")) == TEAMS | {"c": "q"}
    assert g.node_data["community"].to_dict() == TEAMS


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize(
    "columns",
    [
        "index person team",
        "X ids team",
        "rank team user_id",
        "age team student_id",
        "person team",
        "team actor",
    ],
)
def test_shuffled_ids_beat_row_numbers_and_ranks(columns, first):
    ids = np.array([2, 0, 3, 1]) + first
    cells = {"team": ids * 0.5, "age": [31, 45, 27, 52]} | dict.fromkeys(["index", "X", "rank"], np.sort(ids))
    table = pd.DataFrame({name: cells.get(name, ids) for name in columns.split()})
    g = tk.as_graph(nx.path_graph(range(first, first + 4)), nodes=table)
    assert g.node_data["team"].to_dict() == {node: node / 2 for node in ids}


def test_columns_that_match_equally_well_in_different_orders_ask():
    table = pd.DataFrame({"kid": [2, 0, 1], "team": list("xxy")})
    with pytest.raises(tk.InputError, match=r"its index or in 'kid'.*'id'"):
        tk.as_graph(nx.path_graph(3), nodes=table)
    with pytest.raises(tk.InputError, match="shifted by 1"):
        tk.as_graph(nx.path_graph(3), nodes=table.assign(person=[3, 1, 2]).drop(columns="kid"))


@pytest.mark.filterwarnings("error")
def test_a_wide_table_joins_without_warnings():
    wide = pd.DataFrame(np.arange(900.0).reshape(3, 300), list("cab")).add_prefix("x")
    assert tk.as_graph(nx.path_graph("abc"), nodes=wide).node_data["x299"].tolist() == [599, 899, 299]


@pytest.mark.parametrize(("label", "written"), [(str, int), (str, str), (str, float), (int, float)])
def test_a_shift_is_refused_however_the_numbers_are_held(label, written):
    g = nx.path_graph(map(label, range(5)))
    with pytest.raises(tk.InputError, match="shifted by 1"):
        tk.as_graph(g, nodes=pd.DataFrame({"id": map(written, range(1, 6)), "age": 30}))
    with pytest.raises(tk.InputError, match="counts its nodes from 1"):
        tk.as_partition(dict.fromkeys(map(written, range(1, 6)), "x"), g, partial=True)
