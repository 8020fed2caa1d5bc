"""What the pictures of a tracking share: its communities' colours and legend, and the axis of time."""

from collections.abc import Collection, Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from toolkit._util.wording import counted, some
from toolkit.change.tracking import Tracking
from toolkit.errors import InputError, InputTypeError
from toolkit.plot.drawing import canvas
from toolkit.plot.drawing.colors import GREY, color_names

CommunityNames = Mapping[int, str] | None


def lasting_colors(t: Tracking) -> dict[Any, str]:
    """Each community's colour, the largest over time first."""
    return color_names(next(iter(t.partitions.values())).provenance["lasting"])


def community_legend(ax: Axes, t: Tracking, drawn: Collection[int], names: CommunityNames) -> None:
    """A line for each community drawn, with the caller's name for it or else its best connected member."""
    colors = lasting_colors(t)
    if not isinstance(names, Mapping | None):
        raise InputTypeError(f"names must be a dict from a community's number to its name, not {names!r:.60}")
    if unknown := [name for name in names or () if name not in colors]:
        raise InputError(
            f"there is no community {some(unknown)}; they are numbered from 0 to {len(colors) - 1}"
        )
    colored = [c for c in sorted(drawn) if colors[c] != GREY]
    texts = _leaders(t, colored) if names is None else names
    keys: list[canvas.Key] = [
        (Patch(color=colors[c]), f"{c}: {canvas.short_label(texts[c])}" if c in texts else str(c))
        for c in colored
    ]
    if len(drawn) > len(colored):
        keys.append((Patch(color=GREY), counted(len(drawn) - len(colored), "other")))
    canvas.legend(ax, keys, "Community: main member" if names is None else "Community")


def _leaders(t: Tracking, communities: Collection[int]) -> dict[int, Hashable]:
    """The node of the highest total degree while it was in each community."""
    stays = []
    for time, g in t.graphs.items():
        p = t.partitions[time]
        columns = {
            "community": p.names.take(g.numbered(p.codes)),
            "node": t.nodes.get_indexer(g.nodes)[g.positions],
        }
        stays.append(pd.DataFrame(columns | {"degree": g.links.undirected.degrees[0]}))
    table = pd.concat(stays)
    totals = (
        table[table["community"].isin(communities)].groupby(["community", "node"], sort=False)["degree"].sum()
    )
    best = totals.sort_values(ascending=False, kind="stable").reset_index().drop_duplicates("community")
    return dict(zip(best["community"].tolist(), t.nodes.take(best["node"].to_numpy()).tolist(), strict=True))


def time_title(t: Tracking) -> str:
    return canvas.short_label(t.time_name[:1].upper() + t.time_name[1:].replace("_", " "))


def time_labels(t: Tracking) -> list[str]:
    """Dates are written no more finely than they differ."""
    times = t.times
    if not isinstance(times, pd.DatetimeIndex):
        return [canvas.short_label(time) for time in t.graphs]
    if (times != times.normalize()).any():
        return list(
            times.strftime("%Y-%m-%d\n%H:%M:%S" if times.second.to_numpy().any() else "%Y-%m-%d\n%H:%M")
        )
    return list(
        times.strftime(
            "%Y" if times.is_year_start.all() else "%Y-%m" if (times.day == 1).all() else "%Y-%m-%d"
        )
    )


def time_axis(ax: Axes, t: Tracking) -> None:
    """Put the times at 0, 1, 2 and so on, and label as many as fit."""
    labels = time_labels(t)
    longest = max(len(line) for label in labels for line in label.split("\n"))
    fitting = max(1, int(0.6 * canvas.panel_width(ax) / (0.6 * canvas.FONT_SIZE * (longest + 1))))
    every = -(-len(labels) // fitting)
    ax.set_xticks(np.arange(0, len(labels), every), labels[::every], **canvas.literal())
