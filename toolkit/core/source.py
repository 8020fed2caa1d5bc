"""What an adapter or a file reader hands over: nodes and rows, with nothing settled yet."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

from numpy.typing import ArrayLike

from toolkit._util.arrays import Flags
from toolkit._util.wording import some
from toolkit.errors import InputError

Weight: TypeAlias = str | bool | None
"""A link attribute's name, True for the source's own weights, or None or False for no weights."""


@dataclass(frozen=True)
class Source:
    """The graph protocol, plus what it leaves out: attributes, and how the source lists a tie.

    Attributes:
        labels: The distinct node labels.
        sources: Each row's first node, as a position in `labels`.
        targets: Each row's second node.
        directed: The source's own direction, or None if it has none.
        edge_data: For each link attribute, a function that fetches it, so that only the weight is read.
        own_weight: The attribute that `weight=True` means, if it is not the one called weight.
        listing: How an undirected tie may be listed. "links": once, so a second row is a repeat.
            "table": once, or from both ends if every row is. "adjacency": from either end or both.
            "matrix": rows are the cells, and symmetry decides the direction.
        node_data: Node attributes, each in the order of `labels`. The graph keeps them, so pass copies.
        notes: Anything that the graph's summary should say about the reading.
        two_way: The undirected rows of a source that also has arcs.
    """

    labels: Iterable[Hashable]
    sources: ArrayLike
    targets: ArrayLike
    directed: bool | None
    edge_data: Mapping[Any, Callable[[], Any]] = field(default_factory=dict)
    own_weight: Hashable | None = None
    listing: Literal["links", "table", "adjacency", "matrix"] = "links"
    node_data: Mapping[Any, Any] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    two_way: Flags | None = None

    def weight_name(self, weight: Weight) -> Hashable | None:
        """The link attribute that a `weight` argument means, if any."""
        if weight is None or weight is False:
            return None
        wanted = weight if weight is not True else "weight" if self.own_weight is None else self.own_weight
        if wanted in self.edge_data:
            return wanted
        alike = [name for name in self.edge_data if str(name).casefold() == str(wanted).casefold()]
        if len(alike) == 1:
            return alike[0]  # type: ignore[no-any-return]
        way_out = (
            f"pass one of {some(self.edge_data, most=10)} as weight"
            if self.edge_data
            else "omit weight, or convert again from a source that has them"
        )
        raise InputError(f"the links have no attribute {wanted!r} to weigh them by; {way_out}")


class Grouping(NamedTuple):
    """A library's own partition, taken apart."""

    nodes: Iterable[Hashable] | None
    """None for a bare membership list."""
    communities: Iterable[Hashable]
    by_id: bool = False
    """Whether `nodes` are the ids of a graph that has no names, and so may have been given `labels=`."""
