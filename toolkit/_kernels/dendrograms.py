"""Reading a dendrogram."""

import numpy as np

from toolkit._kernels.jit import kernel
from toolkit._util.arrays import Floats, Ints


@kernel
def merge_gains(
    merges: Ints, sources: Ints, targets: Ints, weights: Floats, degrees: Floats
) -> tuple[Ints, Floats]:
    """For each merge, a node of either side and the gain in modularity. Merge t makes cluster n + t."""
    n, steps = len(degrees), len(merges)
    arcs = degrees.sum()
    share, size = degrees / arcs, np.ones(n, np.int64)
    sides = np.empty((steps, 2), np.int64)
    gain = np.zeros(steps + 1)  # the last cell takes the links that no merge joins
    # A union–find forest that is shallow by size alone, so each node can keep the time of its merge.
    parent, joined = np.arange(n), np.full(n, steps)
    root = np.arange(n + steps)
    for t in range(steps):
        small, large = root[merges[t, 0]], root[merges[t, 1]]
        if size[small] > size[large]:
            small, large = large, small
        sides[t, 0], sides[t, 1], gain[t] = small, large, -2 * share[small] * share[large]
        parent[small], joined[small], root[n + t] = large, t, large
        size[large] += size[small]
        share[large] += share[small]
    for e in range(len(sources)):
        u, v, t = np.int64(sources[e]), np.int64(targets[e]), steps
        while u != v:
            if joined[u] > joined[v]:
                u, v = v, u
            t, u = joined[u], parent[u]
            if t == steps:
                break
        gain[t] += 2 * weights[e] / arcs
    return sides, gain[:steps]
