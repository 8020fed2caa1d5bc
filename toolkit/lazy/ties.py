"""Each node's ties per community as a query, and the broker measures that follow from them."""

import narwhals as nw
import pyarrow as pa

from toolkit._util.arrays import Floats
from toolkit.holes import bridge as formulas
from toolkit.lazy.engines import cast, moved
from toolkit.lazy.engines.base import Frame
from toolkit.lazy.grouping import grouped, joined, sums, with_grouped
from toolkit.lazy.pairs import CommunityTotals, node_pairs, with_community
from toolkit.lazy.tables import Tables
from toolkit.structure.mixing import Mixing


def broker_measures(tables: Tables) -> Frame:
    """A row per member. Only the totals are computed now."""
    summary = CommunityTotals.of(tables, ties=True)
    volumes = _view_volumes(summary.mixing)
    volume = float(volumes.sum()) or 1.0
    shares = pa.table({"other_community": pa.array(summary.names), "volume_share": volumes / volume})
    community_type = tables.members.collect_schema()["community"]
    shares = cast(moved(shares, tables.members), community_type, "other_community")
    entries = with_grouped(
        _ties(tables, summary.mirrored), "node", degree=("amount", "sum"), most=("amount", "max")
    )
    entries = joined(entries, shares, "other_community", "inner")
    share, largest = (nw.col(name) / nw.col("degree") for name in ("amount", "most"))
    entries = with_community(entries, tables.members, "node").select(
        "node",
        "amount",
        squares=share**2,
        commitments=formulas.commitment(share, nw.col("count"), largest, nw.col("volume_share")),
        foreign=(nw.col("other_community") != nw.col("node_community")).cast(nw.Int64),
    )
    nodes = grouped(
        entries,
        ["node"],
        degree=("amount", "sum"),
        strongest=("commitments", "max"),
        **sums("squares", "commitments", "foreign"),
    )
    spread = formulas.participation(nw.col("squares"))
    bridge = formulas.bridge(
        nw.col("degree") / volume, nw.col("commitments"), nw.col("strongest"), spread, summary.ties
    )
    scores = nodes.select("node", "degree", "foreign", bridge=bridge, participation=spread)
    return joined(tables.members, scores, "node", "left").select(
        "node",
        nw.col("bridge").fill_null(0.0),
        nw.col("degree").fill_null(0.0).cast(nw.Float64 if tables.weighted else nw.Int64),
        "community",
        (nw.col("foreign").fill_null(0) + 1).cast(nw.Int64).alias("n_communities"),
        "participation",
    )


def _ties(tables: Tables, mirrored: bool) -> Frame:
    """On the undirected view, the `amount` and `count` of a `node`'s ties into an `other_community`."""
    pairs = node_pairs(tables).filter(nw.col("low") != nw.col("high"))
    if tables.weighted:
        amount = nw.col("forward") if mirrored else nw.col("forward") + nw.col("backward")
        pairs = pairs.with_columns(amount=amount).filter(nw.col("amount") > 0)
    else:
        pairs = pairs.with_columns(amount=nw.lit(1.0, nw.Float64))
    # A union of the pairs with their reverses would have the engine merge the repeats twice.
    both_ways = joined(pairs, moved(pa.table({"side": [0, 1]}), pairs), None, "cross")
    from_low = nw.col("side") == 0
    arcs = both_ways.select(
        "amount",
        node=nw.when(from_low).then("low").otherwise("high"),
        other=nw.when(from_low).then("high").otherwise("low"),
    )
    arcs = with_community(arcs, tables.members, "other")
    ties = grouped(arcs, ["node", "other_community"], amount=("amount", "sum"), count=("amount", "count"))
    return ties.with_columns(nw.col("count").cast(nw.Float64))


def _view_volumes(mixing: Mixing) -> Floats:
    """Each community's volume on the undirected view, where an unweighted mutual pair is one tie."""
    degrees = mixing.degrees("complete", "und", self_loops=False)
    if mixing.directed and not mixing.weighted:
        return degrees - mixing.degrees("complete", "mutual", self_loops=False)
    return degrees
