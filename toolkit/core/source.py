"""What an adapter or a file reader hands over: nodes and rows, with nothing settled yet."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from toolkit._util.arrays import Flags, Ints, inverse
from toolkit._util.wording import counted
from toolkit.core.labels import label_index
from toolkit.core.weights import Weight, weight_attribute
from toolkit.errors import InputError, InputTypeError


@dataclass(frozen=True)
class Source:
    """The graph protocol, plus what it leaves out: attributes, and how the source lists a tie.

    Attributes:
        labels: The distinct node labels.
        sources: Each row's first node, as a position in `labels`.
        targets: Each row's second node.
        directed: The source's own direction, or None if it has none.
        edge_data: For each link attribute, a function that fetches it, so that only the weight is read.
            It gives 1 for a link that leaves the attribute out, and NaN for an empty cell.
        own_weight: The attribute that `weight=True` falls back on if none is declared.
        listing: How an undirected tie may be listed. "links": once, so a second row is a repeat.
            "table": once, or from both ends if every row is. "adjacency": from either end or both.
            "matrix": rows are the cells, and symmetry decides the direction.
        node_data: Node attributes, each in the order of `labels`. The graph keeps them, so pass copies.
        notes: Anything that the graph's summary should say about the reading.
        two_way: The undirected rows of a source that also has arcs.
        ids: What the source itself calls the nodes, if `labels` are their names.
        declared_weight: The attribute that is used by default, if it is not the one called weight.
            False if there is none, whatever the attributes are called.
        modes: Each node's mode, 0 or 1, if the source has two.
    """

    labels: Iterable[Hashable]
    sources: ArrayLike
    targets: ArrayLike
    directed: bool | None
    edge_data: Mapping[Any, Callable[[], Any]] = field(default_factory=dict)
    own_weight: Hashable | None = None
    listing: Literal["links", "table", "adjacency", "matrix"] = "links"
    node_data: Mapping[Any, Any] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    two_way: Flags | None = None
    ids: pd.Index | None = None
    declared_weight: Hashable | None = None
    modes: ArrayLike | None = None

    def weight_name(self, weight: Weight) -> Hashable | None:
        """The link attribute that a `weight` argument means, if any."""
        declared = next(iter(self.edge_data)) if self.listing == "matrix" else self.declared_weight
        return weight_attribute(weight, self.edge_data, declared, self.own_weight)

    def ends(self, n: int) -> tuple[Ints, Ints]:
        """The sources and targets, checked to be positions among n nodes."""
        sources, targets = _positions(self.sources, n), _positions(self.targets, n)
        if len(sources) != len(targets):
            raise InputError(f"there are {len(sources):,} link sources but {len(targets):,} targets")
        return sources, targets

    def reordered(self, order: Ints) -> Self:
        """The same graph with its nodes in another order."""
        places, (sources, targets) = inverse(order), self.ends(len(order))
        return replace(
            self,
            labels=label_index(self.labels)[order],
            sources=places[sources],
            targets=places[targets],
            node_data={
                name: pd.Series(x).take(order).reset_index(drop=True) for name, x in self.node_data.items()
            },
            ids=None if self.ids is None else self.ids[order],
            modes=None if self.modes is None else np.asarray(self.modes)[order],
        )


def _positions(ends: ArrayLike, n: int) -> Ints:
    try:
        array = np.asarray(ends)
    except ValueError:  # ragged
        array = np.asarray(ends, object)
    if array.size == 0:
        return np.empty(0, np.int32)
    if array.ndim != 1 or array.dtype.kind not in "iu":
        raise InputTypeError("link ends must be flat arrays of whole numbers: positions in node_labels()")
    if array.min() < 0 or array.max() >= n:
        stray = array[(array < 0) | (array >= n)][0]
        raise InputError(f"a link ends at position {stray}, but the graph has {counted(n, 'node')}")
    return array
