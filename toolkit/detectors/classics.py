"""igraph's other detectors. Reach them through `detect`, which checks the input."""

import numpy as np

from toolkit._util.checks import check_integer, check_number
from toolkit.core.graph import Graph
from toolkit.core.partition import Partition
from toolkit.detectors.membership import detected_partition
from toolkit.structure.igraph_calls import call_detector

_REDRAW_UP_TO = 10_000  # nodes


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
    variant = "fast" if g.directed else "dominance" if g.n_nodes <= _REDRAW_UP_TO else "retention"
    membership = call_detector("label_propagation", g.links, seed, None, None, variant)
    return detected_partition(g, membership, method="label_propagation", variant=variant, seed=seed)
