"""Which community became which, between two partitions whose nodes may differ."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from toolkit._util.arrays import Flags, Floats, Ints, run_starts
from toolkit.core.links import Links
from toolkit.core.partition import Partition

LEAST_JACCARD = 0.3
"""Of two communities that may be one: the threshold of Greene, Doyle and Cunningham (2010)."""

LEAST_STAYING = 0.1
"""A part of a merge or split needs this share of the nodes in both that the graph's turnover would give it.

Or else one misplaced node would make a community of newcomers a split from that node's community.
"""


@dataclass(frozen=True, eq=False)
class Overlap:
    """For each earlier and later community that share nodes, their codes and how many they share."""

    earlier: Ints
    later: Ints
    shared: Ints
    earlier_sizes: Ints  # by code, counting only the nodes in both partitions
    later_sizes: Ints
    earlier_least: Floats  # by code, the fewest of those on which an event can rest
    later_least: Floats

    @classmethod
    def of(cls, before: Partition, after: Partition) -> "Overlap":
        at = before.nodes.get_indexer(after.nodes)
        earlier, later = before.codes[at[at >= 0]], after.codes[at >= 0]
        k = max(before.n_communities, after.n_communities)
        pairs = Links.merged(k, earlier, later, None, directed=True, count=True)
        return cls(
            pairs.sources,
            pairs.targets,
            np.asarray(pairs.weights, np.int64),
            np.bincount(earlier, minlength=before.n_communities),
            np.bincount(later, minlength=after.n_communities),
            LEAST_STAYING * before.sizes * len(earlier) / len(before.nodes),
            LEAST_STAYING * after.sizes * len(later) / len(after.nodes),
        )

    def predecessors(self) -> Ints:
        """For each later community, the earlier one that it continues, or −1.

        The pairs are one to one, and have the highest total Jaccard index.
        """
        jaccard = self.shared / (
            self.earlier_sizes[self.earlier] + self.later_sizes[self.later] - self.shared
        )
        close = jaccard >= LEAST_JACCARD
        earlier, later = self.earlier[close], self.later[close]
        contested = _repeated(earlier) | _repeated(later)
        result = np.full(len(self.later_sizes), -1)
        result[later[~contested]] = earlier[~contested]
        if contested.any():
            earlier, later = _heaviest_matching(
                earlier[contested], later[contested], jaccard[close][contested]
            )
            result[later] = earlier
        return result

    def merges(self) -> Iterator[tuple[int, Ints]]:
        """Each later community to which several earlier ones gave over half of their nodes, and those."""
        mostly = 2 * self.shared > self.earlier_sizes[self.earlier]
        mostly &= self.shared >= self.earlier_least[self.earlier]
        return _gathered(self.later[mostly], self.earlier[mostly])

    def splits(self) -> Iterator[tuple[int, Ints]]:
        """Each earlier community from which several later ones took over half of their nodes, and those."""
        mostly = 2 * self.shared > self.later_sizes[self.later]
        mostly &= self.shared >= self.later_least[self.later]
        return _gathered(self.earlier[mostly], self.later[mostly])


def _repeated(codes: Ints) -> Flags:
    return np.bincount(codes)[codes] > 1


def _gathered(wholes: Ints, parts: Ints) -> Iterator[tuple[int, Ints]]:
    several = np.flatnonzero(_repeated(wholes))
    order = several[np.argsort(wholes[several], kind="stable")]
    starts = run_starts(wholes[order])
    return zip(wholes[order][starts].tolist(), np.split(parts[order], starts[1:]), strict=False)


def _heaviest_matching(rows: Ints, columns: Ints, weights: Floats) -> tuple[Ints, Ints]:
    """The pairs, no two with an end in common, whose weights in (0, 1] have the highest total.

    In a tie the lowest rows and columns win, so the older name lasts.
    """
    from scipy.sparse import csr_array, eye_array, hstack
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    (row_names, rows), (column_names, columns) = (np.unique(x, return_inverse=True) for x in (rows, columns))
    unit = 1e12  # whole costs, since the solver may cycle on rounding errors
    costs = csr_array((np.round(unit * (2 - weights)) + rows + columns, (rows, columns)))
    unpaired = 2 * unit * eye_array(len(row_names))
    rows, columns = min_weight_full_bipartite_matching(hstack([costs, unpaired], format="csr"))
    paired = columns < len(column_names)
    return row_names[rows[paired]], column_names[columns[paired]]
