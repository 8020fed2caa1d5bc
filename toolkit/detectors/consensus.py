"""The search for the partition that many runs agree on."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from toolkit import _kernels
from toolkit._util.arrays import Floats, Ints


def median_partition(ballots: Sequence[Ints]) -> Ints:
    """From the most central ballot, move nodes and then whole communities until neither helps."""
    from scipy.sparse import csr_array

    atoms = ballots[0]  # sets of nodes that no ballot parts, which move as one
    for codes in ballots[1:]:
        atoms = _cells(atoms, codes)
    _, firsts, sizes = np.unique(atoms, return_index=True, return_counts=True)
    votes = np.column_stack([codes[firsts] for codes in ballots]).astype(np.int64)
    n, runs = votes.shape
    counts = votes.max(axis=0) + 1
    groups = votes + (counts.cumsum() - counts)  # the communities of all ballots, numbered in one series
    table = csr_array((sizes.repeat(runs), groups.ravel(), np.arange(n + 1) * runs))

    def gathered(labels: Ints) -> csr_array:
        """For each community, its nodes in each group."""
        return csr_array((np.ones(n, np.int64), (labels, np.arange(n)))) @ table

    def score(labels: Ints) -> int:
        members = np.bincount(labels, sizes).astype(np.int64)
        together = (gathered(labels).data ** 2).sum()
        return int(2 * together - runs * (members**2).sum())

    def improved(rows: csr_array, labels: Ints) -> Ints:
        moved, members = labels.astype(np.int64), rows.sum(axis=1) // runs
        indptr, indices = rows.indptr.astype(np.int64), rows.indices.astype(np.int64)
        _kernels.consensus.follow_majority(indptr, indices, rows.data, members, moved, runs, rows.shape[1])
        return renumbered(moved)

    labels = max(votes.T, key=score)
    while True:
        moved = improved(table, labels)
        communities = gathered(moved)
        moved = improved(communities, np.arange(communities.shape[0]))[moved]
        if np.array_equal(moved, labels):
            return moved[atoms]
        labels = moved


def companion_overlap(first: Ints, second: Ints) -> Floats:
    """For each node, the Jaccard overlap of its companions in two partitions; 1 if it is alone in both."""
    a, b, both = (np.bincount(codes)[codes] - 1 for codes in (first, second, _cells(first, second)))
    either = a + b - both
    overlap: Floats = np.divide(both, either, out=np.ones(len(first)), where=either > 0)
    return overlap


def _cells(first: Ints, second: Ints) -> Ints:
    """Number the sets of nodes that both partitions keep together."""
    return renumbered(first.astype(np.int64) * len(first) + second)


def renumbered(codes: Ints) -> Ints:
    return pd.factorize(codes)[0].astype(np.int32)
