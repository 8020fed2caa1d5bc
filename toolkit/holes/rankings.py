"""Every way to rank nodes as bridges, and the partition that each one uses."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from toolkit._util.arrays import Floats, Ints, levels, stable_order
from toolkit._util.caching import memo
from toolkit._util.checks import check_choice, check_integer, check_number, check_seed
from toolkit._util.progress import log
from toolkit.convert.graphs import ensure_graph
from toolkit.core.graph import Graph
from toolkit.core.modes import require_one_mode
from toolkit.core.partition import Partition
from toolkit.detectors.catalogue import DetectorLike, detect
from toolkit.detectors.clpa import default_clpa
from toolkit.detectors.unmerge import unmerge
from toolkit.errors import InputError, Note
from toolkit.holes import paths, ties
from toolkit.holes.burt import MODELS, burt_columns
from toolkit.holes.cd_sha import spanner_scores
from toolkit.holes.his import his
from toolkit.holes.partition import broker_partition
from toolkit.holes.ties import Ties
from toolkit.protocol import GraphLike, PartitionLike
from toolkit.structure.grouped import grouped_part
from toolkit.structure.shortest_paths import betweenness

Sample: TypeAlias = int | Literal["all"] | None
"""How many source nodes betweenness starts from."""


@dataclass(frozen=True)
class Method:
    """A way to rank nodes."""

    score: Callable[["Rankings"], NDArray[Any]]  # by node number; NaN for a node that it does not rank
    lowest_first: bool = False
    by_partition: bool = True  # whether the score depends on the communities
    detector: str = "leiden"  # of its default partition
    ensemble: bool = True  # whether that is a `broker_partition`, or one run as it comes


def ranking_partition(
    g: Graph, method: str, detector: DetectorLike | None = None, *, seed: int = 0, **options: Any
) -> Partition:
    """The partition that a method ranks on, from its default detector or from another."""
    detector = detector or METHODS[method].detector
    if METHODS[method].ensemble:
        return broker_partition(g, detector, seed=seed, **options)
    return (
        default_clpa(g) if detector == "clpa" and not options else detect(g, detector, seed=seed, **options)
    )


def run_for_ranking(g: Graph, method: str, run: Partition) -> Partition:
    """One run of a detector, treated as the runs behind the method's default partition are."""
    return unmerge(g, run) if METHODS[method].ensemble else run


@dataclass(frozen=True, eq=False)
class Rankings:
    """Scores by node number. Partitions and shared tables are made once, when a method first needs them."""

    g: Graph
    given: Partition | None
    alpha: float
    sample: Sample
    seed: int
    model: str
    caveats: dict[str, Any]  # what `marked` tells the reader of a table
    tables: dict[int, Ties] = field(default_factory=dict, init=False)  # by the partition's id

    @classmethod
    def of(
        cls,
        g: GraphLike,
        p: PartitionLike,
        alpha: float,
        sample: Sample = None,
        seed: int = 0,
        model: str = "whole",
    ) -> "Rankings":
        check_number("alpha", alpha, high=1)
        check_seed(seed)
        check_choice("model", model, MODELS)
        if sample is not None and not (isinstance(sample, str) and sample == "all"):
            check_integer("sample", sample, low=1)
        g = ensure_graph(g)
        require_one_mode(g, "the broker measures")
        g, given, left_out = (g, None, 0) if p is None else grouped_part(g, p)
        return cls(g, given, float(alpha), sample, seed, model, {"left_out": left_out} if left_out else {})

    def scores(self, method: str) -> NDArray[Any]:
        return METHODS[method].score(self)

    def scores_among_many(self, method: str) -> NDArray[Any]:
        """For a table of several methods, which one that cannot be computed must not block."""
        try:
            return self.scores(method)
        except InputError as error:
            self.note(error.note)
            return np.full(self.g.n_nodes, np.nan)

    def partition(self, method: str = "bridge") -> Partition:
        """The given partition, or else the method's default."""
        return self.given or ranking_partition(self.g, method, seed=self.seed)

    def ties(self, method: str = "bridge") -> Ties:
        p = self.partition(method)
        if id(p) not in self.tables:
            self.tables[id(p)] = Ties.of(self.g.links, self.g.numbered(p.codes), p.n_communities)
        return self.tables[id(p)]

    def note(self, note: Note) -> None:
        log.warning(note)
        self.caveats["notes"] = (*self.caveats.get("notes", ()), note)

    def marked(self, table: pd.DataFrame) -> pd.DataFrame:
        """The table, with what was left out or estimated in its `attrs`."""
        table.attrs.update(self.caveats)
        return table


def best_first(scores: NDArray[Any], method: str = "bridge", k: int | None = None) -> Ints:
    """The numbers of the top k nodes that have a score. Label order breaks ties."""
    ranked = np.flatnonzero(~np.isnan(scores))
    keys = scores[ranked] if METHODS[method].lowest_first else -scores[ranked]
    return ranked[stable_order(levels(keys))[:k]]


def _cd_sha(rankings: Rankings) -> Floats:
    return spanner_scores(rankings.g.links, rankings.ties("cd_sha").touched > 1, rankings.alpha)


def _his(rankings: Rankings) -> Floats:
    links, by_community = rankings.g.links, rankings.ties()
    importance = paths.pagerank(links.undirected if links.directed else links) * links.n
    return his(links.undirected, by_community.codes, by_community.k, importance)


def _path_count(rankings: Rankings) -> Floats:
    counts = betweenness(rankings.g.links, rankings.sample, rankings.seed)
    if counts.note:
        rankings.note(counts.note)
        rankings.caveats["path_count_sources"] = counts.sources
    return counts.values


@memo
def _brokerage(rankings: Rankings) -> dict[str, Ints]:
    p = rankings.partition()
    return paths.brokerage(rankings.g.links, rankings.g.numbered(p.codes), p.n_communities)


def _brokerage_role(role: str) -> Callable[[Rankings], Ints]:
    return lambda r: _brokerage(r)[role]


def _burt(measure: str) -> Callable[[Rankings], Floats]:
    return lambda r: burt_columns(r.g.links, r.model)[measure]


METHODS = {
    "bridge": Method(lambda r: ties.bridge(r.ties())),
    "cd_sha": Method(_cd_sha, detector="clpa", ensemble=False),
    "his": Method(_his),
    "participation": Method(lambda r: ties.participation(r.ties())),
    "within_degree_z": Method(lambda r: ties.within_degree_z(r.ties())),
    "modularity_vitality": Method(lambda r: ties.modularity_vitality(r.ties()), lowest_first=True),
    **{role: Method(_brokerage_role(role)) for role in paths.BROKERAGE_ROLES},
    "constraint": Method(_burt("constraint"), lowest_first=True, by_partition=False),
    "effective_size": Method(_burt("effective_size"), by_partition=False),
    "path_count": Method(_path_count, by_partition=False),
    "two_step": Method(lambda r: paths.two_step(r.g.links), by_partition=False),
    "pagerank": Method(lambda r: paths.pagerank(r.g.links), by_partition=False),
    "articulation": Method(lambda r: paths.articulation(r.g.links), by_partition=False),
}
