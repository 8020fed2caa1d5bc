"""What sets of added links would do to the global metrics."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from toolkit._util.arrays import Ints
from toolkit._util.caching import memo
from toolkit._util.checks import check_choice, check_flag, check_integer
from toolkit._util.progress import log
from toolkit.change.context import about
from toolkit.change.link_sets import links_within, named_sets, proposal
from toolkit.convert.graphs import ensure_graph
from toolkit.convert.partitions import as_partition
from toolkit.core.graph import Graph
from toolkit.core.labels import label_index
from toolkit.core.partition import Partition
from toolkit.errors import InputError
from toolkit.io.files import PathLike
from toolkit.io.relison import read_configuration
from toolkit.metrics.formulas import all_metrics
from toolkit.protocol import GraphLike, PartitionLike
from toolkit.structure.mixing import Mixing

BEFORE = "before"


def link_effects(
    g: GraphLike,
    p: PartitionLike,
    links: Any,
    k: int | None = None,
    per: str = "source",
    only: GraphLike | PathLike = None,
    *,
    difference: bool = False,
    config: PathLike | Mapping[str, Any] | None = None,
    resolution: float = 1.0,
    self_loops: bool = True,
    corrected: bool = False,
) -> pd.DataFrame:
    """Every global metric before and after each set of links is added, with the partition held fixed.

    This is how Sanz-Cruzado and Castells (2018) judge contact recommenders. A row equals
    `global_metrics(g.with_links(chosen), p)`, but the graph is never rebuilt.

    Args:
        g: The graph.
        p: A partition; or a list or dict of several, such as Leiden's for several seeds.
        links: A dict from a name to a set of links. A set is a DataFrame, a list or a file of rows: a
            source, a target and perhaps a score, as in RELISON's recommendation files. Also one set alone,
            a list of files or a folder of them; a file's name then names its set.
        k: Keep each source's k best rows: by score, with ties in label order, or else in the order given.
        per: "source", or "graph" for the k best of all.
        only: A graph or its file, such as a test set. Of the rows chosen, keep those that are its links.
        difference: Give each metric's change from "before". Over several partitions, its spread is then
            free of what all the sets share.
        config: A RELISON configuration, whose global metrics are then the columns.
        resolution: As in `global_metrics`, like `self_loops` and `corrected`.

    Returns:
        The row "before", and one for each set. `added` counts the links that the graph did not have. Over
        several partitions each metric is their mean, and `<metric>_std` their sample standard deviation.

    Examples:
        >>> import toolkit as tk
        >>> sets = {"inside": [(4, 5)], "across": [(0, 33), (1, 33), (0, 1)]}
        >>> table = tk.link_effects(tk.datasets.karate(), "club", sets)
        >>> table[["added", "weak_ties", "modularity"]].round(3)
                added  weak_ties  modularity
        links
        before      0       11.0       0.358
        inside      1       11.0       0.359
        across      2       13.0       0.337
    """
    if k is not None:
        check_integer("k", k)
    check_choice("per", per, ("source", "graph"))
    check_flag("difference", difference)
    measure: Callable[[Mixing], pd.Series]
    measure = partial(all_metrics, resolution=resolution, self_loops=self_loops, corrected=corrected)
    if config is not None:
        if (resolution, self_loops, corrected) != (1, True, False):
            raise InputError(
                "a configuration sets its metrics' options itself",
                "leave out {resolution}, {self_loops} and {corrected}",
            )
        measure = _configured(config)
    g, sets = ensure_graph(g), named_sets(links)
    if BEFORE in sets:
        raise InputError(f"the first row is called {BEFORE!r}; give that set of links another name")
    several = _several(p, g)
    partitions = [as_partition(one, g) for one in several or [p]]
    starts = _starting_points(g, partitions)
    allowed = None if only is None else links_within(g, only)

    added, scores = [0], [[measure(mixing) for mixing, _ in starts]]
    for name, given in sets.items():
        with about(f"in the set {name!r}"):
            rows = proposal(g, given)
            rows = rows if k is None else rows.best(k, per_source=per == "source")
            new = (rows if allowed is None else rows.among(allowed)).new_links()
        added.append(len(new))
        scores.append([measure(mixing.plus(new, g.links, codes)) for mixing, codes in starts])

    values, metrics = np.array(scores), scores[0][0].index.tolist()  # set × partition × metric
    if difference:
        values = values - values[0]
    columns = {"added": added, **dict(zip(metrics, values.mean(axis=1).T, strict=True))}
    if several:
        spread = values.std(axis=1, ddof=1) if len(several) > 1 else np.full_like(values[:, 0], np.nan)
        columns |= {f"{metric}_std": column for metric, column in zip(metrics, spread.T, strict=True)}
    table = pd.DataFrame(columns, label_index([BEFORE, *sets], "links"))
    table.attrs["weighted"] = g.weighted
    return table


def _starting_points(g: Graph, partitions: list[Partition]) -> list[tuple[Mixing, Ints]]:
    """Each partition's mixing and codes. The graph keeps the latest, so a loop of calls reads it once."""
    latest, starts = _latest_starts(g), []
    for p in partitions:
        codes = g.numbered(p.codes)
        known = [start for start in latest if np.array_equal(start[1], codes)]
        starts.append(known[0] if known else (Mixing.of(g.links, codes, p.n_communities), codes))
    latest[:] = starts
    return starts


@memo
def _latest_starts(g: Graph) -> list[tuple[Mixing, Ints]]:
    return []


def _configured(config: PathLike | Mapping[str, Any]) -> Callable[[Mixing], pd.Series]:
    """Computes the global metrics that a RELISON configuration lists."""
    requests, skipped = read_configuration(config)
    skipped += [request.name for request in requests if request.per_community]
    formulas = {request.name: request.compute for request in requests if not request.per_community}
    if not formulas:
        raise InputError("the configuration lists no metric of type global community; add one")
    if skipped:
        log.warning(
            "Only global community metrics have effects, so these were left out: %s.", ", ".join(skipped)
        )
    return lambda mixing: pd.Series(
        {name: compute(mixing) for name, compute in formulas.items()}, dtype=float
    )


def _several(p: Any, g: Graph) -> list[Any]:
    """The partitions in a list or dict of them, or none if `p` is itself one."""
    items = list(p.values() if isinstance(p, Mapping) else p) if isinstance(p, Mapping | list | tuple) else []

    def is_partition(x: Any) -> bool:
        if (
            isinstance(x, Partition | pd.DataFrame | Mapping)
            or hasattr(x, "membership")
            or hasattr(x, "communities")
        ):
            return True
        if isinstance(x, str):
            return x in g.attributes and len(items) != g.n_nodes
        if isinstance(x, set | frozenset) or not isinstance(x, Collection) or not len(x):
            return False
        # Groups of one partition cannot each be as long as the list of nodes, nor hold groups themselves.
        return (len(x) == g.n_nodes and len(items) > 1) or isinstance(next(iter(x)), set | list)

    return items if all(map(is_partition, items)) else []
