"""Moving nodes towards the partition that most runs agree with."""

import numpy as np
from numpy import uint64

from toolkit._kernels.jit import kernel
from toolkit._util.arrays import Ints

_CROWDED = 64  # communities in a group
_LOOK_UP = 16  # entries that can be read in the time of one search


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

    An item's groups propose the communities that they meet, but a crowded group only the one with most of
    its nodes, which keeps the time linear. Only a majority can win, so that can hide a better place only
    from an item whose groups are mostly crowded.
    """
    n = len(sizes)
    # From `start` up to `end`: the communities that a group meets, in rising order, and their nodes in it.
    end, met, shared = start.copy(), np.empty(len(groups), np.uint32), np.empty(len(groups), np.int32)
    members = np.zeros(2 * n, np.int64)

    def place(group: int, community: int) -> int:
        low, high = start[group], end[group]
        if low < high and met[high - 1] <= community:  # always, while the lists are first filled
            low = high - 1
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
    leader = np.zeros(len(start), np.int64)
    for group in range(len(start) - 1):
        most = 0
        for at in range(start[group], end[group]):
            if shared[at] > most:
                leader[group], most = met[at], shared[at]

    joined, candidates = np.zeros(2 * n, np.int64), np.empty(2 * n + 1, np.int64)
    proposed_for = np.full(2 * n, -1, np.int64)

    def propose(community: int, i: int, seen: int) -> int:
        candidates[seen] = community
        seen += proposed_for[community] != i
        proposed_for[community] = i
        return int(seen)

    for i in range(n):
        seen, inside = propose(labels[i], i, 0), 0
        for e in range(indptr[i], indptr[i + 1]):
            inside += counts[e] ** 2  # the item's pairs with itself, which go wherever it goes
            if end[groups[e]] - start[groups[e]] >= _CROWDED:
                seen = propose(leader[groups[e]], i, seen)
                continue
            for at in range(start[groups[e]], end[groups[e]]):
                seen = propose(met[at], i, seen)
                joined[met[at]] += counts[e] * shared[at]
        for e in range(indptr[i], indptr[i + 1]):
            group, length = groups[e], end[groups[e]] - start[groups[e]]
            if length >= _CROWDED + _LOOK_UP * seen:
                for c in candidates[:seen]:
                    at = place(group, c)
                    if at < end[group] and met[at] == c:
                        joined[c] += counts[e] * shared[at]
            elif length >= _CROWDED:
                votes = counts[e]
                for j in range(uint64(start[group]), uint64(end[group])):
                    joined[met[j]] += votes * shared[j] * (proposed_for[met[j]] == i)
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
