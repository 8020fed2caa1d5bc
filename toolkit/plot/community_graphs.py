"""The graph of communities, which is how a large network is drawn."""

from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D

from toolkit._util.arrays import Floats, Ints, inverse, totals
from toolkit._util.checks import check_integer
from toolkit._util.wording import counted
from toolkit.core.links import Links
from toolkit.metrics.descriptions import Attributes, attribute_names
from toolkit.plot.drawing import canvas, marks
from toolkit.plot.drawing.canvas import INK, MUTED, Key
from toolkit.plot.drawing.colors import SLOTS, Styles, largest_first
from toolkit.plot.drawing.discs import disc_centres
from toolkit.plot.drawing.groups import Groups, grouped
from toolkit.plot.drawing.marks import Highlight
from toolkit.plot.drawing.names import Names
from toolkit.protocol import GraphLike, PartitionLike
from toolkit.structure.mixing import Tally

_MOST_DISCS = 50
_MOST_NAMED = 25
_MOST_FAINT = 200  # pairs, up to which the weaker ones are drawn too


def community_graph(
    g: GraphLike,
    p: PartitionLike = None,
    highlight: Any = None,
    ax: Axes | None = None,
    *,
    like: PartitionLike = None,
    describe: Attributes = (),
    most: int = _MOST_DISCS,
    seed: int = 0,
) -> Axes:
    """A disc for each community, as large as it is, and a line for the links between two.

    It shows the `most` largest communities. A highlighted node sits on its community's rim, facing the
    other community that it has most ties into. The other arguments are as in `network`.

    Examples:
        >>> import toolkit as tk
        >>> ax = tk.plot.community_graph(tk.datasets.karate(), "club")
        >>> [text.get_text() for text in ax.get_legend().get_texts()]
        ['Mr. Hi (17): 0, 1, 2', 'Officer (17): 33, 32, 31', '11 links']
    """
    check_integer("most", most, low=1, high=1000)
    g, groups = grouped(g, p, seed)
    styles, chosen, title = Styles.of(groups, like), Highlight.of(g, highlight), groups.heading()
    return draw_communities(ax, styles, chosen, attribute_names(g, describe), title, most=most, seed=seed)


def draw_communities(
    ax: Axes | None,
    styles: Styles,
    chosen: Highlight,
    describe: Attributes,
    legend_title: str | None,
    *,
    most: int = _MOST_DISCS,
    seed: int,
) -> Axes:
    """`community_graph`, once its arguments are checked. With no title there is no legend."""
    groups, g, codes = styles.groups, styles.groups.g, styles.groups.codes
    ax = canvas.axes(ax, 7.0, 5.0)
    canvas.as_map(ax)
    largest = groups.largest_first()[:most]
    kept = np.concatenate([largest, np.setdiff1d(codes[chosen.named], largest)])
    if not len(kept):
        canvas.nothing(ax, "No link joins two nodes." if g.n_nodes else "The graph has no nodes.")
        return ax
    between = Tally.of(g.links.loopless, codes, groups.none + 1).between.among(kept).undirected
    radii = np.sqrt(groups.sizes[kept] / groups.sizes[kept].sum()).clip(0.018)
    lines, gap = _strongest(between), 1.3 / np.sqrt(np.count_nonzero(radii > radii.max() / 12) + 4)
    centres = disc_centres(radii, lines, gap, seed)

    width_keys = _draw_bands(ax, centres, lines, g.weighted)
    faint = len(lines) < len(between) <= _MOST_FAINT
    if faint:
        marks.draw_links(ax, centres, between, to_rgba(MUTED, 0.12), 0.4, "faint")
    fills = styles.colors(kept)
    marks.draw_nodes(ax, centres, radii, facecolors=fills, linewidths=0, gid="communities")
    spots = _on_rims(groups, chosen.named, kept, centres, radii)
    rings = np.full(len(spots), np.ptp(np.r_[centres.T + radii, centres.T - radii], axis=None) / 110)
    marks.draw_nodes(
        ax, spots, rings, facecolors="white", edgecolors=INK, linewidths=1.4, zorder=5, gid="rings"
    )

    names = Names(ax, centres, radii)
    large = np.flatnonzero((radii > radii.max() / 6) | (len(kept) <= SLOTS))[:_MOST_NAMED]
    names.add([*map(groups.name, kept[large])], centres[large], radii[large], fills=fills[large])
    names.add(marks.names_of(g, chosen.named), spots, rings, kind="bold")
    ax.margins(chosen.margin(g))
    if legend_title is not None:
        counts = np.where(np.isin(np.arange(groups.none + 1), kept), groups.sizes, 0)
        keys = replace(styles, shaped=False).keys(counts, describe)
        canvas.legend(ax, keys + width_keys + chosen.keys, legend_title)
    notes = _coverage(groups, kept)
    if len(lines) < len(between):
        notes.append(
            f"Of {len(between):,} linked pairs, {len(lines):,} strong ones are drawn to scale"
            f" and the rest {'faintly' if faint else 'are left out'}."
        )
    canvas.label_axes(ax, "", "", [*notes, chosen.note("shown")])
    return ax


def _coverage(groups: Groups, kept: Ints) -> list[str]:
    """What the discs stand for, and which nodes they leave out."""
    real, drawn = groups.largest_first(), np.isin(groups.codes, kept)
    notes = [f"{marks.size_of(groups.g)}, summarised as {counted(len(real), 'community', 'communities')}."]
    if not np.isin(real, kept).all():
        notes.append(f"The {len(kept):,} shown hold {drawn.mean():.1%} of the nodes.")
    if count := int(groups.alone[groups.codes[~drawn]].sum()):
        notes.append(f"Not shown: {counted(count, 'isolate')}.")
    if count := int((groups.codes[~drawn] == groups.none).sum()):
        notes.append(f"Not shown: {counted(count, 'node')} with no community.")
    if count := int(groups.shared.sum()):
        notes.append(f"Lines count each of {counted(count, 'shared member')} where it has most ties.")
    return notes


def _strongest(between: Links) -> Links:
    """Each community's strongest link and a readable number of the strongest of all, bar the faintest."""
    assert between.weights is not None
    rank = inverse(largest_first(between.weights))
    best = np.full(between.n, len(rank))
    for ends in (between.sources, between.targets):
        np.minimum.at(best, ends, rank)
    strong = (rank < max(28, between.n)) | np.isin(rank, best)
    return between.where(strong & (between.weights >= between.weights.max(initial=0) / 200))


def _draw_bands(ax: Axes, centres: Floats, lines: Links, weighted: bool) -> list[Key]:
    """Lines as wide as the links that they stand for, and a key to their widths."""
    if lines.weights is None or not len(lines):
        return []
    top = lines.weights.max()
    widest = float(np.clip(60 / np.sqrt(len(lines)), 2.5, 9)) * min(
        1, (top / np.median(lines.weights)) ** 0.5 / 2
    )
    color = to_rgba(MUTED, 0.35)
    marks.draw_links(ax, centres, lines, color, (widest * lines.weights / top).clip(0.4))
    round_value = 10.0 ** np.floor(np.log10(top / 3))
    return [
        (
            Line2D([], [], color=color, linewidth=max(0.4, widest * value / top), solid_capstyle="butt"),
            f"weight {canvas.number(value)}" if weighted else counted(int(value), "link"),
        )
        for value in ([top, round_value] if round_value >= lines.weights.min() else [top])
    ]


def _on_rims(groups: Groups, nodes: Ints, kept: Ints, centres: Floats, radii: Floats) -> Floats:
    """For each node, a free spot on its disc's rim near the direction of its strongest outside ties."""
    spots, codes = np.empty((0, 2)), groups.codes
    turns = np.linspace(0, np.pi, 40).repeat(2) * np.tile([1, -1], 40)
    for node in nodes:
        indptr, neighbours, weights = groups.g.links.undirected.adjacency
        row, own = slice(indptr[node], indptr[node + 1]), int((kept == codes[node]).argmax())
        ties = totals(codes[neighbours[row]], None if weights is None else weights[row], groups.none + 1)[
            kept
        ]
        ties[own] = 0
        dx, dy = centres[ties.argmax() if ties.any() else own] - centres[own]
        angles = np.arctan2(dy, dx) + turns
        options = centres[own] + radii[own] * np.column_stack([np.cos(angles), np.sin(angles)])
        room = np.linalg.norm(options[:, None] - spots, axis=2).min(1, initial=0.11)
        spots = np.vstack([spots, options[room.argmax()]])
    return spots
