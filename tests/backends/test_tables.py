"""Matrices, DataFrames and lists of tuples."""

import io

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import toolkit as tk
from tests.graphs import parse
from toolkit.backends import to_frame, to_numpy

MATRIX = np.array([[0, 2, 0], [2, 0, 3], [0, 3, 4]])
PATH = parse("ab2 bc3 cc4").graph()


def table(text, **options):
    return pd.read_csv(io.StringIO(text.replace(" ", "\n")), **options)


@pytest.mark.parametrize("kind", ["array", "matrix"])
@pytest.mark.parametrize("layout", ["csr", "csc", "coo", "lil", "dok", "dia", "bsr"])
def test_every_sparse_layout(layout, kind):
    matrix = getattr(scipy.sparse, f"{layout}_{kind}")(MATRIX)
    assert tk.as_graph(matrix, weight=True, labels=list("abc")) == PATH


def test_stored_zeros_and_repeats_are_settled_on_a_copy():
    matrix = scipy.sparse.csr_array(([0, 1, 1, 2], [2, 1, 1, 0], [0, 3, 4, 4]), shape=(3, 3))
    assert tk.as_graph(matrix, weight=True, labels=list("abc")) == parse("ab2 c").graph()
    assert (matrix.data.tolist(), matrix.indices.tolist()) == ([0, 1, 1, 2], [2, 1, 1, 0])
    assert matrix.data.flags.writeable


@pytest.mark.parametrize(
    "matrix",
    [
        MATRIX.astype(np.uint8),
        MATRIX.astype(object),
        np.asfortranarray(MATRIX),
        scipy.sparse.csr_matrix(MATRIX).todense(),
        np.ma.masked_equal(np.where(MATRIX, MATRIX, -1), -1),
    ],
)
def test_every_kind_of_dense_matrix(matrix):
    assert tk.as_graph(matrix, weight=True, labels=list("abc")) == PATH


def test_an_asymmetric_matrix_is_directed_from_row_to_column():
    assert tk.as_graph(np.triu(MATRIX) > 0, labels=list("abc")) == parse("ab bc cc", directed=True).graph()


def test_a_dense_export_has_a_limit():
    assert to_numpy(PATH).tolist() == MATRIX.tolist()
    with pytest.raises(tk.InputError, match="use to_scipy"):
        to_numpy(scipy.sparse.eye_array(50_001))


@pytest.mark.parametrize(
    "text",
    [
        "source,target,weight a,b,2 b,c,3 c,c,4",
        "Id,Target,Source,Weight 0,b,a,2 1,c,b,3 2,c,c,4",
        "source_name,target_name,source,target,weight x,y,a,b,2 x,y,b,c,3 x,y,c,c,4",
        "FromNodeId,ToNodeId,n a,b,2 b,c,3 c,c,4",
        "node_1,node_2,n a,b,2 b,c,3 c,c,4",
        "a,b,n a,b,2 b,c,3 c,c,4",
        "boss,clerk,mails a,b,2 b,c,3 c,c,4",
        "FROM,TO,weight a,b,2 b,a,2 b,c,3 c,b,3 c,c,4",
        "Source,Target,Type,Weight a,b,Undirected,2 b,c,undirected,3 c,c,Undirected,4",
        "source,target,type,weight a,b,friend,2 b,c,kin,3 c,c,kin,4",
    ],
)
def test_edge_tables(text):
    frame = table(text)
    assert tk.as_graph(frame, weight=True) == PATH
    pd.testing.assert_frame_equal(frame, table(text))


def test_tables_without_a_header_and_after_groupby():
    assert tk.as_graph(table("a,b,2 b,c,3 c,c,4", header=None), weight=True) == PATH
    counts = table("source,target a,b a,b b,c").groupby(["source", "target"]).size().to_frame("n")
    assert tk.as_graph(counts, weight=True) == parse("ab2 bc1").graph()


def test_opposite_rows_with_other_weights_add_up():
    assert tk.as_graph(table("from,to,weight a,b,2 b,a,5"), weight=True) == parse("ab7").graph()


def test_gephi_s_type_column_gives_the_direction():
    assert tk.as_graph(table("Source,Target,Type a,b,Directed")) == parse("ab", directed=True).graph()
    mixed = table("Source,Target,Type,Weight a,b,Directed,1 b,c,Undirected,2 c,c,Undirected,3 c,d,,4")
    assert tk.as_graph(mixed, weight=True) == parse("ab1 bc2 cb2 cc3 cd4", directed=True).graph()


@pytest.mark.parametrize("dtype", [object, "category", "str", "string[pyarrow]"])
def test_nodes_come_in_order_of_appearance(dtype):
    frame = table("source,target c,a b,c").astype(dtype)
    assert tk.as_graph(frame).node_labels() == ["c", "a", "b"]


@pytest.mark.parametrize("kind", [list, pd.DataFrame])
@pytest.mark.parametrize("first", [0, 1])
def test_labels_go_to_consecutive_ids_by_value(kind, first):
    links = kind([(u + first, v + first) for u, v in [(2, 0), (3, 2), (1, 1)]])
    assert tk.as_graph(links, labels=list("abcd")) == parse("ca dc bb").graph()


def test_labels_keep_their_types():
    frame = pd.DataFrame({"source": [1, 2], "target": ["1", (1, 2)]})
    assert tk.as_graph(frame).node_labels() == [1, "1", 2, (1, 2)]
    big = pd.DataFrame({"source": np.array([2**63 + 1], np.uint64), "target": [-1]})
    assert tk.as_graph(big).node_labels() == [2**63 + 1, -1]


def test_columns_whose_types_read_csv_guessed_apart():
    assert tk.as_graph(table("source,target 1,5 5,9 9,").dropna()).nodes.dtype == "int64"
    assert "different nodes" in repr(tk.as_graph(table("source,target 1,2 2,x")))


def test_a_labelled_matrix_is_matched_by_label():
    assert tk.as_graph(table(",c,a,b a,0,0,2 b,3,2,0 c,4,0,3", index_col=0), weight=True) == PATH
    assert tk.as_graph(table(",7,9 7,0,1 9,1,0", index_col=0)) == tk.as_graph({7: [9]})


def test_an_exported_table_is_the_caller_s_own():
    frame = to_frame(PATH)
    frame.loc[0, "weight"] = 9
    assert to_frame(PATH).to_numpy().tolist() == [["a", "b", 2], ["b", "c", 3], ["c", "c", 4]]


@pytest.mark.parametrize("kind", [list, tuple, set])
def test_tuples(kind):
    assert tk.as_graph(kind([("a", "b", 2), ("b", "c", 3), ("c", "c", 4)]), weight=True) == PATH
    assert tk.as_graph(kind([("a", "b"), ("z",), ("b", "c", 3)])) == parse("ab1 bc3 z").graph()


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (np.zeros((5, 2)), "must be square"),
        (np.zeros(4), "must be square"),
        (scipy.sparse.coo_array((2, 3)), "must be square"),
        (np.eye(2) * 1j, "real numbers"),
        (np.array([[0, np.nan], [1, 0]]), "0–1 has no weight"),
        (np.array([[0, pd.NA], [1, 0]]), "0–1 has no weight"),
        (table("note,weight x,2"), "cannot tell which"),
        (table("x,y,z 0.5,1,2 1.5,2,3"), "cannot tell which"),
        (table("V1,V2,V3 0,1,0 1,0,1 0,1,0"), "cannot tell which"),
        (table("id,name,age 1,a,30"), "table of nodes"),
        (table(",x,y a,1,0 b,0,1 c,1,1", index_col=0), "cannot tell which"),
        (table(",a,b a,,1 b,1,", index_col=0), "fillna"),
        (table("source,target a,b NA,c"), "'source' is empty in the rows 1"),
        (pd.DataFrame([[0, 1], [1, 2]]), "links or a matrix"),
        (table("0,1,5 1,2,5 2,0,5", header=None), "links or a matrix"),
        (pd.DataFrame([[0, 1]], columns=["a", "a"]), "more than once"),
        (pd.DataFrame({"a": [[1]], "b": [2]}), "hashable"),
        (pd.DataFrame({"source": [[1]], "target": [2]}), "hashable"),
        ([[0, 1], [1, 0]], "may be a matrix"),
        (["ab", "bc"], "holds 'ab'"),
        ([("a", "b", 1, 2)], "item 0 of the list has 4 values"),
        ([("a", None)], "missing"),
        ([("a", ["b"])], "hashable"),
    ],
)
def test_bad_input_names_its_cause(source, message):
    with pytest.raises(tk.ToolkitError, match=message):
        tk.as_graph(source, weight=True)
