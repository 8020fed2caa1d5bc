"""The triangle pass, and what both C-LPA and the structural-hole measures take from it."""

import math
import threading
from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from toolkit import _kernels
from toolkit._util.arrays import Flags, Floats, Ints, frozen, levels, ratio
from toolkit._util.caching import memo
from toolkit._util.threads import in_chunks
from toolkit.core.links import Links


class TriangleMeasures(NamedTuple):
    """By node, on the graph's `summed_ties`. Burt's three are NaN where they are undefined."""

    neighbours: Floats
    triangles: Floats
    coarse_closing: Floats  # the weight of the links between the node's neighbours, in `_split`'s two parts
    fine_closing: Floats
    constraint: Floats
    effective_size: Floats
    hierarchy: Floats


def triangle_measures(links: Links, model: str = "whole") -> TriangleMeasures:
    """One pass over every node's triangles, on all cores, for Burt's model "whole" or "ego"."""
    done = _measured(links)
    if model not in done:
        done[model] = _measure(links.summed_ties, ego=model == "ego")
    return done[model]


@memo
def _measured(links: Links) -> dict[str, TriangleMeasures]:
    return {}


def _measure(ties: Links, ego: bool) -> TriangleMeasures:
    indptr, _, weights = ties.adjacency
    neighbours = np.diff(indptr).astype(np.float64)
    strength, heaviest = neighbours, np.ones(ties.n)
    if weights is not None:
        strength, heaviest = (_by_row(indptr, weights, reduce) for reduce in (np.add, np.maximum))
    out = np.full((6, ties.n), np.nan)
    visit_triangles(_kernels.triangles.triangle_measures, ties, strength, heaviest, ego, _grid(ties), out)
    return TriangleMeasures(frozen(neighbours), *frozen(out))


def _by_row(indptr: Ints, values: Floats, reduce: np.ufunc = np.add) -> Floats:
    result, tied = np.zeros(len(indptr) - 1), indptr[:-1] < indptr[1:]
    result[tied] = reduce.reduceat(values, indptr[:-1][tied])
    return result


def _grid(ties: Links) -> float:
    """A power of two above every sum of weights. Adding it rounds a weight so that those sums are exact."""
    return 2.0 ** (math.frexp(ties.total)[1] + 2)


def _split(weights: Floats, grid: float) -> tuple[Floats, Floats]:
    """Coarse parts, whose sums and differences lose no digits, and the tiny remainders."""
    coarse = (weights + grid) - grid
    return coarse, weights - coarse


def visit_triangles(kernel: Callable[..., None], ties: Links, *arguments: Any) -> None:
    """Run a kernel of `_kernels.triangles` on every node's neighbours."""
    rows = ties.adjacency
    upward = _kernels.triangles.upward(*rows)
    work = _work(rows.indptr, rows.indices, upward[0])
    in_chunks(lambda start, stop: kernel(start, stop, *rows, *upward, *arguments), work, "Triangles")


@memo
def triangles(links: Links) -> Floats:
    """Each node's triangles: from `triangle_measures` if it has run, or counted in a third of its time."""
    for done in list(_measured(links).values()):
        return done.triangles
    indptr, indices, _ = links.undirected.adjacency
    up_ptr, up, _ = _kernels.triangles.upward(indptr, indices, None)
    by_thread: dict[int, Ints] = defaultdict(lambda: np.zeros(links.n, np.int64))

    def count(start: int, stop: int) -> None:
        _kernels.triangles.count(start, stop, up_ptr, up, by_thread[threading.get_ident()])

    in_chunks(count, _work(up_ptr, up, up_ptr), "Triangles")
    counts: Floats = np.sum(list(by_thread.values()), axis=0, dtype=np.float64)
    return frozen(counts)


def _work(indptr: Ints, indices: Ints, up_ptr: Ints) -> NDArray[np.int64]:
    """The steps before each row. A neighbour costs its upward row, and about ten more to fetch that."""
    work = np.zeros(len(indptr), np.int64)
    work[1:] = _kernels.adjacency.neighbour_sums(indptr, indices, np.diff(up_ptr) + 10.0).cumsum()
    return work


def local_minima(links: Links, ranks: Ints) -> Flags:
    """The nodes with no neighbour of a lower rank. An isolate is not one."""
    return _kernels.adjacency.local_minima(*links.undirected.adjacency[:2], ranks)


class Conductance(NamedTuple):
    """By node, on the undirected view."""

    degree: Floats
    values: Floats
    levels: Ints  # the rank of each value, with ties as one
    local_minimum: Flags


@memo
def conductance(links: Links) -> Conductance:
    """The conductance of each node together with its neighbours."""
    view = links.undirected
    indptr, indices, weights = view.adjacency

    def cut_and_volumes(degree: Floats, closing: Floats) -> Floats:
        volume = degree + _kernels.adjacency.neighbour_sums(indptr, indices, degree)
        return np.array([volume - 2 * (degree + closing), volume, degree.sum() - volume])

    # First, so that the pass serves `triangles` too.
    measures = None if weights is None else triangle_measures(links)
    degree = np.diff(indptr).astype(np.float64)
    cut, volume, rest = cut_and_volumes(degree, triangles(links))
    nothing_cut, nothing_left = cut == 0, rest == 0
    if weights is not None and measures is not None:
        # A cut is a small difference of large sums, whose rounding would otherwise break ties.
        coarse, fine = (_by_row(indptr, part) for part in _split(weights, _grid(view)))
        degree = coarse + fine
        cut, volume, rest = cut_and_volumes(coarse, measures.coarse_closing) + cut_and_volumes(
            fine, measures.fine_closing
        )
    smaller = np.minimum(volume, rest)
    values = np.where(smaller > 0, ratio(cut, smaller), 1).clip(0, 1)
    values[nothing_cut] = 0
    values[nothing_left] = 1
    values[degree == 0] = np.nan
    ranks = levels(values)
    return Conductance(degree, frozen(values), ranks, frozen(local_minima(links, ranks)))
