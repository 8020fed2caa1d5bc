"""Telling communities apart: who leads each, and what it is made of."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd

from toolkit._util.arrays import Floats, Ints, in_runs, levels, run_starts, totals
from toolkit._util.wording import some
from toolkit.convert.graphs import ensure_graph
from toolkit.convert.partitions import as_partition
from toolkit.core.cover import Cover
from toolkit.core.graph import Graph
from toolkit.core.labels import factorize, label_order
from toolkit.core.links import Links
from toolkit.core.partition import Partition
from toolkit.errors import InputError
from toolkit.protocol import GraphLike, PartitionLike

Attributes: TypeAlias = Hashable | Iterable[Hashable]
"""The name of a node attribute, or a list of names."""


def community_captions(
    g: GraphLike, p: PartitionLike, describe: Attributes = (), leaders: int = 2
) -> list[str]:
    """Plain text that names each community of `p.names`, for a legend or a heading.

    Examples:
        >>> community_captions({"a": ["b", "c"], "c": ["d"], "d": ["e"]}, [{"a", "b", "c"}, {"d", "e"}])
        ['0: a, c', '1: d, e']
    """
    g = ensure_graph(g)
    p = as_partition(p, g)
    groups = Members.of(g, p)
    makeup = {name: groups.commonest(name) for name in attribute_names(g, describe)}
    captions = []
    for c, (community, leading) in enumerate(zip(p.names, groups.leaders(leaders), strict=True)):
        caption = f"{community}: {', '.join(map(str, leading))}" if leading else str(community)
        parts = [f"{name} {value[c]} {share[c]:.0%}" for name, (value, share) in makeup.items() if share[c]]
        captions.append(f"{caption} ({', '.join(parts)})" if parts else caption)
    return captions


@dataclass(frozen=True, eq=False)
class Members:
    """Node number `nodes[i]` is in community `codes[i]`, and `inside` links the i within each of the k."""

    g: Graph
    nodes: Ints
    codes: Ints
    k: int
    inside: Links

    @classmethod
    def of(cls, g: Graph, p: Partition) -> "Members":
        codes = g.numbered(p.codes)
        inside = g.links.where(codes[g.links.sources] == codes[g.links.targets])
        return cls(g, np.arange(g.n_nodes), codes, p.n_communities, inside)

    @classmethod
    def of_cover(cls, g: Graph, cover: Cover) -> "Members":
        links, matrix = g.links, cover.matrix(g.nodes.take(g.positions))
        nodes, codes = matrix.nonzero()
        common = matrix[links.sources].multiply(matrix[links.targets]).tocoo()  # link × community
        entries = pd.Index(nodes.astype(np.int64) * cover.n_communities + codes)
        sources, targets = (
            entries.get_indexer(
                pd.Index(ends[common.row].astype(np.int64) * cover.n_communities + common.col)
            )
            for ends in (links.sources, links.targets)
        )
        weights = None if links.weights is None else links.weights[common.row]
        inside = Links.merged(len(nodes), sources, targets, weights, links.directed)
        return cls(g, nodes, codes, cover.n_communities, inside)

    def totals(self, values: Floats) -> Floats:
        """Sum a value by node number over each community."""
        return totals(self.codes, values[self.nodes], self.k)

    def leaders(self, count: int) -> list[tuple[Hashable, ...]]:
        """Each community's members with the most ties in it, then in all, and then in label order."""
        within, overall = (np.add(*links.loopless.degrees) for links in (self.inside, self.g.links))
        order = np.lexsort((self.nodes, levels(-overall[self.nodes]), levels(-within), self.codes))
        sizes = np.bincount(self.codes, minlength=self.k)
        ranks = np.arange(len(order)) - (sizes.cumsum() - sizes).repeat(sizes)
        labels = self.g.nodes.take(self.g.positions[self.nodes[order[ranks < count]]]).tolist()
        return in_runs(labels, sizes.clip(max=count), tuple)

    def commonest(self, attribute: Hashable) -> tuple[pd.Index, Floats]:
        """Each community's commonest value, the first in label order, and the share of members with it."""
        kinds, values = factorize(self.g.attributes[attribute])
        kinds = self.g.numbered(kinds)[self.nodes]
        known = kinds >= 0
        pairs = Links.merged(
            max(self.k, len(values)), self.codes[known], kinds[known], None, True, count=True
        )
        counts = np.asarray(pairs.weights)
        order = np.lexsort((label_order(values).argsort()[pairs.targets], -counts, pairs.sources))
        best = order[run_starts(pairs.sources)]
        chosen = pd.Series(values.take(pairs.targets[best]), pairs.sources[best], values.dtype)
        if len(chosen) < self.k:  # a gap must not turn whole numbers into floats
            chosen = chosen.astype(object).reindex(range(self.k))
        shares = totals(pairs.sources[best], counts[best], self.k) / totals(self.codes, None, self.k)
        return pd.Index(chosen, tupleize_cols=False), shares


def attribute_names(g: Graph, describe: Attributes) -> list[Hashable]:
    """The attributes to describe, each once."""
    if describe is None:
        return []
    names = list(describe) if isinstance(describe, Iterable) and not isinstance(describe, str) else [describe]
    for name in names:
        if not isinstance(name, Hashable) or name not in g.attributes:
            fact = f"the graph has no node attribute {name!r}"
            if not g.attributes:
                raise InputError(fact, "attach a table of nodes with {nodes}")
            raise InputError(fact, "pass some of {} as {describe}", some(g.attributes, most=10))
    return list(dict.fromkeys(names))
