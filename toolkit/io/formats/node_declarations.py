"""What the formats that declare their nodes share: ids and names, attributes, nesting and limits."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from toolkit._util.arrays import Floats, Ints, run_starts, stable_order
from toolkit.core.modes import labels_apart
from toolkit.errors import InputError
from toolkit.io.formats.hints import Hints
from toolkit.io.options import Parsed
from toolkit.io.strings import TEXT, Strings, among, encode, positions, take
from toolkit.io.values import as_labels, attribute, check_attribute_count, numbers

MAX_DEPTH = 100
"""Levels of nesting in GML and XML."""
FREE_NODES = 10_000_000
"""Nodes that a header may claim beyond one for each byte of the file."""
FREE_NAMED_NODES = 200_000
"""The same where each needs a label of text, which costs far more than a number."""
CELLS_PER_BYTE = 4
"""Nodes times attributes that each byte of a file allows, beyond `FREE_NODES`."""

IDS_AS_LABELS = "Some names are missing or repeated, so the labels are ids."

LazyColumns = dict[str, Callable[[], Strings]]


def node_count(claimed: str, file_size: int, named: bool = False) -> int:
    """The number of nodes that a header claims, if it is believable."""
    if not claimed.isdecimal():
        raise InputError(f"the header gives {claimed!r} as the number of nodes")
    limit = (FREE_NAMED_NODES if named else FREE_NODES) + file_size
    if len(claimed) > 12 or int(claimed) > limit:
        raise InputError(
            f"the header claims {claimed[:20]} nodes, past the limit of {limit:,} "
            "for a file of this size; mend the header"
        )
    return int(claimed)


def check_cell_count(cells: int, file_size: int) -> None:
    """An attribute takes memory for every node, however few have it."""
    if cells > (limit := FREE_NODES + CELLS_PER_BYTE * file_size):
        raise InputError(
            f"the nodes' attributes would fill {cells:,} cells, most of them empty, past the limit of "
            f"{limit:,} for a file of this size; remove the attributes that few nodes have"
        )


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


def columns_by_key(
    owners: Ints, keys: Ints, names: Strings, values: Strings, size: int
) -> tuple[LazyColumns, list[str]]:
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
    text: bytes,
    ids: Strings,
    ends: tuple[Strings, Strings],
    node_columns: LazyColumns,
    edge_columns: LazyColumns,
    kinds: Mapping[str, str],
    decimal: str | None = None,
) -> Parsed:
    """The undirected graph of a file's nodes, which have ids, and of links that refer to them."""
    if ids.null_count:
        raise InputError(f"node number {ids.is_null().index(True).as_py() + 1} has no id")
    ids, columns = _each_node_once(ids, fetched(node_columns, len(ids), len(text)))
    sources, targets = (positions(end, ids) for end in ends)
    for role, end, nodes in (("source", ends[0], sources), ("target", ends[1], targets)):
        if (nodes < 0).any():
            raise stray_end(row := int(nodes.argmin()), role, end[row].as_py())
    graph = linkless_graph(text, as_labels(ids, Hints.of(text).text_labels), columns, kinds)
    graph = replace(graph, sources=sources, targets=targets)

    def weights(name: str) -> Floats:
        return numbers(edge_columns[name]().fill_null("1"), partial(link_name, graph), decimal)

    edge_data = {name: partial(weights, name) for name in edge_columns}
    return replace(graph, edge_data=edge_data, own_weight="value")


def stray_end(link: int, role: str, id: object) -> InputError:
    """The error for a link whose source or target is no node."""
    fault = f"no {role}" if id is None else f"the {role} {id!r:.60}, which is no node's id"
    return InputError(f"link number {link + 1} has {fault}")


def link_name(graph: Parsed, row: int) -> str:
    ends = [np.asarray(graph.sources)[row], np.asarray(graph.targets)[row]]
    return "the link {!r}–{!r}".format(*graph.labels[ends].tolist())


def fetched(columns: LazyColumns, n: int, file_size: int) -> dict[str, Strings]:
    check_cell_count(n * len(columns), file_size)
    return {name: fetch() for name, fetch in columns.items()}


def _each_node_once(ids: Strings, columns: dict[str, Strings]) -> tuple[Strings, dict[str, Strings]]:
    """A node may be listed again if nothing about it differs."""
    codes, distinct = encode(ids)
    if len(distinct) == len(ids):
        return ids, columns
    firsts = np.unique(codes, return_index=True)[1]
    for name, cells in columns.items():
        values = encode(cells)[0]
        if (differs := values != values[firsts[codes]]).any():
            twice = ids[differs.argmax()].as_py()
            raise InputError(f"more than one node has the id {twice!r}, and they differ in {name!r}")
    return distinct, {name: cells.take(firsts) for name, cells in columns.items()}


def name_keys(keys: Iterable[str]) -> list[str]:
    """The attributes that may hold the nodes' names, best first."""
    return sorted((key for key in keys if key.lower() in ("label", "name")), key=str.lower)


def linkless_graph(
    text: bytes, ids: pd.Index, columns: dict[str, Strings], kinds: Mapping[str, str], first_mode: int = 0
) -> Parsed:
    """A file's nodes. Names are the labels if every node has a distinct one, and otherwise ids are.

    With `first_mode`, that many nodes are of one kind, and may share names with the rest.
    """
    labels, hints = ids, Hints.of(text)
    candidates = name_keys(columns)
    for key in candidates:
        names = columns[key]
        complete = not names.null_count and (hints.text_labels or not among(names, [""]).any())
        if complete and all(
            len(part.unique()) == len(part) for part in (names[:first_mode], names[first_mode:])
        ):
            labels = as_labels(columns.pop(key), hints.text_labels)
            break
    notes = (IDS_AS_LABELS,) if candidates and labels is ids else ()
    if hints.kinds.keys() >= columns.keys():  # their order, and those that have only gaps
        check_cell_count(len(ids) * len(hints.kinds), len(text))
        columns = {key: columns.get(key, pa.nulls(len(ids), TEXT)) for key in hints.kinds}
    kinds = {**kinds, **hints.kinds}
    node_data = {
        hints.names.get(key, key): attribute(cells, kinds.get(key)) for key, cells in columns.items()
    }
    return Parsed(labels, [], [], False, node_data=node_data, notes=notes, ids=ids)


def two_mode_graph(first: pd.Index, second: pd.Index, rows: Ints, columns: Ints, weights: Floats) -> Parsed:
    """The graph of links between two kinds of node, each numbered from 0."""
    labels, modes = labels_apart(first, second)
    edge_data, ids = {"weight": lambda: weights}, pd.RangeIndex(1, len(labels) + 1)
    return Parsed(labels, rows, len(first) + columns, True, edge_data, ids=ids, modes=modes)
