"""Measures of the paths through a node."""

import numpy as np

from toolkit import _kernels
from toolkit._util.arrays import Floats, Ints
from toolkit._util.caching import memo
from toolkit.core.links import Links
from toolkit.structure.igraph_calls import numbered_igraph, relative_weights, seeded
from toolkit.structure.triangles import triangles, visit_triangles

BROKERAGE_ROLES = ("coordinator", "itinerant", "gatekeeper", "representative", "liaison")


@memo
def pagerank(links: Links) -> Floats:
    arcs = links.loopless
    with seeded(0):
        ranks = numbered_igraph(arcs).pagerank(damping=0.85, weights=relative_weights(arcs))
    return np.array(ranks, np.float64)


def two_step(links: Links) -> Ints:
    """Pairs of neighbours that are not linked."""
    neighbours: Ints = np.diff(links.undirected.adjacency.indptr)
    return neighbours * (neighbours - 1) // 2 - triangles(links).astype(np.int64)


def articulation(links: Links) -> Ints:
    """Pairs of other nodes that removing each node disconnects."""
    return _kernels.adjacency.separated_pairs(*links.undirected.adjacency[:2])


def brokerage(links: Links, codes: Ints, k: int) -> dict[str, Ints]:
    """Gould and Fernandez's (1989) counts of paths a→v→b with no arc a→b, by the three communities."""
    return dict(zip(BROKERAGE_ROLES, brokerage_counts(links, np.array([codes], np.int32), k)[0], strict=True))


def brokerage_counts(links: Links, rows: Ints, k: int) -> Ints:
    """The same for each of many rows of communities: an array of row × role × node."""
    counts = np.empty((len(BROKERAGE_ROLES), links.n, len(rows)), np.int64)
    visit_triangles(_kernels.brokerage.count_roles, _ties_with_ways(links), rows.T.copy(), k, counts)
    return counts.transpose(2, 0, 1)


@memo
def _ties_with_ways(links: Links) -> Links:
    """The undirected view, weighing 1 for an arc from a link's lower node, 2 from its higher, 3 for both."""
    arcs = links.loopless
    ways = np.where(arcs.sources < arcs.targets, 1.0, 2.0) if arcs.directed else np.full(len(arcs), 3.0)
    return Links.merged(arcs.n, arcs.sources, arcs.targets, ways, directed=False)
