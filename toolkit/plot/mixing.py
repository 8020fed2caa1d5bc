"""How links fall among communities: the table of pairs, and the Lorenz curves behind the Gini metrics."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize
from matplotlib.ticker import PercentFormatter

from toolkit._util.arrays import Floats, Ints
from toolkit._util.checks import check_choice, check_integer
from toolkit._util.wording import counted
from toolkit.core.partition import Partition
from toolkit.metrics import formulas
from toolkit.metrics.groups import mixing_matrix
from toolkit.plot.drawing import canvas, charts
from toolkit.plot.drawing.colors import PALETTE
from toolkit.plot.drawing.groups import Groups, partitioned
from toolkit.protocol import GraphLike, PartitionLike
from toolkit.structure.mixing import mixing_of

_MOST_POINTS = 2000


def heatmap(
    g: GraphLike,
    p: PartitionLike = None,
    ax: Axes | None = None,
    *,
    values: str = "links",
    most: int = 30,
    seed: int = 0,
) -> Axes:
    """`mixing_matrix` for the `most` largest communities. Arcs run from row to column.

    The `values` are the "links" within and between communities, those "expected" from their degrees, or
    the "ratio" of observed over expected, in which a large community does not stand out for its size.
    A pair with no link is blank, or 0 as a ratio. A wide range gets a logarithmic scale.

    Examples:
        >>> import toolkit as tk
        >>> [text.get_text() for text in tk.plot.heatmap(tk.datasets.karate(), "club").texts]
        ['35', '11', '11', '32']
    """
    check_integer("most", most, low=1, high=200)
    check_choice("values", values, ("links", "expected", "ratio"))
    g, p, ungrouped = partitioned(g, p, seed)
    groups = Groups.of(g, p)
    order = groups.largest_first()
    kept = order[:most]
    ranks = np.full(groups.none, len(kept))  # the rest are one group, which keeps what is expected of these
    ranks[kept] = np.arange(len(kept))
    table = mixing_matrix(g, Partition.of(g.nodes, ranks[p.codes]), values)
    cells, names = table.to_numpy(np.float64)[: len(kept), : len(kept)], [*map(groups.name, kept)]
    (width, height), room = (6.2, 5.2) if len(kept) > 5 else (4.8, 3.8), charts.room_for(names)
    ax = canvas.axes(ax, width + room, height + room)
    notes, unit = [ungrouped], "total weight" if g.weighted else "links"
    if not len(positive := cells[cells > 0]):
        canvas.nothing(ax, "No link joins two nodes.")
    elif values == "ratio":
        reach = float(np.clip(max(positive.max(), 1 / positive.min()), 2, 32))
        norm = LogNorm(1 / reach, reach, clip=True)
        charts.matrix(
            ax, cells, names, norm, f"Observed over expected {unit}", _written_ratio, diverging=True
        )
        notes.append(
            f"At 1, a pair has what its {'strengths' if g.weighted else 'degrees'} alone would give."
        )
    else:
        low, high = positive.min(), positive.max()
        scale = LogNorm(low, high) if high > 20 * low else Normalize(0, high)
        meaning = unit.capitalize() if values == "links" else f"Expected {unit}"
        charts.matrix(ax, np.where(cells > 0, cells, np.nan), names, scale, meaning, canvas.number)
    if len(order) > most:
        notes.append(f"The {most} largest of {p.n_communities:,} communities.")
    if groups.alone.any():
        notes.append(f"Not shown: {counted(int(groups.alone.sum()), 'isolate')}.")
    ends = [f"{end} {groups.title.lower()}" for end in ("To", "From")] if g.directed else [groups.title] * 2
    canvas.label_axes(ax, ends[0], ends[1], notes)
    return ax


def _written_ratio(value: float) -> str:
    return f"{value:.2f}" if 0 < value < 10 else f"{value:,.0f}"


def lorenz(g: GraphLike, p: PartitionLike = None, ax: Axes | None = None, *, seed: int = 0) -> Axes:
    """How unevenly nodes and links are spread over communities, with each curve's Gini complement.

    The curves are those of `size_gini_complement`, of `degree_gini_complement` in both variants, and
    of `edge_gini_complement`. The further a curve sags below the diagonal, the lower its metric.

    Examples:
        >>> import toolkit as tk
        >>> tk.plot.lorenz(tk.datasets.karate(), "club").get_legend().get_texts()[0].get_text()
        'Size: 1.00'
    """
    g, p, ungrouped = partitioned(g, p, seed)
    mixing = mixing_of(g, p)
    degree, pairs = ("Strength", "Weight between a pair") if g.weighted else ("Degree", "Weak ties per pair")
    ax = canvas.axes(ax, 6.6, 3.9)
    k = len(mixing.sizes)
    curves: dict[str, tuple[Floats | Ints, int, float]] = {
        "Size": (mixing.sizes, k, formulas.size_gini_complement(mixing)),
        **{
            name: (mixing.degrees(variant, "und"), k, formulas.degree_gini_complement(mixing, variant))
            for name, variant in ((f"{degree}, all links", "complete"), (f"{degree}, weak ties", "inter"))
        },
        pairs: (*formulas.edge_cells(mixing, "inter"), formulas.edge_gini_complement(mixing)),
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
    canvas.label_axes(ax, "Share of communities or pairs, smallest first", "Share of the total", [ungrouped])
    return ax


def _lorenz_curve(values: Floats | Ints, count: int) -> tuple[Floats, Floats]:
    """The curve of `count` values, of which those not given are 0. It is empty if all are."""
    if not values.any():
        return np.empty(0), np.empty(0)
    held = np.r_[0, np.sort(values).cumsum()] / values.sum()
    at = np.linspace(0, len(values), min(len(held), _MOST_POINTS)).round().astype(np.int64)
    return np.r_[0, (count - len(values) + at) / count], np.r_[0, held[at]]
