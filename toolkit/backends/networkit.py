"""NetworKit, in and out: graphs, partitions and node attributes."""

import contextlib
from collections.abc import Hashable
from itertools import chain
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd

from toolkit._util.arrays import Floats, Ints
from toolkit._util.checks import require
from toolkit._util.progress import log
from toolkit._util.wording import counted, some
from toolkit.convert.attributes import (
    LABEL_ATTRIBUTES,
    closing_gaps,
    labelled_columns,
    take_labels,
    value_type,
)
from toolkit.convert.graphs import ensure_graph
from toolkit.convert.memberships import Memberships
from toolkit.core.graph import Graph
from toolkit.core.labels import label_index
from toolkit.core.source import Source
from toolkit.errors import InputError
from toolkit.protocol import GraphLike, PartitionLike

_ATTRIBUTES = (*LABEL_ATTRIBUTES, "label", "community", "mode")  # NetworKit cannot list them, so we ask
_ID = "networkit_id"
_NONE = 2**64 - 1


def load(graph: Any) -> Source:
    ids = np.fromiter(graph.iterNodes(), np.int64, graph.numberOfNodes())
    ends = closing_gaps(ids, np.fromiter(chain.from_iterable(graph.iterEdges()), np.int32))
    node_data = _node_data(graph, ids)
    labels, notes = take_labels(node_data, ids)
    could_mislead = len(ids) < graph.upperNodeIdBound() or label_index(labels).dtype.kind == "i"
    if labels is not ids and could_mislead and list(labels) != ids.tolist():
        node_data[_ID] = ids  # a Partition has no names, and is matched through these

    def weights() -> Floats:
        return np.fromiter(map(itemgetter(2), graph.iterEdgesWeights()), np.float64)

    edge_data = {"weight": weights} if graph.isWeighted() else {}
    directed = graph.isDirected()
    return Source(labels, ends[0::2], ends[1::2], directed, edge_data, node_data=node_data, notes=notes)


def _node_data(graph: Any, ids: Ints) -> dict[Hashable, Any]:
    columns: dict[Hashable, Any] = {}
    for name in _ATTRIBUTES:
        for kind in (str, int, float):
            with contextlib.suppress(RuntimeError):  # no such attribute, or another type
                columns[name] = list(map(dict(graph.getNodeAttribute(name, kind)).get, ids.tolist()))
    return columns


def load_partition(x: Any, g: Graph | None) -> Memberships:
    """A `Partition` or a node attribute. Both go by node id, and know nothing of their graph or its names."""
    if g is None:
        raise InputError("a NetworKit partition has no labels to match by", "pass its graph as {g}")
    if hasattr(x, "getVector"):
        values = {node: subset for node, subset in enumerate(x.getVector()) if subset != _NONE}
        size = x.numberOfElements()
    else:
        values = dict(x)
        size = max(g.n_nodes, max(values, default=-1) + 1)
    ids = pd.Index(_dense_ids(g) if size == g.n_nodes else g.attributes.get(_ID, g.ids))
    if ids.dtype.kind != "i" or (len(ids) and not 0 <= ids.min() <= ids.max() < size):
        raise InputError(
            f"the NetworKit partition covers {counted(size, 'node id')}, which do not match the graph's "
            f"{counted(g.n_nodes, 'node')}; pass the graph that it was found on"
        )
    return Memberships(g.nodes, list(map(values.get, ids.tolist())))


def _dense_ids(g: Graph) -> Ints:
    """Each node's id in a NetworKit graph without gaps: its own if those are 0..n−1, or else its position."""
    own, positions = pd.Index(g.attributes.get(_ID, g.ids), tupleize_cols=False), np.arange(g.n_nodes)
    return own.to_numpy() if own.dtype.kind == "i" and np.array_equal(np.sort(own), positions) else positions


def to_networkit(
    g: GraphLike, *, partition: PartitionLike = None, node_data: pd.DataFrame | None = None
) -> Any:
    """A `networkit.Graph` with the node attributes `name` and `community`.

    Nodes that are called 0..n−1 keep those ids. Otherwise node i is `g.nodes[i]`.
    An attribute holds only text, floats or 32-bit integers. Any other column is left out, with a warning.

    Examples:
        >>> graph = to_networkit({"a": ["b"]})
        >>> graph.getNodeAttribute("name", str)[1]
        'b'
    """
    networkit = require("networkit", "to_networkit")
    g = ensure_graph(g)
    sources, targets, weights = g.edge_arrays()
    ids = _dense_ids(g).astype(np.uint64)
    ends = ids[sources], ids[targets]
    graph = networkit.Graph(g.n_nodes, weighted=g.weighted, directed=g.directed)
    if g.n_edges:
        graph.addEdges(ends if weights is None else (weights.copy(), ends))
    columns = labelled_columns(g, partition, node_data)
    kinds = {name: value_type(values, bits=32) for name, values in columns.items()}
    if unfit := [name for name, kind in kinds.items() if kind is object and g.n_nodes]:
        log.warning("NetworKit cannot hold the values of %s, so they are left out.", some(unfit))
    for name, kind in kinds.items():
        if kind is not object:
            attribute = graph.attachNodeAttribute(str(name), int if kind is bool else kind)
            for node, value in zip(ids.tolist(), columns[name], strict=True):
                if value is not None:
                    attribute[node] = value
    return graph
