"""The pairs of nodes that share a neighbour."""

import numpy as np

from toolkit._kernels.jit import kernel
from toolkit._util.arrays import Floats, Ints


@kernel
def shared_neighbours(
    indptr: Ints,
    indices: Ints,
    nodes: Ints,
    worth: Floats,
    most: int,
    ends: Ints,
    targets: Ints,
    weights: Floats,
) -> int:
    """Count the pairs u < v of `nodes` that share a neighbour, giving up past `most`.

    Each pair advances `ends[u]`. If `targets` has room, v is written there, and the summed `worth` of what
    they share in `weights`. Since v only rises, every u's targets come out sorted.
    """
    sums, met = np.zeros(len(ends)), np.empty(len(ends) + 1, np.int32)
    total = 0
    for v in nodes:
        count = 0
        for between in indices[indptr[v] : indptr[v + 1]]:
            if worth[between] == 0:
                continue
            for u in indices[indptr[between] : indptr[between + 1]]:
                if u == v:
                    break
                met[count] = u
                count += sums[u] == 0
                sums[u] += worth[between]
        for u in met[:count]:
            if len(targets):
                targets[ends[u]], weights[ends[u]] = v, sums[u]
            ends[u] += 1
            sums[u] = 0
        total += count
        if total > most:
            break
    return total
