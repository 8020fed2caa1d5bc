"""RELISON's global community metrics (Sanz-Cruzado and Castells), one function each.

Each takes any graph and any partition. On a weighted graph a number of links is their total weight.
An undirected link is two opposite arcs, except in `weak_ties` and `edge_gini_complement`. 0/0 is NaN.
For N values sorted upwards, G(x, D) = Σ (2i − N − 1) x_i / (D Σ x).

Examples:
    >>> import toolkit as tk
    >>> two_triangles = {"a": ["b", "c"], "b": ["c"], "c": ["d"], "d": ["e", "f"], "e": ["f"]}
    >>> halves = [{"a", "b", "c"}, {"d", "e", "f"}]
    >>> tk.metrics.weak_ties(two_triangles, halves)
    1
    >>> round(tk.metrics.normalized_modularity(two_triangles, halves), 4)
    0.7143
"""

from toolkit.metrics import formulas
from toolkit.protocol import GraphLike, PartitionLike
from toolkit.structure.mixing import mixing_of

__all__ = [
    "degree_gini_complement",
    "destiny_community_size",
    "edge_gini_complement",
    "modularity",
    "modularity_complement",
    "n_communities",
    "normalized_modularity",
    "size_gini_complement",
    "weak_ties",
]


def n_communities(g: GraphLike, p: PartitionLike) -> int:
    """The number of communities, k."""
    return formulas.n_communities(mixing_of(g, p))


def weak_ties(g: GraphLike, p: PartitionLike) -> float:
    """The links between different communities."""
    return formulas.weak_ties(mixing_of(g, p))


def destiny_community_size(g: GraphLike, p: PartitionLike) -> float:
    """The mean size of the community that an arc between communities arrives in. NaN if there is none."""
    return formulas.destiny_community_size(mixing_of(g, p))


def modularity(g: GraphLike, p: PartitionLike, resolution: float = 1.0) -> float:
    """Newman's Q = (I − resolution·K) / m. NaN with no links.

    I is the arcs inside communities, m is all arcs, and K = Σ out(c)·in(c) / m.
    """
    return formulas.modularity(mixing_of(g, p), resolution)


def normalized_modularity(g: GraphLike, p: PartitionLike) -> float:
    """(I − K) / (m − K), which RELISON calls "Modularity". NaN if one community holds every link."""
    return formulas.normalized_modularity(mixing_of(g, p))


def modularity_complement(g: GraphLike, p: PartitionLike) -> float:
    """(1 − normalized modularity) / 2: 0 when no link crosses between communities."""
    return formulas.modularity_complement(mixing_of(g, p))


def size_gini_complement(g: GraphLike, p: PartitionLike) -> float:
    """1 − G(community sizes, k − 1): 1 when all are equally large. NaN for one community."""
    return formulas.size_gini_complement(mixing_of(g, p))


def degree_gini_complement(
    g: GraphLike, p: PartitionLike, variant: str = "inter", orientation: str = "und", self_loops: bool = True
) -> float:
    """1 − G(community degrees, k − 1): 1 when all communities have equally many links.

    Args:
        g: The graph.
        p: The partition.
        variant: "inter" counts the links between communities, and "complete" counts all.
        orientation: "in", "out", "und" (both), or "mutual": arcs whose reverse exists too, at the
            smaller of the two weights. On an undirected graph all four agree.
        self_loops: Whether "complete" counts links from a node to itself.
    """
    return formulas.degree_gini_complement(mixing_of(g, p), variant, orientation, self_loops)


def edge_gini_complement(
    g: GraphLike, p: PartitionLike, variant: str = "inter", self_loops: bool = True, corrected: bool = False
) -> float:
    """1 − G(cells, N): 1 when links spread evenly over the N pairs of communities.

    Args:
        g: The graph.
        p: The partition.
        variant: "inter" has a cell per pair of different communities (ordered, if directed).
            "semi_complete" adds one cell for all inside links, and "complete" one per community.
        self_loops: Whether links from a node to itself count.
        corrected: Divide by N − 1 as RELISON's program does, and not by N as its manual does.
    """
    return formulas.edge_gini_complement(mixing_of(g, p), variant, self_loops, corrected)
