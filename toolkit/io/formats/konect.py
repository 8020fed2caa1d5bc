"""KONECT's edge lists, whose first line gives the direction, the modes and the kind of weight."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from toolkit._util.wording import counted
from toolkit.core.modes import split_modes
from toolkit.errors import InputError
from toolkit.io.options import Parsed
from toolkit.io.strings import joined
from toolkit.io.tables.columns import Columns
from toolkit.io.values import numbers

COLUMNS = ("source", "target", "weight", "time")


def kind(comments: Sequence[str]) -> list[str]:
    """The words of the first line, such as `sym` and `unweighted`, if it is KONECT's."""
    first = "".join(comments[:1])
    return first[1:].split() if re.match(r"%\s*(sym|asym|bip)(\s|$)", first) else []


def with_modes_apart(table: Columns) -> Columns:
    """Each mode is numbered from 1, so start its labels with L or R."""
    return replace(
        table, column=lambda at: joined("LR"[at], table.column(at)) if at < 2 else table.column(at)
    )


def as_declared(graph: Parsed, kind: list[str], table: Columns) -> Parsed:
    """A table's graph, as the first line describes it."""
    graph = split_modes(graph) if kind[0] == "bip" else replace(graph, directed=kind[0] == "asym")
    return _at_the_end(graph, table) if "dynamic" in kind and len(table.names) > 2 else graph


def _at_the_end(graph: Parsed, events: Columns) -> Parsed:
    """The links that are left when each row has added one (+1) or removed one (-1), in the order of time."""
    if graph.times is not None or len(np.asarray(graph.sources)) != events.size:
        raise InputError("the rows add and remove links, so they give only the graph at the end")
    ends = np.stack(graph.ends(len(graph.labels)))
    times = numbers(events.column(3), events.place) if len(events.names) > 3 else np.zeros(events.size)
    pairs = pd.DataFrame((np.sort(ends, axis=0) if graph.directed is False else ends).T)
    last = pairs.take(np.argsort(times, kind="stable")).drop_duplicates(keep="last").index.to_numpy()
    left = np.sort(last[numbers(events.column(2), events.place)[last] > 0])
    graph = replace(graph, sources=ends[0, left], targets=ends[1, left], edge_data={}, listing="links")
    return graph.noting(f"Left out {counted(len(last) - len(left), 'link')} that a later row removes.")
