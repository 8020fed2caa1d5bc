"""What added links would do, and what changed over time."""

from argparse import Namespace
from typing import Any

import pandas as pd

import toolkit as tk
from toolkit.cli import inputs
from toolkit.cli.destinations import save_picture
from toolkit.cli.inputs import BUILDING, CLPA, LEIDEN, READING, given, refuse
from toolkit.cli.messages import stage
from toolkit.cli.output import Listing, Result
from toolkit.detectors.catalogue import seeds_for
from toolkit.errors import Note
from toolkit.metrics.formulas import distinct_metrics


def effects(options: Namespace) -> Result:
    """Give the global metrics before and after each file of recommended links."""
    if options.partition:
        refuse(options, ("runs", "seed"), "with --partition")
    g, named = inputs.partitioned(options, options.partition)
    partitions, notes = list(named.values()), []
    if not partitions:
        seeds = seeds_for("leiden", options.runs or 5, options.seed or 0)
        partitions = [tk.leiden(g, seed=seed) for seed in seeds]
        notes.append(
            f"With no --partition, these are the means over Leiden's seeds {seeds[0]} to {seeds[-1]}."
        )
    keywords = given(
        options, "k", "per", "only", "config", "difference", "resolution", "self_loops", "corrected"
    )
    with stage("Adding links"):
        p = partitions if len(partitions) > 1 else partitions[0]
        table = tk.link_effects(g, p, options.recommendations, **keywords)
    if options.plot:
        save_picture(tk.plot.effects(table), options.plot)
    return Result({"effects": Listing(table, brief=_by_metric(table, g.directed))}, g, notes)


def track(options: Namespace) -> Result:
    """Follow communities and brokers through a table of links that have times."""
    refuse(options, ("project", "max_degree"), "on snapshots")
    inputs.prepare(options)
    slicing = given(options, "every", "window", "cumulative", "origin", "time_format")
    with stage(f"Reading {options.file}"):
        reading: dict[str, Any] = given(options, *BUILDING, *READING)
        graphs: dict[Any, tk.Graph] = tk.snapshots(
            options.file, options.time, format=options.input_format, **slicing, **reading
        )
    if options.largest_component:
        graphs = {time: g.largest_component() for time, g in graphs.items()}
    with stage("Tracking"):
        t = tk.track(
            graphs, inputs.detector_name(options) or "leiden", **given(options, "seed", *LEIDEN, *CLPA)
        )
    if options.plot:
        save_picture(tk.plot.flows(t), options.plot)
    first = next(iter(graphs.values()))
    notes = [
        note
        if all(note in g.notes for g in graphs.values())
        else Note(note).prefixed("In the first snapshot: ")
        for note in first.notes
    ]
    tables = {
        "metrics": Listing(t.metrics, "Global metrics", _by_metric(t.metrics, first.directed)),
        "events": Listing(t.events.set_index("time"), "Events"),
        "sizes": Listing(t.sizes, "Sizes of the communities"),
        "membership": Listing(t.membership, printed=False),
        "bridge": Listing(t.bridge, printed=False),
    }
    return Result(tables, None, notes, main="events")


def _by_metric(table: pd.DataFrame, directed: bool) -> pd.DataFrame:
    return distinct_metrics(table.T.rename_axis("metric"), directed)
