import pytest

from tests.io.links import column, links
from toolkit import InputError

ARCS = {("a", "b"): 1, ("b", "c"): 2.5, ("c", "a"): 3}


@pytest.mark.parametrize(
    "text",
    [
        "dl n=3\nlabels:\na,b,c\ndata:\n0 1 0\n0 0 2.5\n3 0 0\n",
        "DL N = 3, format = fullmatrix\nlabels embedded\ndata:\na b c\nA 0 1 0\nb 0 0\n2.5\nc 3 0 0\n",
        'DL\nN=3\nFORMAT = FULLMATRIX DIAGONAL ABSENT\nROW LABELS:\n"a"\n"b"\n"c"\n'
        'COLUMN LABELS:\n"a"\n"b"\n"c"\nDATA:\n1 0\n0 2.5\n3 0\n',
        "dl nr=3 nc=3\nrow labels embedded\ndata:\na 0 1 0\nb 0 0 2.5\nc 3 0 0\n",
        "dl n=3 format=edgelist1\nlabels:\na b c\ndata:\n1 2\n2 3 2.5\n3,1,3\n",
        "dl\nformat=edgelist1\nn=3\nlabels embedded:\ndata:\na b 1\nb c 2.5\nc A 3\n",
        "dl n=3\nlabels embedded\nformat=el1\ndata:\na b 1\nb c 2.5\nc a 3\n",
    ],
)
def test_ucinet(load, text):
    assert links(load(text, "g.dl")) == ARCS


def test_ucinet_lists_halves_and_isolates(load):
    assert set(links(load("dl n=3 format=nodelist1\ndata:\n1 2 3\n2\n", "g.dl"))) == {(1, 2), (1, 3)}
    assert set(links(load("dl n=3\ndata:\n011\n000\n000\n", "g.dl"))) == {(1, 2), (1, 3)}
    for form, data in (("lowerhalf", "0\n2 0\n0 3 0"), ("upperhalf diagonal=absent", "2 0\n3")):
        g = load(f"dl n=3 format={form}\ndata:\n{data}\n", "g.dl")
        assert (g.directed, links(g)) == (False, {(1, 2): 2, (2, 3): 3})
    assert load("dl n=4 format=edgelist1 labels embedded data:\na b\n", "g.dl").n_nodes == 4


@pytest.mark.parametrize(
    "rest",
    [
        "\nlevel labels:\nwork\nplay\ndata:\n0 1 0 0\n0 0 1 0",
        "format=el1\nmatrix labels:\nwork,play\ndata:\n1 2\n!\n2 1",
    ],
)
def test_sheet_picks_a_relation(load, rest):
    first = load(f"dl n=2 nm=2 {rest}", "g.dl")
    assert set(links(first)) == {(1, 2)}
    assert "pass sheet" in " ".join(first.notes)
    assert set(links(load(f"dl n=2 nm=2 {rest}", "g.dl", sheet="play"))) == {(2, 1)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dl n=2\ndata:\n0 1 0\n", "calls for 4 entries"),
        ("dl n=9000000\ndata:\n0 1 0\n", "calls for"),
        ("dl n=1000000000 format=edgelist1\ndata:\n1 2\n", "past the limit"),
        ("dl nr=2 nc=3 format=el1\ndata:\n1 2\n", "NR and NC differ"),
        ("dl n=2 labels embedded data:\na b\na 0 1\nc 1 0\n", "'c', which is not among the labels"),
        ("dl n=2 format=edgelist1\ndata:\n1 3\n", "line 3 has '3'"),
        ("dl n=2 format=edgelist1\nlabels embedded\ndata:\na b\nb c\n", "names 3 nodes"),
        ("dl n=2\nlabels:\na\ndata:\n0 1 1 0\n", "1 label for 2 nodes"),
        ("dl n=2\n", "data:"),
    ],
)
def test_broken_ucinet(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text, "g.dl")


@pytest.mark.parametrize("weight", [None, True, False])
def test_a_value_of_0_is_no_link(load, weight):
    g = load("dl n=3 format=edgelist1\ndata:\n1 2 1\n2 3 0\n", "g.dl", weight=weight)
    assert (g.n_nodes, links(g)) == (3, {(1, 2): 1})


@pytest.mark.parametrize(
    "text",
    [
        "nr=2 nc=3\nrow labels:\na b\ncol labels:\nx y z\ndata:\n1 1 0\n0 1 1",
        "nr=2, nc=3 labels embedded\ndata:\nx y z\na 1 1 0\nb 0 1 1",
        "nr=2 nc=3 format=edgelist2\nlabels embedded\ndata:\na x\na y\nb y\nb z",
        "nr=2 nc=3 format=el2\nrow labels:\na b\ncolumn labels:\nx y z\ndata:\n1 1\n1 2\n2 2\n2 3",
        "nr=2 nc=3 format=nodelist2\nrow labels embedded\ncol labels:\nx y z\ndata:\na 1 2\nb 2 3",
    ],
)
def test_two_modes(load, text):
    g = load(f"dl {text}\n", "g.dl")
    assert (g.two_mode, g.node_labels(), column(g, "mode")) == (True, list("abxyz"), [0, 0, 1, 1, 1])
    assert set(links(g)) == {("a", "x"), ("a", "y"), ("b", "y"), ("b", "z")}


@pytest.mark.parametrize("labels", ["Ann Lee, Bob", "Ann Lee\nBob", '"Ann Lee" Bob'])
def test_names_with_spaces(load, labels):
    assert load(f"dl n=2\nlabels:\n{labels}\ndata:\n0 1\n1 0\n", "g.dl").node_labels() == ["Ann Lee", "Bob"]


def test_two_modes_of_one_size(load):
    named = load("dl nr=2 nc=2 labels embedded data:\nx y\na 1 0\nb 0 2\n", "g.dl")
    assert links(named) == {("a", "x"): 1, ("b", "y"): 2}
    expected = {("row:1", "column:1"): 1}
    assert links(load("dl nr=2 nc=2 format=el2 data:\n1 1\n", "g.dl")) == expected
    assert links(load("dl nr=2 nc=2 data:\n1 0\n0 0\n", "g.dl", two_mode=True)) == expected


@pytest.mark.parametrize("data", ["data:\n1E38 2\n1.0E+0038 0\n", "format=el1 data:\n1 2 2\n2 1 1e38\n"])
def test_a_missing_value_is_no_link(load, data):
    assert links(load(f"dl n=2 {data}", "g.dl")) == {(1, 2): 2}
