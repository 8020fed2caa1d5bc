"""Telling communities apart: who leads each, and what it is made of."""

from collections.abc import Hashable, Iterable
from itertools import pairwise
from typing import TypeAlias

import numpy as np
import pandas as pd

from toolkit._util.arrays import Floats, Ints, levels, run_starts, totals
from toolkit._util.wording import some
from toolkit.convert.graphs import as_graph
from toolkit.convert.partitions import as_partition
from toolkit.core.graph import Graph
from toolkit.core.labels import factorize, label_order
from toolkit.core.links import Links
from toolkit.errors import InputError
from toolkit.protocol import GraphLike, PartitionLike

Attributes: TypeAlias = Hashable | Iterable[Hashable]
"""The name of a node attribute, or a list of names."""


def community_captions(
    g: GraphLike, p: PartitionLike, describe: Attributes = (), leaders: int = 2
) -> list[str]:
    """Plain text that names each community of `p.names`, for a legend or a heading.

    Examples:
        >>> community_captions({"a": ["b", "c"], "c": ["d"], "d": ["e"]}, [{"a", "b", "c"}, {"d", "e"}])
        ['0: a, c', '1: d, e']
    """
    g = as_graph(g)
    p = as_partition(p, g)
    members, codes = np.arange(g.n_nodes), g.numbered(p.codes)
    inside = g.links.where(codes[g.links.sources] == codes[g.links.targets])
    leading = leading_members(g, members, codes, inside, p.n_communities, leaders)
    makeup = {
        name: commonest(g, name, members, codes, p.n_communities) for name in attribute_names(g, describe)
    }
    captions = []
    for c, community in enumerate(p.names):
        caption = f"{community}: {', '.join(map(str, leading[c]))}" if leading[c] else str(community)
        parts = [
            f"{name} {values[c]} {shares[c]:.0%}" for name, (values, shares) in makeup.items() if shares[c]
        ]
        captions.append(f"{caption} ({', '.join(parts)})" if parts else caption)
    return captions


def leading_members(
    g: Graph, members: Ints, codes: Ints, inside: Links, k: int, count: int
) -> list[tuple[Hashable, ...]]:
    """The labels of each community's members with the most ties in it, then in all, then in label order.

    Node number `members[i]` is in community `codes[i]`, and `inside` links those i within each community.
    """
    within, overall = (np.add(*links.loopless.degrees) for links in (inside, g.links))
    order = np.lexsort((members, levels(-overall[members]), levels(-within), codes))
    sizes = np.bincount(codes, minlength=k)
    ranks = np.arange(len(order)) - (sizes.cumsum() - sizes).repeat(sizes)
    labels = g.nodes.take(g.positions[members[order[ranks < count]]]).tolist()
    return [
        tuple(labels[start:end]) for start, end in pairwise([0, *sizes.clip(max=count).cumsum().tolist()])
    ]


def commonest(g: Graph, attribute: Hashable, members: Ints, codes: Ints, k: int) -> tuple[pd.Index, Floats]:
    """Each community's commonest value, the first in label order, and the share of members that have it."""
    kinds, values = factorize(g.attributes[attribute])
    kinds = g.numbered(kinds)[members]
    known = kinds >= 0
    pairs = Links.merged(max(k, len(values)), codes[known], kinds[known], None, directed=True, count=True)
    counts = np.asarray(pairs.weights)
    order = np.lexsort((np.argsort(label_order(values))[pairs.targets], -counts, pairs.sources))
    best = order[run_starts(pairs.sources)]
    chosen = pd.Series(values.take(pairs.targets[best]), pairs.sources[best], values.dtype)
    if len(chosen) < k:  # a gap must not turn whole numbers into floats
        chosen = chosen.convert_dtypes().reindex(range(k))
    return pd.Index(chosen), totals(pairs.sources[best], counts[best], k) / totals(codes, None, k)


def attribute_names(g: Graph, describe: Attributes) -> list[Hashable]:
    """The attributes to describe, each once."""
    if describe is None:
        return []
    names = list(describe) if isinstance(describe, Iterable) and not isinstance(describe, str) else [describe]
    for name in names:
        if not isinstance(name, Hashable) or name not in g.attributes:
            fact = f"the graph has no node attribute {name!r}"
            if not g.attributes:
                raise InputError(fact, "attach a table of nodes with {nodes}")
            raise InputError(fact, "pass some of {} as {describe}", some(g.attributes, most=10))
    return list(dict.fromkeys(names))
