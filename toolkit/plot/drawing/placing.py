"""The geometry of names: the places that each could take, and the best of them given the others.

All is in points on the page. A circle is a row of its centre and radius.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from toolkit._util.arrays import Flags, Floats

_TURNS = np.radians(
    [30, 150, -30, -150, 0, 180, 90, -90, 60, 120, -60, -120, *range(15, 360, 30)]  # nicest first
)
_DIRECTIONS = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])
_REACHES = np.array([1.5, 9, 16, 25, 36, 48, 62, 78, 96, 116, 140])  # from a rim; past the first, with a line
_EFFORT = 150  # labels placed, over all tries
_UNPLACED = 1000.0
_GOOD = 4.5  # the cost of a place that is near, crosses nothing and covers at most one small mark


class Label(NamedTuple):
    """A box of a `half` size for a round mark. It may lie `inside` the mark, at any of these offsets."""

    anchor: Floats
    rim: float
    half: Floats
    inside: Floats
    optional: bool
    boxed: bool  # a tag, which needs a line wherever it is outside


class Spot(NamedTuple):
    """A box's centre, and its line from `start` to `end`. With no line, those are at the centre too."""

    centre: Floats
    start: Floats
    end: Floats


@dataclass
class Page:
    """What names should keep off."""

    frame: Floats
    marks: Floats  # circles
    named: Floats  # the circles that have a name
    reserved: Floats  # rows of a centre and a half size
    _taken: dict[int, Floats] = field(default_factory=dict)  # rows of a `Spot` and a half size

    def arrange(self, labels: list[Label]) -> dict[int, Spot]:
        """The spot of each label that finds room: the best of a few tries, in different orders."""
        for i, (x, y, *half) in enumerate(self.reserved):
            self._taken[-1 - i] = np.array([[x, y]] * 3 + [half])
        options = [self._options(label, *_around(label)) for label in labels]
        needed, optional = ([i for i, it in enumerate(labels) if it.optional == x] for x in (False, True))
        empty, tries, shuffled = self._taken, [], np.random.default_rng(0).permutation
        for attempt in range(1 + _EFFORT // max(len(needed), 10)):
            self._taken, order = dict(empty), shuffled(needed).tolist() if attempt else needed
            costs = {i: self._settle(i, labels[i], *options[i]) for i in order * 2}  # all choose again
            tries.append((sum(costs.values()), self._taken))
            if max(costs.values(), default=0) < _GOOD:
                break
        self._taken = min(tries, key=lambda it: it[0])[1]
        for i in optional:
            self._settle(i, labels[i], *options[i])
        return {i: Spot(*rows[:3]) for i, rows in self._taken.items() if i >= 0}

    def _settle(self, i: int, label: Label, spots: Spot, cost: Floats) -> float:
        """Move a label to its best spot, given the others, and return the cost."""
        self._taken.pop(i, None)
        cost = cost + self._clashes(spots, label.half)
        if np.isinf(cost).all() and not label.optional:
            spots, cost = self._options(label, *self._anywhere(label))
            cost += self._clashes(spots, label.half)
        if cost.min() < (_GOOD if label.optional else np.inf):
            self._taken[i] = np.vstack([*(part[cost.argmin()] for part in spots), label.half])
        return min(float(cost.min()), _UNPLACED)

    def _anywhere(self, label: Label) -> tuple[Floats, Flags]:
        xs, ys = np.linspace(self.frame[0] + label.half + 1, self.frame[1] - label.half - 1, 30).T
        return np.dstack(np.meshgrid(xs, ys)).reshape(-1, 2), np.ones(900, bool)

    def _options(self, label: Label, centres: Floats, far: Flags) -> tuple[Spot, Floats]:
        """Spots, and what each costs on an empty page. Near is good, and hiding marks is bad."""
        anchor, half, away = label.anchor, label.half, centres - label.anchor
        distance = np.hypot(*away.T).clip(1e-9)[:, None]
        start = np.where(far[:, None], anchor + away * label.rim / distance, centres)
        end = centres - far[:, None] * away * (half / np.abs(away).clip(1e-9)).min(1, keepdims=True)
        others, rivals = (
            circles[np.hypot(*(circles[:, :2] - anchor).T) > 0.01] for circles in (self.marks, self.named)
        )
        gaps, to_rivals = _gaps(centres, half, others), _gaps(centres, half, rivals)
        hidden = np.minimum((gaps < -1) @ others[:, 2].clip(3, 20), 20)
        ambiguous = ~far & (label.boxed | (gaps < 2).any(1) | (to_rivals < 6).any(1))
        cost = far * (0.5 + np.hypot(*(end - start).T) / 12) + hidden + _GOOD * ambiguous
        cost[distance[:, 0] < label.rim] = -1
        cost += 20 * (to_rivals < -1).sum(1) + np.arange(len(centres)) * 1e-4
        cost += 5 * far * _through_circles(start, end, rivals).any(1)
        outside = ((centres - half < self.frame[0]) | (centres + half > self.frame[1])).any(1)
        return Spot(centres, start, end), np.where(outside, np.inf, cost)

    def _clashes(self, spots: Spot, half: Floats) -> Floats:
        """Lines that cross are bad, a line through a name is worse, and covering a name is impossible."""
        centres, starts, ends, halves = np.reshape(list(self._taken.values()), (-1, 4, 2)).swapaxes(0, 1)
        centre, start, end = (part[:, None] for part in spots)
        covers = (np.abs(centre - centres) < half + halves).all(2).any(1)
        struck = _through_boxes(start, end, centres, halves) | _through_boxes(starts, ends, centre, half)
        crossed = _straddles(start, end, starts, ends) & _straddles(starts, ends, start, end)
        return np.where(covers, np.inf, 40.0 * struck.sum(1) + 5 * crossed.sum(1))


def _around(label: Label) -> tuple[Floats, Flags]:
    """Centres for a box that faces its mark from each direction and reach, and which need a line."""
    reaches = _REACHES[: 4 if label.optional else None]
    facing = (_DIRECTIONS * 2).clip(-1, 1) * label.half
    offsets = ((label.rim + reaches)[:, None, None] * _DIRECTIONS + facing).reshape(-1, 2)
    centres = label.anchor + np.vstack([label.inside, offsets])
    return centres, np.arange(len(centres)) >= len(label.inside) + len(_DIRECTIONS)


def _gaps(centres: Floats, half: Floats, circles: Floats) -> Floats:
    """For a box at each centre, a row of its distances to the circles. They are negative if it hides one."""
    x, y = ((np.abs(centres[:, axis, None] - circles[:, axis]) - half[axis]).clip(0) for axis in (0, 1))
    return np.asarray(np.sqrt(x * x + y * y) - circles[:, 2])


def _cross(a: Floats, b: Floats) -> Floats:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def _straddles(a: Floats, b: Floats, c: Floats, d: Floats) -> Flags:
    """Whether c and d lie on opposite sides of the line through a and b."""
    return _cross(b - a, c - a) * _cross(b - a, d - a) < 0


def _through_boxes(start: Floats, end: Floats, centre: Floats, half: Floats) -> Flags:
    along, offset = (end - start) / 2, (start + end) / 2 - centre
    near = (np.abs(offset) < np.abs(along) + half).all(-1)
    return np.asarray(near & (np.abs(_cross(along, offset)) < (np.abs(along) * half[..., ::-1]).sum(-1)))


def _through_circles(starts: Floats, ends: Floats, circles: Floats) -> Flags:
    along, offset = (ends - starts)[:, None], circles[:, :2] - starts[:, None]
    share = ((offset * along).sum(2) / (along**2).sum(2).clip(1e-9)).clip(0, 1)
    return np.asarray(np.linalg.norm(offset - share[..., None] * along, axis=2) < circles[:, 2])
