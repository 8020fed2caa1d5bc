"""Who brokers between known groups more than chance would have it."""

from typing import Any

import numpy as np
import pandas as pd

from toolkit._util.arrays import TOLERANCE, levels
from toolkit.convert.graphs import ensure_graph
from toolkit.core.labels import label_order
from toolkit.core.modes import require_one_mode
from toolkit.holes.paths import BROKERAGE_ROLES, brokerage_counts
from toolkit.protocol import GraphLike, PartitionLike
from toolkit.structure.grouped import grouped_part
from toolkit.structure.permutations import against_permutations, chance_together


def brokerage_test(g: GraphLike, p: PartitionLike, permutations: int = 1000, seed: int = 0) -> pd.DataFrame:
    """Gould and Fernandez's (1989) five roles, against the same groups shuffled over the nodes.

    A node v brokers each path a→v→b that has no arc a→b. The groups of (a, v, b) give the role:
    `coordinator` AAA, `itinerant` ABA, `gatekeeper` ABB, `representative` AAB and `liaison` ABC. A shuffle
    keeps each node's paths, so the test asks which roles they fall into, and not whether they are many.

    Args:
        g: The graph. Weights are ignored, and an undirected tie is two arcs.
        p: The groups. Nodes with none are left out, and counted in `attrs["left_out"]`.
        permutations: How many shuffles. A p-value cannot fall below 1 / (permutations + 1).
        seed: For the shuffles.

    Returns:
        By node, its `community` and, for each role: the count, as in `liaison`; `liaison_expected`, its
        exact mean over all permutations; `liaison_z`; and `liaison_p`, the share of shuffles, with the
        observed one, that give at least as many. The z-score is NaN if no shuffle changes the count.

    Examples:
        >>> import toolkit as tk
        >>> table = tk.brokerage_test({"v": ["a", "b", "c"]}, {"v": 0, "a": 0, "b": 1, "c": 2})
        >>> table.loc["v", ["liaison", "liaison_expected"]].tolist()
        [2.0, 3.0]
    """
    g = ensure_graph(g)
    require_one_mode(g, "brokerage roles")
    g, p, left_out = grouped_part(g, p)
    codes, k = g.numbered(p.codes), p.n_communities
    observed, chance = against_permutations(
        lambda rows: brokerage_counts(g.links, rows, k).astype(np.float64),
        codes,
        permutations,
        seed,
        steps=5 * g.n_nodes + g.n_edges // 4,
    )
    three = chance_together(p.sizes, 3)
    two = max(0.0, chance_together(p.sizes, 2) - three)  # a given pair, without the third
    patterns = [three, two, two, two, 1 - three - 3 * two if k > 2 else 0]
    expected = np.outer(patterns, observed.sum(axis=0))
    z_scores = chance.z_score(observed - expected)

    columns: dict[str, Any] = {"community": p.names.take(codes)}
    for i, role in enumerate(BROKERAGE_ROLES):
        columns[role] = observed[i].astype(np.int64)
        columns |= {f"{role}_expected": expected[i], f"{role}_z": z_scores[i], f"{role}_p": chance.p_value[i]}
    table = g.table(columns)
    table.attrs["left_out"] = left_out
    return table


def beyond_chance(table: pd.DataFrame) -> pd.DataFrame:
    """From `brokerage_test`, the nodes with more of some role between groups than expected, and that role.

    The lowest p-value comes first, and then the largest excess. A z-score would favour nodes with few paths.
    """
    suffixes = {"observed": "", "expected": "_expected", "z_score": "_z", "p_value": "_p"}
    roles = pd.concat(
        table[["community"]].assign(role=role, **{name: table[role + end] for name, end in suffixes.items()})
        for role in BROKERAGE_ROLES[1:]
    )
    excess = (roles["observed"] - roles["expected"]).to_numpy()
    label_ranks = np.tile(label_order(table.index).argsort(), len(BROKERAGE_ROLES) - 1)
    order = np.lexsort((label_ranks, levels(-excess), roles["p_value"]))
    ranked = roles.take(order[(excess > TOLERANCE * roles["expected"].to_numpy())[order]])
    return ranked[~ranked.index.duplicated()]
