"""Nodes, links and highlights as artists. Sizes are in data units, so they scale with the Axes."""

import difflib
import functools
from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import AffineDeltaTransform

from toolkit._util.arrays import Floats, Ints
from toolkit._util.wording import counted, some
from toolkit.core.graph import Graph
from toolkit.core.labels import label_index
from toolkit.core.links import Links
from toolkit.errors import InputError, InputTypeError
from toolkit.plot.drawing.canvas import INK, Key, dot, short_label
from toolkit.plot.drawing.colors import SHAPES

MOST_NAMED = 20
RASTER_FROM = 5000
"""Marks from which a layer is a bitmap even in PDF and SVG, to keep the file small."""

_TOP = 10
_MOST_SEARCHED = 50_000  # labels, for one that is spelled nearly the same


class Highlight(NamedTuple):
    """The numbers of the nodes to mark, best first, and what the legend calls them."""

    nodes: Ints
    meaning: str

    @classmethod
    def of(cls, g: Graph, x: Any) -> "Highlight":
        if x is None:
            return cls(np.empty(0, np.int32), "")
        if isinstance(x, pd.Series) and x.dtype == bool:
            x = x.index[x]
        if isinstance(x, pd.DataFrame) or (isinstance(x, pd.Series) and x.index.name == "node"):
            labels = x["node"] if isinstance(x, pd.DataFrame) and "node" in x else x.index
            if len(x) > max(_TOP, g.n_nodes / 2):  # a ranking of everyone
                return cls(numbers_of(g, labels[:_TOP]), f"Top {_TOP} brokers")
            return cls(numbers_of(g, labels), "Broker")
        is_one = isinstance(x, str) or not isinstance(x, Iterable) or (_is_hashable(x) and x in g.nodes)
        numbers = numbers_of(g, [x] if is_one else x)
        return cls(np.sort(numbers) if isinstance(x, set | frozenset) else numbers, "Highlighted")

    @property
    def named(self) -> Ints:
        return self.nodes[:MOST_NAMED]

    @property
    def keys(self) -> list[Key]:
        return [(dot("none", size=8, edge=INK), self.meaning)] if len(self.nodes) else []

    def margin(self, g: Graph) -> float:
        """The share of a picture to leave free on each side, which grows with the names."""
        return float(np.interp(sum(map(len, names_of(g, self.named))), [60, 160], [0.05, 0.1]))

    def note(self, done: str = "named") -> str:
        cut = len(self.nodes) > MOST_NAMED
        return f"The first {MOST_NAMED} of {len(self.nodes):,} highlighted nodes are {done}." if cut else ""


def _is_hashable(x: object) -> bool:
    return isinstance(x, tuple | frozenset) and pd.api.types.is_hashable(x)


def numbers_of(g: Graph, labels: Iterable[Hashable]) -> Ints:
    """The numbers of some nodes, each once."""
    try:
        wanted = label_index(labels).unique()
        at = g.nodes.get_indexer(wanted)
    except TypeError as error:
        raise InputTypeError(f"nodes are named by their labels, which are hashable: {error}") from None
    if (at < 0).any():
        missing = wanted[at < 0]
        raise InputError(f"the graph has no node {some(missing)}; {_hint(g, str(missing[0]))}")
    return g.numbers[at]


def _hint(g: Graph, text: str) -> str:
    labels = {str(label): label for label in g.nodes}
    if text in labels:
        return f"did you mean the {type(labels[text]).__name__} {labels[text]!r}?"
    words = [word for word, label in labels.items() if isinstance(label, str)]
    near = difflib.get_close_matches(text, words[:_MOST_SEARCHED], n=1)
    return f"did you mean {near[0]!r}?" if near else f"its labels look like {some(g.nodes, most=3)}"


def size_of(g: Graph) -> str:
    return f"{counted(g.n_nodes, 'node')}, {counted(g.n_edges, 'link')}"


def names_of(g: Graph, numbers: Ints) -> list[str]:
    return [short_label(label) for label in g.nodes.take(g.positions[numbers])]


@functools.cache
def _outline(shape: int) -> Path:
    """A marker with about the area of the unit circle."""
    marker = MarkerStyle(SHAPES[shape])
    path = marker.get_path().transformed(marker.get_transform())
    x, y = np.asarray(path.to_polygons()[0]).T
    area = np.pi / 4 if shape == 0 else 1.1 * abs(np.dot(x[:-1], y[1:]) - np.dot(x[1:], y[:-1])) / 2
    return Path(np.asarray(path.vertices) * np.sqrt(np.pi / area), path.codes)


def draw_nodes(ax: Axes, points: Floats, radii: Floats, shapes: Ints | int = 0, **style: Any) -> None:
    _draw_outlines(
        ax, points, radii, [*map(_outline, np.broadcast_to(shapes, len(points)).tolist())], **style
    )


def draw_pies(ax: Axes, points: Floats, radii: Floats, owners: Ints, colors: Floats, edge: float) -> None:
    """Cut some nodes into equal slices, one for each time that they are among the sorted `owners`."""
    nodes, firsts, counts = np.unique(owners, return_index=True, return_counts=True)
    turns, angles = np.arange(len(owners)) - firsts.repeat(counts), 360 / counts.repeat(counts)
    slices = [
        Path.wedge(90 + i * angle, 90 + (i + 1) * angle) for i, angle in zip(turns, angles, strict=True)
    ]
    _draw_outlines(ax, points[owners], radii[owners], slices, facecolors=colors, linewidths=0, gid="slices")
    draw_nodes(
        ax, points[nodes], radii[nodes], facecolors="none", edgecolors=INK, linewidths=edge, gid="shared"
    )


def _draw_outlines(ax: Axes, points: Floats, radii: Floats, outlines: list[Path], **style: Any) -> None:
    marks = PathCollection(
        [Path(path.vertices * radius, path.codes) for path, radius in zip(outlines, radii, strict=True)],
        offsets=points,
        offset_transform=ax.transData,
        transform=AffineDeltaTransform(ax.transData),  # type: ignore[arg-type]
    )
    marks.set(edgecolors="white", linewidths=0.6, zorder=3, rasterized=len(points) > RASTER_FROM)
    marks.set(**style)
    ax.add_collection(marks, autolim=False)
    ax.update_datalim(np.vstack([points - radii[:, None], points + radii[:, None]]))
    ax.autoscale_view()


def draw_rings(ax: Axes, points: Floats, radii: Floats) -> None:
    """Ring the highlighted nodes, in black on white so that they show on any colour."""
    for color, width in (("white", 3.0), (INK, 1.4)):
        draw_nodes(
            ax, points, radii, facecolors="none", edgecolors=color, linewidths=width, zorder=5, gid="rings"
        )


def draw_links(ax: Axes, points: Floats, links: Links, colors: Any, widths: Any, gid: str = "links") -> None:
    lines = np.stack([points[links.sources], points[links.targets]], axis=1)
    style = {"colors": colors, "linewidths": widths, "zorder": 1, "rasterized": len(links) > RASTER_FROM}
    ax.add_collection(LineCollection(list(lines), gid=gid, **style), autolim=False)


def draw_arrowheads(ax: Axes, points: Floats, radii: Floats, links: Links, size: float, colors: Any) -> None:
    """A head where each arc meets its target's rim."""
    along = points[links.targets] - points[links.sources]
    along /= np.hypot(*along.T).clip(1e-12)[:, None]
    tips, across = points[links.targets] - along * radii[links.targets, None], along[:, ::-1] * [0.32, -0.32]
    heads = np.stack([tips, tips - size * (along + across), tips - size * (along - across)], axis=1)
    ax.add_collection(PolyCollection(list(heads), facecolors=colors, zorder=2, gid="arrows"), autolim=False)


def relative_widths(links: Links) -> Floats:
    """1 for a link of average weight, growing with the root of the weight, and within readable bounds."""
    if links.weights is None or not len(links):
        return np.ones(len(links))
    return np.asarray(np.sqrt(links.weights / links.weights.mean()).clip(0.35, 4))
