"""The table of community pairs, from which every global metric follows."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from toolkit import _kernels
from toolkit._util.arrays import Floats, Ints, ratio
from toolkit._util.caching import memo
from toolkit._util.checks import check_choice, check_flag
from toolkit.convert.graphs import ensure_graph
from toolkit.convert.partitions import as_partition
from toolkit.core.added_links import joined, reverses
from toolkit.core.links import Links
from toolkit.protocol import GraphLike, PartitionLike

ORIENTATIONS = ("in", "out", "und", "mutual")
DEGREE_VARIANTS = ("inter", "complete")


@dataclass(frozen=True, eq=False)
class Tally:
    """Links counted by community: those inside each (loops apart), and a sparse table of those between."""

    inside: Floats
    loops: Floats
    between: Links  # its nodes are the communities, and its weights the numbers of links

    @classmethod
    def of(cls, links: Links, codes: Ints, k: int) -> "Tally":
        inside, loops, starts, ends, weights = _kernels.pairs.split_links(
            links.sources, links.targets, links.weights, codes, k
        )
        cut_weights = None if links.weights is None else weights
        return cls(inside, loops, Links.merged(k, starts, ends, cut_weights, links.directed, count=True))

    def __add__(self, other: "Tally") -> "Tally":
        between = joined(self.between, other.between)
        return Tally(self.inside + other.inside, self.loops + other.loops, between)

    def within(self, self_loops: bool = True) -> Floats:
        """The links inside each community."""
        check_flag("self_loops", self_loops)
        return self.inside + self.loops if self_loops else self.inside


@dataclass(frozen=True, eq=False)
class Mixing:
    """How a graph's links fall within and between communities. It never holds k × k cells."""

    sizes: Ints
    links: Tally
    count_mutual: Callable[[], Tally]
    """Tallies a directed graph's reciprocated pairs as undirected links, when a metric first needs them."""
    weighted: bool

    @classmethod
    def of(cls, links: Links, codes: Ints, k: int) -> "Mixing":
        """From links and each numbered node's community in 0..k−1."""
        codes = np.array(codes, np.int32)  # one array type, so one compilation
        return cls(
            np.bincount(codes, minlength=k),
            Tally.of(links, codes, k),
            partial(_count_mutual, links, codes, k),
            links.weights is not None,
        )

    def plus(self, new: Links, old: Links, codes: Ints) -> "Mixing":
        """The mixing once `new` links join the `old` ones that this counts, with no pass over those."""
        k = len(self.sizes)
        codes = np.array(codes, np.int32)

        def count_mutual() -> Tally:
            return self.mutual + _count_mutual(joined(new, reverses(old, of=new)), codes, k)

        weighted = self.weighted or new.weights is not None
        return Mixing(self.sizes, self.links + Tally.of(new, codes, k), count_mutual, weighted)

    @property
    def directed(self) -> bool:
        return self.links.between.directed

    @property
    @memo
    def mutual(self) -> Tally:
        return self.count_mutual()

    def degrees(self, variant: str, orientation: str, self_loops: bool = True) -> Floats:
        """Each community's arcs to other communities ("inter"), or all its arcs ("complete")."""
        check_choice("variant", variant, DEGREE_VARIANTS)
        check_choice("orientation", orientation, ORIENTATIONS)
        check_flag("self_loops", self_loops)
        if orientation == "und" and self.directed:
            return self.degrees(variant, "out", self_loops) + self.degrees(variant, "in", self_loops)
        tally = self.mutual if orientation == "mutual" and self.directed else self.links
        leaving, entering = tally.between.degrees
        cut = entering if orientation == "in" else leaving
        if variant == "inter":
            return cut
        arcs_per_link, arcs_per_loop = (1 if links.between.directed else 2 for links in (tally, self.links))
        return cut + arcs_per_link * tally.inside + arcs_per_loop * self_loops * tally.loops

    @property
    @memo
    def shares(self) -> tuple[float, float]:
        """The share of arcs inside communities (I/m), and the share that degrees alone would give (K/m)."""
        leaving, entering = self.degrees("complete", "out"), self.degrees("complete", "in")
        arcs = leaving.sum()
        cut = self.degrees("inter", "out").sum()
        expected = (ratio(leaving, arcs) * ratio(entering, arcs)).sum()
        return float(1 - ratio(cut, arcs)), float(expected)

    def modularity(self, resolution: float = 1.0) -> float:
        inside, expected = self.shares
        return inside - resolution * expected


def _count_mutual(links: Links, codes: Ints, k: int) -> Tally:
    firsts, seconds, weights = _kernels.reciprocity.mutual_pairs(
        links.n, links.sources, links.targets, links.weights
    )
    pairs = Links(links.n, firsts, seconds, None if links.weights is None else weights, directed=False)
    return Tally.of(pairs, codes, k)


def mixing_of(g: GraphLike, p: PartitionLike) -> Mixing:
    """The mixing of any graph under any partition."""
    g = ensure_graph(g)
    p = as_partition(p, g)
    return Mixing.of(g.links, g.numbered(p.codes), p.n_communities)
