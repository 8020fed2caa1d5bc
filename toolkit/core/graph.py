"""The frozen graph that every function works on."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from toolkit._util.arrays import A, Flags, Floats, Ints, frozen, inverse
from toolkit._util.caching import memo
from toolkit._util.cards import card
from toolkit._util.wording import counted, some
from toolkit.core.labels import hashable_index, label_index, zeros_and_ones
from toolkit.core.links import Links
from toolkit.errors import InputError, InputTypeError


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """A graph whose direction, weights and repeats are settled. Make one with `as_graph` or `read`.

    Inside, nodes are *numbered* in label order, so no algorithm can see the order of the source.
    `numbered` and `table` carry values between the two orders. Two graphs are equal if they have
    the same labels, links, direction and weights.

    Attributes:
        nodes: The labels, in the source's order.
        notes: What was merged, dropped or left unused when the graph was made.
    """

    nodes: pd.Index
    positions: Ints  # by number: the node's position in `nodes`
    links: Links
    ids: pd.Index  # what the source called the nodes, which `labels=` may have replaced
    attributes: Mapping[Hashable, Any] = field(default_factory=dict)  # columns in the order of `nodes`
    notes: tuple[str, ...] = ()

    @property
    def n_nodes(self) -> int:
        """The number of nodes, isolates included."""
        return self.links.n

    @property
    def n_edges(self) -> int:
        """The number of distinct links, loops included."""
        return len(self.links)

    @property
    def directed(self) -> bool:
        """Whether links have a direction."""
        return self.links.directed

    @property
    def weighted(self) -> bool:
        """Whether links have weights."""
        return self.links.weights is not None

    @property
    @memo
    def two_mode(self) -> bool:
        """Whether the node attribute `mode` is 0 or 1, and every link is an arc from mode 0 to mode 1."""
        modes = zeros_and_ones(self.attributes.get("mode")) if self.directed else None
        if modes is None:
            return False
        modes = self.numbered(modes)
        return bool((modes[self.links.sources] < modes[self.links.targets]).all())

    @property
    def node_data(self) -> pd.DataFrame:
        """The source's node attributes, as a new table indexed by label."""
        return pd.DataFrame(dict(self.attributes), index=range(self.n_nodes)).set_axis(self.nodes)

    def node_labels(self) -> list[Hashable]:
        """The labels, in the source's order."""
        return self.nodes.tolist()

    def edge_arrays(self) -> tuple[Ints, Ints, Floats | None]:
        """Sources and targets as positions in `nodes`, then weights or None."""
        return self.positions[self.links.sources], self.positions[self.links.targets], self.links.weights

    @property
    @memo
    def numbers(self) -> Ints:
        """The number of each node in `nodes`."""
        return frozen(inverse(self.positions))

    def numbered(self, values: A) -> A:
        """Reorder one value per node from the order of `nodes` to the order of their numbers."""
        return values.take(self.positions)  # type: ignore[return-value]

    def table(self, columns: Mapping[str, NDArray[Any]], rows: Ints | None = None) -> pd.DataFrame:
        """Turn arrays by node number into a table by label: of all nodes in source order, or of `rows`."""
        index = self.nodes.view() if rows is None else self.nodes.take(self.positions[rows])
        rows = self.numbers if rows is None else rows
        return pd.DataFrame({name: values[rows] for name, values in columns.items()}, index, copy=False)

    def mask(self, nodes: Iterable[Hashable]) -> Flags:
        """Which of this graph's `nodes` are among some labels. A label that names no node is an error."""
        if isinstance(nodes, str) or not isinstance(nodes, Iterable):
            raise InputTypeError(f"nodes must be a list of labels, not {nodes!r}")
        wanted = hashable_index(nodes)
        at = self.nodes.get_indexer(wanted)
        if (at < 0).any():
            raise InputError(f"these nodes are not in the graph: {some(wanted[at < 0])}")
        return np.bincount(at, minlength=self.n_nodes) > 0

    def subgraph(self, nodes: Iterable[Hashable]) -> "Graph":
        """Some nodes, in this graph's order, with their attributes and the links among them."""
        return self._keeping(self.mask(nodes))

    def largest_component(self) -> "Graph":
        """The largest connected part, ignoring direction. Label order breaks a tie.

        Isolates and small components are communities of their own, which distorts the Gini metrics.

        Examples:
            >>> import toolkit as tk
            >>> tk.as_graph({"a": ["b", "c"], "d": ["e"], "f": []}).largest_component().nodes.tolist()
            ['a', 'b', 'c']
        """
        parts = self.links.components()[self.numbers]
        return self._keeping(parts == np.bincount(parts, minlength=1).argmax())

    def with_links(self, links: Any) -> "Graph":
        """This graph with more links among its nodes. A link that exists already is left as it is.

        Args:
            links: A DataFrame or a list of rows: a source, a target and perhaps a score, which is never a
                weight. An added link weighs 1, unless a column called weight says otherwise.

        Examples:
            >>> import toolkit as tk
            >>> tk.as_graph({"a": ["b"], "c": []}).with_links([("b", "a"), ("b", "c")]).n_edges
            2
        """
        from toolkit.core.added_links import with_links  # which builds on this class

        return with_links(self, links)

    def _keeping(self, keep: Flags) -> "Graph":
        if keep.all():
            return self
        kept = np.flatnonzero(self.numbered(keep))
        links, positions = self.links.among(kept), keep.cumsum(dtype=np.int32) - 1
        attributes = dict(self.node_data[keep].reset_index(drop=True).items())
        notes = (*self.notes, f"Kept {links.n:,} of {counted(self.n_nodes, 'node')}.")
        nodes, ids = label_index(self.nodes[keep]), self.ids[keep]
        return Graph(nodes, frozen(positions[self.positions[kept]]), links, ids, attributes, notes)

    def summary(self) -> dict[str, Any]:
        """The graph's counts and notes."""
        linked = np.zeros(self.n_nodes, bool)
        linked[self.links.loopless.sources] = linked[self.links.loopless.targets] = True
        return {
            "nodes": self.n_nodes,
            "links": self.n_edges,
            "directed": self.directed,
            "weighted": self.weighted,
            "self_loops": self.n_edges - len(self.links.loopless),
            "isolates": int((~linked).sum()),
            "notes": list(self.notes),
        }

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Graph):
            return NotImplemented
        labels, others = (g.nodes.take(g.positions).tolist() for g in (self, other))
        return labels == others and self.links.same_as(other.links)

    def __hash__(self) -> int:
        return hash((self.n_nodes, self.n_edges, self.directed))

    def __repr__(self) -> str:
        return "\n  ".join([f"Graph: {', '.join(self._facts().values())}", *self.notes])

    def _repr_html_(self) -> str:
        facts = self._facts() | ({"node data": some(self.attributes, most=8)} if self.attributes else {})
        return card("Graph", facts, self.notes)

    def _facts(self) -> dict[str, str]:
        counts = self.summary()
        odd = [
            counted(counts[key], key[:-1].replace("_", "-"))
            for key in ("self_loops", "isolates")
            if counts[key]
        ]
        direction = "directed" if self.directed else "undirected"
        if self.two_mode:
            second = int(np.sum(self.attributes["mode"]))
            direction = f"two-mode ({self.n_nodes - second:,} × {second:,})"
        facts = {
            "size": f"{counted(self.n_nodes, 'node')}, {counted(self.n_edges, 'link')}",
            "kind": f"{direction}, {'weighted' if self.weighted else 'unweighted'}",
        }
        return facts | ({"with": ", ".join(odd)} if odd else {})
