"""`as_partition`: every way of writing a partition, matched to a graph by label."""

import os
from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from toolkit._util.wording import counted, some
from toolkit.convert.adapters import PARTITION_TYPES, adapter_for
from toolkit.convert.graphs import as_graph
from toolkit.core.graph import Graph
from toolkit.core.labels import label_index, repeats
from toolkit.core.partition import Partition
from toolkit.core.source import Grouping
from toolkit.errors import InputError, InputTypeError
from toolkit.protocol import GraphLike, PartitionLike


def as_partition(x: PartitionLike, g: GraphLike, *, partial: bool = False) -> Partition:
    """Match a partition to a graph's nodes, by label.

    Args:
        x: A mapping or Series from node to community; a list of groups, or a mapping from a name to a
            list or set of nodes; a table of nodes and communities; a backend's own partition; a node
            attribute's name; or a membership list in the order of `g.nodes`.
        g: The graph.
        partial: Allow nodes without a community, as a known truth may have. The result leaves them out.

    Raises:
        InputError: A node is missing, unknown to the graph, or in two communities.

    Examples:
        >>> import toolkit as tk
        >>> tk.as_partition([{"a", "b"}, {"c"}], {"a": ["b"], "b": ["c"]}).to_series().to_dict()
        {'a': 0, 'b': 0, 'c': 1}
    """
    g = as_graph(g)
    if isinstance(x, Partition):
        if x.nodes is g.nodes:
            return x
        return replace(_matched(Grouping(x.nodes, x.to_series()), g, partial), provenance=x.provenance)
    origin = {"attribute": x} if isinstance(x, str) else {}
    return replace(_matched(take_apart(x, g), g, partial), provenance={"method": "given", **origin})


def take_apart(x: PartitionLike, g: Graph) -> Grouping:
    if adapter := adapter_for(x, PARTITION_TYPES):
        grouping: Grouping = adapter.load_partition(x, g)
        return grouping
    if isinstance(x, str):
        if x not in g.attributes:
            known = f"it has {some(g.attributes, most=10)}" if g.attributes else "it has none"
            raise InputError(
                f"the graph has no node attribute {x!r}; {known}. For a file, use read_partition"
            )
        return Grouping(None, g.attributes[x])
    if isinstance(x, os.PathLike):
        raise InputTypeError(f"{os.fspath(x)} is a file; open it with toolkit.read_partition(path, g)")
    if isinstance(x, pd.DataFrame):
        return _from_table(x)
    if isinstance(x, pd.Series):
        return Grouping(x.index, x)
    if isinstance(x, Mapping):
        # A tuple or frozenset can also be a community's name, if the keys are nodes.
        names_nodes = not g.n_nodes or next(iter(x), None) in g.nodes
        kinds = list | set | np.ndarray | pd.Index | (list if names_nodes else tuple | frozenset)
        if x and all(isinstance(members, kinds) for members in x.values()):
            return _from_groups(x.keys(), x.values())
        return Grouping(x.keys(), x.values())
    if isinstance(getattr(x, "communities", None), list):  # cdlib's NodeClustering
        x = x.communities
    if not isinstance(x, Iterable) or isinstance(x, bytes) or getattr(x, "ndim", 1) == 0:
        raise InputTypeError(
            f"cannot make a partition from {type(x).__name__}; pass a mapping from node to community, "
            "a list of groups, a membership list or a node attribute's name"
        )
    items = x if isinstance(x, np.ndarray | list) else list(x)
    if len(items) and _is_group(items[0]):
        if not all(map(_is_group, items)):
            raise InputTypeError(
                "the partition mixes groups of nodes with single values; use one or the other"
            )
        return _from_groups(range(len(items)), items)
    if isinstance(x, set | frozenset):
        raise InputTypeError("a set has no order, so it cannot be a membership list; pass a list of groups")
    return Grouping(None, items)


def _is_group(item: object) -> bool:
    return isinstance(item, Collection) and not isinstance(item, str | bytes)


def _from_groups(names: Iterable[Hashable], groups: Collection[Any]) -> Grouping:
    sizes = [len(group) for group in groups]
    return Grouping(chain.from_iterable(groups), label_index(names).repeat(sizes))


def _from_table(table: pd.DataFrame) -> Grouping:
    if "community" in table.columns:
        if "node" in table.columns or table.shape[1] != 2 or table.index.name == "node":
            return Grouping(table.get("node", table.index), table["community"])
        return Grouping(table.drop(columns="community").iloc[:, 0], table["community"])
    if table.shape[1] == 1:
        return Grouping(table.index, table.iloc[:, 0])
    raise InputError(
        "a partition table needs the columns 'node' and 'community'; or pass table.set_index(NODE)[COMMUNITY]"
    )


def _matched(grouping: Grouping, g: Graph, partial: bool) -> Partition:
    communities = label_index(grouping.communities)
    nodes = g.nodes
    if grouping.nodes is not None:
        rows = _rows_of(
            g.ids if grouping.by_id else g.nodes, label_index(grouping.nodes), communities, partial
        )
        if (rows < 0).any():
            nodes, rows = nodes[rows >= 0], rows[rows >= 0]
        communities = communities.take(rows)
    elif len(communities) != g.n_nodes:
        raise InputError(
            f"the membership list has {counted(len(communities), 'entry', 'entries')} for "
            f"{counted(g.n_nodes, 'node')}; give one per node, or a mapping from node to community"
        )
    if partial and communities.hasnans:
        nodes, communities = nodes[communities.notna()], communities.dropna()
    return Partition.of(nodes, communities)


def _rows_of(nodes: pd.Index, listed: pd.Index, communities: pd.Index, partial: bool) -> Any:
    """For each node, the row that lists it, or -1."""
    try:
        at = nodes.get_indexer(listed)
    except TypeError as error:
        raise InputTypeError(f"the partition's nodes must be hashable labels: {error}") from None
    if (at < 0).any():
        unknown = listed[at < 0].unique()
        retyped = set(map(str, unknown[:5])) & set(map(str, nodes))
        hint = "; the graph has such labels with another type (text is not a number)" if retyped else ""
        raise InputError(f"the partition names nodes that are not in the graph: {some(unknown)}{hint}")
    rows = np.full(len(nodes), -1)
    rows[at] = np.arange(len(at))
    if np.count_nonzero(rows >= 0) < len(at):
        distinct = pd.DataFrame({"at": at, "community": communities}).drop_duplicates()
        if len(torn := repeats(nodes.take(distinct["at"].to_numpy()))):
            raise InputError(f"these nodes are in more than one community: {some(torn)}")
    if not partial and (rows < 0).any():
        raise InputError(f"the partition gives no community to {some(nodes[rows < 0])}; every node needs one")
    return rows
