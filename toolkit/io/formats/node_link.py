"""Node-link JSON, as networkx and d3 save it. Values keep the types that JSON gives them."""

import json
from collections.abc import Hashable, Iterator
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from toolkit._util.arrays import Ints
from toolkit.core.labels import are_names, label_index, node_index
from toolkit.errors import InputError
from toolkit.io.files import utf8
from toolkit.io.formats.node_declarations import IDS_AS_LABELS, check_cell_count, name_keys, stray_end
from toolkit.io.options import Options, Parsed

_Record = dict[str, Any]


def read(data: bytes, options: Options) -> Parsed:
    text = utf8(data, options.encoding)
    try:
        return _graph(json.loads(text), len(text))
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not valid JSON: {error}") from None


def _graph(document: Any, file_size: int) -> Parsed:
    parts = document if isinstance(document, dict) else {}
    nodes, links = parts.get("nodes"), parts.get("links", parts.get("edges"))
    if not (isinstance(nodes, list) and isinstance(links, list) and set(map(type, links)) <= {dict}):
        raise InputError(
            'node-link JSON has a list "nodes", and a list "links" or "edges" of objects with a "source" and '
            'a "target"; save the graph with networkx\'s node_link_data'
        )
    if not isinstance(directed := parts.get("directed"), bool | None):
        raise InputError(f'"directed" is {directed!r:.40}; make it true or false')
    nodes = [node if isinstance(node, dict) else {"id": node} for node in nodes]
    keys = dict.fromkeys(chain.from_iterable(nodes))
    key = "id" if "id" in keys else None
    if key:  # a node that is listed twice, identically, is one node
        latest = {_hashable(node.get(key)): node for node in nodes}
        nodes = list(latest.values()) if all(latest[_hashable(n.get(key))] == n for n in nodes) else nodes
    check_cell_count(len(nodes) * len(keys), file_size)
    columns = {name: [node.get(name) for node in nodes] for name in keys}
    if key and None in columns[key]:
        raise InputError(f"node number {columns[key].index(None) + 1} has no id")

    ids = node_index(map(_hashable, columns.pop(key))) if key else pd.RangeIndex(len(nodes))
    candidates = name_keys(columns)
    usable = [name for name in candidates if "" not in columns[name] and are_names(columns[name])]
    labels = label_index(columns.pop(usable[0])) if usable else ids
    sources, targets = _ends(links, ids, labels)

    attributes = [
        name for name in dict.fromkeys(chain.from_iterable(links)) if name not in ("source", "target", "key")
    ]
    edge_data = {name: partial(_link_values, links, name) for name in attributes}
    return Parsed(
        labels,
        sources,
        targets,
        directed,
        edge_data,
        own_weight="value",
        listing="table" if directed is None else "links",
        node_data={name: _column(values) for name, values in columns.items()},
        notes=(IDS_AS_LABELS,) if candidates and not usable else (),
        ids=ids,
    )


def _hashable(id: Any) -> Hashable:
    """networkx saves a tuple as a list, and d3 puts a node's object in the place of its id."""
    if isinstance(id, dict):
        return _hashable(id.get("id", id.get("index")))
    return tuple(map(_hashable, id)) if isinstance(id, list) else id


def _ends(links: list[_Record], ids: pd.Index, labels: pd.Index) -> list[Ints]:
    """Sources and targets, by the first way of calling the nodes that fits them all."""
    ends = [link.get(role) for role in ("source", "target") for link in links]
    names = label_index(ends if {list, dict}.isdisjoint(map(type, ends)) else map(_hashable, ends))
    misses = []
    for positions in _lookups(names, ids, labels):
        if (positions >= 0).all():
            return np.split(positions, 2)
        misses.append(np.flatnonzero(positions < 0))
    at = int(min(misses, key=len)[0])
    raise stray_end(at % len(links), "source" if at < len(links) else "target", ends[at])


def _lookups(ends: pd.Index, ids: pd.Index, labels: pd.Index) -> Iterator[Ints]:
    """By id, by name, by id as JavaScript compares `1` with `"1"`, and by position if no id could be one."""
    yield ids.get_indexer(ends)
    yield labels.get_indexer(ends)
    if (texts := label_index(map(str, ids))).is_unique:
        yield texts.get_indexer(label_index(map(str, ends)))
    if ids.dtype.kind != "i" or (ids >= len(ids)).all():
        yield pd.RangeIndex(len(ids)).get_indexer(ends)


def _link_values(links: list[_Record], name: str) -> list[Any]:
    return [link.get(name, 1) for link in links]


def _column(values: list[Any]) -> Any:
    """Whole numbers and flags keep their kind in spite of gaps."""
    column = pd.Series(values, dtype=object)
    if None in values and pd.api.types.infer_dtype(column) in ("integer", "boolean"):
        return column.convert_dtypes().array
    return column.infer_objects().array
