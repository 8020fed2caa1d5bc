"""The arcs whose reverse exists too."""

import numpy as np
from numpy import uint32, uint64

from toolkit._kernels.jit import kernel
from toolkit._util.arrays import Floats, Ints


@kernel
def mutual_pairs(n: int, sources: Ints, targets: Ints, weights: Floats | None) -> tuple[Ints, Ints, Floats]:
    """From sorted arcs, the pairs with an arc each way and the loops, each once and at its smaller weight.

    As the sources rise, the reverses of their arcs come up in order in each target's row. So one cursor for
    each row takes the place of a search.
    """
    m = len(sources)
    cursors = np.full(n, m, np.int64)
    for e in range(m - 1, -1, -1):
        cursors[uint32(sources[e])] = e
    firsts, seconds = np.empty(m, np.int32), np.empty(m, np.int32)
    smaller = np.empty(0 if weights is None else m)
    count = 0
    for e in range(m):
        u, v = sources[e], targets[e]
        if v < u:
            continue
        f = cursors[uint32(v)]
        while f < m and sources[uint64(f)] == v and targets[uint64(f)] < u:
            f += 1
        cursors[uint32(v)] = f
        if f < m and sources[uint64(f)] == v and targets[uint64(f)] == u:
            firsts[count], seconds[count] = u, v
            if weights is not None:
                smaller[count] = min(weights[e], weights[f])
            count += 1
    return firsts[:count], seconds[:count], smaller[:count]
