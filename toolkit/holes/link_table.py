"""Which ties bridge."""

from dataclasses import replace

import numpy as np
import pandas as pd

from toolkit import _kernels
from toolkit._util.arrays import Ints, ratio
from toolkit.convert.graphs import ensure_graph
from toolkit.core.links import Links
from toolkit.core.modes import require_one_mode
from toolkit.holes.partition import broker_partition
from toolkit.protocol import GraphLike, PartitionLike
from toolkit.structure.grouped import grouped_part


def link_table(g: GraphLike, p: PartitionLike = None) -> pd.DataFrame:
    """A row per tie, in label order. Direction is folded, and loops are left out.

    Args:
        g: The graph.
        p: The partition, by default that of `brokers`. Nodes with no community have no rows, and are
            counted in `attrs["left_out"]`, but they still count as neighbours.

    Returns:
        `source`, `target` and `weight`; whether it `crosses` between communities; the neighbours that its
        ends have in `common`; their `overlap`, common / (N_u + N_v − 2 − common) (Onnela et al. 2007); and
        whether it is a `local_bridge`, with none in common (Granovetter 1973).

    Examples:
        >>> import toolkit as tk
        >>> table = tk.link_table({"a": ["b", "c"], "b": ["c"], "c": ["d"], "d": ["e", "f"], "e": ["f"]})
        >>> table.query("local_bridge")[["source", "target", "crosses"]].to_numpy().tolist()
        [['c', 'd', True]]
    """
    g = ensure_graph(g)
    require_one_mode(g, "common neighbours")
    _, p, left_out = grouped_part(g, broker_partition(g) if p is None else p)
    codes = np.full(g.n_nodes, -1)
    codes[g.numbers[g.nodes.get_indexer(p.nodes)]] = p.codes
    ties = g.links.undirected
    common, neighbours = _common_neighbours(ties), np.diff(ties.adjacency.indptr)
    first, second, labels = codes[ties.sources], codes[ties.targets], g.nodes.take(g.positions)
    columns = {
        "source": labels.take(ties.sources),
        "target": labels.take(ties.targets),
        "weight": np.ones(len(ties)) if ties.weights is None else ties.weights.copy(),
        "crosses": first != second,
        "common": common,
        "overlap": ratio(common, neighbours[ties.sources] + neighbours[ties.targets] - 2 - common),
        "local_bridge": common == 0,
    }
    table = pd.DataFrame(columns, copy=False)
    if left_out:
        table = table[(first >= 0) & (second >= 0)].reset_index(drop=True)
    table.attrs["left_out"] = left_out
    return table


def _common_neighbours(ties: Links) -> Ints:
    numbered = replace(ties, weights=np.arange(len(ties), dtype=np.float64))  # rows carry a link's number
    up_ptr, up, numbers = _kernels.triangles.upward(*numbered.adjacency)
    common = np.empty(len(ties), np.int64)
    common[numbers.astype(np.int64)] = _kernels.embeddedness.triangles_by_link(up_ptr, up)
    return common
