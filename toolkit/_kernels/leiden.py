"""The three steps of a Leiden level: moving nodes, refining communities and merging their parts.

They maximise the weight of the links inside communities, less out(c)·in(c) for each community c.
Gains that differ by rounding alone are tied, and the first of them wins.

Each is compiled once: an unweighted graph has a single weight that stands for all, and the caller
brings the scratch arrays `held` and `met`. The loops over a row have no branch that depends on the data.
A neighbouring community is therefore weighed once for each link to it, and has no ties after the first.
"""

import numpy as np
from numpy import uint32, uint64

from toolkit._kernels.jit import kernel, prefetch
from toolkit._util.arrays import TOLERANCE, Flags, Floats, Ints

# `masses` has four numbers a node, and `held` four a community, so that each is one read from memory.
_WIDTH, _OUT, _IN, _SIZE, _TIES = (uint64(number) for number in (4, 0, 1, 2, 3))


@kernel
def move(
    indptr: Ints,
    indices: Ints,
    weights: Floats,
    masses: Floats,
    held: Floats,
    met: Ints,
    queue: Ints,
    community: Ints,
    lead: Floats,
    max_size: float,
    resolution: float,
    sweeps: int,
) -> bool:
    """Move nodes to their best communities, in place, and say whether any moved.

    The first sweep takes the nodes as `queue` has them, and the others in stored order, which is faster.
    `lead[v]` is by how much v's community beat the next best, less what its neighbours' moves may have
    cost it since. Only nodes with a negative lead are looked at.
    """
    n, stride = len(queue), uint64(len(weights) > 1)
    for i in range(_WIDTH * uint64(n)):
        held[i] = 0
    for node in range(uint64(n)):
        for field in range(_TIES):
            held[_WIDTH * uint64(community[node]) + field] += masses[_WIDTH * node + field]
    vacant, vacancies = np.empty(n + 1, np.int32), uint64(0)
    for name in range(uint64(n)):
        vacant[vacancies] = name
        vacancies += uint64(held[_WIDTH * name + _SIZE] == 0)

    waiting, moved = uint64(n), False
    for sweeps_left in range(sweeps - 1, -1, -1):
        for turn in range(waiting):
            # The order is scattered in memory, so ask early for what later turns will read.
            far = uint64(queue[min(turn + uint64(10), waiting - uint64(1))])
            prefetch(indptr, far)
            prefetch(lead, far)
            prefetch(masses, _WIDTH * far)
            prefetch(held, _WIDTH * far)
            ahead = uint64(indptr[uint64(queue[min(turn + uint64(4), waiting - uint64(1))])])
            prefetch(indices, ahead)
            prefetch(indices, ahead + uint64(16))
            v = uint64(queue[turn])
            if lead[v] >= 0:
                continue
            first, last, own = uint64(indptr[v]), uint64(indptr[v + uint64(1)]), uint32(community[v])
            home, at = _WIDTH * own, _WIDTH * v
            out, into, size = masses[at + _OUT], masses[at + _IN], masses[at + _SIZE]
            others_out, others_in = held[home + _OUT] - out, held[home + _IN] - into
            out, into = resolution * out, resolution * into
            expected = out * others_in + into * others_out
            own_links = 0
            for e in range(first, last):
                c = met[e - first] = uint32(community[uint32(indices[e])])
                own_links += c == own
            # It stays if all its other ties together could not do better, which a count can tell sooner.
            if not stride:
                lead[v] = 2 * own_links - np.int64(last - first) - expected
                if lead[v] >= 0:
                    continue
            degree = 0.0
            for e in range(first, last):
                held[_WIDTH * uint32(met[e - first]) + _TIES] += weights[e * stride]
                degree += weights[e * stride]
            top = held[home + _TIES] - expected
            lead[v], held[home + _TIES] = top - (degree - held[home + _TIES]), 0
            if lead[v] >= 0:
                for i in range(last - first):
                    held[_WIDTH * uint32(met[i]) + _TIES] = 0
                continue

            best, runner_up, slack = own, 0.0, TOLERANCE * degree
            if top < -slack and held[home + _SIZE] > size:
                best, top = uint32(vacant[vacancies - uint64(1)]), 0.0
            if max_size < np.inf:
                for i in range(last - first):
                    there = _WIDTH * uint32(met[i])
                    if held[there + _SIZE] + size > max_size:
                        held[there + _TIES] = 0
            for i in range(last - first):
                c = uint32(met[i])
                there = _WIDTH * c
                gain = held[there + _TIES] - out * held[there + _IN] - into * held[there + _OUT]
                held[there + _TIES] = 0
                best = c if gain > top + slack else best
                lower = top if top < gain else gain
                runner_up = lower if lower > runner_up else runner_up
                top = gain if gain > top else top
            lead[v] = top - runner_up + 2 * slack
            if best == own:
                continue

            moved, community[v] = True, best
            vacancies -= uint64(held[_WIDTH * best + _SIZE] == 0)
            for field in range(_TIES):
                held[home + field] -= masses[at + field]
                held[_WIDTH * best + field] += masses[at + field]
            vacant[vacancies] = own
            vacancies += uint64(held[home + _SIZE] == 0)
            for e in range(first, last if sweeps_left else first):
                c = uint32(met[e - first])
                lead[uint32(indices[e])] -= ((c != best) + (c == own)) * weights[e * stride]
        waiting = uint64(0)
        for node in range(uint64(n)):
            queue[waiting] = node
            waiting += uint64(lead[node] < 0)
        if waiting == 0:
            break
    return moved


@kernel
def group(order: Ints, groups: Ints, starts: Ints, members: Ints) -> None:
    """Fill `members[starts[c]:starts[c + 1]]` with group c's nodes, in `order`. `starts` comes as zeros."""
    for v in range(uint64(len(order))):
        starts[uint32(groups[v] + 2)] += 1
    for i in range(2, len(starts)):
        starts[i] += starts[i - 1]
    for turn in range(uint64(len(order))):
        c = uint32(groups[uint64(order[turn])] + 1)
        members[uint32(starts[c])] = order[turn]
        starts[c] += 1


@kernel
def refine(
    indptr: Ints,
    indices: Ints,
    weights: Floats,
    masses: Floats,
    held: Floats,
    met: Ints,
    starts: Ints,
    members: Ints,
    part: Ints,
    whole: Ints,
) -> int:
    """Cut each community into connected parts: a node that is still alone joins its best neighbour.

    Fills each node's `part` and each part's community, `whole`, and returns the number of parts.
    """
    n, stride = uint64(len(members)), uint64(len(weights) > 1)
    for turn in range(n):  # until its community is done, a part is named by its founder's place in `members`
        part[uint32(members[turn])] = turn
    inner, parts, wholes, last = np.empty(len(met)), 0, 0, n - uint64(1)
    for k in range(len(starts) - 2):
        start, size = uint64(starts[k]), uint64(starts[k + 1] - starts[k])
        for turn in range(size):
            v, at = uint64(members[start + turn]), _WIDTH * turn
            prefetch(indptr, v)
            held[at + _OUT], held[at + _IN] = masses[_WIDTH * v + _OUT], masses[_WIDTH * v + _IN]
            held[at + _SIZE] = held[at + _TIES] = 0  # a size here says only that the part is founded
        for turn in range(size):
            ahead = uint64(indptr[uint32(members[min(start + turn + uint64(6), last)])])
            prefetch(indices, ahead)
            prefetch(indices, ahead + uint64(16))
            prefetch(indices, ahead + uint64(32))
            prefetch(weights, ahead * stride)
            if held[_WIDTH * turn + _SIZE]:
                continue
            v, count, degree = uint64(members[start + turn]), uint64(0), 0.0
            for e in range(uint64(indptr[v]), uint64(indptr[v + uint64(1)])):
                c = met[count] = uint32(uint32(part[uint32(indices[e])]) - start)
                inner[count] = weights[e * stride]
                count += uint64(c < size)
            for i in range(count):
                held[_WIDTH * uint32(met[i]) + _TIES] += inner[i]
                degree += inner[i]
            out, into, slack = held[_WIDTH * turn + _OUT], held[_WIDTH * turn + _IN], TOLERANCE * degree
            best, top = uint32(turn), -2 * slack
            for i in range(count):
                c = uint32(met[i])
                there = _WIDTH * c
                gain = held[there + _TIES] - out * held[there + _IN] - into * held[there + _OUT]
                held[there + _TIES] = 0
                best = c if gain > top + slack else best
                top = gain if gain > top else top
            part[v], held[_WIDTH * best + _SIZE] = start + best, 1
            if best != turn:
                held[_WIDTH * best + _OUT] += out
                held[_WIDTH * best + _IN] += into
        for turn in range(size):
            met[turn], whole[parts] = parts, wholes
            parts += held[_WIDTH * turn + _SIZE] > 0
        for turn in range(size):
            v = uint64(members[start + turn])
            part[v] = met[uint64(part[v]) - start]  # below any later community's places
        wholes += int(size > 0)
    return parts


@kernel
def merge(
    indptr: Ints,
    indices: Ints,
    weights: Floats,
    masses: Floats,
    starts: Ints,
    members: Ints,
    part: Ints,
    new_indptr: Ints,
    new_indices: Ints,
    new_weights: Floats,
    new_masses: Floats,
) -> None:
    """Fill the rows and masses of the graph whose nodes are the parts. Links inside a part are dropped."""
    n, parts, stride = uint64(len(part)), len(new_indptr) - 1, uint64(len(weights) > 1)
    for node in range(n):
        for field in range(_WIDTH):
            new_masses[_WIDTH * uint64(part[node]) + field] += masses[_WIDTH * node + field]
    ties, end, last = np.zeros(parts), uint64(0), n - uint64(1)
    for p in range(parts):
        start = stop = end
        for turn in range(uint64(starts[p]), uint64(starts[p + 1])):
            prefetch(indptr, members[min(turn + uint64(16), last)])
            ahead = uint64(indptr[uint32(members[min(turn + uint64(6), last)])])
            prefetch(indices, ahead)
            prefetch(indices, ahead + uint64(16))
            prefetch(indices, ahead + uint64(32))
            prefetch(weights, ahead * stride)
            v = uint64(members[turn])
            for e in range(uint64(indptr[v]), uint64(indptr[v + uint64(1)])):
                c = new_indices[stop] = uint32(part[uint32(indices[e])])
                ties[c] += weights[e * stride]
                stop += uint64(1)
        ties[p] = 0  # then keep the first mention of each other part, which takes all the ties to it
        for e in range(start, stop):
            c = new_indices[end] = uint32(new_indices[e])
            weight = new_weights[end] = ties[c]
            ties[c] = 0
            end += uint64(weight > 0)
        new_indptr[p + 1] = end


@kernel
def renumber(labels: Ints, numbers: Ints) -> None:
    """Number the labels from 0 as they first appear, in place. `numbers` comes as a zero for each label."""
    count = 0
    for v in range(uint64(len(labels))):
        label = uint32(labels[v])
        if numbers[label] == 0:
            count += 1
            numbers[label] = count
        labels[v] = numbers[label] - 1


@kernel
def links_inside(sources: Ints, targets: Ints, community: Ints, inside: Flags) -> None:
    """Mark the links within a community, without the 64-bit copies of their ends that NumPy would make."""
    for e in range(uint64(len(sources))):
        inside[e] = community[uint32(sources[e])] == community[uint32(targets[e])]
