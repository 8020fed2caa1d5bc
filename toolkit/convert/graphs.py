"""`as_graph`: every way of holding a graph."""

import os
from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import Any

import pandas as pd

from toolkit._util.checks import check_flag
from toolkit._util.progress import log
from toolkit.convert.adapters import GRAPH_TYPES, adapter_for
from toolkit.core.building import build_graph, check_options
from toolkit.core.graph import Graph
from toolkit.core.partition import Partition
from toolkit.core.source import Source
from toolkit.core.weights import Weight
from toolkit.errors import InputTypeError
from toolkit.protocol import GraphLike, GraphProtocol


def as_graph(
    x: GraphLike,
    directed: bool | None = None,
    weight: Weight = None,
    parallel: str = "merge",
    *,
    labels: Iterable[Hashable] | str | None = None,
    nodes: pd.DataFrame | None = None,
    two_mode: bool | None = None,
) -> Graph:
    """Settle a graph's direction, weights and repeats, once. The source is copied and never changed.

    Args:
        x: A graph of any backend, or any object with the members of `GraphProtocol`.
        directed: By default the source's own direction, or undirected if it has none. False folds
            opposite arcs into one link. True makes an undirected graph's link two opposite arcs.
        weight: By default the weights that the source declares, unless all are 1: a matrix's entries, a
            dict's values, a tuple's third number, or an attribute called weight. A name takes that link
            attribute, True also takes a table's only likely column, and False drops the weights.
        parallel: Unweighted repeats are one link ("merge"), or one link weighted by their number
            ("count"). Weighted repeats always add up.
        labels: Labels for a source that has only positions, or the node attribute that holds them.
        nodes: A table with a row per node, matched by its index or by the column that names the nodes.
            It gives node attributes and isolates, and names to a bare matrix.
        two_mode: True reads a table's first column, a matrix's rows or a dict's keys as one kind of node,
            and the rest as another. A graph object needs the node attribute `bipartite` or `type`.
            False makes a two-mode graph an ordinary undirected one.

    Examples:
        >>> import toolkit as tk
        >>> tk.as_graph({"a": {"b": 3, "c": 1}, "d": {}})
        Graph: 4 nodes, 2 links, undirected, weighted, 1 isolate
        >>> tk.as_graph([(1, 1), (2, 1)], two_mode=True).nodes.tolist()
        ['source:1', 'source:2', 'target:1']
    """
    check_options(directed, weight, parallel, two_mode)
    if not isinstance(x, Graph):
        return build_graph(
            _load(x, two_mode), directed, weight, parallel, labels, two_mode=two_mode, nodes=nodes
        )
    weight = x.weighted if weight is None else weight
    same_links = (
        directed in (None, x.directed) and weight is x.weighted and (parallel == "merge" or x.weighted)
    )
    if same_links and labels is None and nodes is None and two_mode in (None, x.two_mode):
        return x
    source = replace(
        _from_protocol(x),
        node_data=x.attributes,
        notes=x.notes,
        ids=None if x.ids.equals(x.nodes) else x.ids,
        modes=x.attributes["mode"] if x.two_mode else None,
    )
    return build_graph(source, directed, weight, parallel, labels, two_mode=two_mode, nodes=nodes)


def ensure_graph(x: GraphLike, **options: Any) -> Graph:
    """`as_graph` for a function's argument. The caller never sees the new graph, so its notes are logged."""
    if isinstance(x, Graph):
        return as_graph(x, **options) if options else x
    g = as_graph(x, **options)
    for note in g.notes:
        log.warning(note)
    return g


def _load(x: GraphLike, two_mode: bool | None) -> Source:
    if isinstance(x, type):
        raise InputTypeError(f"{x.__name__} is a class; pass an instance of it")
    if hasattr(x, "edge_arrays") and isinstance(x, GraphProtocol):
        return _from_protocol(x)
    if adapter := adapter_for(x, GRAPH_TYPES):
        load = adapter.load_two_mode if two_mode and hasattr(adapter, "load_two_mode") else adapter.load
        source: Source = load(x)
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
