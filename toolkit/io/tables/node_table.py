"""A node table in a file: attributes for a graph's nodes, and isolates for an edge list."""

from dataclasses import replace

import pandas as pd

from toolkit._util.wording import counted, some
from toolkit.core import node_join
from toolkit.core.headings import NODE, find, is_unnamed
from toolkit.core.labels import label_index
from toolkit.errors import InputError
from toolkit.io.options import Parsed
from toolkit.io.strings import among
from toolkit.io.tables.columns import Columns
from toolkit.io.tables.node_lookup import NodeLookup
from toolkit.io.tables.rows import Rows
from toolkit.io.values import as_labels, as_text, check_attribute_count

_FEW_ISOLATES = 20


def with_node_table(graph: Parsed, content: Rows | Columns, decimal: str | None) -> Parsed:
    """The graph with a table's attributes and isolates. The column that matches the graph is the key."""
    # A bare matrix has no labels to look for, and any column of small numbers would match its positions.
    is_bare = graph.listing == "matrix" and graph.ids is None and isinstance(graph.labels, pd.RangeIndex)
    lookup = NodeLookup(graph.labels[:0] if is_bare else graph.labels, graph.ids)
    if isinstance(content, Rows):
        content = lookup.table(content, False if is_bare and len(content) == len(graph.labels) else None)
    key = lookup.key(content)
    if len(lookup.labels) and content.size and not key.matches and graph.modes is None:
        raise InputError(
            f"the node table names nodes that are not in the graph: {some(key.cells.to_pylist())}"
        )
    if (blank := among(key.cells, [""])).any():
        raise InputError(f"{content.place(int(blank.argmax()))} names no node")
    notes = [f"In the node table: {note}" for note in content.notes]
    if content.headed and key.column and find(content.names, NODE) != key.column:
        notes.append(f"The node table's column {content.names[key.column]!r} names the nodes.")
    labels = lookup.labels_of(key.cells, key.nodes)
    return _joined(graph, content, key.column, labels, decimal).noting(*notes)


def with_table_beside(graph: Parsed, content: Rows | Columns, written: bool) -> Parsed:
    """The graph with the `NAME.nodes` table that lay beside it, unless that seems to be another graph's.

    Only a list that `write` has `written` may gain isolates: a few, or fewer than its other nodes.
    """
    table = Columns.of(content.after(1), content.row(0)) if isinstance(content, Rows) else content
    cells, way_out = table.text(0), "pass {nodes:True} to use it, or {nodes:False} to leave it out"
    labels = as_labels(
        cells, table.is_typed_text(0) or (len(graph.labels) > 0 and graph.labels.dtype.kind != "i")
    )
    if (lacking := NodeLookup(labels.unique()).find(as_text(graph.labels)) < 0).any():
        raise InputError(f"this node table lacks {some(graph.labels[lacking])}", way_out)
    linked = len(graph.labels)
    if table.size > linked and (not written or (table.size - linked > max(linked, _FEW_ISOLATES) and linked)):
        extra = counted(table.size - linked, "node")
        raise InputError(f"this node table has {extra} with no link, so it may be another graph's", way_out)
    return _joined(graph, table, 0, labels, None)


def _joined(graph: Parsed, table: Columns, key: int, labels: pd.Index, decimal: str | None) -> Parsed:
    check_attribute_count(len(table.names))
    if labels.dtype.kind != "i" and graph.labels.dtype.kind == "i" and graph.listing == "table":
        # One name among the numbers makes them all text, as it would in the list of links.
        graph, labels = (
            replace(graph, labels=label_index(map(str, graph.labels))),
            label_index(map(str, labels)),
        )
    columns = [at for at, name in enumerate(table.names) if at != key and not is_unnamed(name)]
    frame = pd.DataFrame({at: table.values(at, decimal) for at in columns}, range(table.size))
    frame = frame.set_axis([table.names[at] for at in columns], axis=1).set_axis(
        labels.rename(table.names[key] or "id")
    )
    return node_join.with_node_table(graph, frame)
