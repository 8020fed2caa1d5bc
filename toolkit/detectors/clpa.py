"""C-LPA: label propagation seeded by the neighbourhoods of lowest conductance."""

from functools import partial

import numpy as np

from toolkit import _kernels
from toolkit._util.arrays import TOLERANCE, Floats, Ints, levels, stable_order, totals
from toolkit._util.caching import memo
from toolkit._util.checks import check_choice, check_integer
from toolkit._util.progress import with_progress
from toolkit._util.threads import in_parallel
from toolkit.convert.graphs import ensure_graph
from toolkit.core.graph import Graph
from toolkit.core.links import Links
from toolkit.core.partition import Partition
from toolkit.detectors.membership import detected_partition
from toolkit.protocol import GraphLike
from toolkit.structure.mixing import Mixing
from toolkit.structure.triangles import conductance

VOTES = ("auto", "plurality", "balanced")
_LINKS_PER_STEP = 10_000_000  # a fraction of a second, so that Ctrl-C is heard


def clpa(g: GraphLike, vote: str = "auto", *, max_sweeps: int = 1000, seed: int | None = None) -> Partition:
    """Conductance-seeded label propagation, on the undirected view with its weights. It is deterministic.

    The method is from "Detecting the Structural Hole for Social Communities Based on
    Conductance–Degree". Every community that it returns is connected.

    Args:
        g: The graph.
        vote: "plurality" is the paper's rule: a label's vote is its ties to the node. It floods graphs
            with a dense core. "balanced" subtracts the ties expected by chance (Barber and Clark 2009).
            "auto" runs both and keeps the higher modularity.
        max_sweeps: Where to stop if labels still change.
        seed: Has no effect. It lets `clpa` stand wherever a detector does.

    Returns:
        The partition. Its provenance has the `vote` that was kept, the `sweeps` and whether it `converged`.

    Examples:
        >>> import toolkit as tk
        >>> tk.clpa({0: [1, 2], 1: [2], 2: [3], 3: [4, 5], 4: [5]}).communities()
        [{0, 1, 2}, {3, 4, 5}]
    """
    check_choice("vote", vote, VOTES)
    check_integer("max_sweeps", max_sweeps, low=1)
    g = ensure_graph(g)
    view, phi = g.links.undirected, conductance(g.links)
    by_degree = stable_order(levels(-phi.degree))
    ranking = by_degree[stable_order(phi.levels[by_degree])]
    indptr, indices, _ = view.adjacency
    labels, order = _kernels.propagation.seed_labels(indptr, indices, ranking, phi.local_minimum)
    runs = [_Run(rule, view, phi.degree, labels) for rule in (VOTES[1:] if vote == "auto" else [vote])]

    parts = np.array_split(order, 1 + len(view) // _LINKS_PER_STEP)
    for _sweep in with_progress(range(max_sweeps), "C-LPA sweeps", total=0):
        if not (moving := [run for run in runs if not run.converged]):
            break
        for run in moving:
            run.sweeps, run.converged = run.sweeps + 1, True
        for part in parts:
            in_parallel(partial(_Run.sweep, nodes=part), moving, len(view))
    memberships = in_parallel(lambda run: view.components(within=run.labels), runs, len(view))

    kept = 0
    if vote == "auto":
        plurality, balanced = in_parallel(
            lambda membership: Mixing.of(view, membership, view.n).modularity(), memberships, len(view)
        )
        kept = int(balanced > plurality + TOLERANCE)
    run = runs[kept]
    outcome = {"vote": run.vote, "sweeps": run.sweeps, "converged": run.converged}
    return detected_partition(g, memberships[kept], method="clpa", folded=True, **outcome)


@memo
def default_clpa(g: Graph) -> Partition:
    """`clpa(g)`, kept on the graph, since CD-SHA and every `unmerge` start from it."""
    return clpa(g)


class _Run:
    """The labels under one vote, and what the sweep kernel keeps between calls."""

    def __init__(self, vote: str, view: Links, degree: Floats, labels: Ints) -> None:
        self.vote, self.rows, self.degree, self.labels = vote, view.adjacency, degree, labels.copy()
        self.share = degree / degree.sum() if vote == "balanced" and len(view) else np.zeros(view.n)
        self.label_share = totals(labels, self.share, view.n)
        self.lead, self.drift = np.full(view.n, -np.inf), 0.0
        self.sweeps, self.converged = 0, False

    def sweep(self, nodes: Ints) -> None:
        changes, self.drift = _kernels.propagation.sweep(
            *self.rows,
            nodes,
            self.degree,
            self.share,
            self.labels,
            self.label_share,
            self.lead,
            self.drift,
            TOLERANCE,
        )
        self.converged &= changes == 0
