"""The Leiden algorithm, on igraph or leidenalg."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from toolkit._util.arrays import Flags, Ints
from toolkit._util.checks import check_choice, check_integer, check_number, check_seed
from toolkit._util.threads import interrupts_held
from toolkit._util.wording import some
from toolkit.convert.graphs import ensure_graph
from toolkit.convert.partitions import as_partition
from toolkit.core.graph import Graph
from toolkit.core.links import Links
from toolkit.core.partition import Partition
from toolkit.detectors.membership import detected_partition
from toolkit.detectors.native_leiden import leiden_membership, modularity_masses
from toolkit.errors import InputError
from toolkit.protocol import GraphLike, PartitionLike
from toolkit.structure.igraph_calls import numbered_igraph, relative_weights, seeded
from toolkit.structure.mixing import Mixing

ENGINES = ("native", "igraph", "leidenalg")
OBJECTIVES = {  # leidenalg's class for each
    "modularity": "RBConfigurationVertexPartition",
    "cpm": "CPMVertexPartition",
    "rber": "RBERVertexPartition",
    "significance": "SignificanceVertexPartition",
    "surprise": "SurpriseVertexPartition",
}
_WITHOUT_RESOLUTION = ("significance", "surprise")


def leiden(
    g: GraphLike,
    resolution: float = 1.0,
    n_iterations: int = 2,
    seed: int = 0,
    engine: str | None = None,
    *,
    objective: str = "modularity",
    initial: PartitionLike = None,
    fixed: Iterable[Hashable] | None = None,
) -> Partition:
    """Leiden communities (Traag, Waltman and van Eck 2019), following direction, weights and loops.

    One graph and one seed give one partition, whatever the backend or the order of the rows.

    Args:
        g: The graph.
        resolution: Higher values give smaller communities.
        n_iterations: Rounds of the whole algorithm; -1 goes on until a round improves nothing.
        seed: For a private random generator.
        engine: "igraph", or the much slower "leidenalg". By default igraph, unless `objective` or
            `fixed` needs leidenalg.
        objective: "modularity", "cpm", "rber", "significance" or "surprise".
        initial: A partition to start from. Nodes that it leaves out start alone.
        fixed: Nodes that must stay in their communities of `initial`.

    Returns:
        The partition. `provenance["quality"]` is the objective's value as the engine reports it.

    Examples:
        >>> import toolkit as tk
        >>> tk.leiden({0: [1, 2], 1: [2], 2: [3], 3: [4, 5], 4: [5]}).communities()
        [{0, 1, 2}, {3, 4, 5}]
    """
    check_number("resolution", resolution)
    check_integer("n_iterations", n_iterations, low=-1, high=1_000_000)
    if n_iterations == 0:
        raise InputError("n_iterations must be at least 1, or -1 to run until nothing improves")
    check_seed(seed)
    check_choice("objective", objective, OBJECTIVES)
    needs_leidenalg = objective != "modularity" or fixed is not None
    if engine is None:
        engine = "native" if objective == "modularity" else "leidenalg"
    check_choice("engine", engine, ENGINES)
    if needs_leidenalg and engine == "igraph":
        raise InputError("other objectives and fixed nodes need engine='leidenalg'")
    if objective in _WITHOUT_RESOLUTION and resolution != 1:
        raise InputError(f"the {objective} objective has no resolution")
    g = ensure_graph(g)
    if objective == "significance" and g.weighted:
        raise InputError("significance is not defined with weights; drop them with as_graph(g, weight=False)")
    start, held = _starting_point(g, initial, fixed)

    settings = (g.links, float(resolution), int(n_iterations), int(seed), start)
    if not g.n_edges:
        membership, quality = np.arange(g.n_nodes) if start is None else start, np.nan
    elif engine == "native":
        masses = modularity_masses(g.links, resolution)
        membership = leiden_membership(g.links, seed, masses, rounds=n_iterations, start=start, fixed=held)
        quality = Mixing.of(g.links, membership, int(membership.max()) + 1).modularity(resolution)
    elif engine == "igraph":
        membership, quality = _on_igraph(*settings)
    else:
        membership, quality = _on_leidenalg(*settings, objective, held)
    options = {"objective": objective, "resolution": resolution, "n_iterations": n_iterations, "seed": seed}
    return detected_partition(g, membership, method="leiden", engine=engine, **options, quality=quality)


def _starting_point(
    g: Graph, initial: PartitionLike, fixed: Iterable[Hashable] | None
) -> tuple[Ints | None, Flags | None]:
    if initial is None:
        if fixed is not None:
            raise InputError("fixed nodes need `initial`, the partition that they are fixed in")
        return None, None
    given = as_partition(initial, g, partial=True)
    codes = np.arange(g.n_nodes) + given.n_communities
    codes[g.nodes.get_indexer(given.nodes)] = given.codes
    start = g.numbered(
        detected_partition(g, g.numbered(codes)).codes
    )  # so that the communities' names do not matter
    if fixed is None:
        return start, None
    held = g.mask(fixed)
    nodes = g.nodes[held]
    if len(stray := nodes[given.nodes.get_indexer(nodes) < 0]):
        raise InputError(f"these fixed nodes have no community in `initial`: {some(stray)}")
    return start, g.numbered(held)


def _on_igraph(
    links: Links, resolution: float, rounds: int, seed: int, start: Ints | None
) -> tuple[Any, float]:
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
    return membership, quality


def _on_leidenalg(
    links: Links,
    resolution: float,
    rounds: int,
    seed: int,
    start: Ints | None,
    objective: str,
    held: Flags | None,
) -> tuple[Any, float]:
    import leidenalg

    options: dict[str, Any] = {} if objective in _WITHOUT_RESOLUTION else {"resolution_parameter": resolution}
    if links.weights is not None:
        options["weights"] = relative_weights(links) if objective == "modularity" else links.weights.tolist()
    state = getattr(leidenalg, OBJECTIVES[objective])(
        numbered_igraph(links), initial_membership=None if start is None else start.tolist(), **options
    )
    optimiser = leidenalg.Optimiser()
    optimiser.set_rng_seed(seed)
    optimiser.optimise_partition(state, rounds, None if held is None else held.tolist())
    arcs = len(links) * (1 if links.directed else 2)  # leidenalg's modularity is not divided by them
    return state.membership, state.quality() / (arcs if objective == "modularity" else 1)
