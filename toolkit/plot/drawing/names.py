"""Names beside points, placed so that none covers another."""

from collections.abc import Sequence

import numpy as np
from matplotlib import patheffects
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.text import Annotation

from toolkit._util.arrays import Flags, Floats
from toolkit.plot.drawing.canvas import FONT_SIZE, INK, MUTED, literal
from toolkit.plot.drawing.placing import Label, Page

_SMALLER = {"bold": 0, "plain": 1, "tag": 1, "optional": 2}
_TAG = {"boxstyle": "round,pad=0.2,rounding_size=0.5", "fc": "white", "ec": MUTED, "lw": 0.6}
_NEAR_MIDDLE = np.array([[0, 0], [0, 0.5], [0, -0.5], [0.5, 0], [-0.5, 0]])  # in radii
_MOST_OBSTACLES = 1500


class Names(Artist):
    """Moves its names each time the figure is drawn, since only then is the scale known.

    Names added first get the best places. One that finds no room is hidden.
    """

    zorder = -1  # before the names themselves are drawn

    def __init__(
        self, ax: Axes, obstacles: Floats, radii: Floats | float = 0, keep_clear: Sequence[Artist] = ()
    ) -> None:
        super().__init__()
        every = 1 + len(obstacles) // _MOST_OBSTACLES
        self._ax, self._keep_clear = ax, keep_clear
        self._obstacles = np.column_stack([obstacles, np.broadcast_to(radii, len(obstacles))])[::every]
        self._names: list[tuple[Annotation, float, str | None, str]] = []
        self.set_in_layout(False)
        ax.add_artist(self)

    def add(
        self,
        names: Sequence[str],
        points: Floats,
        radii: Floats | float = 0,
        *,
        kind: str = "plain",
        fills: Floats | None = None,
    ) -> None:
        """Name marks whose radii are in data units. Given their colours, a name goes inside if it fits.

        The kind is "bold"; "plain"; "optional", a small name that is shown only if it has a good place; or
        "tag", a boxed name for a disc of many marks.
        """
        inks = [None] * len(names) if fills is None else np.where(is_dark(fills), "white", INK).tolist()
        for name, point, radius, ink in zip(
            names, points, np.broadcast_to(radii, len(names)), inks, strict=True
        ):
            text = self._ax.annotate(
                name,
                point,
                (0, 0),
                textcoords="offset points",
                ha="center",
                va="center",
                zorder=10,
                fontweight="bold" if kind == "bold" else "normal",
                arrowprops={"arrowstyle": "-", "color": INK, "linewidth": 0.6, "shrinkA": 0},
                bbox=_TAG if kind == "tag" else None,
                in_layout=False,
                **literal(fontsize=FONT_SIZE - _SMALLER[kind]),
            )
            self._names.append((text, float(radius), ink, kind))

    def draw(self, renderer: RendererBase) -> None:
        if not self._names:
            return
        per_point = self._ax.figure.dpi / 72

        def on_page(xy: Floats) -> Floats:
            return np.asarray(self._ax.transData.transform(xy) / per_point)

        scale = abs(np.diff(on_page(np.array([[0.0, 0], [1, 0]]))[:, 0]).item())
        anchors = on_page(np.array([text.xy for text, *_ in self._names]))
        rims = np.maximum([radius * scale for _, radius, *_ in self._names], 4)
        frame, clear = self._ax.bbox.get_points() / per_point, [*self._keep_clear]
        legend = self._ax.get_legend()
        if legend and not self._ax.get_frame_on():  # a map has no edge, so names may go below its legend
            right = min(legend.get_window_extent(renderer).x1, self._ax.figure.bbox.x1)
            frame[1, 0] = max(frame[1, 0], right / per_point)
            clear.append(legend)
        boxes = [artist.get_window_extent(renderer).get_points() / per_point for artist in clear]
        page = Page(
            frame,
            np.column_stack([on_page(self._obstacles[:, :2]), (self._obstacles[:, 2] * scale).clip(1.5)]),
            np.column_stack([anchors, rims])[[kind != "tag" for *_, kind in self._names]],
            np.array([[*(low + high) / 2, *(high - low) / 2] for low, high in boxes]).reshape(-1, 4),
        )
        two_points = np.asarray(renderer.points_to_pixels(2)).item()
        labels = []
        for (text, _, ink, kind), anchor, rim in zip(self._names, anchors, rims, strict=True):
            width, *_ = renderer.get_text_width_height_descent(
                text.get_text(), text.get_fontproperties(), False
            )
            half = np.array([width / two_points + 1.5, 0.6 * float(text.get_fontsize())])
            fits = np.hypot(half[0] - 1.5, 0.6 * half[1]) <= rim - {"bold": 3, "tag": 5}.get(kind, 0.5)
            inside = _NEAR_MIDDLE[: int(fits) * (len(_NEAR_MIDDLE) if kind == "tag" else bool(ink))] * rim
            labels.append(
                Label(anchor, rim, half + (kind == "tag"), inside, kind == "optional", kind == "tag")
            )
        spots = page.arrange(labels)
        for i, (text, _, ink, _) in enumerate(self._names):
            text.set_visible(i in spots)
            if spot := spots.get(i):
                offset, lined = spot.centre - anchors[i], (spot.start != spot.end).any()
                _move(text, offset, None if offset.any() else ink, rims[i] if lined else None)


def is_dark(colors: Floats) -> Flags:
    """Whether white text reads better than black on each of these RGBA colours."""
    return np.asarray(colors[..., :3] @ [0.299, 0.587, 0.114] < 0.55)


def _move(text: Annotation, offset: Floats, ink: str | None, line_from: float | None) -> None:
    text.xyann = (offset[0], offset[1])
    text.set_color(ink or INK)
    text.set_path_effects([] if ink else [patheffects.withStroke(linewidth=2.5, foreground="white")])
    assert text.arrow_patch is not None
    text.arrow_patch.set_visible(line_from is not None)
    text.arrow_patch.shrinkB = line_from or 0
