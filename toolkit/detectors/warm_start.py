"""Starting a detector from a given partition, and keeping its communities' names."""

import itertools
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from toolkit._util.arrays import Flags, Ints
from toolkit._util.wording import some
from toolkit.convert.partitions import as_partition
from toolkit.core.graph import Graph
from toolkit.core.labels import label_index
from toolkit.core.links import Links
from toolkit.core.partition import Partition
from toolkit.detectors.membership import detected_partition
from toolkit.errors import InputError
from toolkit.protocol import PartitionLike


@dataclass(frozen=True)
class WarmStart:
    """`initial` and `fixed`, by node number. Without `initial`, all is None."""

    membership: Ints | None = None  # numbered by size, so that the names play no part in the search
    fixed: Flags | None = None
    given: Partition | None = None

    @classmethod
    def of(cls, g: Graph, initial: PartitionLike, fixed: Iterable[Hashable] | None) -> "WarmStart":
        if initial is None:
            if fixed is not None:
                raise InputError("fixed nodes need a partition to be fixed in", "pass {initial}")
            return cls()
        given = as_partition(initial, g, partial=True)
        codes = np.arange(g.n_nodes) + given.n_communities
        codes[g.nodes.get_indexer(given.nodes)] = given.codes
        membership = g.numbered(detected_partition(g, g.numbered(codes)).codes)
        if fixed is None:
            return cls(membership, None, given)
        is_fixed = g.mask(fixed)
        if len(stray := g.nodes[is_fixed & (codes >= given.n_communities)]):
            raise InputError(f"these fixed nodes have no initial community: {some(stray)}")
        return cls(membership, g.numbered(is_fixed), given)

    def without_links(self, n: int) -> Ints:
        """The membership of a graph with no link: every node is alone, unless it is fixed."""
        if self.membership is None or self.fixed is None:
            return np.arange(n)
        return np.where(self.fixed, n + self.membership, np.arange(n))

    def named(self, p: Partition, g: Graph) -> Partition:
        """Pass each initial name to one community: its fixed nodes', or else the one with most of its own."""
        if self.given is None:
            return p
        at = g.nodes.get_indexer(self.given.nodes)
        votes = np.ones(len(at)) if self.fixed is None else 1.0 + g.n_nodes * self.fixed[g.numbers[at]]
        size = max(p.n_communities, self.given.n_communities)
        shared = Links.merged(size, p.codes[at], self.given.codes, votes, directed=True)
        order = np.argsort(-np.asarray(shared.weights), stable=True)
        unclaimed = dict(enumerate(self.given.names.tolist()))
        inherited: dict[int, Hashable] = {}
        for new, old in zip(shared.sources[order].tolist(), shared.targets[order].tolist(), strict=True):
            if new not in inherited and old in unclaimed:
                inherited[new] = unclaimed.pop(old)
        fresh = _fresh_names(self.given.names)
        names = [inherited[new] if new in inherited else next(fresh) for new in range(p.n_communities)]
        return Partition.of(g.nodes, label_index(names).take(p.codes), **p.provenance)


def _fresh_names(used: pd.Index) -> Iterator[Hashable]:
    """The numbers after those in use, or "new 1", "new 2" and so on beside names that are not numbers."""
    if not len(used) or used.dtype.kind in "iuf":
        return itertools.count(int(max(used, default=-1)) + 1)
    return (name for number in itertools.count(1) if (name := f"new {number}") not in used)
