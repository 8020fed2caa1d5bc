"""Merging neighbouring communities, or passing nodes between them, so that each stays connected."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from toolkit._util.arrays import Flags, Floats, Ints, levels, totals
from toolkit._util.caching import memo
from toolkit.core.links import Links
from toolkit.detectors.native_leiden import renumbered
from toolkit.detectors.objectives import Masses

_MOST_FAILURES = 100  # so that a hopeless request is refused soon


@dataclass(frozen=True)
class Regrouping:
    """Goes as far towards a goal as `largest` and the fixed nodes allow. Communities are numbered from 0."""

    links: Links
    fixed: Flags
    smallest: int
    largest: int

    def without_small(self, membership: Ints) -> Ints:
        """Each small community joins its best-tied neighbour with room, or else takes nodes from others."""
        while (small := np.bincount(membership) < self.smallest).any():
            first, second, ties = self._neighbours(membership)
            membership = self._merged(membership, first, second, ties, small, most=len(small))
            if membership.max() + 1 == len(small):
                membership = self.evened(membership)
                if np.count_nonzero(np.bincount(membership) < self.smallest) == np.count_nonzero(small):
                    break
        return membership

    def merged_to(self, count: int, membership: Ints, masses: Masses) -> Ints:
        """Merge the neighbours that lose least, half of the excess at a time."""
        while (k := int(membership.max()) + 1) > count:
            first, second, ties = self._neighbours(membership)
            out, into = (totals(membership, mass, k) for mass in masses)
            gains = ties - out[first] * into[second] - into[first] * out[second]
            membership = self._merged(
                membership, first, second, gains, np.ones(k, bool), (k - count + 1) // 2
            )
            if membership.max() + 1 == k:
                break
        return membership

    def evened(self, membership: Ints) -> Ints:
        """Pass nodes from communities that are too large, and to those that are too small."""
        membership, sizes = membership.copy(), np.bincount(membership)
        failures, passed = 0, True
        while passed and failures < _MOST_FAILURES:
            passed = False
            for large in np.flatnonzero(sizes > self.largest).tolist():
                for other in np.argsort(sizes, stable=True):
                    while (count := min(sizes[large] - self.largest, self.largest - sizes[other])) > 0:
                        if not self._recruit(membership, sizes, other, count, only_from=large):
                            break
                        passed = True
            for small in np.flatnonzero(sizes < self.smallest).tolist():
                while (count := self.smallest - sizes[small]) > 0 and failures < _MOST_FAILURES:
                    if not self._recruit(membership, sizes, small, count):
                        failures += 1
                        break
                    passed = True
        return membership

    def _neighbours(self, membership: Ints) -> tuple[Ints, Ints, Floats]:
        """Each pair of linked communities, and its ties in both directions."""
        ends = membership[self.links.sources], membership[self.links.targets]
        pairs = Links.merged(int(membership.max()) + 1, *ends, self.links.weights, False, count=True).loopless
        return pairs.sources, pairs.targets, np.asarray(pairs.weights)

    def _merged(
        self, membership: Ints, first: Ints, second: Ints, merits: Floats, willing: Flags, most: int
    ) -> Ints:
        """Going down the pairs by merit, a willing community that is still as it was joins the other."""
        sizes = np.bincount(membership)
        order = np.lexsort((sizes[first] + sizes[second], levels(-merits)))
        order = order[(willing[first] | willing[second])[order]]
        anchored = (np.bincount(membership[self.fixed], minlength=len(sizes)) > 0).tolist()
        size, free, host = sizes.tolist(), willing.tolist(), list(range(len(sizes)))
        for a, b in zip(first[order].tolist(), second[order].tolist(), strict=True):
            guest, other = (a, host[b]) if free[a] else (b, host[a])
            if not free[guest] or size[guest] + size[other] > self.largest:
                continue
            if anchored[guest] and anchored[other]:
                continue
            free[guest] = False
            if sizes[other] < self.smallest <= size[other]:  # just filled, so wait, or it would snowball
                continue
            host[guest], free[other] = other, False
            size[other] += size[guest]
            anchored[other] |= anchored[guest]
            most -= 1
            if not most:
                break
        return renumbered(np.array(host)[membership])

    def _recruit(
        self, membership: Ints, sizes: Ints, taker: int, count: int, only_from: int | None = None
    ) -> bool:
        """Move up to `count` of a community's closest neighbours into it, with those that hang on them."""
        from scipy.sparse.csgraph import connected_components

        pull = self._shares[membership == taker].sum(axis=0)
        allowed = membership != taker if only_from is None else membership == only_from
        near = np.flatnonzero(allowed & (pull > 0) & (sizes[membership] > self.smallest) & ~self.fixed)
        near = near[np.argsort(levels(-pull[near]), stable=True)]
        batch = near[membership[near] == membership[near[:1]]][: count // 2]
        batches = [batch[: len(batch) >> halvings] for halvings in range(len(batch).bit_length() - 1)]
        for nodes in (*batches, *near[:_MOST_FAILURES, None]):
            donor = membership[nodes[0]]
            rest = np.setdiff1d(np.flatnonzero(membership == donor), nodes)
            if not len(rest):
                continue
            pieces = connected_components(self._shares[rest][:, rest], directed=False)[1]
            leaving = np.append(rest[pieces != np.bincount(pieces).argmax()], nodes)
            room = min(sizes[donor] - self.smallest, self.largest - sizes[taker])
            if len(leaving) <= room and not self.fixed[leaving].any():
                membership[leaving] = taker
                sizes[[taker, donor]] += len(leaving), -len(leaving)
                return True
        return False

    @property
    @memo
    def _shares(self) -> Any:
        """A sparse matrix of the share that the row's node has in the ties of the column's."""
        from scipy.sparse import csr_array

        ties = self.links.summed_ties
        indptr, indices, weights = ties.adjacency
        shares = (1 if weights is None else weights) / ties.degrees[0][indices]
        return csr_array((shares, indices, indptr), (ties.n, ties.n))
