"""Comparing the ways to rank spanners: by Burt's measures, by overlap, and by what removing them breaks."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from toolkit import _kernels
from toolkit._util.arrays import Flags, Floats, Ints, stable_order, totals
from toolkit._util.checks import check_choice, check_integer
from toolkit._util.threads import in_parallel
from toolkit.core.links import Links
from toolkit.errors import InputError
from toolkit.holes.burt import burt_columns
from toolkit.holes.rankings import METHODS, Rankings, Sample, best_first
from toolkit.protocol import GraphLike, PartitionLike

PAPER_METHODS = ("cd_sha", "path_count", "two_step", "pagerank", "bridge")


def compare_spanners(
    g: GraphLike,
    k: int = 5,
    p: PartitionLike = None,
    methods: Iterable[str] = PAPER_METHODS,
    *,
    alpha: float = 0.3,
    sample: Sample = None,
    seed: int = 0,
) -> pd.DataFrame:
    """The CD-SHA paper's experiment: Burt's measures of each method's top k.

    `p`, `alpha`, `sample` and `seed` are as in `spanners`, so with no `p` CD-SHA has C-LPA's partition.

    Returns:
        A row per method: how many nodes it `found` (CD-SHA may have fewer than k); the mean of each of
        Burt's measures over those for which it is defined; `overlap_<method>`, the number of nodes that
        it shares with each method; and the `nodes`.

    Examples:
        >>> import toolkit as tk
        >>> tk.compare_spanners(tk.datasets.karate(), k=2).loc["pagerank", "nodes"]
        (33, 0)
    """
    check_integer("k", k, low=1)
    rankings, tops = _top_nodes(g, p, methods, k, alpha, sample, seed)
    burt = burt_columns(rankings.g.links)
    rows = []
    for top in tops.values():
        measures = rankings.g.table(burt, top)
        overlaps = {f"overlap_{other}": len(np.intersect1d(top, nodes)) for other, nodes in tops.items()}
        rows.append(
            {
                "found": len(top),
                **dict(zip(burt, measures.mean(), strict=True)),
                **overlaps,
                "nodes": tuple(measures.index),
            }
        )
    return rankings.marked(pd.DataFrame(rows, pd.Index(list(tops), name="method")))


def removal_curves(
    g: GraphLike,
    k: int | None = None,
    p: PartitionLike = None,
    methods: Iterable[str] = PAPER_METHODS,
    *,
    draws: int = 20,
    alpha: float = 0.3,
    sample: Sample = None,
    seed: int = 0,
) -> pd.DataFrame:
    """What is left as each method's top nodes go, one by one, beside the mean of `draws` random removals.

    Rankings are made once, on the whole graph. Weak ties are counted under one partition for all
    methods: `p`, or else `broker_partition`. `k` is by default a tenth of the nodes, and at least 10. The
    other options are as in `brokers`.

    Returns:
        A row per `method` and number `removed`, with the `weak_ties` left and the nodes in the
        `largest_component`, ignoring direction. A curve ends where its method has no more nodes. On a
        weighted graph `weak_ties` is their weight, and `attrs["weighted"]` says so.

    Examples:
        >>> import toolkit as tk
        >>> two_triangles = {0: [1, 2], 1: [2], 2: [3], 3: [4, 5], 4: [5]}
        >>> curves = tk.removal_curves(two_triangles, k=2, methods=["bridge"])
        >>> curves.query("method == 'bridge'")["largest_component"].tolist()
        [6.0, 3.0, 2.0]
    """
    check_integer("draws", draws, low=1)
    if k is not None:
        check_integer("k", k, low=1)
    rankings, tops = _top_nodes(g, p, methods, k, alpha, sample, seed)
    links, codes = rankings.g.links, rankings.ties().codes
    k = min(links.n, k or max(10, links.n // 10))
    rng = np.random.default_rng(seed)
    orders = [
        *(top[:k] for top in tops.values()),
        *(rng.choice(links.n, k, replace=False) for _ in range(draws)),
    ]
    is_weak = codes[links.sources] != codes[links.targets]
    curves = in_parallel(lambda order: _left_after(links, is_weak, order), orders, len(links), "Removals")
    named = dict(zip(tops, curves, strict=False)) | {"random": np.mean(curves[len(tops) :], axis=0)}
    tables = [
        pd.DataFrame(
            {"method": name, "removed": range(len(weak)), "weak_ties": weak, "largest_component": largest}
        )
        for name, (weak, largest) in named.items()
    ]
    table = pd.concat(tables, ignore_index=True)
    if rankings.g.weighted:
        table.attrs["weighted"] = True
    return rankings.marked(table)


def _top_nodes(
    g: GraphLike,
    p: PartitionLike,
    methods: Iterable[str],
    k: int | None,
    alpha: float,
    sample: Sample,
    seed: int,
) -> tuple[Rankings, dict[str, Ints]]:
    methods = list(methods) if isinstance(methods, Iterable) and not isinstance(methods, str) else [methods]
    if not methods:
        raise InputError(f"name at least one method of {', '.join(METHODS)}")
    for method in methods:
        check_choice("method", method, METHODS)
    rankings = Rankings.of(g, p, alpha, sample, seed)
    return rankings, {method: best_first(rankings.scores_among_many(method), method, k) for method in methods}


def _left_after(links: Links, is_weak: Flags, order: Ints) -> Floats:
    """The weak ties and the largest component after each number of removals, as two rows."""
    k = len(order)
    turn = np.full(links.n, k, np.int32)
    turn[order] = np.arange(k)
    # Nodes are put back in reverse order. A link that never went returns at 0.
    returns_at = k - np.minimum(turn[links.sources], turn[links.targets])
    weak = totals(returns_at[is_weak], None if links.weights is None else links.weights[is_weak], k + 1)
    back = stable_order(returns_at)
    largest = _kernels.adjacency.largest_components(links.sources[back], links.targets[back], turn, k)
    return np.array([weak.cumsum()[::-1], largest])
