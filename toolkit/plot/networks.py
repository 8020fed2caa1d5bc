"""The network, node by node."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from toolkit._util.arrays import Flags, Floats, Ints, stable_order
from toolkit._util.checks import check_flag
from toolkit._util.wording import counted
from toolkit.core.graph import Graph
from toolkit.metrics.descriptions import Attributes, attribute_names
from toolkit.plot import layouts
from toolkit.plot.community_graphs import draw_communities
from toolkit.plot.drawing import canvas, marks
from toolkit.plot.drawing.canvas import INK, MUTED
from toolkit.plot.drawing.colors import PALETTE, Styles, largest_first
from toolkit.plot.drawing.encodings import Shapes, Sizes
from toolkit.plot.drawing.groups import Groups, grouped
from toolkit.plot.drawing.marks import Highlight
from toolkit.plot.drawing.names import Names
from toolkit.protocol import GraphLike, PartitionLike

MOST_NODES, MOST_LINKS = 10_000, 250_000
"""The largest graph that `network` draws node by node unless told to."""

_MOST_LINES = 20_000
_MOST_ARROWS = 400
_ALL_NAMED = 40
_SURELY_NAMED = 8  # the largest nodes of a larger graph
_SHAPES_SHOW = 300  # nodes
_LEAST_TAGGED = 0.005  # of the nodes
_MOST_NAMES = 300


def network(
    g: GraphLike,
    p: PartitionLike = None,
    highlight: Any = None,
    ax: Axes | None = None,
    *,
    layout: str | pd.DataFrame | Mapping[Any, Any] | None = None,
    like: PartitionLike = None,
    colors: Mapping[Any, Any] | None = None,
    size: Any = None,
    shape: PartitionLike = None,
    names: bool | None = None,
    describe: Attributes = (),
    legend: bool = True,
    legend_title: str | None = None,
    summarize: bool | None = None,
    seed: int = 0,
) -> Axes:
    """The network, coloured by community, with some nodes ringed and named.

    By default the positions follow from the graph alone, so a partition that ignores the links looks mixed.

    Args:
        g: The graph.
        p: A partition, by default `broker_partition`'s; or a cover, whose shared members are drawn as pies.
        highlight: Labels, or a table from `spanners` or `brokers`. The first 20 are named. A table that
            ranks most of the graph gives its top 10.
        ax: Where to draw. By default a new figure.
        layout: A method of `tk.plot.layout`: "auto", "force" or "discs". Or its table, whose communities
            also lend their colours; or any mapping from node to (x, y). The frame holds all of its places.
        like: Another partition, which lends matching communities its colours, and "discs" its discs.
        colors: A matplotlib colour for each community's name. Any other community is grey.
        size: A column of `brokers` such as "bridge", a node attribute, or numbers by node. By default degree.
        shape: A node attribute or a partition, of up to 8 values. By default a two-mode graph's modes.
        names: Whether to name the other nodes too, as far as there is room. By default, if there are
            at most 40 and no highlight.
        describe: Node attributes, whose commonest value in each community the legend gives.
        legend: Whether to draw the legend, which has each community's size and leading members.
        legend_title: Its heading.
        summarize: Whether to draw `community_graph` instead. By default, above 10,000 nodes or
            250,000 links.
        seed: For the layout and the default partition.

    Examples:
        >>> import toolkit as tk
        >>> ax = tk.plot.network(tk.datasets.karate(), "club", highlight=[0, 33])
        >>> [text.get_text() for text in ax.get_legend().get_texts()]
        ['Mr. Hi (17): 0, 1, 2', 'Officer (17): 33, 32, 31', 'Highlighted']
    """
    for name, flag in (("names", names), ("legend", legend), ("summarize", summarize)):
        check_flag(name, False if flag is None else flag)
    g, groups = grouped(g, p, seed)
    chosen, describe = Highlight.of(g, highlight), attribute_names(g, describe)
    styles = _styles(groups, layout, like, colors)
    title = groups.heading() if legend_title is None else str(legend_title)
    if summarize or (summarize is None and (g.n_nodes > MOST_NODES or g.n_edges > MOST_LINKS)):
        return draw_communities(ax, styles, chosen, describe, title if legend else None, seed=seed)

    sizes = Sizes.of(g, size, p, seed)
    shape = "mode" if shape is None and g.two_mode else shape
    if shape is not None or groups.shared.any():
        styles = replace(styles, shaped=False)
    shapes = Shapes(styles.shapes(groups.codes), []) if shape is None else Shapes.of(g, shape)
    points, frame = layouts.as_positions(g, layout, groups if like is None else Groups.of(g, like), seed)
    ax = canvas.axes(ax, 7.0, 5.0)
    canvas.as_map(ax)
    if not g.n_nodes:
        canvas.nothing(ax, "The graph has no nodes.")
        return ax
    if names is None:
        names = g.n_nodes <= _ALL_NAMED and not len(chosen.nodes)
    inscribed = names and g.n_nodes <= _ALL_NAMED and all(len(str(label)) <= 3 for label in g.nodes)
    # A measure that the caller asked for gets a wider range of sizes than the degree does.
    least, growth = (0.17, 0.21) if size is None else (0.12, 0.45 * max(1, g.n_nodes / 200) ** 0.3)
    fullness = 1.15 if inscribed else np.interp(g.n_nodes, [100, 1000], [0.8, 1.25])
    span, spacing = _scale(frame, points[g.links.undirected.degrees[0] > 0])
    radii = spacing * fullness * (least + growth * np.sqrt(sizes.shares))
    rings, outer = np.maximum(radii + span / 130, span / 90), radii.copy()
    outer[chosen.nodes] = rings[chosen.nodes] + span / 250  # with the ring's own width

    fills, edge = styles.colors(groups.codes), min(0.7, 25 * spacing / span) if g.n_nodes < 2000 else 0
    notes = _draw_ties(ax, g, groups.codes, points, outer, fills, seed)
    marks.draw_nodes(ax, points, radii, shapes.codes, facecolors=fills, linewidths=edge, gid="nodes")
    shared_keys = _draw_shared(ax, styles, points, radii, max(edge, 0.25))
    marks.draw_rings(ax, points[chosen.nodes], rings[chosen.nodes])
    ax.update_datalim(np.vstack([frame - radii.max(), frame + radii.max()]))
    ax.margins(max(0.1 if names and not inscribed else 0, chosen.margin(g)))

    labels, first = Names(ax, points, radii), chosen.named
    labels.add(marks.names_of(g, first), points[first], rings[first], kind="bold", fills=fills[first])
    _name_groups(labels, styles, points, radii)
    if names:
        others = largest_first(sizes.shares)
        others, few = others[~np.isin(others, first)][:_MOST_NAMES], g.n_nodes <= _ALL_NAMED
        kinds = np.split(others, [g.n_nodes if few else _SURELY_NAMED])
        for kind, some in zip(("plain", "optional"), kinds, strict=True):
            inside = fills[some] if inscribed else None
            labels.add(marks.names_of(g, some), points[some], radii[some], kind=kind, fills=inside)
        if not few:
            notes.append("Names go to the largest nodes, as far as there is room.")
    if legend:
        canvas.legend(
            ax, styles.keys(groups.sizes, describe) + shared_keys + shapes.keys + chosen.keys, title
        )
    canvas.label_axes(ax, "", "", [f"{marks.size_of(g)}.", sizes.note, *notes, chosen.note()])
    return ax


def _styles(groups: Groups, layout: Any, like: PartitionLike, colors: Mapping[Any, Any] | None) -> Styles:
    if colors is not None:
        return Styles.chosen(groups, colors)
    lends = (
        isinstance(layout, pd.DataFrame) and "community" in layout and "lasting" not in groups.p.provenance
    )
    return Styles.of(groups, layout["community"] if like is None and lends else like)


def _scale(frame: Floats, linked: Floats) -> tuple[float, float]:
    """The picture's width, and the usual distance between its nodes, in which isolates have no say."""
    span = float(np.ptp(frame, axis=0).max()) or 1.0
    spacing = _spacing(linked if len(linked) > len(frame) / 2 else frame) or _spacing(frame) or span
    return span, min(spacing, span / 8)


def _draw_shared(ax: Axes, styles: Styles, points: Floats, radii: Floats, edge: float) -> list[canvas.Key]:
    """A pie of its communities' colours for each shared member of a cover. Returns their key."""
    groups = styles.groups
    if not (shared := groups.shared).any():
        return []
    rows = np.flatnonzero(shared[groups.members])
    rows = rows[stable_order(groups.members[rows])]
    marks.draw_pies(ax, points, radii, groups.members[rows], styles.colors(groups.p.codes[rows]), edge)
    key = canvas.dot(PALETTE[0], edge=INK)
    key.set(fillstyle="left", markerfacecoloralt=PALETTE[1], markeredgewidth=0.7)
    return [(key, f"In several ({shared.sum():,})")]


def _name_groups(names: Names, styles: Styles, points: Floats, radii: Floats) -> None:
    """Name the block of isolates and, where shapes are too small to help, communities that lie together."""
    groups, styled = styles.groups, np.flatnonzero(styles.slots >= 0)
    if len(points) > _SHAPES_SHOW and len(styled) > len(PALETTE):
        for c in styled[groups.sizes[styled] >= _LEAST_TAGGED * len(points)]:
            if circle := _circle(points, radii, groups.codes == c):
                names.add([groups.name(c)], *circle, kind="tag")
    if groups.alone.sum() > 1 and (circle := _circle(points, radii, groups.alone[groups.codes])):
        names.add(["isolates"], *circle)


def _circle(points: Floats, radii: Floats, members: Flags) -> tuple[Floats, float] | None:
    """The centre, as one row, and the radius of a circle around some nodes, if it holds few others."""
    if not members.any():
        return None
    middle = (points[members].min(0) + points[members].max(0)) / 2
    distances = np.hypot(*(points - middle).T)
    radius = (distances + radii)[members].max()
    return (middle[None], radius) if members[distances <= radius].mean() > 0.8 else None


def _spacing(points: Floats) -> float:
    """The usual distance from a node to the nearest other."""
    from scipy.spatial import KDTree

    distinct = np.unique(points, axis=0)
    return float(np.median(KDTree(distinct).query(distinct, [2])[0])) if len(distinct) > 1 else 0.0


def _draw_ties(
    ax: Axes, g: Graph, codes: Ints, points: Floats, radii: Floats, fills: Floats, seed: int
) -> list[str]:
    """Links inside a community take its colour. The more there are, the fainter. Returns what is left out."""
    directed = g.directed and not g.two_mode  # where arcs only say which mode is first
    arrows = directed and g.n_edges <= _MOST_ARROWS
    links = g.links.loopless if arrows else g.links.undirected
    hidden = ["direction"] if directed and not arrows else []
    if loops := g.n_edges - len(g.links.loopless):
        hidden.append(counted(loops, "self-loop"))
    notes = [f"Not shown: {', '.join(hidden)}."] if hidden else []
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
