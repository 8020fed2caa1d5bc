"""`project`: from a two-mode graph to the graph of one of its modes."""

import contextlib
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from toolkit import _kernels
from toolkit._util.arrays import Flags, Floats, Ints
from toolkit._util.checks import check_choice, check_integer
from toolkit._util.wording import counted
from toolkit.convert.graphs import ensure_graph
from toolkit.core.graph import Graph
from toolkit.core.links import Links
from toolkit.errors import InputError
from toolkit.protocol import GraphLike

WEIGHTS = ("count", "newman", "jaccard")
_BYTES_PER_LINK = 64  # with the views that an analysis of the projection builds
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def project(g: GraphLike, mode: int = 0, weight: str = "count", *, max_degree: int | None = None) -> Graph:
    """Link the nodes of one mode that share neighbours. The two-mode graph's own weights play no part.

    Args:
        g: A two-mode graph, or anything that `as_graph(g, two_mode=True)` takes.
        mode: 0 for the rows or first column, such as people; 1 for the other, such as their boards.
        weight: The `count` of shared neighbours; `newman`, Σ 1/(degree − 1) over them (Newman 2001); or
            `jaccard`, their count over the number that either node has.
        max_degree: Leave out the nodes of the other mode that have more neighbours than this.

    Returns:
        An undirected, weighted graph of all the mode's nodes, with their attributes.

    Raises:
        InputError: The projection would not fit in this machine's memory.

    Examples:
        >>> import toolkit as tk
        >>> seats = {"ann": ["bank", "mill"], "bo": ["bank", "mill"], "cy": ["mill"]}
        >>> tk.backends.to_dict(tk.project(tk.as_graph(seats, two_mode=True)))["ann"]
        {'bo': 2.0, 'cy': 1.0}
    """
    check_integer("mode", mode, high=1)
    check_choice("weight", weight, WEIGHTS)
    if max_degree is not None:
        check_integer("max_degree", max_degree, low=1)
    g = ensure_graph(g) if isinstance(g, Graph) else ensure_graph(g, two_mode=True)
    if not g.two_mode:
        raise InputError("only a two-mode graph has a projection", "make the graph with {two_mode:True}")

    kept = np.asarray(g.attributes["mode"]) == mode
    own = g.numbered(kept)
    ties = g.links.undirected
    indptr, indices, _ = ties.adjacency
    degree = np.diff(indptr)
    between = ~own & (degree <= (max_degree or g.n_nodes))
    worth = between / np.maximum(degree - 1.0, 1) if weight == "newman" else between.astype(np.float64)
    links = _shared(g, own, worth)
    if weight == "jaccard":
        assert links.weights is not None
        held = _kernels.adjacency.neighbour_sums(indptr, indices, worth)[own]
        links = replace(
            links, weights=links.weights / (held[links.sources] + held[links.targets] - links.weights)
        )

    notes = [*g.notes, f"Projected onto mode {mode}, with {weight} weights."]
    if g.weighted:
        notes.append("The two-mode graph's own weights were not used.")
    if left_out := np.count_nonzero(~own & ~between):
        notes.append(f"Left out {counted(int(left_out), 'node')} with more than {max_degree:,} neighbours.")
    nodes = g.subgraph(g.nodes[kept])
    attributes = {name: column for name, column in nodes.attributes.items() if name != "mode"}
    return replace(nodes, links=links, attributes=attributes, notes=tuple(notes))


def _shared(g: Graph, own: Flags, worth: Floats) -> Links:
    """The links among a mode's nodes, weighted by what they share. They are counted before they are made."""
    indptr, indices, _ = g.links.undirected.adjacency
    nodes, most = np.flatnonzero(own), _memory() // _BYTES_PER_LINK
    sizes = np.diff(indptr)[worth > 0]

    def visit(ends: Ints, targets: Ints, weights: Floats) -> int:
        return _kernels.projection.shared_neighbours(
            indptr, indices, nodes, worth, most, ends, targets, weights
        )

    counts = np.zeros(g.n_nodes, np.int64)
    total = int(_pairs(sizes.max(initial=0)))
    if total <= most:
        total = visit(counts, np.empty(0, np.int32), np.empty(0))
    if total > most:
        raise _too_large(sizes, len(nodes), most)
    targets, weights = np.empty(total, np.int32), np.empty(total)
    visit(counts.cumsum() - counts, targets, weights)
    sources = np.repeat(np.arange(len(nodes), dtype=np.int32), counts[own])
    return Links(len(nodes), sources, (own.cumsum(dtype=np.int32) - 1)[targets], weights, directed=False)


def _too_large(sizes: Ints, n: int, most: int) -> InputError:
    distinct, repeats = np.unique(sizes, return_counts=True)
    links = np.cumsum(_pairs(distinct) * repeats)
    size = min(links[-1], _pairs(n))
    return InputError(
        f"the projection would have up to {size:,.0f} links and need {size * _BYTES_PER_LINK / 1e9:,.0f} GB, "
        f"more than this machine has: one node alone joins {distinct[-1]:,}",
        "pass {max_degree:{}} or less, to leave out the nodes that join more",
        distinct[np.argmax(links > most)] - 1,
    )


def _pairs(n: ArrayLike) -> Floats:
    result: Floats = np.multiply(n, np.subtract(n, 1.0)) / 2
    return result


def _memory() -> int:
    """The bytes that the machine or its container has. Windows does not say, and is taken to have 16 GB."""
    if not hasattr(os, "sysconf"):
        return 16 * 10**9
    limits = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    for path in _CONTAINER_LIMITS:
        with contextlib.suppress(OSError, ValueError):  # no such file, or "max"
            limits.append(int(Path(path).read_text()))
    return min(limits)
