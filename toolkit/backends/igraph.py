"""igraph, in and out."""

from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from toolkit._util.arrays import Ints
from toolkit.backends._attributes import labelled_columns, take_labels
from toolkit.convert.graphs import as_graph
from toolkit.core.graph import Graph
from toolkit.core.source import Grouping, Source
from toolkit.protocol import GraphLike, PartitionLike


def load(graph: Any) -> Source:
    ends = np.fromiter(chain.from_iterable(graph.get_edgelist()), np.int32, 2 * graph.ecount())
    node_data = {name: graph.vs[name] for name in graph.vs.attributes()}
    labels, notes = take_labels(node_data, np.arange(graph.vcount()))
    edge_data = {name: partial(graph.es.get_attribute_values, name) for name in graph.es.attributes()}
    return Source(
        labels, ends[0::2], ends[1::2], graph.is_directed(), edge_data, node_data=node_data, notes=notes
    )


def load_partition(clustering: Any, g: Graph) -> Grouping:
    if hasattr(clustering, "as_clustering"):
        clustering = clustering.as_clustering()
    vertices, ids = clustering.graph.vs, np.arange(clustering.graph.vcount())
    labels, _ = take_labels({name: vertices[name] for name in vertices.attributes()}, ids)
    return Grouping(labels, clustering.membership, by_id=labels is ids or g.ids.tolist() == labels)


def to_igraph(g: GraphLike, *, partition: PartitionLike = None, node_data: pd.DataFrame | None = None) -> Any:
    """An `igraph.Graph` with labels in `name`, weights in `weight` and the partition in `community`.

    If the nodes have another attribute called `name`, the labels go in `_label`.
    """
    g = as_graph(g)
    sources, targets, weights = g.edge_arrays()
    graph = bare_igraph(g.n_nodes, sources, targets, g.directed)
    for name, values in labelled_columns(g, partition, node_data).items():
        graph.vs[str(name)] = values
    if weights is not None:
        graph.es["weight"] = weights.tolist()
    return graph


def bare_igraph(n: int, sources: Ints, targets: Ints, directed: bool) -> Any:
    """An `igraph.Graph` with no attributes."""
    import igraph

    # igraph reads pairs of Python integers several times faster than an array.
    return igraph.Graph(n, zip(memoryview(sources), memoryview(targets), strict=True), directed)  # type: ignore[arg-type]
