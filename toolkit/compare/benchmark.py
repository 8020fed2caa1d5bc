"""Detectors on LFR graphs, over a range of mixing."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from itertools import product
from numbers import Real
from typing import Any

import pandas as pd

from toolkit._util.checks import check_integer, check_seed
from toolkit._util.progress import log, with_progress
from toolkit.compare.detectors import attempted_runs, score_table
from toolkit.compare.lfr import lfr
from toolkit.compare.runs import (
    Communities,
    Entrants,
    Run,
    agreement_on,
    measures_for,
    named_entrants,
    rising_values,
)
from toolkit.convert.partitions import as_partition
from toolkit.core.labels import label_index
from toolkit.errors import InputTypeError

MIXING = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8)


def benchmark(
    detectors: Entrants = ("leiden", "clpa"),
    mixing: Iterable[float] | float = MIXING,
    graphs: int = 5,
    seed: int = 0,
    **options: Any,
) -> pd.DataFrame:
    """How well detectors recover the communities of LFR graphs, as more links cross between them.

    Every detector runs once on each of the same graphs. One that fails is reported, and the others go on.

    Args:
        detectors: As for `compare_detectors`, but no fixed partitions.
        mixing: The shares of links that leave a community.
        graphs: For each mixing.
        seed: Graph i, and each run on it, has seed + i.
        **options: For `toolkit.datasets.lfr`, such as `n`.

    Returns:
        A row per `detector`, `mixing` and `graph`: `nmi`, `ami`, `ari` and `vi` against the truth, with
        `onmi`, `omega` and `f1` if a detector finds covers; `n_communities`; `true_communities`;
        `modularity`; `seconds`; and any `error`.

    Examples:
        >>> import toolkit as tk
        >>> table = tk.benchmark(["leiden"], mixing=[0.1, 0.9], graphs=2)
        >>> table.groupby("mixing")["ami"].mean().round().tolist()
        [1.0, 0.0]
    """
    shares = rising_values("mixing", "mixing", [mixing] if isinstance(mixing, Real) else mixing, high=1)
    check_integer("graphs", graphs, low=1)
    check_seed(seed)
    entrants: dict[Hashable, Any] = {}
    rows: dict[Hashable, list[dict[str, Any]]] = {}
    columns = dict.fromkeys(["mixing", "graph"])
    for share, i in with_progress(list(product(shares, range(graphs))), "Graphs"):
        own_seed = (seed + i) % 2**32
        g = lfr(mixing=share, seed=own_seed, **options)
        truth, g = as_partition("community", g), replace(g, attributes={})  # no detector may see the truth
        entrants = entrants or named_entrants(g, detectors)
        if any(isinstance(x, Communities) for x in entrants.values()):
            raise InputTypeError("a benchmark makes its own graphs, so it takes no fixed partition")
        outcomes = attempted_runs(g, entrants, [(name, own_seed) for name in entrants])
        measures = measures_for(x.communities for x in outcomes if isinstance(x, Run))
        place = {"mixing": share, "graph": i, "true_communities": truth.n_communities}
        for name, outcome in zip(entrants, outcomes, strict=True):
            if isinstance(outcome, Run):
                row = place | outcome.scores | agreement_on(measures, outcome.communities, truth)
                rows.setdefault(name, []).append(row)
            else:
                if not any("error" in row for row in rows.setdefault(name, [])):
                    log.warning("%s failed: %s", name, outcome)
                rows[name].append(place | {"error": outcome})
        columns |= dict.fromkeys(measures)

    numbers = [*columns, "n_communities", "true_communities", "modularity", "seconds"]
    table = score_table([row for own in rows.values() for row in own], numbers, texts=["error"])
    table.insert(0, "detector", label_index(rows).repeat(len(shares) * graphs))
    return table
