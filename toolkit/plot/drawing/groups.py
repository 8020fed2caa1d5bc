"""The communities that a picture shows, from a partition or a cover that may leave nodes out."""

from dataclasses import dataclass

import numpy as np

from toolkit._util.arrays import Flags, Ints
from toolkit._util.caching import memo
from toolkit._util.checks import check_seed
from toolkit._util.wording import counted, some
from toolkit.convert.covers import as_partition_or_cover
from toolkit.convert.graphs import ensure_graph
from toolkit.core.cover import Cover
from toolkit.core.graph import Graph
from toolkit.core.partition import Partition
from toolkit.errors import InputError
from toolkit.holes.partition import broker_partition
from toolkit.metrics.descriptions import Attributes, Members, attribute_names
from toolkit.plot.drawing.canvas import short_label
from toolkit.protocol import GraphLike, PartitionLike
from toolkit.structure.grouped import grouped_part

_LEADERS = 3
_ROOM_FOR_LEADERS = 32  # letters; the first is named however long


@dataclass(frozen=True, eq=False)
class Groups:
    """Communities by node number. One more, after the last of `p.names`, holds the nodes that have none."""

    g: Graph
    p: Partition | Cover
    codes: Ints  # each node's community, or in a cover the one where it has most ties
    members: Ints  # the node of each of `p.codes`

    @classmethod
    def of(cls, g: Graph, p: PartitionLike) -> "Groups":
        p = as_partition_or_cover(p, g)
        if g.n_nodes and not len(p.nodes):
            raise InputError(f"the partition gives no community to any node, such as {some(g.nodes, most=3)}")
        numbers, codes = g.numbers[g.nodes.get_indexer(p.nodes)], np.full(g.n_nodes, len(p.names), np.int32)
        if not isinstance(p, Cover):
            codes[numbers] = p.codes
            return cls(g, p, codes, numbers)
        main = p.to_partition(g)
        codes[numbers] = p.names.get_indexer(main.names)[g.numbered(main.codes)[numbers]]
        return cls(g, p, codes, numbers[p.members])

    @property
    def none(self) -> int:
        """The code of the nodes that have no community."""
        return len(self.p.names)

    @property
    def title(self) -> str:
        return short_label(self.p.provenance.get("attribute", "Community"))

    @property
    @memo
    def sizes(self) -> Ints:
        outside = np.count_nonzero(self.codes == self.none)
        return np.append(np.bincount(self.p.codes, minlength=self.none), outside)

    @property
    def shared(self) -> Flags:
        """Which nodes are in several communities."""
        return np.bincount(self.members, minlength=self.g.n_nodes) > 1

    @property
    @memo
    def alone(self) -> Flags:
        """Which communities are one node with no tie."""
        linked = np.diff(self.g.links.undirected.adjacency.indptr)[self.members] > 0
        alone = (self.sizes[:-1] == 1) & (np.bincount(self.p.codes, linked, self.none) == 0)
        return np.append(alone, False)

    def largest_first(self, counts: Ints | None = None) -> Ints:
        """The communities that have a count, by default of nodes, above 0. Isolates are left out."""
        counts = np.where(self.alone, 0, self.sizes if counts is None else counts)[:-1]
        return np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]

    def heading(self, unit: str = "nodes") -> str:
        """A legend's title, which explains its lines."""
        return f"{self.title} ({unit}): leaders"

    def name(self, code: int) -> str:
        return "no community" if code == self.none else short_label(self.p.names[code])

    def descriptions(self, communities: Ints, describe: Attributes = ()) -> list[str]:
        """The leading members of some communities, and their commonest values of some attributes."""
        g, codes = self.g, self.codes
        if isinstance(self.p, Cover):
            members = Members.of_cover(g, self.p)
        else:
            inside = g.links.where(codes[g.links.sources] == codes[g.links.targets])
            members = Members(g, np.arange(g.n_nodes), codes, int(codes.max(initial=-1)) + 1, inside)
        leaders = members.leaders(_LEADERS)
        makeup = {short_label(name): members.commonest(name) for name in attribute_names(g, describe)}
        texts = []
        for c in communities:
            names = list(map(short_label, leaders[c]))
            while len(names) > 1 and len(", ".join(names)) > _ROOM_FOR_LEADERS:
                names.pop()
            parts = [
                f"{name} {short_label(values[c])} {shares[c]:.0%}"
                for name, (values, shares) in makeup.items()
                if shares[c]
            ]
            texts.append("; ".join([", ".join(names), *parts]))
        return texts


def grouped(g: GraphLike, p: PartitionLike, seed: int) -> tuple[Graph, Groups]:
    """A plot's graph and communities, which by default are those of `brokers`."""
    check_seed(seed)
    g = ensure_graph(g)
    return g, Groups.of(g, broker_partition(g, seed=seed) if p is None else p)


def partitioned(g: GraphLike, p: PartitionLike, seed: int) -> tuple[Graph, Partition, str]:
    """For a plot of measures: the part of the graph that has communities, and a note on the rest."""
    check_seed(seed)
    g = ensure_graph(g)
    g, p, left_out = grouped_part(g, broker_partition(g, seed=seed) if p is None else p)
    return g, p, f"Left out: {counted(left_out, 'node')} with no community." if left_out else ""
