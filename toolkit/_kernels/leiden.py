"""The three steps of a Leiden level: moving nodes, refining communities and merging their parts.

They maximise the weight of the links inside communities, less out(c)·in(c) for each community c. A node's
row of `masses` holds its out, its in and its size. One weight stands for all, so that each step is
compiled once. Gains that differ by rounding alone are tied, and the first of them wins.
"""

import numpy as np
from numpy import uint32, uint64

from toolkit._kernels.jit import kernel
from toolkit._util.arrays import TOLERANCE, Floats, Ints


@kernel
def move(
    indptr: Ints,
    indices: Ints,
    weights: Floats,
    masses: Floats,
    order: Ints,
    community: Ints,
    lead: Floats,
    max_size: float,
    sweeps: int,
) -> int:
    """Move each node to its best community, in place. Returns the moves of the last sweep."""
    n, stride = len(order), uint64(len(weights) > 1)
    held, ties, met = np.zeros((n, 3)), np.zeros(n), np.empty(n + 1, uint32)
    for v in range(n):
        for i in range(3):
            held[uint32(community[v]), i] += masses[v, i]
    vacant, vacancies = np.empty(n + 1, uint32), 0
    for c in range(n):
        vacant[vacancies] = c
        vacancies += held[c, 2] == 0
    moves = 0
    for _ in range(sweeps):
        moves = 0
        for turn in range(n):
            v = uint32(order[turn])
            if lead[v] >= 0:
                continue
            first, last = uint64(indptr[v]), uint64(indptr[v + uint32(1)])
            own, out, into, size = uint32(community[v]), masses[v, 0], masses[v, 1], masses[v, 2]
            count, degree = uint64(0), 0.0
            for e in range(first, last):
                c = met[count] = uint32(community[uint32(indices[e])])
                count += uint64(ties[c] == 0)
                ties[c] += weights[e * stride]
                degree += weights[e * stride]
            slack = TOLERANCE * degree
            best, runner_up = own, 0.0
            best_gain = ties[own] - out * (held[own, 1] - into) - into * (held[own, 0] - out)
            if best_gain < -slack and held[own, 2] > size:
                best, best_gain = vacant[vacancies - 1], 0.0
            for i in range(count):
                c = met[i]
                gain = ties[c] - out * held[c, 1] - into * held[c, 0]
                ties[c] = 0
                if c != own:
                    runner_up = max(runner_up, min(gain, best_gain))
                    if gain > best_gain + slack and held[c, 2] + size <= max_size:
                        best, best_gain = c, gain
            lead[v] = max(best_gain - runner_up, 0.0) + 2 * slack
            if best == own:
                continue
            moves += 1
            community[v] = best
            vacancies -= held[best, 2] == 0
            for i in range(3):
                held[own, i] -= masses[v, i]
                held[best, i] += masses[v, i]
            vacant[vacancies] = own
            vacancies += held[own, 2] == 0
            for e in range(first, last):
                u = uint32(indices[e])
                c = uint32(community[u])
                lead[u] -= ((c != best) + (c == own)) * weights[e * stride]
        if moves == 0:
            break
    return moves


@kernel
def refine(
    indptr: Ints, indices: Ints, weights: Floats, masses: Floats, order: Ints, community: Ints, part: Ints
) -> int:
    """Cut communities into connected parts: each node that is still alone joins its best neighbour.

    Fills `part` with numbers from 0, in the order of each part's first node, and returns how many.
    """
    n, stride = len(order), uint64(len(weights) > 1)
    held, ties, met = np.zeros((n, 3)), np.zeros(n), np.empty(n + 1, uint32)
    for v in range(n):
        part[v] = v
        for i in range(3):
            held[v, i] = masses[v, i]
    for turn in range(n):
        v = uint32(order[turn])
        if held[v, 2] != masses[v, 2]:
            continue
        own, count, degree = community[v], uint64(0), 0.0
        for e in range(uint64(indptr[v]), uint64(indptr[v + uint32(1)])):
            u = uint32(indices[e])
            c = met[count] = uint32(part[u])
            weight = (community[u] == own) * weights[e * stride]
            count += uint64((ties[c] == 0) & (weight > 0))
            ties[c] += weight
            degree += weight
        slack = TOLERANCE * degree
        best, best_gain = v, -2 * slack
        for i in range(count):
            c = met[i]
            gain = ties[c] - masses[v, 0] * held[c, 1] - masses[v, 1] * held[c, 0]
            ties[c] = 0
            if gain > best_gain + slack:
                best, best_gain = c, gain
        if best != v:
            part[v] = best
            for i in range(3):
                held[best, i] += masses[v, i]
    parts = 0
    for v in range(n):
        c = uint32(part[v])
        if ties[c] == 0:
            parts += 1
            ties[c] = parts
        part[v] = ties[c] - 1
    return parts


@kernel
def merge(
    indptr: Ints,
    indices: Ints,
    weights: Floats,
    masses: Floats,
    part: Ints,
    new_indptr: Ints,
    new_indices: Ints,
    new_weights: Floats,
    new_masses: Floats,
) -> None:
    """Fill the rows and masses of the graph whose nodes are the parts. Links inside a part are dropped."""
    n, parts, stride = len(part), len(new_masses), uint64(len(weights) > 1)
    head, following, ties = np.empty(parts, uint32), np.empty(n, uint32), np.zeros(parts)
    for p in range(parts):
        head[p] = n
    for v in range(n - 1, -1, -1):
        p = uint32(part[v])
        following[v], head[p] = head[p], v
        for i in range(3):
            new_masses[p, i] += masses[v, i]
    end = uint64(0)
    for p in range(parts):
        start, v = end, head[p]
        ties[p] = 1
        while v < n:
            for e in range(uint64(indptr[v]), uint64(indptr[v + uint32(1)])):
                c = uint32(part[uint32(indices[e])])
                new_indices[end] = c
                end += uint64(ties[c] == 0)
                ties[c] += weights[e * stride]
            v = following[v]
        ties[p] = 0
        for e in range(start, end):
            c = uint32(new_indices[e])
            new_weights[e], ties[c] = ties[c], 0
        new_indptr[p + 1] = end
