"""Known groups, which may leave some nodes out."""

from collections.abc import Iterator
from typing import NamedTuple

from toolkit._util.progress import log
from toolkit._util.wording import counted, some
from toolkit.convert.graphs import ensure_graph
from toolkit.convert.memberships import memberships_of
from toolkit.convert.partitions import as_partition
from toolkit.core.graph import Graph
from toolkit.core.labels import hashable_index
from toolkit.core.partition import Partition
from toolkit.errors import InputError
from toolkit.protocol import GraphLike, PartitionLike


class GroupedPart(NamedTuple):
    """The graph among the nodes that have a community, its partition, and the number of other nodes."""

    g: Graph
    p: Partition
    left_out: int


def grouped_part(g: GraphLike, p: PartitionLike) -> GroupedPart:
    """Leave out the nodes that have no community, with their links, and log how many they are.

    Raises:
        InputError: The partition seems to be another graph's: it names a node that this one lacks, or it
            is a detector's and leaves one out.
    """
    g = ensure_graph(g)
    given = list(p) if isinstance(p, Iterator) else p
    p = as_partition(given, g, partial=True)
    if p is not given:
        _refuse_unknown_nodes(given, g)
    if len(p.nodes) == g.n_nodes:
        return GroupedPart(g, p, 0)
    if not len(p.nodes):
        raise InputError(f"the partition gives no community to any node, such as {some(g.nodes, most=3)}")
    others = g.nodes[~g.mask(p.nodes)]
    if p.provenance.get("method", "given") != "given":
        raise InputError(
            f"the partition was found on another graph, and gives no community to {some(others)}",
            "run the detector on this graph, or use g.subgraph(p.nodes)",
        )
    log.warning("Left out %s with no community: %s.", counted(len(others), "node"), some(others))
    g = g.subgraph(p.nodes)
    return GroupedPart(g, as_partition(p, g), len(others))


def _refuse_unknown_nodes(p: PartitionLike, g: Graph) -> None:
    memberships = memberships_of(p, g)
    if memberships.nodes is None or memberships.nodes is g.nodes:
        return
    listed = hashable_index(memberships.nodes)
    unknown = listed[(g.ids if memberships.by_id else g.nodes).get_indexer(listed) < 0]
    if len(unknown):
        raise InputError(
            f"the partition names nodes that are not in the graph: {some(unknown.unique())}",
            "if it is meant for this graph, toolkit.as_partition(p, g, partial=True) leaves them out",
        )
