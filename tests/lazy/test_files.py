"""Files as lazy frames."""

import gzip
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import toolkit as tk
from tests.lazy.cases import assert_same_communities, assert_same_metrics, collected, in_memory, random_tables
from toolkit.lazy.files import ENGINES, scan

pytest.importorskip("narwhals")
pytest.importorskip("duckdb")

EDGES, MEMBERS = "source,target\n1,2\n2,3\n", "node,community\n1,10\n2,10\n3,9\n"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=ENGINES)
def engine(request):
    pytest.importorskip(request.param)
    return request.param


def volumes(edges=EDGES, members=MEMBERS, engine="duckdb", memory_limit=None, **names):
    """From the files' text, or from a Path that exists already."""
    paths = []
    for name, content in {"edges.csv": edges, "members.csv": members}.items():
        if not isinstance(content, Path):
            Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        paths.append(content if isinstance(content, Path) else name)
    weight = names.pop("weight", None)
    with scan(*paths, engine, memory_limit, **names) as frames:
        return list(tk.lazy.community_table(*frames, weight=weight, **names)["volume"].items())


def test_parquet_parts_beside_csv_members(engine):
    edges, members = random_tables(2)
    Path("parts").mkdir()
    Path("parts/_SUCCESS").touch()
    edges[:5].to_parquet("parts/0.parquet")
    edges[5:].to_parquet("parts/1.parquet")
    members.to_csv("members.csv", index=False)
    case = in_memory(edges, members, weight="weight")
    for pattern, check in {"parts/*": assert_same_metrics, "parts": assert_same_communities}.items():
        with scan(pattern, "members.csv", engine) as frames:
            check(frames, *case, weight="weight")


def test_plain_integers_are_numbers(engine):
    assert volumes(engine=engine) == [(9, 1), (10, 3)]
    with scan("edges.csv", "members.csv", engine) as frames:
        assert collected(tk.lazy.brokers(*frames))["degree"].to_dict() == {1: 1, 2: 2, 3: 1}


def test_other_labels_are_text(engine):
    edges, members = "source,target\n7,007\n7,NA\n", "node,community\n7,01\n007,1\nNA,null\n"
    assert volumes(edges, members, engine) == [("01", 2), ("1", 1), ("null", 1)]
    with pytest.raises(tk.InputError, match="no community to 1 node of the edges, such as '01'"):
        volumes("source,target\n01,2\n", MEMBERS, engine)


def test_as_a_spreadsheet_saves_it(engine):
    edges = '\ufeffSource; Target;"w.""x"""\r\n1; 2;0.5\r\n"2";3;2\r\n;;\r\n\r\n'
    assert volumes(edges, MEMBERS.replace(",", "\t"), engine, weight='w."x"') == [(9, 2), (10, 3)]


@pytest.mark.parametrize(
    "edges",
    [
        "1 2\n2 3\n",
        "Ties, 2024\n\nfrom;to\n1;2\n2;3\n",
        "# ids\n1\t2\n2\t3\n",
        "source,target\n1,2.0\n2,3.0\n",
    ],
)
def test_a_file_is_laid_out_as_for_read(engine, edges):
    assert volumes(edges, "1\t10\n2\t10\n3\t9\n", engine) == [(9, 1), (10, 3)]


@pytest.mark.parametrize(("rows", "weak_ties"), [("1\t2\n2\t3\n3\t2\n", 2), ("1\t2\n2\t1\n2\t3\n3\t2\n", 1)])
def test_a_comment_makes_a_file_directed_unless_every_row_has_its_mirror(engine, rows, weak_ties):
    Path("edges.txt").write_text("# Directed graph\n" + rows)
    Path("members.csv").write_text(MEMBERS)
    with scan("edges.txt", "members.csv", engine) as frames:
        assert tk.lazy.global_metrics(*frames)["weak_ties"] == weak_ties


def test_what_write_escaped_is_read_back(engine):
    names = ["-x", "=sum", "Ann ", "a\\b", "'q", "plain"]
    tk.write(dict(zip(names, ([name] for name in names[1:]), strict=False)), "e.csv", ["-g"] * 3 + ["h"] * 3)
    with scan("e.csv", "e.nodes.csv", engine) as frames:
        scores = collected(tk.lazy.brokers(*frames))
    assert scores["community"].to_dict() == dict(zip(names, ["-g"] * 3 + ["h"] * 3, strict=True))


def test_names_stay_text(engine):
    path = Path("it's [1]; -- *.csv.gz")
    path.write_bytes(gzip.compress(EDGES.replace("source,target", "a.b,'); --").encode()))
    Path("it's 1; -- other.csv.gz").write_bytes(gzip.compress(b"x,y\n8,9\n"))
    assert volumes(path, MEMBERS, engine, source="a.b", target="'); --") == [(9, 1), (10, 3)]


def test_a_parquet_file_s_name_is_no_glob(engine):
    pd.DataFrame({"source": [1, 2], "target": [2, 3]}).to_parquet("a[1].parquet")
    pd.DataFrame({"source": [1], "target": [3]}).to_parquet("a1.parquet")
    assert volumes(Path("a[1].parquet"), engine=engine) == [(9, 1), (10, 3)]


def test_parts_with_different_weight_types():
    pd.DataFrame({"source": [1], "target": [2], "weight": [1]}).to_parquet("a.parquet")
    pd.DataFrame({"target": [3], "source": [2], "weight": [0.25]}).to_parquet("b.parquet")
    assert volumes(Path("*.parquet"), weight=True) == [(9, 0.25), (10, 2.25)]


@pytest.mark.parametrize(
    ("edges", "message"),
    [
        ("source,target\n1,\n", "null in 1 row"),
        ("source,target\n1,2\n2,3,4,5\n", "line 3 .* has 4 cells"),
        ("source,target\n1,2,3\n", "line 2 .* has 3 cells"),
        pytest.param(
            "source,target\n" + "1,2\n" * 20_000 + "2,3,4,5\n", "cannot read the files", id="far down"
        ),
        (b"PAR1 and no more", "cannot read the files"),
    ],
)
def test_bad_content(engine, edges, message):
    with pytest.raises(tk.ToolkitError, match=message) as caught:
        volumes(edges, engine=engine)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"edges": Path("none/*.parquet")}, r"no file matches none/\*.parquet"),
        ({"edges": ""}, "edges.csv: the file is empty"),
        ({"edges": "source,target\nZoë,2\n".encode("cp1252")}, "(?i)utf-8"),
        ({"memory_limit": "lots"}, "cannot limit memory to 'lots'"),
        ({"memory_limit": "1KB"}, "ran out of memory"),
        ({"memory_limit": "1GB", "engine": "polars"}, "polars takes no memory limit"),
        ({"engine": "duck"}, "did you mean 'duckdb'"),
    ],
)
def test_bad_request(arguments, message):
    with pytest.raises(tk.ToolkitError, match=message) as caught:
        volumes(**arguments)
    assert "\n" not in str(caught.value)


def test_parts_must_share_a_header():
    Path("a.txt").write_text(EDGES)
    Path("b.txt").write_text("target,source\n1,2\n")
    with pytest.raises(tk.InputError, match="differ in format or header"):
        volumes(Path("*.txt"))


def test_a_missing_engine(monkeypatch):
    monkeypatch.setitem(sys.modules, "duckdb", None)
    with pytest.raises(tk.MissingDependencyError, match="pip install duckdb"):
        volumes()


def test_the_advice_for_dask_names_the_narwhals_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "dask", None)
    with pytest.raises(tk.MissingDependencyError, match=r"narwhals\[dask\]"):
        volumes(engine="dask")


def test_a_query_that_duckdb_interrupts_is_a_keyboard_interrupt():
    volumes()
    with pytest.raises(KeyboardInterrupt), scan("edges.csv", "members.csv"):
        raise RuntimeError("Query interrupted")


def test_running_out_of_memory_inside_the_block_leaves_nothing(monkeypatch):
    Path("temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(Path("temporary").absolute()))
    pd.DataFrame({"source": np.arange(500_000), "target": 0}).to_parquet("edges.parquet")
    pd.DataFrame({"node": np.arange(500_000), "community": 0}).to_parquet("members.parquet")
    with pytest.raises(tk.InputError, match="ran out of memory"):  # noqa: PT012, SIM117
        with scan("edges.parquet", "members.parquet", memory_limit="4MB") as frames:
            assert len(list(Path("temporary").iterdir())) == 1
            tk.lazy.global_metrics(*frames)
    assert not list(Path("temporary").iterdir())


def test_the_caller_s_own_errors_pass():
    volumes()
    with pytest.raises(KeyError), scan("edges.csv", "members.csv"):
        raise KeyError


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("e.txt", "%%MatrixMarket matrix coordinate real general\n3 3 2\n1 2 5\n2 3 1\n", "format is mtx"),
        ("e.txt", "dl n=3 format=edgelist1\ndata:\n1 2\n2 3\n", "format is dl"),
        ("e.adjlist", "1 2 3\n2 3 1\n", "format is adjlist"),
        ("e.graph", "3 3\n2 3\n1 3\n1 2\n", "format is metis"),
        ("e.csv", ",1,2,3\n1,0,2,3\n2,2,0,1\n3,3,1,0\n", "is a matrix"),
        ("e.txt", "% bip unweighted\n1 2\n2 3\n", "two modes"),
        ("e.txt", "% sym dynamic\n1 2 +1 100\n2 3 +1 200\n", "add and remove"),
        ("e.csv", "source;target;weight\n1;2;1.500\n2;3;20\n", "decimals or thousands"),
    ],
)
def test_what_is_no_plain_list_of_links_is_refused(name, text, message):
    Path(name).write_text(text)
    with pytest.raises(tk.InputError, match=message):
        volumes(Path(name))


@pytest.mark.parametrize(
    ("text", "weak_ties"),
    [
        ("% asym unweighted\n1 2\n2 1\n2 3\n3 2\n", 2),
        ("# Directed\nsource,target,weight\n1,2,1\n2,1,1\n2,3,2\n3,2,5\n", 7),
    ],
)
def test_mutual_arcs_stay_arcs(engine, text, weak_ties):
    Path("edges.txt").write_text(text)
    Path("members.csv").write_text(MEMBERS)
    with scan("edges.txt", "members.csv", engine) as frames:
        scores = tk.lazy.global_metrics(*frames)
    assert scores["weak_ties"] == weak_ties
    in_memory = tk.global_metrics(tk.read("edges.txt"), {1: 10, 2: 10, 3: 9})
    assert scores.to_dict() == pytest.approx(in_memory.to_dict(), nan_ok=True)
