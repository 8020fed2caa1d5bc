"""The one query behind every metric: from rows, to pairs of nodes, to pairs of communities.

A pair's ends are `low` and `high`, in the engine's order. Rows that run from low to high add to its
`forward` amount and the others to its `backward` one, so a single grouping handles repeats, mirrored
rows and mutual arcs. Nothing is dropped on the way: a fault arrives as a null community or an infinite sum.
"""

from dataclasses import dataclass, replace

import narwhals as nw
import numpy as np
import pandas as pd

from toolkit._util.arrays import Flags, Floats, Ints, totals
from toolkit._util.wording import counted
from toolkit.convert.memberships import blanks_as_gaps, check_spelling
from toolkit.core.building import HEAVIEST
from toolkit.core.labels import label_index, label_order
from toolkit.core.links import Links
from toolkit.errors import InputError
from toolkit.lazy import checks
from toolkit.lazy.engines import cast, engine_of, fetch
from toolkit.lazy.engines.base import Frame
from toolkit.lazy.grouping import grouped, joined, sums
from toolkit.lazy.tables import Tables
from toolkit.structure.mixing import Mixing, Tally

_SOURCE, _TARGET, _WEIGHT = nw.col("source"), nw.col("target"), nw.col("weight")
_LOW, _HIGH, _FORWARD, _BACKWARD = nw.col("low"), nw.col("high"), nw.col("forward"), nw.col("backward")
_RISING = _SOURCE <= _TARGET
_ENDS = {  # not the horizontal minimum and maximum, which would turn a row with a null into a loop
    "low": nw.when(_RISING).then(_SOURCE).otherwise(_TARGET),
    "high": nw.when(_RISING).then(_TARGET).otherwise(_SOURCE),
}
_INT32 = 2**31 - 1
_ROUNDING = 1e-4  # far more than two sums of the same weights can differ by


def node_pairs(tables: Tables, distinct: bool = True) -> Frame:
    """`low`, `high`, `forward` and `backward`. Unweighted and undirected, a pair is 1 forward.

    Counts are floats too: those are exact to 2⁵³, and every engine sums them to the same type.
    """
    if tables.weighted:
        rows = tables.edges.select(
            **_ENDS,
            forward=nw.when(_RISING).then(_WEIGHT).otherwise(0.0),
            backward=nw.when(_RISING).then(0.0).otherwise(_WEIGHT),
        )
        return grouped(rows, _ENDS, **sums("forward", "backward")) if distinct else rows
    if tables.directed:
        rows = tables.edges.select(**_ENDS, rising=nw.when(_RISING).then(1).otherwise(0).cast(nw.Int8))
        pairs = grouped(rows, _ENDS, forward=("rising", "max"), always=("rising", "min"))
        return pairs.select(*_ENDS, _FORWARD.cast(nw.Float64), backward=1 - nw.col("always").cast(nw.Float64))
    pairs = grouped(tables.edges.select(**_ENDS), _ENDS)
    return pairs.with_columns(forward=nw.lit(1, nw.Float64), backward=nw.lit(0, nw.Float64))


def with_community(frame: Frame, members: Frame, end: str) -> Frame:
    """Add the column `{end}_community`, which is null for a node that has none."""
    return joined(frame, members.rename({"node": end, "community": f"{end}_community"}), end, "left")


def _community_pairs(tables: Tables, ties: bool) -> Frame:
    """The sums for each two communities, with loops in rows of their own."""
    amounts = {"forward": _FORWARD}
    if tables.directed or tables.weighted:
        amounts["backward"] = _BACKWARD
    if tables.directed:
        amounts["mutual"] = nw.when(_FORWARD < _BACKWARD).then(_FORWARD).otherwise(_BACKWARD)
    if ties:
        amounts["ties"] = (_FORWARD + _BACKWARD > 0).cast(nw.Float64)
    # Weights add up in any order, so their repeats need merging only to find mutual arcs or count ties.
    pairs = node_pairs(tables, distinct=tables.directed or ties)
    pairs = pairs.select(*_ENDS, loop=_LOW == _HIGH, **amounts)
    for end in _ENDS:
        pairs = with_community(pairs, tables.members, end)
    return grouped(pairs, ["low_community", "high_community", "loop"], **sums(*amounts))


def _narrowed(tables: Tables, names: pd.Index) -> Tables:
    """With 32-bit integers where they fit, on an engine that gains by it. Any other id becomes a gap."""
    edges, members = tables.edges, tables.members
    if not engine_of(members).narrows_ids:
        return tables
    if names.dtype.kind == "i" and len(names) and -_INT32 <= names[0] <= names[-1] <= _INT32:
        members = cast(members, nw.Int32(), "community")
    fits = {name: nw.col(name).is_between(-_INT32, _INT32) for name in ("node", "source", "target")}
    if members.collect_schema()["node"] == nw.Int64 and not checks.first(members.filter(~fits["node"])):
        ends = {end: nw.when(fits[end]).then(nw.col(end)).cast(nw.Int32) for end in ("source", "target")}
        edges, members = edges.with_columns(**ends), cast(members, nw.Int32(), "node")
    return replace(tables, edges=edges, members=members)


def is_mirrored(edges: Frame) -> bool:
    """Whether every row has its own mirror, with the same weight."""
    rows = edges.filter((_SOURCE != _TARGET) & (_WEIGHT > 0))
    signed = rows.select(_WEIGHT, **_ENDS, sign=nw.when(_RISING).then(1).otherwise(-1))
    balances = grouped(signed, [*_ENDS, "weight"], **sums("sign"))
    return not checks.count(balances.filter(nw.col("sign") != 0))


@dataclass(frozen=True, eq=False)
class CommunityTotals:
    """What the query found.

    Attributes:
        names: The communities, in label order.
        mixing: The links within and between them.
        mirrored: Whether the backward rows only restate the forward ones, and so do not count.
        ties: The number of linked pairs of different nodes, if it was asked for.
    """

    names: pd.Index
    mixing: Mixing
    mirrored: bool
    ties: int

    @classmethod
    def of(cls, tables: Tables, ties: bool = False) -> "CommunityTotals":
        names, sizes = _communities(tables.members)
        cells = fetch(_community_pairs(_narrowed(tables, names), ties))
        low, high = (cells[f"{end}_community"] for end in _ENDS)
        if low.hasnans or high.hasnans:
            checks.refuse_nulls(tables.edges, "edges", "source", "target")
            checks.refuse_strangers(tables.edges, tables.members)
        low_codes, high_codes = (names.get_indexer(pd.Index(end)) for end in (low, high))
        loop = cells["loop"].to_numpy(bool)
        amounts = cells.reindex(columns=["forward", "backward", "mutual", "ties"], fill_value=0)
        forward, backward, mutual, linked = (amounts[name].to_numpy(np.float64) for name in amounts.columns)
        _check_total(tables, forward, backward)
        mirrored = bool(
            not (tables.directed or tables.folded)
            and backward.any()
            and np.allclose(
                forward[~loop], backward[~loop], rtol=_ROUNDING, atol=0
            )  # spares most tables a query
            and is_mirrored(tables.edges)
        )
        k = len(names)
        if tables.directed:
            starts, ends = np.r_[low_codes, high_codes], np.r_[high_codes, low_codes]
            arcs = np.concatenate([forward, backward])
            links = _tally(k, starts, ends, np.tile(loop, 2), arcs, directed=True)
        else:
            links = _tally(k, low_codes, high_codes, loop, forward if mirrored else forward + backward)
        reciprocated = np.where(loop, forward, mutual)  # a loop is its own reverse
        mixing = Mixing(
            sizes, links, lambda: _tally(k, low_codes, high_codes, loop, reciprocated), tables.weighted
        )
        return cls(names, mixing, mirrored, int(linked[~loop].sum()))


def _communities(members: Frame) -> tuple[pd.Index, Ints]:
    """The names and sizes of the communities. They are sorted here, whatever the engine's order."""
    table = fetch(
        grouped(
            members.with_columns(one=nw.lit(1)), ["community"], size=("one", "count"), named=("node", "count")
        )
    )
    if table["community"].hasnans or (table["named"] < table["size"]).any():
        checks.refuse_nulls(members, "members", "node", "community")
    checks.refuse_repeats(members)
    names = label_index(table["community"], "community")
    if blanks := int(table["size"][blanks_as_gaps(names).isna()].sum()):
        raise InputError(
            f"the members have a blank community in {counted(blanks, 'row')}; fill or drop those"
        )
    check_spelling(names)
    order = label_order(names)
    return names.take(order), table["size"].to_numpy(np.int64)[order]


def _check_total(tables: Tables, forward: Floats, backward: Floats) -> None:
    with np.errstate(over="ignore"):
        if forward.sum() + backward.sum() <= HEAVIEST:
            return
    checks.refuse_bad_weights(tables.edges)
    raise InputError(f"the weights add up to more than {HEAVIEST:g}; scale them down")


def _tally(k: int, starts: Ints, ends: Ints, loop: Flags, amounts: Floats, directed: bool = False) -> Tally:
    inside, cut = (starts == ends) & ~loop, (starts != ends) & (amounts > 0)
    between = Links.merged(k, starts[cut], ends[cut], amounts[cut], directed)
    return Tally(totals(starts[inside], amounts[inside], k), totals(starts[loop], amounts[loop], k), between)
