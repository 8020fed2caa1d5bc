import pandas as pd
import pytest

import toolkit as tk
from tests.io.test_writing import AWKWARD, EXTENSIONS
from toolkit.io.files import safe_csv
from toolkit.io.partitions import read_partition
from toolkit.io.writing import write

NAMED = tk.as_graph({"a": ["b"], "b": ["c c"], "c c": ["d"]})
NUMBERED = tk.as_graph({2: [0], 0: [1], 1: [3]})


@pytest.mark.parametrize(
    "text",
    [
        "node,community\nd,1\na,0\nb,0\nc c,1\n",
        "a\t0\nb\t0\nc c\t1\nd\t1\n",
        "Teams\n\nWho;Team\na;x\nb;x\nc c;y\nd;y\n",
        "cluster,name,score\n0,a,1\n0,b,2\n1,c c,2\n1,d,1\n",
        "id,name,side\n0,a,1\n1,b,1\n2,c c,2\n3,d,2\n",
        ",0\na,5\nb,5\nc c,7\nd,7\n",
        "0,1\na,0\nb,0\nc c,1\nd,1\n",
        "x,a\nx,b\ny,c c\ny,d\n",
        "a,b\nc c,d\n",
        "0\n0\n1\n1\n",
        "community\nMr. Hi\nMr. Hi\nOfficer\nOfficer\n",
        "1.000e+00\n1.000e+00\n2.000e+00\n2.000e+00\n",
        "*Vertices 4\n1\n1\n2\n2\n",
    ],
)
def test_forms_of_one_partition(save, text):
    assert read_partition(save(text), NAMED).communities() == [{"a", "b"}, {"c c", "d"}]


@pytest.mark.parametrize(
    "text",
    [
        "0 0\n1 0\n2 1\n3 1\n",
        "id,target\n3,1\n2,1\n1,0\n0,0\n",
        ",node,group\n0,3,1\n1,0,0\n2,2,1\n3,1,0\n",
        "community,node\n0,0\n0,1\n1,2\n1,3\n",
        "# node_id module flow\n0 1 0.5\n1 1 0.2\n2 2 0.2\n3 2 0.1\n",
        "0.0,0\n1.0,0\n2.0,1\n3.0,1\n",
        "0 1\n2 3\n",
    ],
)
def test_numbered_nodes_are_matched_by_label(save, text):
    assert read_partition(save(text), NUMBERED).communities() == [{0, 1}, {2, 3}]


@pytest.mark.parametrize("header", ["X,person,cluster", "No,student,class", "rank,user_id,community"])
def test_row_numbers_are_not_the_nodes(save, header):
    body = "0,3,1\n1,0,0\n2,2,1\n3,1,0\n"
    assert read_partition(save(f"{header}\n{body}"), NUMBERED).communities() == [{0, 1}, {2, 3}]
    with pytest.raises(tk.InputError, match="both 'Nr' and 'Kind' may name the nodes"):
        read_partition(save(f"Nr,Kind,cluster\n{body}"), NUMBERED)


def test_lines_of_members(save):
    assert read_partition(save("0 1 3\n2\n"), NUMBERED).communities() == [{0, 1, 3}, {2}]


def test_labels_are_read_to_match_the_graph(save):
    assert read_partition(save("7,0\n007,1\n"), {"7": ["007"]}).to_series().to_dict() == {"7": 0, "007": 1}
    assert read_partition(save("1,NA\n2,EU\n"), {"1": ["2"]}).to_series().to_dict() == {"1": "NA", "2": "EU"}
    with pytest.raises(tk.InputError, match="'007'"):
        read_partition(save("007,0\n8,1\n"), {7: [8]})
    with pytest.raises(tk.InputError, match="cannot tell the labels"):
        read_partition(save("1,0\n"), {1: ["1"]})


def test_a_files_ids_serve_as_well_as_its_names(save, load):
    g = load('*Vertices 3\n1 "c"\n2 "a"\n3 "b"\n*Edges\n1 2\n', "g.net")
    assert read_partition(save("3 1\n1 0\n2 0\n"), g).communities() == [{"c", "a"}, {"b"}]


def test_a_clu_file_goes_by_node_number(save):
    p = read_partition(save("*Vertices 3\n5\n5\n6\n", "p.clu"), {3: [1], 1: [2]})
    assert p.to_series().to_dict() == {1: 5, 2: 5, 3: 6}


@pytest.mark.parametrize("labels", [AWKWARD, ["node", "community"], ["community", "node", "x"], [-1, 0, 1]])
def test_safe_csv_reads_back(save, labels):
    g = tk.as_graph({label: [] for label in labels})
    p = tk.as_partition([at % 3 for at in range(len(labels))], g)
    assert read_partition(save(safe_csv(p.to_series().to_frame(), index=True)), g) == p


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_a_written_partition_reads_back(tmp_path, extension):
    scores = pd.DataFrame({"score": [1, 2, 2, 3]}, NAMED.nodes)
    for path in write(NAMED, tmp_path / f"g.{extension}", [0, 0, 1, 1], scores):
        assert read_partition(path, NAMED).to_series().tolist() == [0, 0, 1, 1]
        assert read_partition(path, NAMED, community="score").n_communities == 3


def test_the_only_attribute_of_a_node_file_is_its_partition(tmp_path):
    path, _ = write(NAMED, tmp_path / "g.csv", node_data=pd.DataFrame({"side": list("xxyy")}, NAMED.nodes))
    assert read_partition(path, NAMED).to_series().tolist() == list("xxyy")


def test_partial(save):
    path = save("node,group\na,1\nb,\nd,NA\nc c,2\n")
    assert read_partition(path, NAMED, partial=True).to_series().to_dict() == {"a": 1, "c c": 2}
    with pytest.raises(tk.InputError, match="no community to 'b', 'd'"):
        read_partition(path, NAMED)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("z,0\na,0\nb,0\nc c,1\nd,1\n", "line 1 .* not in the graph: 'z'"),
        ("z,x\na,x\nb,x\nc c,y\nd,y\n", "line 1 .* not in the graph: 'z'"),
        ("a,0\nb,0\nc c,1\nd,1\na,1\n", "more than one community: 'a'"),
        ("a,0,1\nb,0\nc c,1\nd,1\n", "as community"),
        ("name,floor,team\na,1,1\nb,1,2\nc c,2,1\nd,2,2\n", "'floor', 'team' as community"),
        ("0\n0\n1\n", "3 communities for 4 nodes"),
        ("group\n0\n0\n1\n", "3 communities for 4 nodes"),
        ("*Vertices 4\n1\n1\n", "announces 4 values"),
        ("node,community\n", "no community"),
        ("\n", "empty"),
    ],
)
def test_a_bad_partition_is_refused(save, text, message):
    with pytest.raises(tk.InputError, match=rf"p\.csv: .*{message}"):
        read_partition(save(text, "p.csv"), NAMED)


def test_a_bare_list_goes_by_number(save, load):
    g = load("0 2\n2 4\n0 4\n1 3\n3 5\n1 5\n")
    assert tk.metrics.modularity(g, read_partition(save("0\n1\n0\n1\n0\n1\n", "p.txt"), g)) == pytest.approx(
        0.5
    )


@pytest.mark.parametrize("name", ["g.csv", "g.adjlist", "g.ncol"])
def test_consecutive_labels_come_in_rising_order(load, name):
    assert load("3 1\n2 3\n", name).node_labels() == [1, 2, 3]
    assert load(",3,1,2\n3,0,1,1\n1,1,0,0\n2,1,0,0\n") == load("3 1\n2 3\n", name)


def test_a_bare_list_is_refused_if_the_nodes_have_another_order(save):
    with pytest.raises(tk.InputError, match="that order or their numbers"):
        read_partition(save("0\n0\n1\n1\n"), NUMBERED)


@pytest.mark.parametrize("partial", [False, True])
def test_a_partition_that_counts_from_another_number_is_refused(save, partial):
    with pytest.raises(tk.InputError, match="not in the graph"):
        read_partition(save("1,0\n2,0\n3,1\n4,1\n"), NUMBERED, partial=partial)


@pytest.mark.parametrize(
    "text",
    [
        "name,team,Remarks\na,x,new\nb,x,new\nc c,y,\nd,y,new\n",
        "name,etc,team\na,,x\nb,,x\nc c,new,y\nd,,y\n",
    ],
)
def test_remarks_are_no_communities(save, text):
    assert read_partition(save(text), NAMED).to_series().tolist() == list("xxyy")


def test_two_spellings_of_a_community_are_refused(save):
    with pytest.raises(tk.InputError, match="'SALES' and 'Sales'"):
        read_partition(path := save("a,Sales\nb,SALES\nc c,IT\nd,IT\n"), NAMED)
    assert read_partition(path, NAMED, exact_names=True).n_communities == 3


@pytest.mark.parametrize(
    "text", ["node,team\nz,0\na,0\nb,0\nc c,1\nd,1\n", "z,0\na,0\nb,0\nc c,1\nd,1\n", "a,b,z\nc c,d\n"]
)
def test_nodes_with_no_link_can_be_left_out(save, text):
    with pytest.raises(tk.InputError, match="partial=True"):
        read_partition(save(text), NAMED)
    assert read_partition(save(text), NAMED, partial=True).communities() == [{"a", "b"}, {"c c", "d"}]
