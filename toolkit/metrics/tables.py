"""All the metrics at once: for the whole partition, and for each community."""

import numpy as np
import pandas as pd

from toolkit._util.arrays import TOLERANCE, ratio
from toolkit.convert.covers import as_cover, is_cover
from toolkit.convert.graphs import ensure_graph
from toolkit.metrics import formulas
from toolkit.metrics.descriptions import Attributes, Members, attribute_names
from toolkit.protocol import GraphLike, PartitionLike
from toolkit.structure.grouped import grouped_part
from toolkit.structure.mixing import Tally, mixing_of

_LEADERS = 3


def global_metrics(
    g: GraphLike,
    p: PartitionLike,
    *,
    resolution: float = 1.0,
    self_loops: bool = True,
    corrected: bool = False,
) -> pd.Series:
    """Every function of `toolkit.metrics`, in one pass over the links.

    A key is the function's name, followed by its variant and orientation if it has them, as in
    `degree_gini_complement_inter_und`. Each option goes to the metrics that take it.

    Examples:
        >>> import toolkit as tk
        >>> scores = tk.global_metrics({0: [1], 1: [2], 2: [3]}, [0, 0, 1, 1])
        >>> scores[["weak_ties", "modularity"]].round(3).tolist()
        [1.0, 0.167]
    """
    return formulas.all_metrics(mixing_of(g, p), resolution, self_loops, corrected)


def community_table(g: GraphLike, p: PartitionLike, describe: Attributes = ()) -> pd.DataFrame:
    """A row per community.

    Args:
        g: The graph.
        p: The partition. Nodes with no community are left out, and counted in `attrs["left_out"]`.
            Or a `Cover`, whose communities are each set against the whole graph. It adds `shared`, the
            number of members that are in another community too.
        describe: Node attributes. Each adds a column of its commonest value, and `NAME_share`, the share
            of all members that have that value.

    Returns:
        `size`; `inside_links`, loops included; `cut_links`, to or from other communities; `volume`, the
        sum of its degrees; `density`, inside links without loops per pair of members (ordered pairs if
        directed); `conductance`, cut / min(volume, the rest); `connected`, ignoring direction; and
        `leaders`, the three members with the most ties inside. On a weighted graph all of these sum
        weights, and `inside_weight` and `cut_weight` are the plain names of the two `_links` columns.

    Examples:
        >>> import toolkit as tk
        >>> table = tk.community_table({0: [1], 1: [2], 2: [3]}, ["ends", "middle", "middle", "ends"])
        >>> table["connected"].to_dict()
        {'ends': False, 'middle': True}
    """
    g = ensure_graph(g)
    described = attribute_names(g, describe)
    if is_cover(p):
        cover = as_cover(p, g)
        groups, left_out = Members.of_cover(g, cover), 0
        table = _cover_counts(groups).table(cover.names, g.directed, g.weighted)
        table["shared"] = np.bincount(cover.codes[cover.counts[cover.members] > 1], minlength=groups.k)
    else:
        g, p, left_out = grouped_part(g, p)
        groups, table = Members.of(g, p), formulas.community_columns(mixing_of(g, p), p.names)
    if g.two_mode:  # only pairs across the modes can be linked
        second = groups.totals(g.numbered(np.array(g.attributes["mode"], np.float64)))
        table["density"] = ratio(table["inside_links"], second * (table["size"] - second))
    table["connected"] = groups.inside.pieces(groups.codes, groups.k) == 1
    table["leaders"] = pd.Series(groups.leaders(_LEADERS), table.index, object)
    for name in described:
        column = name if name not in table and f"{name}_share" not in table else f"commonest_{name}"
        table[column], table[f"{column}_share"] = groups.commonest(name)
    table.attrs["left_out"] = left_out
    return table


def _cover_counts(groups: Members) -> formulas.CommunityCounts:
    links, tally = groups.g.links, Tally.of(groups.inside, np.array(groups.codes, np.int32), groups.k)
    degrees = np.add(*links.degrees) / (1 if links.directed else 2)
    volume = groups.totals(degrees)
    cut = volume - 2 * tally.within()
    cut[cut <= TOLERANCE * volume] = 0
    sizes = np.bincount(groups.codes, minlength=groups.k)
    return formulas.CommunityCounts(sizes, tally.inside, tally.loops, cut, volume, degrees.sum())
