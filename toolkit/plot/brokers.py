"""Pictures of brokers: everyone's role, and the ways to rank them."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter, MaxNLocator, PercentFormatter

from toolkit._util.arrays import Floats, Ints
from toolkit._util.checks import check_choice, check_integer
from toolkit._util.wording import counted
from toolkit.holes import ties
from toolkit.metrics.descriptions import Attributes, attribute_names
from toolkit.plot.drawing import canvas, charts, marks
from toolkit.plot.drawing.canvas import FONT_SIZE, INK, MUTED
from toolkit.plot.drawing.colors import SHAPES, Styles, series
from toolkit.plot.drawing.groups import Groups, partitioned
from toolkit.plot.drawing.names import Names
from toolkit.protocol import GraphLike, PartitionLike

METHOD_NAMES = {
    "cd_sha": "CD-SHA",
    "his": "HIS",
    "path_count": "Path count",
    "two_step": "Two-step",
    "pagerank": "PageRank",
}
_BURT = ("constraint", "effective_size", "efficiency", "clustering", "hierarchy")
_LEFT = {"weak_ties": "Weak ties left", "largest_component": "Nodes in the largest component"}


def roles(
    g: GraphLike,
    p: PartitionLike = None,
    highlight: Any = None,
    ax: Axes | None = None,
    *,
    like: PartitionLike = None,
    describe: Attributes = (),
    seed: int = 0,
) -> Axes:
    """Guimerà and Amaral's role plane: participation against within-community degree, in seven regions.

    The arguments are as in `network`.

    Examples:
        >>> import toolkit as tk
        >>> tk.plot.roles(tk.datasets.karate(), "club", highlight=[0, 33]).get_xlabel()
        'Participation coefficient'
    """
    g, p, ungrouped = partitioned(g, p, seed)
    groups, chosen, describe = Groups.of(g, p), marks.Highlight.of(g, highlight), attribute_names(g, describe)
    styles, codes = Styles.of(groups, like), groups.codes
    ax = canvas.axes(ax, 7.4, 4.8)
    by_community = ties.Ties.of(g.links, codes, p.n_communities)
    points = np.column_stack([ties.participation(by_community), ties.within_degree_z(by_community)])
    placed = ~np.isnan(points[:, 0])
    level = placed & np.isnan(points[:, 1])
    points[level, 1] = 0
    low, high = points[placed, 1].min(initial=-1.5), points[placed, 1].max(initial=3.5)
    if compressed := high > 12:
        ax.set_yscale("symlog", linthresh=ties.HUB_Z, linscale=1)
        ax.set_yticks(
            [z for z in (-10, -2, -1, 0, 1, 2.5, 5, 10, 20, 50, 100, 200, 500) if low - 1 < z < 2 * high]
        )
        ax.yaxis.set_major_formatter(FuncFormatter(lambda z, _: f"{z:g}".replace("-", "−")))
    room = 0.13 * (high - low)
    ax.set(
        xlim=(-0.03, 1), ylim=(low - (0.9 if compressed else room), high * 1.7 if compressed else high + room)
    )
    corners = _draw_regions(ax)

    drawn = _distinct(points, np.flatnonzero(placed), seed)
    size, crowded = float(np.clip(225 / np.sqrt(len(drawn) + 1), 3, 30)), len(drawn) > marks.RASTER_FROM
    for shape, marker in enumerate(SHAPES[:2]):
        some = drawn[styles.shapes(codes[drawn]) == shape]
        (x, y), colors = points[some].T, styles.colors(codes[some])
        ax.scatter(x, y, size, colors, marker=marker, alpha=0.8, linewidths=0, rasterized=crowded)
    ringed, named = chosen.nodes[placed[chosen.nodes]], chosen.named[placed[chosen.named]]
    x, y = points[ringed].T
    ax.scatter(x, y, size + 35, styles.colors(codes[ringed]), edgecolors=INK, linewidths=1.2, zorder=4)
    Names(ax, points[drawn], keep_clear=corners).add(marks.names_of(g, named), points[named], kind="bold")
    counts = np.bincount(codes[placed], minlength=groups.none + 1)
    canvas.legend(ax, styles.keys(counts, describe) + chosen.keys, groups.heading())
    notes = [ungrouped, chosen.note()]
    if not placed.all():
        notes.append(f"Not shown: {counted(int((~placed).sum()), 'isolate')}.")
    degree = "strength" if g.weighted else "degree"
    if level.any():
        notes.append(f"Communities whose members all have the same inside {degree} are drawn at 0.")
    if compressed:
        notes.append(f"The scale is logarithmic above {ties.HUB_Z}.")
    canvas.label_axes(ax, "Participation coefficient", f"Within-community {degree} (z-score)", notes)
    return ax


def _distinct(points: Floats, nodes: Ints, seed: int) -> Ints:
    """The nodes in a random order, so that no community lies on top, without those hidden by another."""
    nodes = np.random.default_rng(seed).permutation(nodes)
    return nodes[~pd.DataFrame((points[nodes] * [500, 50]).round()).duplicated().to_numpy()]


def _draw_regions(ax: Axes) -> list[Text]:
    bottom, top = ax.get_ylim()
    line: dict[str, Any] = {"colors": "#c4c8cc", "linewidths": 0.7, "zorder": 0}
    ax.hlines(ties.HUB_Z, -0.03, 1, **line)
    texts = []
    for limits, edge, y, side in (
        (ties.NON_HUB_ROLES, bottom, 0.01, "bottom"),
        (ties.HUB_ROLES, top, 0.99, "top"),
    ):
        ends = list(limits.values())
        ax.vlines(ends[:-1], edge, ties.HUB_Z, **line)
        for role, start, end in zip(limits, [-0.03, *ends], ends, strict=False):
            style = canvas.literal(fontsize=FONT_SIZE - 2, color=MUTED, style="italic", ha="center", va=side)
            x, angle = ((start + end) / 2, 0) if end - start > 0.1 else (end - 0.02, 90)
            texts.append(ax.text(x, y, role, rotation=angle, transform=ax.get_xaxis_transform(), **style))
    return texts


def broker_stability(table: pd.DataFrame, ax: Axes | None = None, *, most: int = 20) -> Axes:
    """How often each of the `most` steadiest brokers is in the top k, overall and under each detector.

    Examples:
        >>> import toolkit as tk
        >>> tk.plot.broker_stability(tk.broker_stability(tk.datasets.karate(), k=3, runs=2)).get_ylabel()
        'Node'
    """
    charts.check_result(table, pd.DataFrame, "broker_stability", ["stability"])
    check_integer("most", most, low=1, high=200)
    top = table.head(most)
    ax = canvas.axes(ax, 6.4, 1.6 + 0.19 * len(top))
    rows = np.arange(len(top))
    ax.barh(rows, top["stability"], 0.75, color=canvas.FAINT)
    keys: list[canvas.Key] = [(canvas.dot(canvas.FAINT, "s", 9), "Mean")]
    detectors = top.drop(columns="stability")
    for i, (name, shares) in enumerate(detectors.items()):
        shift = 0.6 * ((i + 0.5) / detectors.shape[1] - 0.5)
        keys.append(
            (
                ax.plot(shares, rows + shift, linestyle="", markersize=4.5, **series(i))[0],
                canvas.short_label(name),
            )
        )
    ax.set_yticks(rows, list(map(canvas.short_label, top.index)), **canvas.literal())
    ax.set(xlim=(-0.02, 1.02), ylim=(max(len(top), 1) - 0.4, -0.6))
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    canvas.legend(ax, keys, "Detector")
    cut = f"The first {most} of {len(table):,} nodes that were ever there." if len(table) > most else ""
    canvas.label_axes(ax, "Share of runs with the node in the top", "Node", [cut])
    return ax


def _method_name(method: object) -> str:
    return METHOD_NAMES.get(str(method), canvas.short_label(method).replace("_", " ").capitalize())


def spanner_comparison(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """The CD-SHA paper's comparison: the mean of Burt's measures over each method's top nodes.

    Examples:
        >>> import toolkit as tk
        >>> ax = tk.plot.spanner_comparison(tk.compare_spanners(tk.datasets.karate(), k=3))
        >>> ax.get_legend().get_texts()[0].get_text()
        'CD-SHA (3)'
    """
    charts.check_result(table, pd.DataFrame, "compare_spanners", ["found", *_BURT])
    bars = table[list(_BURT)].rename(columns=_method_name)
    bars.index = pd.Index([f"{_method_name(method)} ({found})" for method, found in table["found"].items()])
    note = "A spanner has low constraint and clustering, and high effective size and efficiency."
    return charts.grouped_bars(ax, bars, "Method (nodes)", [note])


def removal_curves(curves: pd.DataFrame, measure: str = "weak_ties", ax: Axes | None = None) -> Axes:
    """The "weak_ties" or "largest_component" left as each method's top nodes go. Lower is a better method.

    Examples:
        >>> import toolkit as tk
        >>> tk.plot.removal_curves(tk.removal_curves(tk.datasets.karate())).get_ylabel()
        'Weak ties left'
    """
    check_choice("measure", measure, _LEFT)
    charts.check_result(curves, pd.DataFrame, "removal_curves", ["method", "removed", measure])
    ax = canvas.axes(ax, 6.6, 3.8)
    keys: list[canvas.Key] = []
    for i, (method, curve) in enumerate(curves.groupby("method", sort=False)):
        every = max(1, int(curves["removed"].max()) // 10)
        style: dict[str, Any] = series(i) | {"markersize": 4, "markevery": (i * every // 6 % every, every)}
        if method == "random":
            style = {"color": MUTED, "linestyle": "--"}
        (line,) = ax.plot(curve["removed"], curve[measure], linewidth=1.4, clip_on=False, **style)
        keys.append((line, _method_name(method) + (" (no nodes)" if len(curve) == 1 else "")))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(FuncFormatter(lambda value, _: canvas.number(value)))
    canvas.grid(ax)
    canvas.legend(ax, keys, "Method")
    is_weight = measure == "weak_ties" and curves.attrs.get("weighted")
    canvas.label_axes(
        ax, "Nodes removed, best first", "Weight of weak ties left" if is_weight else _LEFT[measure]
    )
    return ax
