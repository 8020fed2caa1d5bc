"""What the size and the shape of a node stand for."""

from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from toolkit._util.arrays import Floats, Ints
from toolkit._util.checks import check_choice
from toolkit._util.wording import some
from toolkit.core.graph import Graph
from toolkit.core.labels import label_index
from toolkit.errors import InputError, InputTypeError
from toolkit.holes.spanners import brokers
from toolkit.plot.drawing import canvas
from toolkit.plot.drawing.colors import SHAPES
from toolkit.plot.drawing.groups import Groups
from toolkit.protocol import PartitionLike


class Sizes(NamedTuple):
    """Each node's area from 0 to 1, and the caption's sentence on it."""

    shares: Floats
    note: str

    @classmethod
    def of(cls, g: Graph, size: Any, p: PartitionLike, seed: int) -> "Sizes":
        """By degree, a node attribute, a column of `brokers`, or numbers by node."""
        if size is None or (isinstance(size, str) and size == "degree" and size not in g.attributes):
            degree = g.links.undirected.degrees[0]
            note = f"Larger nodes have {'a higher total weight' if g.weighted else 'more ties'}."
            return cls(_shares(degree), note if len(np.unique(degree)) > 1 else "")
        name, values = _numbers_by_node(g, size, p, seed)
        known = values[np.isfinite(values)]
        if not len(known):
            raise InputError(f"size has no number for any node, such as {some(g.nodes, most=3)}")
        note = f"Size shows {name}, from {canvas.number(known.min())} to {canvas.number(known.max())}"
        if gaps := len(values) - len(known):
            note += f"; the {gaps:,} with none are smallest"
        return cls(_shares(values), f"{note}.")


def _shares(values: Floats) -> Floats:
    known = np.isfinite(values)
    above = np.where(known, values - values[known].min(initial=0), 0)
    return np.asarray(above / (above.max(initial=0) or 1))


def _numbers_by_node(g: Graph, size: Any, p: PartitionLike, seed: int) -> tuple[str, Floats]:
    if isinstance(size, Hashable) and size in g.attributes:
        size = g.node_data[size]
    elif isinstance(size, str):
        measures = brokers(g, p, seed=seed).select_dtypes("number")
        check_choice("size", size, [*measures, *map(str, g.node_data.select_dtypes("number"))])
        size = measures[size]
    elif isinstance(size, Mapping):
        size = pd.Series(list(size.values()), label_index(size))
    if not isinstance(size, pd.Series):
        raise InputTypeError(
            f"size must be a measure, an attribute or numbers by node, not a {type(size).__name__}"
        )
    try:
        values = np.append(size.to_numpy(np.float64, na_value=np.nan), np.nan)[
            size.index.get_indexer(g.nodes)
        ]
    except (TypeError, ValueError, pd.errors.InvalidIndexError):
        raise InputError("size must give each node one number") from None
    return "a given value" if size.name is None else canvas.short_label(size.name), g.numbered(values)


class Shapes(NamedTuple):
    """Each node's position in `SHAPES`, and their legend."""

    codes: Ints
    keys: list[canvas.Key]

    @classmethod
    def of(cls, g: Graph, shape: PartitionLike) -> "Shapes":
        """By a node attribute or any other partition. The commonest value is the circle."""
        kinds = Groups.of(g, shape)
        order = np.argsort(-kinds.sizes, kind="stable")[: np.count_nonzero(kinds.sizes)]
        if len(order) > len(SHAPES):
            raise InputError(
                f"shape has {len(order):,} values, and only {len(SHAPES)} shapes can be told apart"
            )
        title = f"{kinds.title} " if "attribute" in kinds.p.provenance else ""
        keys: list[canvas.Key] = [
            (
                canvas.dot(canvas.MUTED, marker),
                f"{title}{'unknown' if c == kinds.none else kinds.name(c)} ({kinds.sizes[c]:,})",
            )
            for c, marker in zip(order, SHAPES, strict=False)
        ]
        return cls(pd.Index(order).get_indexer(pd.Index(kinds.codes)), keys)
