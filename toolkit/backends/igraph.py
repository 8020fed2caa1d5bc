"""igraph, in and out."""

from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from toolkit._util.arrays import Ints
from toolkit.convert.attributes import labelled_columns, take_labels
from toolkit.convert.graphs import ensure_graph
from toolkit.convert.memberships import Memberships
from toolkit.core.graph import Graph
from toolkit.core.labels import label_index
from toolkit.core.source import Source
from toolkit.protocol import GraphLike, PartitionLike


def load(graph: Any) -> Source:
    ends = np.fromiter(chain.from_iterable(graph.get_edgelist()), np.int32, 2 * graph.ecount())
    node_data = {name: graph.vs[name] for name in graph.vs.attributes()}
    labels, notes = take_labels(node_data, np.arange(graph.vcount()))
    edge_data = {name: partial(_weights, graph, name) for name in graph.es.attributes()}
    return Source(
        labels, ends[0::2], ends[1::2], graph.is_directed(), edge_data, node_data=node_data, notes=notes
    )


def _weights(graph: Any, name: str) -> list[Any]:
    """igraph holds None for a link that leaves an attribute out."""
    return [1 if value is None else value for value in graph.es[name]]


def load_partition(clustering: Any, g: Graph | None) -> Memberships:
    if hasattr(clustering, "as_clustering"):
        clustering = clustering.as_clustering()
    vertices, ids = clustering.graph.vs, np.arange(clustering.graph.vcount())
    labels, _ = take_labels({name: vertices[name] for name in vertices.attributes()}, ids)
    by_id = labels is ids or (g is not None and g.ids.tolist() == labels)
    membership = clustering.membership
    if membership and isinstance(membership[0], list):  # a cover, which lists each vertex's communities
        labels, membership = (
            label_index(labels).repeat(list(map(len, membership))),
            list(chain.from_iterable(membership)),
        )
    return Memberships(labels, membership, by_id)


def to_igraph(g: GraphLike, *, partition: PartitionLike = None, node_data: pd.DataFrame | None = None) -> Any:
    """An `igraph.Graph` with labels in `name`, weights in `weight` and the partition in `community`.

    If the nodes have another attribute called `name`, the labels go in `_label`. Two modes also go in `type`.
    """
    g = ensure_graph(g)
    sources, targets, weights = g.edge_arrays()
    graph = bare_igraph(g.n_nodes, sources, targets, g.directed)
    for name, values in labelled_columns(g, partition, node_data).items():
        graph.vs[str(name)] = values
    if g.two_mode and "type" not in graph.vs.attributes():
        graph.vs["type"] = list(map(bool, g.attributes["mode"]))
    if weights is not None:
        graph.es["weight"] = weights.tolist()
    return graph


def bare_igraph(n: int, sources: Ints, targets: Ints, directed: bool) -> Any:
    """An `igraph.Graph` with no attributes."""
    import igraph

    # igraph reads pairs of Python integers several times faster than an array.
    return igraph.Graph(n, zip(memoryview(sources), memoryview(targets), strict=True), directed)  # type: ignore[arg-type]
