"""The network, node by node."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from toolkit._util.arrays import Flags, Floats, Ints
from toolkit._util.checks import check_flag
from toolkit._util.wording import counted, some
from toolkit.convert.partitions import as_partition
from toolkit.core.graph import Graph
from toolkit.core.labels import label_index
from toolkit.errors import InputError, InputTypeError
from toolkit.plot import layouts
from toolkit.plot.community_graphs import community_graph
from toolkit.plot.drawing import canvas, marks
from toolkit.plot.drawing.canvas import MUTED
from toolkit.plot.drawing.colors import Styles, largest_first
from toolkit.plot.drawing.marks import Highlight
from toolkit.plot.drawing.names import Names
from toolkit.protocol import GraphLike, PartitionLike

MOST_NODES, MOST_LINKS = 10_000, 250_000
"""The largest graph that `network` draws node by node unless told to."""

_MOST_LINES = 20_000
_MOST_ARROWS = 400
_ALL_NAMED = 40
_SHAPES_SHOW = 300  # nodes
_LEAST_TAGGED = 0.005  # of the nodes
_MOST_NAMES = 300


def network(
    g: GraphLike,
    p: PartitionLike = None,
    highlight: Any = None,
    ax: Axes | None = None,
    *,
    layout: pd.DataFrame | Mapping[Any, Any] | None = None,
    like: PartitionLike = None,
    names: bool | None = None,
    summarize: bool | None = None,
    seed: int = 0,
) -> Axes:
    """The network, coloured by community, with some nodes ringed and named.

    Args:
        g: The graph.
        p: The partition. By default Leiden's.
        highlight: Labels, or a table from `spanners` or `brokers`. The first 20 are named. A table that
            ranks most of the graph gives its top 10.
        ax: Where to draw. By default a new figure.
        layout: A table from `tk.plot.layout`, whose communities also lend their colours; or any mapping
            from node to (x, y).
        like: Another partition. The picture takes its layout, and matching communities its colours.
        names: Whether to name the other nodes too, as far as there is room. By default, if there are
            at most 40 and no highlight.
        summarize: Whether to draw `community_graph` instead. By default, above 10,000 nodes or
            250,000 links.
        seed: For the layout and the default partition.

    Examples:
        >>> import toolkit as tk
        >>> ax = tk.plot.network(tk.datasets.karate(), "club", highlight=[0, 33])
        >>> [text.get_text() for text in ax.get_legend().get_texts()]
        ['Mr. Hi (17)', 'Officer (17)', 'Highlighted']
    """
    for name, flag in (("names", names), ("summarize", summarize)):
        check_flag(name, False if flag is None else flag)
    g, p = layouts.partitioned(g, p, seed)
    points = None if layout is None else _given_positions(g, layout)
    if like is None and isinstance(layout, pd.DataFrame) and "community" in layout:
        like = layout["community"][g.nodes.get_indexer(layout.index) >= 0]
    if summarize is None:
        summarize = g.n_nodes > MOST_NODES or g.n_edges > MOST_LINKS
    if summarize:
        return community_graph(g, p, highlight, ax, like=like, seed=seed)
    styles, chosen = Styles.of(g, p, like), Highlight.of(g, highlight)
    model = p if like is None else as_partition(like, g, partial=True)
    apart = model == p and (layout is None or like is not None)  # each community has its own disc
    if points is None:
        points = layouts.positions(g, model if len(model.nodes) == g.n_nodes else p, seed)
    if names is None:
        names = g.n_nodes <= _ALL_NAMED and not len(chosen.nodes)
    return _draw_network(canvas.axes(ax, 7.0, 5.0), g, styles, chosen, points, names, apart, seed)


def _given_positions(g: Graph, layout: Any) -> Floats:
    if not isinstance(layout, pd.DataFrame | Mapping):
        raise InputTypeError("layout must be a table from tk.plot.layout, or a mapping from node to (x, y)")
    try:
        if isinstance(layout, pd.DataFrame):
            labels, points = layout.index, layout[["x", "y"]].to_numpy(np.float64)
        else:
            labels, points = label_index(layout), np.array(list(layout.values()), np.float64)
        points = np.vstack([points.reshape(len(labels), 2), [np.nan, np.nan]])[labels.get_indexer(g.nodes)]
    except (KeyError, TypeError, ValueError, pd.errors.InvalidIndexError):
        raise InputError("layout must give each node two numbers, x and y, once") from None
    if len(missing := g.nodes[~np.isfinite(points).all(1)]):
        raise InputError(f"the layout has no position for {some(missing)}; make one with tk.plot.layout")
    return np.asarray(points[g.positions])


def _draw_network(
    ax: Axes,
    g: Graph,
    styles: Styles,
    chosen: Highlight,
    points: Floats,
    all_names: bool,
    apart: bool,
    seed: int,
) -> Axes:
    canvas.as_map(ax)
    if not g.n_nodes:
        canvas.nothing(ax, "The graph has no nodes.")
        return ax
    codes, degree = g.numbered(styles.p.codes), g.links.undirected.degrees[0]
    span = np.ptp(points, axis=0).max() or 1.0
    spacing = min(_spacing(points[degree > 0]) or _spacing(points) or span, span / 8)
    few = g.n_nodes <= _ALL_NAMED
    inscribed = all_names and few and all(len(str(label)) <= 3 for label in g.nodes)
    fullness = 1.15 if inscribed else np.interp(g.n_nodes, [100, 1000], [0.8, 1.25])
    radii = spacing * fullness * (0.17 + 0.21 * np.sqrt(degree / (degree.max() or 1)))
    fills = styles.colors(codes)
    rings, outer = np.maximum(radii + span / 130, span / 90), radii.copy()
    outer[chosen.nodes] = rings[chosen.nodes] + span / 250  # with the ring's own width
    notes = _draw_ties(ax, g, codes, points, outer, fills, seed)
    edge = min(0.7, 25 * spacing / span) * (g.n_nodes < 2000)
    marks.draw_nodes(ax, points, radii, styles.shapes(codes), facecolors=fills, linewidths=edge, gid="nodes")
    marks.draw_rings(ax, points[chosen.nodes], rings[chosen.nodes])

    names = Names(ax, points, radii)
    names.add(
        marks.names_of(g, chosen.named),
        points[chosen.named],
        rings[chosen.named],
        kind="bold",
        fills=fills[chosen.named],
    )
    if apart:
        _name_groups(names, styles, codes, points, radii)
    if all_names:
        others = largest_first(degree)
        others = others[~np.isin(others, chosen.named)][:_MOST_NAMES]
        kind = "plain" if few else "optional"
        names.add(
            marks.names_of(g, others),
            points[others],
            radii[others],
            kind=kind,
            fills=fills[others] if inscribed else None,
        )
        notes.append("Names go to the best connected, as far as there is room." * (not few))
    ax.margins(max(0.1 * (all_names and not inscribed), chosen.margin(g)))
    canvas.legend(ax, styles.keys(styles.p.sizes) + chosen.keys, "Community (nodes)")
    sized = f"Larger nodes have {'a higher total weight' if g.weighted else 'more ties'}." * bool(
        np.ptp(degree)
    )
    canvas.label_axes(ax, "", "", [f"{marks.size_of(g)}.", sized, *notes, chosen.note()])
    return ax


def _name_groups(names: Names, styles: Styles, codes: Ints, points: Floats, radii: Floats) -> None:
    """Name the block of isolates, and the discs if colours repeat among nodes too small to show a shape."""
    styled = np.flatnonzero(styles.slots >= 0)
    if len(points) > _SHAPES_SHOW and styles.shapes(styled).any():
        for c in styled[styles.p.sizes[styled] >= _LEAST_TAGGED * len(points)]:
            names.add(
                [canvas.short_label(styles.p.names[c])], *_circle(points, radii, codes == c), kind="tag"
            )
    if styles.alone.sum() > 1:
        names.add(["isolates"], *_circle(points, radii, styles.alone[codes]))


def _circle(points: Floats, radii: Floats, members: Flags) -> tuple[Floats, float]:
    """The centre, as one row, and the radius of a circle around some nodes."""
    middle = (points[members].min(0) + points[members].max(0)) / 2
    return middle[None], (np.hypot(*(points[members] - middle).T) + radii[members]).max()


def _spacing(points: Floats) -> float:
    """The usual distance from a node to the nearest other."""
    from scipy.spatial import KDTree

    distinct = np.unique(points, axis=0)
    return float(np.median(KDTree(distinct).query(distinct, [2])[0])) if len(distinct) > 1 else 0.0


def _draw_ties(
    ax: Axes, g: Graph, codes: Ints, points: Floats, radii: Floats, fills: Floats, seed: int
) -> list[str]:
    """Links inside a community take its colour. The more there are, the fainter. Returns what is left out."""
    arrows = g.directed and g.n_edges <= _MOST_ARROWS
    links = g.links.loopless if arrows else g.links.undirected
    loops = g.n_edges - len(g.links.loopless)
    hidden = ["direction"] * (g.directed and not arrows) + [counted(loops, "self-loop")] * bool(loops)
    notes = [f"Not shown: {', '.join(hidden)}."] * bool(hidden)
    if len(links) > _MOST_LINES:
        links = links.where(np.random.default_rng(seed).permutation(len(links)) < _MOST_LINES)
        notes.append(f"A random {_MOST_LINES:,} links are drawn.")
    within = codes[links.sources] == codes[links.targets]
    colors = np.where(within[:, None], fills[links.sources], to_rgba(MUTED))
    crowds = np.where(within, within.sum() / 400, (~within).sum() / 40).clip(1)
    colors[:, 3] = (0.6 * crowds**-0.42).clip(0.04)
    width = float(np.clip(5 * max(len(links), 1) ** -0.33, 0.3, 1.1))
    marks.draw_links(ax, points, links, colors, width * marks.relative_widths(links))
    if arrows:
        marks.draw_arrowheads(
            ax, points, radii, links, 0.9 * radii.min(), np.c_[colors[:, :3], np.ones(len(links))]
        )
    return notes
