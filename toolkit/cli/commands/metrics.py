"""Scoring partitions, in memory or as a query."""

from argparse import Namespace
from pathlib import Path
from typing import Any

import pandas as pd

import toolkit as tk
from toolkit.cli import inputs
from toolkit.cli.inputs import BUILDING, CLPA, PARTITION_LAYOUT, READING, SIZES, given, refuse
from toolkit.cli.messages import stage
from toolkit.cli.output import Listing, Result
from toolkit.detectors.catalogue import DETECTORS
from toolkit.errors import InputError

# Without resolution and engine, which `metrics` has flags of its own for.
_DETECTOR_OPTIONS = ("n_iterations", "objective", *SIZES, *CLPA)
_COLUMNS = ("source", "target", "node", "community")
_SCANNING = (*_COLUMNS, "separator", "header", "partition_header", "partition_separator")
_IN_MEMORY = ("input_format", "largest_component", "project", "max_degree", "config", "describe", "partial")
_METRIC_OPTIONS = ("resolution", "self_loops", "corrected")


def metrics(options: Namespace) -> Result:
    """Score partitions by the global community metrics. The default partition is Leiden's."""
    if options.partition:
        refuse(options, ("detector", *_DETECTOR_OPTIONS), "with --partition")
    if options.per_community or options.config:
        unused = _METRIC_OPTIONS if options.partition else _METRIC_OPTIONS[1:]
        refuse(options, unused, "with --per-community or --config")
    if not options.per_community:
        refuse(options, ("describe",), "without --per-community")
    if options.per_community and options.config:
        raise InputError("--per-community has no effect with --config, which lists its own metrics")
    if options.engine:
        return _tables_by_partition(
            options, {path: _query(options, path) for path in _query_partitions(options)}
        )
    refuse(options, ("memory_limit",), "without --engine")
    g, named = inputs.partitioned(options, options.partition)
    detector = options.detector or "leiden"
    flags = _DETECTOR_OPTIONS + (("resolution",) if "resolution" in DETECTORS[detector].options else ())
    named = named or {detector: inputs.detected(options, g, detector, flags)}
    if options.config:
        return _relison(options, g, named)
    score = tk.community_table if options.per_community else tk.global_metrics
    keywords = given(options, "describe") if options.per_community else given(options, *_METRIC_OPTIONS)
    return _tables_by_partition(options, {name: score(g, p, **keywords) for name, p in named.items()}, g)


def _tables_by_partition(
    options: Namespace, results: dict[str, pd.Series | pd.DataFrame], g: tk.Graph | None = None
) -> Result:
    if len(results) == 1:
        table = pd.DataFrame(next(iter(results.values())))
    elif options.per_community:
        table = pd.DataFrame(pd.concat(results, names=["partition"]))
    else:
        table = pd.DataFrame(results)
    return Result({"metrics": Listing(table)}, g)


def _relison(options: Namespace, g: tk.Graph, named: dict[str, tk.Partition]) -> Result:
    suffix = Path(options.output or "").suffix.lower()
    own_layout = options.output and not options.format and suffix not in (".csv", ".json")
    table = tk.relison_metrics(g, named, options.config, output=options.output if own_layout else None)
    if own_layout:
        return Result({}, g)
    if table["community"].isna().all():
        table = table.drop(columns="community")
    return Result({"metrics": Listing(table.set_index(["partition", "metric"]))}, g)


def _query_partitions(options: Namespace) -> list[str]:
    if not options.partition:
        raise InputError("--engine needs --partition, since the detectors work in memory")
    unused = [name for name in (*READING, *PARTITION_LAYOUT, *_IN_MEMORY) if name not in _SCANNING]
    refuse(options, tuple(unused), "with --engine")
    tk.set_threads(options.threads)
    return list(options.partition)


def _query(options: Namespace, members: str) -> pd.Series | pd.DataFrame:
    from toolkit.lazy.files import scan

    columns = given(options, *_COLUMNS)
    keywords: dict[str, Any] = given(options, *BUILDING, *_METRIC_OPTIONS) | columns
    score = tk.lazy.community_table if options.per_community else tk.lazy.global_metrics
    with (
        stage("Querying"),
        scan(
            options.file, members, options.engine, options.memory_limit, **given(options, *_SCANNING)
        ) as frames,
    ):
        return score(*frames, **keywords)
