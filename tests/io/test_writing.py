import csv
import random
import shutil
from pathlib import Path

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest

import toolkit as tk
from tests.io.links import column, links
from toolkit.core.labels import are_consecutive
from toolkit.io.reading import read
from toolkit.io.writing import check_output, write

EXTENSIONS = ["graphml", "gexf", "gml", "net", "paj", "csv", "tsv", "parquet"]
AWKWARD = [
    *[
        "NA",
        "null",
        "C# fan",
        "007",
        "Zoë",
        "Zoe\u0308",
        "a\xa0b",
        "a b",
        " a",
        "a ",
        "a",
        "A",
        "'a'",
        "'",
        "👩",
    ],
    *[
        "=1+1",
        "-5",
        "@x",
        "'=x",
        "# x",
        "#x",
        "#1",
        "%x",
        "*Edges",
        "```",
        "a,b",
        "a;b",
        "a\tb",
        "a\nb",
        "a|b",
    ],
    *[
        '"',
        'say "hi"',
        "<b>&amp;</b>",
        "&#34;",
        "a\\",
        "a\\\\b",
        "&empty;",
        "ic",
        "]]>",
        "--",
        "[",
        "{}",
        "Source",
        "Target",
        "Id",
        "1",
        "0",
    ],
]


@pytest.fixture(params=EXTENSIONS)
def path(request, tmp_path):
    return tmp_path / f"g.{request.param}"


def assert_reads_back(g, path, **results):
    write(g, path, **results)
    back = read(path, weight=True if g.weighted else None)
    assert back == g
    assert back.node_labels() == (sorted(g.nodes) if are_consecutive(g.nodes) else g.node_labels())
    return back


@pytest.mark.parametrize("seed", range(25))
def test_random_graphs_read_back_equal(path, seed):
    rng = random.Random(seed)
    labels = rng.sample(AWKWARD, rng.randint(3, 9)) if seed % 5 else rng.sample(range(-5, 50), 6)
    weights = [1, 0.1, 1 / 3, 1e21, 1e-9, 2**40]
    ties = {
        a: {b: rng.choice(weights) for b in labels[at:] if rng.random() < 0.3} for at, a in enumerate(labels)
    }
    g = tk.as_graph(ties, directed=rng.random() < 0.5, weight=rng.random() < 0.5)
    notes = pd.DataFrame({"note": ["x", *rng.sample(AWKWARD, g.n_nodes - 1)]}, g.nodes)
    back = assert_reads_back(g, path, node_data=notes)
    assert column(back, "note") == notes["note"].tolist()


def test_every_awkward_name_reads_back(path):
    assert_reads_back(
        tk.as_graph({name: [AWKWARD[at - 1]] for at, name in enumerate(AWKWARD)}, directed=True), path
    )


@pytest.mark.parametrize("ties", [{}, {"a": []}, {1: [], 2: []}, {"a": ["a"]}])
@pytest.mark.parametrize("directed", [False, True])
def test_the_smallest_graphs_read_back(path, ties, directed):
    assert_reads_back(tk.as_graph(ties, directed=directed), path)


def test_attributes_keep_their_names_kinds_and_gaps(path):
    g = tk.as_graph({"a": ["b"], "b": [], "c": []})
    table = pd.DataFrame(
        {
            "mixed": pd.Series([0, 0.5, 1], dtype=object),
            "constraint": [1.0, np.nan, np.inf],
            "count": pd.array([2**40, None, -1], "Int64"),
            "flag": [True, False, True],
            "Modularity Class <&>": pd.Categorical(["x", "y", "x"]),
            "label": ["p", "q", "r"],
            "name": ["s", "t", "u"],
            "id": [7, 8, 9],
            "source": ["u", "v", "w"],
            "source_": [1, 2, 3],
            "Isolate": [True, True, False],
            "size": [0.0, 1.0, 2.0],
        }
    ).set_axis(["a", "b", "c"])
    back = assert_reads_back(g, path, partition=[{"a", "c"}, {"b"}], node_data=table)
    expected = table.astype({"mixed": float, "Modularity Class <&>": table["name"].dtype}).assign(
        community=[0, 1, 0]
    )
    pd.testing.assert_frame_equal(back.node_data, expected, check_names=False)


def test_text_that_looks_like_integers_is_kept_or_refused(path):
    g = tk.as_graph({"1": ["2"]})
    if path.suffix in (".csv", ".tsv"):
        with pytest.raises(tk.InputError, match="all look like integers"):
            write(g, path)
    else:
        back = assert_reads_back(g, path, node_data=pd.DataFrame({"code": ["5", "6"]}, g.nodes))
        assert column(back, "code") == ["5", "6"]


@pytest.mark.parametrize("ties", [{1: ["1"]}, {(0, 1): [(1, 2)]}, {0.5: [1.5]}, {"\ud800": ["a"]}])
def test_labels_that_no_file_holds_are_refused(path, ties):
    with pytest.raises(tk.InputError):
        write(ties, path)
    assert not list(path.parent.iterdir())


def test_a_refusal_leaves_the_old_files(path):
    written = write({"a": ["b"]}, path)
    before = [file.read_bytes() for file in written]
    with pytest.raises(tk.InputError, match="'odd'"):
        write({"a": ["c"]}, path, node_data=pd.DataFrame({"odd": [1, "x"]}, ["a", "c"]))
    assert [file.read_bytes() for file in written] == before
    assert set(path.parent.iterdir()) == set(written)


@pytest.mark.parametrize(("name", "label"), [("g.graphml", "a\x01"), ("g.csv", "a\r"), ("g.csv", "")])
def test_what_one_format_cannot_hold_another_can(tmp_path, name, label):
    with pytest.raises(tk.InputError, match="cannot"):
        write({label: ["b"]}, tmp_path / name)
    assert_reads_back(tk.as_graph({label: ["b"]}), tmp_path / "g.gml")
    assert_reads_back(tk.as_graph({label: ["b"]}), tmp_path / "g.parquet")


def test_parquet_keeps_attributes_of_any_type(tmp_path):
    table = pd.DataFrame({"tags": [["x", "y"], []], "born": pd.to_datetime(["2001", "2002"])}, ["a", "b"])
    back = assert_reads_back(tk.as_graph({"a": ["b"]}), tmp_path / "g.parquet", node_data=table)
    assert list(map(list, back.node_data["tags"])) == [["x", "y"], []]
    assert back.node_data["born"].dt.year.tolist() == [2001, 2002]


def test_bins_are_refused_with_a_way_out(path):
    with pytest.raises(tk.InputError, match=r"astype\(str\)|as text"):
        write({"a": ["b"]}, path, node_data=pd.DataFrame({"age": pd.cut([20, 50], 2)}, ["a", "b"]))


TIES = {("Ann Lee", "Zoë"): 1.5, ("Zoë", "A&M"): 1e21}


@pytest.fixture
def written(tmp_path):
    def path_of(extension):
        g = tk.as_graph({"Ann Lee": {"Zoë": 1.5}, "Zoë": {"A&M": 1e21}, "1": {}}, directed=True, weight=True)
        scores = pd.DataFrame({"constraint": [0, 0.5], "odd name": ["x y", "z"]}, ["Zoë", "1"])
        return write(g, tmp_path / f"g.{extension}", {"Ann Lee": 0, "Zoë": 0, "A&M": 1, "1": 2}, scores)[0]

    return path_of


@pytest.mark.parametrize("format", ["graphml", "gexf", "gml", "pajek"])
def test_networkx_opens_it(written, format):
    path = written(format)
    graph = nx.parse_gml(path.read_text("utf-8")) if format == "gml" else getattr(nx, f"read_{format}")(path)
    assert graph.is_directed()
    assert {(a, b): weight for a, b, weight in graph.edges(data="weight")} == TIES
    assert (int(graph.nodes["A&M"]["community"]), float(graph.nodes["1"]["constraint"])) == (1, 0.5)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("extension", ["graphml", "gml", "net", "paj"])
def test_igraph_opens_it(written, extension):
    graph = igraph.read(str(written(extension)), {"paj": "net"}.get(extension, extension))
    assert (graph.vcount(), graph.is_directed(), sorted(graph.es["weight"])) == (4, True, [1.5, 1e21])
    assert graph.vs["label" if extension.startswith("g") else "name"] == ["Ann Lee", "Zoë", "1", "A&M"]
    if extension != "paj":
        assert sorted(map(int, graph.vs["community"])) == [0, 0, 1, 2]


@pytest.mark.parametrize(("extension", "opener"), [("csv", pd.read_csv), ("parquet", pd.read_parquet)])
def test_pandas_opens_it(written, extension, opener):
    table = opener(written(extension)).rename(columns=str.lower)
    assert table.set_index(["source", "target"])["weight"].to_dict() == TIES


def test_no_cell_of_a_csv_is_a_formula(tmp_path):
    table = pd.DataFrame({"=head": ["@a", "\t=b"]}, ["=1+1", "+x"])
    for file in write({"=1+1": ["+x"]}, tmp_path / "g.csv", node_data=table):
        cells = [cell for row in csv.reader(file.read_text().splitlines()) for cell in row]
        assert not [cell for cell in cells if cell.startswith(tuple("=+-@\t"))]


def test_the_node_table_beside_a_file(tmp_path):
    path = tmp_path / "my.graph.csv.gz"
    assert write({"a": ["b"], "c": []}, path) == [path, tmp_path / "my.graph.nodes.csv.gz"]
    assert (read(path).n_nodes, read(path, nodes=False).n_nodes) == (3, 2)
    pd.DataFrame({"from": ["a"], "to": ["z"]}).to_csv(path)
    with pytest.raises(tk.InputError, match=r"lacks 'z'.* nodes=False"):
        read(path)


def test_the_format_comes_from_the_name_or_the_option(tmp_path):
    with pytest.raises(tk.InputError, match="unknown file extension 'png'"):
        write({"a": ["b"]}, tmp_path / "g.png")
    write({"a": ["b"]}, tmp_path / "g.xml", format="gexf")
    assert links(read(tmp_path / "g.xml")) == {("a", "b"): 1}
    with pytest.raises(tk.FileError, match="there is no folder"):
        write({"a": ["b"]}, tmp_path / "none" / "g.gml")


def test_consecutive_numbers_come_back_in_rising_order(path):
    back = assert_reads_back(tk.as_graph({2: [0], 0: [1]}), path, partition={0: "a", 1: "b", 2: "c"})
    assert (back.node_labels(), column(back, "community")) == ([0, 1, 2], ["a", "b", "c"])


@pytest.mark.parametrize("ties", [{"1.0": ["2.0"]}, {"1": ["2"], "2": ["NA"]}, {"1": ["2"], "x": []}])
def test_text_that_a_table_would_take_for_numbers_or_gaps(path, ties):
    assert_reads_back(tk.as_graph(ties), path)


def test_a_native_graph_keeps_its_weights(path):
    write(nx.DiGraph([("a", "b", {"weight": 2.5}), ("b", "c")]), path)
    assert links(read(path)) == {("a", "b"): 2.5, ("b", "c"): 1}


def test_results_for_some_nodes_leave_the_others_values(path):
    graph = nx.path_graph("abc")
    nx.set_node_attributes(graph, {"a": 1, "b": 1, "c": 2}, "community")
    write(graph, path, node_data=pd.DataFrame({"community": [7]}, ["b"]))
    assert column(read(path), "community") == [1, 7, 2]


@pytest.mark.parametrize("rows", [[(1, 1), (2, 1), (2, 2)], [("a", "x"), ("b", "y"), ("c", "x")]])
def test_two_modes_read_back(path, rows):
    g = tk.as_graph(rows, two_mode=True)
    scores = pd.DataFrame({"score": range(g.n_nodes)}, g.nodes)
    back = assert_reads_back(g, path, node_data=scores)
    assert back.two_mode
    assert read(path, two_mode=True).node_data.equals(back.node_data)
    assert back.node_data.to_dict() == g.node_data.join(scores).to_dict()


def test_igraph_sees_the_two_modes_in_pajek(tmp_path):
    write(tk.as_graph([("a", "x"), ("b", "x")], two_mode=True), tmp_path / "g.net")
    graph = igraph.read(str(tmp_path / "g.net"))
    assert dict(zip(graph.vs["name"], graph.vs["type"], strict=True)) == {"a": False, "b": False, "x": True}


def test_a_cover_reads_back(path):
    g = tk.as_graph({"a": ["b"], "b": ["c"], "d": []})
    cover = tk.as_cover([{"a", "b"}, {"b", "c"}], g, partial=True)
    back = assert_reads_back(g, path, partition=cover)
    assert tk.as_cover("communities", back, partial=True).communities() == [{"a", "b"}, {"b", "c"}]


def as_gephi_reads(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, escapechar="\\"))


def test_gephi_opens_the_csv_files(tmp_path):
    names = ["DOMAIN\\bob", "a\\"]
    table = pd.DataFrame({"source": ["x", "y"], "Target": [1, 2]}, names)
    edges, nodes = map(as_gephi_reads, write([tuple(names)], tmp_path / "g.csv", node_data=table))
    assert [edges[0]["Source"], edges[0]["Target"]] == names
    assert [row["Id"] for row in nodes] == [row["Label"] for row in nodes] == names
    assert {"source", "target"}.isdisjoint(map(str.lower, nodes[0]))
    assert read(tmp_path / "g.csv", nodes=False).node_labels() == names


def test_gephi_shows_an_attribute_called_label(tmp_path):
    files = write([(1, 2)], tmp_path / "g.csv", node_data=pd.DataFrame({"Label": ["Ann", "Bob"]}, [1, 2]))
    assert [row["Label"] for row in as_gephi_reads(files[1])] == ["Ann", "Bob"]
    assert column(read(files[0]), "Label") == ["Ann", "Bob"]


def test_backslashes_in_other_csv_files_stay(load):
    assert load("Source,Target,Type\na\\\\b,c,Directed\n").node_labels() == ["a\\\\b", "c"]


def test_a_pajek_line_has_the_one_pair_of_quotes_that_gephi_allows(tmp_path):
    table = pd.DataFrame({"note": ["", *AWKWARD]}, range(len(AWKWARD) + 1))
    back = assert_reads_back(tk.as_graph({n: [] for n in table.index}), tmp_path / "g.net", node_data=table)
    assert column(back, "note") == ["", *AWKWARD]
    assert {line.count('"') for line in (tmp_path / "g.net").read_text("utf-8").split("\n")[2:-2]} == {2}
    assert igraph.read(str(tmp_path / "g.net")).vs["note"][1] == "NA"
    assert nx.read_pajek(tmp_path / "g.net").nodes["1"]["note"] == "NA"


@pytest.mark.parametrize("with_links", [False, True])
@pytest.mark.parametrize(
    "text", ["my notes", "name,age\na,1\n", "Id,age\na,1\n", "Id,Label\nz,z\n", "Id,Label\na,Ann\nb,Bob\n"]
)
def test_an_unrelated_node_file_is_not_replaced(tmp_path, text, with_links):
    (tmp_path / "g.nodes.csv").write_text(text)
    if with_links:
        (tmp_path / "g.csv").write_text("Source,Target,Type\na,b,Directed\n")
    with pytest.raises(tk.FileError, match=r"g\.nodes\.csv, which holds other data"):
        write({"a": ["b"]}, tmp_path / "g.csv")
    assert (tmp_path / "g.nodes.csv").read_text() == text
    assert (tmp_path / "g.csv").exists() == with_links


@pytest.mark.parametrize("extension", ["csv", "tsv.gz", "parquet"])
def test_what_write_wrote_it_may_replace(tmp_path, extension):
    path = tmp_path / f"g.{extension}"
    write({"a": ["b"]}, path, partition=[0, 1])
    assert_reads_back(tk.as_graph({"x": ["y"]}), path)
    path.unlink()
    assert_reads_back(tk.as_graph({"x": ["y"]}), path)


@pytest.mark.parametrize("extension", ["csv", "parquet"])
@pytest.mark.parametrize("edit", [{"age": [30, 40]}, {"Label": ["Ann", "Bob"]}, {"team": ["x", "z"]}])
def test_what_was_changed_by_hand_is_not_lost(tmp_path, extension, edit):
    g = tk.as_graph({"a": ["b"]}, nodes=pd.DataFrame({"team": ["x", "y"]}, ["a", "b"]))
    edges, nodes = write(g, tmp_path / f"g.{extension}")
    table = getattr(pd, f"read_{extension}")(nodes).assign(**edit)
    getattr(table, f"to_{extension}")(nodes, index=False)
    edges.touch()
    with pytest.raises(tk.FileError, match="holds other data"):
        write(g, edges)
    back = assert_reads_back(read(edges), edges, partition=[0, 1])
    assert back.node_data.to_dict("list") == {"team": ["x", "y"], **edit, "community": [0, 1]}


@pytest.mark.parametrize("extension", ["csv", "tsv", "parquet"])
def test_a_copy_of_what_write_wrote_may_be_replaced(tmp_path, extension):
    g = tk.as_graph({name: [] for name in AWKWARD if "\n" not in name})
    table = pd.DataFrame({"note": g.nodes[::-1], "share": 1 / 3, "flag": True}, g.nodes)
    table = table.assign(kind=table["note"].astype("category"), count=pd.Series({"a": 1}, dtype="Int64"))
    if extension == "parquet":
        table["born"] = np.datetime64("2001-01-01", "s")
    edges, nodes = write(g, tmp_path / f"g.{extension}", node_data=table)
    data = nodes.read_bytes()
    nodes.write_bytes(data if extension == "parquet" else data.replace(b"\n", b"\r\n"))  # as git does
    assert read(edges) == g
    assert_reads_back(tk.as_graph({"x": ["y"]}), edges)


@pytest.mark.parametrize("extension", ["csv", "parquet"])
def test_files_of_the_first_release_can_be_written_again(tmp_path, extension):
    shutil.copytree(Path(__file__).parent / "released", tmp_path, dirs_exist_ok=True)
    path = tmp_path / f"named.{extension}"
    with pytest.raises(tk.FileError, match="holds other data"):
        write(tk.read(path, nodes=False), path)
    assert column(assert_reads_back(read(path), path, partition=range(7)), "community") == [*range(7)]


@pytest.mark.parametrize("kept", [10, 70])
def test_a_stale_node_file_adds_no_nodes(tmp_path, kept):
    edges, _ = write(tk.datasets.karate(), tmp_path / "g.csv")
    rows = pd.read_csv(edges).tail(kept)
    rows[(rows["Source"] != 11) & (rows["Target"] != 11)].to_csv(edges, index=False)
    with pytest.raises(tk.InputError, match=r"written for other links.*nodes=False"):
        read(edges)
    assert read(edges, nodes=True).n_nodes == 34
    assert read(edges, nodes=False).summary()["isolates"] == 0


def test_an_output_can_be_checked_before_long_work(tmp_path):
    assert check_output(tmp_path / "g.csv") == [tmp_path / "g.csv", tmp_path / "g.nodes.csv"]
    assert not list(tmp_path.iterdir())
    (tmp_path / "g.nodes.csv").write_text("Id,age\n")
    (tmp_path / "folder.gml").mkdir()
    causes = {"g.csv": "other data", "no/g.gml": "no folder", "folder.gml": "is a folder", "g.png": "unknown"}
    for name, cause in causes.items():
        with pytest.raises(tk.ToolkitError, match=cause):
            check_output(tmp_path / name)
