"""Rows become links as they do in memory, whatever the columns are called and hold."""

import datetime
import decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import toolkit as tk
from tests.lazy.cases import (
    assert_same_brokers,
    assert_same_communities,
    assert_same_metrics,
    collected,
    in_memory,
    random_tables,
)

pytest.importorskip("narwhals")

BARBELL = {"source": list("abcdefc"), "target": list("bcaefdd")}
HALVES = {"node": list("abcdef"), "community": [0, 0, 0, 1, 1, 1]}
PATH = {"source": [0, 1, 2], "target": [1, 2, 3]}
ENDS = {"node": [0, 1, 2, 3], "community": [0, 0, 1, 1]}
quick_engines = pytest.mark.parametrize("load", ["duckdb", "polars", "arrow"], indirect=True)


def modularity(edges, members, **options):
    return tk.lazy.global_metrics(edges, members, **options)["modularity"]


def weak_ties(load, text, **options):
    """`ab3` is a row a–b of weight 3, and every node is its own community."""
    rows = [(word[0], word[1], float(word[2:] or 1)) for word in text.split()]
    edges = pd.DataFrame(rows, columns=["source", "target", "weight"])
    return tk.lazy.global_metrics(load(edges), {name: name for name in "abc"}, **options)["weak_ties"]


@quick_engines
def test_barbell_by_hand(load):
    edges, members = load({**BARBELL, "w": [3, 3, 3, 3, 3, 3, 1]}), load(HALVES)
    assert modularity(edges, members) == pytest.approx(5 / 14)
    assert modularity(edges, members, directed=True) == pytest.approx(18 / 49)
    assert modularity(edges, members, weight=True) == pytest.approx(17 / 38)


@quick_engines
@pytest.mark.parametrize(
    ("rows", "total"),
    [
        ("ab2 ba5", 7),
        ("ab2 ba2 cc9", 2),
        ("ab2 ba2 bc1", 5),
        ("ab2 ba2 bc0", 2),
        ("ab1 ab3 ba2 ba2", 8),
        ("ab1 ab1 ba2", 4),
        ("ab1 ab3 ba3 ba1", 4),
        ("ab1 ba1.0000001", 2.0000001),
    ],
)
def test_rows_state_one_tie_only_if_each_has_its_mirror(load, rows, total):
    assert weak_ties(load, rows, weight="weight") == pytest.approx(total, rel=1e-12)


@quick_engines
def test_counting_rows(load):
    assert weak_ties(load, "ab ab ba") == 1
    assert weak_ties(load, "ab ab ba", parallel="count") == 3
    assert weak_ties(load, "ab ab ba ba", parallel="count") == 2
    assert weak_ties(load, "ab ab ba ba", parallel="count", directed=True) == 4


@quick_engines
def test_declared_weights_are_used_unless_they_are_all_one(load):
    assert weak_ties(load, "ab2 ba5 bc1") == 8
    assert weak_ties(load, "ab2 ba5 bc1", weight=False) == 2
    assert weak_ties(load, "ab1 ab1 bc0") == 1
    assert weak_ties(load, "ab1 ab1 bc0", weight=True) == 2


@quick_engines
def test_folding_adds_up_opposite_arcs_even_if_they_are_equal(load):
    edges = load({"source": ["a", "b"], "target": ["b", "a"], "Type": ["Directed"] * 2, "weight": [2, 2]})
    assert tk.lazy.global_metrics(edges, {"a": 0, "b": 1}, directed=False)["weak_ties"] == 4


@quick_engines
def test_times_are_not_taken_for_nodes(load):
    edges = load({"when": [20, 20, 40], "who": PATH["source"], "whom": PATH["target"]})
    assert modularity(edges, load(ENDS)) == pytest.approx(1 / 6)


@quick_engines
def test_a_blank_is_no_community(load):
    with pytest.raises(tk.InputError, match="blank community in 2 rows"):
        modularity(load(PATH), load({**ENDS, "community": ["a", "a", "", " "]}))


def test_options_reach_the_metrics(on_duckdb):
    edges, members = random_tables(2)
    options = {"resolution": 2.5, "self_loops": False, "corrected": True}
    found = tk.lazy.global_metrics(on_duckdb(pa.table(edges)), members, True, **options)
    pd.testing.assert_series_equal(
        found, tk.global_metrics(*in_memory(edges, members, directed=True), **options)
    )


def test_any_column_names_and_members_in_memory(load):
    names = ['a"; --.b', "^.*$", "`w`'"]
    clashing = {"source": [9] * 3, "low": [9] * 3, "weight": [-1] * 3, "c0": [None, 1, 2]}
    edges = load({**clashing, **dict(zip(names, [*PATH.values(), [1, 2, 1]], strict=True))})
    members = pd.DataFrame({"community": ENDS["node"], "node": ENDS["community"], "x.y": 0})
    keywords = dict(zip(["source", "target", "weight"], names, strict=True))
    assert modularity(edges, members, node="community", community="node", **keywords) == pytest.approx(0)


@quick_engines
def test_usual_column_names_are_found(load):
    edges = load({"To": PATH["target"], "From": PATH["source"]})
    members = load({"id": ENDS["node"], "Community": [0, 1, 1, 1]})
    assert tk.lazy.global_metrics(edges, members, directed=True)["destiny_community_size"] == 3


def test_whole_numbers_of_any_width_are_one_type(load):
    edges = {"source": pa.array([0, 1, 2], pa.int8()), "target": pa.array([1, 2, 3], pa.int32())}
    heavy = pa.array([2**31 - 1] * 3, pa.int32())
    table = tk.lazy.community_table(load({**edges, "weight": heavy}), load(ENDS), weight=True)
    assert table["volume"].tolist() == [3 * (2**31 - 1)] * 2


@quick_engines
def test_unsigned_ids(load):
    members = {**ENDS, "node": pa.array(ENDS["node"], pa.uint64())}
    assert modularity(load(PATH), load(members)) == pytest.approx(1 / 6)
    huge = [
        {name: pa.array([2**64 - 1 - i for i in values], pa.uint64()) for name, values in table.items()}
        for table in (PATH, ENDS)
    ]
    assert modularity(*map(load, huge)) == pytest.approx(1 / 6)


@pytest.mark.parametrize("load", ["duckdb", "polars", "dask", "pandas"], indirect=True)
@pytest.mark.parametrize("seed", [1, 2])
def test_categories_count_by_value(load, seed):
    edges, members = random_tables(seed)
    frames = (
        load(edges.astype({"source": "category", "target": "category"})),
        load(members.astype("category")),
    )
    assert_same_communities(frames, *in_memory(edges, members))


@quick_engines
@pytest.mark.parametrize(
    "names",
    [
        [True, False],
        [0.5, -2.0],
        [datetime.date(2020, 1, 2), datetime.date(1999, 1, 1)],
        [decimal.Decimal("10.5"), decimal.Decimal("9.5")],
    ],
)
def test_communities_keep_their_type(load, names):
    members = {**ENDS, "community": [names[0], names[0], names[0], names[1]]}
    case = (load(PATH), load(members)), *in_memory(pd.DataFrame(PATH), pd.DataFrame(members))
    assert_same_communities(*case)
    assert collected(tk.lazy.brokers(*case[0]))["community"].tolist() == members["community"]


@quick_engines
@pytest.mark.parametrize("weights", [["1", " 2.0", "1e0"], [decimal.Decimal(w) for w in "121"]])
def test_weights_of_other_types(load, weights):
    assert modularity(load({**PATH, "weight": weights}), load(ENDS), weight=True) == pytest.approx(0)


def test_duckdb_collation_and_uuids(on_duckdb):
    connection = on_duckdb.__self__
    edges = connection.sql("SELECT 'al' COLLATE NOCASE AS source, 'AL' COLLATE NOCASE AS target")
    members = connection.sql(
        "SELECT n COLLATE NOCASE node, n COLLATE NOCASE community FROM unnest(['al', 'AL']) t(n)"
    )
    with pytest.raises(tk.InputError, match="differ only in case"):
        tk.lazy.community_table(edges, members)
    members = members.project("node, ascii(community) AS community")
    assert tk.lazy.community_table(edges, members)["cut_links"].to_dict() == {65: 1, 97: 1}
    edges, members = (
        on_duckdb(pa.table(table)).project("md5(COLUMNS(*)::VARCHAR)::UUID AS '\\0'")
        for table in (PATH, ENDS)
    )
    assert modularity(edges, members) == pytest.approx(1 / 6)
    assert sorted(tk.lazy.brokers(edges, members).project("n_communities").fetchall()) == [
        (1,),
        (1,),
        (2,),
        (2,),
    ]


def test_spark_collation(spark):
    edges = spark.sql("SELECT 'a' COLLATE UTF8_LCASE AS source, 'A' COLLATE UTF8_LCASE AS target")
    assert tk.lazy.global_metrics(edges, {"a": 0, "A": 1})["weak_ties"] == 1


@pytest.mark.parametrize("backend", ["pyarrow", "numpy_nullable"])
@pytest.mark.parametrize("seed", [1, 2])
def test_dask_frames_with_different_pandas_types(backend, seed):
    dd = pytest.importorskip("dask.dataframe")
    edges, members = random_tables(seed)
    frames = [
        dd.from_pandas(table, npartitions=3)
        for table in (edges.convert_dtypes(dtype_backend=backend), members)
    ]
    options = {"directed": True, "weight": "weight"}
    assert_same_metrics(frames, *in_memory(edges, members, **options), **options)


def test_no_links(load):
    edges, members = pa.table({**PATH, "weight": [1, 1, 1]}).slice(0, 0), pd.DataFrame(ENDS)
    options = {"directed": True, "weight": "weight"}
    case = (load(edges), load(members)), *in_memory(edges.to_pandas(), members, **options)
    assert_same_metrics(*case, **options)
    assert_same_brokers(*case, **options)


@quick_engines
def test_nothing_at_all(load):
    edges, members = (load(pa.table(table).slice(0, 0)) for table in (PATH, HALVES))
    pd.testing.assert_series_equal(tk.lazy.global_metrics(edges, members), tk.global_metrics({}, {}))
    assert collected(tk.lazy.brokers(edges, members)).empty


def test_empty_columns_with_no_type():
    edges = pd.DataFrame(columns=["source", "target"])
    assert tk.lazy.community_table(edges, pd.DataFrame(HALVES))["size"].tolist() == [3, 3]
    assert tk.lazy.global_metrics(edges, {})["n_communities"] == 0


def test_brokers_come_back_in_the_input_s_kind(on_polars, on_duckdb):
    lazy = on_polars(pa.table(PATH))
    for edges in (lazy, on_duckdb(pa.table(PATH)), pd.DataFrame(PATH), pa.table(PATH)):
        assert type(tk.lazy.brokers(edges, pd.DataFrame(ENDS))) is type(edges)
    assert type(tk.lazy.brokers(lazy.collect(), pd.DataFrame(ENDS))) is type(lazy)
    assert type(tk.lazy.brokers(pd.DataFrame(PATH), on_polars(pa.table(ENDS)))) is type(lazy)


def test_a_detector_s_partition(on_duckdb):
    g = tk.as_graph(pd.DataFrame(BARBELL))
    assert modularity(on_duckdb(pa.table(BARBELL)), tk.leiden(g)) == pytest.approx(5 / 14)


def test_many_singletons(on_duckdb):
    nodes = np.arange(200_000)
    edges = on_duckdb(pa.table({"source": nodes, "target": np.roll(nodes, 1)}))
    assert modularity(edges, pd.Series(nodes)) == pytest.approx(-1 / len(nodes))
