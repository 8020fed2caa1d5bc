"""Tables of a few rows, where one wrong guess changes the whole graph."""

import io
import itertools

import pandas as pd
import pytest

import toolkit as tk
from tests.graphs import parse
from tests.io.links import column, links

PATH = {("Ann", "Bob"): 1, ("Bob", "Cy"): 1}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("id,node_a,node_b,n 5,a,b,2 7,b,c,3", "ab2 bc3"),
        ("id,boss,clerk,mails e5,a,b,2 e7,b,c,3", "ab2 bc3"),
        ("year,u,v,w 2001,a,b,2 2002,b,c,3", "ab2 bc3"),
        ("start,end,ego,alter,weight 1,2,a,b,2 3,4,b,c,3", "ab2 bc3"),
        ("who,whom,start,end,weight a,b,1,2,2 b,c,3,4,3", "ab2 bc3"),
        ("End,Start,Hours b,a,2 c,b,3", "ab2 bc3"),
        ("SOURCEID,TARGETID,year,calls a,b,2001,2 b,c,2002,3", "ab2 bc3"),
        ("source,target,source_id,target_id,calls a,b,1,2,2 b,c,2,3,3", "ab2 bc3"),
        (",boss,clerk,note,mails 0,a,b,x,2 1,b,c,y,3", "ab2 bc3"),
        ("Source,Target,Type,Id,Weight a,b,Undirected,0,2 b,a,Undirected,1,2", "ab2"),
        ("Source,Target,Type,Weight a,b,Directed,2 b,c,,3 c,d,undirected,4", ">ab2 bc3 cd4 dc4"),
        (",h,i,j h,0,2,0 i,2,0,3 j,0,3,0", "hi2 ij3"),
    ],
)
def test_a_table_means_the_same_as_a_file_and_as_a_frame(load, text, expected):
    text = text.replace(" ", "\n")
    graph = parse(expected.lstrip(">"), directed=expected.startswith(">")).graph()
    assert load(text, weight=True) == graph
    assert tk.as_graph(pd.read_csv(io.StringIO(text)), weight=True) == graph


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,age,height\na,31,2\nb,40,2\n", "a table of nodes"),
        ("source,target,age,hours\na,b,31,2\n", "'age', 'hours' as weight"),
        ("Source,Target,Type,Weight\na,b,Directed,1\nb,c,Undirceted,1\n", "has the type 'undirceted'"),
    ],
)
def test_files_and_frames_refuse_the_same_tables(load, text, message):
    with pytest.raises(tk.InputError, match=message):
        load(text, weight=True)
    with pytest.raises(tk.InputError, match=message):
        tk.as_graph(pd.read_csv(io.StringIO(text)), weight=True)


@pytest.mark.parametrize("separator", ",;\t ")
@pytest.mark.parametrize("title", ["", "Survey 2024\n", "Advice ties, spring 2024\n\n"])
@pytest.mark.parametrize("header", ["", "person,friend\n", "p1,p2\n", "A,B\n", "x,y\n", "Mentor,Mentee\n"])
def test_titles_and_headers_are_no_links(load, separator, title, header):
    assert links(load(title + f"{header}Ann,Bob\nBob,Cy\n".replace(",", separator))) == PATH


@pytest.mark.parametrize("pair", [("start", "end"), ("i", "j"), ("from", "to"), ("node1", "node2")])
def test_a_link_between_nodes_named_like_a_header_stays(load, pair):
    first, second = pair
    for rows in itertools.permutations([(first, "m"), ("m", second), pair]):
        if rows[0] != ("from", "to"):
            assert load("".join(f"{a},{b}\n" for a, b in rows)).n_edges == 3


@pytest.mark.parametrize("text", ["C# fan NA\nNA null\n", "Zoë 007\nC# fan 007\n"])
def test_a_name_after_a_spaced_name_is_no_weight(load, text):
    with pytest.raises(tk.InputError, match="a name may hold a space"):
        load(text)


def test_links_as_python_prints_them(load):
    assert links(load("('Ann', 'Bob')\n('Bob', 'Cy')\n")) == PATH
    assert links(load("(1, 2, 0.5),\n(2, 3, 4)\n", weight=True)) == {(1, 2): 0.5, (2, 3): 4}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,2,3\n0,1,0\n1,0,1\n0,1,0\n", [(1, 2), (2, 3)]),
        (",a,b\na,FALSE,TRUE\nb,TRUE,FALSE\n", [("a", "b")]),
        (",a,b,c\na,,x,\nb,x,,x\nc,,x,\n", [("a", "b"), ("b", "c")]),
        (",a,Zoë\na,0,1\nZoe\u0308,1,0\n", [("Zoë", "a")]),
        ("node1,node2,node3\n0,1,0\n1,0,1\n0,1,0\n", [("node1", "node2"), ("node2", "node3")]),
        ("person,friend,years\n0,1,1\n1,0,1\n1,1,1\n", [(0, 1), (1, 1)]),
    ],
)
def test_matrices(load, text, expected):
    assert sorted(links(load(text))) == expected


@pytest.mark.parametrize(
    "text",
    [
        "NA 0\nC# fan 0\n007 10\nZoë 10\n",
        "0 0 10 10\n",
        "[0, 0, 10, 10]\n",
        "0.000e+00\n0.000e+00\n1.000e+01\n1.000e+01\n",
        "NA,0E+00\nC# fan,0E+00\n007,1E+01\nZoë,1E+01\n",
    ],
)
def test_partitions(save, text):
    g = tk.as_graph([("NA", "C# fan"), ("007", "Zoë")])
    assert tk.read_partition(save(text), g).to_series().tolist() == [0, 0, 10, 10]


@pytest.mark.parametrize("gap", ["", "#DIV/0!", "<NA>"])
def test_a_gap_is_no_community(save, gap):
    p = tk.read_partition(save(f"a,1\nb,1\nc,{gap}\n"), {"a": ["b", "c"]}, partial=True)
    assert p.to_series().to_dict() == {"a": 1, "b": 1}


def test_node_tables(load, save):
    def with_nodes(text, edges="1,2\n2,3\n"):
        return load(edges, nodes=save(text, "n.csv"))

    assert column(with_nodes("id,floor\n1,1\n7,2\n8,3\n9,3\n"), "floor") == [1, 2, 3, 3, None, None]
    assert with_nodes("id,x\n1.0,a\n2.0,b\n3.0,c\n4.0,d\n").node_labels() == [1, 2, 3, 4]
    assert with_nodes("name\na\nb\nAnn Lee\n", "a,b\n").node_labels() == ["a", "b", "Ann Lee"]
    assert "'code' names the nodes" in repr(with_nodes("name,code\na,1\nb,2\nc,3\n"))
    with pytest.raises(tk.InputError, match="more than once: 'x'"):
        with_nodes("id,x,x\n1,a,b\n")


@pytest.mark.parametrize("g", [{"1.0": [], "2.0": []}, {"0": ["1"], "1": [], "1.0": []}])
def test_isolates_that_look_like_numbers_read_back(tmp_path, g):
    years = pd.DataFrame({"2020": 1.5}, index=list(g))
    _, nodes = tk.write(g, tmp_path / "g.csv", partition=[7] * len(g), node_data=years)
    assert tk.read(tmp_path / "g.csv").node_labels() == list(g)
    assert tk.read_partition(nodes, g).to_series().to_dict() == dict.fromkeys(g, 7)


def test_a_symmetric_matrix_that_lists_both_halves_is_not_doubled(load):
    text = "%%MatrixMarket matrix coordinate integer symmetric\n3 3 3\n2 1 4\n1 2 4\n3 2 5\n"
    assert links(load(text, "g.mtx", weight=True)) == {(1, 2): 4, (2, 3): 5}


@pytest.mark.parametrize("extension", ["graphml", "gexf", "gml", "net", "paj", "csv", "parquet"])
def test_an_attribute_of_only_gaps_reads_back(tmp_path, extension):
    gaps = pd.DataFrame({"the score": float("nan"), "age": [3, 4]}, index=["a", "b"])
    path, *_ = tk.write({"a": ["b"]}, tmp_path / f"g.{extension}", node_data=gaps)
    g = tk.read(path)
    assert list(g.node_data) == ["the score", "age"]
    assert column(g, "the score") == [None, None]


def test_names_that_differ_in_their_last_letter_are_no_header(load):
    assert load("Max,May\nAnn,Bob\n").n_edges == 2
