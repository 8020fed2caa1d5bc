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
from toolkit.io.tables.node_lookup import NodeColumn, NodeLookup
from toolkit.io.tables.rows import Rows
from toolkit.io.values import check_attribute_count


def with_node_table(
    graph: Parsed, content: Rows | Columns, decimal: str | None, asked: bool = True
) -> Parsed:
    """The graph with a table's attributes and isolates. The column that matches the graph is the key.

    A table that was not `asked` for, and only lay beside the graph, must list just the graph's nodes.
    """
    # A bare matrix has no labels to look for, and any column of small numbers would match its positions.
    is_bare = graph.listing == "matrix" and graph.ids is None and isinstance(graph.labels, pd.RangeIndex)
    lookup = NodeLookup(graph.labels[:0] if is_bare else graph.labels, graph.ids)
    if isinstance(content, Rows):
        content = lookup.table(content, False if is_bare and len(content) == len(graph.labels) else None)
    key = lookup.key(content)
    if not asked and not is_bare:
        _check_same_nodes(graph, key)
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


def _check_same_nodes(graph: Parsed, key: NodeColumn) -> None:
    way_out = "pass {nodes:True} to use it, or {nodes:False} to leave it out"
    if key.matches < len(graph.labels):
        lacking = graph.labels.delete(key.nodes[key.nodes >= 0])
        raise InputError(f"this node table lacks {some(lacking)}", way_out)
    if extra := int((key.nodes < 0).sum()):
        fact = f"this node table has {counted(extra, 'node')} with no link, so it may be another graph's"
        raise InputError(fact, way_out)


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
