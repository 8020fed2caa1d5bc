"""Each global metric, as a function of a `Mixing`. In memory or from a query, this is the only copy."""

from typing import NamedTuple, TypeVar

import numpy as np
import pandas as pd

from toolkit._util.arrays import Floats, Ints, ratio
from toolkit._util.checks import check_choice, check_flag, check_number
from toolkit.structure.mixing import DEGREE_VARIANTS, ORIENTATIONS, Mixing

_Table = TypeVar("_Table", pd.Series, pd.DataFrame)

EDGE_VARIANTS = ("inter", "semi_complete", "complete")
METRICS = (
    "n_communities",
    "weak_ties",
    "destiny_community_size",
    "modularity",
    "normalized_modularity",
    "modularity_complement",
    "size_gini_complement",
    *(f"degree_gini_complement_{variant}_{way}" for variant in DEGREE_VARIANTS for way in ORIENTATIONS),
    *(f"edge_gini_complement_{variant}" for variant in EDGE_VARIANTS),
)
"""The keys of `all_metrics`, in its order."""


def n_communities(mixing: Mixing) -> int:
    return len(mixing.sizes)


def weak_ties(mixing: Mixing) -> float:
    total = mixing.links.between.total
    return total if mixing.weighted else int(total)


def destiny_community_size(mixing: Mixing) -> float:
    arriving = mixing.degrees("inter", "in")
    return float(ratio((arriving * mixing.sizes).sum(), arriving.sum()))


def modularity(mixing: Mixing, resolution: float = 1.0) -> float:
    check_number("resolution", resolution)
    return mixing.modularity(resolution)


def normalized_modularity(mixing: Mixing) -> float:
    inside, expected = mixing.shares
    return float(ratio(inside - expected, 1 - expected))


def modularity_complement(mixing: Mixing) -> float:
    return (1 - normalized_modularity(mixing)) / 2


def size_gini_complement(mixing: Mixing) -> float:
    return _gini_complement(mixing.sizes, len(mixing.sizes), corrected=True)


def degree_gini_complement(
    mixing: Mixing, variant: str = "inter", orientation: str = "und", self_loops: bool = True
) -> float:
    degrees = mixing.degrees(variant, orientation, self_loops)
    return _gini_complement(degrees, len(degrees), corrected=True)


def edge_gini_complement(
    mixing: Mixing, variant: str = "inter", self_loops: bool = True, corrected: bool = False
) -> float:
    check_flag("corrected", corrected)
    return _gini_complement(*edge_cells(mixing, variant, self_loops), corrected)


def edge_cells(mixing: Mixing, variant: str, self_loops: bool = True) -> tuple[Floats, int]:
    """The edge Gini's cells, without the pairs that have no link, and how many there are with those."""
    check_choice("variant", variant, EDGE_VARIANTS)
    k, within = len(mixing.sizes), mixing.links.within(self_loops)
    extra = {"inter": within[:0], "semi_complete": within.sum(keepdims=True), "complete": within}[variant]
    pairs = k * (k - 1) // (1 if mixing.directed else 2)
    assert mixing.links.between.weights is not None
    return np.concatenate([mixing.links.between.weights, extra]), pairs + len(extra)


def _gini_complement(values: Floats | Ints, count: int, corrected: bool) -> float:
    """1 − G of `count` values, of which those not given are 0. G divides by count − 1 if corrected.

    With j values above it, a value's coefficient 2i − N − 1 is N − 1 − 2j, so the zeros drop out and
    the complement needs no subtraction from 1, which would lose its digits when G is near 1.
    """
    ordered = np.sort(values)
    total, divisor = float(ordered.sum()), count - corrected
    if total == 0 or divisor == 0:
        return np.nan
    mean_above = float(np.cumsum(ordered[:-1] / total).sum())  # Σ j·x / Σ x
    return min(1.0, (2 * mean_above + (not corrected)) / divisor)


def all_metrics(
    mixing: Mixing, resolution: float = 1.0, self_loops: bool = True, corrected: bool = False
) -> pd.Series:
    values = [
        n_communities(mixing),
        weak_ties(mixing),
        destiny_community_size(mixing),
        modularity(mixing, resolution),
        normalized_modularity(mixing),
        modularity_complement(mixing),
        size_gini_complement(mixing),
    ]
    for variant in DEGREE_VARIANTS:
        if mixing.directed:
            values += [degree_gini_complement(mixing, variant, way, self_loops) for way in ORIENTATIONS]
        else:  # all four agree
            values += [degree_gini_complement(mixing, variant, "und", self_loops)] * len(ORIENTATIONS)
    values += [edge_gini_complement(mixing, variant, self_loops, corrected) for variant in EDGE_VARIANTS]
    return pd.Series(np.array(values, np.float64), pd.Index(METRICS, name="metric"), name="value")


def distinct_metrics(scores: _Table, directed: bool) -> _Table:
    """Rows named by metric, without the orientations that repeat "und" on an undirected graph."""
    repeats = scores.index.str.contains(r"^degree_gini_complement_\w+_(?:in|out|mutual)(?:_std)?$", na=False)
    return scores if directed else scores[~repeats]


def community_columns(mixing: Mixing, names: pd.Index) -> pd.DataFrame:
    """The columns of `community_table` that need no traversal."""
    cut, volume = mixing.degrees("inter", "und"), mixing.degrees("complete", "und")
    tally = mixing.links
    counts = CommunityCounts(mixing.sizes, tally.inside, tally.loops, cut, volume, volume.sum())
    return counts.table(names, mixing.directed, mixing.weighted)


class CommunityCounts(NamedTuple):
    """By community, of a partition or a cover. `inside` leaves out the `loops`."""

    sizes: Ints
    inside: Floats
    loops: Floats
    cut: Floats
    volume: Floats
    whole_volume: float

    def table(self, names: pd.Index, directed: bool, weighted: bool) -> pd.DataFrame:
        sizes, inside, loops, cut, volume, whole_volume = self
        unit, kind = ("weight", np.float64) if weighted else ("links", np.int64)
        columns = {
            "size": sizes,
            f"inside_{unit}": (inside + loops).astype(kind),
            f"cut_{unit}": cut.astype(kind),
            "volume": volume.astype(kind),
            "density": ratio(inside, sizes * (sizes - 1.0) / (1 if directed else 2)),
            "conductance": ratio(cut, np.minimum(volume, whole_volume - volume)).clip(max=1),
        }
        if weighted:  # so that one program can read the table of any graph
            columns |= {"inside_links": inside + loops, "cut_links": cut}
        return pd.DataFrame(columns, names.rename("community"))
