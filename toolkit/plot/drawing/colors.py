"""Which colour and shape each community or series gets."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, repeat
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import to_hex, to_rgba_array

from toolkit._util.arrays import Floats, Ints
from toolkit._util.wording import counted
from toolkit.core.labels import label_index
from toolkit.errors import InputError, InputTypeError
from toolkit.metrics.descriptions import Attributes
from toolkit.plot.drawing.canvas import Key, dot
from toolkit.plot.drawing.groups import Groups
from toolkit.protocol import PartitionLike

# Okabe and Ito's colours but for the faint yellow, then three of Paul Tol's. Both are for colour blindness.
PALETTE = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#332288", "#661100", "#999933")
# Not every reader can tell these from the first nine, so where shape is free they go on squares.
_FURTHER = ("#AA33BB", "#EEDD55", "#66DDBB", "#EE3355", "#AA99EE", "#115533", "#FFAA99", "#A67C52", "#99DD44")
COLORS = (*PALETTE, *_FURTHER)
GREY, NO_COMMUNITY = "#b4b8bc", "#dfe1e4"
SHAPES = ("o", "s", "^", "D", "v", "P", "X", "*")
SLOTS = len(COLORS)
"""How many communities can be told apart. The rest share the slot −1, in grey."""


def series(i: int) -> dict[str, Any]:
    """The colour and marker of the i-th line in a chart. Markers keep lines apart in black and white."""
    return {"color": PALETTE[i % len(PALETTE)], "marker": "os^DvPX<>p"[i % 10]}


def color_names(names: Iterable[Hashable]) -> dict[Hashable, str]:
    """A colour for each name, most important first. Past the last colour they are grey."""
    return dict(zip(names, chain(COLORS, repeat(GREY)), strict=False))


def largest_first(sizes: Ints | Floats) -> Ints:
    return np.argsort(-sizes, kind="stable")


@dataclass(frozen=True, eq=False)
class Styles:
    """A slot, which is a colour and perhaps a shape, for each community. Isolates get none."""

    groups: Groups
    slots: Ints
    palette: Floats = field(default_factory=lambda: to_rgba_array([*COLORS, GREY]).astype(np.float64))
    shaped: bool = True

    @classmethod
    def of(cls, groups: Groups, like: PartitionLike = None) -> "Styles":
        """Slots go by size. With `like`, a community first takes the slot of its best match there."""
        slots, free = np.full(groups.none + 1, -1), list(range(SLOTS))
        if like is not None:
            model = cls.of(Groups.of(groups.g, like))
            slots = model._inherited_by(groups)
            used = int((model.slots >= 0).sum())
            free = [slot for slot in free[used:] + free[:used] if slot not in slots]
        elif "lasting" in groups.p.provenance:  # a tracked community keeps one colour at all times
            lasting = label_index(groups.p.provenance["lasting"][:SLOTS])
            slots[:-1], free = lasting.get_indexer(groups.p.names), []
        slots[groups.alone], order = -1, groups.largest_first()
        if len(order) > SLOTS:  # a few among many singletons would stand out for no reason
            order = order[groups.sizes[order] > 1]
        waiting = order[slots[order] < 0][: len(free)]
        slots[waiting] = free[: len(waiting)]
        return cls(groups, slots)

    @classmethod
    def chosen(cls, groups: Groups, colors: Mapping[Any, Any]) -> "Styles":
        """The caller's colours, by the communities' names. The other communities are grey."""
        if not isinstance(colors, Mapping):
            raise InputTypeError(f"colors must map a community to a colour, not be a {type(colors).__name__}")
        try:
            palette = to_rgba_array([*colors.values(), GREY]).astype(np.float64)
        except ValueError as error:
            raise InputError(f"colors must hold matplotlib's colours: {error}") from None
        slots = np.append(pd.Index(label_index(colors)).get_indexer(groups.p.names), -1)
        slots[(palette[slots] == palette[-1]).all(1) | groups.alone] = -1
        return cls(groups, slots, palette, shaped=False)

    def _inherited_by(self, groups: Groups) -> Ints:
        """Pair communities one to one, so that as many nodes as possible keep their colour."""
        from scipy.optimize import linear_sum_assignment

        theirs, ours = self.slots[self.groups.codes[groups.members]], groups.p.codes
        overlap = np.zeros((groups.none + 1, SLOTS), np.float32)
        np.add.at(overlap, (ours[theirs >= 0], theirs[theirs >= 0]), 1)
        communities, slots = linear_sum_assignment(overlap, maximize=True)
        inherited = np.full(groups.none + 1, -1)
        inherited[communities] = np.where(overlap[communities, slots] > 0, slots, -1)
        return inherited

    def within(self, counts: Ints) -> "Styles":
        """For a part of the graph: its grey communities take the slots of those that it lacks."""
        slots, order = np.where(counts > 0, self.slots, -1), self.groups.largest_first(counts)
        free = np.setdiff1d(np.arange(SLOTS), slots)
        waiting = order[slots[order] < 0][: len(free)]
        slots[waiting] = free[: len(waiting)]
        return replace(self, slots=slots)

    def colors(self, communities: Ints) -> Floats:
        """As rows of RGBA."""
        none = np.asarray(communities == self.groups.none)[..., None]
        return np.where(none, to_rgba_array(NO_COMMUNITY)[0], self.palette[self.slots[communities]])

    def shapes(self, communities: Ints) -> Ints:
        """As positions in `SHAPES`."""
        return np.asarray(self.shaped & (self.slots[communities] >= len(PALETTE)), np.int64)

    def keys(self, counts: Ints, describe: Attributes = ()) -> list[Key]:
        """A legend of the communities that have a count above 0, with that count and their leaders."""
        groups, order = self.groups, self.groups.largest_first(counts)
        named, others = order[self.slots[order] >= 0], order[self.slots[order] < 0]
        keys: list[Key] = []
        for c, text in zip(named, groups.descriptions(named, describe), strict=True):
            mark = dot(to_hex(tuple(self.colors(c))), SHAPES[self.shapes(c)])
            keys.append((mark, f"{groups.name(c)} ({counts[c]:,}): {text}".removesuffix(": ")))
        if len(others):
            keys.append((dot(GREY), f"{counted(len(others), 'other')} ({counts[others].sum():,})"))
        if count := counts[groups.alone].sum():
            keys.append((dot(GREY, size=4), f"Isolates ({count:,})"))
        if count := counts[groups.none]:
            keys.append((dot(NO_COMMUNITY), f"No community ({count:,})"))
        return keys
