"""Leiden on igraph and on leidenalg. Each engine returns a membership and its quality."""

from typing import Any

import numpy as np

from toolkit._util.arrays import Flags, Ints
from toolkit._util.threads import interrupts_held
from toolkit.core.links import Links
from toolkit.structure.igraph_calls import numbered_igraph, relative_weights, seeded

OBJECTIVES = {  # leidenalg's class for each
    "modularity": "RBConfigurationVertexPartition",
    "cpm": "CPMVertexPartition",
    "rber": "RBERVertexPartition",
    "significance": "SignificanceVertexPartition",
    "surprise": "SurpriseVertexPartition",
}
WITHOUT_RESOLUTION = ("significance", "surprise")


def on_igraph(
    links: Links, resolution: float, rounds: int, seed: int, start: Ints | None
) -> tuple[Ints, float]:
    import igraph

    graph, weights = numbered_igraph(links), relative_weights(links)
    # igraph's own node weights leave out loops and direction, and so optimise something else.
    leaving, entering = ((degree / (links.total / len(links))).tolist() for degree in links.degrees)
    with interrupts_held(), seeded(seed):  # igraph 1.0's Leiden aborts the process if it is interrupted
        # The base class returns the membership as it is, without building a VertexClustering.
        membership, quality = igraph.GraphBase.community_leiden(
            graph,
            edge_weights=weights,
            node_weights=leaving,
            node_in_weights=entering if links.directed else None,
            resolution=resolution,
            normalize_resolution=True,
            initial_membership=None if start is None else start.tolist(),
            n_iterations=rounds,
        )
    return np.array(membership), quality


def on_leidenalg(
    links: Links,
    resolution: float,
    rounds: int,
    seed: int,
    start: Ints | None,
    objective: str,
    fixed: Flags | None,
) -> tuple[Ints, float]:
    import leidenalg

    options: dict[str, Any] = {} if objective in WITHOUT_RESOLUTION else {"resolution_parameter": resolution}
    if links.weights is not None:
        options["weights"] = relative_weights(links) if objective == "modularity" else links.weights.tolist()
    state = getattr(leidenalg, OBJECTIVES[objective])(
        numbered_igraph(links), initial_membership=None if start is None else start.tolist(), **options
    )
    optimiser = leidenalg.Optimiser()
    optimiser.set_rng_seed(seed % 2**31)  # before 0.12, it takes a signed 32-bit number
    optimiser.optimise_partition(state, rounds, None if fixed is None else fixed.tolist())
    arcs = len(links) * (1 if links.directed else 2)  # leidenalg's modularity is not divided by them
    return np.array(state.membership), state.quality() / (arcs if objective == "modularity" else 1)
