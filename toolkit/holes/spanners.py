"""The tables of who bridges communities."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from toolkit._util.arrays import Ints, ranges, ratio
from toolkit._util.checks import check_choice, check_integer
from toolkit.core.links import Links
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

    The default, "bridge", asks who belongs to several communities. It is participation × degree over a
    node's firm ties: those that go beyond the strays that its degree would give. A thousandth of the same
    over all its ties ranks the nodes that bridge by lone ties. Every method but "cd_sha" ranks all the
    nodes for which it is defined.

    Args:
        g: The graph.
        p: The partition. By default `broker_partition`, but C-LPA's for "cd_sha". Nodes that it gives no
            community are left out with their links, and counted in the table's `attrs["left_out"]`.
        method: "bridge", "cd_sha", "his", "constraint" (lowest first), "effective_size", "path_count",
            "two_step", "pagerank", "articulation", "participation", "within_degree_z",
            "modularity_vitality" (lowest first), "coordinator", "itinerant", "gatekeeper",
            "representative" or "liaison".
        k: Keep at most this many.
        alpha: The weight of degree against conductance in the CD score.
        sample: Estimate "path_count" from this many random source nodes, or "all" for the exact value. By
            default it is exact if that takes seconds. An estimate has `attrs["path_count_sources"]`.
        seed: For the sample and the default partition.
        model: Of Burt's measures, "whole" or "ego".

    Returns:
        By node: `score`, `degree` (with `in_degree` and `out_degree` if directed), its `community`, the
        `communities` that it touches (its own and its neighbours'), their number `n_communities`, and
        Burt's five measures. On a weighted graph degrees are sums of weights, so they are shown as
        `strength`, beside the number of `neighbours`; the `degree` columns repeat them at the end.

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
    return _table(rankings, method, best_first(scores, method, k), {"score": scores}, burt)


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

    Every column uses one partition: `p`, or else `broker_partition`. So `brokers(g, table["community"])`
    gives the same table again. The options are those of `spanners`.

    Returns:
        First, who bridges what: `bridge`, the degrees and communities as in `spanners`, the `outside_share`
        of its ties that leave its community, Guimerà and Amaral's `role`, `participation`, `constraint`,
        `effective_size` and `path_count`. Then every other method of `spanners`, where `cd_sha` says whether
        CD-SHA picks the node under this partition; `cd_score`, `conductance` and the rest of Burt's measures.

    Examples:
        >>> import toolkit as tk
        >>> tk.brokers({0: [1, 2], 1: [2], 2: [3], 3: [4, 5], 4: [5]})["articulation"].head(3).to_dict()
        {2: 6, 3: 6, 0: 0}
    """
    rankings = Rankings.of(g, p, alpha, sample, seed, model)
    rankings = replace(rankings, given=rankings.partition())
    g = rankings.g
    burt = burt_columns(g.links, model)
    scores = {method: rankings.scores_among_many(method) for method in METHODS}
    bridge, ties = scores.pop("bridge"), rankings.ties()
    measures = {
        "outside_share": 1 - ratio(ties.inside, ties.degree),
        "role": roles(scores["participation"], scores["within_degree_z"]),
        **{name: scores[name] for name in ("participation", "constraint", "effective_size", "path_count")},
        **scores,
        "cd_sha": ~np.isnan(scores["cd_sha"]),
        "cd_score": cd_score(g.links, rankings.alpha),
        "conductance": conductance(g.links).values,
        **burt,
    }
    return _table(rankings, "bridge", best_first(bridge), {"bridge": bridge}, measures)


def _table(
    rankings: Rankings, method: str, rows: Ints, score: dict[str, Any], measures: dict[str, Any]
) -> pd.DataFrame:
    """The score, where each node stands, and the other measures."""
    g, ties, names = rankings.g, rankings.ties(method), rankings.partition(method).names
    degrees = sizes = _degrees(g.links)
    if g.weighted:
        sizes = {name.replace("degree", "strength"): values for name, values in degrees.items()}
        sizes["neighbours"] = np.diff(ties.view.adjacency.indptr)
    place: dict[str, Any] = {"community": names.take(ties.codes), "n_communities": ties.touched}
    table = g.table(score | sizes | place | measures | degrees, rows)
    table.insert(len(score | sizes) + 1, "communities", _touched(ties, names, rows))
    return rankings.marked(table)


def _degrees(links: Links) -> dict[str, Any]:
    degree = view_degree(links)
    if not links.directed:
        return {"degree": degree}
    leaving, entering = (values.astype(degree.dtype) for values in links.loopless.degrees)
    return {"degree": degree, "in_degree": entering, "out_degree": leaving}


def _touched(ties: Ties, names: pd.Index, rows: Ints) -> NDArray[np.object_]:
    """For each of some nodes, the tuple of the communities that it touches, in the order of their names."""
    counts = ties.touched[rows]
    bounds = np.r_[0, counts.cumsum()]
    entries, owners = ranges(ties.bounds[rows], counts)
    codes = np.sort(owners << 32 | ties.communities[entries]).astype(np.int32)
    touched = tuple(np.fromiter(names, object, len(names))[codes].tolist())
    return np.fromiter((touched[start:end] for start, end in pairwise(bounds.tolist())), object, len(rows))
