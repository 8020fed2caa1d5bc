"""The network at each time, with every node in one place."""

from collections.abc import Hashable, Iterable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba, to_rgba_array

from toolkit._util.arrays import Floats, Ints
from toolkit._util.checks import check_integer, check_seed
from toolkit._util.wording import some
from toolkit.change.tracking import Tracking
from toolkit.core.building import build_graph
from toolkit.core.links import Links
from toolkit.core.source import Source
from toolkit.errors import InputError
from toolkit.plot import layouts
from toolkit.plot.drawing import canvas, charts, marks, tracked

_MOST_PANELS = 12
_MOST_LINES = 5000  # in a panel


def snapshots(
    t: Tracking,
    ax: Axes | None = None,
    *,
    times: Iterable[Hashable] | None = None,
    columns: int | None = None,
    names: tracked.CommunityNames = None,
    seed: int = 0,
) -> Axes:
    """Small multiples: a panel for each time, in which nodes keep their places and communities their colours.

    A node sits among the community that it is most often in, so one that has moved shows by its colour.

    Args:
        t: What `track` returned.
        ax: Where to draw.
        times: Those to draw. By default all that have nodes. Of more than 12, an evenly spaced 12 are drawn.
        columns: The number of panels in a row.
        names: What the legend calls the communities, as in `flows`.
        seed: For the layout.

    Examples:
        >>> import toolkit as tk
        >>> g = tk.datasets.karate()
        >>> [text.get_text() for text in tk.plot.snapshots(tk.track({1970: g, 1972: g})).texts[:2]]
        ['1970', '1972']
    """
    charts.check_result(t, Tracking, "track")
    check_seed(seed)
    if columns is not None:
        check_integer("columns", columns, low=1)
    times = list(t.graphs if times is None else times)
    chosen = t.times.get_indexer(pd.Index(times, tupleize_cols=False))
    if (chosen < 0).any():
        raise InputError(f"there is no time {times[chosen.argmin()]!r}; choose from {some(t.graphs)}")
    labelled = list(zip(tracked.time_labels(t), t.graphs, strict=True))
    panels = [labelled[at] for at in chosen if t.graphs[labelled[at][1]].n_nodes]
    notes = ["A node keeps one place, with its usual community. Larger nodes have more or stronger ties."]
    if len(panels) > _MOST_PANELS:
        notes.append(f"{_MOST_PANELS} of {len(panels):,} times are drawn.")
        panels = [panels[at] for at in np.linspace(0, len(panels) - 1, _MOST_PANELS).round().astype(int)]
    if not panels:
        canvas.nothing(ax := canvas.axes(ax), "The graphs have no nodes.")
        canvas.as_map(ax)
        return ax
    graphs, partitions = [t.graphs[time] for _, time in panels], [t.partitions[time] for _, time in panels]
    places = [t.nodes.get_indexer(g.nodes)[g.positions] for g in graphs]  # by each graph's node numbers
    ties = [g.links.undirected for g in graphs]
    communities = [p.names.to_numpy()[g.numbered(p.codes)] for g, p in zip(graphs, partitions, strict=True)]
    points = _joint_layout(t.nodes, places, ties, communities, seed)

    extent = np.nanmax(points, axis=0) + 1
    cell = extent + np.array([0.12, 0.2]) * extent.max()
    columns = min(len(panels), columns or (2 if len(panels) == 4 else 3 if len(panels) <= 9 else 4))
    rows = -(-len(panels) // columns)
    inches = min(3, 8.4 / columns) / cell.max() * cell
    ax = canvas.axes(ax, max(3, columns * inches[0]) + 2.2, max(3, rows * inches[1] + 0.7))
    canvas.as_map(ax)
    colors, busiest = tracked.lasting_colors(t), max(links.degrees[0].max() for links in ties) or 1
    largest = max(0.45, extent.max() / 45)
    is_counted = t.times.dtype.kind in "if" and t.time_name.lower() not in ("time", "year")
    for at, (label, _) in enumerate(panels):
        title = f"{tracked.time_title(t)} {label}" if is_counted else label
        corner = cell * (at % columns, -(at // columns))
        here, fills = points[places[at]] + corner, to_rgba_array([colors[c] for c in communities[at]])
        _draw_ties(ax, here, ties[at], communities[at], fills, seed)
        radii = largest * (0.35 + 0.65 * np.sqrt(ties[at].degrees[0] / busiest))
        marks.draw_nodes(
            ax, here, radii, facecolors=fills, linewidths=0.3 * (len(points) < 1000), gid="nodes"
        )
        x, y = corner + extent * (0.5, 1)
        ax.text(x, y, title.replace("\n", " "), **canvas.literal(ha="center", va="bottom", fontweight="bold"))
        ax.update_datalim([corner - 1, corner + extent * (1, 1.1)])
    ax.margins(0.01)
    if any(len(links) > _MOST_LINES for links in ties):
        notes.append(f"A panel has at most {_MOST_LINES:,} links, drawn at random.")
    tracked.community_legend(ax, t, np.unique(np.concatenate(communities)).tolist(), names)
    canvas.label_axes(ax, "", "", notes)
    return ax


def _joint_layout(
    nodes: pd.Index, places: list[Ints], ties: list[Links], communities: list[Ints], seed: int
) -> Floats:
    """A point for each of `nodes` that is in a panel, from all their ties. The lowest x and y are 0."""
    homes = _homes(np.concatenate(places), np.concatenate(communities))
    drawn = homes.index.to_numpy()
    ends = np.hstack([place[np.array([x.sources, x.targets])] for place, x in zip(places, ties, strict=True)])
    sources, targets = np.searchsorted(drawn, ends)
    union = build_graph(Source(nodes.take(drawn), sources, targets, False), parallel="count")
    points = np.full((len(nodes), 2), np.nan)
    points[drawn] = layouts.positions(union, "discs", union.numbered(homes.to_numpy()), seed)[union.numbers]
    return np.asarray(points - np.nanmin(points, axis=0))


def _homes(nodes: Ints, communities: Ints) -> pd.Series:
    """Each node's commonest community. Many who share a second one too, as after a split, sit apart."""
    stays = pd.DataFrame({"node": nodes, "community": communities}).groupby(["node", "community"]).size()
    ranked = stays.sort_values(ascending=False, kind="stable").reset_index()
    turn, by_node = ranked.groupby("node").cumcount().to_numpy(), ranked.set_index("node")["community"]
    first = by_node[turn == 0].sort_index()
    second = by_node[turn == 1].reindex(first.index, fill_value=-1)
    alike, together = (first.groupby(keys).transform("size") for keys in ([first, second], first))
    homes: pd.Series = first.groupby([first, second.where(alike >= np.maximum(5, together / 4), -1)]).ngroup()
    return homes


def _draw_ties(ax: Axes, points: Floats, ties: Links, communities: Ints, fills: Floats, seed: int) -> None:
    ties = ties.where(np.random.default_rng(seed).permutation(len(ties)) < _MOST_LINES)
    within = communities[ties.sources] == communities[ties.targets]
    colors = np.where(within[:, None], fills[ties.sources], to_rgba(canvas.MUTED))
    colors[:, 3] = np.where(within, 0.55, 0.25) * max(1, len(ties) / 300) ** -0.4
    marks.draw_links(ax, points, ties, colors, 0.45 * marks.relative_widths(ties))
