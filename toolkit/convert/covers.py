"""`as_cover`: every way of writing communities that may overlap."""

import re
import sys
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from toolkit._util.checks import check_flag
from toolkit.convert.graphs import ensure_graph
from toolkit.convert.memberships import Memberships, check_spelling, is_group, memberships_of
from toolkit.convert.partitions import as_partition
from toolkit.core.cover import Cover
from toolkit.core.graph import Graph
from toolkit.core.headings import COMMUNITY, NODE, find
from toolkit.core.labels import hashable_index, label_index
from toolkit.core.partition import Partition
from toolkit.protocol import GraphLike, PartitionLike


def as_cover(
    x: PartitionLike, g: GraphLike = None, *, partial: bool = False, exact_names: bool = False
) -> Cover:
    """Make a cover, in which a node is in any number of communities.

    Args:
        x: A list of groups; a mapping from a name to a group; a table with a row for each `node` and
            `community`; a Series, mapping or node attribute that lists each node's communities; a matrix
            of 0 and 1, nodes by communities; igraph's or cdlib's cover; or any partition.
        g: The graph, whose order of nodes the cover takes. Some of its nodes may be in no community.
        partial: Leave out members that are not in the graph, which are otherwise an error.
        exact_names: Keep `Sales` and `SALES` as two communities. By default they are taken for a slip.

    Examples:
        >>> import toolkit as tk
        >>> tk.as_cover([{"a", "b"}, {"b", "c"}], {"a": ["b"], "b": ["c"]}).to_series().to_dict()
        {'a': (0,), 'b': (0, 1), 'c': (1,)}
    """
    check_flag("partial", partial)
    check_flag("exact_names", exact_names)
    g = None if g is None else ensure_graph(g)
    if isinstance(x, Cover) and (g is None or x.nodes is g.nodes):
        return x
    memberships = _memberships(x, g)
    if g is None:
        nodes, at, communities = memberships.on_own_nodes()
    else:
        nodes, (at, communities) = g.nodes, memberships.in_order_of(g.nodes).positions(g, partial, "cover")
    cover = Cover.of(nodes, at[communities.notna()], communities.dropna(), method="given")
    if isinstance(x, Cover | Partition):
        return replace(cover, provenance=x.provenance)
    if not exact_names:
        check_spelling(cover.names)
    return cover


def is_cover(x: object) -> bool:
    """Whether x is a cover by its type: ours, igraph's, or a result of cdlib that may overlap."""
    if isinstance(groups := getattr(x, "communities", None), list):
        return bool(getattr(x, "overlap", False)) or sum(map(len, groups)) > len(set().union(*groups))
    return isinstance(x, (Cover, getattr(sys.modules.get("igraph"), "VertexCover", Cover)))


def as_partition_or_cover(x: PartitionLike, g: Graph) -> Partition | Cover:
    """A partition, or a cover if x is one, of the nodes that it shares with a graph."""
    return as_cover(x, g, partial=True) if is_cover(x) else as_partition(x, g, partial=True)


def _memberships(x: PartitionLike, g: Graph | None) -> Memberships:
    """As for a partition, but a node may list its communities. The graph tells which side has the nodes."""
    groups = getattr(x, "communities", x)
    if isinstance(groups, list) and not groups:  # a detector may find none
        return Memberships([], [])
    if (rows := _from_matrix(x, g)) is not None:
        return rows
    if isinstance(x, pd.DataFrame):
        rows = memberships_of(x, g)
        assert rows.nodes is not None
        turned = _known(rows.nodes, g) == 0 < _known(rows.communities, g)
        return Memberships(rows.communities, rows.nodes) if turned else rows
    if isinstance(x, str) and g is not None and x in g.attributes:  # `write` joins names with semicolons
        cells = [re.findall("[^;]+", cell) if isinstance(cell, str) else cell for cell in g.attributes[x]]
        return _by_node(g.nodes, cells)
    if isinstance(x, Mapping | pd.Series):
        keys, values = label_index(x.keys()), [value for _, value in x.items()]
        if any(map(is_group, values)):
            rows = _by_node(keys, values)
            assert rows.nodes is not None
            keyed_by_node = isinstance(x, pd.Series) and x.index.name == "node"
            keyed_by_node |= _known(rows.nodes, g) > _known(rows.communities, g)
            return rows if keyed_by_node else Memberships(rows.communities, rows.nodes)
    return memberships_of(x, g)


def _from_matrix(x: Any, g: Graph | None) -> Memberships | None:
    """The memberships in a matrix of 0 and 1 with a row for each node and a column for each community."""
    if getattr(x, "ndim", 0) != 2 or x.shape[0] <= 2:  # two rows may be groups of the nodes 0 and 1
        return None
    if isinstance(x, pd.DataFrame):
        if find(list(map(str, x.columns)), NODE + COMMUNITY) is not None or not x.isin([0, 1]).all(axis=None):
            return None
        rows, columns = x.to_numpy(bool).nonzero()
        return Memberships(x.index.take(rows), x.columns.take(columns))
    if not np.isin(x.tocoo().data if hasattr(x, "tocoo") else x, [0, 1]).all():
        return None
    positions = pd.RangeIndex(x.shape[0])
    nodes = Memberships(None, positions).in_order_of(positions if g is None else g.nodes).nodes
    assert nodes is not None
    rows, columns = x.nonzero()
    return Memberships(label_index(nodes).take(rows), columns)


def _by_node(nodes: pd.Index, cells: list[Any]) -> Memberships:
    lists = [cell if is_group(cell) else [cell] for cell in cells]
    return Memberships(nodes.repeat(list(map(len, lists))), list(chain.from_iterable(lists)))


def _known(labels: Iterable[Hashable], g: Graph | None) -> int:
    """How many of the graph's nodes the labels name."""
    return (
        0 if g is None else int(np.count_nonzero(g.nodes.get_indexer(hashable_index(labels).unique()) >= 0))
    )
