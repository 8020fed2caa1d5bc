"""Pictures and pages."""

from argparse import Namespace
from pathlib import Path
from typing import Any

import toolkit as tk
from toolkit.cli import inputs
from toolkit.cli.destinations import save_picture
from toolkit.cli.inputs import given
from toolkit.cli.messages import stage
from toolkit.cli.output import Result
from toolkit.structure.grouped import grouped_part


def plot(options: Namespace) -> Result:
    """Draw the communities, with the top brokers by bridge score, as PNG, PDF or SVG."""
    draw, whole = tk.plot.network, inputs.graph(options)
    g, p, _ = grouped_part(whole, inputs.ranking_partition(options, whole))
    with stage("Drawing"):
        k = 5 if options.k is None else options.k
        top = None if g.two_mode else tk.spanners(g, p, k=k).query("score > 0")
        save_picture(draw(g, p, highlight=top, **given(options, "seed")), options.output)
    return Result({}, whole, [inputs.NO_BROKERS.prefixed("Note: ")] if g.two_mode else [])


def explore(options: Namespace) -> Result:
    """Write one offline HTML page on which to search, zoom and click through the network."""
    write, g = tk.explore, inputs.graph(options)
    p = inputs.ranking_partition(options, g)
    with stage("Laying out"):
        write(g, p, options.output, **_title(options), **given(options, "seed"))
    return Result({}, g)


def report(options: Namespace) -> Result:
    """Write one self-contained HTML page about a graph."""
    g = inputs.one_mode_graph(options)
    p = options.partition and inputs.partition(options, options.partition, g)
    keywords = _title(options) | given(options, "runs", "k", "seed", "describe")
    detectors, truth = inputs.detector_names(options), inputs.truth(options, g)
    with stage("Writing the report"):
        tk.report(g, options.output, p, detectors=detectors, truth=truth, **keywords)
    return Result({}, g)


def _title(options: Namespace) -> dict[str, Any]:
    return {"title": Path(options.file).name} | given(options, "title")
