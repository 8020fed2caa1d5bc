"""A node table beside a graph: attributes for its nodes, and isolates for an edge list."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from toolkit._util.wording import counted, some
from toolkit.core.columns import find, is_unnamed
from toolkit.errors import InputError
from toolkit.io.files import COMPRESSED
from toolkit.io.options import Parsed
from toolkit.io.strings import among, encode
from toolkit.io.tables import vocabulary
from toolkit.io.tables.node_column import Directory, find_key, keyed_table
from toolkit.io.tables.rows import Rows
from toolkit.io.tables.table import Table
from toolkit.io.values import as_labels, as_text, check_attribute_count

KEY = "Id"
"""What Gephi, and so `write`, calls the first column."""


def beside(path: Path) -> Path:
    """Where an edge list's node table goes: `g.nodes.csv.gz` for `g.csv.gz`."""
    suffix = "".join(path.suffixes[-2 if path.suffix.lower() in COMPRESSED else -1 :])
    return path.with_name(f"{path.name.removesuffix(suffix)}.nodes{suffix}")


def with_node_table(graph: Parsed, content: Rows | Table, decimal: str | None, own: bool = False) -> Parsed:
    """The graph with the table's attributes, and its nodes in the table's order.

    A graph's `own` table is one that `write` left beside it, and must list every node.
    """
    directory = Directory(graph.labels, graph.ids, exact=own)
    table = content if isinstance(content, Table) else keyed_table(content, directory, own or None)
    check_attribute_count(len(table.names))
    key = find_key(table, directory, 0 if own else None)
    for row in np.flatnonzero(among(key.cells, [""]))[:1]:
        raise InputError(f"{table.place(row)} names no node")
    codes, _ = encode(directory.spelled(key.cells))
    for row in np.flatnonzero(pd.Index(np.where(key.nodes < 0, -1 - codes, key.nodes)).duplicated())[:1]:
        raise InputError(f"{table.place(row)} lists the node {key.cells[row].as_py()!r} a second time")

    n, new = len(graph.labels), key.nodes < 0
    if new.any() and (graph.ids is not None or (n and new.all())):
        strangers = some(key.cells.filter(new).to_pylist())
        raise InputError(f"the node table names nodes that are not in the graph: {strangers}")
    unlisted = np.setdiff1d(np.arange(n), key.nodes) if key.count < n else np.empty(0, int)
    if own and len(unlisted):
        lacking = some(graph.labels[unlisted])
        raise InputError(f"this node table lacks {lacking}; pass it as nodes, or nodes=False to leave it out")

    labels = graph.labels
    if new.any():
        column = table.column(key.column)
        typed_text = table.rows is None and not pa.types.is_integer(column.type) and labels.dtype.kind != "i"
        isolates = directory.spelled(key.cells.filter(new))
        labels = as_labels(pa.concat_arrays([as_text(labels), isolates]), keep_text=typed_text)
    listed = np.where(new, n + new.cumsum() - 1, key.nodes)
    order = np.r_[listed, unlisted] if graph.ids is None else np.arange(n)
    moved = np.argsort(order)
    rows = np.full(len(order), -1)
    rows[moved[listed]] = np.arange(table.size)

    node_data = dict(graph.node_data) if graph.ids is not None else {}
    for at, name in enumerate(table.names):
        if name in table.names[:at] and name in node_data:
            raise InputError(f"the node table has two columns called {name!r}; rename one")
        if at != key.column and (own or not is_unnamed(name)):
            node_data[name] = table.attribute(at, decimal, rows)
    notes = [f"In the node table: {note}" for note in table.notes]
    if table.headed and key.column and find(table.names, vocabulary.NODE) != key.column:
        notes.append(f"The node table's column {table.names[key.column]!r} names the nodes.")
    if new.any() and not own:
        notes.append(f"The node table adds {counted(int(new.sum()), 'node')} with no links.")
    if len(unlisted):
        notes.append(f"The node table has no row for {some(graph.labels[unlisted])}.")
    sources, targets = moved[np.asarray(graph.sources)], moved[np.asarray(graph.targets)]
    return replace(graph, labels=labels[order], sources=sources, targets=targets, node_data=node_data).noting(
        *notes
    )
