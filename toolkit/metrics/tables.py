"""All the metrics at once: for the whole partition, and for each community."""

import numpy as np
import pandas as pd

from toolkit.metrics import formulas
from toolkit.metrics.descriptions import Attributes, attribute_names, commonest, leading_members
from toolkit.protocol import GraphLike, PartitionLike
from toolkit.structure.grouped import grouped_part
from toolkit.structure.mixing import mixing_of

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
    g, p, left_out = grouped_part(g, p)
    described = attribute_names(g, describe)
    members, codes, k = np.arange(g.n_nodes), g.numbered(p.codes), p.n_communities
    inside = g.links.where(codes[g.links.sources] == codes[g.links.targets])
    table = formulas.community_columns(mixing_of(g, p), p.names)
    table["connected"] = inside.pieces(codes, k) == 1
    table["leaders"] = pd.Series(leading_members(g, members, codes, inside, k, _LEADERS), table.index, object)
    for name in described:
        column = name if name not in table and f"{name}_share" not in table else f"commonest_{name}"
        table[column], table[f"{column}_share"] = commonest(g, name, members, codes, k)
    table.attrs["left_out"] = left_out
    return table
