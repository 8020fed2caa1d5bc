"""Gould and Fernandez's roles, for many partitions at once.

A node's paths are the same under every partition, so they are found once. The partitions lie side by side
in memory, as *lanes*, and the innermost loops run over them with vector instructions.
"""

from typing import Any

import numpy as np
from numpy import int32, uint32, uint64
from numpy.typing import NDArray

from toolkit._kernels.jit import kernel
from toolkit._util.arrays import Floats, Ints


@kernel
def count_roles(
    start: int,
    stop: int,
    indptr: Ints,
    indices: Ints,
    ways: Floats,
    up_ptr: Ints,
    up: Ints,
    up_ways: Floats,
    codes: Ints,
    k: int,
    out: NDArray[np.int64],
) -> None:
    """From `codes` by node and lane, fill `out` by role, node and lane, for nodes start..stop.

    A link's `ways` is 1 for an arc from its lower node, 2 from its higher, and 3 for both. The roles follow
    from how many open paths a→v→b have a with v, b with v, a with b, and all three together.
    """
    n, width = codes.shape
    lanes = uint64(width)
    # By neighbour: whether it has an arc to v and from v, and the open paths that start and end at it.
    sends, receives, starts, ends = np.zeros((4, n), int32)
    firsts, entries = np.empty(len(up) + 1, uint32), np.empty(len(up) + 1, uint32)
    senders_in = np.zeros((k, width), int32)
    closed_pairs, closed_triples = np.zeros(width, int32), np.zeros(width, int32)
    # By lane. The first four count only neighbours in v's community.
    from_own, to_own, own_receivers, own_mutual, pairs = np.zeros((5, width), np.int64)
    for v in range(uint64(start), uint64(stop)):
        row, end = uint64(indptr[v]), uint64(indptr[v + uint64(1)])
        senders = receivers = mutual = 0
        for e in range(row, end):
            u = uint32(indices[e])
            sends[u], receives[u] = _runs(ways[e], u, v), _runs(ways[e], v, u)
            senders, receivers, mutual = senders + sends[u], receivers + receives[u], mutual + (ways[e] == 3)
        triangles = uint64(0)
        for e in range(row, end):
            u = uint32(indices[e])
            starts[u], ends[u] = sends[u] * (receivers - receives[u]), receives[u] * (senders - sends[u])
            for entry in range(uint64(up_ptr[u]), uint64(up_ptr[u + uint32(1)])):
                firsts[triangles], entries[triangles] = u, entry
                triangles += uint64(sends[uint32(up[entry])] | receives[uint32(up[entry])])

        paths = senders * receivers - mutual
        for t in range(triangles):
            a, b, way = firsts[t], uint32(up[entries[t]]), up_ways[entries[t]]
            forth, back = sends[a] & receives[b] & _runs(way, a, b), sends[b] & receives[a] & _runs(way, b, a)
            starts[a], ends[a] = starts[a] - forth, ends[a] - back
            starts[b], ends[b] = starts[b] - back, ends[b] - forth
            count = int32(forth + back)
            paths -= forth + back
            for i in range(lanes):
                same = count if codes[a, i] == codes[b, i] else int32(0)
                closed_pairs[i] += same
                closed_triples[i] += same if codes[a, i] == codes[v, i] else int32(0)

        for e in range(row, end):
            u = uint32(indices[e])
            send, receive, first, last = sends[u], receives[u], starts[u], ends[u]
            for i in range(lanes):
                senders_in[uint32(codes[u, i]), i] += send
            for i in range(lanes):
                own = codes[u, i] == codes[v, i]
                from_own[i] += first if own else 0
                to_own[i] += last if own else 0
                own_receivers[i] += own & receive
                own_mutual[i] += own & send & receive
        for e in range(row, end):
            u = uint32(indices[e])
            if receives[u]:
                for i in range(lanes):
                    pairs[i] += senders_in[uint32(codes[u, i]), i]
        for i in range(lanes):
            together = (
                senders_in[uint32(codes[v, i]), i] * own_receivers[i] - own_mutual[i] - closed_triples[i]
            )
            itinerant = pairs[i] - mutual - closed_pairs[i] - together
            gatekeeper, representative = to_own[i] - together, from_own[i] - together
            out[0, v, i], out[1, v, i] = together, itinerant
            out[2, v, i], out[3, v, i] = gatekeeper, representative
            out[4, v, i] = paths - together - itinerant - gatekeeper - representative
            from_own[i] = to_own[i] = own_receivers[i] = own_mutual[i] = 0
            pairs[i] = closed_pairs[i] = closed_triples[i] = 0
        for e in range(row, end):
            u = uint32(indices[e])
            sends[u] = receives[u] = 0
            for i in range(lanes):
                senders_in[uint32(codes[u, i]), i] = 0


@kernel
def _runs(ways: float, u: Any, v: Any) -> Any:
    """Whether a link has the arc u→v."""
    return ways != (2.0 if u < v else 1.0)
