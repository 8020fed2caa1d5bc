"""Pictures of comparisons between partitions."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.ticker import MaxNLocator, NullLocator

from toolkit._util.arrays import Floats
from toolkit._util.checks import check_choice
from toolkit._util.wording import counted
from toolkit.compare.detectors import Comparison
from toolkit.errors import InputError
from toolkit.plot.drawing import canvas, charts
from toolkit.plot.drawing.colors import GREY, PALETTE, series
from toolkit.robustness.significance import ModularityTest
from toolkit.robustness.sweep import ResolutionSweep

_AGREEMENT = {
    "ami": "Adjusted mutual information",
    "nmi": "Normalized mutual information",
    "ari": "Adjusted Rand index",
    "vi": "Variation of information (nats)",
}
_HEADLINE = {
    "modularity": "Modularity",
    "size_gini_complement": "Size Gini\ncomplement",
    "edge_gini_complement_inter": "Edge Gini\ncomplement",
    "stability": "Stability",
    "truth_ami": "AMI with truth",
}
_MOST_TICKS = 17


def agreement(comparison: Comparison, measure: str = "ami", ax: Axes | None = None) -> Axes:
    """How far each pair of detectors agrees, and each with the truth, by "ami", "nmi", "ari" or "vi".

    Examples:
        >>> import toolkit as tk
        >>> c = tk.compare_detectors(tk.datasets.karate(), runs=2, truth="club")
        >>> [name.get_text() for name in tk.plot.agreement(c).get_yticklabels()]
        ['leiden', 'clpa', 'truth']
    """
    charts.check_result(comparison, Comparison, "compare_detectors")
    check_choice("measure", measure, _AGREEMENT)
    names = list(comparison.partitions) + ([] if comparison.truth is None else ["truth"])
    labels = list(map(canvas.short_label, names))
    side = float(np.clip(2.4 + 0.4 * len(names), 3.4, 8)) + charts.room_for(labels)
    ax = canvas.axes(ax, side + 1, side)
    cells = np.full((len(names), len(names)), np.nan)
    for first, second, value in comparison.agreement[["first", "second", measure]].itertuples(index=False):
        i, j = names.index(first), names.index(second)
        cells[i, j] = cells[j, i] = value
    if len(names) > 1:
        norm = Normalize(0, np.nanmax(cells, initial=0.1) if measure == "vi" else 1)
        charts.matrix(ax, cells, labels, norm, _AGREEMENT[measure], "{:.2f}".format)
    else:
        canvas.nothing(ax, "Agreement needs two partitions.")
    canvas.label_axes(ax, "Partition", "Partition")
    return ax


def metrics(comparison: Comparison, columns: Sequence[str] | None = None, ax: Axes | None = None) -> Axes:
    """Detectors' metrics side by side, each the mean of its runs.

    Args:
        comparison: What `compare_detectors` returned.
        columns: Columns of its `summary`. By default modularity, the size and edge Gini complements,
            stability, and AMI with the truth if there is one.
        ax: Where to draw.

    Examples:
        >>> import toolkit as tk
        >>> c = tk.compare_detectors(tk.datasets.karate(), ["clpa", "club"])
        >>> tk.plot.metrics(c, ["modularity", "weak_ties"]).get_legend().get_texts()[1].get_text()
        'club (2)'
    """
    charts.check_result(comparison, Comparison, "compare_detectors")
    numbers = comparison.summary.select_dtypes("number")
    if columns is None:
        columns = [name for name in _HEADLINE if name in numbers]
    elif not (columns := [columns] if isinstance(columns, str) else list(columns)):
        raise InputError("columns is empty; name at least one, such as 'modularity'")
    for column in columns:
        check_choice("column", column, list(numbers.columns))
    table = numbers[columns].rename(columns=lambda c: _HEADLINE.get(c, c.replace("_", " ").capitalize()))
    table.index = [
        f"{canvas.short_label(name)} ({'failed' if np.isnan(k) else canvas.number(k)})"
        for name, k in numbers["n_communities"].items()
    ]
    return charts.grouped_bars(ax, table, "Detector (communities)")


def resolution_sweep(sweep: ResolutionSweep, ax: Axes | None = None) -> Axes:
    """Modularity and agreement at each resolution, with the number of communities along the top.

    Examples:
        >>> import toolkit as tk
        >>> sweep = tk.resolution_sweep(tk.datasets.karate(), [0.5, 1, 2], runs=2)
        >>> tk.plot.resolution_sweep(sweep).get_xscale()
        'log'
    """
    charts.check_result(sweep, ResolutionSweep, "resolution_sweep")
    ax, table = canvas.axes(ax, 7.8, 3.8), sweep.table
    lines = {
        "modularity": "Modularity",
        "stability": "AMI between runs",
        "ami_previous": "AMI with the step before",
        "truth_ami": "AMI with truth",
    }
    x = table.index.to_numpy()
    keys: list[canvas.Key] = [
        (ax.plot(x, table[column], markersize=4, linewidth=1.4, **series(i))[0], name)
        for i, (column, name) in enumerate(lines.items())
        if column in table and table[column].notna().any()
    ]
    logarithmic = x[0] > 0 and np.ptp(np.diff(x), axis=0) > 1e-9 if len(x) > 2 else False
    ax.set_xscale("log" if logarithmic else "linear")
    ticks = _spaced(np.log(x) if logarithmic else x)
    ax.set_xticks(x[ticks], [f"{value:.3g}" for value in x[ticks]], fontsize=canvas.FONT_SIZE - 1)
    top = ax.secondary_xaxis("top")
    top.set_xticks(x[ticks], [f"{k:,.0f}" for k in table["n_communities"].iloc[ticks]])
    top.set_xlabel("Communities", fontsize=canvas.FONT_SIZE)
    top.tick_params(labelsize=canvas.FONT_SIZE - 1, length=0)
    top.spines[:].set_visible(False)
    for axis in (ax.xaxis, top.xaxis):
        axis.set_minor_locator(NullLocator())
    ax.set_ylim(min(-0.03, ax.get_ylim()[0]), 1.04)
    canvas.grid(ax, "both")
    canvas.legend(ax, keys, canvas.short_label(sweep.detector))
    canvas.label_axes(ax, "Resolution", "Score")
    return ax


def _spaced(places: Floats) -> list[int]:
    """The positions of rising places that are far enough apart to be labelled."""
    kept = [0]
    for i, place in enumerate(places):
        if place - places[kept[-1]] > (places[-1] - places[0]) / _MOST_TICKS:
            kept.append(i)
    return kept


def modularity_test(test: ModularityTest, ax: Axes | None = None) -> Axes:
    """The observed modularity against that of rewired graphs with the same degrees.

    Examples:
        >>> import toolkit as tk
        >>> tk.plot.modularity_test(tk.modularity_test(tk.datasets.karate(), rewirings=10)).get_xlabel()
        'Modularity'
    """
    charts.check_result(test, ModularityTest, "modularity_test")
    ax = canvas.axes(ax, 6.4, 3.2)
    if np.isnan(test.observed):
        canvas.nothing(ax, "Modularity is undefined without links.")
    else:
        low, high = min(test.null.min(), test.observed), max(test.null.max(), test.observed)
        counts, edges = np.histogram(test.null, 40, (low - 0.005, high + 0.005))
        bars = ax.stairs(counts, edges, fill=True, color=GREY)
        line = ax.axvline(test.observed, color=PALETTE[0], linewidth=2)
        ax.yaxis.set_major_locator(MaxNLocator(integer=True))
        keys = [(line, f"Observed: {test.observed:.3f}"), (bars, counted(len(test.null), "rewiring"))]
        canvas.legend(ax, keys, f"z = {test.z_score:.1f}, p = {test.p_value:.2g}")
    canvas.label_axes(ax, "Modularity", "Rewired graphs")
    return ax
