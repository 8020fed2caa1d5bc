"""Each node's ties per community as a query, and the broker measures that follow from them."""

import narwhals as nw
import pyarrow as pa

from toolkit._util.arrays import Floats
from toolkit.holes import bridge as formulas
from toolkit.lazy.engines import cast, fetch, moved
from toolkit.lazy.engines.base import Frame
from toolkit.lazy.grouping import grouped, joined, sums, with_grouped
from toolkit.lazy.pairs import CommunityTotals, node_pairs, with_community
from toolkit.lazy.tables import Tables
from toolkit.structure.mixing import Mixing


def broker_measures(tables: Tables) -> Frame:
    """A row per member. Only the totals are computed now."""
    totals = CommunityTotals.of(tables, ties=True)
    volumes = _view_volumes(totals.mixing)
    volume = float(volumes.sum()) or 1.0
    shares = pa.table({"other_community": pa.array(totals.names), "volume_share": volumes / volume})
    community_type = tables.members.collect_schema()["community"]
    shares = cast(moved(shares, tables.members), community_type, "other_community")

    amount, count = nw.col("amount"), nw.col("count")
    foreign = nw.col("other_community") != nw.col("node_community")
    entries = with_community(_ties(tables, totals.mirrored), tables.members, "node")
    strays = fetch(grouped(entries.filter(foreign & (count == 1)), ["count"], **sums("amount")))
    stray_rate = float(strays["amount"].sum()) / volume

    entries = with_grouped(entries, "node", degree=("amount", "sum"))
    entries = joined(entries, shares, "other_community", "inner")
    share, degree = amount / nw.col("degree"), nw.col("degree") / volume * (2.0 * totals.ties)
    firm = formulas.firm_ties(share, count, degree, nw.col("volume_share"), stray_rate)
    entries = entries.select("node", amount, share=share, firm=firm, foreign=foreign.cast(nw.Int64))
    nodes = grouped(
        entries.with_columns(squares=nw.col("share") ** 2, firm_squares=nw.col("firm") ** 2),
        ["node"],
        degree=("amount", "sum"),
        largest=("share", "max"),
        **sums("squares", "firm", "firm_squares", "foreign"),
    )
    largest, squares, firm, firm_squares = map(nw.col, ("largest", "squares", "firm", "firm_squares"))
    bridge = formulas.bridge_score(degree, largest, squares, firm, firm_squares, stray_rate)
    spread = formulas.participation(squares)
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
