"""Judge a community partition, and find the people who bridge communities.

Examples:
    >>> import toolkit as tk
    >>> g = tk.datasets.karate()
    >>> p = tk.leiden(g)
    >>> round(tk.metrics.modularity(g, p), 2)
    0.42
    >>> tk.spanners(g, p, k=1).index.tolist()
    [0]
"""

import importlib
from typing import TYPE_CHECKING

from toolkit import backends, datasets, metrics
from toolkit._util.threads import get_threads, set_threads
from toolkit.change.effects import link_effects
from toolkit.change.snapshots import snapshots
from toolkit.change.tracking import track
from toolkit.compare.agreement import agreement
from toolkit.compare.benchmark import benchmark
from toolkit.compare.detectors import compare_detectors
from toolkit.compare.spanners import compare_spanners, removal_curves
from toolkit.convert.covers import as_cover
from toolkit.convert.graphs import as_graph
from toolkit.convert.partitions import as_partition
from toolkit.core.cover import Cover
from toolkit.core.graph import Graph
from toolkit.core.partition import Partition
from toolkit.detectors.catalogue import detect, detector_table
from toolkit.detectors.clpa import clpa
from toolkit.detectors.hierarchy import hierarchy
from toolkit.detectors.leiden import leiden
from toolkit.detectors.overlapping import overlapping
from toolkit.detectors.unmerge import unmerge
from toolkit.errors import (
    FileError,
    InputError,
    InputTypeError,
    MissingDependencyError,
    MissingFileError,
    ToolkitError,
)
from toolkit.holes.brokerage_test import brokerage_test
from toolkit.holes.burt import burt
from toolkit.holes.cd_sha import cd_scores
from toolkit.holes.link_table import link_table
from toolkit.holes.partition import broker_partition
from toolkit.holes.spanners import brokers, cd_sha, spanners
from toolkit.io.partitions import read_cover, read_partition
from toolkit.io.reading import read
from toolkit.io.relison import relison_metrics
from toolkit.io.writing import write
from toolkit.metrics.groups import ei_index, mixing_matrix, segregation
from toolkit.metrics.tables import community_table, global_metrics
from toolkit.protocol import GraphProtocol
from toolkit.reporting.page import report
from toolkit.robustness.consensus import consensus
from toolkit.robustness.significance import modularity_test
from toolkit.robustness.stability import broker_stability
from toolkit.robustness.sweep import resolution_sweep
from toolkit.structure.projection import project

__version__ = "0.2.0"

__all__ = [
    "Cover",
    "FileError",
    "Graph",
    "GraphProtocol",
    "InputError",
    "InputTypeError",
    "MissingDependencyError",
    "MissingFileError",
    "Partition",
    "ToolkitError",
    "agreement",
    "as_cover",
    "as_graph",
    "as_partition",
    "backends",
    "benchmark",
    "broker_partition",
    "broker_stability",
    "brokerage_test",
    "brokers",
    "burt",
    "cd_scores",
    "cd_sha",
    "clpa",
    "community_table",
    "compare_detectors",
    "compare_spanners",
    "consensus",
    "datasets",
    "detect",
    "detector_table",
    "ei_index",
    "get_threads",
    "global_metrics",
    "hierarchy",
    "leiden",
    "link_effects",
    "link_table",
    "metrics",
    "mixing_matrix",
    "modularity_test",
    "overlapping",
    "project",
    "read",
    "read_cover",
    "read_partition",
    "relison_metrics",
    "removal_curves",
    "report",
    "resolution_sweep",
    "segregation",
    "set_threads",
    "snapshots",
    "spanners",
    "track",
    "unmerge",
    "write",
]

# These import optional or slow libraries, so they load on first use.
if TYPE_CHECKING:
    from toolkit import lazy as lazy
    from toolkit import plot as plot
    from toolkit import testing as testing
    from toolkit.plot.explorer.page import explore as explore
else:
    _LATE = ("explore", "lazy", "plot", "testing")

    def __getattr__(name: str) -> object:
        if name not in _LATE:
            raise AttributeError(f"module 'toolkit' has no attribute {name!r}")
        if name == "explore":
            return importlib.import_module("toolkit.plot.explorer.page").explore
        return importlib.import_module(f"toolkit.{name}")

    def __dir__() -> list[str]:
        return [*__all__, *_LATE]
