"""Turning a detector's labels into a partition."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from toolkit._util.arrays import inverse, stable_order
from toolkit.core.graph import Graph
from toolkit.core.partition import Partition


def detected_partition(
    g: Graph, membership: ArrayLike, *, folded: bool = False, **provenance: Any
) -> Partition:
    """Number the communities of numbered nodes from the largest down, and equal ones in label order.

    A detector that cannot follow direction says `folded`, which a directed graph's provenance records.
    """
    if folded and g.directed:
        provenance["direction"] = "folded"
    codes, distinct = pd.factorize(np.asarray(membership, np.int64))
    sizes = np.bincount(codes, minlength=len(distinct))
    renumbered = inverse(stable_order(g.n_nodes - sizes))
    names = pd.RangeIndex(len(distinct), name="community")
    return Partition(g.nodes, renumbered[codes[g.numbers]], names, provenance)
