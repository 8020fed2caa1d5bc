"""The links among each node's neighbours, as one graph whose nodes are the entries of the adjacency rows."""

import numpy as np
from numpy import uint32, uint64

from toolkit._kernels.jit import kernel
from toolkit._util.arrays import Ints


@kernel
def links_among_neighbours(
    rows: Ints, indices: Ints, up_ptr: Ints, up: Ints, most: int, firsts: Ints, seconds: Ints
) -> int:
    """Fill `firsts` and `seconds` for consecutive rows, counting from their first entry. Returns how many.

    A neighbour lists at most `most` of its upward links, from a scattered place in its row.
    """
    entry_of, count = np.zeros(len(up_ptr), np.int32), uint64(0)  # from 1, so that 0 is no neighbour
    for v in range(len(rows) - 1):
        start, stop = rows[v] - rows[0], rows[v + 1] - rows[0]
        around = indices[rows[v] : rows[v + 1]]
        for entry in range(start, stop):
            entry_of[uint32(around[entry - start])] = entry + 1
        for entry in range(start, stop):
            u = around[entry - start]
            low, high, full = uint64(up_ptr[u]), uint64(up_ptr[u + 1]), count + uint64(most)
            at = low + (uint64(uint32(entry * 2654435761)) * (high - low) >> uint64(32))
            for _ in range(low, high):
                other = entry_of[uint32(up[at])]
                firsts[count], seconds[count] = entry, other - 1
                count += uint64(other > start)
                if count == full:
                    break
                at = at + uint64(1) if at + uint64(1) < high else low
    return int(count)
