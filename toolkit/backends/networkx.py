"""networkx, in and out: graphs, multigraphs and their views."""

from itertools import chain, compress
from operator import methodcaller
from typing import Any

import numpy as np
import pandas as pd

from toolkit._util.checks import require
from toolkit.convert.attributes import link_attributes, node_attributes, node_records
from toolkit.convert.graphs import ensure_graph
from toolkit.convert.node_tables import node_columns
from toolkit.core.source import Source
from toolkit.errors import InputError, InputTypeError
from toolkit.protocol import GraphLike, PartitionLike

_values = methodcaller("values")


def load(graph: Any) -> Source:
    if not hasattr(graph, "adjacency"):  # `G.edges` is a Mapping, and would pass for a dict of neighbours
        raise InputTypeError("this is a view of a networkx graph's edges; pass the graph itself")
    # Walking the adjacency dicts runs in C, where `graph.edges` runs Python for each link.
    adjacency = dict(graph.adjacency())
    rows = adjacency.values()
    positions = dict(zip(adjacency, range(len(rows)), strict=True))
    sources = np.repeat(np.arange(len(rows), dtype=np.int32), np.fromiter(map(len, rows), np.int64))
    targets = np.fromiter(map(positions.__getitem__, chain.from_iterable(rows)), np.int32, len(sources))
    once = (sources <= targets) | graph.is_directed()
    sources, targets = sources[once], targets[once]
    records = list(compress(chain.from_iterable(map(_values, rows)), once.tobytes()))
    if graph.is_multigraph():
        repeats = np.fromiter(map(len, records), np.int64, len(records))
        sources, targets = sources.repeat(repeats), targets.repeat(repeats)
        records = list(chain.from_iterable(map(_values, records)))
    node_data = node_attributes(list(map(graph.nodes.__getitem__, adjacency)))
    edge_data = link_attributes(records)
    return Source(list(adjacency), sources, targets, graph.is_directed(), edge_data, node_data=node_data)


def to_networkx(
    g: GraphLike, *, partition: PartitionLike = None, node_data: pd.DataFrame | None = None
) -> Any:
    """A `networkx.Graph` or `DiGraph`, with weights in `weight` and the partition in `community`.

    Two modes also go in `bipartite`.

    Examples:
        >>> to_networkx({"a": ["b"]}, partition=["left", "right"]).nodes["b"]
        {'community': 'right'}
    """
    networkx = require("networkx", "to_networkx")
    g = ensure_graph(g)
    labels = np.fromiter(g.nodes, object, g.n_nodes)
    if g.nodes.hasnans:
        raise InputError("networkx does not allow None as a node; give that node another label")
    graph = networkx.DiGraph() if g.directed else networkx.Graph()
    columns = node_columns(g, partition, node_data)
    if g.two_mode:
        columns.setdefault("bipartite", columns["mode"])
    graph.add_nodes_from(zip(labels, node_records(columns, g.n_nodes), strict=True))
    sources, targets, weights = g.edge_arrays()
    if weights is None:
        graph.add_edges_from(zip(labels[sources], labels[targets], strict=True))
    else:
        graph.add_weighted_edges_from(zip(labels[sources], labels[targets], weights.tolist(), strict=True))
    return graph
