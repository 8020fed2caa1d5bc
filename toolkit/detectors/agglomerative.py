"""igraph's detectors that merge communities two at a time, and the cut of their dendrograms."""

from collections.abc import Iterator

import numpy as np

from toolkit import _kernels
from toolkit._util.arrays import TOLERANCE, Floats, Ints, levels, stable_order
from toolkit._util.checks import check_integer
from toolkit.core.graph import Graph
from toolkit.core.links import Links
from toolkit.core.partition import Partition
from toolkit.detectors.membership import detected_partition
from toolkit.detectors.merging_cost import check_cost
from toolkit.detectors.sizes import SizeLimits
from toolkit.structure.igraph_calls import call_detector

_IGRAPH_NAMES = {"walktrap": "walktrap", "fast_greedy": "fastgreedy"}
_WHOLE_UP_TO, _BATCH = 10_000, 1_000  # nodes


def walktrap(g: Graph, *, seed: int = 0, steps: int = 4, n_communities: int | None = None) -> Partition:
    """Merges communities that walks of `steps` links see alike (Pons and Latapy 2005)."""
    check_integer("steps", steps, low=1)
    return _agglomerated(g, "walktrap", n_communities, steps=int(steps))


def fast_greedy(g: Graph, *, seed: int = 0, n_communities: int | None = None) -> Partition:
    """Merges the two communities that raise modularity most (Clauset, Newman and Moore 2004)."""
    return _agglomerated(g, "fast_greedy", n_communities)


def _agglomerated(g: Graph, method: str, n_communities: int | None, **settings: int) -> Partition:
    """Cut at a number of communities, or at the highest modularity, which walktrap misreports with loops."""
    limits = SizeLimits(n_communities=n_communities)
    limits.check(g)
    links = g.links.folded
    components = links.components()
    check_cost(links, components, method, **settings)
    pairs, merits = [np.empty((0, 2), np.int64)], [np.empty(0)]
    for nodes, batch in _batches(links, components):
        sides, gains = _merges(batch, _IGRAPH_NAMES[method], *settings.values())
        pairs.append(nodes[sides if n_communities else sides[: _best_level(gains)]])
        merits.append(np.minimum.accumulate(gains))  # so that a batch's merges keep their order
    made = np.concatenate(pairs)
    if n_communities:
        made = made[stable_order(levels(-np.concatenate(merits)))[: links.n - n_communities]]
    membership = Links.merged(links.n, made[:, 0], made[:, 1], None, directed=False).components()
    return detected_partition(g, membership, folded=True, method=method, **settings, **limits.given)


def _batches(links: Links, components: Ints) -> Iterator[tuple[Ints, Links]]:
    """The nodes and links of a few components at a time, since igraph's time is quadratic in their number.

    One more node has a loop with the weight of all the other links, so that modularity is the whole graph's.
    """
    if links.n <= _WHOLE_UP_TO or not components.any():
        yield np.arange(links.n), links
        return
    nodes = stable_order(components)
    ordered, total = links.among(nodes), links.total
    weights = np.ones(len(links)) if ordered.weights is None else ordered.weights
    firsts = np.unique(components[nodes], return_index=True)[1]
    starts = [*firsts[np.unique(firsts // _BATCH, return_index=True)[1]].tolist(), links.n]
    rows = np.searchsorted(ordered.sources, starts)
    for start, stop, first, last in zip(starts, starts[1:], rows, rows[1:], strict=False):
        ends = (
            np.append(end[first:last], np.int32(stop)) - start for end in (ordered.sources, ordered.targets)
        )
        elsewhere = max(total - weights[first:last].sum(), TOLERANCE * total)
        yield (
            nodes[start:stop],
            Links(stop - start + 1, next(ends), next(ends), np.append(weights[first:last], elsewhere), False),
        )


def _merges(links: Links, method: str, *settings: int) -> tuple[Ints, Floats]:
    """For each merge in turn, a node of either side and the gain in modularity."""
    if not len(links.loopless):
        return np.empty((0, 2), np.int64), np.empty(0)
    merges = np.array(call_detector(method, links, 0, *settings)[0], np.int32).reshape(-1, 2)
    weights = np.ones(len(links)) if links.weights is None else links.weights.copy()
    return _kernels.dendrograms.merge_gains(merges, links.sources, links.targets, weights, links.degrees[0])


def _best_level(gains: Floats) -> int:
    """The fewest merges that reach the highest modularity."""
    modularity = np.append(0, gains.cumsum())
    return int(np.argmax(modularity >= modularity.max() - TOLERANCE))
