"""How members flow between communities over time."""

from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba_array

from toolkit._util.arrays import Floats, Ints
from toolkit.change.matching import Overlap
from toolkit.change.tracking import Tracking
from toolkit.plot.drawing import canvas, charts, tracked
from toolkit.plot.drawing.colors import GREY
from toolkit.plot.drawing.names import is_dark

_HALF_BLOCK = 0.09  # of the step between times
_ALONG = np.linspace(0, 1, 24)
_EASED = _ALONG**2 * (3 - 2 * _ALONG)
_MOST_NUMBERED = 12  # times


def flows(t: Tracking, ax: Axes | None = None, *, names: tracked.CommunityNames = None) -> Axes:
    """An alluvial chart: a block for each community at each time, and ribbons for the members who stay on.

    Args:
        t: What `track` returned.
        ax: Where to draw.
        names: What the legend calls the communities, by number. By default their best connected members.

    Examples:
        >>> import toolkit as tk
        >>> g = tk.datasets.karate()
        >>> ax = tk.plot.flows(tk.track([g, g], "club"), names={0: "Mr. Hi", 1: "Officer"})
        >>> [text.get_text() for text in ax.get_legend().get_texts()]
        ['0: Mr. Hi', '1: Officer']
    """
    charts.check_result(t, Tracking, "track")
    ax = canvas.axes(ax, float(np.clip(4 + 0.8 * len(t.graphs), 7, 11)), 4.8)
    colors = tracked.lasting_colors(t)
    if not colors:
        canvas.nothing(ax, "The graphs have no nodes.")
        canvas.label_axes(ax, tracked.time_title(t), "Members")
        return ax
    # Each community with a colour has a lane of its own, and the rest share the last.
    colored = np.array([name for name, color in colors.items() if color != GREY])
    lanes = np.full(len(colors), len(colored))
    lanes[colored] = np.arange(len(colored))
    steps = _steps(t, lanes, len(colored) + 1)
    order = np.r_[_untangled(sum(steps.values(), np.zeros((len(colored) + 1,) * 2))[:-1, :-1]), len(colored)]
    stacked = colored[order[:-1]].tolist()
    fills = to_rgba_array([*(colors[name] for name in stacked), GREY])
    sizes = np.array(
        [np.bincount(lanes[p.names], p.sizes, len(order))[order] for p in t.partitions.values()], np.float64
    )

    gap = 0.02 * sizes.sum(1).max()
    spans = sizes + gap * (sizes > 0)
    tops = spans.cumsum(1) - spans - (spans.sum(1, keepdims=True) - gap) / 2
    for (start, end), moves in steps.items():
        _draw_ribbons(ax, start, end, moves[np.ix_(order, order)], tops, sizes, fills)
    x, lane = np.nonzero(sizes)
    ax.bar(x, sizes[x, lane], 2 * _HALF_BLOCK, tops[x, lane], color=fills[lane], zorder=2, gid="blocks")
    height = -2 * tops.min()
    if len(t.graphs) <= _MOST_NUMBERED:
        _number_blocks(ax, stacked, tops, sizes, fills, height)

    ax.set(xlim=(-0.3, len(t.graphs) - 0.7), ylim=(0.52 * height, -0.52 * height))
    _scale_bar(ax, height)
    tracked.time_axis(ax, t)
    tracked.community_legend(ax, t, list(colors), names)
    notes = ["Ribbons carry the nodes that are present at both times."]
    if any(moves.sum() < sizes[[*times]].sum(1).max() for times, moves in steps.items()):
        notes.append("The part of a block with no ribbon has just arrived, or leaves.")
    canvas.label_axes(ax, tracked.time_title(t), "Members", notes)
    return ax


def _steps(t: Tracking, lanes: Ints, count: int) -> dict[tuple[int, int], Floats]:
    """For the positions of each two neighbouring times with nodes, how many go from each lane to each."""
    present = [(at, p) for at, p in enumerate(t.partitions.values()) if len(p.nodes)]
    steps = {}
    for (start, before), (end, after) in pairwise(present):
        overlap = Overlap.of(before, after)
        steps[start, end] = moves = np.zeros((count, count))
        ends = lanes[before.names][overlap.earlier], lanes[after.names][overlap.later]
        np.add.at(moves, ends, overlap.shared)
    return steps


def _untangled(moves: Floats) -> Ints:
    """One order of the lanes for all times, in which members cross few. Lanes move until none gains."""

    def crossings(order: list[int]) -> float:
        return float((moves[np.ix_(order, order)] * distances).sum())

    order = list(range(len(moves)))
    distances = np.abs(np.subtract.outer(order, order))
    while True:
        before = order
        for lane in before:
            rest = [other for other in order if other != lane]
            order = min(order, *([*rest[:at], lane, *rest[at:]] for at in range(len(order))), key=crossings)
        if order == before:
            return np.array(order)


def _draw_ribbons(
    ax: Axes, start: int, end: int, moves: Floats, tops: Floats, sizes: Floats, fills: Floats
) -> None:
    """Ribbons leave and meet a block around its middle, in the order of their other ends."""
    leaving = (tops[start] + (sizes[start] - moves.sum(1)) / 2)[:, None] + moves.cumsum(1) - moves
    arriving = tops[end] + (sizes[end] - moves.sum(0)) / 2 + moves.cumsum(0) - moves
    x = start + _HALF_BLOCK + _ALONG * (end - start - 2 * _HALF_BLOCK)
    pairs = np.argwhere(moves)
    pairs = pairs[np.argsort(-moves[moves > 0], kind="stable")]  # thin ones on top
    outlines = []
    for a, b in pairs:
        edge = leaving[a, b] + _EASED * (arriving[a, b] - leaving[a, b])
        outlines.append(np.column_stack([np.r_[x, x[::-1]], np.r_[edge, edge[::-1] + moves[a, b]]]))
    ax.add_collection(
        PolyCollection(outlines, facecolors=fills[pairs[:, 0]], alpha=0.5, linewidths=0, gid="ribbons")
    )


def _number_blocks(
    ax: Axes, names: list[int], tops: Floats, sizes: Floats, fills: Floats, height: float
) -> None:
    """Write the communities' numbers on the blocks that have room, so that colour is not the only key."""
    size = canvas.FONT_SIZE - 1 - 2 * (len(sizes) > _MOST_NUMBERED / 2)
    least = 1.5 * size * height / (ax.bbox.height / ax.figure.dpi * 72)
    for x, lane in np.argwhere(sizes[:, :-1] >= least):
        ink = "white" if is_dark(fills[lane]) else canvas.INK
        middle = tops[x, lane] + sizes[x, lane] / 2
        ax.text(x, middle, str(names[lane]), ha="center", va="center_baseline", color=ink, fontsize=size)


def _scale_bar(ax: Axes, height: float) -> None:
    """Heights have a scale, but no zero: the axis is one bar of a round number of members."""
    power = 10 ** max(0, int(np.log10(height / 4)))
    length = max(step * power for step in (1, 2, 5) if step == 1 or step * power <= height / 4)
    ax.set_yticks([length / 2, -length / 2], ["0", f"{length:,}"])
    ax.spines["left"].set_bounds(-length / 2, length / 2)
    ax.spines["bottom"].set_visible(False)
    ax.tick_params(axis="x", length=0)
