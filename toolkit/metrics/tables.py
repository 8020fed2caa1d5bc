"""All the metrics at once: for the whole partition, and for each community."""

import pandas as pd

from toolkit.convert.graphs import as_graph
from toolkit.convert.partitions import as_partition
from toolkit.metrics import formulas
from toolkit.protocol import GraphLike, PartitionLike
from toolkit.structure.mixing import mixing_of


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


def community_table(g: GraphLike, p: PartitionLike) -> pd.DataFrame:
    """A row per community. On a weighted graph, a number of links is their total weight.

    Returns:
        `size`; `inside_links`, loops included; `cut_links`, to or from other communities; `volume`, the
        sum of its degrees; `density`, inside links without loops per pair of members (ordered pairs if
        directed); `conductance`, cut / min(volume, the rest); and `connected`, ignoring direction.

    Examples:
        >>> import toolkit as tk
        >>> table = tk.community_table({0: [1], 1: [2], 2: [3]}, ["ends", "middle", "middle", "ends"])
        >>> table["connected"].to_dict()
        {'ends': False, 'middle': True}
    """
    g = as_graph(g)
    p = as_partition(p, g)
    table = formulas.community_columns(mixing_of(g, p), p.names)
    table["connected"] = g.links.pieces(g.numbered(p.codes), p.n_communities) == 1
    return table
