"""Rewiring links at random, keeping every degree."""

import numpy as np

from toolkit._kernels.jit import kernel
from toolkit._util.arrays import Ints


@kernel
def swap_ends(sources: Ints, targets: Ints, draws: Ints, directed: bool) -> None:
    """Let each link swap an end with link `draw // 4`, in place, unless that makes a loop or a repeat.

    An arc keeps its source. Undirected, source < target, and the draw's last two bits pick the ends.
    """
    m = len(sources)
    # A hash table of the links, chained through their numbers. Cell m + h starts the chain of hash h.
    slots = 1 << int(np.log2(m) + 2)
    after = np.full(m + slots, -1, np.int32)

    def head(u: int, v: int) -> int:
        return m + ((((u * 0x5851F42D4C957F2D) ^ v) * 0x2545F4914F6CDD1D >> 32) & (slots - 1))

    def exists(u: int, v: int) -> bool:
        e = after[head(u, v)]
        while e >= 0 and (sources[e] != u or targets[e] != v):
            e = after[e]
        return bool(e >= 0)

    def enter(e: int) -> None:
        start = head(sources[e], targets[e])
        after[e], after[start] = after[start], e

    def move(e: int, u: int, v: int) -> None:
        before = head(sources[e], targets[e])
        while after[before] != e:
            before = after[before]
        after[before], sources[e], targets[e] = after[e], u, v
        enter(e)

    for e in range(m):
        enter(e)
    for e in range(m):
        f = draws[e] >> 2
        a, b, c, d = sources[e], targets[e], sources[f], targets[f]
        if not directed:
            if draws[e] & 1:
                c, d = d, c
            if draws[e] & 2:
                a, b = b, a
            a, d, c, b = min(a, d), max(a, d), min(c, b), max(c, b)
        if a != d and c != b and not exists(a, d) and not exists(c, b):
            move(e, a, d)
            move(f, c, b)
