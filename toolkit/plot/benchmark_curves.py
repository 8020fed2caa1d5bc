"""How well detectors recover planted communities as these blur."""

import pandas as pd
from matplotlib.axes import Axes

from toolkit._util.checks import check_choice
from toolkit._util.wording import counted
from toolkit.plot.drawing import canvas, charts
from toolkit.plot.drawing.colors import series

_MEASURES = {
    "ami": "AMI with the planted communities",
    "nmi": "NMI with the planted communities",
    "ari": "Adjusted Rand index with the planted communities",
    "vi": "Variation of information (nats)",
    "n_communities": "Communities found",
    "modularity": "Modularity",
    "seconds": "Seconds",
}


def benchmark(table: pd.DataFrame, measure: str = "ami", ax: Axes | None = None) -> Axes:
    """A curve for each detector: its mean score at each mixing, in a band of one standard deviation.

    Args:
        table: What `tk.benchmark` returned.
        measure: "ami", "nmi", "ari", "vi", "n_communities", "modularity" or "seconds". AMI is 0 for chance,
            whereas NMI, which most papers draw, rewards a detector for cutting the graph into small pieces.
        ax: Where to draw.

    Examples:
        >>> import pandas as pd, toolkit as tk
        >>> table = pd.DataFrame({"detector": "mine", "mixing": [0.2, 0.6], "graph": 0, "ami": [1, 0.4]})
        >>> tk.plot.benchmark(table).lines[0].get_ydata().tolist()
        [1.0, 0.4]
    """
    charts.check_result(table, pd.DataFrame, "benchmark", ["detector", "mixing", "graph"])
    check_choice("measure", measure, [name for name in _MEASURES if name in table])
    ax = canvas.axes(ax, 6.8, 3.9)
    keys: list[canvas.Key] = []
    for i, (name, runs) in enumerate(table.groupby("detector", sort=False, observed=True)):
        scores = runs.groupby("mixing")[measure].agg(["mean", "std"])
        x, (mean, spread) = scores.index.to_numpy(), scores.to_numpy(float).T
        (line,) = ax.plot(x, mean, markersize=4.5, linewidth=1.4, markerfacecolor="white", **series(i))
        low, high = mean - spread, mean + spread
        if measure in ("ami", "nmi", "ari"):
            high = high.clip(max=1)
        ax.fill_between(x, low, high, color=line.get_color(), alpha=0.18, linewidth=0)
        keys.append((line, canvas.short_label(name)))
    if measure == "n_communities" and "true_communities" in table:
        planted = table.groupby("mixing")["true_communities"].mean()
        keys.append(
            (ax.plot(planted.index, planted, color=canvas.INK, linestyle=":", linewidth=1.2)[0], "planted")
        )
    if measure in ("ami", "nmi", "ari"):
        ax.set_ylim(min(-0.03, ax.get_ylim()[0]), 1.04)
    elif measure == "seconds":
        ax.set_yscale("log")
    canvas.grid(ax, "both")
    canvas.legend(ax, keys, "Detector")
    graphs, failed = table["graph"].nunique(), int(table[measure].isna().sum())
    notes = [
        f"Means of {graphs:,} graphs, ± one standard deviation."
        if graphs > 1
        else "One graph at each mixing."
    ]
    if failed:
        notes.append(f"Left out: {counted(failed, 'run')} that failed.")
    canvas.label_axes(
        ax, "Mixing μ, the share of a node's links that leave its community", _MEASURES[measure], notes
    )
    return ax
