"""Some nodes' communities and bridge scores over time."""

from collections.abc import Hashable, Iterable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from toolkit._util.arrays import Ints
from toolkit._util.wording import some
from toolkit.change.tracking import Tracking
from toolkit.core.labels import hashable_index, label_order
from toolkit.errors import InputError, UnknownNodeError
from toolkit.plot.drawing import canvas, charts, tracked

_TOP, _MOST_ROWS = 6, 30
_MOST_WRITTEN = 12  # times
_ROOM = 0.55  # of a row, for the highest score


def trajectories(
    t: Tracking,
    nodes: Iterable[Hashable] | Hashable | None = None,
    ax: Axes | None = None,
    *,
    names: tracked.CommunityNames = None,
) -> Axes:
    """A row for each node: its bridge score over time, in dots of its community's colour.

    Args:
        t: What `track` returned.
        nodes: Up to 30 labels, or a table from `spanners`. By default the six of highest total score.
        ax: Where to draw.
        names: What the legend calls the communities, as in `flows`.

    Examples:
        >>> import toolkit as tk
        >>> g = tk.datasets.karate()
        >>> [name.get_text() for name in tk.plot.trajectories(tk.track([g, g]), [0, 33]).get_yticklabels()]
        ['0', '33']
    """
    charts.check_result(t, Tracking, "track")
    rows = _rows(t, nodes)
    ax = canvas.axes(ax, float(np.clip(4.5 + 0.7 * len(t.graphs), 7, 11)), max(2.8, 1.2 + 0.6 * len(rows)))
    scores = t.bridge.to_numpy()[rows]
    communities = t.membership.iloc[rows].to_numpy(np.int64, na_value=-1)
    scores = np.where(
        communities < 0, np.nan, np.nan_to_num(scores)
    )  # an isolate is present, and bridges nothing
    highest, x = np.nanmax(scores, initial=0), np.arange(len(t.graphs))
    colors, few = tracked.lasting_colors(t), len(x) <= _MOST_WRITTEN
    decimals = int(np.clip(2 - np.floor(np.log10(highest or 1)), 0, 4))
    for row, (values, joined) in enumerate(zip(scores, communities, strict=True)):
        y, present = row - _ROOM * values / (highest or 1), joined >= 0
        ax.fill_between(x, row, y, color=canvas.FAINT, linewidth=0)
        ax.plot(x, y, color=canvas.MUTED, linewidth=1)
        fills = [colors[c] for c in joined[present]]
        ax.scatter(
            x[present],
            y[present],
            60 if few else 22,
            fills,
            edgecolors="white",
            linewidths=0.6,
            zorder=3,
            gid="dots",
        )
        for at in x[present] if few else ():
            style = canvas.literal(fontsize=canvas.FONT_SIZE - 2, ha="center", color=canvas.MUTED)
            ax.annotate(
                f"{values[at]:.{decimals}f}", (at, y[at]), (0, 5.5), textcoords="offset points", **style
            )
    ax.set_yticks(
        range(len(rows)), [canvas.short_label(node) for node in t.nodes.take(rows)], **canvas.literal()
    )
    ax.set(xlim=(-0.4, len(x) - 0.6), ylim=(len(rows) - 0.7, -0.95))
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    canvas.grid(ax)
    tracked.time_axis(ax, t)
    tracked.community_legend(ax, t, np.unique(communities[communities >= 0]).tolist(), names)
    notes = [f"Every row has the same scale, from 0 to {highest:.{decimals}f}."]
    if (communities < 0).any():
        notes.append("A node has no dot while it is absent.")
    canvas.label_axes(ax, tracked.time_title(t), "Bridge score", notes)
    return ax


def _rows(t: Tracking, nodes: object) -> Ints:
    """The positions in `t.nodes` of those to draw."""
    if nodes is None:
        order = label_order(t.nodes)
        return order[np.argsort(-np.nansum(t.bridge.to_numpy(), axis=1)[order], kind="stable")[:_TOP]]
    if isinstance(nodes, pd.DataFrame) or (isinstance(nodes, pd.Series) and nodes.index.name == "node"):
        nodes = nodes.index
    is_one = isinstance(nodes, str) or (isinstance(nodes, tuple) and nodes in t.nodes)
    wanted = hashable_index(nodes if isinstance(nodes, Iterable) and not is_one else [nodes]).unique()
    if isinstance(nodes, set | frozenset):
        wanted = wanted.take(label_order(wanted))
    rows = t.nodes.get_indexer(wanted)
    if (rows < 0).any():
        raise UnknownNodeError(
            f"no graph has the node {some(wanted[rows < 0])}; labels look like {some(t.nodes, most=3)}"
        )
    if len(rows) > _MOST_ROWS:
        raise InputError(f"{len(rows):,} nodes are too many to draw a row each; choose at most {_MOST_ROWS}")
    return rows
