"""Which colour and shape each community or series gets."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any

import numpy as np
from matplotlib.colors import to_hex, to_rgba_array

from toolkit._util.arrays import Flags, Floats, Ints
from toolkit._util.wording import counted
from toolkit.convert.partitions import as_partition
from toolkit.core.graph import Graph
from toolkit.core.partition import Partition
from toolkit.plot.drawing.canvas import Key, dot, short_label
from toolkit.protocol import PartitionLike

# Okabe and Ito's colours but for the faint yellow, then three of Paul Tol's. Both are for colour blindness.
PALETTE = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#332288", "#661100", "#999933")
GREY = "#b4b8bc"
SHAPES = ("o", "s")
SLOTS = len(PALETTE) * len(SHAPES)
"""How many communities can be told apart. The rest share the slot −1, in grey."""

_COLORS = (*PALETTE * len(SHAPES), GREY)


def series(i: int) -> dict[str, Any]:
    """The colour and marker of the i-th line in a chart. Markers keep lines apart in black and white."""
    return {"color": PALETTE[i % len(PALETTE)], "marker": "os^DvPX<>p"[i % 10]}


def color_names(names: Iterable[Hashable]) -> dict[Hashable, str]:
    """A colour for each name, most important first: nine strong, the same nine pale, and then grey."""
    pale = (to_hex(0.55 + 0.45 * color) for color in to_rgba_array(PALETTE))
    return dict(zip(names, chain(PALETTE, pale, repeat(GREY)), strict=False))


def largest_first(sizes: Ints | Floats) -> Ints:
    return np.argsort(-sizes, kind="stable")


def isolates(g: Graph, p: Partition) -> Flags:
    """Which communities are one node with no tie."""
    linked = np.diff(g.links.undirected.adjacency.indptr) > 0
    return np.asarray((p.sizes == 1) & (np.bincount(g.numbered(p.codes), linked, p.n_communities) == 0))


@dataclass(frozen=True, eq=False)
class Styles:
    """A slot, which is a colour and a shape, for each community of a partition. Isolates get none."""

    p: Partition
    slots: Ints
    alone: Flags  # the communities that are isolates

    @classmethod
    def of(cls, g: Graph, p: Partition, like: PartitionLike = None) -> "Styles":
        """Slots go by size. With `like`, a community first takes the slot of its best match there."""
        slots, free = np.full(p.n_communities, -1), list(range(SLOTS))
        if like is not None:
            model = cls.of(g, as_partition(like, g, partial=True))
            slots = model._inherited_by(p)
            used = int((model.slots >= 0).sum())
            free = [slot for slot in free[used:] + free[:used] if slot not in slots]
        alone, order = isolates(g, p), largest_first(p.sizes)
        slots[alone], order = -1, order[~alone[order]]
        if len(order) > SLOTS:
            order = order[p.sizes[order] > 1]  # a few among many singletons would stand out for no reason
        waiting = order[slots[order] < 0][: len(free)]
        slots[waiting] = free[: len(waiting)]
        return cls(p, slots, alone)

    def _inherited_by(self, p: Partition) -> Ints:
        """Pair communities one to one, so that as many nodes as possible keep their colour."""
        from scipy.optimize import linear_sum_assignment

        theirs, ours = self.slots[self.p.codes], p.codes[p.nodes.get_indexer(self.p.nodes)]
        overlap = np.zeros((p.n_communities, SLOTS), np.float32)
        np.add.at(overlap, (ours[theirs >= 0], theirs[theirs >= 0]), 1)
        communities, slots = linear_sum_assignment(overlap, maximize=True)
        inherited = np.full(p.n_communities, -1)
        inherited[communities] = np.where(overlap[communities, slots] > 0, slots, -1)
        return inherited

    def within(self, counts: Ints) -> "Styles":
        """For a part of the graph: its grey communities take the slots of those that it lacks."""
        slots = np.where(counts > 0, self.slots, -1)
        free = np.setdiff1d(np.arange(SLOTS), slots)
        waiting = np.flatnonzero((counts > 0) & (slots < 0) & ~self.alone)
        waiting = waiting[largest_first(counts[waiting])][: len(free)]
        slots[waiting] = free[: len(waiting)]
        return Styles(self.p, slots, self.alone)

    def colors(self, communities: Ints) -> Floats:
        """As rows of RGBA."""
        return np.array(to_rgba_array(_COLORS)[self.slots[communities]], np.float64)

    def shapes(self, communities: Ints) -> Ints:
        """As positions in `SHAPES`."""
        return np.asarray(self.slots[communities].clip(0) // len(PALETTE))

    def fills(self, communities: Ints) -> Floats:
        """For marks that must all be round: what would be a square is pale, within a rim of its colour."""
        colors = self.colors(communities)
        return np.where(self.shapes(communities)[:, None], 0.7 + 0.3 * colors, colors)

    def keys(self, counts: Ints, shaped: bool = True) -> list[Key]:
        """A legend of the communities that have a count above 0, with that count."""
        order = largest_first(counts * ~self.alone)[: np.count_nonzero(counts * ~self.alone)]
        named, others = order[self.slots[order] >= 0], order[self.slots[order] < 0]
        keys: list[Key] = []
        for c, shape, fill in zip(named, self.shapes(named), self.fills(named), strict=True):
            color = _COLORS[self.slots[c]]
            mark = dot(color, SHAPES[shape]) if shaped else dot(to_hex(fill), size=6, edge=color)
            keys.append((mark, f"{short_label(self.p.names[c])} ({counts[c]:,})"))
        if len(others):
            keys.append((dot(GREY), f"{counted(len(others), 'other')} ({counts[others].sum():,})"))
        if count := counts[self.alone].sum():
            keys.append((dot(GREY, size=4), f"Isolates ({count:,})"))
        return keys
