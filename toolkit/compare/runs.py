"""Repeated runs of detectors: naming the entrants, running them, and summing the runs up."""

import functools
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from toolkit._util.arrays import TOLERANCE, ratio
from toolkit._util.checks import check_integer, check_number, check_seed
from toolkit._util.threads import in_parallel, own_seconds
from toolkit.compare.agreement import COVER_MEASURES, MEASURES, agreement_row, most_typical
from toolkit.convert.covers import as_cover, as_partition_or_cover, is_cover
from toolkit.convert.graphs import as_graph
from toolkit.convert.partitions import as_partition
from toolkit.core.cover import Cover
from toolkit.core.graph import Graph
from toolkit.core.partition import Partition
from toolkit.detectors.catalogue import (
    DETECTORS,
    DetectorLike,
    catalogued,
    detect,
    name_of,
    run_detector,
    seeds_for,
)
from toolkit.errors import InputError, InputTypeError
from toolkit.metrics.descriptions import Members
from toolkit.metrics.formulas import all_metrics
from toolkit.protocol import PartitionLike
from toolkit.structure.igraph_calls import numbered_igraph
from toolkit.structure.mixing import mixing_of

Communities: TypeAlias = Partition | Cover
Entrant: TypeAlias = DetectorLike | Partition
Entrants: TypeAlias = Entrant | Iterable[Entrant | PartitionLike] | Mapping[Any, Entrant | PartitionLike]

FOLDED = "cannot follow direction, so it ran on the folded graph"
AGREEMENT_STEPS = 20  # for each node, in comparing two partitions


class Run(NamedTuple):
    """What a run found, and its row of scores."""

    communities: Communities
    scores: dict[str, float]


def named_entrants(g: Graph, detectors: Entrants, covers: bool = False) -> dict[Hashable, Any]:
    """Name and check every entrant before any work starts. Fixed ones are matched to the graph."""
    if isinstance(detectors, str) or callable(detectors) or hasattr(detectors, "communities"):
        detectors = [detectors]
    if not isinstance(detectors, Iterable):
        raise InputTypeError(f"detectors must be a list or a dict, not {type(detectors).__name__}")
    if isinstance(detectors, Mapping):
        entrants = {name: _entrant(g, x, covers) for name, x in detectors.items()}
    else:
        entrants = {}
        for x in sorted(detectors, key=str) if isinstance(detectors, set | frozenset) else detectors:
            entrant = _entrant(g, x, covers)
            if isinstance(entrant, Communities):
                base = getattr(x, "method_name", "") or fixed_name(entrant)  # cdlib's results have a name
            else:
                base = name_of(entrant)
            names = [base, *(f"{base} #{i + 2}" for i in range(len(entrants)))]
            entrants[next(name for name in names if name not in entrants)] = entrant
    if not entrants:
        raise InputError("no detector was given", "name at least one, such as 'leiden'")
    return entrants


def _entrant(g: Graph, x: Any, covers: bool) -> Entrant | Cover:
    if not is_detector(g, x):
        return as_cover(x, g) if covers and is_cover(x) else as_partition(x, g)
    catalogued(x)
    detector: DetectorLike = x
    return detector


def is_detector(g: Graph, x: object) -> bool:
    """Whether x is to be run, and is no fixed partition. A detector's name wins over an attribute's."""
    return x in DETECTORS or x not in g.attributes if isinstance(x, str) else callable(x)


def fixed_name(fixed: Communities) -> str:
    """What tables call a fixed partition or cover."""
    return str(fixed.provenance.get("attribute", fixed.provenance.get("method", "given")))


def schedule(entrants: Mapping[Any, Entrant | Cover], runs: int, seed: int) -> list[tuple[Any, int | None]]:
    """The name and seed of each run. A fixed partition has one, with no seed."""
    check_integer("runs", runs, low=1)
    check_seed(seed)
    plan: list[tuple[Any, int | None]] = []
    for name, x in entrants.items():
        plan += (
            [(name, None)] if isinstance(x, Communities) else [(name, s) for s in seeds_for(x, runs, seed)]
        )
    return plan


def rising_values(name: str, each: str, values: Any, high: float = np.inf) -> list[float]:
    """The distinct numbers of a setting to run at."""
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise InputTypeError(f"{name} must be a list of numbers, not {values!r}")
    if not (values := list(values)):
        raise InputError(f"{name} is empty", "give at least one, or leave it out for the default range")
    for value in values:
        check_number(each, value, high=high)
    return sorted(set(map(float, values)))


def partition_of(g: Graph, entrant: Entrant, seed: int | None, **options: Any) -> Partition:
    """One run's partition."""
    return entrant if isinstance(entrant, Partition) else detect(g, entrant, seed=seed or 0, **options)


def known_truth(g: Graph, truth: PartitionLike) -> Communities | None:
    """The truth on the nodes that it covers."""
    if truth is None:
        return None
    known = as_partition_or_cover(truth, g)
    if not len(known.nodes):
        raise InputError("the truth gives no node a community", "leave out {truth}, or cover some nodes")
    return known


def scored_run(g: Graph, entrant: Entrant | Cover, seed: int | None, **options: Any) -> Run:
    """Run and time an entrant, and take every global metric. Of those, a cover has only `n_communities`."""
    if isinstance(entrant, Communities):
        result, seconds = entrant, np.nan
    else:
        _warm_up(g, entrant)
        start = own_seconds()
        result = run_detector(g, entrant, seed or 0, **options)
        seconds = own_seconds() - start
    if isinstance(result, Cover):
        members, scores = Members.of_cover(g, result), {"n_communities": float(result.n_communities)}
        pieces = members.inside.pieces(members.codes, members.k)
    else:
        mixing = mixing_of(g, result)
        scores = {str(name): value for name, value in all_metrics(mixing).items()}
        if "resolution" in options:
            scores["quality"] = mixing.modularity(options["resolution"])
        pieces = g.links.pieces(g.numbered(result.codes), result.n_communities)
    return Run(result, scores | {"disconnected": float((pieces > 1).sum()), "seconds": seconds})


def measures_for(every: Iterable[Communities | None]) -> tuple[str, ...]:
    """The measures of agreement among some results. One cover brings in those that all can share."""
    return (*MEASURES, *COVER_MEASURES) if any(isinstance(x, Cover) for x in every) else MEASURES


def agreement_on(measures: Sequence[str], p: Communities, q: Communities) -> dict[str, float]:
    """Some measures and `nodes`, NaN for those that a cover does not have."""
    row: dict[str, float] = {"nodes": 0}
    if p.nodes is q.nodes or (p.nodes.get_indexer(q.nodes) >= 0).any():
        row = agreement_row(p, q)
        if not row.keys() >= set(measures) and isinstance(p, Partition) and isinstance(q, Partition):
            row |= agreement_row(as_cover(p), q)
    return {name: row.get(name, np.nan) for name in (*measures, "nodes")}


def truth_measures(results: Iterable[Communities], truth: Communities) -> tuple[str, ...]:
    """The measures of some results against a truth."""
    return COVER_MEASURES if isinstance(truth, Cover) else measures_for(results)


def with_truth(runs: Sequence[Run], truth: Communities | None) -> list[Run]:
    """The runs, with their agreement with a truth among their scores."""
    if truth is None:
        return list(runs)
    measures = truth_measures((run.communities for run in runs), truth)

    def scored(run: Run) -> Run:
        row = agreement_on(measures, run.communities, truth)
        return Run(run.communities, run.scores | {f"truth_{name}": row[name] for name in measures})

    return in_parallel(scored, runs, AGREEMENT_STEPS * len(truth.nodes))


def sum_up(entrant: Entrant | Cover, runs: Sequence[Run]) -> Run:
    """The most typical result, with the runs' mean scores, their stability, and each score's deviation."""
    results = [run.communities for run in runs]
    partitions = [x for x in results if isinstance(x, Partition)]
    typical, stability = (
        most_typical(partitions) if len(partitions) == len(runs) else _most_typical_cover(results)
    )
    if not isinstance(entrant, Communities) and (entry := catalogued(entrant)) and entry.deterministic:
        stability = 1.0
    table = pd.DataFrame([run.scores for run in runs])
    means: dict[Any, float] = table.mean().to_dict()
    deviations = {f"{name}_std": value for name, value in table.drop(columns="seconds").std().items()}
    return Run(typical, means | {"stability": stability, "runs": len(runs)} | deviations)


def _most_typical_cover(covers: Sequence[Communities]) -> tuple[Communities, float]:
    """As `most_typical`, by the omega index, which is also adjusted for chance."""
    likeness = np.zeros(len(covers))
    for (i, p), (j, q) in combinations(enumerate(covers), 2):
        likeness[[i, j]] += 1.0 if p == q else np.nan_to_num(agreement_on(["omega"], p, q)["omega"])
    best = np.argmax(likeness >= likeness.max() - TOLERANCE * len(covers))
    return covers[int(best)], float(ratio(likeness.mean(), len(covers) - 1))


def _warm_up(g: Graph, detector: DetectorLike) -> None:
    """Keep loading code and converting the graph, which runs share, out of the first one's time."""
    if entry := catalogued(detector):
        _load(entry.function, g.directed, g.weighted)
        if entry.library == "igraph":
            numbered_igraph(g.links if entry.direction else g.links.folded)
        elif entry.library == "toolkit":
            _ = (g.links.loopless if entry.direction else g.links.undirected).adjacency


@functools.cache
def _load(function: DetectorLike, directed: bool, weighted: bool) -> None:
    detect(as_graph({0: {1: 1}, 1: {2: 1}}, directed, weighted), function)


def folding_notes(partitions: Iterable[Communities]) -> list[str]:
    """A line for each detector behind these partitions that ignored direction."""
    methods = (p.provenance.get("method") for p in partitions if p.provenance.get("direction") == "folded")
    return [f"{method} {FOLDED}." for method in dict.fromkeys(methods)]
