"""How links fall among communities: the table of pairs, and the Lorenz curves behind the Gini metrics."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize
from matplotlib.ticker import PercentFormatter

from toolkit._util.arrays import Floats, Ints
from toolkit._util.checks import check_integer
from toolkit._util.wording import counted
from toolkit.metrics import formulas
from toolkit.plot.drawing import canvas, charts
from toolkit.plot.drawing.colors import PALETTE, isolates, largest_first
from toolkit.plot.layouts import partitioned
from toolkit.protocol import GraphLike, PartitionLike
from toolkit.structure.mixing import mixing_of

_MOST_POINTS = 2000


def heatmap(
    g: GraphLike, p: PartitionLike = None, ax: Axes | None = None, *, most: int = 30, seed: int = 0
) -> Axes:
    """The links within and between the `most` largest communities.

    A pair with no link is blank, and a wide range gets a logarithmic scale. Arcs run from row to column.

    Examples:
        >>> import toolkit as tk
        >>> [text.get_text() for text in tk.plot.heatmap(tk.datasets.karate(), "club").texts]
        ['35', '11', '11', '32']
    """
    check_integer("most", most, low=1, high=200)
    g, p = partitioned(g, p, seed)
    tally, order, isolated = mixing_of(g, p).links, largest_first(p.sizes), isolates(g, p)
    kept = order[~isolated[order]][:most]
    ax = canvas.axes(ax, *((6.2, 5.2) if len(kept) > 6 else (4.8, 3.8)))
    between = tally.between.among(kept)
    cells = np.diag(tally.within()[kept])
    cells[between.sources, between.targets] = between.weights
    if not g.directed:
        cells[between.targets, between.sources] = between.weights
    if cells.any():
        low, high = cells[cells > 0].min(), cells.max()
        norm = LogNorm(low, high) if high > 20 * low else Normalize(0, high)
        names = [canvas.short_label(name) for name in p.names[kept]]
        meaning = "Total weight" if g.weighted else "Links"
        charts.matrix(ax, np.where(cells > 0, cells, np.nan), names, norm, meaning, canvas.number)
    else:
        canvas.nothing(ax, "No link joins two nodes.")
    cut = f"The {most} largest of {p.n_communities:,} communities." * bool((~isolated).sum() > most)
    alone = f"Not shown: {counted(int(isolated.sum()), 'isolate')}." * bool(isolated.any())
    labels = ("To community", "From community") if g.directed else ("Community", "Community")
    canvas.label_axes(ax, *labels, [cut, alone])
    return ax


def lorenz(g: GraphLike, p: PartitionLike = None, ax: Axes | None = None, *, seed: int = 0) -> Axes:
    """How unevenly nodes and links are spread over communities, with each curve's Gini complement.

    The curves are those of `size_gini_complement`, of `degree_gini_complement` in both variants, and
    of `edge_gini_complement`. The further a curve sags below the diagonal, the lower its metric.

    Examples:
        >>> import toolkit as tk
        >>> tk.plot.lorenz(tk.datasets.karate(), "club").get_legend().get_texts()[0].get_text()
        'Size: 1.00'
    """
    mixing = mixing_of(*partitioned(g, p, seed))
    ax = canvas.axes(ax, 6.6, 3.9)
    k = len(mixing.sizes)
    curves: dict[str, tuple[Floats | Ints, int, float]] = {
        "Size": (mixing.sizes, k, formulas.size_gini_complement(mixing)),
        **{
            name: (mixing.degrees(variant, "und"), k, formulas.degree_gini_complement(mixing, variant))
            for name, variant in (("Degree, all links", "complete"), ("Degree, weak ties", "inter"))
        },
        "Weak ties per pair": (*formulas.edge_cells(mixing, "inter"), formulas.edge_gini_complement(mixing)),
    }
    keys: list[canvas.Key] = []
    for color, dashes, (name, (values, count, metric)) in zip(
        PALETTE, ("-", "--", "-.", ":"), curves.items(), strict=False
    ):
        (line,) = ax.plot(*_lorenz_curve(values, count), color=color, linestyle=dashes, linewidth=1.8)
        keys.append((line, f"{name}: {'undefined' if np.isnan(metric) else format(metric, '.2f')}"))
    (diagonal,) = ax.plot([0, 1], [0, 1], color=canvas.MUTED, linewidth=0.7, zorder=1)
    ax.margins(0.01)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    canvas.legend(ax, [*keys, (diagonal, "Perfectly even")], "Gini complement")
    canvas.label_axes(ax, "Share of communities or pairs, smallest first", "Share of the total")
    return ax


def _lorenz_curve(values: Floats | Ints, count: int) -> tuple[Floats, Floats]:
    """The curve of `count` values, of which those not given are 0. It is empty if all are."""
    if not values.any():
        return np.empty(0), np.empty(0)
    held = np.r_[0, np.sort(values).cumsum()] / values.sum()
    at = np.linspace(0, len(values), min(len(held), _MOST_POINTS)).round().astype(np.int64)
    return np.r_[0, (count - len(values) + at) / count], np.r_[0, held[at]]
