"""A plain list of links: `(source, target)` or `(source, target, weight)`, and `(node,)` for an isolate."""

from collections.abc import Collection
from itertools import chain
from numbers import Real
from typing import Any

import numpy as np

from toolkit.convert.attributes import NO_PAYLOAD, PAYLOAD, payload_attributes
from toolkit.core.labels import factorize, in_id_order
from toolkit.core.source import Source
from toolkit.errors import InputError, InputTypeError

_SHAPE = "a link is a tuple (source, target) or (source, target, weight)"


def load(rows: Collection[Any]) -> Source:
    kinds = set(map(type, rows))
    if not all(issubclass(kind, tuple | list) for kind in kinds):
        stray = next(row for row in rows if not isinstance(row, tuple | list))
        raise InputTypeError(f"cannot make a graph from a list that holds {stray!r:.60}; {_SHAPE}")
    sizes = np.fromiter(map(len, rows), np.int64, len(rows))
    cells = np.fromiter(chain.from_iterable(rows), object, sizes.sum())
    if kinds == {list} and (sizes == len(rows)).all() and all(isinstance(cell, Real) for cell in cells):
        raise InputError(
            f"a square list of lists may be a matrix; pass numpy.array(rows) if so, or else {_SHAPE}"
        )
    if len(wrong := np.flatnonzero((sizes < 1) | (sizes > 3))):
        raise InputError(f"item {wrong[0]} of the list has {sizes[wrong[0]]} values; {_SHAPE}")
    thirds = sizes.cumsum()[sizes == 3] - 1
    names = np.delete(cells, thirds)
    codes, labels = factorize(names)
    if (codes < 0).any():
        raise InputError("a link's end is missing (None or NaN); give every node a name")
    if (sizes > 1).all():  # nodes listed alone state their own order
        labels, codes = in_id_order(labels, codes)
    ends = np.minimum(sizes, 2).cumsum()[sizes > 1]
    payloads = np.full(len(ends), NO_PAYLOAD)
    payloads[sizes[sizes > 1] == 3] = cells[thirds]
    edge_data = payload_attributes(payloads.tolist()) if len(thirds) else {}
    return Source(labels, codes[ends - 2], codes[ends - 1], None, edge_data, PAYLOAD, "table")
