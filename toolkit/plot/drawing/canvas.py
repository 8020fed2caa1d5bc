"""What every plot shares: its Axes, legend and caption, and users' text kept as text."""

import functools
import textwrap
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure, SubplotParams
from matplotlib.font_manager import fontManager
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.text import Annotation

from toolkit.errors import InputTypeError

INK, MUTED, FAINT = "#222222", "#5f6368", "#e4e6e8"
FONT_SIZE = 9

Key: TypeAlias = tuple[Artist, str]
"""One line of a legend."""

_BLANK, _OURS = "blank", "sized"  # the label of Axes that we made, before and after a plot sizes them
_LONGEST_NAME = 28
_WIDE_COVERAGE = (  # for scripts that matplotlib's own font lacks
    "Noto Sans CJK JP",
    "Noto Sans CJK SC",
    "Hiragino Sans",
    "Arial Unicode MS",
    "Microsoft YaHei",
    "Malgun Gothic",
    "Nirmala UI",
)


def axes(ax: Axes | None, width: float = 7.0, height: float = 4.2) -> Axes:
    """The caller's Axes, or new ones on a figure of that many inches."""
    if ax is None:
        from matplotlib import pyplot

        ax = blank(pyplot.figure)
    elif not isinstance(ax, Axes):
        raise InputTypeError(f"ax must be one matplotlib Axes, not {type(ax).__name__}")
    if isinstance(figure := ax.figure, Figure):
        if ax.get_label() == _BLANK:
            figure.set_size_inches(width, height)
            ax.set_label(_OURS)
        elif _unarranged(figure):
            figure.set_layout_engine("tight")  # or the legend beside the Axes would be cut off
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[:].set_color(MUTED)
    ax.tick_params(which="both", labelsize=FONT_SIZE, color=MUTED)
    return ax


def blank(make: Callable[..., Figure] = Figure) -> Axes:
    """Axes on a new figure, which the plot drawn on them will size. By default pyplot does not know of it."""
    spacing = ConstrainedLayoutEngine(w_pad=0.1, h_pad=0.1)
    return make(dpi=max(150, mpl.rcParams["figure.dpi"]), layout=spacing).add_subplot(label=_BLANK)


def _unarranged(figure: Figure) -> bool:
    """Whether the figure is a plain grid whose spacing nobody has chosen."""
    return (
        figure.get_layout_engine() is None
        and vars(figure.subplotpars) == vars(SubplotParams())
        and all(ax.get_subplotspec() for ax in figure.axes)
    )


def as_map(ax: Axes) -> None:
    """Hide the scales, which mean nothing in a layout, and keep circles round."""
    shared = ax.get_shared_x_axes().joined(ax, ax) or ax.get_shared_y_axes().joined(ax, ax)
    ax.set_aspect("equal", adjustable="box" if shared else "datalim")
    ax.set(xticks=[], yticks=[], frame_on=False)
    if not shared:
        ax.add_artist(_Refit()).set_in_layout(False)


class _Refit(Artist):
    """Fits a map to its Axes at their final size, since each trial size only widens its limits."""

    zorder = -2  # before all else is drawn

    def draw(self, renderer: RendererBase) -> None:
        assert isinstance(self.axes, Axes)
        if self.axes.get_autoscale_on():
            self.axes.autoscale_view()
            self.axes.apply_aspect()


def grid(ax: Axes, axis: Any = "y") -> None:
    ax.grid(axis=axis, color=FAINT, linewidth=0.6)
    ax.set_axisbelow(True)


def short_label(label: object) -> str:
    """A label on one line, cut in the middle if it is long."""
    text = "".join(letter if letter.isprintable() else " " for letter in str(label))
    half = _LONGEST_NAME // 2
    return text if len(text) <= _LONGEST_NAME else f"{text[:half]}…{text[1 - half :]}"


def number(value: float) -> str:
    """Three significant digits, or all those before the point if they are not too many."""
    return "n/a" if value != value else f"{value:,.0f}" if 100 <= abs(value) < 1e10 else f"{value:.3g}"


def literal(**more: Any) -> dict[str, Any]:
    """Text properties under which `$x$` is three characters."""
    families = [*mpl.rcParams["font.family"], *_installed(_WIDE_COVERAGE)]
    return {"parse_math": False, "usetex": False, "fontfamily": families, "fontsize": FONT_SIZE} | more


@functools.cache
def _installed(families: tuple[str, ...]) -> list[str]:
    return [family for family in families if family in fontManager.get_font_names()]


def dot(color: str, marker: str = "o", size: float = 7, edge: str = "none") -> Line2D:
    """A marker for a legend."""
    return Line2D([], [], linestyle="", marker=marker, markersize=size, mfc=color, mec=edge, mew=1.3)


def legend(ax: Axes, keys: Sequence[Key], title: str | None = None) -> None:
    """A legend beside the Axes, where it hides nothing."""
    if not keys:
        return
    lines = 1 + len(keys)
    room = max(6.0, ax.bbox.height / ax.figure.dpi * 72 / (1.4 * FONT_SIZE))
    size = FONT_SIZE * float(np.clip(room / lines, 0.75, 1))  # smaller type before a second column
    box = ax.legend(
        [handle for handle, _ in keys],
        [" "] * len(keys),  # matplotlib drops a label that starts with an underscore
        title=title,
        loc="upper left",
        bbox_to_anchor=(1.01, 1),
        ncols=int(np.ceil(0.74 * lines / room)),
        alignment="left",
        frameon=False,
        borderaxespad=0,
        labelspacing=0.4,
        handletextpad=0.5,
        markerscale=size / FONT_SIZE,
        fontsize=size,
    )
    box.get_title().update(literal(fontweight="bold"))
    for text, (_, label) in zip(box.get_texts(), keys, strict=True):
        text.update(literal(text=label, fontsize=size))
    if ax.get_label() == _OURS:  # widen the figure, so that a wide legend does not squeeze the picture
        figure = ax.figure.figure
        figure.set_figwidth(figure.get_figwidth() + max(0, box.get_window_extent().width / figure.dpi - 1.8))


def label_axes(ax: Axes, x: str, y: str, notes: Iterable[str] = ()) -> None:
    """Name the axes, and put any notes below as a caption."""
    ax.set_xlabel(x, **literal())
    ax.set_ylabel(y, **literal())
    if caption := " ".join(filter(None, notes)):
        style = literal(fontsize=FONT_SIZE - 1, va="top", color=MUTED, gid="caption", clip_on=False)
        below = ("axes fraction", ax.xaxis.label)
        ax.add_artist(_Caption(caption, (0, 0), (0, -5 if x else 0), below, "offset points", **style))


class _Caption(Annotation):
    """Text that wraps anew when its figure is resized."""

    def get_text(self) -> str:
        assert isinstance(self.axes, Axes)
        return textwrap.fill(
            super().get_text(), max(30, int(panel_width(self.axes) / 5.4)), break_on_hyphens=False
        )


def panel_width(ax: Axes) -> float:
    """In points, the part of the figure that the Axes share with their labels and legend."""
    cell = ax.get_subplotspec()
    share = len(cell.colspan) / cell.get_gridspec().ncols if cell else ax.get_position().width
    return share * ax.figure.bbox.width / ax.figure.dpi * 72


def nothing(ax: Axes, message: str) -> None:
    """Say why a plot is empty."""
    ax.set(xticks=[], yticks=[])
    ax.text(0.5, 0.5, message, transform=ax.transAxes, ha="center", color=MUTED, **literal())
