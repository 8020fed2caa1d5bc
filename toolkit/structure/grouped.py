"""Known groups, which may leave some nodes out."""

from typing import NamedTuple

from toolkit._util.progress import log
from toolkit._util.wording import counted, some
from toolkit.convert.graphs import ensure_graph
from toolkit.convert.partitions import as_partition
from toolkit.core.graph import Graph
from toolkit.core.partition import Partition
from toolkit.errors import InputError
from toolkit.protocol import GraphLike, PartitionLike


class GroupedPart(NamedTuple):
    """The graph among the nodes that have a community, its partition, and the number of other nodes."""

    g: Graph
    p: Partition
    left_out: int


def grouped_part(g: GraphLike, p: PartitionLike) -> GroupedPart:
    """Leave out the nodes that have no community, with their links, and log how many they are."""
    g = ensure_graph(g)
    p = as_partition(p, g, partial=True)
    if len(p.nodes) == g.n_nodes:
        return GroupedPart(g, p, 0)
    if not len(p.nodes):
        raise InputError(f"the partition gives no community to any node, such as {some(g.nodes, most=3)}")
    others = g.nodes[~g.mask(p.nodes)]
    log.warning("Left out %s with no community: %s.", counted(len(others), "node"), some(others))
    g = g.subgraph(p.nodes)
    return GroupedPart(g, as_partition(p, g), len(others))
