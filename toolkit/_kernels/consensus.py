"""Moving nodes towards the partition that most runs agree with."""

import numpy as np

from toolkit._kernels.jit import kernel
from toolkit._util.arrays import Ints

_CROWDED = 32  # communities in a group, from which looking some up may beat reading them all


@kernel
def follow_majority(
    indptr: Ints,
    groups: Ints,
    counts: Ints,
    sizes: Ints,
    labels: Ints,
    by_label: Ints,
    runs: int,
    start: Ints,
) -> None:
    """Move each item to the community that suits the runs best, in place.

    An item is `sizes[i]` nodes, and its row counts them in each *group*: a community of some run. A pair
    of nodes in one community scores the runs that join it minus those that part it. Labels are below the
    number of items, and an item that would score below 0 everywhere leaves for a label of its own.
    `by_label` sorts the items, and `start[group]` counts the entries of all earlier groups.
    """
    n = len(sizes)
    # From `start` up to `end`: the communities that a group meets, in rising order, and their nodes in it.
    end, met, shared = start.copy(), np.empty(len(groups), np.int64), np.empty(len(groups), np.int64)
    members = np.zeros(2 * n, np.int64)

    def place(group: int, community: int) -> int:
        low, high = start[group], end[group]
        while low < high:
            middle = (low + high) >> 1
            low, high = (middle + 1, high) if met[middle] < community else (low, middle)
        return int(low)

    def count(i: int, sign: int) -> None:
        members[labels[i]] += sign * sizes[i]
        for e in range(indptr[i], indptr[i + 1]):
            group = groups[e]
            at = place(group, labels[i])
            if at == end[group] or met[at] != labels[i]:
                for j in range(end[group], at, -1):
                    met[j], shared[j] = met[j - 1], shared[j - 1]
                met[at], shared[at] = labels[i], 0
                end[group] += 1
            shared[at] += sign * counts[e]
            if shared[at] == 0:
                end[group] -= 1
                for j in range(at, end[group]):
                    met[j], shared[j] = met[j + 1], shared[j + 1]

    for i in by_label:
        count(i, 1)
    joined, candidates = np.zeros(2 * n, np.int64), np.empty(2 * n + 1, np.int64)
    for i in range(n):
        # Only a majority can win, so a minority of crowded groups need not propose their communities.
        crowded, votes = _CROWDED // 2, runs * sizes[i]
        while 2 * votes > runs * sizes[i]:
            crowded, votes = 2 * crowded, 0
            for e in range(indptr[i], indptr[i + 1]):
                votes += counts[e] * (end[groups[e]] - start[groups[e]] >= crowded)
        seen = inside = 0
        for e in range(indptr[i], indptr[i + 1]):
            inside += counts[e] ** 2  # the item's pairs with itself, which go wherever it goes
            if end[groups[e]] - start[groups[e]] < crowded:
                for at in range(start[groups[e]], end[groups[e]]):
                    candidates[seen] = met[at]
                    seen += joined[met[at]] == 0
                    joined[met[at]] += counts[e] * shared[at]
        for e in range(indptr[i], indptr[i + 1]):
            if end[groups[e]] - start[groups[e]] >= crowded:
                for c in candidates[:seen]:
                    at = place(groups[e], c)
                    if at < end[groups[e]] and met[at] == c:
                        joined[c] += counts[e] * shared[at]
        own = labels[i]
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
