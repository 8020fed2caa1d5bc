import csv
import io
import random

import networkx as nx
import pandas as pd
import pytest

from tests.io.links import links
from toolkit import InputError, InputTypeError
from toolkit.io.reading import read
from toolkit.io.tables.rows import cut

TIES = {("Ann Lee", "Bob"): 1.5, ("Bob", "Zoë"): 2, ("Zoë", "NA"): 1200.25}
CLEAN = "Source,Target,Weight\nAnn Lee,Bob,1.5\nBob,Zoë,2\nZoë,NA,1200.25\n"
BODY = CLEAN.partition("\n")[2]
AS_SAVED = {
    "clean": CLEAN,
    "no header": BODY,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "decimal comma": CLEAN.replace(",", ";").replace(".", ","),
    "decimal comma, no header": BODY.replace(",", ";").replace(".", ","),
    "thousands": CLEAN.replace("1200.25", '"1,200.25"'),
    "thousands, decimal comma": CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
    "mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "padded": CLEAN.replace(",", " ,  "),
    "padded by tabs": CLEAN.replace(",", ",\t"),
    "quoted and padded": CLEAN.replace("Bob", ' "Bob" '),
    "empty rows": CLEAN.replace("\n", "\n\n,,\n  \n"),
    "empty rows, no header": BODY.replace("\n", "\n\n"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "empty first column": "," + CLEAN.replace("\n", "\n,"),
    "empty first column, no header": "," + BODY.replace("\n", "\n,"),
    "title": "Who knows whom\n\n" + CLEAN,
    "padded title": "Who knows whom,,\n,,\n" + CLEAN,
    "title with a comma": "Survey, spring\n" + CLEAN.replace(",", ";"),
    "title, no header": "Who knows whom\n" + BODY,
    "export details": "Exported by,Kim\nDate,2020-01-01\n\n" + CLEAN,
    "Excel's first line": "sep=;\n" + CLEAN.replace(",", ";"),
    "capitals": "FROM,TO,WEIGHT\n" + BODY,
    "unknown names": "Tutor,Protégé,Hours\n" + BODY,
    "title and unknown names": "Survey\nMentor,Protégé,Hours\n" + BODY,
    "commented header": "# source,target,weight\n" + BODY,
    "comments": "# a note, with a comma\n" + CLEAN.replace("Bob,Z", "# left, out, now\nBob,Z"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "two files joined": CLEAN.replace("Bob,Z", "Source,Target,Weight\nBob,Z"),
    "other order": "w,target_id,source_id\n1.5,Bob,Ann Lee\n2,Zoë,Bob\n1200.25,NA,Zoë\n",
    "link ids": "id,a,b,w\n1,Ann Lee,Bob,1.5\n2,Bob,Zoë,2\n3,Zoë,NA,1200.25\n",
    "R's write.csv": '"","V1","V2","V3"\n'
    '"1","Ann Lee","Bob",1.5\n"2","Bob","Zoë",2\n"3","Zoë","NA",1200.25\n',
    "R's write.table": '"from" "to" "w"\n'
    '"1" "Ann Lee" "Bob" 1.5\n"2" "Bob" "Zoë" 2\n"3" "Zoë" "NA" 1200.25\n',
    "quoted words": '"Ann Lee" Bob 1.5\nBob Zoë 2\nZoë NA 1200.25\n',
    "aligned": "Ann Lee  Bob  1.5\nBob      Zoë  2\nZoë      NA   1200.25\n",
    "split accent": CLEAN.replace("Zoë", "Zoe\u0308", 1),
    "no-break space": CLEAN.replace(" ", "\xa0"),
}


@pytest.mark.parametrize("text", AS_SAVED.values(), ids=AS_SAVED)
def test_a_table_as_saved_reads_like_a_clean_one(load, text):
    g = load(text, directed=True, weight=True)
    assert links(g) == TIES
    assert g.node_labels() == ["Ann Lee", "Bob", "Zoë", "NA"]


@pytest.mark.parametrize(
    "text",
    [
        "1 2\n2 3\n3 4",
        " 1\t2 \n2   3\n3 4\n",
        "a,b\n1,2\n2,3\n3,4\n",
        "My small network\n1 2\n2 3\n3 4\n",
        "Small network\nu v\n1 2\n2 3\n3 4\n",
        "9\n1 2\n2 3\n3 4\n",
        "#small network\n1 2\n#5 6\n2 3 # a remark\n3 4\n",
        "1 2\t5\n2 3\t6\n3 4\t1\n",
        "1 2 0,5\n2 3 1,5\n3 4 2,5\n",
        "1 2 3\n2 3\n3 4\n",
        "1 2 friend\n2 3 foe\n3 4 friend\n",
        "1 2 {}\n2 3 {'weight': 2, 'kind': 'a b'}\n3 4 {}\n",
        "1,2,{'a': 1, 'b': 2}\n2,3,{}\n3,4,{}\n",
        ",0,1\n0,1,2\n1,2,3\n2,3,4\n",
        "p,q,w\n1,2,3\n2,3,1\n3,4,2\n",
        "1: 2\n2: 3\n3: 4\n4:\n",
        "FromNodeId\tToNodeId\n1\t2\n2\t3\n3\t4\n",
    ],
)
def test_numbered_nodes(load, text):
    assert set(links(load(text, "g.txt", directed=True))) == {(1, 2), (2, 3), (3, 4)}


@pytest.mark.parametrize(
    "text",
    [
        "a,b\nb,c",
        "a,b\nc,d",
        "a,b\nc,d\nd,e\ne,c",
        "Ann,Bob\nCy,Di\nEve,Fay",
        "node1,node2\nnode2,node3",
        "node1,node2\nnode3,node4\nnode4,node5",
        "user_1,user_2\nuser_3,user_4\nuser_4,user_5",
        "Person A,Person B\nPerson B,Person C",
        "user,friend\nfriend,kim",
        "to,be\nfrom,to\nbe,from",
        "x,1\n2,3\n3,4",
        "1,2\nx,y\ny,2",
        "Ann,Bob,friend\nCy,Di,friend\nDi,Eve,foe",
        "Ann,Bob,NA\nBob,Cy,2\nCy,Di,3",
        "NA,null\nnull,C# fan",
        "NA,null\nC# fan,Bob\nBob,Zoë",
        "#python,#java\n#java,#go",
        "#python,ann\nbob,ann",
        "ann,bob\n#python,ann\n%rate,bob",
        "Lee, Ann;Kim, Bo\nKim, Bo;Cy\nCy;Lee, Ann",
        "Lee, Ann\tKim, Bo\nKim, Bo\tDo, Cy",
        "Ann Lee,Bo Kim\nBo Kim,Cy Do",
    ],
)
def test_a_first_link_is_not_taken_for_a_header(load, text):
    mark = next(mark for mark in "\t;," if mark in text)
    assert set(links(load(text, directed=True))) == {tuple(row.split(mark)[:2]) for row in text.split("\n")}


@pytest.mark.parametrize(
    "header",
    [
        "Source,Target",
        "Tutor,Friend",
        "from,to",
        "u,v",
        "person,friend",
        "Node A,Node B",
        "user_id,follower_id",
        "V1,V2",
        "0,1",
    ],
)
def test_a_header_is_not_taken_for_a_link(load, header):
    assert load(f"{header}\nAnn,Bob\nBob,Cy\n").node_labels() == ["Ann", "Bob", "Cy"]


@pytest.mark.parametrize(
    "title", ["Friendship network\n\n", "My network of friends\n", "Spring term\nwho whom\n"]
)
def test_a_title_above_blank_separated_names(load, title):
    assert load(title + "Ann Bob\nCy Di\n", "g.txt").node_labels() == ["Ann", "Bob", "Cy", "Di"]


def test_a_first_row_that_may_be_either_needs_the_option(load):
    text = "Tutor,Protégé\nAnn,Bob\nBob,Cy\n"
    with pytest.raises(InputError, match=r"line 1 .* header=True or header=False"):
        load(text)
    assert (load(text, header=True).n_edges, load(text, header=False).n_edges) == (2, 3)
    assert load(text, source="tutor", target="Protégé").n_edges == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("# nothing\n", "empty"),
        ("a,b\nb,c\nc\n", "line 3 .* lacks a source or a target"),
        ("a\na,b\nb,c\n", "line 1 .* lacks a source or a target"),
        (",b\nb,c\nc,d\n", "line 1 .* lacks a source or a target"),
        ("from,to,w\na,b,1\nb,c,2\nTotal,,3\n", "line 4 .* lacks"),
        ("from,to,w\na,b,1,5\nb,c,2,5\n", "line 2 .* has 4 cells, but the header has 3"),
        ("a,b,1\nb,c,2,5\nc,d,1\n", "line 2 .* has 4 cells"),
        ("Ann,Bob\nLee, Cy,Bob\nBob,Di\n", "line 2 .* has 3 cells"),
        ("Ann Lee Bob\nBob Cy\n", "line 1 .* a name may hold a space"),
        ("Ann Lee Bob Kim\nBob Kim Cy Do\n", "line 1 .* a name may hold a space"),
        ("1 2 3 4 5\n2 3\n3 4\n", "line 1 .*format='adjlist'"),
        ('a,b\n"b,c\nc,d\n', "line 2 opens a quote"),
        ('a,b\n"b,c\nc,d\n"d,e\n', "line 2 opens a quote"),
        ("Id,Label\n1,Ann\n2,Bob\n", "table of nodes"),
        ("a\nb\nc\n", "line 1 .* has one cell"),
        ("Target,Weight,Note\na,1,x\n", "pass source and target"),
        ("Source,Target,Type\na,b,Undirected\nb,c,\n", "line 3 has the type ''"),
        ("digraph G { a -> b }", "not in a format that can be read"),
        ("a,b\nb,Zoë\n".encode("cp1252"), "line 2 is not UTF-8 text.* pass encoding"),
        ("a,b\n".encode("utf-16-le"), "pass encoding"),
    ],
)
def test_a_broken_table_is_refused_by_line(load, text, message):
    with pytest.raises(InputError, match=rf"g\.csv: .*{message}"):
        load(text)


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("", "line 3 has no weight"),
        ("n/a", "line 3 has 'n/a'"),
        ("-1", "'b'–'c'"),
        ("1,234", "line 3 .* decimal"),
    ],
)
def test_a_bad_weight_matters_only_when_weights_are_used(load, cell, message):
    text = f"from;to;w\na;b;1\nb;c;{cell}\n"
    assert load(text).n_edges == 2
    with pytest.raises(InputError, match=message):
        load(text, weight=True)


def test_decimal_settles_a_comma(load):
    assert links(load("a;b;1,234", weight=True, decimal=",")) == {("a", "b"): 1.234}
    assert links(load("a;b;1,234", weight=True, decimal=".")) == {("a", "b"): 1234}
    assert links(load("a;b;1.234", weight=True, decimal=",")) == {("a", "b"): 1234}


def test_labels_are_integers_only_if_all_are_plain(load):
    assert load("7,-8\n").node_labels() == [7, -8]
    assert load("7,007\n").node_labels() == ["7", "007"]
    assert load(f"7,{2**70}\n").node_labels() == [7, 2**70]


def test_opposite_rows_add_up_unless_all_are_mirrored(load):
    assert links(load("A,B,2\nB,A,5\n", weight=True)) == {("A", "B"): 7}
    assert links(load("A,B,2\nB,A,2\n", weight=True)) == {("A", "B"): 2}
    assert links(load("A,B\nA,B\n", parallel="count")) == {("A", "B"): 2}


def test_what_is_skipped_or_guessed_is_noted(load):
    notes = " ".join(load("Survey\nwho,whom,hours\na,b,1\n# later\nb,A,2\n").notes)
    for fact in ("above the table", "for a header", "1 comment", "only in case", "'hours'"):
        assert fact in notes


def test_a_heading_among_lone_links_needs_the_option(load):
    with pytest.raises(InputError, match="header=True or header=False"):
        load("Tutor,Friend\nAnn,Bob\nCy,Di\n")


def test_gephis_type_column(load):
    text = "Source,Target,Type,Id,Weight\na,b,Directed,0,2\nb,c,Undirected,1,3\n"
    assert links(load(text, weight=True)) == {("a", "b"): 2, ("b", "c"): 3, ("c", "b"): 3}
    assert links(load(text, weight=True, directed=False)) == {("a", "b"): 2, ("b", "c"): 3}
    assert set(links(load("Source,Target,Type\na,b,undirected\n", directed=True))) == {("a", "b"), ("b", "a")}
    assert not load("Source,Target,Type\na,b,friend\n").directed


def test_konects_first_line(load):
    assert load("% asym unweighted\n1 2\n", "out.x").directed
    assert set(links(load("% bip unweighted\n1 1\n1 2\n", "out.x"))) == {("L1", "R1"), ("L1", "R2")}


def test_a_line_of_counts_is_not_a_link(load):
    pairs = list(nx.complete_graph(4).edges)
    assert set(links(load("4 6\n" + "".join(f"{a} {b}\n" for a, b in pairs)))) == set(pairs)


def test_cytoscapes_tables(load):
    text = '"SUID","interaction","shared name","w"\n"71","pp","a (pp) b c","2"\n'
    assert links(load(text, weight=True)) == {("a", "b c"): 2}
    g = load("a\tpp\tb c\td\ne\n", "g.sif")
    assert (set(links(g)), g.n_nodes) == ({("a", "b c"), ("a", "d")}, 4)


def test_options_override_the_guesses(load):
    assert links(load("a likes b\n", source=0, target=2)) == {("a", "b"): 1}
    assert links(load("a:b\n", separator=":")) == {("a", "b"): 1}
    assert links(load("from,to\n", header=False)) == {("from", "to"): 1}
    assert load("a\tZoë\n".encode("utf-16"), encoding="utf-16", separator="tab").node_labels() == ["a", "Zoë"]
    assert load("from,to\n").n_nodes == 0


@pytest.mark.parametrize(
    "options",
    [
        {"header": 0},
        {"separator": "::"},
        {"decimal": ";"},
        {"encoding": "klingon"},
        {"format": "docx"},
        {"source": "who"},
        {"source": 5},
        {"source": 1.5},
        {"source": 0, "target": 0},
        {"weight": "hours"},
        {"nodes": 3},
    ],
)
def test_a_wrong_option_is_refused(load, options):
    with pytest.raises((InputError, InputTypeError)):
        load("from,to\na,b\n", **options)


@pytest.mark.parametrize("index", [True, False])
@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("columns", [None, ["src", "dst", "weight"], ["a", "b", "c"]])
def test_pandas_to_csv(tmp_path, index, header, columns):
    frame = pd.DataFrame([(*pair, weight) for pair, weight in TIES.items()], columns=columns)
    frame.to_csv(tmp_path / "g.csv", index=index, header=header)
    assert links(read(tmp_path / "g.csv", directed=True, weight=True)) == TIES


@pytest.mark.parametrize("seed", range(60))
def test_random_edge_lists_from_networkx(tmp_path, seed):
    rng = random.Random(seed)
    graph = nx.gnm_random_graph(rng.randint(3, 12), rng.randint(2, 12), seed, directed=True)
    graph = nx.relabel_nodes(graph, rng.choice([int, "n{}".format, "user_{}".format, "#tag{}".format]))
    weights = {edge: rng.choice([1, 2, 3, 0.5]) for edge in graph.edges}
    nx.set_edge_attributes(graph, weights, "weight")
    data = rng.choice([True, ["weight"]])
    nx.write_edgelist(graph, tmp_path / "g.txt", delimiter=rng.choice(" \t,;"), data=data)
    assert links(read(tmp_path / "g.txt", directed=True, weight=True)) == weights


def test_names_that_are_dealt_into_piles_read_the_same(load, monkeypatch):
    rng = random.Random(0)
    names = ["", *"abé", *(f"user{at}" for at in range(200))]
    text = "from,to\n" + "".join(f"{rng.choice(names)},{rng.choice(names)}\n" for _ in range(900))
    whole = load(text, missing="skip")
    monkeypatch.setattr("toolkit.io.strings._MANY_CELLS", 0)
    monkeypatch.setattr("toolkit.io.strings._BLOCK", 64)
    dealt = load(text, missing="skip")
    assert (dealt.node_labels(), links(dealt)) == (whole.node_labels(), links(whole))


def test_adjacency_lists_from_networkx(tmp_path):
    graph = nx.gnm_random_graph(12, 14, seed=1)
    nx.write_adjlist(graph, tmp_path / "g.adjlist")
    g = read(tmp_path / "g.adjlist")
    assert (set(g.nodes), set(links(g))) == (set(graph), set(graph.edges))


@pytest.mark.parametrize("seed", range(20))
def test_quoted_cells_read_as_pythons_csv_wrote_them(seed):
    rng, file = random.Random(seed), io.StringIO()
    letters = 'ab,"é' + ("\n" if seed % 4 == 0 else "")
    rows = [
        ["".join(rng.choices(letters, k=rng.randint(1, 3))).strip() or "a" for _ in range(rng.randint(1, 3))]
        for _ in range(4)
    ]
    csv.writer(file, quoting=rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]), lineterminator="\n").writerows(
        rows
    )
    table = cut(file.getvalue().encode(), ",")
    assert [table.row(at) for at in range(len(table))] == rows
