"""The partition that brokers are judged on when none is given."""

from typing import Any

import numpy as np

from toolkit._util.arrays import TOLERANCE, Ints, levels, run_starts
from toolkit._util.caching import memo
from toolkit._util.checks import check_seed
from toolkit.convert.graphs import ensure_graph
from toolkit.core.graph import Graph
from toolkit.core.links import Links
from toolkit.core.partition import Partition
from toolkit.detectors.catalogue import DetectorLike, catalogued, detect, name_of
from toolkit.detectors.clpa import default_clpa
from toolkit.detectors.consensus import Ballots
from toolkit.detectors.membership import detected_partition
from toolkit.detectors.side_by_side import side_by_side
from toolkit.detectors.unmerge import unmerge
from toolkit.protocol import GraphLike
from toolkit.structure.mixing import Mixing

_LEAST_RUNS, _MOST_RUNS = 8, 24
_LINKS_IN_ALL = 6_000_000  # over all runs, between those limits


def broker_partition(
    g: GraphLike, detector: DetectorLike = "leiden", *, seed: int = 0, **options: Any
) -> Partition:
    """The communities that brokers are judged on: the consensus of several runs, each after `unmerge`.

    With its defaults this is the partition of `spanners` and `brokers`. One run would make the ranking
    depend on the seed, and would hide a broker whose own ties merged two small communities. Every
    community is connected.

    Args:
        g: The graph.
        detector: As for `detect`. A deterministic one runs once.
        seed: The runs' seeds are drawn from it, so two seeds share no run.
        **options: Passed on to the detector. They bind each run, so the result may have other sizes.

    Examples:
        >>> import networkx as nx, toolkit as tk
        >>> tk.broker_partition(nx.ring_of_cliques(60, 5)).n_communities
        60
    """
    check_seed(seed)
    g = ensure_graph(g)
    if detector != "leiden" or options:
        return _ensemble(g, detector, seed, options)
    kept = _last_default(g)
    if (p := kept.get(seed)) is None:
        kept.clear()
        p = kept[seed] = _ensemble(g, detector, seed, options)
    return p


@memo
def _last_default(g: Graph) -> dict[int, Partition]:
    """By seed, so that a graph's tables and plots share one ensemble."""
    return {}


def _ensemble(g: Graph, detector: DetectorLike, seed: int, options: dict[str, Any]) -> Partition:
    def run(run_seed: int) -> Ints:
        return g.numbered(unmerge(g, detect(g, detector, seed=run_seed, **options)).codes)

    entry = catalogued(detector)
    runs = min(_MOST_RUNS, max(_LEAST_RUNS, _LINKS_IN_ALL // max(1, g.n_edges)))
    seeds = np.random.SeedSequence(seed).generate_state(1 if entry and entry.deterministic else runs)
    default_clpa(g)  # now, on every core, since each `unmerge` would wait for it
    memberships = side_by_side(run, seeds.tolist(), g, lambda _: detector, "Finding communities", options)
    origin = {"method": "consensus", "detectors": (name_of(detector),), **options}
    communities = _connected(g.links.undirected, Ballots(memberships).median())
    return detected_partition(g, communities, **origin, runs=len(seeds), seed=seed, unmerged=True)


def _connected(view: Links, codes: Ints) -> Ints:
    """Split communities into their connected pieces, since a consensus counts votes and sees no ties.

    Each one's largest piece stays. Another joins the staying piece to which it has most ties, if those are
    more than it has inside.
    """
    pieces = view.components(within=codes)  # each is named by its lowest node
    names = np.flatnonzero(pieces == np.arange(view.n))
    names = names[np.lexsort((-np.bincount(pieces)[names], codes[names]))]
    loose = np.zeros(view.n, bool)
    loose[np.delete(names, run_starts(codes[names]))] = True
    if not loose.any():
        return codes
    tally = Mixing.of(view, pieces, view.n).links
    between = tally.between.where(loose[tally.between.sources] != loose[tally.between.targets])
    ends, ties = (between.sources, between.targets), np.asarray(between.weights)
    crumbs, hosts = np.where(loose[between.sources], ends, ends[::-1])
    order = np.lexsort((hosts, levels(-ties), crumbs))
    best = order[run_starts(crumbs[order])]
    best = best[ties[best] > (1 + TOLERANCE) * tally.inside[crumbs[best]]]
    joined = np.arange(view.n)
    joined[crumbs[best]] = hosts[best]
    return joined[pieces]
