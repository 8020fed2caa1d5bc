"""Plain dicts, in and out: each node maps to a list or set of neighbours, or to a dict of weights."""

from collections.abc import Collection, Hashable, Mapping
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from toolkit.convert.attributes import NO_PAYLOAD, PAYLOAD, payload_attributes
from toolkit.convert.graphs import as_graph, ensure_graph
from toolkit.core.source import Source
from toolkit.errors import InputError, InputTypeError
from toolkit.protocol import GraphLike


class _Positions(dict[Hashable, int]):
    """Gives a neighbour that is not a key the next position."""

    def __missing__(self, label: Hashable) -> int:
        position = self[label] = len(self)
        return position


def load(adjacency: Mapping[Hashable, Any]) -> Source:
    rows = list(adjacency.values())
    if pd.Series in set(map(type, rows)):  # of weights, by neighbour
        rows = [row.to_dict() if isinstance(row, pd.Series) else row for row in rows]
    kinds = set(map(type, rows))
    for kind in kinds:
        if not issubclass(kind, Collection) or issubclass(kind, str | bytes):
            node = next(node for node, row in adjacency.items() if type(row) is kind)
            raise InputTypeError(
                f"node {node!r} maps to {adjacency[node]!r}; it must map to a list, set or dict of neighbours"
            )
    if {"source", "target"} <= adjacency.keys() and len(rows) < 10 and not _lists_its_keys(adjacency):
        raise InputError(
            "this dict looks like the columns of a table of links; pass pandas.DataFrame(columns)"
        )
    positions = _Positions(zip(adjacency, range(len(rows)), strict=True))
    sizes = np.fromiter(map(len, rows), np.int64, len(rows))
    try:
        targets = np.fromiter(map(positions.__getitem__, chain.from_iterable(rows)), np.int32, sizes.sum())
    except TypeError as error:
        raise InputTypeError(f"neighbours must be hashable labels: {error}") from None
    labels = list(positions)
    _refuse_weight_pairs(labels[len(rows) :], adjacency)
    sources = np.repeat(np.arange(len(rows), dtype=np.int32), sizes)
    edge_data = _edge_data(rows) if any(issubclass(kind, Mapping) for kind in kinds) else {}
    return Source(labels, sources, targets, None, edge_data, PAYLOAD, "adjacency")


def _lists_its_keys(adjacency: Mapping[Hashable, Any]) -> bool:
    return any(isinstance(node, str) and node in adjacency for row in adjacency.values() for node in row)


def _refuse_weight_pairs(newcomers: list[Hashable], adjacency: Mapping[Hashable, Any]) -> None:
    """`{"a": [("b", 3)]}` would make a node of the pair, which nobody means if no key is a tuple."""
    pairs = [label for label in newcomers if isinstance(label, tuple) and len(label) == 2]
    looks_weighted = pairs and len(pairs) == len(newcomers) and any(pair[0] in adjacency for pair in pairs)
    if looks_weighted and not any(isinstance(node, tuple) for node in adjacency):
        raise InputError(
            f"the neighbour {pairs[0]!r} looks like a node with a weight; "
            "write {node: {neighbour: weight}}, or make the tuple a key if it is a node"
        )


def _edge_data(rows: list[Any]) -> dict[Hashable, Any]:
    """A neighbour's value is its weight, or a dict of attributes as networkx writes them."""
    values = (row.values() if isinstance(row, Mapping) else [NO_PAYLOAD] * len(row) for row in rows)
    return payload_attributes(list(chain.from_iterable(values)))


def to_dict(g: GraphLike) -> dict[Hashable, Any]:
    """Each node's list of neighbours, or dict of weights. An undirected tie is listed from both ends.

    A dict has no direction of its own, so read a directed one back with `directed=True`.
    """
    g = ensure_graph(g)
    arcs = as_graph(g, directed=True).links
    labels = np.fromiter(g.nodes.take(g.positions), object, g.n_nodes)
    neighbours = labels[arcs.targets].tolist()
    bounds = np.searchsorted(arcs.sources, np.arange(g.n_nodes + 1)).tolist()
    rows = {labels[v]: slice(bounds[v], bounds[v + 1]) for v in g.numbers.tolist()}
    if arcs.weights is None:
        return {label: neighbours[row] for label, row in rows.items()}
    weights = arcs.weights.tolist()
    return {label: dict(zip(neighbours[row], weights[row], strict=True)) for label, row in rows.items()}
