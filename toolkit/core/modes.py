"""Two-mode graphs: which mode each node is in, and labels that keep the modes apart."""

from dataclasses import replace
from typing import TypeVar

import numpy as np
import pandas as pd

from toolkit._util.arrays import Ints
from toolkit.core.graph import Graph
from toolkit.core.labels import in_id_order, label_index, node_index, zeros_and_ones
from toolkit.core.source import Source
from toolkit.errors import InputError

_S = TypeVar("_S", bound=Source)

MODE_ATTRIBUTES = ("mode", "bipartite", "type")
"""Where a node's mode is kept: by us, by networkx and by igraph."""


def require_one_mode(g: Graph, what: str) -> None:
    """Refuse a two-mode graph, where no node has a tie to a peer and there are no triangles."""
    if g.two_mode:
        raise InputError(
            f"a two-mode graph has no ties within a mode, so {what} would mean nothing on it",
            "use toolkit.project(g), which links the nodes of one mode by what they share",
        )


def labels_apart(
    first: pd.Index, second: pd.Index, names: tuple[object, object] = ("row", "column")
) -> tuple[pd.Index, Ints]:
    """The labels of two modes end to end, and each one's mode. If they share one, all get a prefix.

    Examples:
        >>> labels_apart(pd.Index([1, 2]), pd.Index([1]), ("person", "board"))[0].tolist()
        ['person:1', 'person:2', 'board:1']
    """
    first, second = node_index(first), node_index(second)
    if (first.get_indexer(second) >= 0).any():
        prefixes = names if str(names[0]) != str(names[1]) else ("row", "column")
        first, second = (
            f"{prefix}:" + (labels.map(str) if labels.dtype == object else labels).astype("string[pyarrow]")
            for prefix, labels in zip(prefixes, (first, second), strict=True)
        )
    both = first.append(second) if first.dtype == second.dtype != object else [*first, *second]
    return label_index(both), np.repeat([0, 1], [len(first), len(second)])


def split_modes(source: _S, names: tuple[object, object] = ("source", "target")) -> _S:
    """Make a list of links two-mode: first ends and isolates are mode 0, and second ends mode 1."""
    labels = node_index(source.labels)
    sources, targets = source.ends(len(labels))
    in_second = np.bincount(targets, minlength=len(labels)) > 0
    in_first = (np.bincount(sources, minlength=len(labels)) > 0) | ~in_second
    if not (in_first & in_second).any():
        return replace(source, modes=in_second.astype(np.int64))
    first, sources = in_id_order(labels[in_first], (in_first.cumsum() - 1)[sources])
    second, targets = in_id_order(labels[in_second], (in_second.cumsum() - 1)[targets])
    labels, modes = labels_apart(first, second, names)
    return replace(source, labels=labels, sources=sources, targets=len(first) + targets, modes=modes)


def with_modes(source: Source) -> Source:
    """Find the modes of a source that does not declare them: in a node attribute, or from its links' ends."""
    for name in MODE_ATTRIBUTES:
        if (modes := zeros_and_ones(source.node_data.get(name))) is not None:
            return replace(source, modes=modes)
    lists_links = source.listing in ("table", "adjacency") and not source.node_data
    if lists_links or (source.directed and not np.isin(source.sources, source.targets).any()):
        return split_modes(source)
    raise InputError(
        "cannot tell the graph's two modes apart", "give every node an attribute 'bipartite' that is 0 or 1"
    )
