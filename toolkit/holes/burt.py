"""Burt's measures of structural holes."""

import pandas as pd

from toolkit._util.arrays import Floats, ratio
from toolkit._util.checks import check_choice
from toolkit.convert.graphs import ensure_graph
from toolkit.core.links import Links
from toolkit.core.modes import require_one_mode
from toolkit.protocol import GraphLike
from toolkit.structure.triangles import triangle_measures

MODELS = ("whole", "ego")


def burt(g: GraphLike, model: str = "whole") -> pd.DataFrame:
    """Burt's (1992) five measures for every node. Loops are ignored, and an isolate gets NaN.

    With z_ij = w_ij + w_ji, p_ij = z_ij / Σ_k z_ik and N neighbours:

    - `constraint`: C = Σ_j c_j, where c_j = (p_ij + Σ_q p_iq p_qj)². It can exceed 1.
    - `effective_size`: Σ_j (1 − Σ_q p_iq z_jq / max_k z_jk).
    - `efficiency`: effective size / N.
    - `clustering`: the share of neighbour pairs that are linked. NaN for N < 2.
    - `hierarchy`: Σ_j r_j ln r_j / (N ln N), where r_j = N c_j / C. NaN for N < 2.

    Args:
        g: The graph.
        model: "whole" uses all of a neighbour's ties. "ego" uses only those within the node's ego
            network, as UCINET can.

    Examples:
        >>> import toolkit as tk
        >>> tk.burt({"a": ["b", "c"], "b": ["c"], "c": ["d"]}).loc["c"].round(3).tolist()
        [0.611, 2.333, 0.778, 0.333, 0.052]
    """
    check_choice("model", model, MODELS)
    g = ensure_graph(g)
    require_one_mode(g, "Burt's measures")
    return g.table(burt_columns(g.links, model))


def burt_columns(links: Links, model: str = "whole") -> dict[str, Floats]:
    measures = triangle_measures(links, model)
    return {
        "constraint": measures.constraint,
        "effective_size": measures.effective_size,
        "efficiency": ratio(measures.effective_size, measures.neighbours),
        "clustering": ratio(2 * measures.triangles, measures.neighbours * (measures.neighbours - 1)),
        "hierarchy": measures.hierarchy,
    }
