"""igraph's other detectors. Reach them through `detect`, which checks the input and records any folding."""

from typing import Any

import numpy as np

from toolkit import _kernels
from toolkit._util.arrays import TOLERANCE, Ints
from toolkit._util.checks import check_integer, check_number
from toolkit._util.progress import log
from toolkit.core.graph import Graph
from toolkit.core.links import Links
from toolkit.core.partition import Partition
from toolkit.detectors.membership import detected_partition
from toolkit.structure.igraph_calls import numbered_igraph, relative_weights, seeded

_SLOW_FROM = 1e8  # the sum of squared degrees


def louvain(g: Graph, *, seed: int = 0, resolution: float = 1.0) -> Partition:
    """Multilevel optimisation of modularity (Blondel et al. 2008)."""
    check_number("resolution", resolution)
    links = g.links.folded
    membership = _call("multilevel", links, seed, False, float(resolution)) if len(links) else range(links.n)
    return detected_partition(g, membership, folded=True, method="louvain", resolution=resolution, seed=seed)


def infomap(g: Graph, *, seed: int = 0, trials: int = 10) -> Partition:
    """The shortest two-level description of a random walk (Rosvall and Bergstrom 2008), best of `trials`."""
    check_integer("trials", trials, low=1)
    membership = _call("infomap", g.links, seed, None, int(trials))[0] if g.n_edges else range(g.n_nodes)
    # Where it finds no structure, Infomap puts even unconnected parts in one module.
    parts = g.links.components().astype(np.int64)
    return detected_partition(g, parts * g.n_nodes + membership, method="infomap", trials=trials, seed=seed)


def label_propagation(g: Graph, *, seed: int = 0) -> Partition:
    """Each node takes its neighbours' commonest label (Raghavan et al. 2007). Labels travel along arcs."""
    # Whole sweeps take cubic time on a directed ring. The queue of "fast" stops by the same rule.
    variant = "fast" if g.directed else "dominance"
    membership = _call("label_propagation", g.links, seed, None, None, variant)
    return detected_partition(g, membership, method="label_propagation", variant=variant, seed=seed)


def walktrap(g: Graph, *, seed: int = 0, steps: int = 4) -> Partition:
    """Merges communities that walks of `steps` links see alike (Pons and Latapy 2005)."""
    check_integer("steps", steps, low=1)
    return detected_partition(
        g, _agglomerate("walktrap", g, seed, int(steps)), folded=True, method="walktrap", steps=steps
    )


def fast_greedy(g: Graph, *, seed: int = 0) -> Partition:
    """Merges the two communities that raise modularity most (Clauset, Newman and Moore 2004)."""
    return detected_partition(g, _agglomerate("fastgreedy", g, seed), folded=True, method="fast_greedy")


def _call(method: str, links: Links, seed: int, *settings: Any) -> Any:
    """Call igraph's base class, which returns plain lists. Each method takes the weights first."""
    import igraph

    graph, weights = numbered_igraph(links), relative_weights(links)
    with seeded(seed):
        return getattr(igraph.GraphBase, f"community_{method}")(graph, weights, *settings)


def _agglomerate(method: str, g: Graph, seed: int, *settings: Any) -> Ints:
    """Cut a dendrogram at its highest modularity. Walktrap's own figures for that are wrong with loops."""
    links = g.links.folded
    if not len(links.loopless):
        return np.arange(links.n)
    if (np.diff(links.undirected.adjacency.indptr).astype(np.float64) ** 2).sum() > _SLOW_FROM:
        log.warning(
            "%s is slow on a graph of this size or with such hubs, and may take many minutes.", method
        )
    merges = np.array(_call(method, links, seed, *settings)[0], np.int32).reshape(-1, 2)
    return _kernels.dendrograms.best_cut(
        merges, links.sources, links.targets, links.weights, links.degrees[0], TOLERANCE
    )
