"""Betweenness by Brandes's (2001) method: list the arcs of the shortest paths, then sum back along them.

Whether an arc lies on a shortest path cannot be predicted, so the searches write every arc and keep it by
counting. Indices are unsigned in the hot loops, which spares Numba's check for negative ones.
"""

from typing import Any

import numpy as np
from numpy import uint32, uint64
from numpy.typing import NDArray

from toolkit._kernels.jit import inlined, kernel
from toolkit._util.arrays import Floats, Ints

_ONE_PATH = 2.0**-960  # so that the counts on a lattice can use nearly all of a float's range
_TIED = 1e-12  # lengths this close, relative to their size, are equal


@kernel
def fold_trees(indptr: Ints, indices: Ints, component_sizes: Ints) -> tuple[Floats, Floats]:
    """Fold each leaf into its neighbour until none is left.

    Returns how many nodes each node now stands for, 0 if it is gone, and the pairs that it separates
    from those folded into it.
    """
    n = len(component_sizes)
    masses, pairs, degrees = np.ones(n), np.zeros(n), indptr[1:] - indptr[:-1]
    for start in range(n):
        leaf = start
        while degrees[leaf] == 1:
            e = indptr[leaf]
            while degrees[indices[e]] == 0:
                e += 1
            v = indices[e]
            masses[v] += masses[leaf]
            pairs[v] += masses[leaf] * (component_sizes[v] - masses[v])
            masses[leaf], degrees[leaf] = 0, 0
            degrees[v] -= 1
            leaf = v
    return masses, pairs


@kernel
def dependencies(
    sources: Ints,
    factors: Floats,
    indptr: Ints,
    indices: Ints,
    lengths: Floats | None,
    back_ptr: Ints,
    back: Ints,
    masses: Floats,
    taper: bool,
) -> Floats:
    """Each node's share of the shortest paths from `sources`, times `factors` and the targets' `masses`.

    With `taper`, a path counts for more at a node the further it has come, from 0 to 2 (Geisberger, Sanders
    and Schultes 2008). The result is not finite if floats cannot count the paths or tell them apart.
    """
    n = len(masses)
    totals, paths, ending, passing = np.zeros(n), np.zeros(n), np.zeros(n), np.zeros(n)
    distance, done = np.full(n, np.inf), np.zeros(n, np.uint8)
    order, places = np.empty(n + 1, uint32), np.empty(n + 1, uint32)
    tails, heads = np.empty(len(indices) + 1, uint32), np.empty(len(indices) + 1, uint32)
    for i in range(len(sources)):
        order[0] = source = sources[i]
        paths[source], distance[source] = _ONE_PATH, 0.0
        if lengths is None:
            reached, arcs = _by_levels(
                indptr, indices, back_ptr, back, order, places, tails, heads, done, distance, paths
            )
        else:
            reached, arcs = _by_length(
                indptr, indices, lengths, order, places, tails, heads, done, distance, paths
            )
        for a in range(uint64(1), reached):
            v = order[a]
            ending[v] = masses[v] / paths[v]
            if taper:
                ending[v] *= distance[order[1]] / distance[v]
        for a in range(arcs):
            e = arcs - a - uint64(1)
            passing[tails[e]] += ending[heads[e]] + passing[heads[e]]
        passing[source], nearest = 0.0, distance[order[1]] if reached > 1 else 1.0
        for a in range(reached):
            v = order[a]
            totals[v] += factors[i] * (paths[v] * passing[v]) * (2 * distance[v] / nearest if taper else 1.0)
            paths[v], passing[v], distance[v], done[v] = 0.0, 0.0, np.inf, 0
    return totals


@kernel
def _by_levels(
    indptr: Ints,
    indices: Ints,
    back_ptr: Ints,
    back: Ints,
    order: NDArray[uint32],
    waiting: NDArray[uint32],
    tails: NDArray[uint32],
    heads: NDArray[uint32],
    done: NDArray[np.uint8],
    distance: Floats,
    paths: Floats,
) -> tuple[Any, Any]:
    """Breadth first from `order[0]`. Returns how many nodes are in `order`, and arcs in `tails` and `heads`.

    A level is found from the last one or from the nodes not yet reached, whichever has fewer arcs
    (Beamer, Asanović and Patterson 2012).
    """
    first, reached, arcs = uint64(0), uint64(1), uint64(0)
    arcs_left, level, one = len(back), 0.0, uint32(1)
    while first < reached:
        arcs_out, known = 0, arcs
        for a in range(first, reached):
            v = order[a]
            done[v], distance[v] = 1, level
            arcs_out += indptr[v + one] - indptr[v]
            arcs_left -= back_ptr[v + one] - back_ptr[v]
        if arcs_out <= arcs_left + len(done):
            for a in range(first, reached):
                v = order[a]
                for e in range(uint64(indptr[v]), uint64(indptr[v + one])):
                    u = uint32(indices[e])
                    tails[arcs], heads[arcs] = v, u
                    arcs += uint64(done[u] ^ 1)
        else:
            count = uint64(0)
            for a in range(uint64(len(done))):
                waiting[count] = a
                count += uint64(done[a] ^ 1)
            for a in range(count):
                u = waiting[a]
                for e in range(uint64(back_ptr[u]), uint64(back_ptr[u + one])):
                    v = uint32(back[e])
                    tails[arcs], heads[arcs] = v, u
                    arcs += uint64(done[v])
        first, level = reached, level + 1
        for e in range(known, arcs):
            u = order[reached] = heads[e]
            reached += uint64(done[u] ^ 1)
            done[u] = 1
            paths[u] += paths[tails[e]]
    return reached, arcs


@kernel
def _by_length(
    indptr: Ints,
    indices: Ints,
    lengths: Floats,
    order: NDArray[uint32],
    places: NDArray[uint32],
    tails: NDArray[uint32],
    heads: NDArray[uint32],
    done: NDArray[np.uint8],
    distance: Floats,
    paths: Floats,
) -> tuple[Any, Any]:
    """As `_by_levels`, by Dijkstra's method. Each node in the heap has its position in `places`."""
    heap, keys = np.empty(len(done), uint32), np.empty(len(done) + 4)
    heap[0], keys[0] = order[0], 0.0
    size, reached, tried = uint64(1), uint64(0), uint64(0)
    while size:
        v = order[reached] = heap[0]
        reached += uint64(1)
        size -= uint64(1)
        _refill_top(heap, keys, places, size)
        done[v], here, known = 1, distance[v], tried
        for e in range(uint64(indptr[v]), uint64(indptr[v + uint32(1)])):
            tails[tried], heads[tried] = v, e
            tried += uint64((here + lengths[e]) * (1 - _TIED) <= distance[uint32(indices[e])])
        for a in range(known, tried):
            u, there = uint32(indices[heads[a]]), here + lengths[heads[a]]
            if there < distance[u]:
                fresh = distance[u] == np.inf
                _lift(heap, keys, places, size if fresh else uint64(places[u]), u, there)
                size += uint64(fresh)
                distance[u] = there
    arcs = uint64(0)
    for a in range(tried):
        v, e = tails[a], heads[a]
        u = uint32(indices[e])
        tight = (distance[v] + lengths[e]) * (1 - _TIED) <= distance[u]
        tails[arcs], heads[arcs] = v, u
        arcs += uint64(tight)
        if tight & (lengths[e] < 10 * _TIED * distance[u]):  # the link is lost in rounding
            paths[u] = np.nan
    for a in range(arcs):
        paths[heads[a]] += paths[tails[a]]
    return reached, arcs


@inlined
def _lift(heap: Any, keys: Floats, places: Any, at: Any, node: Any, key: float) -> None:
    """Put a node into a heap of four children to a parent, at a free position or above it."""
    while at:
        parent = (at - uint64(1)) >> uint64(2)
        if keys[parent] <= key:
            break
        heap[at], keys[at], places[heap[parent]] = heap[parent], keys[parent], at
        at = parent
    heap[at], keys[at], places[node] = node, key, at


@inlined
def _refill_top(heap: Any, keys: Floats, places: Any, size: Any) -> None:
    """Move the gap at the top down to the bottom, and fill it with the entry at `size`."""
    node, key = heap[size], keys[size]
    keys[size] = keys[size + uint64(1)] = keys[size + uint64(2)] = np.inf
    at, child = uint64(0), uint64(1)
    while child < size:
        left = child + uint64(keys[child + uint64(1)] < keys[child])
        right = child + uint64(2) + uint64(keys[child + uint64(3)] < keys[child + uint64(2)])
        least = left + (right - left) * uint64(keys[right] < keys[left])
        heap[at], keys[at], places[heap[least]] = heap[least], keys[least], at
        at, child = least, (least << uint64(2)) + uint64(1)
    _lift(heap, keys, places, at, node, key)
