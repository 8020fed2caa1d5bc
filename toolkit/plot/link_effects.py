"""What sets of added links do to the metrics."""

import textwrap
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from toolkit._util.arrays import Floats
from toolkit._util.checks import check_choice
from toolkit.change.effects import BEFORE
from toolkit.errors import InputError
from toolkit.plot.drawing import canvas, charts
from toolkit.plot.drawing.colors import PALETTE

_HEADLINE = {
    "weak_ties": "Weak ties",
    "modularity": "Modularity",
    "edge_gini_complement_inter": "Edge Gini complement",
    "degree_gini_complement_inter_und": "Degree Gini complement",
}
_PANEL = 0.82  # of the step between panels


def effects(table: pd.DataFrame, columns: Sequence[str] | None = None, ax: Axes | None = None) -> Axes:
    """A panel for each metric, in which each set of links is a dot beside the value before.

    Args:
        table: What `link_effects` returned. Over several partitions, whiskers show the standard deviation.
        columns: The metrics. By default weak ties, modularity, and the Gini complements of the links and
            degrees between communities; or the first four of a configuration's.
        ax: Where to draw.

    Examples:
        >>> import toolkit as tk
        >>> table = tk.link_effects(tk.datasets.karate(), "club", {"across": [(0, 33), (1, 33)]})
        >>> tk.plot.effects(table).get_yticklabels()[0].get_text()
        'across (2)'
    """
    charts.check_result(table, pd.DataFrame, "link_effects", ["added"])
    if BEFORE not in table.index:
        raise InputError(f"the table lacks the row {BEFORE!r}, with which each set is compared; keep it")
    metrics = [name for name in table.columns if name != "added" and not name.endswith("_std")]
    if columns is None:
        columns = [name for name in _HEADLINE if name in metrics] or metrics[: len(_HEADLINE)]
    if not (columns := [columns] if isinstance(columns, str) else list(columns)):
        raise InputError("columns is empty; name at least one, such as 'modularity'")
    for column in columns:
        check_choice("column", column, metrics)
    table = table.iloc[np.argsort(table.index != BEFORE, kind="stable")]
    values = table[columns].to_numpy(np.float64)
    spreads = np.nan_to_num(table.reindex(columns=[f"{name}_std" for name in columns]).to_numpy(np.float64))

    rows = np.arange(len(table) - 1)
    ax = canvas.axes(ax, 2.8 + 1.7 * len(columns), max(2.4, 1.5 + 0.32 * len(rows)))
    ticks: dict[float, str] = {}
    bins = 2 if 0.55 * canvas.panel_width(ax) / len(columns) < 110 else 3
    titles = _HEADLINE | ({"weak_ties": "Weight of weak ties"} if table.attrs.get("weighted") else {})
    for panel, name in enumerate(columns):
        ticks |= _draw_panel(ax, panel, values[:, panel], spreads[:, panel], bins)
        title = titles.get(name) or name[:1].upper() + name[1:].replace("_", " ")
        style = canvas.literal(ha="center", va="bottom", transform=ax.get_xaxis_transform())
        ax.text(panel + _PANEL / 2, 1.02, textwrap.fill(title, 16), **style)
    ax.set_xticks(list(ticks), list(ticks.values()), fontsize=canvas.FONT_SIZE - 1)
    names = [f"{canvas.short_label(name)} ({added:,})" for name, added in table["added"].iloc[1:].items()]
    ax.set_yticks(rows, names, **canvas.literal())
    ax.set(xlim=(-0.03, len(columns) - 1 + _PANEL + 0.03), ylim=(max(1, len(rows)) - 0.5, -0.5))
    ax.tick_params(axis="y", length=0)
    ax.spines[:].set_visible(False)

    keys: list[canvas.Key] = [
        (canvas.dot(PALETTE[0]), "After"),
        (canvas.dot("none", "|", 10, canvas.INK), "Before"),
    ]
    if spreads[0].any():
        keys.append((Patch(color=canvas.FAINT), "Its spread"))
    canvas.legend(ax, keys)
    notes = ["Means over the partitions, ± one standard deviation."] if f"{columns[0]}_std" in table else []
    is_change = not np.nan_to_num(table[metrics].iloc[0].to_numpy(np.float64)).any()
    canvas.label_axes(ax, "Change" if is_change else "Value", "Links (number added)", notes)
    return ax


def _draw_panel(ax: Axes, left: int, values: Floats, spreads: Floats, bins: int) -> dict[float, str]:
    """Draw one metric on a scale of its own, the value before coming first. Returns the ticks."""
    rows = np.arange(len(values) - 1)
    ax.hlines(rows, left, left + _PANEL, canvas.FAINT, linewidth=0.6, zorder=0)
    ax.plot(
        [left, left + _PANEL],
        [0, 0],
        color=canvas.MUTED,
        linewidth=0.8,
        transform=ax.get_xaxis_transform(),
        clip_on=False,
    )
    if np.isnan(values).all():
        return {left + _PANEL / 2: "undefined"}
    low, high = np.nanmin(values - spreads), np.nanmax(values + spreads)
    margin = 0.1 * (high - low) if high - low > 1e-9 * abs(high) else 0.1 * abs(high) or 1
    low, high = low - margin, high + margin
    scale = _PANEL / (high - low)
    (before, *after), (band, *whiskers) = left + scale * (values - low), scale * spreads
    ax.axvspan(before - band, before + band, color=canvas.FAINT, linewidth=0, zorder=0)
    ax.axvline(before, color=canvas.INK, linewidth=1)
    ax.hlines(rows, before, after, PALETTE[0], linewidth=3, alpha=0.25)
    if spreads.any():
        ax.errorbar(after, rows, xerr=whiskers, fmt="none", color=PALETTE[0], linewidth=1.1, capsize=2.5)
    ax.scatter(after, rows, 30, PALETTE[0], zorder=3, gid="dots")

    whole = bool(np.all(values % 1 == 0)) and high - low > 1
    marks = np.array(MaxNLocator(bins + 1, steps=[1, 2, 5, 10], integer=whole).tick_values(low, high))
    decimals = max(0, -int(np.floor(np.log10(marks[1] - marks[0]) + 1e-6)))
    marks = marks[(marks >= low) & (marks <= high)]
    marks = marks[:: 1 + (len(marks) > bins + 1)]
    return {left + scale * (mark - low): f"{mark:z,.{decimals}f}".replace("-", "−") for mark in marks}
