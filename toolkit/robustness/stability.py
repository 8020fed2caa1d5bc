"""Whether a broker is an accident of one partition."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import replace

import numpy as np
import pandas as pd

from toolkit._util.arrays import Ints
from toolkit._util.checks import check_choice, check_integer
from toolkit.compare.runs import Entrants, named_entrants, partition_of, schedule
from toolkit.detectors.side_by_side import side_by_side
from toolkit.errors import InputError
from toolkit.holes.rankings import METHODS, Rankings, best_first, run_for_ranking
from toolkit.protocol import GraphLike


def broker_stability(
    g: GraphLike,
    k: int = 10,
    method: str = "bridge",
    detectors: Entrants = ("leiden", "clpa"),
    runs: int = 10,
    seed: int = 0,
    *,
    alpha: float = 0.3,
) -> pd.DataFrame:
    """How often each node is in the top k, over the partitions from several detectors and seeds.

    Args:
        g: The graph.
        k: The size of the top. A node with a score of 0 is never in it.
        method: A method of `spanners` that depends on the partition. Except for "cd_sha", each run is
            unmerged first, as the runs of `broker_partition` are.
        detectors: Names, callables or fixed partitions, as for `compare_detectors`.
        runs: For each detector. A deterministic one runs once.
        seed: The runs have seed, seed + 1 and so on.
        alpha: The weight of degree against conductance in the CD score.

    Returns:
        The nodes that were ever in the top k, most stable first: the share of each detector's runs
        that had them there, and `stability`, the mean of those shares.

    Examples:
        >>> import toolkit as tk
        >>> tk.broker_stability({0: [1, 2], 1: [2], 2: [3], 3: [4, 5], 4: [5]}, k=3)["stability"].to_dict()
        {2: 1.0, 3: 1.0}
    """
    check_integer("k", k, low=1)
    check_choice("partition-based method", method, [name for name, m in METHODS.items() if m.by_partition])
    rankings = Rankings.of(g, None, alpha)
    g = rankings.g
    entrants = named_entrants(g, detectors)
    if "stability" in entrants:
        raise InputError("the name 'stability' is taken by the mean; give the detector another")
    plan = schedule(entrants, runs, seed)

    def top_of(run: tuple[Hashable, int | None]) -> Ints:
        name, run_seed = run
        p = partition_of(g, entrants[name], run_seed)
        if run_seed is not None:
            p = run_for_ranking(g, method, p)
        scores = replace(rankings, given=p).scores(method)
        return best_first(np.where(scores == 0, np.nan, scores), method, k)

    times = {name: np.zeros(g.n_nodes) for name in entrants}
    tops = side_by_side(top_of, plan, g, lambda run: entrants[run[0]], "Runs")
    for (name, _), top in zip(plan, tops, strict=True):
        times[name][top] += 1
    shares = {name: times[name] / count for name, count in Counter(name for name, _ in plan).items()}
    stability = np.mean(list(shares.values()), axis=0)
    return g.table({"stability": stability, **shares}, best_first(np.where(stability, stability, np.nan)))
