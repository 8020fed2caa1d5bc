"""Links between numbered nodes: the arrays that every algorithm reads."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from toolkit import _kernels
from toolkit._util.arrays import Flags, Floats, Ints, frozen, run_starts, sort_with_order, totals
from toolkit._util.caching import memo


class Adjacency(NamedTuple):
    """Compressed rows: node v's neighbours are `indices[indptr[v]:indptr[v + 1]]`, in rising order."""

    indptr: NDArray[np.int64]
    indices: Ints
    weights: Floats | None


@dataclass(frozen=True, eq=False)
class Links:
    """Distinct links among nodes 0..n−1, sorted by source and target. Undirected, source ≤ target."""

    n: int
    sources: Ints
    targets: Ints
    weights: Floats | None
    directed: bool

    def __post_init__(self) -> None:
        for array in (self.sources, self.targets, self.weights):
            if array is not None:
                frozen(array)

    def __len__(self) -> int:
        return len(self.sources)

    def __reduce__(self) -> tuple[Any, ...]:
        """Copy and pickle without the cached views."""
        return Links, (self.n, self.sources, self.targets, self.weights, self.directed)

    @classmethod
    def merged(
        cls,
        n: int,
        sources: Ints,
        targets: Ints,
        weights: Floats | None,
        directed: bool,
        *,
        count: bool = False,
        combine: np.ufunc = np.add,
    ) -> "Links":
        """Sort rows and merge the repeats. Weights combine; with none, `count` weighs a link by its rows."""
        if not directed:
            sources, targets = np.minimum(sources, targets), np.maximum(sources, targets)
        bits = max(n - 1, 1).bit_length()
        keys: NDArray[Any] = sources.astype(np.uint32 if bits <= 16 else np.uint64)
        keys <<= bits
        np.bitwise_or(keys, targets, out=keys, dtype=keys.dtype, casting="unsafe")
        if weights is None:
            keys.sort()
        else:
            keys, order = sort_with_order(keys, 2 * bits)
            weights = weights[order]
        starts = run_starts(keys)
        if weights is None and count:
            weights = np.diff(starts, append=len(keys)).astype(np.float64)
        elif weights is not None and len(starts) < len(keys):
            weights = combine.reduceat(weights, starts)
        if len(starts) < len(keys):
            keys = keys[starts]
        sources, targets = (keys >> bits).astype(np.int32), (keys & (1 << bits) - 1).astype(np.int32)
        return cls(n, sources, targets, weights, directed)

    def where(self, keep: Flags) -> "Links":
        """The links that a mask keeps."""
        if keep.all():
            return self
        weights = None if self.weights is None else self.weights[keep]
        return Links(self.n, self.sources[keep], self.targets[keep], weights, self.directed)

    def among(self, nodes: Ints) -> "Links":
        """The links among some nodes, which are renumbered in the order given."""
        place = np.full(self.n, -1, np.int32)
        place[nodes] = np.arange(len(nodes))
        kept = self.where((place[self.sources] >= 0) & (place[self.targets] >= 0))
        return Links.merged(len(nodes), place[kept.sources], place[kept.targets], kept.weights, self.directed)

    def same_as(self, other: "Links") -> bool:
        """Whether both hold the same links with the same weights."""
        return all(map(np.array_equal, self.__reduce__()[1], other.__reduce__()[1]))

    @property
    def total(self) -> float:
        """The number of links, or their total weight."""
        return float(len(self) if self.weights is None else self.weights.sum())

    @property
    @memo
    def degrees(self) -> tuple[Floats, Floats]:
        """Out- and in-degrees (strengths, if weighted). Undirected, both are the degree: a loop adds 2."""
        leaving, entering = (totals(ends, self.weights, self.n) for ends in (self.sources, self.targets))
        if not self.directed:
            leaving = entering = leaving + entering
        return frozen(leaving), frozen(entering)

    @property
    @memo
    def loopless(self) -> "Links":
        """Without links from a node to itself."""
        return replace(self.where(self.sources != self.targets))  # a new object, so no cycle delays freeing

    @property
    def folded(self) -> "Links":
        """Without direction and with the loops, as `as_graph(g, directed=False)` has them."""
        return self._folded_arcs if self.directed else self

    @property
    @memo
    def _folded_arcs(self) -> "Links":
        return Links.merged(self.n, self.sources, self.targets, self.weights, directed=False)

    @property
    @memo
    def summed_ties(self) -> "Links":
        """Undirected and without loops, where opposite arcs add up even if unweighted: Burt's z."""
        arcs = self.loopless
        if not self.directed:
            return arcs
        return Links.merged(self.n, arcs.sources, arcs.targets, arcs.weights, directed=False, count=True)

    @property
    @memo
    def undirected(self) -> "Links":
        """The undirected view: folded and without loops. Unweighted, a mutual pair is one tie."""
        if self.weights is not None or not self.directed:
            return self.summed_ties
        return replace(self.summed_ties, weights=None)

    @property
    @memo
    def adjacency(self) -> Adjacency:
        """Each node's neighbours, for links without loops. Arcs are listed from both ends, in no order."""
        indptr, indices, weights = _kernels.adjacency.both_ways(
            self.n, self.sources, self.targets, self.weights
        )
        return Adjacency(frozen(indptr), frozen(indices), None if self.weights is None else frozen(weights))

    def pieces(self, codes: Ints, k: int) -> Ints:
        """How many connected pieces each of k communities has."""
        return np.bincount(codes[self.components(within=codes) == np.arange(self.n)], minlength=k)

    def components(self, within: Ints | None = None) -> Ints:
        """Each node's weak component, named by its lowest node. Links between `within` groups are cut."""
        groups = np.zeros(self.n, np.int32) if within is None else np.array(within, np.int32)
        return _kernels.adjacency.components(self.sources, self.targets, groups)
