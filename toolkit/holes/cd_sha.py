"""The conductance–degree score, and CD-SHA's rule for picking spanners by it."""

import numpy as np
import pandas as pd

from toolkit._util.arrays import Flags, Floats, Ints, levels, ratio
from toolkit._util.checks import check_number
from toolkit.convert.graphs import ensure_graph
from toolkit.core.links import Links
from toolkit.core.modes import require_one_mode
from toolkit.protocol import GraphLike
from toolkit.structure.triangles import conductance, local_minima


def cd_scores(g: GraphLike, alpha: float = 0.3) -> pd.DataFrame:
    """Each node's conductance–degree score, on the undirected view without loops.

    Returns:
        `degree`; `conductance` of the node with its neighbours, which is 1 if they hold all the volume
        and NaN for an isolate; `cd_score` = alpha·degree / the largest degree + (1 − alpha)·conductance;
        and `local_minimum`, where no neighbour has a lower conductance.

    Examples:
        >>> import toolkit as tk
        >>> tk.cd_scores({0: [1, 2], 1: [2], 2: [3], 3: [4, 5], 4: [5]})["cd_score"].round(2).tolist()
        [0.3, 0.3, 0.65, 0.65, 0.3, 0.3]
    """
    check_number("alpha", alpha, high=1)
    g = ensure_graph(g)
    require_one_mode(g, "the CD score")
    phi = conductance(g.links)
    return g.table(
        {
            "degree": view_degree(g.links),
            "conductance": phi.values,
            "cd_score": cd_score(g.links, float(alpha)),
            "local_minimum": phi.local_minimum,
        }
    )


def view_degree(links: Links) -> Floats | Ints:
    """Degrees on the undirected view, as whole numbers unless they are strengths."""
    degree = conductance(links).degree
    return degree.astype(np.int64) if links.weights is None else degree


def cd_score(links: Links, alpha: float) -> Floats:
    phi = conductance(links)
    return alpha * ratio(phi.degree, phi.degree.max(initial=0)) + (1 - alpha) * phi.values


def spanner_scores(links: Links, crosses: Flags, alpha: float) -> Floats:
    """Each spanner's score, and NaN for other nodes. `crosses` marks those tied to another community."""
    score = cd_score(links, alpha)
    return np.where(crosses & local_minima(links, levels(-score)), score, np.nan)
