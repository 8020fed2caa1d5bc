"""Communities within communities."""

import numpy as np
import pandas as pd

from toolkit._util.arrays import Flags, Ints, totals
from toolkit._util.checks import check_integer, check_number, check_seed
from toolkit.convert.graphs import ensure_graph
from toolkit.core.links import Links
from toolkit.detectors.membership import detected_partition
from toolkit.detectors.native_leiden import leiden_membership, renumbered
from toolkit.detectors.objectives import modularity_masses
from toolkit.protocol import GraphLike

_NEARLY_WHOLE = 0.9  # of a community's nodes; or a hub would shed a few leaves at each of many levels


def hierarchy(g: GraphLike, max_size: int = 50, *, resolution: float = 1.0, seed: int = 0) -> pd.DataFrame:
    """Leiden communities, each split again by Leiden as a graph of its own until none exceeds `max_size`.

    A community that fits passes down unchanged. Where modularity would keep over nine tenths of one
    together, as in a clique or a star, those are cut into connected parts that fit.

    Args:
        g: The graph.
        max_size: The most nodes in a community of the last level.
        resolution: For every level. Higher values give smaller communities.
        seed: For a private random generator.

    Returns:
        By node, the columns `level_0`, `level_1` and so on. Each is a partition, numbered from its
        largest community down and nested in the one before. The first is `leiden(g, resolution, seed=seed)`.

    Examples:
        >>> import toolkit as tk
        >>> levels = tk.hierarchy(tk.datasets.karate(), max_size=8)
        >>> levels["level_0"].value_counts().tolist()
        [12, 11, 6, 5]
        >>> int(levels.iloc[:, -1].value_counts().max()) <= 8
        True
    """
    check_integer("max_size", max_size, low=1)
    check_number("resolution", resolution)
    check_seed(seed)
    g = ensure_graph(g)
    levels = [leiden_membership(g.links, int(seed), modularity_masses(g.links, float(resolution)))]
    while (large := np.bincount(above := levels[-1]) > max_size).any():
        below = _split(g.links, above, large, float(resolution), int(seed))
        parent_sizes = np.bincount(above)[above[np.unique(below, return_index=True)[1]]]
        if (unsplit := np.bincount(below) > np.maximum(max_size, _NEARLY_WHOLE * parent_sizes)).any():
            below = _split(g.links, below, unsplit, float(resolution), int(seed), int(max_size))
        levels.append(below)
    columns = {f"level_{i}": detected_partition(g, level).codes for i, level in enumerate(levels)}
    return pd.DataFrame(columns, g.nodes.view(), dtype=np.int64)


def _split(
    links: Links, membership: Ints, chosen: Flags, resolution: float, seed: int, max_size: int | None = None
) -> Ints:
    """Run Leiden inside all the chosen communities at once, each with its own degrees and total weight."""
    community = membership[links.sources]
    inner = links.where(chosen[community] & (community == membership[links.targets]))
    out, into = modularity_masses(inner, resolution)
    share = totals(membership[inner.sources], inner.weights, len(chosen)) / inner.total
    masses = out / np.where(chosen, share, 1)[membership], into
    parts = leiden_membership(inner, seed, masses, max_size=max_size)
    return renumbered(np.where(chosen[membership], ~parts, membership))
