"""Limits on the sizes and the number of communities, met with connected communities."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from toolkit._util.arrays import Flags, Ints
from toolkit._util.checks import check_integer
from toolkit._util.wording import counted, some
from toolkit.core.graph import Graph
from toolkit.detectors.native_leiden import leiden_membership, renumbered
from toolkit.detectors.objectives import Objective
from toolkit.detectors.regrouping import Regrouping
from toolkit.errors import InputError

_FILLS = (1, 0.9, 0.75)  # shares of `max_size`
_MOST_RESOLUTIONS = 24
_MOST_MERGED = 4  # of the partitions with too many communities, those that are merged down and compared


@dataclass(frozen=True)
class SizeLimits:
    """What a caller asks of the communities. None asks nothing."""

    min_size: int | None = None
    max_size: int | None = None
    n_communities: int | None = None

    def __post_init__(self) -> None:
        for name, value in self.given.items():
            check_integer(name, value, low=1)
        if self.smallest > self.largest:
            raise InputError(
                f"no community has at least {self.min_size} nodes and at most {self.max_size}",
                "lower {min_size} or raise {max_size}",
            )

    @property
    def given(self) -> dict[str, int]:
        return {name: value for name, value in vars(self).items() if value is not None}

    @property
    def smallest(self) -> int:
        return int(self.min_size or 1)

    @property
    def largest(self) -> int:
        return int(min(self.max_size or math.inf, 2**31 - 1))

    def check(self, g: Graph, fixed: Flags | None = None) -> None:
        """Refuse what the sizes of the components rule out. Fixed nodes may hold components together."""
        parts = g.links.components()
        if fixed is not None:
            parts = np.where(np.isin(parts, parts[fixed]), -1, parts)
        parts = renumbered(parts)
        sizes = np.bincount(parts)
        fewest, most = -(-sizes // self.largest), sizes // self.smallest
        if not most.all():
            raise InputError(
                f"a community is connected, and {some(g.nodes[most[parts[g.numbers]] == 0])} cannot reach "
                f"a size of {self.smallest:,} in {counted(int((most == 0).sum()), 'smaller component')}",
                "lower {min_size}, or keep only the largest component",
            )
        if (fewest > most).any():
            raise InputError(
                f"{sizes[fewest > most][0]:,} connected nodes cannot be divided into communities of "
                f"{self.smallest:,} to {self.largest:,}",
                "lower {min_size} or raise {max_size}",
            )
        if self.n_communities is not None and not fewest.sum() <= self.n_communities <= most.sum():
            of_size = " of the sizes asked for" if self.min_size or self.max_size else ""
            raise InputError(
                f"{counted(g.n_nodes, 'node')} in {counted(len(sizes), 'component')} make from "
                f"{fewest.sum():,} to {most.sum():,} connected communities{of_size}, "
                f"not {self.n_communities:,}",
                "change {n_communities}, or keep only the largest component"
                if len(sizes) > 1
                else "change {n_communities}",
            )

    def met(
        self,
        g: Graph,
        search: Callable[[float], Ints],
        objective: Objective,
        resolution: float,
        fixed: Flags | None,
        seed: int,
    ) -> Ints:
        """A membership within the limits, from a `search` at some resolution that knows nothing of them."""
        self.check(g, fixed)
        links = g.links
        is_fixed = np.zeros(links.n, bool) if fixed is None else fixed
        regrouping = Regrouping(links, is_fixed, self.smallest, self.largest)

        def best(memberships: list[Ints]) -> Ints:
            def merit(each: Ints) -> tuple[bool, bool, float]:
                quality = round(objective.quality(links, each, resolution), 12)
                return self._hold_for(each), self._sizes_fit(each), quality

            return max(memberships, key=merit)

        def sized(resolution: float) -> Ints:
            membership = renumbered(search(resolution))
            if (most_fixed := np.bincount(membership[is_fixed], minlength=1).max()) > self.largest:
                raise InputError(f"{most_fixed:,} nodes are fixed in one community", "raise {max_size}")
            if not (loose := (np.bincount(membership) > self.largest)[membership] & ~is_fixed).any():
                return regrouping.without_small(membership)
            start = np.where(loose, ~np.arange(links.n), membership)
            masses = objective.masses(links, resolution)
            # Full communities strand their neighbours, so with a least size, also try leaving room for them.
            caps = [math.ceil(fill * self.largest) for fill in (_FILLS if self.smallest > 1 else [1])]
            capped = (
                leiden_membership(links, seed, masses, start=start, fixed=fixed, max_size=cap) for cap in caps
            )
            return best([regrouping.without_small(each) for each in capped])

        if self.n_communities is None:
            membership = sized(resolution)
        else:
            masses = objective.masses(links, resolution)
            finer = _nearest_above(self.n_communities, sized, resolution)
            membership = best([regrouping.merged_to(self.n_communities, each, masses) for each in finer])
            if (self.min_size or self.max_size) and not self._hold_for(membership):
                any_size = SizeLimits(n_communities=self.n_communities)
                membership = regrouping.evened(any_size.met(g, search, objective, resolution, fixed, seed))
        if not self._hold_for(membership):
            raise self._unmet(g, membership)
        return membership

    def _sizes_fit(self, membership: Ints) -> bool:
        sizes = np.bincount(membership)
        return bool(((sizes >= self.smallest) & (sizes <= self.largest)).all())

    def _hold_for(self, membership: Ints) -> bool:
        return self._sizes_fit(membership) and self.n_communities in (None, membership.max(initial=-1) + 1)

    def _unmet(self, g: Graph, membership: Ints) -> InputError:
        if self.n_communities is None:
            stuck = (np.bincount(membership) < self.smallest)[membership]
            return InputError(
                f"found no community of {self.smallest:,} nodes or more for "
                f"{some(g.nodes[stuck[g.numbers]])}, since the neighbouring ones are full or fixed",
                "lower {min_size} or raise {max_size}",
            )
        return InputError(
            f"found no {self.n_communities:,} connected communities that keep to the sizes and fixed nodes",
            "change {n_communities}, or loosen {min_size} and {max_size}",
        )


def _nearest_above(count: int, search: Callable[[float], Ints], resolution: float) -> list[Ints]:
    """Memberships with at least `count` communities, from a bisection: the nearest, and the first.

    The first is there because a low resolution tends to give one giant and some crumbs.
    """
    low, high, resolution = 0.0, math.inf, resolution or 1.0
    enough: list[Ints] = []
    for _ in range(_MOST_RESOLUTIONS):
        membership = search(resolution)
        if (excess := membership.max() + 1 - count) >= 0:
            enough.append(membership)
            high = resolution
        else:
            low = resolution
        if excess == 0 or high < 1.01 * low:
            break
        resolution = math.sqrt(low * high) if low and high < math.inf else 4 * low or high / 4
    return enough[:1] + sorted(enough[1:], key=np.max)[:_MOST_MERGED] or [membership]
