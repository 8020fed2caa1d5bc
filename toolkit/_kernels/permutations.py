"""Shuffling communities over the nodes, and what each shuffle leaves inside them."""

import numpy as np
from numpy import uint32, uint64
from numpy.typing import NDArray

from toolkit._kernels.jit import kernel
from toolkit._util.arrays import Floats, Ints


@kernel
def shuffled(codes: Ints, draws: NDArray[uint32]) -> Ints:
    """A permutation of `codes` for each row of random `draws`."""
    rows = np.empty(draws.shape, np.int32)
    for r in range(len(rows)):
        row = rows[r]
        for v in range(uint64(len(codes))):
            other = uint64(draws[r, v]) * (v + uint64(1)) >> uint64(32)
            row[v] = row[other]
            row[other] = codes[v]
    return rows


@kernel
def inside_shares(
    rows: Ints, k: int, sources: Ints, targets: Ints, shares: Floats | None, leaving: Floats, entering: Floats
) -> Floats:
    """For each row of communities, the share of links inside them and the share that degrees would give.

    The links' `shares` add up to 1, as do the nodes' `leaving` and `entering`.
    """
    result = np.zeros((2, len(rows)))
    for r in range(len(rows)):
        codes, count, inside = rows[r], 0, 0.0
        for e in range(len(sources)):
            same = codes[uint32(sources[e])] == codes[uint32(targets[e])]
            if shares is None:
                count += same
            else:
                inside += same * shares[e]
        result[0, r] = count / len(sources) if shares is None else inside
        out, into = np.zeros(k), np.zeros(k)
        for v in range(len(codes)):
            out[uint32(codes[v])] += leaving[v]
            into[uint32(codes[v])] += entering[v]
        for c in range(k):
            result[1, r] += out[c] * into[c]
    return result
