"""What the formats that declare their nodes share: ids and names, attributes, nesting and limits."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from toolkit._util.arrays import Ints, run_starts, stable_order
from toolkit._util.wording import some
from toolkit.core.labels import repeats
from toolkit.errors import InputError
from toolkit.io.formats.hints import Hints
from toolkit.io.options import Parsed
from toolkit.io.strings import TEXT, Strings, among, positions, take
from toolkit.io.values import as_labels, attribute, check_attribute_count, numbers

MAX_DEPTH = 100
"""Levels of nesting in GML and XML."""
FREE_NODES = 10_000_000
"""Nodes that a header may claim beyond one for each byte of the file."""

Columns = dict[str, Callable[[], Strings]]


def node_count(claimed: str, file_size: int) -> int:
    """The number of nodes that a header claims, if it is believable."""
    if not claimed.isdecimal():
        raise InputError(f"the header gives {claimed!r} as the number of nodes")
    if len(claimed) > 12 or int(claimed) > FREE_NODES + file_size:
        raise InputError(
            f"the header claims {claimed[:20]} nodes, past the limit of {FREE_NODES + file_size:,} "
            "for a file of this size; mend the header"
        )
    return int(claimed)


def parents(opens: Any, depths: Ints) -> Ints:
    """Each item's enclosing item, or -1, given which items can hold others and how deep each lies."""
    deepest = int(depths.max(initial=0))
    if deepest > MAX_DEPTH:
        raise InputError(f"the file is nested more than {MAX_DEPTH} levels deep")
    result = np.full(len(depths), -1, np.int32)
    depths, numbered = depths.astype(np.int8), np.arange(len(depths), dtype=np.int32)
    for depth in range(1, deepest + 1):
        latest = np.maximum.accumulate(numbered * (opens & (depths == depth - 1)))
        np.copyto(result, latest, where=depths == depth)
    return result


def numbering(items: Ints, size: int) -> Ints:
    """A lookup from each of `size` items to its position among some. The others, and item -1, give -1."""
    result = np.full(size + 1, -1, np.int32)
    result[items] = np.arange(len(items), dtype=np.int32)
    return result


def spread(owners: Ints, keys: Ints, names: Strings, values: Strings, size: int) -> tuple[Columns, list[str]]:
    """A column for each key, from (owner, key, value) entries, and the keys that an owner has twice.

    Of those the first value is kept. A column is made when it is called for.
    """
    order = stable_order(keys)
    starts = run_starts(keys[order])
    check_attribute_count(len(starts))

    def column(entries: Ints) -> Strings:
        at = np.full(size, -1, np.int32)
        at[owners[entries[::-1]]] = entries[::-1]
        return take(values, at)

    groups = sorted(np.split(order, starts[1:]) if len(starts) else [], key=lambda entries: entries[0])
    named = {names[keys[entries[0]]].as_py(): entries for entries in groups}
    twice = [name for name, entries in named.items() if (np.diff(owners[entries]) == 0).any()]
    return {name: partial(column, entries) for name, entries in named.items()}, twice


def from_declarations(
    ids: Strings,
    ends: tuple[Strings, Strings],
    node_columns: Mapping[str, Callable[[], Strings]],
    edge_columns: Mapping[str, Callable[[], Strings]],
    kinds: Mapping[str, str],
    hints: Hints,
) -> Parsed:
    """The undirected graph of nodes that have ids, and links that refer to them."""
    if ids.null_count:
        raise InputError(f"node number {ids.is_null().index(True).as_py() + 1} has no id")
    index = as_labels(ids, hints.text_labels)
    if not index.is_unique:
        raise InputError(f"more than one node has the id {some(repeats(index))}")
    sources, targets = (positions(end, ids) for end in ends)
    for role, end, found in (("source", ends[0], sources), ("target", ends[1], targets)):
        for row in np.flatnonzero(found < 0)[:1]:
            name = end[row].as_py()
            fault = f"no {role}" if name is None else f"the {role} {name!r}, which is no node's id"
            raise InputError(f"link number {row + 1} has {fault}")

    def place(row: int) -> str:
        return "the link {!r}–{!r}".format(*labels[[sources[row], targets[row]]].tolist())

    labels, node_data, notes = named_nodes(
        index, {name: fetch() for name, fetch in node_columns.items()}, kinds, hints
    )
    edge_data = {name: partial(_weights, fetch, place) for name, fetch in edge_columns.items()}
    own_weight = "value" if "value" in edge_data and "weight" not in map(str.lower, edge_data) else None
    return Parsed(
        labels, sources, targets, False, edge_data, own_weight, node_data=node_data, notes=notes, ids=index
    )


def named_nodes(
    ids: pd.Index, columns: dict[str, Strings], kinds: Mapping[str, str], hints: Hints
) -> tuple[pd.Index, dict[str, Any], tuple[str, ...]]:
    """Labels, attributes and notes. Names are the labels if every node has a distinct one, else ids are."""
    labels = ids
    candidates = [name for wanted in ("label", "name") for name in columns if name.lower() == wanted]
    for name in candidates:
        names = columns[name]
        complete = not names.null_count and (hints.text_labels or not among(names, [""]).any())
        if complete and len(names.unique()) == len(names):
            labels = as_labels(columns.pop(name), hints.text_labels)
            break
    unusable = candidates and labels is ids
    notes = ("Some names are missing or repeated, so the labels are ids.",) if unusable else ()
    kinds = {**kinds, **hints.kinds}
    if hints.kinds.keys() >= columns.keys():  # their order, and those that have only gaps
        check_attribute_count(len(hints.kinds))
        columns = {key: columns.get(key, pa.nulls(len(ids), TEXT)) for key in hints.kinds}
    return (
        labels,
        {hints.names.get(key, key): attribute(cells, kinds.get(key)) for key, cells in columns.items()},
        notes,
    )


def _weights(fetch: Callable[[], Strings], place: Callable[[int], str]) -> Any:
    return numbers(fetch(), place)
