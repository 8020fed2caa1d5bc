"""The frozen cover: communities that may overlap."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from toolkit._util.arrays import Ints, frozen, in_runs, levels, run_starts, stable_order, totals
from toolkit._util.summaries import Summarized, Summary
from toolkit._util.wording import counted
from toolkit.core.graph import Graph
from toolkit.core.labels import label_index
from toolkit.core.links import Links
from toolkit.core.partition import Partition, describe_communities
from toolkit.errors import UnknownNodeError
from toolkit.protocol import GraphLike


@dataclass(frozen=True, eq=False, repr=False)
class Cover(Summarized):
    """Communities that may overlap. Make one with `overlapping`, `as_cover` or `read_cover`.

    Two covers are equal if they have the same sets of labels, whatever those are called.
    `c[label]` is the tuple of a node's communities.

    Attributes:
        nodes: The labels of the nodes that are in at least one community.
        members: For each membership, its node's position in `nodes`, in rising order.
        codes: For each membership, its community's position in `names`.
        names: The communities' names, in label order. `overlapping` numbers them from the largest down.
        provenance: Where the cover came from: the method and its settings.

    Examples:
        >>> import toolkit as tk
        >>> c = tk.as_cover({"chess": ["ann", "bo"], "choir": ["bo", "cy"]})
        >>> c["bo"], c.shared.tolist()
        (('chess', 'choir'), ['bo'])
    """

    nodes: pd.Index
    members: Ints
    codes: Ints
    names: pd.Index
    provenance: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        frozen(self.members)
        frozen(self.codes)

    @classmethod
    def of(cls, nodes: pd.Index, at: Ints, communities: Iterable[Hashable], **provenance: Any) -> "Cover":
        """The cover that puts the nodes at some positions in these communities. A repeat counts once."""
        rows = Partition.of(nodes.take(at), communities)
        pairs = Links.merged(max(len(nodes), rows.n_communities), at, rows.codes, None, directed=True)
        held = np.bincount(at, minlength=len(nodes)) > 0
        members = (held.cumsum() - 1)[pairs.sources]
        return cls(nodes if held.all() else nodes[held], members, pairs.targets, rows.names, provenance)

    @property
    def n_communities(self) -> int:
        """The number of communities."""
        return len(self.names)

    @property
    def sizes(self) -> Ints:
        """The number of nodes in each community of `names`."""
        return np.bincount(self.codes, minlength=self.n_communities)

    @property
    def counts(self) -> Ints:
        """The number of communities that each of `nodes` is in."""
        return np.bincount(self.members, minlength=len(self.nodes))

    @property
    def shared(self) -> pd.Index:
        """The nodes that are in two communities or more."""
        return self.nodes[self.counts > 1]

    def communities(self) -> list[set[Hashable]]:
        """The set of labels in each community of `names`."""
        return in_runs(self.nodes.take(self.members[stable_order(self.codes)]).tolist(), self.sizes, set)

    def to_frame(self) -> pd.DataFrame:
        """A row for each membership: `node` and `community`."""
        return pd.DataFrame({"node": self.nodes.take(self.members), "community": self.names.take(self.codes)})

    def to_series(self) -> pd.Series:
        """The tuple of each node's communities, indexed by label."""
        tuples = in_runs(self.names.take(self.codes).tolist(), self.counts, tuple)
        return pd.Series(tuples, self.nodes.view(), object, name="communities")

    def matrix(self, nodes: pd.Index | None = None) -> Any:
        """A sparse array of ones, with a row per node (its own, or these) and a column per community."""
        from scipy.sparse import csr_array

        nodes = self.nodes if nodes is None else nodes
        rows = self.members if nodes is self.nodes else nodes.get_indexer(self.nodes)[self.members]
        cells = rows[rows >= 0], self.codes[rows >= 0]
        return csr_array((np.ones(len(cells[0]), np.int64), cells), shape=(len(nodes), self.n_communities))

    def restricted(self, g: GraphLike) -> "Cover":
        """The cover of those of its nodes that are in a graph. Communities keep their names."""
        from toolkit.convert.covers import as_cover

        return as_cover(self, g, partial=True)

    def to_partition(self, g: GraphLike) -> Partition:
        """Put each node in the one of its communities where it has most ties, by weight and either way.

        Among equals the larger community wins, and then the first in `names`. A node of the graph that is in
        no community gets one of its own, with a new number for a name.

        Examples:
            >>> import toolkit as tk
            >>> g = {"a": ["b", "c"], "b": ["c"], "c": ["d"]}
            >>> tk.as_cover([{"a", "b", "c"}, {"c", "d"}], g).to_partition(g).to_series().to_dict()
            {'a': 0, 'b': 0, 'c': 0, 'd': 1}
        """
        from toolkit.convert.graphs import ensure_graph

        g = ensure_graph(g)
        cover = self.restricted(g)
        codes = np.full(g.n_nodes, -1)
        codes[g.numbers[g.nodes.get_indexer(cover.nodes)]] = cover._main_codes(g)
        alone = np.count_nonzero(codes < 0)
        codes[codes < 0] = cover.n_communities + np.arange(alone)
        unused = 1 + max((name for name in self.names.tolist() if isinstance(name, int)), default=-1)
        names = label_index([*cover.names, *range(unused, unused + alone)])
        return Partition.of(g.nodes, names.take(codes[g.numbers]), **self.provenance, overlap="dropped")

    def _main_codes(self, g: Graph) -> Ints:
        """For each of `nodes`, all of which are in g, the community that `to_partition` gives it."""
        links, inside = g.links.undirected, self.matrix(g.nodes.take(g.positions))
        # Only a link whose ends share a community counts, so no node × community product is built.
        common = inside[links.sources].multiply(inside[links.targets]).tocoo()
        ends = np.r_[links.sources[common.row], links.targets[common.row]]
        weights = None if links.weights is None else np.tile(links.weights[common.row], 2)
        numbers = g.numbers[g.nodes.get_indexer(self.nodes)][self.members]
        rows = pd.MultiIndex.from_arrays([numbers, self.codes]).get_indexer(
            pd.MultiIndex.from_arrays([ends, np.tile(common.col, 2)])
        )
        order = np.lexsort(
            (-self.sizes[self.codes], -levels(totals(rows, weights, len(numbers))), self.members)
        )
        return self.codes[order[run_starts(self.members)]]

    def __getitem__(self, label: Hashable) -> tuple[Hashable, ...]:
        if label not in self.nodes:
            raise UnknownNodeError(f"the cover has no node {label!r}")
        at = self.nodes.get_indexer(label_index([label]))[0]
        start, end = np.searchsorted(self.members, [at, at + 1])
        return tuple(self.names.take(self.codes[start:end]).tolist())

    __iter__ = None  # or `__getitem__` would make it look iterable; use `communities()` or `to_frame()`

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Cover):
            return NotImplemented
        return Counter(map(frozenset, self.communities())) == Counter(map(frozenset, other.communities()))

    def __hash__(self) -> int:
        return hash((len(self.nodes), self.n_communities))

    def _summary(self) -> Summary:
        summary = describe_communities("Cover", len(self.nodes), self.sizes, self.provenance)
        return summary._replace(facts={"shared": counted(len(self.shared), "node"), **summary.facts})
