"""Undoing the merges that modularity's resolution limit makes."""

import numpy as np

from toolkit._util.arrays import TOLERANCE, totals
from toolkit._util.checks import check_number
from toolkit.convert.graphs import ensure_graph
from toolkit.convert.partitions import as_partition
from toolkit.core.partition import Partition
from toolkit.detectors.clpa import default_clpa
from toolkit.detectors.membership import detected_partition
from toolkit.protocol import GraphLike, PartitionLike
from toolkit.structure.mixing import Mixing


def unmerge(g: GraphLike, p: PartitionLike, conductance: float = 0.1) -> Partition:
    """Split from each community the groups that are barely tied to the rest of it.

    In a large graph, a few ties between two small communities make modularity merge them, which hides
    the very nodes that hold those ties. C-LPA proposes the groups.
    A partition that has none comes back as it is.

    Args:
        g: The graph.
        p: The partition.
        conductance: A group leaves if its conductance within its community is below this.

    Examples:
        >>> import networkx as nx, toolkit as tk
        >>> ring = nx.ring_of_cliques(60, 5)
        >>> p = tk.leiden(ring)
        >>> p.n_communities < 60, tk.unmerge(ring, p).n_communities
        (True, 60)
    """
    check_number("conductance", conductance, high=1)
    g = ensure_graph(g)
    given = as_partition(p, g)
    codes, view = g.numbered(given.codes), g.links.undirected
    inside = view.where(codes[view.sources] == codes[view.targets])
    groups = inside.components(within=g.numbered(default_clpa(g).codes))  # each is named by a member
    mixing = Mixing.of(inside, groups, g.n_nodes)
    cut, volume = mixing.degrees("inter", "und"), mixing.degrees("complete", "und")
    rest = totals(codes, volume, given.n_communities)[codes] - volume
    leaves = cut < (conductance - TOLERANCE) * np.minimum(volume, rest)
    if not leaves.any():
        return given
    parts = inside.components(within=np.where(leaves[groups], groups, -1))
    return detected_partition(g, parts, **{**given.provenance, "unmerged": conductance})
