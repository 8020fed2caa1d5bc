"""A graph's partition, given the one before it, so that what changes comes from the data and not the seed."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from toolkit.convert.partitions import as_partition
from toolkit.core.graph import Graph
from toolkit.core.partition import Partition
from toolkit.detectors.catalogue import DETECTORS, DetectorLike, catalogued, detect, seeds_for
from toolkit.detectors.side_by_side import side_by_side
from toolkit.detectors.unmerge import unmerge
from toolkit.metrics import modularity

TOLERATED_LOSS = 0.005
"""The modularity that may be given up to keep communities as they were."""

_SMALL = 20_000  # links, below which seeds differ enough to be worth three fresh runs
_PLAIN_OPTIONS = {"resolution", "n_iterations", "engine"}


def next_partition(
    g: Graph,
    previous: tuple[Graph, Partition] | None,
    detector: DetectorLike,
    seed: int,
    options: Mapping[str, Any],
) -> Partition:
    """Only Leiden can start from the previous partition. Other detectors start afresh."""
    if not g.n_nodes:
        return as_partition([], g)
    if catalogued(detector) is not DETECTORS["leiden"]:
        return detect(g, detector, seed=seed, **options)
    if previous and g.links.same_as(previous[0].links) and g == previous[0]:
        return as_partition(previous[1], g)
    options = {**detector.keywords, **options} if isinstance(detector, partial) else options
    runs: list[dict[str, Any]] = [
        {"seed": x} for x in seeds_for(detector, 3 if g.n_edges < _SMALL else 1, seed)
    ]
    if previous and (staying := g.nodes.get_indexer(previous[1].nodes) >= 0).any():
        runs.insert(0, {"seed": seed, "initial": previous[1].to_series()[staying]})
    results = side_by_side(
        lambda run: detect(g, detector, **{**run, **options}), runs, g, lambda _: detector, options=options
    )
    continued, best = results[0], max(results, key=_quality)
    least = _quality(best) - TOLERATED_LOSS
    if set(options) <= _PLAIN_OPTIONS:
        # Stray links lump other small communities at each time, which would pass for merges and splits.
        for p in dict.fromkeys([continued, best]):
            if modularity(g, parted := unmerge(g, p), options.get("resolution", 1)) >= least:
                return parted
    return best if _quality(continued) < least else continued


def _quality(p: Partition) -> float:
    return float(p.provenance["quality"])
