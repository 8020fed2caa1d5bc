"""Betweenness: exact where that takes a moment, and otherwise a seeded estimate."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from toolkit import _kernels
from toolkit._util.arrays import Floats, Ints, frozen, stable_order
from toolkit._util.caching import memo
from toolkit._util.threads import sum_in_parallel
from toolkit.core.links import Adjacency, Links
from toolkit.errors import InputError, Note

# A step is a node or an arc that one search may visit. Budgets are in steps, so that no machine differs.
_EXACT_STEPS = 3_000_000_000  # two or three seconds on two cores
_ESTIMATE_STEPS = 1_200_000_000
_CHUNK_STEPS = 20_000_000
_WEIGHTED_STEP = 4
_LEAST_SOURCES = 64


class Betweenness(NamedTuple):
    """By node number. An estimate follows the paths from `sources` random nodes of each component."""

    values: Floats
    sources: int
    exact: bool

    @property
    def note(self) -> Note | None:
        """What to tell the reader of an estimate."""
        if self.exact:
            return None
        fact = f"path_count is estimated from {self.sources:,} of {len(self.values):,} source nodes."
        return Note(fact, "pass {sample:{!r}} for the exact value", "all")


def betweenness(links: Links, sample: int | str | None = None, seed: int = 0) -> Betweenness:
    """The shortest paths through each node, where a link's length is 1 / its weight.

    Args:
        links: The links. Loops play no part.
        sample: How many sources to estimate from, "all", or None to go by the size of the graph.
        seed: For the sample.

    Raises:
        InputError: Floating point cannot count the paths.
    """
    known = _known(links)
    if (sample, seed) not in known:
        known[sample, seed] = _betweenness(links.loopless, sample, seed)
    return known[sample, seed]


@memo
def _known(links: Links) -> dict[tuple[int | str | None, int], Betweenness]:
    return {}


def _betweenness(links: Links, sample: int | str | None, seed: int) -> Betweenness:
    values, masses, nodes, core = _core(links)
    if not len(core):
        return Betweenness(frozen(values), links.n, True)
    parts = core.components()
    sizes = np.bincount(parts)[parts]
    arcs = np.bincount(parts[core.sources], minlength=core.n)[parts] * (1 if core.directed else 2)
    steps = (sizes + arcs) * (1.0 if core.weights is None else _WEIGHTED_STEP)
    if sample is None and steps.sum() > _EXACT_STEPS:
        sample = max(_LEAST_SOURCES, int(_ESTIMATE_STEPS / (steps / sizes).sum()))
    count = core.n if sample is None or isinstance(sample, str) else min(sample, core.n)
    exact = bool(count >= sizes.max())

    sources = np.arange(core.n) if exact else _sampled(parts, count, seed)
    factors = (masses * np.maximum(1, sizes / count))[sources] / (1 if core.directed else 2)
    values[nodes] += _dependencies(
        core, masses, sources, factors, steps[sources], not (exact or core.directed)
    )
    if not np.isfinite(values).all():
        raise InputError(
            "path_count cannot be computed, since the shortest paths are too many to count, or use links "
            "whose weights differ by a factor of over 10¹¹",
            "" if links.weights is None else "compress the weights, with a root or a logarithm",
        )
    return Betweenness(frozen(values), links.n if exact else count, exact)


def _core(links: Links) -> tuple[Floats, Floats, Ints, Links]:
    """Fold away an undirected graph's trees, whose paths need no search.

    Returns the betweenness that the trees give every node; then, for the nodes that are left, how many each
    stands for, their numbers and their links. They come by degree, which suits caches and branch prediction.
    """
    values, masses = np.zeros(links.n), np.ones(links.n)
    if not links.directed:
        parts = links.components()
        masses, values = _kernels.paths.fold_trees(*links.adjacency[:2], np.bincount(parts)[parts])
    kept = links.where((masses[links.sources] > 0) & (masses[links.targets] > 0))
    degrees = np.bincount(np.r_[kept.sources, kept.targets], minlength=links.n)
    nodes = stable_order(degrees.max(initial=0) - degrees)[: np.count_nonzero(degrees)]
    return values, masses[nodes], nodes, kept.among(nodes)


def _sampled(parts: Ints, count: int, seed: int) -> Ints:
    """Up to that many random nodes of each component."""
    shuffled = np.random.default_rng(seed).permutation(len(parts))
    order = shuffled[stable_order(parts[shuffled])]
    return order[np.arange(len(order)) - np.searchsorted(parts[order], parts[order]) < count]


def _dependencies(
    links: Links, masses: Floats, sources: Ints, factors: Floats, steps: Floats, taper: bool
) -> Floats:
    if links.directed:
        reverse = Links.merged(links.n, links.targets, links.sources, None, directed=True)
        out, back = _rows(links), _rows(reverse)
    else:
        out = back = links.adjacency
    lengths = None if out.weights is None else 1 / np.maximum(out.weights / out.weights.max(), 1e-280)
    graph = (out.indptr, out.indices, lengths, back.indptr, back.indices, masses, taper)
    # The chunks fix the order of the sums, so they must not depend on the threads.
    chunk = max(min(_CHUNK_STEPS, steps.sum() / 8), 20 * links.n)
    cuts = [0, *(np.flatnonzero(np.diff(steps.cumsum() // chunk)) + 1).tolist(), len(sources)]
    return sum_in_parallel(
        lambda part: _kernels.paths.dependencies(sources[part], factors[part], *graph),
        [slice(*ends) for ends in pairwise(cuts)],
        steps.sum() / 4,
        "Shortest paths",
    )


def _rows(arcs: Links) -> Adjacency:
    return Adjacency(frozen(np.searchsorted(arcs.sources, np.arange(arcs.n + 1))), arcs.targets, arcs.weights)
