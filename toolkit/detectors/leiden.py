"""`leiden`: its options, and the choice of an engine."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from toolkit._util.arrays import Ints
from toolkit._util.checks import check_choice, check_integer, check_number, check_seed
from toolkit.convert.graphs import ensure_graph
from toolkit.core.partition import Partition
from toolkit.detectors.leiden_libraries import OBJECTIVES as OBJECTIVES
from toolkit.detectors.leiden_libraries import WITHOUT_RESOLUTION, on_igraph, on_leidenalg
from toolkit.detectors.membership import detected_partition
from toolkit.detectors.native_leiden import leiden_membership
from toolkit.detectors.objectives import NATIVE_OBJECTIVES
from toolkit.detectors.sizes import SizeLimits
from toolkit.detectors.warm_start import WarmStart
from toolkit.errors import InputError
from toolkit.protocol import GraphLike, PartitionLike

ENGINES = ("native", "igraph", "leidenalg")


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
    min_size: int | None = None,
    max_size: int | None = None,
    n_communities: int | None = None,
) -> Partition:
    """Leiden communities (Traag, Waltman and van Eck 2019), following direction, weights and loops.

    One graph and one seed give one partition, whatever the backend, the order of the rows or the threads.
    Every community is connected, unless `fixed` nodes hold its pieces together.

    Args:
        g: The graph.
        resolution: Higher values give smaller communities.
        n_iterations: Rounds of the whole algorithm; -1 goes on until a round changes nothing.
        seed: For a private random generator.
        engine: "native", or the slower "igraph" and "leidenalg". By default native, unless `objective`
            needs leidenalg.
        objective: "modularity" or "cpm"; on leidenalg also "rber", "significance" or "surprise".
        initial: A partition to start from, whose communities keep their names. Nodes that it leaves out
            start alone, and those that the graph lacks are ignored.
        fixed: Nodes that must stay in their communities of `initial`.
        min_size: A smaller community joins the neighbour to which it has most ties.
        max_size: No community has more nodes.
        n_communities: Exactly this many, found by varying the resolution and merging.

    Returns:
        The partition. `provenance["quality"]` is the objective's value at `resolution`.

    Raises:
        InputError: The sizes or the number of communities cannot be met with connected communities.

    Examples:
        >>> import toolkit as tk
        >>> tk.leiden({0: [1, 2], 1: [2], 2: [3], 3: [4, 5], 4: [5]}).communities()
        [{0, 1, 2}, {3, 4, 5}]
        >>> tk.leiden(tk.datasets.karate(), n_communities=2).sizes.tolist()
        [17, 17]
    """
    check_number("resolution", resolution)
    check_integer("n_iterations", n_iterations, low=-1, high=1_000_000)
    if n_iterations == 0:
        raise InputError("there must be a round", "set {n_iterations} to at least 1, or -1 for no limit")
    check_seed(seed)
    limits = SizeLimits(min_size, max_size, n_communities)
    engine = _engine_for(objective, engine, resolution, fixed is not None, limits)
    g = ensure_graph(g)
    if objective == "significance" and g.weighted:
        raise InputError("significance is not defined with weights", "load the graph with {weight:False}")
    warm = WarmStart.of(g, initial, fixed)
    links, rounds, seed = g.links, int(n_iterations), int(seed)

    def search(resolution: float) -> tuple[Ints, float]:
        """A membership, and its quality if the engine reports one."""
        if not len(links):
            return warm.without_links(links.n), np.nan
        if engine == "igraph":
            return on_igraph(links, resolution, rounds, seed, warm.membership)
        if engine == "leidenalg":
            return on_leidenalg(links, resolution, rounds, seed, warm.membership, objective, warm.fixed)
        masses = NATIVE_OBJECTIVES[objective].masses(links, resolution)
        return leiden_membership(
            links, seed, masses, rounds=rounds, start=warm.membership, fixed=warm.fixed
        ), np.nan

    if limits.given:
        goal = NATIVE_OBJECTIVES[objective]
        membership = limits.met(g, lambda at: search(at)[0], goal, float(resolution), warm.fixed, seed)
    else:
        membership, quality = search(float(resolution))
    if limits.given or engine == "native":
        quality = NATIVE_OBJECTIVES[objective].quality(links, membership, float(resolution))
    settings = {"objective": objective, "resolution": resolution, "n_iterations": n_iterations, "seed": seed}
    provenance: dict[str, Any] = {"method": "leiden", "engine": engine, **settings, **limits.given}
    return warm.named(detected_partition(g, membership, **provenance, quality=quality), g)


def _engine_for(
    objective: str, engine: str | None, resolution: float, fixes: bool, limits: SizeLimits
) -> str:
    """The engine asked for, or the fastest, if it can do what is asked."""
    check_choice("objective", objective, OBJECTIVES)
    native = objective in NATIVE_OBJECTIVES
    if engine is None:
        engine = "native" if native else "leidenalg"
    check_choice("engine", engine, ENGINES)
    if engine == "igraph" and (fixes or objective != "modularity"):
        raise InputError("the igraph engine has only modularity, and no fixed nodes", "leave {engine} out")
    if engine == "native" and not native:
        raise InputError(f"the native engine has no {objective} objective", "pass {engine:'leidenalg'}")
    if objective in WITHOUT_RESOLUTION and resolution != 1:
        raise InputError(f"the {objective} objective has no resolution")
    if limits.given and not native:
        raise InputError(
            f"the {objective} objective cannot limit the communities' sizes or number",
            "pass {objective:'modularity'} or {objective:'cpm'}",
        )
    return engine
