"""The frozen partition that every detector returns and every metric takes."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from toolkit._util.arrays import Ints, frozen, in_runs, inverse, stable_order
from toolkit._util.summaries import Summarized, Summary
from toolkit._util.wording import counted, some
from toolkit.core.labels import factorize, label_order
from toolkit.errors import InputError, UnknownNodeError
from toolkit.protocol import GraphLike


@dataclass(frozen=True, eq=False, repr=False)
class Partition(Summarized):
    """One community for each node. Make one with a detector, `as_partition` or `read_partition`.

    Two partitions are equal if they group the same labels in the same way, whatever the
    communities are called. `p[label]` is a node's community.

    Attributes:
        nodes: The node labels.
        codes: For each node, its community's position in `names`.
        names: The communities' names, in label order. Detectors number theirs from the largest down.
        provenance: Where the partition came from: the method and its settings.
    """

    nodes: pd.Index
    codes: Ints
    names: pd.Index
    provenance: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        frozen(self.codes)

    @classmethod
    def of(cls, nodes: pd.Index, communities: Iterable[Hashable], **provenance: Any) -> "Partition":
        """The partition that gives each node the community at the same position."""
        codes, names = factorize(communities, "community")
        if (codes < 0).any():
            raise InputError(f"the community is missing (None, NaN or blank) for {some(nodes[codes < 0])}")
        order = label_order(names)
        return cls(nodes, inverse(order)[codes], names.take(order), provenance)

    @property
    def n_communities(self) -> int:
        """The number of communities."""
        return len(self.names)

    @property
    def sizes(self) -> Ints:
        """The number of nodes in each community of `names`."""
        return np.bincount(self.codes, minlength=self.n_communities)

    def to_series(self) -> pd.Series:
        """Each node's community, indexed by label."""
        communities = self.names.take(self.codes)
        return pd.Series(communities, self.nodes.view(), communities.dtype, name="community")

    def communities(self) -> list[set[Hashable]]:
        """The set of labels in each community of `names`."""
        return in_runs(self.nodes.take(stable_order(self.codes)).tolist(), self.sizes, set)

    def restricted(self, g: GraphLike) -> "Partition":
        """The partition of those of its nodes that are in a graph. Communities keep their names.

        Examples:
            >>> import toolkit as tk
            >>> p = tk.as_partition({"a": "x", "b": "y", "c": "z"}, {"a": ["b", "c"]})
            >>> p.restricted({"c": ["a"]}).to_series().to_dict()
            {'c': 'z', 'a': 'x'}
        """
        from toolkit.convert.partitions import as_partition

        return as_partition(self, g, partial=True)

    def __getitem__(self, label: Hashable) -> Hashable:
        if label not in self.nodes:
            raise UnknownNodeError(f"the partition has no node {label!r}")
        name: Hashable = self.names.take(np.atleast_1d(self.codes[self.nodes.get_loc(label)])).tolist()[0]
        return name

    __iter__ = None  # or `__getitem__` would make it look iterable; use `communities()` or `to_series()`

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Partition):
            return NotImplemented
        at = other.nodes.get_indexer(self.nodes)
        if len(self.nodes) != len(other.nodes) or (at < 0).any():
            return False
        return np.array_equal(pd.factorize(self.codes)[0], pd.factorize(other.codes[at])[0])

    def __hash__(self) -> int:
        return hash((len(self.nodes), self.n_communities))

    def _summary(self) -> Summary:
        return describe_communities("Partition", len(self.nodes), self.sizes, self.provenance)


def describe_communities(kind: str, n: int, sizes: Ints, provenance: Mapping[str, Any]) -> Summary:
    """The title and the facts that a partition or a cover shows."""
    facts = {
        "sizes": some(np.sort(sizes)[::-1].tolist(), most=10),
        "from": ", ".join(f"{name}={value!r}" for name, value in provenance.items()),
    }
    title = f"{kind}: {counted(n, 'node')} in {counted(len(sizes), 'community', 'communities')}"
    return Summary(title, {name: fact for name, fact in facts.items() if fact})
