"""Sorting links by the communities at their ends."""

import numpy as np
from numpy import uint32, uint64
from numpy.typing import NDArray

from toolkit._kernels.jit import kernel
from toolkit._util.arrays import Floats, Ints


@kernel
def split_links(
    sources: Ints, targets: Ints, weights: Floats | None, codes: Ints, k: int
) -> tuple[Floats, Floats, Ints, Ints, Floats]:
    """Each community's inside links and loops, then the two communities and the weight of every cut link."""
    inside, loops = np.zeros(k), np.zeros(k)
    starts, ends = np.empty(len(sources), np.int32), np.empty(len(sources), np.int32)
    cut_weights = np.empty(0 if weights is None else len(sources))
    cut = uint64(0)
    for e in range(len(sources)):
        a, b = uint32(codes[uint32(sources[e])]), uint32(codes[uint32(targets[e])])
        weight = 1.0 if weights is None else weights[e]
        if sources[e] == targets[e]:
            loops[a] += weight
            continue
        # Whether a link is cut cannot be predicted, so write it always and keep it by counting.
        inside[a] += weight * (a == b)
        starts[cut], ends[cut] = a, b
        if weights is not None:
            cut_weights[cut] = weight
        cut += uint64(a != b)
    return inside, loops, starts[:cut], ends[:cut], cut_weights[:cut]


@kernel
def ties_by_community(
    indptr: Ints, indices: Ints, weights: Floats | None, codes: Ints, k: int
) -> tuple[NDArray[np.int64], Ints, Floats]:
    """Rows of (community, ties into it) for each node. A node's own community comes first, even with none."""
    n = len(codes)
    bounds = np.zeros(n + 1, np.int64)
    communities = np.empty(len(indices) + n, np.int32)
    ties = np.empty(len(indices) + n)
    entry = np.full(k, -1, np.int64)
    for v in range(n):
        end = start = bounds[v]
        entry[codes[v]], communities[end], ties[end] = end, codes[v], 0.0
        end += 1
        for e in range(indptr[v], indptr[v + 1]):
            c = codes[indices[e]]
            if entry[c] < start:
                entry[c], communities[end], ties[end] = end, c, 0.0
                end += 1
            ties[entry[c]] += 1.0 if weights is None else weights[e]
        bounds[v + 1] = end
    return bounds, communities[: bounds[n]], ties[: bounds[n]]
