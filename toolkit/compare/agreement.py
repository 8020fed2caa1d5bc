"""How far two partitions agree."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from toolkit import _kernels
from toolkit._util.arrays import TOLERANCE, Ints, ratio
from toolkit._util.wording import some
from toolkit.convert.graphs import as_graph
from toolkit.convert.partitions import as_partition, take_apart
from toolkit.core.building import build_graph
from toolkit.core.labels import hashable_index, label_index
from toolkit.core.links import Links
from toolkit.core.partition import Partition
from toolkit.core.source import Grouping, Source
from toolkit.errors import InputError
from toolkit.protocol import GraphLike, PartitionLike

MEASURES = ("nmi", "ami", "ari", "vi")


def agreement(p: PartitionLike, q: PartitionLike, g: GraphLike = None) -> pd.Series:
    """Compare two partitions on the nodes that both cover, matched by label.

    Args:
        p: A partition, which may leave nodes out.
        q: Another.
        g: The graph. It is needed for an attribute's name, and to match a membership list to labels.

    Returns:
        `nmi`, mutual information over the mean of the two entropies; `ami`, the same adjusted exactly for
        chance (Vinh, Epps and Bailey 2010); `ari`, the adjusted Rand index; `vi`, variation of information
        in nats; and `nodes`, how many were compared. If both partitions are one community, the first three
        are 0/0 and so NaN, as are `ami` and `ari` if both are all singletons. `vi` is then 0.

    Examples:
        >>> import toolkit as tk
        >>> tk.agreement([{"a", "b", "c"}, {"d", "e", "f"}], [{"a", "b"}, {"d", "e"}]).to_dict()
        {'nmi': 1.0, 'ami': 1.0, 'ari': 1.0, 'vi': 0.0, 'nodes': 4.0}
    """
    if g is None:
        p, q = _without_graph(p, q)
    else:
        g = as_graph(g)
        p, q = as_partition(p, g, partial=True), as_partition(q, g, partial=True)
    return pd.Series(agreement_row(p, q), name="agreement").rename_axis("measure")


def agreement_row(p: Partition, q: Partition) -> dict[str, float]:
    """The measures, and the number of shared nodes."""
    first, second = p.codes, q.codes
    if p.nodes is not q.nodes:
        at = p.nodes.get_indexer(q.nodes)
        first, second = first[at[at >= 0]], second[at >= 0]
        if not len(first):
            raise InputError(
                f"the partitions share no node: one has {some(p.nodes, most=3) or 'none'}, "
                f"the other {some(q.nodes, most=3) or 'none'}"
            )
    return _measures(first, second) | {"nodes": len(first)}


def most_typical(partitions: Sequence[Partition]) -> tuple[Partition, float]:
    """The first of a graph's partitions with the highest mean AMI to the rest, and the mean of all pairs."""
    likeness = np.zeros(len(partitions))
    for (i, p), (j, q) in combinations(enumerate(partitions), 2):
        row = _measures(p.codes, q.codes)
        likeness[[i, j]] += (
            row["ami"] if row["vi"] > 0 else 1.0
        )  # equal runs are stable even where AMI is 0/0
    best = np.argmax(likeness >= likeness.max() - TOLERANCE * len(partitions))
    return partitions[int(best)], float(ratio(likeness.mean(), len(partitions) - 1))


def _measures(first: Ints, second: Ints) -> dict[str, float]:
    """Everything follows from the community sizes and the overlaps that are not empty."""
    n = len(first)
    k = 1 + int(max(first.max(initial=0), second.max(initial=0)))
    overlaps = np.asarray(Links.merged(k, first, second, None, directed=True, count=True).weights, np.int64)
    # Equal sizes are taken together and in order, so that no sum depends on the communities' names.
    a, b, both = (
        np.unique(sizes[sizes > 0], return_counts=True)
        for sizes in (np.bincount(first), np.bincount(second), overlaps)
    )
    whole = (np.array([max(n, 1)]), np.array([1]))
    log_a, log_b, log_both, log_all = (
        float((x * np.log(x) * times).sum()) for x, times in (a, b, both, whole)
    )
    pairs_a, pairs_b, pairs_both, pairs = (
        int((x * (x - 1) * times).sum()) for x, times in (a, b, both, whole)
    )

    information = max(0.0, (log_all - log_a) - (log_b - log_both))  # n times the mutual information
    distance = (log_a - log_both) + (log_b - log_both)
    by_chance = log_both  # which shuffling cannot change if a partition is one community
    if pairs not in (pairs_a, pairs_b):
        by_chance = _kernels.information.expected_x_log_x(n, *a, *b)
    rand, rand_scale = (  # Python's integers, since these pass 2⁶³
        2 * (pairs * pairs_both - pairs_a * pairs_b),
        pairs * (pairs_a + pairs_b) - 2 * pairs_a * pairs_b,
    )
    return {
        "nmi": float(ratio(information, information + distance / 2)),
        "ami": float(ratio(log_both - by_chance, log_both - by_chance + distance / 2)),
        "ari": rand / rand_scale if rand_scale else np.nan,
        "vi": float(ratio(distance, n)),
    }


def _without_graph(p: PartitionLike, q: PartitionLike) -> tuple[Partition, Partition]:
    if isinstance(p, str) or isinstance(q, str):
        raise InputError("a node attribute's name needs its graph; pass agreement(p, q, g)")
    first, second = (x if isinstance(x, Partition) else take_apart(x, as_graph({})) for x in (p, q))
    return _on_own_nodes(first, second), _on_own_nodes(second, first)


def _on_own_nodes(x: Partition | Grouping, other: Partition | Grouping) -> Partition:
    """A partition of the nodes that it names. A membership list takes the order of a list or `Partition`."""
    if isinstance(x, Partition):
        return x
    communities, nodes = label_index(x.communities), x.nodes
    if nodes is None:
        if isinstance(other, Grouping) and other.nodes is not None:
            raise InputError("a membership list has no labels to match by; pass agreement(p, q, g)")
        nodes = other.nodes if isinstance(other, Partition) else range(len(label_index(other.communities)))
        if len(nodes) != len(communities):
            raise InputError(
                f"a membership list has {len(communities):,} entries and the other partition {len(nodes):,}; "
                "to compare some nodes only, use a mapping from node to community"
            )
    labels = label_index(nodes)
    unlinked = build_graph(Source(dict.fromkeys(hashable_index(labels).tolist()), [], [], False))
    return as_partition(pd.Series(communities, labels), unlinked, partial=True)
