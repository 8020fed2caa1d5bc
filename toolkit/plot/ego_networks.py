"""One node among its neighbours."""

from collections.abc import Hashable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D

from toolkit._util.arrays import Floats, Ints
from toolkit._util.checks import check_integer
from toolkit._util.wording import counted
from toolkit.core.links import Links
from toolkit.holes.burt import burt_columns
from toolkit.metrics.descriptions import Attributes, attribute_names
from toolkit.plot.drawing import canvas, marks
from toolkit.plot.drawing.canvas import FONT_SIZE, INK, MUTED
from toolkit.plot.drawing.colors import Styles
from toolkit.plot.drawing.groups import grouped
from toolkit.protocol import GraphLike, PartitionLike


def ego(
    g: GraphLike,
    node: Hashable,
    p: PartitionLike = None,
    ax: Axes | None = None,
    *,
    like: PartitionLike = None,
    describe: Attributes = (),
    most: int = 60,
    seed: int = 0,
) -> Axes:
    """One node's neighbours around it, grouped by community. A missing arc between two is a structural hole.

    Of more than `most` neighbours it shows an even sample, in which each community keeps its share and
    none in the legend is left out. The other arguments are as in `network`.

    Examples:
        >>> import toolkit as tk
        >>> ax = tk.plot.ego(tk.datasets.karate(), 8, "club")
        >>> [text.get_text() for text in ax.get_legend().get_texts()][:2]
        ['Officer (3): 33, 32, 31', 'Mr. Hi (2): 0, 1, 2']
    """
    check_integer("most", most, low=1, high=500)
    g, groups = grouped(g, p, seed)
    centre, styles, describe = (
        marks.numbers_of(g, [node]),
        Styles.of(groups, like),
        attribute_names(g, describe),
    )
    view, codes = g.links.undirected, groups.codes
    indptr, indices, _ = view.adjacency
    everyone = indices[indptr[centre[0]] : indptr[centre[0] + 1]]
    counts = np.bincount(codes[everyone], minlength=groups.none + 1)
    styles = styles.within(counts + (np.arange(len(counts)) == codes[centre]))
    everyone = everyone[np.lexsort((-view.degrees[0][everyone], codes[everyone], -counts[codes[everyone]]))]
    ring = everyone[_sample(styles.slots[codes[everyone]], most)]

    ax = canvas.axes(ax, 7.4, 5.4 if len(ring) > 12 else 4.2)
    canvas.as_map(ax)
    places = np.arange(len(ring)) + 0.7 * (np.diff(codes[ring], prepend=-1) != 0).cumsum()
    turns = np.pi / 2 - 2 * np.pi * places / (places.max(initial=0) + 1)
    points = np.vstack([np.column_stack([np.cos(turns), np.sin(turns)]), [0, 0]])
    nodes = np.r_[ring, centre]
    links, fills = view.among(nodes), styles.colors(codes[nodes])
    is_spoke, widths = links.targets == len(ring), marks.relative_widths(links)
    spokes = links.where(is_spoke)
    marks.draw_links(
        ax, points, spokes, fills[spokes.sources] * [1, 1, 1, 0.4], 0.9 * widths[is_spoke], "spokes"
    )
    _draw_arcs(ax, points, links.where(~is_spoke), widths[~is_spoke])
    radius = min(0.075, 2.5 / (places.max(initial=0) + 1))
    radii = np.r_[np.full(len(ring), radius), 0.1]
    marks.draw_nodes(ax, points, radii, styles.shapes(codes[nodes]), facecolors=fills, gid="nodes")
    marks.draw_rings(ax, points[-1:], np.array([0.13]))

    (name,) = marks.names_of(g, centre)
    arc = [(Line2D([], [], color=MUTED, linewidth=0.9), "Tie between them")] if (~is_spoke).any() else []
    drawn = np.isin(styles.slots, styles.slots[codes[ring]])
    own = (canvas.dot("none", size=8, edge=INK), name)
    canvas.legend(ax, [*styles.keys(counts * drawn, describe), *arc, own], groups.heading("neighbours"))
    _name_ring(ax, marks.names_of(g, ring), turns, 1.04 + radius)
    home = "no community" if codes[centre[0]] == groups.none else f"community {groups.name(codes[centre[0]])}"
    facts = f"Node {name}, of {home}, has {counted(len(everyone), 'neighbour')}"
    if len(everyone) and not g.two_mode:
        burt = {
            measure: canvas.number(values[centre[0]]) for measure, values in burt_columns(g.links).items()
        }
        facts += f": effective size {burt['effective_size']}, constraint {burt['constraint']}"
    cut = f"An even sample of {len(ring)} is shown." if len(ring) < len(everyone) else ""
    folded = "Direction is not shown." if g.directed and not g.two_mode else ""
    canvas.label_axes(ax, "", "", [f"{facts}.", cut, folded])
    return ax


def _sample(slots: Ints, most: int) -> Ints:
    """The positions of the first neighbour in each style, and of an even sample of the rest."""
    firsts = np.sort(np.unique(slots, return_index=True)[1])[:most]
    rest = np.delete(np.arange(len(slots)), firsts)
    even = np.linspace(0, len(rest), min(most, len(slots)) - len(firsts), endpoint=False)
    return np.sort(np.r_[firsts, rest[even.astype(np.int64)]])


def _draw_arcs(ax: Axes, points: Floats, links: Links, widths: Floats) -> None:
    """Chords that bend inwards, and pass beside the centre."""
    start, end = points[links.sources, None], points[links.targets, None]
    across = (end - start)[..., ::-1] * [1, -1]
    across *= np.where((across * (start + end)).sum(2, keepdims=True) < 0, -1, 1)
    length = np.linalg.norm(across, axis=2, keepdims=True)
    bend, t = across / length * (0.85 - 0.45 * length).clip(0.38), np.linspace(0, 1, 24)[:, None]
    curves = (1 - t) ** 2 * start + 2 * t * (1 - t) * bend + t**2 * end
    color = to_rgba(MUTED, float(np.clip(4 / np.sqrt(len(links) + 1), 0.15, 0.8)))
    ax.add_collection(
        LineCollection(list(curves), colors=color, linewidths=0.8 * widths, gid="arcs"), autolim=False
    )


def _name_ring(ax: Axes, names: list[str], turns: Floats, distance: float) -> None:
    """Names that point away from the centre, and the room that they need."""
    legend, per_point = ax.get_legend(), ax.figure.dpi / 72
    assert legend is not None
    across = max(40, canvas.panel_width(ax) - legend.get_window_extent().width / per_point - 25) / 2
    half = 1.08 * ax.bbox.height / per_point / 2
    letters = max(map(len, names), default=1) or 1
    upright = len(names) <= 12 or (len(names) <= 24 and letters < 4)
    room = across if upright else min(across, half)
    size = min(FONT_SIZE, 3.2 * room / max(len(names), 1), 0.9 * room / letters)
    unit = min(across, half) / distance  # points per unit of the ring, which each name may lower
    for name, turn in zip(names, turns, strict=True):
        x, y = direction = np.array([np.cos(turn), np.sin(turn)])
        place = {"ha": "left" if x >= 0 else "right", "va": "center"}
        if upright:
            place = {
                "ha": ("right", "center", "left")[np.digitize(x, [-0.2, 0.2])],
                "va": ("top", "center", "bottom")[np.digitize(y, [-0.6, 0.6])],
            }
        angle = 0 if upright else np.degrees(turn) + 180 * (x < 0)
        style = canvas.literal(fontsize=size, rotation=angle, rotation_mode="anchor", **place)
        text = ax.text(distance * x, distance * y, name, color=INK, **style)
        left = np.array([across, half]) - np.array(text.get_window_extent().size) / per_point
        unit = min(unit, (left.clip(10) / (distance * np.abs(direction)).clip(1e-9)).min())
    ax.update_datalim(np.array([[-across, -half], [across, half]]) / unit)
    ax.margins(0)
