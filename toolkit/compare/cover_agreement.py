"""How far two covers agree, from their sparse node × community matrices. No pair of nodes is listed."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from toolkit import _kernels
from toolkit._util.arrays import Floats, Ints, in_runs, ranges, ratio


def cover_measures(first: Any, second: Any) -> dict[str, float]:
    """`onmi`, `omega` and `f1` of two covers of the same nodes."""
    n = first.shape[0]
    if not n:
        return dict.fromkeys(("onmi", "omega", "f1"), np.nan)
    first, second = (matrix[:, matrix.sum(axis=0) > 0] for matrix in (first, second))
    a, b = first.sum(axis=0), second.sum(axis=0)
    overlaps = (first.T @ second).tocoo()
    directions = (a, b, overlaps), (b, a, overlaps.T)
    entropies = [_entropy(sizes, n).sum() for sizes in (a, b)]
    information = (sum(entropies) - sum(_unexplained(*each, n).sum() for each in directions)) / 2
    return {
        "onmi": float(np.clip(ratio(information, max(entropies)), 0, 1)),
        "omega": _omega(first, second),
        "f1": float(sum(_best_f1(*each).mean() for each in directions) / 2),
    }


def _best_f1(sizes: Ints, others: Ints, overlaps: Any) -> Floats:
    best = np.zeros(len(sizes))
    np.maximum.at(best, overlaps.row, 2 * overlaps.data / (sizes[overlaps.row] + others[overlaps.col]))
    return best


def _term(count: ArrayLike, n: int) -> Floats:
    """−p ln p, where p is count / n."""
    result: Floats = np.divide(count, n) * np.log(n / np.maximum(count, 1))
    return result


def _entropy(size: Ints, n: int) -> Floats:
    return _term(size, n) + _term(n - size, n)


def _unexplained(sizes: Ints, others: Ints, overlaps: Any, n: int) -> Floats:
    """Each community's least entropy given one of the others, unless that is more like its complement."""
    # A disjoint community qualifies only if the two hold over half of the nodes, which few pairs do.
    by_size = np.argsort(others)[::-1]
    large_enough = np.searchsorted(-others[by_size], sizes - n / 2, side="right")
    ranks, rows = ranges(np.zeros(len(sizes), np.int64), large_enough)
    columns = by_size[ranks]
    both = overlaps.tocsr()[rows, columns] if len(rows) else rows
    rows, columns, both = np.r_[overlaps.row, rows], np.r_[overlaps.col, columns], np.r_[overlaps.data, both]

    a, b = sizes[rows], others[columns]
    alike, unlike = _term(both, n) + _term(n - a - b + both, n), _term(a - both, n) + _term(b - both, n)
    qualifies = alike >= unlike
    least = _entropy(sizes, n)
    np.minimum.at(least, rows[qualifies], (alike + unlike - _entropy(b, n))[qualifies])
    return least


def _omega(first: Any, second: Any) -> float:
    from scipy.sparse import hstack

    n = first.shape[0]
    both = hstack([first, second], format="csr")
    both.sort_indices()
    # Nodes with the same communities on both sides are counted together.
    rows = in_runs(both.indices.tolist(), np.diff(both.indptr), tuple)
    kinds, _ = pd.factorize(np.fromiter(rows, object, n))
    _, examples, repeats = np.unique(kinds, return_index=True, return_counts=True)
    by_kind = both[examples]
    starts, communities, member_starts, members = (
        array.astype(np.int64) for x in (by_kind, by_kind.tocsc()) for array in (x.indptr, x.indices)
    )
    counts = _kernels.information.pairs_by_shared(
        starts, communities, member_starts, members, repeats, first.shape[1]
    )
    pairs = n * (n - 1) // 2
    counts[:, 0] += pairs - counts[0].sum()  # the pairs that share nothing
    in_first, in_second, in_both = counts.tolist()  # Python's integers, since products pass 2⁶³
    by_chance = sum(x * y for x, y in zip(in_first, in_second, strict=True))
    scale = pairs**2 - by_chance
    return (pairs * sum(in_both) - by_chance) / scale if scale else np.nan
