"""Array types, and the few array idioms that every layer shares."""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints: TypeAlias = NDArray[np.signedinteger[Any]]
Floats: TypeAlias = NDArray[np.float64]
Flags: TypeAlias = NDArray[np.bool_]
A = TypeVar("A", bound=NDArray[Any])
T = TypeVar("T")

TOLERANCE = 1e-12
"""Values this close, relative to their size, are tied: rounding must not decide a ranking."""


def frozen(array: A) -> A:
    """Make an array read-only."""
    array.flags.writeable = False
    return array


def ratio(top: ArrayLike, bottom: ArrayLike) -> Floats:
    """Divide, with 0/0 as NaN and no warning."""
    with np.errstate(divide="ignore", invalid="ignore"):
        result: Floats = np.true_divide(top, bottom)
    return result


def totals(groups: Ints, values: Floats | None, size: int) -> Floats:
    """Sum the values in each group, or count its members if there are none."""
    return np.bincount(groups, values, size).astype(np.float64, copy=False)


def inverse(permutation: Ints) -> Ints:
    """The permutation that undoes another."""
    result = np.empty(len(permutation), np.int32)
    result[permutation] = np.arange(len(permutation), dtype=np.int32)
    return result


def run_starts(values: NDArray[Any]) -> Ints:
    """Where each run of equal values begins."""
    fresh = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=fresh[1:])
    return np.flatnonzero(fresh)


def ranges(starts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """Runs of consecutive numbers laid end to end, and for each number the run that it is in."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return np.arange(len(owners)) + (starts - counts.cumsum() + counts)[owners], owners


def in_runs(items: list[Any], sizes: Ints, collect: Callable[[list[Any]], T]) -> list[T]:
    """Cut a list into runs of these sizes, and collect each."""
    ends = sizes.cumsum().tolist()
    return [collect(items[start:end]) for start, end in zip([0, *ends], ends, strict=False)]


def sort_with_order(keys: NDArray[Any], bits: int) -> tuple[NDArray[np.uint64], Ints]:
    """Sort keys of at most that many bits, stably, and say where each came from.

    Sorting key and position packed in one word is several times faster than `argsort`.
    """
    spare = len(keys).bit_length()
    packed = keys.astype(np.uint64)
    if bits + spare > 64:
        order = np.argsort(keys, stable=True)
        return packed[order], order
    packed <<= spare
    packed |= np.arange(len(keys), dtype=np.uint64)
    packed.sort()
    order = (packed & (1 << spare) - 1).view(np.int64)
    packed >>= spare
    return packed, order


def stable_order(keys: Ints) -> Ints:
    """The positions that sort keys in 0..2³¹, with equal keys in their own order."""
    return sort_with_order(keys, 32)[1]


def levels(values: NDArray[Any]) -> Ints:
    """Number the distinct values upwards, with those that differ by rounding alone as one and NaN last."""
    order = np.argsort(values)
    ordered = values[order]
    below, above = ordered[:-1], ordered[1:]
    tied = (above - below <= TOLERANCE * np.abs(above)) | np.isnan(below)
    result = np.zeros(len(values), np.int32)
    result[order[1:]] = np.cumsum(~tied)
    return result
