"""`as_graph`: every way of holding a graph."""

import os
from collections.abc import Hashable, Iterable
from dataclasses import replace

from toolkit._util.checks import check_flag
from toolkit.convert.adapters import GRAPH_TYPES, adapter_for
from toolkit.core.building import build_graph, check_options
from toolkit.core.graph import Graph
from toolkit.core.partition import Partition
from toolkit.core.source import Source, Weight
from toolkit.errors import InputTypeError
from toolkit.protocol import GraphLike, GraphProtocol


def as_graph(
    x: GraphLike,
    directed: bool | None = None,
    weight: Weight = None,
    parallel: str = "merge",
    *,
    labels: Iterable[Hashable] | str | None = None,
) -> Graph:
    """Settle a graph's direction, weights and repeats, once. The source is copied and never changed.

    Args:
        x: A graph of any backend, or any object with the members of `GraphProtocol`.
        directed: By default the source's own direction, or undirected if it has none. False folds
            opposite arcs into one link. True makes an undirected graph's link two opposite arcs.
        weight: A link attribute's name, or True for the source's own weights. By default weights are
            not used, except that a `Graph` keeps those it has; False drops them.
        parallel: Unweighted repeats are one link ("merge"), or one link weighted by their number
            ("count"). Weighted repeats always add up.
        labels: Labels for a source that has only positions, or the node attribute that holds them.

    Examples:
        >>> import toolkit as tk
        >>> tk.as_graph({"a": {"b": 3, "c": 1}, "d": {}}, weight=True)
        Graph: 4 nodes, 2 links, undirected, weighted, 1 isolate
    """
    if not isinstance(x, Graph):
        return build_graph(_load(x), directed, weight, parallel, labels)
    check_options(directed, weight, parallel)
    weight = x.weighted if weight is None else weight
    unchanged = directed in (None, x.directed) and weight is x.weighted and labels is None
    if unchanged and (parallel == "merge" or x.weighted):
        return x
    source = replace(_from_protocol(x), node_data=x.attributes)
    g = build_graph(source, directed, weight, parallel, labels)
    return replace(g, ids=x.ids, notes=x.notes + g.notes)


def _load(x: GraphLike) -> Source:
    if isinstance(x, type):
        raise InputTypeError(f"{x.__name__} is a class; pass an instance of it")
    if hasattr(x, "edge_arrays") and isinstance(x, GraphProtocol):
        return _from_protocol(x)
    if adapter := adapter_for(x, GRAPH_TYPES):
        source: Source = adapter.load(x)
        return source
    if isinstance(x, str | os.PathLike):
        raise InputTypeError(f"{str(x)!r} is not a graph; open a file with toolkit.read(path)")
    if isinstance(x, Partition):
        raise InputTypeError("a partition stands where a graph should; most calls take (graph, partition)")
    lacking = [name for name in ("directed", "node_labels", "edge_arrays") if not hasattr(x, name)]
    raise InputTypeError(
        f"cannot make a graph from {type(x).__name__}: it belongs to no known backend, "
        f"and lacks {', '.join(lacking)} of GraphProtocol"
    )


def _from_protocol(x: GraphProtocol | Graph) -> Source:
    check_flag("the graph's `directed` attribute", x.directed)
    arrays = x.edge_arrays()
    if not isinstance(arrays, tuple | list) or len(arrays) != 3:
        raise InputTypeError("edge_arrays() must return three things: sources, targets, and weights or None")
    sources, targets, weights = arrays
    edge_data = {} if weights is None else {"weight": lambda: weights}
    return Source(x.node_labels(), sources, targets, bool(x.directed), edge_data)
