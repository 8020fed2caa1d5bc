"""Numbering millions of names, with a hash table that is read ahead of its use."""

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from toolkit._kernels.jit import inlined, kernel, prefetch
from toolkit._util.arrays import Ints

_BLOCK = 128


@inlined
def _hash(data: NDArray[np.uint8], start: int, stop: int) -> int:
    """31 bits of FNV-1a, mixed once more."""
    state = uint64(0xCBF29CE484222325)
    for at in range(uint64(start), uint64(stop)):
        state = (state ^ data[at]) * uint64(0x100000001B3)
    return int((state ^ state >> uint64(32)) * uint64(0x9E3779B97F4A7C15) >> uint64(33))


@kernel
def number(
    data: NDArray[np.uint8],
    bounds: Ints,
    codes: Ints,
    table: Ints,
    text: NDArray[np.uint8],
    ends: Ints,
    count: int,
) -> int:
    """Give each cell `data[bounds[i]:bounds[i + 1]]` the number of its name. Returns the new count.

    The `count` known names are `text[ends[j]:ends[j + 1]]`, and new ones are added. A slot of `table` is 0,
    or a hash above 1 + a number. Returns -1 if `ends` fills up.
    """
    mask = len(table) - 1
    hashes, guesses = np.empty(_BLOCK, np.int64), np.empty(_BLOCK, np.int64)
    for first in range(0, len(codes), _BLOCK):
        size = min(_BLOCK, len(codes) - first)
        # A lookup is three reads that each need the last, so start each for the whole block in turn.
        for i in range(size):
            hashes[i] = _hash(data, bounds[first + i], bounds[first + i + 1])
            prefetch(table, hashes[i] & mask)
        for i in range(size):
            guesses[i] = max(0, (table[hashes[i] & mask] & 0xFFFFFFFF) - 1)
            prefetch(ends, guesses[i])
        for i in range(size):
            prefetch(text, ends[guesses[i]])
        for i in range(size):
            start, length = bounds[first + i], bounds[first + i + 1] - bounds[first + i]
            slot = hashes[i] & mask
            while table[slot]:
                name = (table[slot] & 0xFFFFFFFF) - 1
                if table[slot] >> 32 == hashes[i] and ends[name + 1] - ends[name] == length:
                    differences = 0
                    for at in range(uint64(length)):
                        differences |= text[uint64(ends[name]) + at] ^ data[uint64(start) + at]
                    if not differences:
                        break
                slot = slot + 1 & mask
            if not table[slot]:
                if count + 1 == len(ends):
                    return -1
                for at in range(length):
                    text[ends[count] + at] = data[start + at]
                ends[count + 1] = ends[count] + length
                count += 1
                table[slot] = hashes[i] << 32 | count
            codes[first + i] = (table[slot] & 0xFFFFFFFF) - 1
    return count
