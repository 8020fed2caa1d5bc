import pytest

import toolkit as tk

G = tk.as_graph({1: [2, 3], 3: [4], 4: [5]})
GROUPS = [{1, 2, 3}, {3, 4}]


def groups(cover):
    return sorted(cover.communities(), key=min)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("node,community\n1,x\n2,x\n3,x\n3,y\n4,y\n", "c.csv"),
        ("club,member\nx,1\nx,2\nx,3\ny,3\ny,4\n", "c.csv"),
        ("1 1\n2 1\n3 1\n3 2\n4 2\n", "c.txt"),
        ("1,x\n2,x\n3,x\n3,y\n4,y\n5,\n", "c.txt"),
        ("1\t2\t3\n3\t4\n", "g.top5000.cmty.txt"),
        ("# groups\n1 2 3\n3 4\n", "c.txt"),
        ("circle0\t1\t2\t3\ncircle1\t3\t4\ncircle2\n", "0.circles"),
        ("1\t7\n2\t7\n3\t7 8\n4\t8\n5\n", "community.dat"),
    ],
)
def test_forms_of_one_cover(save, text, name):
    assert groups(tk.read_cover(save(text, name), G)) == GROUPS


def test_a_score_beside_each_nodes_group_is_no_group(save):
    text = "1 1 0.1\n2 1 0.2\n3 2 0.3\n4 2 0.25\n5 2 0.15\n"
    assert groups(tk.read_cover(save(text), G)) == [{1, 2}, {3, 4, 5}]


@pytest.mark.parametrize("read", [tk.read_cover, tk.read_partition])
def test_numbered_groups_may_come_before_their_members(save, read):
    assert groups(read(save("1 1\n1 2\n2 3\n2 4\n2 5\n"), G)) == [{1, 2}, {3, 4, 5}]


def test_a_table_that_gives_only_groups_of_one_is_refused(save):
    with pytest.raises(tk.InputError, match="every group one member"):
        tk.read_cover(save("Red,Blue\n1,5\n2,4\n3,6\n4,7\n"), G)


def test_groups_of_two_in_a_cmty_file_are_no_table(save):
    assert groups(tk.read_cover(save("1 2\n2 3\n", "g.cmty"), G)) == [{1, 2}, {2, 3}]


@pytest.mark.parametrize("text", ["1 2 3 9\n3 4\n", "node,group\n9,x\n1,x\n2,x\n3,x\n3,y\n4,y\n"])
def test_members_that_the_graph_lacks(save, text):
    with pytest.raises(tk.InputError, match=r"not in the graph: '?9.*partial=True"):
        tk.read_cover(save(text), G)
    assert groups(tk.read_cover(save(text), G, partial=True)) == GROUPS


@pytest.mark.parametrize("extension", ["csv", "parquet", "gml", "graphml", "gexf"])
def test_a_written_cover_reads_back(tmp_path, extension):
    path = tk.write(G, tmp_path / f"g.{extension}", tk.as_cover(GROUPS, G))[-1]
    assert groups(tk.read_cover(path, G)) == GROUPS
