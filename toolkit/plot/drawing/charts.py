"""The two kinds of chart that several plots share: a matrix of cells, and groups of bars."""

from collections.abc import Callable, Sequence

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter, NullLocator, PercentFormatter

from toolkit._util.arrays import Floats, ratio
from toolkit.errors import InputTypeError
from toolkit.plot.drawing import canvas
from toolkit.plot.drawing.canvas import FONT_SIZE, INK
from toolkit.plot.drawing.colors import series
from toolkit.plot.drawing.names import is_dark


def check_result(x: object, kind: type, maker: str, columns: Sequence[str] = ()) -> None:
    """Refuse anything but what the function `maker` returns."""
    if not isinstance(x, kind) or not set(columns) <= set(getattr(x, "columns", ())):
        raise InputTypeError(f"this plot takes the result of tk.{maker}(...), not this {type(x).__name__}")


def room_for(names: Sequence[str]) -> float:
    """The inches that a matrix's names take from its side, beyond those of short ones."""
    return max(0, max(map(len, names), default=0) - 6) * 0.5 * FONT_SIZE / 72


def matrix(
    ax: Axes,
    values: Floats,
    names: Sequence[str],
    norm: Normalize,
    meaning: str,
    write: Callable[[float], str],
    diverging: bool = False,
) -> None:
    """Square cells with a colour bar, and their values where those fit. NaN is left blank."""
    k = len(names)
    name, start, end = ("RdBu", 0.1, 0.9) if diverging else ("Blues", 0.08, 1)
    colors = mpl.colors.ListedColormap(mpl.colormaps[name](np.linspace(start, end, 256)))
    edges = np.arange(k + 1) - 0.5
    shades = values.clip(norm.vmin or 0)  # a logarithmic scale has no colour for 0
    mesh = ax.pcolormesh(edges, edges, shades, cmap=colors, norm=norm, edgecolors="white", linewidth=0.5)
    side = min(ax.bbox.width, ax.bbox.height) / ax.figure.dpi
    cell = 0.8 * max(side - room_for(names), side / 3) * 72 / k
    size = min(FONT_SIZE, 0.8 * cell)
    slanted = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if cell > 16 else {"rotation": 90}
    crowded = max(map(len, names)) * 0.6 * size > cell
    ax.set_xticks(range(k), names, **canvas.literal(fontsize=size, **(slanted if crowded else {})))
    ax.set_yticks(range(k), names, **canvas.literal(fontsize=size))
    ax.set_ylim(k - 0.5, -0.5)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)

    texts = {(i, j): write(values[i, j]) for i, j in np.argwhere(~np.isnan(values))}
    size = min(FONT_SIZE, 1.6 * cell / max(map(len, texts.values()), default=1), 0.6 * cell)
    for (i, j), text in texts.items() if size >= 6 else ():
        ink = "white" if is_dark(np.array(colors(norm(shades[i, j])))) else INK
        ax.text(j, i, text, ha="center", va="center", color=ink, fontsize=size, in_layout=False)
    bar = ax.figure.colorbar(mesh, cax=ax.inset_axes((1.03, 0, 0.035, 1)))
    bar.set_label(meaning, fontsize=FONT_SIZE)
    if diverging:
        bar.ax.yaxis.set(major_locator=LogLocator(2), minor_locator=NullLocator())
    bar.ax.yaxis.set(
        major_formatter=FuncFormatter(lambda x, _: canvas.number(x)), minor_formatter=NullFormatter()
    )
    bar.ax.tick_params(labelsize=FONT_SIZE)
    bar.ax.spines[:].set_visible(False)


def grouped_bars(ax: Axes | None, table: pd.DataFrame, title: str, notes: Sequence[str] = ()) -> Axes:
    """A group of bars for each column and in it a bar for each row, with its value written beside it.

    If the columns have no common scale, each bar is a share of its group's longest.
    """
    count, groups = table.shape
    ax = canvas.axes(ax, height=max(2.8, 1 + 0.15 * groups * (count + 1)))
    values = table.to_numpy(np.float64)
    longest = np.abs(np.nan_to_num(values)).max(0, initial=0)
    common = bool((longest <= 1).all())
    lengths = np.nan_to_num(values if common else ratio(values, longest))
    step = 1 / (count + 1)
    size = min(FONT_SIZE - 1, 1.05 * ax.bbox.height / ax.figure.dpi * 72 * step / groups)
    keys: list[canvas.Key] = []
    for i, name in enumerate(table.index):
        rows, color = np.arange(groups) + (i - (count - 1) / 2) * step, series(i)["color"]
        ax.barh(rows, lengths[i], 0.88 * step, color=color)
        for row, length, value, most in zip(rows, lengths[i], values[i], longest, strict=True):
            text = _written(value, most)
            ax.text(max(length, 0) + 0.01, row, text, va="center_baseline", fontsize=size, color=INK)
        keys.append((Patch(color=color), name))
    ax.set_yticks(range(groups), list(table.columns), **canvas.literal())
    ax.set(ylim=(groups - 0.5, -0.5), xlim=(min(0, 1.05 * lengths.min(initial=0)), 1.12))
    ax.tick_params(axis="y", length=0)
    if not common:
        ax.xaxis.set_major_formatter(PercentFormatter(1))
    canvas.legend(ax, keys, title)
    canvas.label_axes(ax, "Value" if common else "Share of the highest value", "Measure", notes)
    return ax


def _written(value: float, most: float) -> str:
    """A value with the decimals that suit the largest of its group."""
    if np.isnan(value) or not 0.01 <= most < 10 or (most > 1 and value == int(value)):
        return canvas.number(value)
    return f"{value:z.{3 if most <= 1 else 2}f}"
