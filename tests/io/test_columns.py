"""Which columns are a link's ends, weight and direction, alike in a file and in a DataFrame."""

import io
import random

import pandas as pd
import pytest

import toolkit as tk
from tests.io.links import links
from toolkit import InputError
from toolkit.io.reading import timed_links
from toolkit.io.tables.layout import layout


@pytest.fixture(params=["file", "frame"])
def table(request, load):
    """Reads rows that are parted by slashes. A frame has a header if the first row starts with a letter."""

    def read(text, **options):
        text = text.replace(" / ", "\n")
        if request.param == "file":
            return load(text, **options)
        header = 0 if text[0].isalpha() else None
        return tk.as_graph(pd.read_csv(io.StringIO(text), header=header), **options)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "20,11,12,A,A / 40,12,13,A,B",
        "20,11,12 / 20,12,13 / 40,11,12 / 60,12,13",
        "1353303380,11,12,A,A / 1353303391,12,13,A,B",
        "2020-01-01,11,12 / 2020-01-02,12,13",
        "timestamp,user_a,user_b,rssi / 0,11,12,-80 / 0,12,13,-70",
        "t,a,b / 1,11,12 / 2,12,13",
        "day,who,whom / 1,11,12 / 2,12,13",
        "time_s,who,whom / 11,11,12 / 12,12,13",
        "start_time,end_time,who,whom / 1,2,11,12 / 2,3,12,13",
        "project,person1,person2 / x,11,12 / y,12,13",
        "person_a,person_b,from,to / 11,12,1999,2004 / 12,13,2004,2010",
        "from,to,who,whom / 1999,2004,11,12 / 2004,,12,13",
        "who,whom,From,To / 11,12,2001-01-01,2002-01-01 / 12,13,2002-01-01,2003-01-01",
        "head,relation,tail / 11,likes,12 / 12,likes,13",
        "tail,relation,head / 12,likes,11 / 13,likes,12",
        "20,11,12,A,A / 20,12,13,A,B",
        "round,winner,loser / 1,11,12 / 1,12,13",
        "step,next_step,cost / 11,12,5 / 12,13,6",
        "index,variable,value / 11,12,5 / 12,13,6",
        "tail,head / 11,12 / 12,13",
        "subject,predicate,object / 11,likes,12 / 12,likes,13",
        "from,to,year1,year2 / 11,12,1999,2004 / 12,13,2004,2010",
        "layer,colour,from,to / x,red,11,12 / y,blue,12,13",
        "source,target / 11,12.0 / 12,13.0",
    ],
)
def test_the_ends_are_the_columns_of_nodes(table, text):
    assert set(links(table(text, directed=True))) == {(11, 12), (12, 13)}


@pytest.mark.parametrize(
    "text",
    [
        "person_a,person_b,from,to / a,b,1,2 / b,c,2,3",
        "1,11,12 / 2,12,13 / 3,13,11 / 4,11,13",
        "husband,wife,from,to / a,b,1490,1495 / c,d,1391,1399",
        "match,winner,loser / 1,a,b / 1,c,d / 2,a,c",
        "20,11,12,A / 40,13,14,B",
        "who,how,whom / a,likes,b / b,likes,c",
        "1,->,2 / 2,->,3 / 3,->,1 / 4,->,1",
        "name,friends / a,b|c / b,a|d / c,a|b|d / d,b",
        "1999,2004,11,12 / 2001,2010,12,13",
        " / ".join(f"{row},{row % 5},{row * 2 % 7}" for row in range(40)),
    ],
)
def test_unclear_ends_are_asked_for(table, text):
    with pytest.raises(InputError, match=r"cannot tell which columns.*source and target"):
        table(text)


@pytest.mark.parametrize("seed", range(20))
def test_contacts_are_told_from_weighted_links(load, seed):
    rng = random.Random(seed)
    n, start = rng.choice([8, 75, 900]), rng.choice([0, 1, 1100])
    pairs = [tuple(rng.sample(range(start, start + n), 2)) for _ in range(rng.choice([4, 12]) * n)]
    clock = sorted(
        rng.choices(range(start := rng.choice([20, 1353303380]), start + 400 * n, 20), k=len(pairs))
    )
    contacts = load("".join(f"{t} {a} {b}\n" for t, (a, b) in zip(clock, pairs, strict=True)), directed=True)
    weighted = load("".join(f"{a} {b} {rng.randint(1, n)}\n" for a, b in sorted(pairs)), directed=True)
    assert set(links(contacts)) == set(links(weighted)) == set(pairs)
    assert "from 'column 1' to 'column 2'" in contacts.notes[0]


def layout_of(header, row):
    """300 random links from `a` to `b`, beside columns of other kinds."""
    rng = random.Random(0)
    pairs = [tuple(rng.sample(range(1, 41), 2)) for _ in range(300)]
    rows = [
        row.format(
            a=a, b=b, row=at, layer=at // 100, tick=3 * at // 2, w=rng.randint(1, 9), v=rng.randint(1, 9)
        )
        for at, (a, b) in enumerate(pairs)
    ]
    return " / ".join([header, *rows] if header else rows), set(pairs)


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("", "{layer},{a},{b},1"),
        ("", "{tick},{a},{b}"),
        ("", "{row},{a},{b},0.{w}"),
        ("", "{a},{w},{b}"),
        ("", "{a},work,{b},work,1"),
        ("school,class,respondent,friend", "{layer},1{w},{a},{b}"),
        ("winner,age,loser,loser_age", "p{a},2{w},p{b},2{v}"),
        ("ride,started_at,station_out,station_in", "r{row},2020-01-0{w},{a},{b}"),
        ("version,code1,name1,code2,name2", "{row}00,{a},p{a},{b},p{b}"),
    ],
)
def test_ends_that_lie_further_right_are_asked_for(table, header, row):
    with pytest.raises(InputError, match="cannot tell which"):
        table(layout_of(header, row)[0])


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("layerID,nodeID1,nodeID2,weight", "{layer},{a},{b},1"),
        ("", "{a},{b},{w},{v}"),
        ("", "{a},{b},{row},{tick}"),
        ("home,away,goals1,goals2", "{a},{b},{w},{v}"),
    ],
)
def test_amounts_are_no_rivals_to_the_ends(table, header, row):
    text, pairs = layout_of(header, row)
    assert set(links(table(text, directed=True))) == pairs


@pytest.mark.parametrize("header", ["id,Nomination1,Nomination2,Nomination3", "id,f1,f2,f3"])
def test_a_column_for_each_choice_is_a_list_of_neighbours(table, load, header):
    text = f"{header} / 1,2,3,4 / 2,3,1,5 / 3,5,4,2 / 4,1,2,5 / 5,4,1,3"
    with pytest.raises(InputError, match="format='adjlist' and header=True"):
        table(text)
    assert load(text.replace(" / ", "\n"), format="adjlist", header=True, directed=True).n_edges == 15


def test_link_ids_may_be_as_many_as_the_nodes(table):
    assert table("id,p1,p2 / 1,1,2 / 2,2,3 / 3,3,4 / 4,4,1 / 5,1,3").n_edges == 5


def test_a_header_in_a_comment(load):
    g = load("# timestamp,user_a,user_b,rssi\n0,1,2,-80\n0,1,3,-70\n300,2,3,-60\n")
    assert (g.node_labels(), g.n_edges) == ([1, 2, 3], 3)


@pytest.mark.parametrize(
    "header",
    [
        "Doctor,Patient",
        "Lessor,Lessee",
        "Nun,Resident",
        "Husband,Wife",
        "Winner,Loser",
        "tutor,pal",
        "Surgeon,Midwife",
    ],
)
@pytest.mark.parametrize("body", ["Ann,Bob\nCy,Di\n", "Ann,Bob\nCy,Di\nEve,Fay\nGus,Hal\n"])
def test_a_header_above_lone_links_is_no_link(load, header, body):
    try:
        assert load(f"{header}\n{body}").n_edges == body.count("\n")
    except InputError as error:
        assert error.note.advice == "pass {header:True} or {header:False}"  # noqa: PT017


@pytest.mark.parametrize("name", ["weight", "WEIGHT", "Edge Weight", "weight (kg)"])
def test_a_column_called_weight_is_used(table, name):
    text = f"from,to,{name} / a,b,2 / b,c,0"
    assert (links(table(text)), table(text).n_nodes) == ({("a", "b"): 2}, 3)
    assert links(table(text, weight=False)) == {("a", "b"): 1, ("b", "c"): 1}
    assert not table(f"from,to,{name} / a,b,1").weighted


@pytest.mark.parametrize("text", ["from,to,hours / 1,2,5 / 2,3,6", "1,2,5 / 2,3,6"])
def test_any_other_column_is_used_when_asked(table, text):
    assert not table(text).weighted
    assert links(table(text, weight=True)) == {(1, 2): 5, (2, 3): 6}


@pytest.mark.parametrize(
    "text",
    [
        "src,dst,ts / 1,2,5 / 2,3,6",
        "src,dst,created_at / 1,2,5 / 2,3,6",
        "src,dst,timestamp_ms / 1,2,5 / 2,3,6",
        "src,dst,when / 1,2,1999 / 2,3,2004",
        "1,2,1082040961 / 2,3,1082155839",
        "1,2,1082040961000 / 2,3,1082155839000",
    ],
)
def test_times_are_never_guessed_to_be_weights(table, text):
    with pytest.raises(InputError, match="as weight"):
        table(text, weight=True)


@pytest.mark.parametrize("cell", ["", "NA", "-1", "inf"])
def test_a_declared_weight_must_be_one(table, cell):
    with pytest.raises(InputError, match=r"'b'–'c'.*weight=False"):
        table(f"from,to,weight / a,b,2 / b,c,{cell}")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("a b 2\nb c\n", "g.ncol"),
        ("a b {'weight': 2}\nb c {}\n", "g.txt"),
        ("% sym posweighted\na b 2\nb c\n", "out.g"),
    ],
)
def test_a_weight_that_is_left_out_is_1(load, text, name):
    assert links(load(text, name)) == {("a", "b"): 2, ("b", "c"): 1}


@pytest.mark.parametrize(
    ("opening", "directed"),
    [
        ("# Directed, weighted", True),
        ("% a directed graph", True),
        ("# directed: true", True),
        ("Directed ties\n", True),
        ("# Undirected graph", False),
        ("# not directed", False),
        ("# non-directed", False),
        ("# directed=False", False),
        ("# Films directed by Lang", False),
        ("# redirected pages", False),
    ],
)
def test_an_opening_comment_gives_the_direction(load, opening, directed):
    assert load(f"{opening}\n1 2\n2 1\n2 3\n").directed == directed
    assert not load(f"{opening}\n1 2\n2 1\n2 2\n").directed
    assert load(f"{opening}\n1 2 5\n2 1 7\n").directed == directed
    assert not load(f"{opening}\n1 2\n2 3\n", directed=False).directed


@pytest.mark.parametrize(
    "text",
    [
        "1,2.0\n2,100000.0\n",
        "1,2\n2,1e+05\n",
        "1.000000e+00 2.000000e+00\n2.000000e+00 1.000000e+05\n",
        "1;2\n2;100 000\n",
    ],
)
def test_whole_numbers_are_integer_labels(load, text):
    assert set(links(load(text))) == {(1, 2), (2, 100000)}


@pytest.mark.parametrize("gap", ["NA", "NaN", "NULL", "#N/A"])
def test_a_gap_among_numbers_is_no_hub(load, gap):
    text = f"source,target,weight\n1,2,5\n2,{gap},\n3,{gap},\n"
    with pytest.raises(InputError, match=r"line 3 .* missing='skip'.* missing='name'"):
        load(text)
    skipped = load(text, missing="skip")
    assert (skipped.node_labels(), links(skipped)) == ([1, 2, 3], {(1, 2): 5})
    assert load(text, missing="name", weight=False).node_labels() == ["1", "2", gap, "3"]


def test_a_name_is_the_same_however_it_was_typed(load):
    assert load("O'Neil,Bob\nO’Neil,Cy\nD’Arcy,Ｂｏｂ\n").node_labels() == ["O'Neil", "Bob", "Cy", "D’Arcy"]


def test_a_point_beside_semicolons_may_mark_thousands(load):
    with pytest.raises(InputError, match=r"'1\.201'.*decimal"):
        load("from;to;weight\na;b;7\nb;c;1.201\n")


@pytest.mark.parametrize(
    ("kind", "expected"), [("sym", {(2, 3), (1, 3)}), ("asym", {(1, 2), (2, 3), (1, 3)})]
)
def test_konect_links_that_are_removed_are_gone(load, kind, expected):
    events = ["1 2 +1 100", "2 3 +1 200", "1 3 +1 250", "2 1 -1 300", "2 3 -1 310", "2 3 +1 320"]
    for rows in (events, events[::-1]):
        g = load(f"% {kind} dynamic\n" + "\n".join(rows), "out.g")
        assert (set(links(g)), g.weighted) == (expected, False)


@pytest.mark.parametrize("text", ["1 2\n2 3\n", "3 3 2\n1 2\n2 3\n", "% no banner\n3 3 2\n1 2 1\n2 3 1\n"])
def test_an_edge_list_saved_as_mtx(load, text):
    assert set(links(load(text, "g.mtx"))) == {(1, 2), (2, 3)}


@pytest.mark.parametrize(
    ("sheets", "directed"),
    [
        ({"Elements": "Label,Type a,x b,x c,y", "Connections": "From,To a,b b,c"}, False),
        ({"People": "Who,Age a,1 b,2 c,3", "Friends": "From,To a,b b,c"}, False),
        ({"Edges": "Vertex1,Vertex2 a,b b,c", "Metrics": "Metric,Value GraphType,Directed"}, True),
        ({"Edges": "Vertex1,Vertex2 a,b b,c", "Metrics": "Metric,Value GraphType,Undirected"}, False),
        ({"Node list": "Name,Team a,x b,x c,y", "Edge list": "Person,Friend a,b b,c"}, False),
        ({"Read me": "Title,Ties Author,Kim", "Data": "Person,Friend a,b b,c"}, False),
        ({"Nodes": "Id,Age a,1 a,1 b,2 c,3", "Edges": "From,To a,b b,c"}, False),
    ],
)
def test_the_sheet_of_links_is_found(tmp_path, sheets, directed):
    pytest.importorskip("python_calamine")
    book = pytest.importorskip("openpyxl").Workbook()
    for name, text in sheets.items():
        sheet = book.create_sheet(name)
        for row in text.split():
            sheet.append(row.split(","))
    book.save(tmp_path / "g.xlsx")
    g = tk.read(tmp_path / "g.xlsx")
    assert (set(links(g)), g.n_nodes, g.directed) == ({("a", "b"), ("b", "c")}, 3, directed)


def test_a_named_time_is_neither_an_end_nor_a_weight(save):
    text = "book,who,whom,n\n7,a,b,2\n\n9,b,c,3\n"
    for source, lines in ((save(text), [2, 4]), (pd.read_csv(io.StringIO(text)), [0, 1])):
        rows, times = timed_links(source, "book")
        assert (list(rows.labels), list(rows.edge_data)) == (["a", "b", "c"], ["n"])
        assert times.to_dict() == dict(zip(lines, [7, 9], strict=True))


@pytest.mark.parametrize(
    ("head", "members", "expected"),
    [
        (
            b"# Directed\nTitle\n\na;b;weight\n1;2;3\n2;3;4\n",
            False,
            (";", 4, ["a", "b", "weight"], True, True),
        ),
        (b"1 2\n2 3\n", False, (" ", 0, ["column 0", "column 1"], False, False)),
        (b"% asym positive\n1 2 3\n", False, (" ", 1, ["source", "target", "weight"], True, True)),
        (b"name\tteam\na\tx\nb\tx\n", True, ("\t", 1, ["name", "team"], True, False)),
        (b"a,x\nb,x\nc,y\n", True, (",", 0, ["column 0", "column 1"], False, False)),
    ],
)
def test_the_layout_shows_in_the_first_bytes(head, members, expected):
    x = layout(head, members=members)
    assert (x.separator, x.skip, x.names, x.headed, x.directed) == expected
