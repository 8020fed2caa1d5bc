"""Overlapping communities by ego-splitting. A *tie* here is an entry of the adjacency rows: a link's end."""

from itertools import pairwise

import numpy as np
import pandas as pd

from toolkit import _kernels
from toolkit._util.arrays import (
    TOLERANCE,
    Floats,
    Ints,
    inverse,
    run_starts,
    sort_with_order,
    stable_order,
    totals,
)
from toolkit._util.checks import check_number, check_seed
from toolkit._util.threads import in_parallel
from toolkit.convert.graphs import ensure_graph
from toolkit.core.cover import Cover
from toolkit.core.links import Links
from toolkit.core.modes import require_one_mode
from toolkit.detectors.native_leiden import leiden_membership
from toolkit.detectors.objectives import modularity_masses
from toolkit.protocol import GraphLike

_EGO_RESOLUTION = 0.3  # at 1, modularity cuts up even an ego network that is one group
_EGO_LINKS = 4  # for each neighbour, so that a dense graph costs no more for each link than a sparse one
_BATCH = 16_000  # ties whose ego networks are clustered together, whatever the number of threads


def overlapping(g: GraphLike, resolution: float = 1.0, seed: int = 0) -> Cover:
    """Overlapping communities, by ego-splitting (Epasto, Lattanzi and Paes Leme 2017) on Leiden.

    Leiden groups each node's neighbours, and the node splits into a *persona* for each group. Leiden then
    partitions the personas. A node is in the community that most of its ties lead to. It is also in any
    other where its ties close a triangle, and are more than chance gives or over half as many.
    Weights are followed; direction and loops are not.

    Args:
        g: The graph.
        resolution: Higher values give smaller communities.
        seed: For a private random generator.

    Returns:
        A cover that holds every node, with its communities numbered from the largest down.

    Examples:
        >>> import toolkit as tk
        >>> c = tk.overlapping({0: [1, 2], 1: [2], 2: [3, 4], 3: [4]})
        >>> c.communities(), c[2]
        ([{0, 1, 2}, {2, 3, 4}], (0, 1))
    """
    check_number("resolution", resolution)
    check_seed(seed)
    g = ensure_graph(g)
    require_one_mode(g, "ego-splitting")
    links = g.links.undirected
    indptr, indices, weights = links.adjacency
    owner, opposite = np.repeat(np.arange(links.n, dtype=np.int32), np.diff(indptr)), stable_order(indices)

    persona, pairs = _personas(links, owner, int(seed))
    split = _persona_graph(persona, owner, opposite, weights)
    reached = leiden_membership(split, int(seed), modularity_masses(split, resolution))[persona[opposite]]
    nodes, communities = _memberships(links, owner, reached, pairs)
    # From the largest down, and equal ones by their first node.
    communities = pd.factorize(communities)[0]
    communities = inverse(stable_order(links.n - np.bincount(communities)))[communities]
    provenance = {"method": "ego-splitting", "resolution": resolution, "seed": seed}
    if g.directed:
        provenance["direction"] = "folded"
    return Cover.of(g.nodes, g.positions[nodes], communities, **provenance)


def _personas(links: Links, owner: Ints, seed: int) -> tuple[Ints, Ints]:
    """Each tie's persona, numbered in the order of the nodes; and the pairs of ties that close triangles."""
    indptr, indices, _ = links.adjacency
    up_ptr, up, _ = _kernels.triangles.upward(indptr, indices, None)

    def cluster(batch: tuple[int, int]) -> tuple[Ints, Ints]:
        rows = indptr[batch[0] : batch[1] + 1]
        size, egos = int(rows[-1] - rows[0]), owner[rows[0] : rows[-1]] - batch[0]
        pairs = np.empty((2, size * _EGO_LINKS + 1), np.int32)
        count = _kernels.ego_networks.links_among_neighbours(
            rows, indices, up_ptr, up, _EGO_LINKS, pairs[0], pairs[1]
        )
        among = Links(size, pairs[0, :count], pairs[1, :count], None, directed=True)
        degree = np.add(*among.degrees)
        # These masses give each ego network a modularity of its own.
        share = _EGO_RESOLUTION * degree / np.maximum(2 * np.bincount(egos, degree), 1)[egos]
        groups, offset = leiden_membership(among, seed, (share, degree), rounds=1), np.int32(rows[0])
        return groups + offset, pairs[:, :count] + offset

    cuts = [0, *np.unique(owner[_BATCH::_BATCH]).tolist(), links.n]
    groups, pairs = zip(
        *in_parallel(cluster, list(pairwise(cuts)), 100 * len(owner), "Ego networks"), strict=True
    )
    group = np.concatenate(groups)
    sizes = np.bincount(group)[group]
    # A node that is in no triangle shows no roles, so its links go to the largest group at both ends.
    has_roles = np.bincount(owner[sizes > 1], minlength=links.n) > 0
    group = np.where(has_roles[owner] & has_roles[indices], group, group[_best_of_run(owner, sizes)])
    return pd.factorize(group)[0], np.hstack(pairs)


def _persona_graph(persona: Ints, owner: Ints, opposite: Ints, weights: Floats | None) -> Links:
    """The links between personas, and one from each persona to its node's largest.

    Without those, a group that hangs on the rest by shared members would be a community however small.
    """
    sizes = np.bincount(persona)
    node = np.empty(len(sizes), np.int32)
    node[persona] = owner
    largest = _best_of_run(node, sizes)
    minor, once = np.flatnonzero(largest != np.arange(len(sizes))), opposite > np.arange(len(owner))
    if weights is not None:
        weights = np.r_[weights[once], (np.bincount(persona, weights) / sizes)[minor]]
    ends = np.r_[persona[once], minor], np.r_[persona[opposite[once]], largest[minor]]
    return Links.merged(len(sizes), *ends, weights, directed=False)


def _memberships(links: Links, owner: Ints, reached: Ints, pairs: Ints) -> tuple[Ints, Ints]:
    """Nodes, rising, beside their communities, given the community that each tie leads to."""
    weights, degree = links.adjacency.weights, links.degrees[0]
    k = int(reached.max(initial=-1)) + 1
    keys, order = sort_with_order(owner.astype(np.int64) * k + reached, (links.n * k).bit_length())
    starts = run_starts(keys)
    row = np.empty(len(owner), np.int32)  # by tie: which pair of a node and a community it adds to
    row[order] = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(keys)))
    nodes, communities = owner[order[starts]], reached[order[starts]]

    volume = totals(reached, weights, k)
    share = totals(row, weights, len(starts)) / degree[nodes]
    chance = volume[communities] / volume.sum()
    main = _best_of_run(nodes, share + 1e-9 * chance)  # the larger of equals
    first, second = row.take(pairs)
    belongs = np.zeros(len(starts), bool)
    belongs[first[first == second]] = True
    belongs &= share > np.minimum(chance, share[main] / 2) + TOLERANCE
    belongs[main] = True
    alone = np.flatnonzero(degree == 0)
    return np.r_[nodes[belongs], alone], np.r_[communities[belongs], k + np.arange(len(alone))]


def _best_of_run(groups: Ints, values: Floats | Ints) -> Ints:
    """For each item, the first place in its run of equal `groups` that has the run's highest value."""
    starts = run_starts(groups)
    sizes = np.diff(starts, append=len(groups))
    best = np.flatnonzero(values >= np.repeat(np.maximum.reduceat(values, starts), sizes) - TOLERANCE)
    return np.repeat(best[run_starts(groups[best])], sizes)
