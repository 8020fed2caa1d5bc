"""Rewiring links at random, keeping every degree."""

from typing import Any

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from toolkit._kernels.jit import inlined, kernel, prefetch

_AHEAD = uint64(16)
_ONE, _HALF, _LOW = uint64(1), uint64(32), uint64(2**32 - 1)


@kernel
def swap_ends(links: NDArray[uint64], directed: bool, seed: int) -> None:
    """Let each link swap an end with a random other, in place, unless that could make a loop or a repeat.

    A link is source · 2³² + target. An arc keeps its source, and otherwise source < target.

    Links are hashed into cells of two bits, which say none, one or several, and are small enough for the
    caches. Two links swap only if each is alone in its cell and both new cells are empty. The reverse of
    a swap then passes the same test, so all graphs stay equally likely. Every call has a new hash.
    """
    m = uint64(len(links))
    bits = max(12, int(np.log2(len(links))) + 5)
    cells = np.zeros(1 << (bits - 5), uint64)
    salt, shift = _random(seed, m + _AHEAD) | _ONE, uint64(64 - bits)
    for e in range(m):
        cell = links[e] * salt >> shift
        word, place = _position(cell)
        cells[word] |= (_ONE | _content(cells, cell) << _ONE & uint64(2)) << place
    for e in range(m):
        prefetch(links, np.int64((_random(seed, e + _AHEAD) >> _HALF) * m >> _HALF))
        draw = _random(seed, e)
        f = (draw >> _HALF) * m >> _HALF
        first, second = links[e], links[f]
        a, b, c, d = first >> _HALF, first & _LOW, second >> _HALF, second & _LOW
        if not directed:
            a, b = _turned(a, b, draw & _ONE)
            c, d = _turned(c, d, draw >> _ONE & _ONE)
            a, d, c, b = min(a, d), max(a, d), min(c, b), max(c, b)
        third, fourth = a << _HALF | d, c << _HALF | b
        old, other_old = first * salt >> shift, second * salt >> shift
        new, other_new = third * salt >> shift, fourth * salt >> shift
        crowded = (_content(cells, old) | _content(cells, other_old)) >> _ONE
        taken = _content(cells, new) | _content(cells, other_new)
        if (crowded | taken == 0) & (new != other_new) & (a != d) & (c != b):
            links[e], links[f] = third, fourth
            _flip(cells, old)
            _flip(cells, other_old)
            _flip(cells, new)
            _flip(cells, other_new)


@inlined
def _random(seed: int, index: Any) -> Any:
    """A number of the SplitMix64 sequence (Steele, Lea and Flood 2014)."""
    x = uint64(seed) + index * uint64(0x9E3779B97F4A7C15)
    x = (x ^ x >> uint64(30)) * uint64(0xBF58476D1CE4E5B9)
    x = (x ^ x >> uint64(27)) * uint64(0x94D049BB133111EB)
    return x ^ x >> uint64(31)


@inlined
def _turned(u: Any, v: Any, turn: Any) -> tuple[Any, Any]:
    change = (u ^ v) * turn
    return u ^ change, v ^ change


@inlined
def _position(cell: Any) -> tuple[Any, Any]:
    return cell >> uint64(5), (cell & uint64(31)) << _ONE


@inlined
def _content(cells: NDArray[uint64], cell: Any) -> Any:
    word, place = _position(cell)
    return cells[word] >> place & uint64(3)


@inlined
def _flip(cells: NDArray[uint64], cell: Any) -> None:
    word, place = _position(cell)
    cells[word] ^= _ONE << place
