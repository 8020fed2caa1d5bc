"""graph-tool, in and out: graphs and views, property maps and block states."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from toolkit._util.arrays import Ints
from toolkit._util.checks import require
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
from toolkit.errors import InputError, InputTypeError
from toolkit.protocol import GraphLike, PartitionLike

_VALUE_TYPES = {bool: "bool", int: "int64_t", float: "double", str: "string", object: "object"}


def load(graph: Any) -> Source:
    ids = graph.get_vertices()
    # Edges come in another order than their properties, so each brings its index along.
    edges = graph.get_edges([graph.edge_index] if len(graph.ep) else [])
    node_data = {name: _vertex_values(values, ids) for name, values in graph.vp.items()}
    labels, notes = take_labels(node_data, ids)
    return Source(
        labels,
        closing_gaps(ids, edges[:, 0]),
        closing_gaps(ids, edges[:, 1]),
        graph.is_directed(),
        {name: partial(_edge_values, graph, values, edges[:, -1]) for name, values in graph.ep.items()},
        node_data=node_data,
        notes=notes,
    )


def _vertex_values(values: Any, ids: Ints) -> Any:
    kind = values.value_type()
    if values.a is not None:
        return values.a[ids].astype(bool) if kind == "bool" else np.asarray(values.a[ids])
    cells = map(values.__getitem__, ids.tolist())
    return list(
        map(tuple, cells) if kind.startswith("vector") else cells
    )  # a vector is the graph's own memory


def _edge_values(graph: Any, values: Any, indices: Ints) -> Any:
    return [values[edge] for edge in graph.edges()] if values.a is None else np.asarray(values.a)[indices]


def load_partition(x: Any, g: Graph | None) -> Memberships:
    """A vertex property map, or a state's blocks (a nested state's lowest level)."""
    state = x.get_levels()[0] if hasattr(x, "get_levels") else x
    if getattr(state, "overlap", False):
        raise InputError("the blocks overlap, so they are no partition; pass state.get_majority_blocks()")
    blocks = state.get_blocks() if hasattr(state, "get_blocks") else getattr(state, "b", state)
    if not hasattr(blocks, "key_type") or blocks.key_type() != "v":
        raise InputTypeError(f"{type(x).__name__} does not group vertices; pass a vertex property map")
    graph = blocks.get_graph()
    if graph is None:
        raise InputError("the property map's graph no longer exists; keep the graph while you use the map")
    ids = graph.get_vertices()
    names = {name: _vertex_values(graph.vp[name], ids) for name in LABEL_ATTRIBUTES if name in graph.vp}
    labels, _ = take_labels(names, ids)
    nodes = label_index(labels)
    if g is None:
        return Memberships(nodes, _vertex_values(blocks, ids))
    # The map may be a whole graph's, and g a view of it. And `labels=` may have renamed g's nodes.
    by_id = labels is ids or nodes[nodes.isin(g.ids)].equals(g.ids)
    visible = nodes.isin(g.ids if by_id else g.nodes)
    if not visible.any():
        visible[:] = True  # another graph's map: let the message name its nodes
    return Memberships(nodes[visible], _vertex_values(blocks, ids[visible]), by_id)


def to_graph_tool(
    g: GraphLike, *, partition: PartitionLike = None, node_data: pd.DataFrame | None = None
) -> Any:
    """A `graph_tool.Graph` with labels in `name`, weights in `weight` and the partition in `community`.

    Vertex i is `g.nodes[i]`. If the nodes have another attribute called `name`, the labels go in `_label`.

    Examples:
        >>> list(to_graph_tool({"a": ["b"]}).vp.name)  # doctest: +SKIP
        ['a', 'b']
    """
    graph_tool = require("graph_tool", "to_graph_tool", "conda install -c conda-forge graph-tool")
    g = ensure_graph(g)
    sources, targets, weights = g.edge_arrays()
    graph = graph_tool.Graph(g.n_nodes, directed=g.directed)
    graph.add_edge_list(np.column_stack([sources, targets]))
    if weights is not None:
        graph.ep["weight"] = graph.new_ep("double", vals=weights)
    for name, values in labelled_columns(g, partition, node_data).items():
        kind = value_type(values)
        if kind is float:
            values = [np.nan if value is None else value for value in values]
        elif any(value is None for value in values):
            kind = object
        graph.vp[str(name)] = graph.new_vp(_VALUE_TYPES[kind], vals=values)
    return graph
