"""Repeated runs of detectors: naming the entrants, scoring each run, and summing the runs up."""

import functools
import time
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from toolkit._util.checks import check_integer, check_seed
from toolkit.compare.agreement import MEASURES, agreement_row, most_typical
from toolkit.convert.graphs import as_graph
from toolkit.convert.partitions import as_partition
from toolkit.core.graph import Graph
from toolkit.core.partition import Partition
from toolkit.detectors.catalogue import DETECTORS, DetectorLike, catalogued, detect, name_of, seeds_for
from toolkit.errors import InputError, InputTypeError
from toolkit.metrics.tables import global_metrics
from toolkit.protocol import PartitionLike
from toolkit.structure.igraph_calls import numbered_igraph

Entrant: TypeAlias = DetectorLike | Partition
Entrants: TypeAlias = Entrant | Iterable[Entrant | PartitionLike] | Mapping[Any, Entrant | PartitionLike]

FOLDED = "cannot follow direction, so it ran on the folded graph"


class Run(NamedTuple):
    """A partition and its row of scores."""

    partition: Partition
    scores: dict[str, float]


def named_entrants(g: Graph, detectors: Entrants) -> dict[Hashable, Entrant]:
    """Name and check every entrant before any work starts. Fixed partitions are matched to the graph."""
    if isinstance(detectors, str | Partition) or callable(detectors):
        detectors = [detectors]
    if not isinstance(detectors, Iterable):
        raise InputTypeError(f"detectors must be a list or a dict, not {type(detectors).__name__}")
    if isinstance(detectors, Mapping):
        entrants = {name: _entrant(g, x) for name, x in detectors.items()}
    else:
        entrants = {}
        for x in sorted(detectors, key=str) if isinstance(detectors, set | frozenset) else detectors:
            entrant = _entrant(g, x)
            if isinstance(entrant, Partition):
                base = str(entrant.provenance.get("attribute", entrant.provenance.get("method", "given")))
            else:
                base = name_of(entrant)
            names = [base, *(f"{base} #{i + 2}" for i in range(len(entrants)))]
            entrants[next(name for name in names if name not in entrants)] = entrant
    if not entrants:
        raise InputError("no detector was given; name at least one, such as 'leiden'")
    return entrants


def _entrant(g: Graph, x: Any) -> Entrant:
    is_detector = x in DETECTORS or x not in g.attributes if isinstance(x, str) else callable(x)
    if not is_detector:
        return as_partition(x, g)
    catalogued(x)
    detector: DetectorLike = x
    return detector


def schedule(entrants: Mapping[Any, Entrant], runs: int, seed: int) -> list[tuple[Any, int | None]]:
    """The name and seed of each run. A fixed partition has one, with no seed."""
    check_integer("runs", runs, low=1)
    check_seed(seed)
    plan: list[tuple[Any, int | None]] = []
    for name, x in entrants.items():
        plan += [(name, None)] if isinstance(x, Partition) else [(name, s) for s in seeds_for(x, runs, seed)]
    return plan


def partition_of(g: Graph, entrant: Entrant, seed: int | None, **options: Any) -> Partition:
    """One run's partition."""
    return entrant if isinstance(entrant, Partition) else detect(g, entrant, seed=seed or 0, **options)


def known_truth(g: Graph, truth: PartitionLike) -> Partition | None:
    """The truth on the nodes that it covers."""
    if truth is None:
        return None
    known = as_partition(truth, g, partial=True)
    if not len(known.nodes):
        raise InputError("the truth gives no node a community; leave it out, or cover some nodes")
    return known


def scored_run(g: Graph, entrant: Entrant, seed: int | None, truth: Partition | None, **options: Any) -> Run:
    """Run, time and score an entrant."""
    if isinstance(entrant, Partition):
        return Run(entrant, scores_of(g, entrant, np.nan, truth))
    _warm_up(g, entrant)
    start = time.perf_counter()
    p = partition_of(g, entrant, seed, **options)
    return Run(p, scores_of(g, p, time.perf_counter() - start, truth))


def scores_of(g: Graph, p: Partition, seconds: float, truth: Partition | None) -> dict[str, float]:
    """Every global metric, the disconnected communities, the time, and the agreement with a truth."""
    metrics = global_metrics(g, p)
    pieces = g.links.pieces(g.numbered(p.codes), p.n_communities)
    scores = dict(zip(metrics.index.tolist(), metrics.tolist(), strict=True))
    scores |= {"disconnected": float((pieces > 1).sum()), "seconds": seconds}
    if truth is not None:
        row = agreement_row(p, truth)
        scores |= {f"truth_{measure}": row[measure] for measure in MEASURES}
    return scores


def sum_up(entrant: Entrant, runs: Sequence[Run]) -> Run:
    """The most typical partition, with the runs' mean scores and their stability."""
    typical, stability = most_typical([run.partition for run in runs])
    if not isinstance(entrant, Partition) and (entry := catalogued(entrant)) and entry.deterministic:
        stability = 1.0
    values = np.ma.masked_invalid([list(run.scores.values()) for run in runs])
    means = dict(zip(runs[0].scores, values.mean(axis=0).filled(np.nan).tolist(), strict=True))
    return Run(typical, means | {"stability": stability, "runs": len(runs)})


def _warm_up(g: Graph, detector: DetectorLike) -> None:
    """Keep loading code and converting the graph, which runs share, out of the first one's time."""
    if entry := catalogued(detector):
        _load(entry.function, g.directed, g.weighted)
        if entry.library == "igraph":
            numbered_igraph(g.links if entry.direction else g.links.folded)


@functools.cache
def _load(function: DetectorLike, directed: bool, weighted: bool) -> None:
    detect(as_graph({0: {1: 1}, 1: {2: 1}}, directed, weighted), function)


def folding_notes(partitions: Iterable[Partition]) -> list[str]:
    """A line for each detector behind these partitions that ignored direction."""
    methods = (p.provenance.get("method") for p in partitions if p.provenance.get("direction") == "folded")
    return [f"{method} {FOLDED}." for method in dict.fromkeys(methods)]
