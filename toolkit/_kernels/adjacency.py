"""Building and walking adjacency rows."""

import numpy as np
from numpy import uint32, uint64
from numpy.typing import NDArray

from toolkit._kernels.jit import kernel, prefetch
from toolkit._util.arrays import Flags, Floats, Ints


@kernel
def both_ways(
    n: int, sources: Ints, targets: Ints, weights: Floats | None
) -> tuple[NDArray[np.int64], Ints, Floats]:
    """Rows that list each link from both ends. Sorted links give sorted rows."""
    indptr = np.zeros(n + 1, np.int64)
    ends = indptr[1:]  # where each row starts, until it is filled
    degree = np.zeros(n, np.int32)
    for e in range(len(sources)):
        degree[uint32(sources[e])] += 1
        degree[uint32(targets[e])] += 1
    for node in range(1, n):
        ends[node] = ends[node - 1] + degree[node - 1]
    indices = np.empty(2 * len(sources), np.int32)
    row_weights = np.empty(0 if weights is None else len(indices))
    for e in range(len(sources)):
        prefetch(indices, ends[uint32(targets[min(e + 24, len(sources) - 1)])])
        u, v = uint32(sources[e]), uint32(targets[e])
        forth, back = uint64(ends[u]), uint64(ends[v])
        indices[forth], indices[back] = v, u
        if weights is not None:
            row_weights[forth] = row_weights[back] = weights[e]
        ends[u] += 1
        ends[v] += 1
    return indptr, indices, row_weights


@kernel
def neighbour_sums(indptr: Ints, indices: Ints, values: Floats) -> Floats:
    """For each node, the sum of its neighbours' values."""
    sums = np.empty(len(values))
    for v in range(len(values)):
        total = 0.0
        for e in range(uint64(indptr[v]), uint64(indptr[v + 1])):
            total += values[uint32(indices[e])]
        sums[v] = total
    return sums


@kernel
def local_minima(indptr: Ints, indices: Ints, values: Ints) -> Flags:
    """The nodes that have neighbours, none of them with a lower value."""
    lowest = np.empty(len(values), np.bool_)
    for v in range(len(values)):
        lowest[v] = indptr[v] < indptr[v + 1]
        for u in indices[indptr[v] : indptr[v + 1]]:
            if values[u] < values[v]:
                lowest[v] = False
                break
    return lowest


@kernel
def components(sources: Ints, targets: Ints, groups: Ints) -> Ints:
    """Each node's lowest relative through links that stay within a group (union–find)."""
    parent = np.empty(len(groups), np.int32)
    for node in range(len(groups)):
        parent[node] = node
    for e in range(len(sources)):
        u, v = uint32(sources[e]), uint32(targets[e])
        if (groups[u] == groups[v]) & (parent[u] != parent[v]):  # one branch, which is seldom taken
            while parent[u] != parent[v]:  # Rem's algorithm: splice the path with the higher parent
                if parent[u] < parent[v]:
                    u, v = v, u
                above = uint32(parent[u])
                parent[u] = parent[v]
                u = above
    for node in range(len(groups)):
        parent[node] = parent[parent[node]]
    return parent


@kernel
def separated_pairs(indptr: Ints, indices: Ints) -> NDArray[np.int64]:
    """The pairs of other nodes that removing each node disconnects (Hopcroft and Tarjan's search)."""
    n = len(indptr) - 1
    pairs, split_off = np.zeros(n, np.int64), np.zeros(n, np.int64)
    seen, low, size = np.full(n, -1, np.int64), np.empty(n, np.int64), np.ones(n, np.int64)
    path, visits, cursor = np.empty(n, np.int64), np.empty(n, np.int64), indptr[:-1].copy()
    clock = 0
    for root in range(n):
        if seen[root] >= 0:
            continue
        depth, path[0] = 0, root
        while depth >= 0:
            v = path[depth]
            if seen[v] < 0:
                seen[v] = low[v] = clock
                visits[clock] = v
                clock += 1
            if cursor[v] < indptr[v + 1]:
                u = indices[cursor[v]]
                cursor[v] += 1
                if seen[u] < 0:
                    depth += 1
                    path[depth] = u
                else:
                    low[v] = min(low[v], seen[u])
                continue
            depth -= 1
            if depth >= 0:
                parent = path[depth]
                low[parent] = min(low[parent], low[v])
                size[parent] += size[v]
                if low[v] >= seen[parent]:  # v's subtree hangs on its parent alone
                    pairs[parent] += size[v] * split_off[parent]
                    split_off[parent] += size[v]
        for v in visits[seen[root] : clock]:
            pairs[v] += split_off[v] * (size[root] - 1 - split_off[v])
    return pairs


@kernel
def largest_components(sources: Ints, targets: Ints, turn: Ints, removals: int) -> NDArray[np.int64]:
    """The size of the largest component after 0, 1, ... removals, found by putting the nodes back.

    `turn[v]` is the number of removals before v's, or `removals` if v stays. The links must
    come in falling order of their earlier end's turn.
    """
    parent, size = np.arange(len(turn)), np.ones(len(turn), np.int64)
    result = np.empty(removals + 1, np.int64)
    largest, e = 0, 0
    for removed in range(removals, -1, -1):
        largest = max(largest, int(removed < len(turn)))
        while e < len(sources) and min(turn[sources[e]], turn[targets[e]]) >= removed:
            u, v = _root(parent, sources[e]), _root(parent, targets[e])
            if u != v:
                if size[u] < size[v]:
                    u, v = v, u
                parent[v] = u
                size[u] += size[v]
                largest = max(largest, size[u])
            e += 1
        result[removed] = largest
    return result


@kernel
def _root(parent: Ints, v: int) -> int:
    while parent[v] != v:
        parent[v] = parent[parent[v]]
        v = parent[v]
    return v
