"""How far two partitions, or covers, agree."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from toolkit import _kernels
from toolkit._util.arrays import TOLERANCE, Ints, ratio
from toolkit._util.wording import some
from toolkit.compare.cover_agreement import cover_measures
from toolkit.convert.covers import as_cover, is_cover
from toolkit.convert.graphs import ensure_graph
from toolkit.convert.memberships import Memberships, check_spelling, memberships_of
from toolkit.convert.partitions import as_partition, one_community_each
from toolkit.core.cover import Cover
from toolkit.core.labels import label_index
from toolkit.core.links import Links
from toolkit.core.partition import Partition
from toolkit.errors import InputError
from toolkit.protocol import GraphLike, PartitionLike

MEASURES = ("nmi", "ami", "ari", "vi")
COVER_MEASURES = ("onmi", "omega", "f1")


def agreement(p: PartitionLike, q: PartitionLike, g: GraphLike = None) -> pd.Series:
    """Compare two partitions or covers on the nodes that both hold, matched by label.

    Args:
        p: A partition, which may leave nodes out, or a `Cover`.
        q: Another.
        g: The graph. It is needed for an attribute's name, and to match a membership list to labels.

    Returns:
        `nmi`, mutual information over the mean of the two entropies; `ami`, the same adjusted exactly for
        chance (Vinh, Epps and Bailey 2010); `ari`, the adjusted Rand index; `vi`, variation of information
        in nats; and `nodes`, how many were compared. If both partitions are one community, the first three
        are 0/0 and so NaN, as are `ami` and `ari` if both are all singletons. `vi` is then 0.

        With a cover on either side: `onmi`, overlapping mutual information over the larger entropy (McDaid,
        Greene and Hurley 2011); `omega`, the adjusted agreement on how many communities each pair of nodes
        shares (Collins and Dent 1988); `f1`, the mean F1 of each community with its best match, averaged over
        both directions (Yang and Leskovec 2013); and `nodes`.

    Examples:
        >>> import toolkit as tk
        >>> tk.agreement([{"a", "b", "c"}, {"d", "e", "f"}], [{"a", "b"}, {"d", "e"}]).to_dict()
        {'nmi': 1.0, 'ami': 1.0, 'ari': 1.0, 'vi': 0.0, 'nodes': 4.0}
    """
    g = None if g is None else ensure_graph(g)
    if is_cover(p) or is_cover(q):
        p, q = as_cover(p, g, partial=True), as_cover(q, g, partial=True)
    elif g is None:
        p, q = _without_graph(p, q)
    else:
        p, q = as_partition(p, g, partial=True), as_partition(q, g, partial=True)
    return pd.Series(agreement_row(p, q), name="agreement").rename_axis("measure")


def agreement_row(p: Partition | Cover, q: Partition | Cover) -> dict[str, float]:
    """The measures, and the number of shared nodes."""
    at = np.arange(len(p.nodes)) if p.nodes is q.nodes else p.nodes.get_indexer(q.nodes)
    in_p, in_q = at[at >= 0], np.flatnonzero(at >= 0)
    if not len(in_p) and p.nodes is not q.nodes:
        raise InputError(
            f"the partitions share no node: one has {some(p.nodes, most=3) or 'none'}, "
            f"the other {some(q.nodes, most=3) or 'none'}"
        )
    if isinstance(p, Partition) and isinstance(q, Partition):
        return _measures(p.codes[in_p], q.codes[in_q]) | {"nodes": len(in_p)}
    matrices = as_cover(p).matrix(p.nodes[in_p]), as_cover(q).matrix(q.nodes[in_q])
    return cover_measures(*matrices) | {"nodes": len(in_p)}


def most_typical(partitions: Sequence[Partition]) -> tuple[Partition, float]:
    """The first of a graph's partitions with the highest mean AMI to the rest, and the mean of all pairs."""
    likeness = np.zeros(len(partitions))
    for (i, p), (j, q) in combinations(enumerate(partitions), 2):
        row = _measures(p.codes, q.codes)
        # Equal runs are stable even where AMI is 0/0.
        likeness[[i, j]] += row["ami"] if row["vi"] > 0 else 1.0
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
    first, second = (x if isinstance(x, Partition) else memberships_of(x, None) for x in (p, q))
    return _on_own_nodes(first, second), _on_own_nodes(second, first)


def _on_own_nodes(x: Partition | Memberships, other: Partition | Memberships) -> Partition:
    """A partition of the nodes that it names. A membership list takes the order of a list or `Partition`."""
    if isinstance(x, Partition):
        return x
    if isinstance(other, Partition):
        x = x.in_order_of(other.nodes)
    elif other.nodes is None:
        x = x.in_order_of(pd.RangeIndex(len(label_index(other.communities))))
    p = one_community_each(*x.on_own_nodes(), partial=True)
    check_spelling(p.names)
    return p
