"""Where nodes go. By default that follows from the graph alone, so a poor partition looks poor.

The unit is about the distance between neighbouring nodes.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from toolkit._util.arrays import Floats, Ints, inverse, stable_order
from toolkit._util.checks import check_choice
from toolkit._util.wording import some
from toolkit.core.graph import Graph
from toolkit.core.labels import label_index
from toolkit.core.links import Links
from toolkit.detectors.leiden import leiden
from toolkit.errors import InputError, InputTypeError
from toolkit.holes.partition import broker_partition
from toolkit.plot.drawing import forces
from toolkit.plot.drawing.discs import disc_centres
from toolkit.plot.drawing.groups import Groups, grouped
from toolkit.protocol import GraphLike, PartitionLike
from toolkit.structure.mixing import Tally

METHODS = ("auto", "force", "discs")

_MOST_RELAXED = 50_000  # nodes; beyond that, each disc is just filled from its hubs outwards
_LEAST_DISC = 0.005  # of the nodes
_FIRM = 0.5  # most real networks tried gave 0.6 to 0.95; random graphs, lattices and trees 0.05 to 0.35


def layout(g: GraphLike, p: PartitionLike = None, *, method: str = "auto", seed: int = 0) -> pd.DataFrame:
    """Positions for the nodes. One graph and seed give one layout, whatever the order of the rows.

    Args:
        g: The graph.
        p: The partition for the `community` column. By default `broker_partition`'s.
        method: "force" places nodes by their links. "auto" gives a disc to each of the graph's own
            communities if they are firm, and is otherwise "force". Neither looks at `p`. "discs" gives a
            disc to each community of `p`, so that even a random partition looks tidy.
        seed: For the layout and the default partition.

    Returns:
        By node: `x`, `y` and `community`. Pass it to `network` as `layout=`, with any partition.

    Examples:
        >>> import toolkit as tk
        >>> tk.plot.layout(tk.datasets.karate(), "club").columns.tolist()
        ['x', 'y', 'community']
    """
    check_choice("method", method, METHODS)
    g, groups = grouped(g, p, seed)
    x, y = positions(g, method, groups.codes, seed).T
    table: pd.DataFrame = g.table({"x": x, "y": y})
    table["community"] = pd.Series(groups.p.names).reindex(groups.codes[g.numbers]).array
    return table


def positions(g: Graph, method: str = "auto", codes: Ints | None = None, seed: int = 0) -> Floats:
    """A row of x and y for each node number. Only "discs" reads the nodes' community `codes`."""
    ties = g.links.undirected
    if method == "auto" and _has_firm_communities(g, seed):
        method, codes = "discs", _own_communities(g, seed)
    discs = method == "discs"
    groups = pd.factorize(codes if discs and codes is not None else ties.components())[0]
    alone = (np.bincount(groups)[groups] == 1) & (np.diff(ties.adjacency.indptr) == 0)
    points = np.empty((g.n_nodes, 2))
    if not alone.all():
        ties = ties.among(np.flatnonzero(~alone)) if alone.any() else ties
        groups = np.array(pd.factorize(groups[~alone])[0], np.int32)
        points[~alone] = (_in_discs if discs else _by_force)(ties, groups, seed)
    points[alone] = _block(int(alone.sum()), points[~alone])
    return points


def as_positions(g: Graph, layout: Any, groups: Groups, seed: int) -> tuple[Floats, Floats]:
    """From a method's name, a table or a mapping: each node number's place, and all the layout's places."""
    if layout is None or (isinstance(layout, str) and layout in METHODS):
        points = positions(g, layout or "auto", groups.codes, seed)
        return points, points
    if not isinstance(layout, pd.DataFrame | Mapping):
        error = InputError if isinstance(layout, str) else InputTypeError
        raise error(f"layout must be {some(METHODS)}, a table from tk.plot.layout or a mapping to (x, y)")
    try:
        if isinstance(layout, pd.DataFrame):
            labels, places = layout.index, layout[["x", "y"]].to_numpy(np.float64)
        else:
            labels, places = label_index(layout), np.array(list(layout.values()), np.float64)
        places = places.reshape(len(labels), 2)
        points = np.vstack([places, [np.nan, np.nan]])[labels.get_indexer(g.nodes)]
    except (KeyError, TypeError, ValueError, pd.errors.InvalidIndexError):
        raise InputError("layout must give each node two numbers, x and y, once") from None
    if len(missing := g.nodes[np.flatnonzero(~np.isfinite(points).all(1))]):
        raise InputError(f"the layout has no position for {some(missing)}; make one with tk.plot.layout")
    return points[g.positions], places[np.isfinite(places).all(1)]


def _has_firm_communities(g: Graph, seed: int) -> bool:
    """Whether Leiden cuts much the same links when each weight is shaken by up to half.

    Leiden splits any graph, but where there are no communities its cuts move (Karrer, Levina and Newman
    2008). A high modularity would not tell, since lattices and sparse random graphs have one.
    """
    ties, rng = g.links.undirected, np.random.default_rng(seed)
    weights = np.ones(len(ties)) if ties.weights is None else ties.weights / ties.weights.max(initial=0)

    def cut(noise: float) -> Floats:
        shaken = replace(ties, weights=weights * rng.uniform(1 - noise, 1 + noise, len(ties)))
        codes = g.numbered(leiden(replace(g, links=shaken), seed=seed).codes)
        return np.asarray(codes[ties.sources] != codes[ties.targets], np.float64)

    if not len(ties) or not (plain := cut(0)).any():
        return False
    shaken = [cut(0.5) for _ in range(int(np.clip(20_000 // len(ties), 1, 16)))]
    return bool(np.mean([np.corrcoef(plain, cuts)[0, 1] if cuts.std() else 0 for cuts in shaken]) > _FIRM)


def _own_communities(g: Graph, seed: int) -> Ints:
    """The default partition, in which tiny communities may join others: a disc each would scatter them."""
    p = broker_partition(g, seed=seed)
    large = g.nodes[p.sizes[p.codes] >= _LEAST_DISC * g.n_nodes]
    return g.numbered(leiden(g, seed=seed, initial=p, fixed=large).codes)


def _by_force(ties: Links, components: Ints, seed: int) -> Floats:
    """Each component in the shape that its links give it, clear of the others."""
    points, radii = _sunflowers(components, ties.degrees[0]), np.ones(components.max() + 1)
    for members, inside in _groups_of_three_or_more(ties, components):
        points[members] = forces.unit_density(forces.spring_layout(inside, seed))
    np.maximum.at(radii, components, np.hypot(*points.T))
    centres = disc_centres(radii, Tally.of(ties, components, len(radii)).between, 2, seed)[components]
    if ties.n > _MOST_RELAXED:
        return np.asarray(centres + points)
    return forces.relaxed(centres + points, ties, components, centres, radii[components], tension=0.02)


def _in_discs(ties: Links, codes: Ints, seed: int) -> Floats:
    """Each community fills a disc, in which brokers drift towards their other ties."""
    radii = 0.6 * np.sqrt(np.bincount(codes))
    gap = min(1.1, 0.1 * np.sqrt(ties.n)) + 0.02 * np.sqrt(ties.n) - 0.2
    centres = disc_centres(radii, Tally.of(ties, codes, len(radii)).between, gap, seed)[codes]
    points = _sunflowers(codes, ties.degrees[0])
    if ties.n > _MOST_RELAXED:
        return np.asarray(centres + points)
    outward = forces.pull(centres, ties.sources, ties.targets)
    for members, inside in _groups_of_three_or_more(ties, codes):
        filled = forces.filling_disc(forces.spring_layout(inside, seed))
        points[members] = forces.turned(filled, outward[members])
    return forces.relaxed(centres + points, ties, codes, centres, (radii - 0.45)[codes], tension=0.12)


def _groups_of_three_or_more(ties: Links, codes: Ints) -> Iterator[tuple[Ints, Links]]:
    """The members of each, and the links among them. Smaller groups have no shape to find."""
    order, sizes = stable_order(codes), np.bincount(codes)
    inside, ends = ties.where(codes[ties.sources] == codes[ties.targets]).among(order), sizes.cumsum()
    for start, end in np.column_stack([ends - sizes, ends])[sizes > 2].tolist():
        rows = slice(*inside.sources.searchsorted(np.array([start, end], np.int32)))
        sources, targets = inside.sources[rows] - start, inside.targets[rows] - start
        yield order[start:end], Links(end - start, sources, targets, None, directed=False)


def _sunflowers(codes: Ints, degrees: Floats) -> Floats:
    """Evenly spread points around 0 for each community, with its hubs in the middle."""
    sizes = np.bincount(codes)
    rank = inverse(np.lexsort((-degrees, codes))) - (sizes.cumsum() - sizes)[codes]
    turns, distance = rank * np.pi * (3 - np.sqrt(5)), 0.55 * np.sqrt(rank + 0.5) * (sizes[codes] > 1)
    return np.column_stack([distance * np.cos(turns), distance * np.sin(turns)])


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
