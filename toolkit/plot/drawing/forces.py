"""Where nodes go within one group: links pull, and neighbours push.

The unit is about the distance between neighbouring nodes.
"""

from typing import Any

import numpy as np

from toolkit._util.arrays import Floats, Ints, inverse, totals
from toolkit.backends.igraph import bare_igraph
from toolkit.core.links import Links
from toolkit.structure.igraph_calls import seeded

_MOST_BY_DISTANCE = 250  # nodes that Kamada and Kawai's quadratic method gets
_MOST_BY_FORCE = 1000  # nodes that Fruchterman and Reingold's gets
_MOST_CLEARED = 25_000  # nodes × links, up to which nodes step aside from links
_PIVOTS = 30


def spring_layout(ties: Links, seed: int) -> Floats:
    """Points around 0 whose distances follow the graph's, by the best method that its size allows."""
    graph = bare_igraph(ties.n, ties.sources, ties.targets, False)
    with seeded(seed):
        if ties.n <= _MOST_BY_DISTANCE:
            points = np.array(graph.layout_kamada_kawai().coords)
        else:
            points = _pivot_scaling(ties, seed)
            if ties.n <= _MOST_BY_FORCE:
                start = (points * np.sqrt(ties.n) / 3).tolist()
                layout = graph.layout_fruchterman_reingold(seed=start, niter=100, grid=False)
                points = np.array(layout.coords)
    return np.asarray(points - points.mean(0))


def _pivot_scaling(ties: Links, seed: int) -> Floats:
    """Classical scaling of the distances to a few nodes (Brandes and Pich 2007), with a spread of 1."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    rng, (indptr, indices, _) = np.random.default_rng(seed), ties.adjacency
    matrix: Any = csr_array((np.ones(len(indices)), indices, indptr.astype(np.int32)), shape=(ties.n, ties.n))
    hops = dijkstra(matrix, unweighted=True, indices=rng.choice(ties.n, _PIVOTS, replace=False)).T
    squares = hops.clip(max=hops[np.isfinite(hops)].max() + 1) ** 2
    squares -= squares.mean(0)
    squares -= squares.mean(1, keepdims=True)
    points = squares @ np.linalg.eigh(squares.T @ squares)[1][:, :-3:-1]
    return np.asarray(points / (points.std() or 1) + rng.normal(0, 0.02, points.shape))  # twins must part


def unit_density(points: Floats) -> Floats:
    """Keep the shape, lay it on its side, and scale it so that a typical point has a unit of area."""
    from scipy.spatial import KDTree

    if len(points) > _MOST_BY_DISTANCE:  # a few long strands would leave the rest of the picture small
        distance = np.hypot(*points.T).clip(1e-9)
        beyond = (distance - np.quantile(distance, 0.9)).clip(0)
        points = points * (1 - 0.6 * beyond / distance)[:, None]
    count = min(len(points) - 1, 8)
    reach = np.median(KDTree(points).query(points, [count + 1])[0])
    sideways = np.linalg.eigh(points.T @ points)[1][:, ::-1]
    return np.asarray(points @ sideways * 0.7 * np.sqrt(count) / reach)


def filling_disc(points: Floats) -> Floats:
    """Even out the density. Each point keeps its rank in distance from the middle, and its direction.

    Many points lie in lumps, so they keep only their rank in direction, and in distance within a sector.
    """
    n, distance, angle = len(points), np.hypot(*points.T), np.arctan2(points[:, 1], points[:, 0])
    sectors = np.zeros(n, np.int64)
    if n > _MOST_BY_FORCE:
        turns = inverse(np.argsort(angle)) / n
        angle, sectors = 2 * np.pi * turns, (turns * int(np.sqrt(n) / 2)).astype(np.int64)
    sizes = np.bincount(sectors)
    ranks = inverse(np.lexsort((distance, sectors))) - (sizes.cumsum() - sizes)[sectors]
    distance = 0.55 * np.sqrt((ranks + 0.1) * n / sizes[sectors])
    return np.column_stack([distance * np.cos(angle), distance * np.sin(angle)])


def turned(points: Floats, towards: Floats) -> Floats:
    """Rotate or mirror points about 0 so that they best face the given directions."""
    left, _, right = np.linalg.svd(points.T @ towards)
    return np.asarray(points @ left @ right)


def pull(points: Floats, a: Ints, b: Ints, stiffness: Floats | float = 1.0) -> Floats:
    """The sum, for each point, of springs between the pairs a and b."""
    n = len(points)
    forces = ((column[b] - column[a]) * stiffness for column in points.T)
    return np.column_stack([totals(a, force, n) - totals(b, force, n) for force in forces])


def _off_links(points: Floats, a: Ints, b: Ints) -> Floats:
    """Moves that part nodes from the links that pass through them, and would seem to end there."""
    z = points @ np.array([1, 1j])
    along = z[b] - z[a] + 1e-9
    seen = (z[:, None] - z[a]) / along  # from each link's start, with its end at 1
    aside = seen.imag * np.abs(along)
    close = (np.abs(seen.real - 0.5) < 0.49) * (0.4 - np.abs(aside)).clip(0)
    push = 0.15 * close * np.sign(aside) * 1j * along / np.abs(along)
    moves = push.sum(1)
    np.subtract.at(moves, a, (push * (1 - seen.real)).sum(0))
    np.subtract.at(moves, b, (push * seen.real).sum(0))
    return np.column_stack([moves.real, moves.imag])


def relaxed(
    points: Floats, ties: Links, codes: Ints, centres: Floats, room: Floats, tension: float
) -> Floats:
    """Let links pull and near neighbours push, while each node stays in its disc."""
    from scipy.spatial import KDTree

    a, b = ties.sources, ties.targets
    within = codes[a] == codes[b]
    degree = np.bincount(np.r_[a, b], minlength=len(points)).clip(2)[:, None]
    steps = int(np.interp(len(points), [2000, 20_000], [80, 16]))  # in a crowd, the last moves cannot be seen
    for heat in np.r_[np.linspace(1, 0, steps), np.zeros(max(12, steps // 4))]:
        if heat:
            lengths = np.hypot(*(points[a] - points[b]).T).clip(1e-9)
            points += heat * tension * pull(points, a, b, np.where(within, 1, 1.5) / lengths.clip(1)) / degree
        if len(points) * len(a) <= _MOST_CLEARED:
            points += _off_links(points, a, b)
        u, v = KDTree(points).query_pairs(1.15, output_type="ndarray").T
        lengths = np.hypot(*(points[u] - points[v]).T).clip(1e-9)
        points -= pull(points, u, v, 0.3 * (1.15 / lengths - 1))
        offsets = points - centres
        points = centres + offsets * (room / np.hypot(*offsets.T).clip(1e-9)).clip(max=1)[:, None]
    return points
