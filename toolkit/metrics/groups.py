"""How separate known groups are. Nodes with no group are left out, and counted in `attrs["left_out"]`."""

from typing import Literal, overload

import numpy as np
import pandas as pd

from toolkit import _kernels
from toolkit._util.arrays import TOLERANCE, Floats, Ints, ratio
from toolkit._util.checks import check_choice
from toolkit.convert.graphs import ensure_graph
from toolkit.core.links import Links
from toolkit.core.modes import require_one_mode
from toolkit.errors import InputError
from toolkit.protocol import GraphLike, PartitionLike
from toolkit.structure.grouped import grouped_part
from toolkit.structure.mixing import mixing_of
from toolkit.structure.permutations import against_permutations, chance_together, every_permutation

MOST_GROUPS = 5_000
"""For a mixing matrix, which then takes 200 MB."""

_MOST_CELLS = 4_000_000  # for a list of every permutation, which any nine nodes fit


@overload
def ei_index(g: GraphLike, p: PartitionLike, by: None = None) -> float: ...
@overload
def ei_index(g: GraphLike, p: PartitionLike, by: Literal["community", "node"]) -> pd.Series: ...
def ei_index(g: GraphLike, p: PartitionLike, by: str | None = None) -> float | pd.Series:
    """(E − I) / (E + I): −1 if every tie stays in its group, and 1 if none does (Krackhardt and Stern 1988).

    A node's E and I are its ties, in and out and with their weights, outside and inside its group. Those
    of a group or the graph are its nodes' sums. Loops are left out, and with no ties the index is NaN.

    Args:
        g: The graph.
        p: The groups.
        by: "community" or "node" for a Series, in place of the graph's one number.

    Examples:
        >>> import toolkit as tk
        >>> path, sides = {"a": ["b"], "b": ["c"], "c": ["d"], "d": ["e"]}, ["x", "x", "y", "y", "y"]
        >>> tk.ei_index(path, sides)
        -0.5
        >>> tk.ei_index(path, sides, by="node").tolist()
        [-1.0, 0.0, 0.0, -1.0, -1.0]
    """
    if by is not None:
        check_choice("by", by, ("community", "node"))
    g, p, left_out = grouped_part(g, p)
    ties, codes = g.links.loopless, g.numbered(p.codes)
    crosses = codes[ties.sources] != codes[ties.targets]
    outside, inside = (np.add(*ties.where(kind).degrees)[g.numbers] for kind in (crosses, ~crosses))
    if by is None:
        return float(ratio(outside.sum() - inside.sum(), outside.sum() + inside.sum()))
    if by == "community":
        outside, inside = (np.bincount(p.codes, ends, p.n_communities) for ends in (outside, inside))
    index = p.names if by == "community" else g.nodes
    result = pd.Series(ratio(outside - inside, outside + inside), index.rename(by), name="ei_index")
    result.attrs["left_out"] = left_out
    return result


def mixing_matrix(g: GraphLike, p: PartitionLike, values: str = "links") -> pd.DataFrame:
    """The links from each row's group to each column's, loops included, or their total weight.

    For an undirected graph it is symmetric, and each link counts once in its cell.

    Args:
        g: The graph.
        p: At most 5,000 groups.
        values: "links"; "expected", what the groups' degrees alone would give, as in modularity; or
            "ratio", the first over the second.

    Examples:
        >>> import toolkit as tk
        >>> path, sides = {"a": ["b"], "b": ["c"], "c": ["d"], "d": ["e"]}, ["x", "x", "y", "y", "y"]
        >>> tk.mixing_matrix(path, sides).to_numpy().tolist()
        [[1, 1], [1, 2]]
    """
    check_choice("values", values, ("links", "expected", "ratio"))
    g, p, left_out = grouped_part(g, p)
    if p.n_communities > MOST_GROUPS:
        raise InputError(
            f"a mixing matrix holds at most {MOST_GROUPS:,} groups, not {p.n_communities:,}",
            "take a subgraph of the largest, or use community_table",
        )
    mixing = mixing_of(g, p)
    between = mixing.links.between
    assert between.weights is not None
    cells = np.diag(mixing.links.within().astype(np.float64 if g.weighted else np.int64))
    cells[between.sources, between.targets] = between.weights
    if not g.directed:
        cells[between.targets, between.sources] = between.weights
    if values != "links":
        leaving, entering = (mixing.degrees("complete", way) for way in ("out", "in"))
        expected = np.outer(leaving, ratio(entering, entering.sum()))
        if not g.directed:
            expected[np.diag_indices_from(expected)] /= 2  # a link inside is two of the group's arcs
        cells = expected if values == "expected" else ratio(cells, expected)
    table = pd.DataFrame(cells, p.names.rename("source"), p.names.rename("target"), copy=False)
    table.attrs["left_out"] = left_out
    return table


def segregation(g: GraphLike, p: PartitionLike, permutations: int = 1000, seed: int = 0) -> pd.DataFrame:
    """How far ties keep within groups, against the same groups shuffled over the nodes. Loops are left out.

    Args:
        g: The graph, with its direction and weights.
        p: Groups that are known apart from the ties. A detector's would pass this test on any graph.
        permutations: How many shuffles. A p-value cannot fall below 1 / (permutations + 1).
        seed: For the shuffles.

    Returns:
        Rows `ei_index`, `assortativity` (Newman 2003; it is `normalized_modularity`) and `modularity`.
        Columns `observed`; `expected`, the mean over all permutations; `z_score`; and `p_value`, the share
        of shuffles, with the observed one, that are at least as segregated. `expected` is exact, except
        that assortativity has no formula: unless the graph is tiny, it takes the mean of the shuffles.

    Examples:
        >>> import toolkit as tk
        >>> tk.segregation(tk.datasets.karate(), "club")["p_value"].round(3).tolist()
        [0.001, 0.001, 0.001]
    """
    g = ensure_graph(g)
    require_one_mode(g, "a shuffle of the groups")
    g, p, left_out = grouped_part(g, p)
    ties, k = g.links.loopless, p.n_communities
    observed, chance = against_permutations(
        lambda rows: _separation(ties, rows, k),
        g.numbered(p.codes),
        permutations,
        seed,
        len(ties) + 4 * ties.n,
    )
    expected = chance.mean.copy()
    if len(ties):
        together = chance_together(p.sizes, 2)
        expected[0], expected[2] = 2 * together - 1, (together - 1) * np.dot(*_degree_shares(ties))
    if not np.isnan(observed[1]) and (rows := every_permutation(p.sizes, _MOST_CELLS)) is not None:
        expected[1] = np.nanmean(_separation(ties, rows, k)[:, 1])
    signs = np.array([-1, 1, 1])
    columns = {"observed": observed, "expected": expected, "z_score": chance.z_score(observed - expected)}
    table = pd.DataFrame(
        {name: signs * values + 0.0 for name, values in columns.items()} | {"p_value": chance.p_value},
        pd.Index(["ei_index", "assortativity", "modularity"], name="measure"),
    )
    table.attrs["left_out"] = left_out
    return table


def _separation(ties: Links, rows: Ints, k: int) -> Floats:
    """For each row of groups: minus the E-I index, so that high is segregated; assortativity; modularity."""
    shares = None if ties.weights is None or not len(ties) else ties.weights / ties.total
    inside, by_degree = _kernels.permutations.inside_shares(
        rows, k, ties.sources, ties.targets, shares, *_degree_shares(ties)
    )
    room = np.where(1 - by_degree > TOLERANCE, 1 - by_degree, np.nan)  # none if one group has every tie
    return np.column_stack([2 * inside - 1, (inside - by_degree) / room, inside - by_degree])


def _degree_shares(ties: Links) -> list[Floats]:
    return [ratio(degrees, degrees.sum()) for degrees in ties.degrees]
