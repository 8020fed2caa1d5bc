"""Refusing a graph on which `walktrap` or `fast_greedy` would take minutes or gigabytes.

Their cost follows how much of the graph is near a node, so a mesh may be far larger than a social network.
"""

import math
from typing import NamedTuple

import numpy as np

from toolkit._util.arrays import Ints
from toolkit._util.progress import log
from toolkit.core.links import Links
from toolkit.errors import InputError


class _Limits(NamedTuple):
    nodes: float
    links: float
    alike: float  # ties among a hub's neighbours make both methods cubic
    near_nodes: float  # walktrap keeps a probability for each
    near_links: float


_LIMITS = {
    "walktrap": _Limits(40_000, 2e6, 4_000, 1.5e8, 2e9),
    "fast_greedy": _Limits(math.inf, 2e6, 8_000, math.inf, 4e10),
}
_SLOW_FROM = 0.25  # of a limit
_NEAR = 8  # steps, unless a walk is shorter
_SAMPLE = 64  # nodes: one for each bit of a word


def check_cost(links: Links, components: Ints, method: str, steps: int = _NEAR) -> None:
    """Raise past a limit of the method, and warn near one. The cheapest counts come first."""

    def share(count: int, limit: float, what: str) -> float:
        if count > limit:
            raise InputError(
                f"{method} takes at most {limit:,.0f} {what}, and this graph has {count:,}",
                "{detector:'leiden'} has no such limit",
            )
        return count / limit

    if not len(ties := links.undirected):
        return
    most, steps = _LIMITS[method], min(steps, _NEAR)
    shares = [
        share(np.bincount(components).max(), most.nodes, "nodes in a component"),
        share(np.bincount(components[ties.sources]).max(), most.links, "links in a component"),
        share(_most_alike(ties), most.alike, "neighbours of one node that have the same degree"),
    ]
    near_nodes, near_links = _near_pairs(ties, steps)
    shares += [
        share(near_nodes, most.near_nodes, f"pairs of nodes within {steps} steps"),
        share(near_links, most.near_links, f"pairs of a node and a link within {steps} steps"),
    ]
    if max(shares) > _SLOW_FROM:
        log.warning("%s is slow on a graph like this, and may take a minute or more.", method)


def _most_alike(ties: Links) -> int:
    indptr, indices, _ = ties.adjacency
    degrees = np.diff(indptr)
    node_and_degree = np.repeat(np.arange(ties.n) * ties.n, degrees) + degrees[indices]
    return int(np.unique(node_and_degree, return_counts=True)[1].max())


def _near_pairs(ties: Links, steps: int) -> tuple[int, int]:
    """The nodes and the links within some steps of a node, summed over the nodes, from a sample of them."""
    indptr, indices, _ = ties.adjacency
    degrees = np.diff(indptr)
    linked = np.flatnonzero(degrees)
    sample = np.random.default_rng(0).choice(linked, min(_SAMPLE, len(linked)), replace=False)
    reached_from = np.zeros(ties.n, np.uint64)
    reached_from[sample] = 1 << np.arange(len(sample), dtype=np.uint64)
    for _ in range(steps):
        reached_from[linked] |= np.bitwise_or.reduceat(reached_from[indices], indptr[linked])
    near = np.bitwise_count(reached_from).astype(np.float64) * (len(linked) / len(sample))
    return round(near.sum()), round((near * degrees).sum() / 2)
