"""A table of timed links, cut into a graph for each time."""

import functools
import inspect
from collections.abc import Callable, Hashable
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from toolkit._util.arrays import Ints, stable_order
from toolkit._util.checks import check_choice, check_flag
from toolkit._util.progress import with_progress
from toolkit.change.times import read_times
from toolkit.change.windows import Length, check_count, windows
from toolkit.core.building import build_graph, check_options, is_mirrored
from toolkit.core.graph import Graph
from toolkit.core.labels import label_index
from toolkit.core.source import Source
from toolkit.core.weights import Weight
from toolkit.errors import InputError
from toolkit.io.files import PathLike, naming
from toolkit.io.reading import read, timed_links

MOST_ROWS = 500_000_000
"""In all the snapshots together, where windows that overlap count a row several times."""


class Snapshots(dict[Hashable, Graph]):
    """A dict from time to graph, which remembers what its column of times was called."""

    time_name = "time"


def snapshots(
    table_or_path: pd.DataFrame | PathLike,
    time: str | int,
    every: Length | None = None,
    window: Length | None = None,
    cumulative: bool = False,
    *,
    origin: Any = None,
    time_format: str | None = None,
    directed: bool | None = None,
    weight: Weight = None,
    parallel: str = "merge",
    **options: Any,
) -> Snapshots:
    """A graph for each time, from a table with a row per link. Its nodes are those with a row in it.

    Args:
        table_or_path: A DataFrame, or an edge list in any form that `read` takes.
        time: The column of numbers, dates or named periods, by name or by position from 0.
        every: Start a snapshot at each multiple of this length, from the first row to the last: a number,
            or for dates a timedelta or text such as "6h", "day", "week" or "3 months". By default there is
            one for each distinct time.
        window: A snapshot holds the rows in [start, start + window). By default `every`.
        cumulative: Let each snapshot hold all earlier rows too.
        origin: The time from which multiples count. By default 0, or 1 January 1970; weeks start on Monday.
        time_format: How dates are written, as in "%d/%m/%Y". Only those such as 03/04/2021 need it.
        directed: As in `read`, like `weight` and `parallel`. `parallel="count"` weighs a link by its rows.
        **options: The other options of `read`, such as `source`, `target`, `header` and `nodes`.

    Returns:
        The graphs in order of time, each under its start. A window with no row gives a graph with no node.

    Raises:
        InputError: A time is missing or unreadable, or a date can be read in two ways.

    Examples:
        >>> import pandas as pd
        >>> calls = pd.DataFrame({"source": list("aba"), "target": list("bcd"), "year": [2019, 2020, 2021]})
        >>> {start: g.nodes.tolist() for start, g in snapshots(calls, "year", every=2).items()}
        {2018: ['a', 'b'], 2020: ['a', 'b', 'c', 'd']}
    """
    check_flag("cumulative", cumulative)
    check_options(directed, weight, parallel)
    for name in options:
        check_choice("option", name, [x for x in inspect.signature(read).parameters if x != "path"])
    if origin is not None and every is None:
        raise InputError("an origin is where windows are counted from", "pass {every} too")
    source, cells = timed_links(table_or_path, time, directed=directed, **options)
    graphs = Snapshots()
    if not len(cells):
        return graphs

    def place(row: int) -> str:
        return f"{'line' if cells.index.name == 'line' else 'row'} {cells.index[row]}"

    measured = every is not None or window is not None
    with nullcontext() if isinstance(table_or_path, pd.DataFrame) else naming(table_or_path):
        codes, times = read_times(cells, place, time_format, measured)
    starts, firsts, lasts = times, np.arange(len(times)), np.arange(1, len(times) + 1)
    if measured:
        times, starts, ends = windows(times, every, window, origin)
        firsts, lasts = times.searchsorted(starts), times.searchsorted(ends)
    check_count(len(starts))
    order, bounds = stable_order(codes), np.r_[0, np.bincount(codes).cumsum()]
    lows, highs = np.zeros_like(firsts) if cumulative else bounds[firsts], bounds[lasts]
    if (total := int((highs - lows).sum())) > MOST_ROWS:
        raise InputError(
            f"the snapshots would hold {total:,} rows in all, and the limit is {MOST_ROWS:,}",
            "pass a longer {every}",
        )
    graph_of = _cutter(source, order, directed, weight, parallel)
    spans = with_progress(
        zip(starts.tolist(), lows.tolist(), highs.tolist(), strict=True), "Snapshots", len(starts)
    )
    for start, low, high in spans:
        graphs[start] = graph_of(low, high)
    if isinstance(time, str) and not time.isdecimal() and times.dtype.kind != "M":
        graphs.time_name = time
    return graphs


def _cutter(
    source: Source, order: Ints, directed: bool | None, weight: Weight, parallel: str
) -> Callable[[int, int], Graph]:
    """Gives the graph of the rows `order[low:high]`. What holds for the table as a whole is settled once."""
    labels = label_index(source.labels)
    sources, targets = np.asarray(source.sources), np.asarray(source.targets)
    name = source.weight_name(weight)
    weights = None if name is None else np.asarray(source.edge_data[name]())
    # Weights count even in a snapshot whose own are all 1.
    settled = True if weight is None and weights is not None and pd.Series(weights).ne(1).any() else weight
    attributes = {key: pd.Series(values) for key, values in source.node_data.items()}
    # A few rows may all have their mirrors by chance, and are repeats nonetheless.
    listing = source.listing if is_mirrored(sources, targets, weights) else "links"

    @functools.cache  # windows between two rows are alike
    def graph_of(low: int, high: int) -> Graph:
        rows = order[low:high]
        ends, used = pd.factorize(np.r_[sources[rows], targets[rows]], sort=True)
        part = replace(
            source,
            labels=labels.take(used),
            sources=ends[: len(rows)],
            targets=ends[len(rows) :],
            edge_data=source.edge_data if weights is None else {name: lambda: weights[rows]},
            listing=listing,
            node_data={key: values.array.take(used) for key, values in attributes.items()},
            ids=None if source.ids is None else source.ids.take(used),
            two_way=None if source.two_way is None else source.two_way[rows],
            modes=None if source.modes is None else np.asarray(source.modes)[used],
        )
        return build_graph(part, directed, settled if len(rows) else weight, parallel)

    return graph_of
