"""The links among each node's neighbours, and the measures made from them.

A link is listed only *upward*, from its end of lower degree, so no row is longer than √(2m) and a hub
never costs d². Each node finds its own triangles and writes only its own results. That visits a
triangle three times, but threads share nothing and every sum has one order at any thread count.

Indices are unsigned in the hot loops, which spares Numba's check for negative ones.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy import uint32, uint64
from numpy.typing import NDArray

from toolkit._kernels.jit import CACHED_NODES, inlined, kernel, prefetch
from toolkit._util.arrays import Floats, Ints

_Scratch: TypeAlias = tuple[NDArray[np.uint8], NDArray[uint32], NDArray[uint32], NDArray[uint32]]


@kernel
def upward(indptr: Ints, indices: Ints, weights: Floats | None) -> tuple[NDArray[np.int64], Ints, Floats]:
    """The rows with each link kept at its end of lower degree."""
    n = len(indptr) - 1
    degree = np.empty(n, np.int32)
    for v in range(n):
        degree[v] = indptr[v + 1] - indptr[v]
    up_ptr = np.zeros(n + 1, np.int64)
    up = np.empty(len(indices) // 2 + 1, np.int32)
    up_weights = np.empty(0 if weights is None else len(up))
    end = uint64(0)
    for v in range(n):
        for e in range(uint64(indptr[v]), uint64(indptr[v + 1])):
            u = up[end] = indices[e]
            if weights is not None:
                up_weights[end] = weights[e]
            end += uint64(degree[uint32(u)] + (u > v) > degree[v])
        up_ptr[v + 1] = end
    return up_ptr, up[:end], up_weights[:end]


@kernel
def _scratch(n: int, m: int) -> _Scratch:
    """Room for any node's triangles. Pages that are never touched cost nothing."""
    return np.zeros(n, np.uint8), np.empty(n, uint32), np.empty(m + 1, uint32), np.empty(m + 1, uint32)


@inlined
def _look_ahead(i: int, indptr: Ints, indices: Ints, first: Any, second: Any, third: Any) -> None:
    """Ask for what the next row will read of three arrays by node. It halves the time on a large graph."""
    if len(indptr) < CACHED_NODES:
        return
    for e in range(uint64(indptr[i + 1]), uint64(indptr[min(i + 2, len(indptr) - 1)])):
        prefetch(first, indices[e])
        prefetch(second, indices[e])
        prefetch(third, indices[e])


@inlined
def _list_triangles(around: Ints, up_ptr: Ints, up: Ints, scratch: _Scratch) -> Any:
    """Find the links among the nodes `around`, and return their number.

    Link t is `up`'s entry `entries[t]`. Its ends are at `firsts[t]` and `place[up[entries[t]]]` in `around`.
    """
    marked, place, firsts, entries = scratch
    for a in range(uint64(len(around))):
        j = uint32(around[a])
        marked[j], place[j] = 1, a
        prefetch(up, up_ptr[j])
        prefetch(up, up_ptr[j + uint32(1)] - 1)
    count = uint64(0)
    for a in range(uint64(len(around))):
        j = uint32(around[a])
        for entry in range(uint64(up_ptr[j]), uint64(up_ptr[j + uint32(1)])):
            # A branch here could not be predicted, so write every link and keep it by counting.
            firsts[count], entries[count] = a, entry
            count += marked[uint32(up[entry])]
    for a in range(uint64(len(around))):
        marked[uint32(around[a])] = 0
    return count


@kernel
def count(start: int, stop: int, up_ptr: Ints, up: Ints, counts: NDArray[np.int64]) -> None:
    """Add to `counts` the triangles whose lowest corner is in start..stop.

    Whole numbers add up alike in any order, so here a triangle is visited only once.
    """
    scratch = _, place, firsts, entries = _scratch(len(counts), len(up))
    for i in range(start, stop):
        above = up[up_ptr[i] : up_ptr[i + 1]]
        _look_ahead(i, up_ptr, up, up_ptr, place, counts)
        triangles = _list_triangles(above, up_ptr, up, scratch)
        counts[i] += np.int64(triangles)
        for t in range(triangles):
            counts[uint32(above[firsts[t]])] += 1
            counts[uint32(up[entries[t]])] += 1


@kernel
def triangle_measures(
    start: int,
    stop: int,
    indptr: Ints,
    indices: Ints,
    weights: Floats | None,
    up_ptr: Ints,
    up: Ints,
    up_weights: Floats,
    strength: Floats,
    heaviest: Floats,
    ego: bool,
    grid: float,
    out: Floats,
) -> None:
    """For nodes start..stop, fill the rows of `out`: triangles; the weight of the links that close
    them, in the two parts of `neighborhoods._split`; constraint; effective size; and hierarchy.

    With `ego`, a neighbour's strength and heaviest tie are those within the node's ego network.
    """
    n = len(strength)
    scratch = _, place, firsts, entries = _scratch(n, len(up))
    # By neighbour j: its strength; its heaviest tie; p_ij; p_ij + Σ_q p_iq p_qj.
    total, top, share, reach = np.empty(n), np.empty(n), np.empty(n), np.empty(n)
    for i in range(start, stop):
        first, degree = uint64(indptr[i]), indptr[i + 1] - indptr[i]
        around = indices[indptr[i] : indptr[i + 1]]
        _look_ahead(i, indptr, indices, up_ptr, place, strength)
        triangles = _list_triangles(around, up_ptr, up, scratch)
        coarse = fine = 0.0
        if weights is not None:
            for t in range(triangles):
                rounded = (up_weights[entries[t]] + grid) - grid
                coarse, fine = coarse + rounded, fine + (up_weights[entries[t]] - rounded)
        out[0, i], out[1, i], out[2, i] = triangles, coarse, fine
        if degree == 0:
            continue

        for a in range(uint64(degree)):
            tie = 1.0 if weights is None else weights[first + a]
            share[a] = reach[a] = tie / strength[i]
            total[a] = tie if ego else strength[uint32(around[a])]
            top[a] = tie if ego or weights is None else heaviest[uint32(around[a])]
        for t in range(triangles if ego else uint64(0)):
            z = 1.0 if weights is None else up_weights[entries[t]]
            for end in (firsts[t], place[uint32(up[entries[t]])]):
                total[end], top[end] = total[end] + z, max(top[end], z)
        redundancy = 2 * triangles / degree if weights is None else 0.0  # the sum below, without rounding
        for t in range(triangles):
            j, q = firsts[t], place[uint32(up[entries[t]])]
            z = 1.0 if weights is None else up_weights[entries[t]]
            reach[j] += share[q] * (z / total[q])
            reach[q] += share[j] * (z / total[j])
            if weights is not None:
                redundancy += share[q] * (z / top[j]) + share[j] * (z / top[q])
        out[4, i] = degree - redundancy
        out[3, i], out[5, i] = _constraint_and_hierarchy(reach, degree, share[0])


@inlined
def _constraint_and_hierarchy(reach: Floats, degree: int, common: float) -> tuple[float, float]:
    """Logarithms are dear, so the values equal to `common` share one. Overwrites `reach`."""
    constraint, others = 0.0, uint64(0)
    for a in range(uint64(degree)):
        value = reach[others] = reach[a]
        constraint += value**2
        others += uint64(value != common)
    if degree < 2:
        return constraint, np.nan
    scale = degree / constraint
    spread = (degree - np.int64(others)) * _x_log_x(common**2 * scale)
    for a in range(others):
        spread += _x_log_x(reach[a] ** 2 * scale)
    hierarchy = spread / (degree * np.log(degree))
    return constraint, hierarchy if hierarchy > 1e-16 * degree else 0.0  # equal ties give exactly 0


@inlined
def _x_log_x(x: float) -> Any:
    return x * np.log(max(x, 1e-300))
