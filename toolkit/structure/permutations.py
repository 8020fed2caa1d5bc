"""Chance, as the communities shuffled over the nodes of a graph that stays as it is."""

import math
from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from toolkit import _kernels
from toolkit._util.arrays import Floats, Ints, ratio
from toolkit._util.checks import check_integer, check_seed
from toolkit._util.threads import sum_in_parallel

_BATCH_STEPS = 5_000_000
_ROUNDING = 1e-10  # values this close are equal


class Chance(NamedTuple):
    """How some observed values stand among those of the permutations."""

    mean: Floats
    spread: Floats
    p_value: Floats  # of a value at least as high

    def z_score(self, excess: ArrayLike) -> Floats:
        """NaN where no permutation differs from another."""
        return ratio(excess, np.where(self.spread > _ROUNDING, self.spread, np.nan))


def against_permutations(
    measure: Callable[[Ints], Floats], codes: Ints, permutations: int, seed: int, steps: int
) -> tuple[Floats, Chance]:
    """A measure of the communities as they are, and of seeded permutations of them.

    `measure` takes a row of communities for each permutation, costs about `steps` for each, and returns an
    array whose first axis is those rows. A permutation is left out wherever its value is NaN.
    """
    check_integer("permutations", permutations, low=2, high=100_000_000)
    check_seed(seed)
    codes = np.array(codes, np.int32)
    observed = measure(codes[None])[0]
    size = 1 << (_BATCH_STEPS // max(steps, 10_000)).bit_length()  # a power of two suits vector loops

    def moments(first: int) -> Floats:
        shape = min(size, permutations - first), len(codes)
        draws = np.random.default_rng([seed, first]).integers(2**32, size=shape, dtype=np.uint32)
        gaps = measure(_kernels.permutations.shuffled(codes, draws)) - observed
        defined = ~np.isnan(gaps)
        gaps[~defined] = 0
        terms = defined, gaps, gaps**2, defined & (gaps >= -_ROUNDING)
        return np.array([term.sum(axis=0) for term in terms], np.float64)

    count, total, squares, as_high = sum_in_parallel(
        moments, range(0, permutations, size), permutations * steps, "Permutations"
    )
    gap = ratio(total, count)
    variance = ratio(squares - total * gap, count - 1)
    spread = np.sqrt(np.where(variance > _ROUNDING * gap**2, variance, 0))
    return observed, Chance(observed + gap, spread, np.where(count, (1 + as_high) / (1 + count), np.nan))


def every_permutation(sizes: Ints, most: int) -> Ints | None:
    """A row for each distinct way to deal the nodes into communities, or None if that passes `most` cells."""
    n = int(sizes.sum())
    if math.lgamma(n + 1) - sum(math.lgamma(size + 1) for size in sizes.tolist()) > math.log(
        most / max(n, 1)
    ):
        return None
    order = np.argsort(sizes)
    rows = np.full((1, n), order[-1], np.int32)
    for c in order[:-1]:  # each takes its nodes from the largest
        free = np.nonzero(rows == order[-1])[1].reshape(len(rows), -1)
        choices = np.array(list(combinations(range(free.shape[1]), sizes[c])))
        rows = rows.repeat(len(choices), axis=0)
        np.put_along_axis(rows, free[:, choices].reshape(len(rows), -1), c, axis=1)
    return rows


def chance_together(sizes: Ints, nodes: int) -> float:
    """The chance that so many distinct random nodes are all in one community. 0 if there are too few."""
    ways, all_ways = (
        np.prod([x - float(i) for i in range(nodes)], axis=0).sum() for x in (sizes, sizes.sum())
    )
    return float(ways / all_ways) if all_ways else 0.0
