"""`as_partition`: every way of writing a partition, matched to a graph by label."""

from dataclasses import replace

import numpy as np
import pandas as pd

from toolkit._util.arrays import Ints
from toolkit._util.checks import check_flag
from toolkit._util.wording import some
from toolkit.convert.graphs import ensure_graph
from toolkit.convert.memberships import Memberships, check_spelling, memberships_of
from toolkit.core.cover import Cover
from toolkit.core.graph import Graph
from toolkit.core.labels import are_consecutive, as_numbers, repeats
from toolkit.core.partition import Partition
from toolkit.errors import InputError, InputTypeError
from toolkit.protocol import GraphLike, PartitionLike


def as_partition(
    x: PartitionLike, g: GraphLike, *, partial: bool = False, exact_names: bool = False
) -> Partition:
    """Match a partition to a graph's nodes, by label.

    Args:
        x: A mapping or Series from node to community; a list of groups, or a mapping from a name to a
            list or set of nodes; a table of nodes and communities; a backend's own partition; a node
            attribute's name; or a membership list in the order of `g.nodes`.
        g: The graph.
        partial: Keep only the nodes that are in the graph and have a community, as a known truth needs.
        exact_names: Keep `Sales` and `SALES` as two communities. By default they are taken for a slip.

    Raises:
        InputError: A node is missing, unknown to the graph, or in two communities; two names differ
            only in case; or a membership list could follow either `g.nodes` or the nodes' numbers.

    Examples:
        >>> import toolkit as tk
        >>> tk.as_partition([{"a", "b"}, {"c"}], {"a": ["b"], "b": ["c"]}).to_series().to_dict()
        {'a': 0, 'b': 0, 'c': 1}
    """
    check_flag("partial", partial)
    check_flag("exact_names", exact_names)
    g = ensure_graph(g)
    if isinstance(x, Partition):
        if x.nodes is g.nodes:
            return x
        p, provenance = _matched(memberships_of(x, g), g, partial), dict(x.provenance)
        if len(p.nodes) < len(x.nodes):
            provenance.pop("quality", None)  # which was the whole's
        return replace(p, provenance=provenance)
    _refuse_cover(x)
    memberships = memberships_of(x, g).in_order_of(g.nodes)
    _refuse_offset(memberships, g)
    p = _matched(memberships, g, partial)
    if not exact_names:
        check_spelling(p.names)
    return replace(p, provenance={"method": "given", **({"attribute": x} if isinstance(x, str) else {})})


def detector_partition(result: PartitionLike, g: Graph) -> Partition:
    """What a detector returned for g. Its membership list follows the `g.nodes` that it was given."""
    if isinstance(result, Partition | Cover):
        return as_partition(result, g)
    return _matched(memberships_of(result, g).in_order_of(g.nodes, certain=True), g, partial=False)


def one_community_each(nodes: pd.Index, at: Ints, communities: pd.Index, partial: bool) -> Partition:
    """The partition that puts the nodes at some positions in these communities."""
    rows = np.full(len(nodes), -1)
    rows[at] = np.arange(len(at))
    listed = rows >= 0
    if np.count_nonzero(listed) < len(at):
        distinct = pd.DataFrame({"at": at, "community": communities}).drop_duplicates()
        if len(torn := repeats(nodes.take(distinct["at"].to_numpy()))):
            raise InputError(
                f"these nodes are in more than one community: {some(torn)}",
                "overlapping groups are a cover: c = toolkit.as_cover(groups, g), "
                "and c.to_partition(g) gives each node one",
            )
    if not listed.all():
        if not partial:
            raise InputError(
                f"the partition gives no community to {some(nodes[~listed])}; every node needs one"
            )
        nodes, rows = nodes[listed], rows[listed]
    communities = communities.take(rows)
    if partial and communities.hasnans:
        nodes, communities = nodes[communities.notna()], communities.dropna()
    return Partition.of(nodes, communities)


def _matched(memberships: Memberships, g: Graph, partial: bool) -> Partition:
    return one_community_each(g.nodes, *memberships.positions(g, partial, "partition"), partial)


def _refuse_cover(x: PartitionLike) -> None:
    if isinstance(x, Cover):
        raise InputTypeError(
            "this needs a partition, and is not defined on a cover, whose communities may overlap",
            "cover.to_partition(g) puts each node in the one where it has most ties",
        )


def _refuse_offset(memberships: Memberships, g: Graph) -> None:
    """Nodes 1..n of a graph of 0..n−1 would nearly all match, and each with its neighbour in the list."""
    if not isinstance(memberships.nodes, pd.Index) or memberships.by_id or memberships.nodes.equals(g.nodes):
        return
    listed, own = as_numbers(memberships.nodes), as_numbers(g.nodes)
    alike = len(listed) == len(own) and are_consecutive(listed) and are_consecutive(own)
    if alike and {listed.min(), own.min()} == {0, 1}:
        raise InputError(
            f"the partition counts its nodes from {listed.min()}, and the graph from {own.min()}, "
            f"so it names a node that is not in the graph: {some(listed.difference(own))}",
            "number both alike",
        )
