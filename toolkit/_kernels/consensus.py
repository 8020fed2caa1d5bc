"""Moving nodes towards the partition that most runs agree with."""

import numpy as np

from toolkit._kernels.jit import kernel
from toolkit._util.arrays import Ints

_CROWDED = 32  # communities in a group, from which looking some up beats reading them all


@kernel
def follow_majority(
    indptr: Ints, groups: Ints, counts: Ints, sizes: Ints, labels: Ints, runs: int, n_groups: int
) -> None:
    """Move each item to the community that suits the runs best, in place.

    An item is `sizes[i]` nodes, and its row counts them in each *group*: a community of some run. A pair
    of nodes in one community scores the runs that join it minus those that part it. Labels are below the
    number of items, and an item that would score below 0 everywhere leaves for a label of its own.
    """
    n = len(sizes)
    # For each group, the communities that it meets and their nodes in it, from `start` up to `end`.
    start = np.zeros(n_groups + 1, np.int64)
    for group in groups:
        start[group + 1] += 1
    start = np.cumsum(start)
    end, met, shared = start.copy(), np.empty(len(groups), np.int64), np.empty(len(groups), np.int64)
    cell = {-1: -1}  # where a group and a community stand in those lists
    members = np.zeros(2 * n, np.int64)

    def count(i: int, sign: int) -> None:
        members[labels[i]] += sign * sizes[i]
        for e in range(indptr[i], indptr[i + 1]):
            group = groups[e]
            at = cell.setdefault(labels[i] * n_groups + group, end[group])
            if at == end[group]:
                met[at], shared[at] = labels[i], 0
                end[group] += 1
            shared[at] += sign * counts[e]
            if shared[at] == 0:
                end[group] -= 1
                met[at], shared[at] = met[end[group]], shared[end[group]]
                cell[met[at] * n_groups + group] = at
                del cell[labels[i] * n_groups + group]

    for i in range(n):
        count(i, 1)
    joined, candidates = np.zeros(2 * n, np.int64), np.empty(2 * n, np.int64)
    for i in range(n):
        row = np.arange(indptr[i], indptr[i + 1])
        row = row[np.argsort(start[groups[row]] - end[groups[row]])]
        # Only a majority can win, so a minority of crowded groups need not propose their communities.
        crowded, spare = 0, runs * sizes[i] // 2
        for e in row:
            spare -= counts[e]
            if spare < 0 or end[groups[e]] - start[groups[e]] < _CROWDED:
                break
            crowded += 1
        seen = 0
        for e in row[crowded:]:
            for at in range(start[groups[e]], end[groups[e]]):
                candidates[seen] = met[at]
                seen += joined[met[at]] == 0
                joined[met[at]] += counts[e] * shared[at]
        for e in row[:crowded]:
            for c in candidates[:seen]:
                if c * n_groups + groups[e] in cell:
                    joined[c] += counts[e] * shared[cell[c * n_groups + groups[e]]]
        own = labels[i]
        inside = (counts[row] ** 2).sum()  # the item's pairs with itself, which go wherever it goes
        best, top = own, 2 * (joined[own] - inside) - runs * sizes[i] * (members[own] - sizes[i])
        if top < 0:
            best, top = n + i, 0
        for c in candidates[:seen]:
            score = 2 * joined[c] - runs * sizes[i] * members[c]
            joined[c] = 0
            if c != own and score > top:
                best, top = c, score
        if best != own:
            count(i, -1)
            labels[i] = best
            count(i, 1)
