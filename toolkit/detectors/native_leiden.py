"""Our own engine for Leiden: its rounds and levels, on numbered nodes. The kernels release the GIL."""

import zlib
from typing import NamedTuple

import numpy as np

from toolkit import _kernels
from toolkit._util.arrays import Flags, Floats, Ints, frozen
from toolkit._util.threads import stop_if_abandoned
from toolkit.core.links import Links
from toolkit.detectors.objectives import Masses, modularity_masses, score

_UNWEIGHTED = frozen(np.ones(1))
_MOST_SWEEPS = 8  # of one level: later ones gain little, and a call must end for Ctrl-C to be heard
_LARGE = 50_000  # links, from which a longer opening may stand for the first round
_SETTLED = 0.015  # it does, unless the other rounds gain more than this share of the weight
_BLOCKS = 1024  # nodes are shuffled in blocks, since a full shuffle waits on memory


def leiden_membership(
    links: Links,
    seed: int,
    masses: Masses | None = None,
    *,
    rounds: int = 2,
    start: Ints | None = None,
    fixed: Flags | None = None,
    max_size: int | None = None,
) -> Ints:
    """Each node's community, numbered from 0 in the order of their first nodes.

    Every community is connected, unless `fixed` nodes hold its pieces together. With `rounds=-1` the
    result is a fixed point: as the `start` of another such run with that seed, it comes back unchanged.
    No community grows past `max_size`.
    """
    fixed = fixed if fixed is not None and fixed.any() else None
    masses = masses or modularity_masses(links)
    search = _Search(links, masses, fixed, max_size, np.random.default_rng(seed))
    large = start is None and len(links) >= _LARGE
    membership = renumbered(search.opening(_MOST_SWEEPS if large else 3) if start is None else start)
    while rounds < 0:  # each round draws by the partition alone, so an idle one would be idle again
        search.rng = np.random.default_rng([seed, zlib.crc32(membership.data)])
        before, membership = membership, renumbered(search.round(search.graph, membership))
        if np.array_equal(before, membership):
            return membership
    opening = membership
    for _ in range(rounds - 1):
        membership = search.round(search.graph, membership)
    if not (large and rounds > 1 and _gain(links, masses, opening, membership) <= _SETTLED):
        membership = search.round(search.graph, membership)
    # A round ends by moving large parts, which leaves some single nodes on the wrong side.
    if search.move(search.graph, np.arange(links.n), membership):
        pieces = links.components(within=membership)
        membership = pieces if fixed is None else _held_together(pieces, membership, fixed)
    return renumbered(membership)


def renumbered(labels: Ints) -> Ints:
    """The same groups, numbered from 0 in the order of their first nodes. Labels lie within ±2n."""
    shifted: Ints = np.subtract(labels, labels.min(initial=0), dtype=np.int32)
    _kernels.leiden.renumber(shifted, np.zeros(shifted.max(initial=0) + 1, np.int32))
    return shifted


class _Level(NamedTuple):
    """A graph whose nodes are parts of communities, as the kernels take it."""

    indptr: Ints
    indices: Ints
    weights: Floats
    masses: Floats  # for each node in turn: its out, its in, its size and its fixed members

    @property
    def fixed(self) -> Flags:
        return self.masses[3::4] > 0


class _Search:
    """One run's graph, limit, random numbers and scratch space."""

    def __init__(
        self,
        links: Links,
        masses: Masses,
        fixed: Flags | None,
        max_size: int | None,
        rng: np.random.Generator,
    ) -> None:
        indptr, indices, weights = links.loopless.adjacency  # a mutual pair is listed twice, which adds up
        columns = np.ones((links.n, 4))
        columns[:, 0], columns[:, 1], columns[:, 3] = *masses, 0 if fixed is None else fixed
        self.graph = _Level(indptr, indices, _UNWEIGHTED if weights is None else weights, columns.ravel())
        self.any_fixed, self.max_size, self.rng = fixed is not None, float(max_size or np.inf), rng
        self.scratch = np.empty(4 * links.n), np.empty(2 * links.n, np.int32)  # `held` and `met`
        # Levels take turns in these rows. Only the memory that they write is ever claimed.
        self.rows = [(np.empty(len(indices), np.int32), np.empty(len(indices))) for _ in range(2)]

    def opening(self, sweeps: int) -> Ints:
        """Communities from scratch: a few sweeps, and a round on the groups that they form.

        The first sweep is at a higher resolution, or hubs would gather nodes of several communities.
        """
        n = len(self.graph.indptr) - 1
        groups = np.arange(n, dtype=np.int32)
        self.move(self.graph, self.shuffled(n), groups, resolution=4.0, sweeps=1)
        self.move(self.graph, np.arange(n), groups, sweeps=sweeps)
        groups = renumbered(groups)
        count = int(groups.max(initial=-1)) + 1
        above = self.merge(self.graph, groups, count)
        return self.round(above, np.arange(count, dtype=np.int32)).take(groups)

    def round(self, level: _Level, start: Ints) -> Ints:
        """Move, refine and merge, level by level, until no two nodes gain by joining."""
        community = start.copy()
        parts_by_level: list[Ints] = []
        while True:
            n = len(community)
            order, part, whole = self.shuffled(n), np.empty(n, np.int32), np.empty(n, np.int32)
            self.move(level, np.arange(n) if level is self.graph else order.copy(), community)
            parts = _kernels.leiden.refine(*level, *self.scratch, *_grouped(order, community, n), part, whole)
            if parts == n:
                break
            level, community = self.merge(level, part, parts), whole[:parts]
            parts_by_level.append(part)
        membership = _held_together(part, community, level.fixed) if self.any_fixed else part
        for part in reversed(parts_by_level):
            membership = membership.take(part)
        return membership

    def move(
        self, level: _Level, order: Ints, community: Ints, resolution: float = 1.0, sweeps: int = _MOST_SWEEPS
    ) -> bool:
        """Move nodes in place, and say whether any moved. It uses `order` up."""
        stop_if_abandoned()
        lead = np.where(level.fixed, np.inf, -1.0) if self.any_fixed else np.full(len(order), -1.0)
        return _kernels.leiden.move(
            *level, *self.scratch, order, community, lead, self.max_size, resolution, sweeps
        )

    def merge(self, level: _Level, part: Ints, parts: int) -> _Level:
        """The level above. It lasts until the next merge but one."""
        self.rows.reverse()
        indptr, (indices, weights), masses = np.zeros(parts + 1, np.int64), self.rows[0], np.zeros(4 * parts)
        members = _grouped(np.arange(len(part)), part, parts)
        _kernels.leiden.merge(*level, *members, part, indptr, indices, weights, masses)
        return _Level(frozen(indptr), frozen(indices[: indptr[-1]]), frozen(weights[: indptr[-1]]), masses)

    def shuffled(self, n: int) -> Ints:
        if n <= _BLOCKS:
            return self.rng.permutation(n)
        size = -(-n // _BLOCKS)
        order: Ints = np.add.outer(size * self.rng.permutation(_BLOCKS), self.rng.permutation(size)).ravel()
        return order[order < n]


def _gain(links: Links, masses: Masses, before: Ints, after: Ints) -> float:
    return (score(links, after, masses) - score(links, before, masses)) / links.total


def _held_together(pieces: Ints, community: Ints, fixed: Flags) -> Ints:
    """Join the pieces of each community that hold fixed nodes."""
    anchored = np.isin(pieces, pieces[fixed])
    return renumbered(np.where(anchored, ~community, pieces))


def _grouped(order: Ints, groups: Ints, count: int) -> tuple[Ints, Ints]:
    starts, members = np.zeros(count + 2, np.int32), np.empty(len(order), np.int32)
    _kernels.leiden.group(order, groups, starts, members)
    return starts, members
