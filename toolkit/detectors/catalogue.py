"""The detectors that have a name, what each follows, and one way to run any detector."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeAlias

import pandas as pd

from toolkit._util.checks import check_choice, check_seed
from toolkit.convert.covers import as_cover, is_cover
from toolkit.convert.graphs import ensure_graph
from toolkit.convert.partitions import as_partition, detector_partition
from toolkit.core.cover import Cover
from toolkit.core.graph import Graph
from toolkit.core.partition import Partition
from toolkit.detectors import agglomerative, classics
from toolkit.detectors.cdlib import adapted
from toolkit.detectors.clpa import clpa
from toolkit.detectors.leiden import leiden
from toolkit.detectors.sbm import sbm
from toolkit.errors import InputTypeError
from toolkit.protocol import GraphLike, PartitionLike

DetectorLike: TypeAlias = str | Callable[..., PartitionLike]
"""A name in `DETECTORS`, or any callable `(graph, *, seed) -> partition`."""


@dataclass(frozen=True)
class Detector:
    """A row of the catalogue. Run it with `detect`."""

    function: Callable[..., Partition]
    direction: bool
    weights: bool
    deterministic: bool
    library: str

    @property
    def options(self) -> list[str]:
        """The keywords that it takes beside the seed."""
        return [name for name in inspect.signature(self.function).parameters if name not in ("g", "seed")]


DETECTORS = {  # function, follows direction, follows weights, deterministic, library
    "leiden": Detector(leiden, True, True, False, "toolkit"),
    "clpa": Detector(clpa, False, True, True, "toolkit"),
    "louvain": Detector(classics.louvain, False, True, False, "igraph"),
    "infomap": Detector(classics.infomap, True, True, False, "igraph"),
    "label_propagation": Detector(classics.label_propagation, True, True, False, "igraph"),
    "walktrap": Detector(agglomerative.walktrap, False, True, True, "igraph"),
    "fast_greedy": Detector(agglomerative.fast_greedy, False, True, True, "igraph"),
    "sbm": Detector(sbm, True, True, False, "graph-tool"),
}


def detector_table() -> pd.DataFrame:
    """A row per named detector.

    Returns:
        Whether it follows `direction` and `weights`, whether it is `deterministic`, the `library` that
        runs it, and its `options`.

    Examples:
        >>> import toolkit as tk
        >>> tk.detector_table().query("direction").index.tolist()
        ['leiden', 'infomap', 'label_propagation', 'sbm']
    """
    rows = [vars(entry) | {"options": ", ".join(entry.options)} for entry in DETECTORS.values()]
    return pd.DataFrame(rows, pd.Index(list(DETECTORS), name="detector")).drop(columns="function")


def detect(g: GraphLike, detector: DetectorLike = "leiden", *, seed: int = 0, **options: Any) -> Partition:
    """Run a detector. One that cannot follow direction runs on the folded graph, and its provenance says so.

    Args:
        g: The graph.
        detector: A name in `detector_table()`, or a callable. That gets the `Graph` and `seed=`, and
            returns anything that `as_partition` takes.
        seed: For a private random generator.
        **options: Passed on to the detector.

    Examples:
        >>> import toolkit as tk
        >>> arcs = tk.as_graph({0: [1], 1: [2], 2: [0, 3], 3: [4], 4: [5], 5: [3]}, directed=True)
        >>> p = tk.detect(arcs, "louvain")
        >>> p.communities(), p.provenance["direction"]
        ([{0, 1, 2}, {3, 4, 5}], 'folded')
    """
    g = ensure_graph(g)
    return as_partition(run_detector(g, detector, seed, **options), g)


def run_detector(g: Graph, detector: DetectorLike, seed: int, **options: Any) -> Partition | Cover:
    """`detect`, for a detector that may find overlapping communities."""
    entry = catalogued(detector)
    check_seed(seed)
    function = DETECTORS[detector].function if isinstance(detector, str) else adapted(detector)
    try:
        inspect.signature(function, follow_wrapped=False).bind(g, seed=seed, **options)
    except TypeError as error:
        fact = f"cannot call {name_of(detector)}: {error}"
        if entry:
            raise InputTypeError(fact, "its options are: {}", ", ".join(entry.options) or "none") from None
        raise InputTypeError(fact, "a detector is called as (graph, seed=..., **options)") from None
    except ValueError:  # a compiled function may have no signature to check
        pass
    result = function(g, seed=seed, **options)
    if is_cover(result):
        return as_cover(result, g)
    p = detector_partition(result, g)
    if not isinstance(result, Partition):
        return replace(p, provenance={"method": name_of(detector), **options, "seed": seed})
    return p


def catalogued(detector: DetectorLike) -> Detector | None:
    """A detector's row, or None for a user's own callable. Anything else is an error."""
    if isinstance(detector, str):
        check_choice("detector", detector, DETECTORS)
        return DETECTORS[detector]
    if not callable(detector):
        raise InputTypeError(
            f"a detector is a name or a callable (graph, *, seed) -> partition, not {type(detector).__name__}"
        )
    function = detector.func if isinstance(detector, partial) else detector
    return next((entry for entry in DETECTORS.values() if entry.function is function), None)


def name_of(detector: DetectorLike) -> str:
    """What tables call a detector: `leiden`, or `leiden(resolution=2)` for a `functools.partial`."""
    if isinstance(detector, partial):
        plain = {key: x for key, x in detector.keywords.items() if isinstance(x, str | int | float)}
        settings = ", ".join(f"{key}={x}" for key, x in plain.items())
        return name_of(detector.func) + (f"({settings})" if settings else "")
    if isinstance(detector, str):
        return detector
    return getattr(detector, "__name__", type(detector).__name__).strip("<>")


def seeds_for(detector: DetectorLike, runs: int, seed: int) -> list[int]:
    """The seeds of a detector's runs: seed, seed + 1 and so on, or one alone if it is deterministic."""
    entry = catalogued(detector)
    return [(int(seed) + run) % 2**32 for run in range(1 if entry and entry.deterministic else runs)]
