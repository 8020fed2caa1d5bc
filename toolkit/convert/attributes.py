"""What the adapters share: ids and their gaps, names kept in an attribute, and link attributes."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from functools import partial
from itertools import chain
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd

from toolkit._util.arrays import Ints
from toolkit.convert.node_tables import node_columns
from toolkit.core.graph import Graph
from toolkit.core.labels import are_names
from toolkit.protocol import PartitionLike

# Ours, then where igraph and rustworkx keep the labels of a graph from networkx, then the usual one.
LABEL_ATTRIBUTES = ("_label", "_nx_name", "__networkx_node__", "name")
PAYLOAD = "value"
NO_PAYLOAD: Mapping[Hashable, Any] = {}


def closing_gaps(ids: Ints, ends: Ints) -> Ints:
    """Turn link ends into positions among the rising ids, of which removed or hidden nodes leave some out."""
    if not len(ids) or ids[-1] == len(ids) - 1:
        return ends
    positions = np.empty(int(ids[-1]) + 1, np.int32)
    positions[ids] = np.arange(len(ids))
    return positions[ends]


def take_labels(node_data: dict[Any, Any], ids: Ints) -> tuple[Iterable[Hashable], tuple[str, ...]]:
    """Remove and return the attribute that names every node, or else return the ids. Then any note."""
    for name in LABEL_ATTRIBUTES:
        if name in node_data and are_names(node_data[name], or_none=name == "_label"):
            return node_data.pop(name), ()
    unusable = "name" in node_data
    return ids, ("Some names are missing or repeated, so the labels are node ids.",) if unusable else ()


def labelled_columns(
    g: Graph, partition: PartitionLike, node_data: pd.DataFrame | None
) -> dict[Hashable, list[Any]]:
    """The node attributes to export, with the labels in `name`, or in `_label` if that is taken."""
    columns, labels = node_columns(g, partition, node_data), g.node_labels()
    fits_name = columns.get("name", labels) == labels and not g.nodes.hasnans  # None in `name` is a gap
    columns["name" if fits_name else "_label"] = labels
    return columns


def node_records(columns: Mapping[Hashable, list[Any]], n: int) -> list[dict[Hashable, Any]]:
    """A dict of attributes for each node, without its gaps."""
    records: list[dict[Hashable, Any]] = [{} for _ in range(n)]
    for name, values in columns.items():
        for record, value in zip(records, values, strict=True):
            if value is not None:
                record[name] = value
    return records


def node_attributes(records: Collection[Mapping[Any, Any]]) -> dict[Hashable, Any]:
    """The columns of one dict of attributes for each node, with None for a gap."""
    return {name: _column(records, name, None) for name in dict.fromkeys(chain.from_iterable(records))}


def link_attributes(records: Collection[Mapping[Any, Any]]) -> dict[Hashable, Any]:
    """For each key in any link's dict, a function that fetches it as weights: 1 where it is left out."""
    return {name: partial(_column, records, name, 1) for name in dict.fromkeys(chain.from_iterable(records))}


def _column(records: Iterable[Mapping[Any, Any]], name: Hashable, default: object) -> list[Any]:
    return [record.get(name, default) for record in records]


def payload_attributes(payloads: Sequence[Any]) -> dict[Hashable, Any]:
    """Link attributes, where each link carries a dict of them, `NO_PAYLOAD`, or a bare value.

    Bare values are called weight if there is a number among them, and otherwise `PAYLOAD`.
    """
    kinds = set(map(type, payloads))
    bare = {kind for kind in kinds if not issubclass(kind, Mapping)}
    if not bare:
        return link_attributes(payloads)
    name = "weight" if any(issubclass(kind, Number | np.bool_) for kind in bare) else PAYLOAD
    if bare == {type(None)}:
        return link_attributes([x or NO_PAYLOAD for x in payloads])
    if bare == kinds:
        return {name: lambda: payloads}
    return link_attributes([x if isinstance(x, Mapping) else {name: x} for x in payloads])


def value_type(values: list[Any], bits: int = 64) -> type:
    """The type of a typed property that holds all the values but None: bool, int, float, str or object."""
    present = [value for value in values if value is not None]
    kinds = set(map(type, present))
    if kinds == {int} and not -(2 ** (bits - 1)) <= min(present) <= max(present) < 2 ** (bits - 1):
        return object
    return kinds.pop() if len(kinds) == 1 and kinds <= {bool, int, float, str} else object
