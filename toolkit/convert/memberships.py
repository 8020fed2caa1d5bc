"""Every way of writing a partition or a cover, as one list of nodes beside their communities."""

import contextlib
import os
import unicodedata
from collections.abc import Collection, Hashable, Iterable, Mapping
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from toolkit._util.arrays import Ints
from toolkit._util.wording import counted, some
from toolkit.convert.adapters import PARTITION_TYPES, adapter_for
from toolkit.core.cells import sample_of
from toolkit.core.columns import member_columns
from toolkit.core.cover import Cover
from toolkit.core.graph import Graph
from toolkit.core.headings import NODE, find
from toolkit.core.labels import (
    are_consecutive,
    as_numbers,
    hashable_index,
    label_index,
    label_order,
    node_index,
)
from toolkit.core.partition import Partition
from toolkit.errors import InputError, InputTypeError
from toolkit.protocol import PartitionLike


class Memberships(NamedTuple):
    """Who is in which community, before that is matched to a graph."""

    nodes: Iterable[Hashable] | None
    """None for a bare membership list."""
    communities: Iterable[Hashable]
    by_id: bool = False
    """Whether `nodes` are the ids of a graph that has no names, and so may have been given `labels=`."""

    def in_order_of(self, nodes: pd.Index, *, certain: bool = False) -> "Memberships":
        """Give a bare list its nodes. Unless their order is `certain`, it must be the only one that fits."""
        if self.nodes is not None:
            return self if self.nodes is nodes else self._replace(nodes=hashable_index(self.nodes))
        communities = label_index(self.communities)
        if len(communities) != len(nodes):
            raise InputError(
                f"the membership list has {counted(len(communities), 'entry', 'entries')} for "
                f"{counted(len(nodes), 'node')}; give one per node, or a mapping from node to community"
            )
        numbers = as_numbers(nodes)
        if not certain and are_consecutive(numbers) and not numbers.is_monotonic_increasing:
            raise InputError(
                f"the nodes come in the order {some(nodes)}, so a membership list may follow that order "
                "or their numbers",
                "pass dict({}) to go by number, or dict(zip(g.nodes, membership))",
                f"enumerate(membership, {nodes.min()})"
                if numbers is nodes
                else "zip(sorted(g.nodes, key=int), membership)",
            )
        return Memberships(nodes, communities)

    def on_own_nodes(self) -> tuple[pd.Index, Ints, pd.Index]:
        """With no graph: the distinct nodes in label order, each row's position there, and its community."""
        if self.nodes is None:
            raise InputError("a membership list has no labels to match by", "pass its graph as {g}")
        listed = hashable_index(self.nodes)
        nodes = node_index(listed.unique())
        nodes = nodes.take(label_order(nodes))
        return nodes, nodes.get_indexer(listed), blanks_as_gaps(self.communities)

    def positions(self, g: Graph, partial: bool, kind: str) -> tuple[Ints, pd.Index]:
        """Each row's node as a position in `g.nodes`, and its community. `partial` drops unknown nodes."""
        communities = blanks_as_gaps(self.communities)
        if self.nodes is g.nodes:
            return np.arange(g.n_nodes), communities
        assert self.nodes is not None
        nodes, listed = g.ids if self.by_id else g.nodes, hashable_index(self.nodes)
        at = nodes.get_indexer(listed)
        if (known := at >= 0).all():
            return at, communities
        unknown = listed[~known].unique()
        fact = f"the {kind} names nodes that are not in the graph: {some(unknown)}"
        retyped = nodes.dtype != listed.dtype or nodes.dtype == object
        if retyped and not set(map(str, unknown[:5])).isdisjoint(map(str, nodes)):
            raise InputError(fact, "the graph has such labels with another type (text is not a number)")
        if not known.any():
            raise InputError(fact)
        if not partial:
            raise InputError(
                fact, "to leave them out, use p.restricted(g), or toolkit.as_{}(p, g, partial=True)", kind
            )
        return at[known], communities[known]


def blanks_as_gaps(communities: Iterable[Hashable]) -> pd.Index:
    """An empty cell is no community."""
    names, blanks = label_index(communities), []
    if names.dtype.kind == "O":
        with contextlib.suppress(TypeError):  # an unhashable name is refused later
            blanks = [name for name in names.unique() if isinstance(name, str) and not name.strip()]
    return names.where(~names.isin(blanks)) if blanks else names


def memberships_of(x: PartitionLike, g: Graph | None) -> Memberships:
    """The memberships that x states. An attribute's name, or a library's own ids, need the graph."""
    if isinstance(x, Partition):
        return Memberships(x.nodes, x.names.take(x.codes))
    if isinstance(x, Cover):
        return Memberships(x.nodes.take(x.members), x.names.take(x.codes))
    if adapter := adapter_for(x, PARTITION_TYPES):
        memberships: Memberships = adapter.load_partition(x, g)
        return memberships
    if isinstance(x, str):
        if g is None:
            raise InputError("a node attribute's name needs its graph", "pass that as {g}")
        if x not in g.attributes:
            known = f"it has {some(g.attributes, most=10)}" if g.attributes else "it has none"
            raise InputError(
                f"the graph has no node attribute {x!r}; {known}. For a file, use read_partition"
            )
        return Memberships(g.nodes, g.attributes[x])
    if isinstance(x, os.PathLike):
        raise InputTypeError(f"{os.fspath(x)} is a file; open it with toolkit.read_partition(path, g)")
    if isinstance(x, pd.DataFrame):
        return _from_table(x)
    if isinstance(x, pd.Series):
        return Memberships(x.index, x)
    if isinstance(x, Mapping):
        # A tuple or frozenset can also be a community's name, if the keys are nodes.
        names_nodes = g is None or not g.n_nodes or next(iter(x), None) in g.nodes
        kinds = list | set | np.ndarray | pd.Index | (list if names_nodes else tuple | frozenset)
        if x and all(isinstance(members, kinds) for members in x.values()):
            return _from_groups(x.keys(), x.values())
        return Memberships(x.keys(), x.values())
    if isinstance(getattr(x, "communities", None), list):  # cdlib's NodeClustering
        x = x.communities
    if not isinstance(x, Iterable) or isinstance(x, bytes) or getattr(x, "ndim", 1) == 0:
        raise InputTypeError(
            f"cannot make a partition from {type(x).__name__}; pass a mapping from node to community, "
            "a list of groups, a membership list or a node attribute's name"
        )
    items = x if isinstance(x, np.ndarray | list) else list(x)
    if len(items) and is_group(items[0]):
        if not all(map(is_group, items)):
            raise InputTypeError(
                "the partition mixes groups of nodes with single values; use one or the other"
            )
        return _from_groups(range(len(items)), items)
    if isinstance(x, set | frozenset):
        raise InputTypeError("a set has no order, so it cannot be a membership list; pass a list of groups")
    return Memberships(None, items)


def is_group(item: object) -> bool:
    """Whether this holds several labels, and is not one itself as text is."""
    return isinstance(item, Collection) and not isinstance(item, str | bytes)


def _from_groups(names: Iterable[Hashable], groups: Collection[Any]) -> Memberships:
    sizes = [len(group) for group in groups]
    return Memberships(list(chain.from_iterable(groups)), label_index(names).repeat(sizes))


def check_spelling(names: pd.Index) -> None:
    """Refuse communities whose names differ only in case or spacing, as typed ones do by mistake."""
    spellings: dict[str, str] = {}
    for name in names.tolist() if names.dtype.kind == "O" else ():
        if not isinstance(name, str) or len(name) < 2:  # letters run out, so A beside a is meant
            continue
        key = " ".join(unicodedata.normalize("NFKC", name).casefold().rstrip(". ").split())
        if spellings.setdefault(key, name) != name:
            raise InputError(
                f"the communities {spellings[key]!r} and {name!r} differ only in case or punctuation",
                "spell them alike if they are one; if they are two, rename one, "
                "or use toolkit.as_partition(x, g, exact_names=True), or as_cover likewise",
            )


def _from_table(table: pd.DataFrame) -> Memberships:
    """The columns mean what they would in a file, except that the index may be the one of nodes."""
    names = list(map(str, table.columns))
    has_key = len(names) == 2 or (len(names) > 2 and find(names, NODE) is not None)
    counts_rows = table.index.names == [None] and table.index.dtype.kind in "iu"
    if "node" not in names and not (has_key and counts_rows):
        table = table.assign(node=label_index(table.index))
    try:
        node, community = member_columns(list(table.columns), sample_of(table))
    except InputError:
        raise InputError(
            f"cannot tell which of {some(names, most=10) or 'no columns'} has the communities",
            "name the columns 'node' and 'community', or pass table.set_index(NODE)[COMMUNITY]",
        ) from None
    return Memberships(table.iloc[:, node], table.iloc[:, community])
