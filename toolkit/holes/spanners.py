"""The tables of who bridges communities."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from toolkit._util.arrays import Ints, ranges
from toolkit._util.checks import check_choice, check_integer
from toolkit.holes.burt import burt_columns
from toolkit.holes.cd_sha import cd_score, view_degree
from toolkit.holes.rankings import METHODS, Rankings, Sample, best_first
from toolkit.holes.ties import Ties, roles
from toolkit.protocol import GraphLike, PartitionLike
from toolkit.structure.triangles import conductance


def spanners(
    g: GraphLike,
    p: PartitionLike = None,
    method: str = "bridge",
    k: int | None = None,
    alpha: float = 0.3,
    *,
    sample: Sample = None,
    seed: int = 0,
    model: str = "whole",
) -> pd.DataFrame:
    """The nodes that span structural holes, best first. Label order breaks ties.

    CD-SHA picks the nodes that have a neighbour in another community and none with a higher CD score.
    On heavy-tailed graphs that favours nodes of degree 2 or 3 between hubs; use "bridge" there. Every
    other method ranks all the nodes for which it is defined.

    Args:
        g: The graph.
        p: The partition. By default Leiden's; but C-LPA's for CD-SHA, and for "bridge" Leiden's after
            `unmerge`.
        method: "cd_sha", "bridge", "constraint" (lowest first), "effective_size", "path_count", "two_step",
            "pagerank", "articulation", "participation", "within_degree_z", "modularity_vitality" (lowest
            first), "coordinator", "itinerant", "gatekeeper", "representative" or "liaison".
        k: Keep at most this many.
        alpha: The weight of degree against conductance in the CD score.
        sample: Estimate "path_count" from this many random source nodes. By default it is exact, with a
            note beforehand if that will take minutes.
        seed: For the sample and the default Leiden partition.
        model: Of Burt's measures, "whole" or "ego".

    Returns:
        By node: `score`, `degree`, its `community`, the `communities` that it touches (its own and its
        neighbours'), their number `n_communities`, and Burt's five measures.

    Examples:
        >>> import toolkit as tk
        >>> tk.spanners({0: [1, 2], 1: [2], 2: [3], 3: [4, 5], 4: [5]}, k=2)["communities"].to_dict()
        {2: (0, 1), 3: (0, 1)}
    """
    check_choice("method", method, METHODS)
    if k is not None:
        check_integer("k", k)
    rankings = Rankings.of(g, p, alpha, sample, seed, model)
    burt = burt_columns(rankings.g.links, model)  # first, so that its triangle pass serves the rest
    scores = rankings.scores(method)
    rows = best_first(scores, method, k)
    table = rankings.g.table({"score": scores, **_position(rankings, method), **burt}, rows)
    table.insert(3, "communities", _touched(rankings.ties(method), rankings.partition(method).names, rows))
    return table


def cd_sha(
    g: GraphLike, p: PartitionLike = None, k: int | None = None, alpha: float = 0.3, *, model: str = "whole"
) -> pd.DataFrame:
    """The spanners of "Detecting the Structural Hole for Social Communities Based on Conductance–Degree".

    A spanner has a neighbour in another community, and none with a higher score in `cd_scores`. The
    partition is C-LPA's unless `p` is given. On graphs with large hubs the method favours nodes of degree 2
    or 3 that hang between them. The options and the table are those of `spanners`.

    Examples:
        >>> import toolkit as tk
        >>> tk.cd_sha({0: [1, 2], 1: [2], 2: [3], 3: [4, 5], 4: [5]})["score"].round(2).to_dict()
        {2: 0.65, 3: 0.65}
    """
    return spanners(g, p, "cd_sha", k, alpha, model=model)


def brokers(
    g: GraphLike,
    p: PartitionLike = None,
    alpha: float = 0.3,
    *,
    sample: Sample = None,
    seed: int = 0,
    model: str = "whole",
) -> pd.DataFrame:
    """Every node with every broker measure, best `bridge` first.

    A node's bridge score is high when it has several ties, more than strays would give, into a
    community besides the one that it is most committed to. A small second term, its
    participation times its share of all ties, ranks the nodes that bridge by lone ties.

    Args:
        g: The graph.
        p: The partition. By default Leiden's, but `cd_sha` and `bridge` then have the defaults of `spanners`.
        alpha: The weight of degree against conductance in the CD score.
        sample: Estimate `path_count` from this many random source nodes, or "all" for the exact value.
            By default it is exact if that is quick, and otherwise NaN, with a note that says so.
        seed: For the sample and the default Leiden partition.
        model: Of Burt's measures, "whole" or "ego".

    Returns:
        A column for each method of `spanners`, where `cd_sha` says whether CD-SHA picks the node; and
        `degree`, `community`, `n_communities`, Guimerà and Amaral's `role`, `conductance`, `cd_score` and
        the rest of Burt's measures.

    Examples:
        >>> import toolkit as tk
        >>> tk.brokers({0: [1, 2], 1: [2], 2: [3], 3: [4, 5], 4: [5]})["articulation"].head(3).to_dict()
        {2: 6, 3: 6, 0: 0}
    """
    rankings = Rankings.of(g, p, alpha, sample, seed, model)
    rankings = replace(rankings, given=rankings.partition())
    g = rankings.g
    burt = burt_columns(g.links, model)
    left_out = [method for method in METHODS if not rankings.affords(method)]
    scores = {m: np.full(g.n_nodes, np.nan) if m in left_out else rankings.scores(m) for m in METHODS}
    columns = {
        "bridge": scores["bridge"],
        **_position(rankings, "bridge"),
        "role": roles(scores["participation"], scores["within_degree_z"]),
        "cd_sha": ~np.isnan(scores.pop("cd_sha")),
        "cd_score": cd_score(g.links, rankings.alpha),
        "conductance": conductance(g.links).values,
        **burt,
    }
    return g.table(columns | scores, best_first(scores["bridge"], "bridge"))


def _position(rankings: Rankings, method: str) -> dict[str, Any]:
    ties = rankings.ties(method)
    return {
        "degree": view_degree(rankings.g.links),
        "community": rankings.partition(method).names.take(ties.codes),
        "n_communities": ties.touched,
    }


def _touched(ties: Ties, names: pd.Index, rows: Ints) -> NDArray[np.object_]:
    """For each of some nodes, the tuple of the communities that it touches, in the order of their names."""
    counts = ties.touched[rows]
    bounds = np.r_[0, counts.cumsum()]
    entries, owners = ranges(ties.bounds[rows], counts)
    codes = np.sort(owners << 32 | ties.communities[entries]).astype(np.int32)
    touched = tuple(np.fromiter(names, object, len(names))[codes].tolist())
    return np.fromiter((touched[start:end] for start, end in pairwise(bounds.tolist())), object, len(rows))
