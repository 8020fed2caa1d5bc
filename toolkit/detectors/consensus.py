"""The search for the partition that many runs agree on."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from toolkit import _kernels
from toolkit._util.arrays import Floats, Ints, stable_order, totals
from toolkit._util.threads import in_parallel

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# Large ballots that agree on little take many rounds to settle, and all but the first few change little.
_STEPS, _LEAST_ROUNDS = 500_000, 2


class Ballots:
    """Several memberships of the same numbered nodes. Neither names nor row order can break a tie here.

    The work is done on *atoms*: the sets of nodes that no ballot parts, which move as one.
    """

    def __init__(self, memberships: Sequence[Ints]) -> None:
        self.atoms = _renumbered(memberships[0])
        for codes in memberships[1:]:
            self.atoms = _cells(self.atoms, codes)
        self.sizes = np.bincount(self.atoms)
        self.member = np.empty(len(self.sizes), np.int64)  # any node of each atom
        self.member[self.atoms] = np.arange(len(self.atoms))
        self.votes = [_renumbered(codes[self.member]) for codes in memberships]

    def median(self) -> Ints:
        """From the most central ballot, move atoms and then whole communities until neither helps."""
        from scipy.sparse import csr_array

        n, runs = len(self.sizes), len(self.votes)
        if not n:
            return self.atoms
        votes = np.column_stack(self.votes).astype(np.int64)
        counts = votes.max(axis=0) + 1
        groups = votes + (counts.cumsum() - counts)  # the communities of all ballots, numbered in one series
        table = csr_array((self.sizes.repeat(runs), groups.ravel(), np.arange(n + 1) * runs))

        def gathered(labels: Ints) -> csr_array:
            """For each community, its nodes in each group."""
            return csr_array((np.ones(n, np.int64), (labels, np.arange(n)))) @ table

        def score(labels: Ints) -> int:
            members = np.bincount(labels, self.sizes).astype(np.int64)
            return int(2 * (gathered(labels).data ** 2).sum() - runs * (members**2).sum())

        labels = self.votes[np.argmax(in_parallel(score, self.votes, n * runs**2))]
        for _ in range(max(_LEAST_ROUNDS, _STEPS // (n * runs))):
            before, moved = labels, _improved(table, labels, runs)
            communities = gathered(moved)
            labels = _improved(communities, np.arange(communities.shape[0]), runs)[moved]
            if np.array_equal(labels, before):
                break
        return labels[self.atoms]

    def confidence(self, median: Ints) -> Floats:
        """By node, the mean Jaccard overlap of its companions in a ballot and in the median."""
        labels = median[self.member]
        own, overlaps = self._companions(labels), np.zeros(len(labels))
        for codes in self.votes:
            both = self._companions(_cells(labels, codes))
            either = own + self._companions(codes) - both
            overlaps += np.divide(both, either, out=np.ones(len(labels)), where=either > 0)
        return overlaps[self.atoms] / len(self.votes)

    def _companions(self, labels: Ints) -> Floats:
        return totals(labels, self.sizes.astype(np.float64), 0)[labels] - 1


def _improved(rows: "csr_array", labels: Ints, runs: int) -> Ints:
    """The labels after each row has had one chance to move."""
    moved, sizes = labels.astype(np.int64), rows.sum(axis=1) // runs
    indptr, groups = rows.indptr.astype(np.int64), rows.indices.astype(np.int64)
    start = np.r_[0, np.bincount(groups).cumsum()]
    _kernels.consensus.follow_majority(
        indptr, groups, rows.data, sizes, moved, stable_order(moved), runs, start
    )
    return _renumbered(moved)


def _cells(first: Ints, second: Ints) -> Ints:
    """Number the sets of nodes that both partitions keep together."""
    return _renumbered(first.astype(np.int64) * len(first) + second)


def _renumbered(codes: Ints) -> Ints:
    return pd.factorize(codes)[0].astype(np.int32)
