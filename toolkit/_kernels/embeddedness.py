"""The neighbours that the two ends of a link share."""

import numpy as np
from numpy import uint32, uint64
from numpy.typing import NDArray

from toolkit._kernels.jit import kernel
from toolkit._util.arrays import Ints


@kernel
def triangles_by_link(up_ptr: Ints, up: Ints) -> NDArray[np.int32]:
    """The triangles on each link, in the rows of `triangles.upward`."""
    counts = np.zeros(len(up) + 1, np.int32)
    entry = np.zeros(len(up_ptr), uint32)  # 1 + the entry of a link from v, or else 0
    for v in range(len(up_ptr) - 1):
        start, stop = uint64(up_ptr[v]), uint64(up_ptr[v + 1])
        for e in range(start, stop):
            entry[uint32(up[e])] = e + uint64(1)
        for e in range(start, stop):
            u = uint32(up[e])
            for f in range(uint64(up_ptr[u]), uint64(up_ptr[u + uint32(1)])):
                third = entry[uint32(up[f])]
                if third:
                    counts[e + uint64(1)] += 1
                    counts[f + uint64(1)] += 1
                    counts[third] += 1
        for e in range(start, stop):
            entry[uint32(up[e])] = 0
    return counts[1:]
