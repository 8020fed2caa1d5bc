"""Our own engine for Leiden: rounds and levels on numbered nodes. The kernels release the GIL."""

import itertools
import zlib
from typing import NamedTuple

import numpy as np
import pandas as pd

from toolkit import _kernels
from toolkit._util.arrays import Flags, Floats, Ints, frozen
from toolkit._util.threads import stop_if_abandoned
from toolkit.core.links import Links

_UNWEIGHTED = frozen(np.ones(1))
_MOST_SWEEPS = 32  # of one level, which keeps a round's time linear
_STEPS_PER_CALL = 100_000_000  # a fraction of a second, so that Ctrl-C is heard


class _Level(NamedTuple):
    """A graph whose nodes are parts of communities, as the kernels take it."""

    indptr: Ints
    indices: Ints
    weights: Floats
    masses: Floats

    def merged(self, part: Ints, parts: int) -> "_Level":
        room = min(len(self.indices), parts * parts) + 1
        indptr, indices, weights = np.zeros(parts + 1, np.int64), np.empty(room, np.int32), np.empty(room)
        masses = np.zeros((parts, 3))
        _kernels.leiden.merge(*self, part, indptr, indices, weights, masses)
        return _Level(frozen(indptr), frozen(indices[: indptr[-1]]), frozen(weights[: indptr[-1]]), masses)


def modularity_masses(links: Links, resolution: float = 1.0) -> tuple[Floats, Floats]:
    """The masses under which `leiden_membership` maximises modularity, directed or not."""
    leaving, entering = links.degrees
    return leaving / (links.total or 1) * (resolution if links.directed else resolution / 4), entering


def leiden_membership(
    links: Links,
    seed: int,
    masses: tuple[Floats, Floats] | None = None,
    *,
    rounds: int = 2,
    start: Ints | None = None,
    fixed: Flags | None = None,
    max_size: int | None = None,
) -> Ints:
    """Each node's community, numbered from 0 in the order of their first nodes."""
    indptr, indices, weights = links.loopless.adjacency
    columns = np.column_stack([*(masses or modularity_masses(links)), np.ones(links.n)])
    level = _Level(indptr, indices, _UNWEIGHTED if weights is None else weights, columns)
    membership = np.arange(links.n, dtype=np.int32) if start is None else _renumbered(start)
    fixed = np.zeros(links.n, bool) if fixed is None else fixed
    for turn in range(rounds) if rounds > 0 else itertools.repeat(0):
        rng = np.random.default_rng([seed, turn, zlib.crc32(membership.data)])
        before, membership = membership, _round(level, membership, fixed, float(max_size or np.inf), rng)
        if rounds < 0 and np.array_equal(before, membership):
            break
    return membership


def _round(level: _Level, start: Ints, fixed: Flags, max_size: float, rng: np.random.Generator) -> Ints:
    community, place = start.copy(), np.arange(len(start))
    while True:
        n = len(community)
        order, lead = rng.permutation(n), np.where(fixed, np.inf, -1.0)
        sweeps = min(_MOST_SWEEPS, 1 + _STEPS_PER_CALL // (1 + len(level.indices)))
        for _ in range(_MOST_SWEEPS // sweeps):
            stop_if_abandoned()
            if not _kernels.leiden.move(*level, order, community, lead, max_size, sweeps):
                break
        part = np.empty(n, np.int32)
        parts = _kernels.leiden.refine(*level, order, community, part)
        if parts == n:
            return _renumbered(np.where(fixed, n + community, part)[place])
        above = np.empty(parts, np.int32)
        above[part] = community
        level, place, community = level.merged(part, parts), part[place], _renumbered(above)
        fixed = np.bincount(part[fixed], minlength=parts) > 0


def _renumbered(labels: Ints) -> Ints:
    return pd.factorize(labels)[0].astype(np.int32)
