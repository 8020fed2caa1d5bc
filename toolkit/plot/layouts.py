"""Where nodes go: each community fills a disc of its own, in which brokers drift towards their other ties.

The unit is about the distance between neighbouring nodes.
"""

from typing import Any

import numpy as np
import pandas as pd

from toolkit._util.arrays import Floats, Ints, inverse, stable_order, totals
from toolkit._util.checks import check_seed
from toolkit.backends.igraph import bare_igraph
from toolkit.convert.graphs import as_graph
from toolkit.convert.partitions import as_partition
from toolkit.core.graph import Graph
from toolkit.core.links import Links
from toolkit.core.partition import Partition
from toolkit.detectors.leiden import leiden
from toolkit.plot.drawing.colors import isolates
from toolkit.protocol import GraphLike, PartitionLike
from toolkit.structure.igraph_calls import seeded
from toolkit.structure.mixing import Tally

_MOST_ARRANGED = 300  # communities placed by their links; the rest go in rings around them
_MOST_BY_DISTANCE = 250  # nodes that Kamada and Kawai's quadratic method gets
_MOST_RELAXED = 50_000  # nodes; beyond that, each disc is just filled from its hubs outwards
_MOST_CLEARED = 25_000  # nodes × links, up to which nodes step aside from links
_STEPS = 80


def layout(g: GraphLike, p: PartitionLike = None, *, seed: int = 0) -> pd.DataFrame:
    """Positions that keep communities apart. One graph, partition and seed give one layout.

    Returns:
        By node: `x`, `y` and `community`. Pass it to `network` as `layout=`, with any partition.

    Examples:
        >>> import toolkit as tk
        >>> tk.plot.layout(tk.datasets.karate(), "club").columns.tolist()
        ['x', 'y', 'community']
    """
    g, p = partitioned(g, p, seed)
    x, y = positions(g, p, seed).T
    table: pd.DataFrame = g.table({"x": x, "y": y})
    table["community"] = p.to_series().array
    return table


def partitioned(g: GraphLike, p: PartitionLike, seed: int) -> tuple[Graph, Partition]:
    """The graph and its partition, which is Leiden's by default."""
    check_seed(seed)
    g = as_graph(g)
    return g, leiden(g, seed=seed) if p is None else as_partition(p, g)


def positions(g: Graph, p: Partition, seed: int) -> Floats:
    """A row of x and y for each node number."""
    codes, points = g.numbered(p.codes), np.empty((g.n_nodes, 2))
    alone = isolates(g, p)[codes]
    if not alone.all():
        ties = g.links.undirected.among(np.flatnonzero(~alone)) if alone.any() else g.links.undirected
        points[~alone] = _in_discs(ties, np.array(pd.factorize(codes[~alone])[0], np.int32), seed)
    points[alone] = _block(int(alone.sum()), points[~alone])
    return points


def _block(count: int, others: Floats) -> Floats:
    """A tight grid at the bottom right of other points."""
    step, columns = 0.5 if count > 25 else 0.8, int(np.ceil(np.sqrt(count))) or 1
    grid = step * np.column_stack(np.divmod(np.arange(count), columns)[::-1])
    if not (count and len(others)):
        return np.asarray(grid)
    (width, height), bottom = grid.max(0), others[:, 1].min()
    gap = 1 + np.ptp(others, axis=0).max() / 15
    beside = others[others[:, 1] < bottom + height + gap, 0].max()
    return np.asarray(grid + np.array([max(beside + gap, others[:, 0].max() - width), bottom]))


def _in_discs(ties: Links, codes: Ints, seed: int) -> Floats:
    sizes = np.bincount(codes)
    radii = 0.6 * np.sqrt(sizes)
    gap = min(1.1, 0.1 * np.sqrt(ties.n)) + 0.02 * np.sqrt(ties.n) - 0.2
    centres = discs(radii, Tally.of(ties, codes, len(sizes)).between, gap, seed)
    points = _sunflowers(codes, ties.degrees[0])
    if ties.n > _MOST_RELAXED:
        return np.asarray(centres[codes] + points)
    outward = _pull(centres[codes], ties.sources, ties.targets)
    inside = ties.where(codes[ties.sources] == codes[ties.targets])
    graph = bare_igraph(inside.n, inside.sources, inside.targets, False)
    for members in np.split(stable_order(codes), sizes.cumsum()[:-1]):
        if len(members) > 2:
            points[members] = _filling_disc(_spring_layout(graph.induced_subgraph(members.tolist()), seed))
        points[members] = _turned(points[members], outward[members])
    return _relaxed(centres[codes] + points, ties, codes, centres[codes], (radii - 0.45)[codes])


def discs(radii: Floats, between: Links, gap: float, seed: int) -> Floats:
    """Centres for discs that do not overlap, with strongly linked ones close together."""
    order = np.argsort(-radii, kind="stable")
    pieces = between.components()
    main = pieces == totals(pieces, radii**2, len(radii)).argmax()
    central = radii[order] > radii.max() / np.where(main[order], 12, 2)
    central &= central.cumsum() <= _MOST_ARRANGED
    core, rest = order[central], order[~central]
    centres = np.zeros((len(radii), 2))
    centres[core] = _packed(radii[core] + gap / 2, between.among(core), seed)
    reach = (np.hypot(*centres[core].T) + radii[core]).max()
    centres[rest] = _rings(radii[rest] + gap / 8, reach + gap / 2)
    return centres


def _packed(radii: Floats, between: Links, seed: int) -> Floats:
    """The best of a few tries at pulling discs together along their links while they push each other off."""
    k = len(radii)
    if k == 1:
        return np.zeros((1, 2))
    strength = np.zeros((k, k))
    strength[between.sources, between.targets] = between.weights
    strength = (strength + strength.T) / (strength.max() or 1)
    shares = strength / strength.sum(1, keepdims=True).clip(1e-300)
    apart = radii[:, None] + radii
    yields = (radii**2 / (radii[:, None] ** 2 + radii**2)) * (1 - np.eye(k))  # the smaller disc gives way
    tries = np.random.default_rng(seed).normal(size=(max(1, min(24, 12_000 // k**2)), k, 2)) @ [1, 1j]
    size = np.sqrt((radii**2).sum())
    for _ in range(12):  # smoothing along links gathers related discs before they can block each other
        tries = (tries + tries @ shares.T) / 2
        tries -= tries.mean(1, keepdims=True)
        tries *= size / np.abs(tries).mean(1, keepdims=True).clip(1e-9)
        tries += size / 50 * np.exp(2.4j * np.arange(k))
    for heat in np.r_[np.linspace(1, 0, 150), np.zeros(40)]:
        tries += heat * (0.15 * (tries @ shares.T - tries * shares.sum(1)) - 0.03 * tries.real)
        tries -= heat * 0.045j * tries.imag  # pages are wider than tall
        gaps = tries[:, :, None] - tries[:, None]
        lengths = np.abs(gaps) + 1e-9
        tries += 0.8 * (gaps * (yields * (apart / lengths - 1).clip(0))).sum(2)
    lengths = np.abs(tries[:, :, None] - tries[:, None]) + np.diag(2 * radii)
    stretch = (apart / lengths).max((1, 2))  # which removes any overlap that is left
    best = (stretch * ((strength + strength.mean() / 4 + 1e-9) * lengths).sum((1, 2))).argmin()
    centres = np.column_stack([tries[best].real, tries[best].imag]) * stretch[best]
    centres -= np.average(centres, 0, radii**2)
    return np.asarray(centres @ np.linalg.eigh(centres.T @ centres)[1][:, ::-1])


def _rings(radii: Floats, reach: float) -> Floats:
    """Centres for discs, largest first, in rings beyond some distance from the origin."""
    centres, start = np.zeros((len(radii), 2)), 0
    while start < len(radii):
        distance = reach + radii[start]
        widths = 2 * np.arcsin(radii[start : start + int(np.pi * distance / radii[-1])] / distance)
        widths = widths[widths.cumsum() <= 2 * np.pi]
        turns = widths.cumsum() - widths / 2 - widths.sum() / 2
        centres[start : start + len(turns)] = distance * np.column_stack([np.cos(turns), np.sin(turns)])
        reach, start = distance + radii[start], start + len(turns)
    return centres


def _sunflowers(codes: Ints, degrees: Floats) -> Floats:
    """Evenly spread points around 0 for each community, with its hubs in the middle."""
    sizes = np.bincount(codes)
    rank = inverse(np.lexsort((-degrees, codes))) - (sizes.cumsum() - sizes)[codes]
    turns, distance = rank * np.pi * (3 - np.sqrt(5)), 0.55 * np.sqrt(rank + 0.5) * (sizes[codes] > 1)
    return np.column_stack([distance * np.cos(turns), distance * np.sin(turns)])


def _spring_layout(graph: Any, seed: int) -> Floats:
    with seeded(seed):
        if graph.vcount() <= _MOST_BY_DISTANCE:
            return np.array(graph.layout_kamada_kawai().coords)
        return np.array(graph.layout_fruchterman_reingold(niter=150, grid=graph.vcount() > 600).coords)


def _filling_disc(points: Floats) -> Floats:
    """Keep each point's direction from the middle and its rank in distance, and even out the density."""
    points = points - points.mean(0)
    distance = np.hypot(*points.T).clip(1e-9)
    return np.asarray(points * (0.55 * np.sqrt(inverse(np.argsort(distance)) + 0.1) / distance)[:, None])


def _turned(points: Floats, towards: Floats) -> Floats:
    """Rotate or mirror points about 0 so that they best face the given directions."""
    left, _, right = np.linalg.svd(points.T @ towards)
    return np.asarray(points @ left @ right)


def _pull(points: Floats, a: Ints, b: Ints, stiffness: Floats | float = 1.0) -> Floats:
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


def _relaxed(points: Floats, ties: Links, codes: Ints, centres: Floats, room: Floats) -> Floats:
    """Let links pull and near neighbours push, while each node stays in its disc."""
    from scipy.spatial import KDTree

    a, b = ties.sources, ties.targets
    within = codes[a] == codes[b]
    degree = np.bincount(np.r_[a, b], minlength=len(points)).clip(2)[:, None]
    for heat in np.r_[np.linspace(1, 0, _STEPS), np.zeros(_STEPS // 4)]:
        if heat:
            lengths = np.hypot(*(points[a] - points[b]).T).clip(1e-9)
            points += heat * 0.12 * _pull(points, a, b, np.where(within, 1, 1.5) / lengths.clip(1)) / degree
        if len(points) * len(a) <= _MOST_CLEARED:
            points += _off_links(points, a, b)
        u, v = KDTree(points).query_pairs(1.15, output_type="ndarray").T
        lengths = np.hypot(*(points[u] - points[v]).T).clip(1e-9)
        points -= _pull(points, u, v, 0.3 * (1.15 / lengths - 1))
        offsets = points - centres
        points = centres + offsets * (room / np.hypot(*offsets.T).clip(1e-9)).clip(max=1)[:, None]
    return points
