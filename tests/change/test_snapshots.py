import datetime
import gzip

import numpy as np
import pandas as pd
import pytest

import toolkit as tk


def timed(times):
    """Row i links the node i to a hub, so that a snapshot's nodes tell its rows."""
    return pd.DataFrame({"source": range(len(times)), "target": -1, "when": times})


def rows(times, *args, **options):
    graphs = tk.snapshots(timed(times), "when", *args, **options)
    return [(start, sorted(set(g.nodes) - {-1})) for start, g in graphs.items()]


def dated(**rows):
    return [(pd.Timestamp(start[1:].replace("_", "-")), members) for start, members in rows.items()]


@pytest.mark.parametrize("seed", range(12))
def test_windows_hold_the_rows_that_a_filter_would(seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.integers(12, size=(80, 2)), columns=["source", "target"])
    table["weight"], table["t"] = rng.integers(2, 9, 80), rng.integers(-10, 25, 80)
    every, window = (int(x) for x in rng.integers(4, 9, 2))
    cumulative, directed = seed % 3 == 0, seed % 2 == 0
    graphs = tk.snapshots(table, "t", every, window, cumulative, directed=directed)
    assert list(graphs) == list(range(table["t"].min() // every * every, table["t"].max() + 1, every))
    for start, g in graphs.items():
        inside = table[(table["t"] < start + window) & (cumulative | (table["t"] >= start))]
        assert g == tk.as_graph(inside.drop(columns="t"), directed)


@pytest.mark.parametrize(
    ("times", "options", "expected"),
    [
        ([10, 2, 10], {}, [(2, [1]), (10, [0, 2])]),
        (["10", "2", " 2"], {}, [(2, [1, 2]), (10, [0])]),
        ([1, 2, 3], {"cumulative": True}, [(1, [0]), (2, [0, 1]), (3, [0, 1, 2])]),
        ([1, 2, 4], {"window": 2}, [(1, [0, 1]), (2, [1]), (4, [2])]),
        ([1, 5], {"every": "2"}, [(0, [0]), (2, []), (4, [1])]),
        ([1, 2, 3], {"every": 2, "origin": 1}, [(1, [0, 1]), (3, [2])]),
        ([0.3, 0.39, 0.4], {"every": 0.1}, [(0.3, [0, 1]), (0.4, [2])]),
        ([2**60, 2**60 + 1], {"every": 1}, [(2**60, [0]), (2**60 + 1, [1])]),
        (pd.to_timedelta([1, 25], "h"), {"every": "1D"}, [(pd.Timedelta(days=day), [day]) for day in (0, 1)]),
    ],
)
def test_numbers(times, options, expected):
    assert rows(times, **options) == expected


@pytest.mark.parametrize(
    "periods",
    [
        ["wave 1", "wave 2", "wave 10"],
        ["Q4 2020", "Q1 2021", "Q2 2021"],
        ["2020-12", "2021-01", "2021-02"],
        ["January", "February", "April"],
        ["Nov-20", "Dec-20", "Jan-21"],
        ["Nov 2020", "Dec 2020", "Jan 2021"],
        ["Mon", "Tue", "Fri"],
        ["a", "b", "c"],
        ["9:00", "9:30", "10:00"],
        ["9:15 AM", "12:30 PM", "1:00 PM"],
        ["Spring 2020", "Fall 2020", "Spring 2021"],
        ["Q3 20", "Q4 20", "Q1 21"],
        ["day -2", "day -1", "day 1"],
        list(pd.period_range("2020-11", periods=3, freq="M")),
    ],
)
def test_periods_have_their_natural_order(periods):
    assert rows(periods[::-1]) == list(zip(periods, [[2], [1], [0]], strict=True))


def test_other_periods_have_the_order_of_their_categories_or_of_the_table():
    assert rows(["before", "after"]) == [("before", [0]), ("after", [1])]
    ordered = pd.Categorical(["after", "before"], ["before", "during", "after"], ordered=True)
    assert rows(ordered) == [("before", [1]), ("after", [0])]


@pytest.mark.parametrize(
    "times",
    [
        ["2021-03-25", "2021-03-04"],
        ["2021-03-25T23:59:59", "2021-03-04 00:00"],
        ["2021/3/25", "2021/3/4"],
        ["25/03/2021", "04/03/2021"],
        ["3/25/2021 11:30 PM", "3/4/2021 1:00 AM"],
        ["25.03.2021 08:00", "4.3.2021 09:00"],
        ["25 March 2021", "Mar 4, 2021"],
        ["25-Mar-21", "04-Mar-21"],
        ["25/03/2021", "2021-03-04"],
        [20210325, 20210304],
        [202103251030, 202103040000],
        [20210325103059, 20210304000000],
        pd.Series(pd.to_datetime(["2021-03-25", "2021-03-04"]), dtype="timestamp[us][pyarrow]"),
        pd.Series([datetime.date(2021, 3, 25), datetime.date(2021, 3, 4)], dtype="date32[pyarrow]"),
        [1616630400, 1614902399],
        [1616630400000, 1614902399999],
        [datetime.date(2021, 3, 25), datetime.date(2021, 3, 4)],
        pd.to_datetime(["2021-03-25", "2021-03-04"]),
        pd.Categorical(["2021-03-25", "2021-03-04"]),
    ],
)
def test_ways_to_write_a_date(times):
    assert [day for day in rows(times, "1D") if day[1]] == dated(_2021_03_04=[1], _2021_03_25=[0])


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"every": "month"}, dated(_2021_01=[0], _2021_02=[1, 2], _2021_03=[3])),
        ({"every": "1M", "window": "2 months"}, dated(_2021_01=[0, 1, 2], _2021_02=[1, 2, 3], _2021_03=[3])),
        ({"every": "Q"}, dated(_2021_01=[0, 1, 2, 3])),
        ({"every": "year", "origin": "2000-02-01"}, dated(_2020_02=[0], _2021_02=[1, 2, 3])),
        (
            {"every": "W", "window": "1d"},
            dated(
                _2021_01_25=[],
                _2021_02_01=[1],
                _2021_02_08=[],
                _2021_02_15=[],
                _2021_02_22=[],
                _2021_03_01=[3],
            ),
        ),
        (
            {"every": datetime.timedelta(days=20), "origin": "2021-01-31"},
            dated(_2021_01_31=[0, 1], _2021_02_20=[2, 3]),
        ),
    ],
)
def test_the_calendar(options, expected):
    assert rows(["2021-01-31 23:59", "2021-02-01", "2021-02-28", "2021-03-01"], **options) == expected


@pytest.mark.parametrize("day", ["2021-03-27", "2021-10-30"])
@pytest.mark.parametrize("every", ["day", "h", "30min"])
def test_no_row_is_lost_or_doubled_when_the_clocks_change(day, every):
    times = pd.date_range(day, periods=48 * 3, freq="20min", tz="Europe/Madrid")
    found = rows(times, every)
    assert [row for _, members in found for row in members] == list(range(len(times)))
    assert every != "day" or all(start.hour == 0 for start, _ in found)


@pytest.mark.parametrize(
    "times",
    [
        ["2021-03-04T23:30:00-02:00", "2021-03-05T01:00:00Z"],
        ["Thu Mar 04 23:30:00 -0200 2021", "Fri, 5 Mar 2021 01:00:00 +0000"],
    ],
)
def test_several_offsets_are_read_as_utc(times):
    assert rows(times, "day") == [(pd.Timestamp("2021-03-05", tz="UTC"), [0, 1])]


@pytest.mark.parametrize("cell", ["03/04/2021", "3.4.2021 8:05", "03-04-21", "03/04/2021 1:05:09 PM"])
def test_a_date_with_two_readings_asks_and_its_advice_works(cell):
    with pytest.raises(tk.InputError, match="two ways") as error:
        rows([cell])
    months = [rows([cell], time_format=form)[0][0].month for form in error.value.note.values]
    assert months == [4, 3]


@pytest.mark.parametrize("months", [["2020-12", "2021-01"], ["2020/12", "2021/1"], ["12/2020", "01/2021"]])
def test_months_are_dates_in_windows(months):
    assert rows(months, "month") == dated(_2020_12=[0], _2021_01=[1])


def test_weights_add_up_in_a_snapshot_where_all_are_1():
    table = pd.DataFrame({"source": "a", "target": "b", "weight": [1, 1, 3], "t": [1, 1, 2]})
    assert [g.edge_arrays()[2].tolist() for g in tk.snapshots(table, "t").values()] == [[2], [3]]
    assert not tk.snapshots(table[:2], "t")[1].weighted


def test_a_date_whose_readings_agree_does_not_ask():
    assert rows(["03/03/2021"]) == dated(_2021_03_03=[0])


@pytest.mark.parametrize(
    ("times", "options", "message"),
    [
        ([1, None, 3], {}, "row 1 has no time"),
        (["a", "b", " "], {}, "row 2 has no time"),
        ([1, np.inf], {}, "row 1 has no time"),
        (pd.to_datetime(["2021-03-04", None]), {}, "row 1 has no time"),
        ([1, "soon", 3], {}, "row 1 has 'soon'.*not a number"),
        (["2021-03-04", "2021-02-30"], {}, "row 1 has '2021-02-30'.*not a date"),
        (["2021-02-30"], {}, "row 0 has '2021-02-30'"),
        (["25/03/2021", "26/03/2021", "03/27/2021"], {}, "row 2 has '03/27/2021'"),
        (["post", "pre", "post"], {}, "order of the periods 'post', 'pre'"),
        (["spring", "autumn"], {"every": 1}, "row 0 has 'spring'"),
        (["2021-03-04"], {"time_format": "%d/%m/%Y"}, "not of the form"),
        (["2021-03-04"], {"time_format": "%Q"}, "no format of dates"),
        (["2021-03-04"], {"every": 7}, "needs a unit"),
        (["2021-03-04"], {"every": "fortnight"}, "no length of time"),
        (["2021-03-04"], {"every": ""}, "every must be"),
        (["2021-03-04"], {"every": "1D", "window": 2}, "in the same way"),
        (["2021-03-04"], {"every": "1D", "origin": "3/4/2021"}, "origin must be a date"),
        (["2021-03-04"], {"every": "999999Y"}, "beyond the calendar"),
        ([20, 40], {"every": "1D"}, "every=86400"),
        ([1], {"every": 0}, "above 0"),
        ([1], {"every": float("nan")}, "every"),
        ([1], {"every": True}, "must be a number"),
        ([1], {"evry": 1}, "unknown option 'evry'"),
        ([1], {"origin": 1}, "pass every"),
        ([0, 10**9], {"every": 1}, "1,000,000,001 snapshots"),
        (range(40_000), {"cumulative": True}, "rows in all"),
    ],
)
def test_bad_input(times, options, message):
    with pytest.raises(tk.ToolkitError, match=message):
        rows(times, **options)


def test_a_file_takes_the_readers_options(tmp_path):
    (path := tmp_path / "calls.csv").write_text("Day;Callee;Caller;Hours\n2;b;a;1,5\n1;c;b;2\n2;b;a;1\n")
    nodes = pd.DataFrame({"name": ["a", "b", "c", "d"], "age": [30, 40, 50, 60]})
    options = {"source": "Caller", "target": "Callee", "weight": "Hours", "directed": True, "nodes": nodes}
    graphs = tk.snapshots(path, "day", **options)
    assert graphs == {1: tk.as_graph({"b": {"c": 2}}, True), 2: tk.as_graph({"a": {"b": 2.5}}, True)}
    assert graphs[1].node_data["age"].to_dict() == {"b": 40, "c": 50}


def test_an_error_names_the_line_of_a_file(tmp_path):
    (path := tmp_path / "calls.csv.gz").write_bytes(gzip.compress(b"source,target,t\na,b,1\n\nb,c,\n"))
    with pytest.raises(tk.InputError, match=r"calls\.csv\.gz: line 4 has no time"):
        tk.snapshots(path, "t")


def test_whether_ties_are_listed_from_both_ends_is_a_fact_of_the_whole_table():
    mails = pd.DataFrame([("a", "b", 1), ("b", "a", 1), ("a", "b", 2)], columns=["source", "target", "t"])
    assert tk.snapshots(mails, "t", parallel="count")[1].edge_arrays()[2].tolist() == [2]
    assert tk.snapshots(mails[:2].assign(weight=3), "t")[1].edge_arrays()[2].tolist() == [3]


def test_two_modes():
    seats = pd.DataFrame({"person": ["ann", "bob", "bob"], "board": ["X", "X", "Y"], "year": [1, 1, 2]})
    graphs = tk.snapshots(seats, "year", two_mode=True)
    assert graphs[2].two_mode
    assert graphs[2].node_data["mode"].to_dict() == {"bob": 0, "Y": 1}
    assert tk.track(graphs).membership.shape == (4, 2)


def test_the_hospital_by_day(public):
    path = public / "data/hospital_contacts.dat.gz"
    days = pd.read_csv(path, sep="\t", header=None)[0] // 86400
    graphs = tk.snapshots(path, time=0, every=86400, parallel="count")
    assert [g.edge_arrays()[2].sum() for g in graphs.values()] == days.value_counts().sort_index().tolist()
