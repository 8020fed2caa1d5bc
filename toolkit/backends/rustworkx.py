"""rustworkx, in and out. A payload is a node's label or a link's weight, or else a dict of attributes."""

from collections.abc import Hashable, Mapping
from itertools import repeat
from operator import is_
from typing import Any

import numpy as np
import pandas as pd

from toolkit._util.checks import require
from toolkit.convert.attributes import (
    NO_PAYLOAD,
    PAYLOAD,
    closing_gaps,
    labelled_columns,
    node_attributes,
    node_records,
    payload_attributes,
    take_labels,
)
from toolkit.convert.graphs import ensure_graph
from toolkit.core.source import Source
from toolkit.protocol import GraphLike, PartitionLike


def load(graph: Any) -> Source:
    ids = np.asarray(graph.node_indices()).astype(np.int64)
    ends = closing_gaps(ids, np.asarray(graph.edge_list()).astype(np.int32))
    node_data = _node_data(graph.nodes())
    labels, notes = take_labels(node_data, ids)
    directed = hasattr(graph, "predecessors")
    edge_data = _edge_data(graph.edges())
    return Source(
        labels, ends[:, 0], ends[:, 1], directed, edge_data, PAYLOAD, node_data=node_data, notes=notes
    )


def _edge_data(payloads: list[Any]) -> dict[Hashable, Any]:
    if all(map(is_, payloads, repeat(None))):
        return {}
    return payload_attributes([NO_PAYLOAD if x is None else x for x in payloads])


def _node_data(payloads: list[Any]) -> dict[Hashable, Any]:
    kinds = set(map(type, payloads))
    if any(issubclass(kind, Mapping) for kind in kinds):
        return node_attributes([x if isinstance(x, Mapping) else {"name": x} for x in payloads])
    return {"name": payloads} if kinds - {type(None)} else {}


def to_rustworkx(
    g: GraphLike, *, partition: PartitionLike = None, node_data: pd.DataFrame | None = None
) -> Any:
    """A `PyGraph` or `PyDiGraph` whose node i is `g.nodes[i]`, and whose links carry their weights or None.

    A node's payload is its label. If there are attributes or a partition, it is a dict of those, with the
    label in `name` (or in `_label` if that is taken) and the partition in `community`.

    Examples:
        >>> to_rustworkx({"a": ["b"]}).nodes()
        ['a', 'b']
        >>> to_rustworkx({"a": ["b"]}, partition=[0, 1])[1]
        {'community': 1, 'name': 'b'}
    """
    rustworkx = require("rustworkx", "to_rustworkx")
    g = ensure_graph(g)
    graph = rustworkx.PyDiGraph() if g.directed else rustworkx.PyGraph()
    columns = labelled_columns(g, partition, node_data)
    graph.add_nodes_from(columns["name"] if list(columns) == ["name"] else node_records(columns, g.n_nodes))
    sources, targets, weights = g.edge_arrays()
    payloads = repeat(None, g.n_edges) if weights is None else weights.tolist()
    graph.extend_from_weighted_edge_list(zip(sources.tolist(), targets.tolist(), payloads, strict=True))
    return graph
