"""igraph's other detectors. Reach them through `detect`, which checks the input."""

import numpy as np

from toolkit._util.checks import check_integer, check_number
from toolkit.core.graph import Graph
from toolkit.core.links import Links
from toolkit.core.partition import Partition
from toolkit.detectors.membership import detected_partition
from toolkit.errors import InputError
from toolkit.structure.igraph_calls import call_detector

_REDRAW_UP_TO = 10_000  # nodes
_MOST_CHAIN_STEPS = 300_000_000  # a chain's length times the graph's links


def louvain(g: Graph, *, seed: int = 0, resolution: float = 1.0) -> Partition:
    """Multilevel optimisation of modularity (Blondel et al. 2008)."""
    check_number("resolution", resolution)
    links = g.links.folded
    membership = (
        call_detector("multilevel", links, seed, False, float(resolution)) if len(links) else range(links.n)
    )
    return detected_partition(g, membership, folded=True, method="louvain", resolution=resolution, seed=seed)


def infomap(g: Graph, *, seed: int = 0, trials: int = 10) -> Partition:
    """The shortest two-level description of a random walk (Rosvall and Bergstrom 2008), best of `trials`."""
    check_integer("trials", trials, low=1)
    membership = (
        call_detector("infomap", g.links, seed, None, int(trials))[0] if g.n_edges else range(g.n_nodes)
    )
    # Where it finds no structure, Infomap puts even unconnected parts in one module.
    parts = g.links.components().astype(np.int64)
    return detected_partition(g, parts * g.n_nodes + membership, method="infomap", trials=trials, seed=seed)


def label_propagation(g: Graph, *, seed: int = 0) -> Partition:
    """Each node takes its neighbours' commonest label (Raghavan et al. 2007). Labels travel along arcs.

    Directed graphs take Traag and Šubelj's (2023) queue, since whole sweeps are cubic on a ring of arcs.
    It is not for the others, on which one label floods more often. On large ones a node keeps its label
    in a tie, since drawing again is quadratic on a path.
    """
    if not g.directed and (chain := _longest_chain(g.links.loopless)) * g.n_edges > _MOST_CHAIN_STEPS:
        raise InputError(
            f"label_propagation would pass a label down a chain of {chain:,} links of falling weight, "
            f"a sweep for each; at this size it takes a chain of at most {_MOST_CHAIN_STEPS // g.n_edges:,}",
            "{detector:'leiden'} has no such limit",
        )
    variant = "fast" if g.directed else "dominance" if g.n_nodes <= _REDRAW_UP_TO else "retention"
    membership = call_detector("label_propagation", g.links, seed, None, None, variant)
    return detected_partition(g, membership, method="label_propagation", variant=variant, seed=seed)


def _longest_chain(ties: Links) -> int:
    """The most nodes in a row that must each take the next one's label, which has over half their weight."""
    if ties.weights is None:
        return 0
    nodes = np.arange(ties.n)
    leader = nodes.copy()
    for near, far in (ties.sources, ties.targets), (ties.targets, ties.sources):
        decisive = 2 * ties.weights > ties.degrees[0][near]
        leader[near[decisive]] = far[decisive]
    leader = np.where(leader[leader] == nodes, nodes, leader)  # a chain ends at a pair that lead each other
    length = (leader != nodes).astype(np.int64)
    for _ in range(ties.n.bit_length()):
        if not (further := length[leader]).any():
            break
        length, leader = length + further, leader[leader]
    return int(length.max(initial=0))
