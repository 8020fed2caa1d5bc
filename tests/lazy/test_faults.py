"""Bad tables get an error with a count and an example, and never a number."""

import math
import sys

import pandas as pd
import pyarrow as pa
import pytest

import toolkit as tk

pytest.importorskip("narwhals")

EDGES = {"source": [0, 1, 2, 3], "target": [1, 2, 3, 0], "weight": [1.0, 1.0, 1.0, 1.0]}
MEMBERS = {"node": [0, 1, 2, 3], "community": ["x", "x", "y", "y"]}
FAULTS = {
    "stranger": ({"target": [1, 7, 7, 0]}, {}, "no community to 1 node of the edges, such as 7"),
    "repeat": ({}, {"node": [0, 1, 1, 3]}, "list 1 node more than once, such as 1"),
    "null end": (
        {"source": [0, None, None, 3], "target": [1, 2, 2, 0]},
        {},
        r"null in 2 rows.*source null, target 2",
    ),
    "null community": ({}, {"community": ["x", None, "y", "y"]}, r"null in 1 row.*node 1, community null"),
    "text ids": ({}, {"node": list("0123")}, r"source is Int64 \(4 rows, such as \d\).*node is String"),
    "nan weight": ({"weight": [1, math.nan, 1, 1]}, {}, "bad weight in 1 row, such as (nan|null) for 1–2"),
}
MORE_FAULTS = {
    "weightless stranger": ({"target": [1, 2, 3, 7], "weight": [1, 1, 1, 0]}, {}, "no community to 1 node"),
    "null target": ({"target": [1, 2, 3, None]}, {}, "edges have a null in 1 row"),
    "null node": ({}, {"node": [0, 1, 2, None]}, "members have a null in 1 row"),
    "nan community": ({}, {"community": [0, 0, math.nan, math.nan]}, "members have a null in 2 rows"),
    "nan end": ({"source": [0, 1, 2, math.nan]}, {}, "edges have a null in 1 row"),
    "null text": (
        {"source": ["0", None, "2", "3"], "target": list("1230")},
        {"node": list("0123")},
        "edges have a null in 1 row",
    ),
    "float ids": ({"source": [0.0, 1.0, 2.0, 3.0]}, {}, "ids differ in type"),
    "huge id": ({}, {"node": pa.array([0, 1, 2, 2**64 - 1], pa.uint64())}, "ids differ in type"),
    "negative": ({"weight": [1, 1, -1, 1]}, {}, "bad weight in 1 row, such as -1 for 2–3"),
    "infinite": ({"weight": [math.inf, 1, 1, math.inf]}, {}, "bad weight in 2 rows, such as inf"),
    "null weight": ({"weight": [1, 1, 1, None]}, {}, "bad weight in 1 row, such as null for 3–0"),
    "text weight": ({"weight": ["1", "heavy", "1", "1"]}, {}, "such as 'heavy' for 1–2"),
    "overflow": ({"weight": [1e308] * 4}, {}, r"add up to more than 1e\+300"),
    "times": ({"weight": pd.date_range("2020", periods=4)}, {}, "must be real numbers, not Datetime"),
}


def assert_refused(load, edges, members, message, **options):
    with pytest.raises(tk.InputError, match=message):
        tk.lazy.global_metrics(load(EDGES | edges), load(MEMBERS | members), **options)


@pytest.mark.parametrize("fault", FAULTS)
def test_fault(load, fault):
    assert_refused(load, *FAULTS[fault], directed=fault == "null end", weight=fault == "nan weight")


@pytest.mark.parametrize("load", ["duckdb", "polars", "pandas", "dask"], indirect=True)
@pytest.mark.parametrize("fault", MORE_FAULTS)
def test_rarer_fault(load, fault):
    assert_refused(load, *MORE_FAULTS[fault], weight=True)


@pytest.mark.parametrize("load", ["duckdb", "polars", "arrow"], indirect=True)
@pytest.mark.parametrize("options", [{}, {"directed": True}, {"weight": True}, {"parallel": "count"}])
@pytest.mark.parametrize("function", ["community_table", "brokers"])
def test_every_query_sees_a_null_end(load, options, function):
    edges = load(EDGES | {"source": [0, None, 2, None], "target": [1, 2, None, None]})
    with pytest.raises(tk.InputError, match="null in 3 rows"):
        getattr(tk.lazy, function)(edges, load(MEMBERS), **options)


def test_nullable_integers_on_dask():
    dd = pytest.importorskip("dask.dataframe")
    edges = dd.from_pandas(
        pd.DataFrame({"source": [0, None], "target": [1, 2]}, dtype="Int64"), npartitions=2
    )
    with pytest.raises(tk.InputError, match="null in 1 row"):
        tk.lazy.global_metrics(edges, pd.DataFrame(MEMBERS), directed=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            {"source": "from"},
            "no column 'from'; as source, pass one of 'source', 'target', 'weight'",
        ),
        ({"source": "target"}, "both the column 'target'"),
        ({"community": "group"}, "no column 'group'; as community"),
        ({"weight": "w"}, "no attribute 'w'"),
        ({"parallel": "sum"}, "unknown parallel"),
        ({"directed": "no"}, "directed must be True or False"),
        ({"resolution": -1}, "resolution must be"),
    ],
)
def test_bad_option(options, message):
    with pytest.raises(tk.ToolkitError, match=message):
        tk.lazy.global_metrics(pa.table(EDGES), pa.table(MEMBERS), **options)


@pytest.mark.parametrize(
    ("edges", "members", "message"),
    [
        ("edges.parquet", pa.table(MEMBERS), "edges must be a DuckDB relation.*not str"),
        (pa.table(EDGES), {0: 0, "1": 0}, "column 'node' must hold values of one type"),
        (pa.table(EDGES), {0: [1, 2]}, "each community must be one number or text"),
        (pa.table([[0], [1], [2]], ["source", "target", "source"]), {}, "more than once: 'source'"),
    ],
)
def test_bad_table(edges, members, message):
    with pytest.raises(tk.ToolkitError, match=message):
        tk.lazy.global_metrics(edges, members)


def test_frames_that_cannot_meet(on_duckdb, on_polars):
    edges, members = on_duckdb(pa.table(EDGES)), pa.table(MEMBERS)
    with pytest.raises(tk.InputTypeError, match="duckdb frame and members a polars frame"):
        tk.lazy.global_metrics(edges, on_polars(members))
    with pytest.importorskip("duckdb").connect() as other, pytest.raises(tk.InputError, match="connections"):
        tk.lazy.global_metrics(edges, other.from_arrow(members))


def test_without_narwhals(monkeypatch):
    monkeypatch.setitem(sys.modules, "narwhals", None)
    with pytest.raises(tk.MissingDependencyError, match="pip install narwhals"):
        tk.lazy.global_metrics(pa.table(EDGES), pa.table(MEMBERS))
