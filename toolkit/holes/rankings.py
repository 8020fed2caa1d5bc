"""Every way to rank nodes as bridges, over one graph and partition."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from toolkit._util.arrays import Floats, Ints, levels, stable_order
from toolkit._util.caching import memo
from toolkit._util.checks import check_choice, check_integer, check_number, check_seed
from toolkit._util.progress import log
from toolkit.convert.graphs import as_graph
from toolkit.convert.partitions import as_partition
from toolkit.core.graph import Graph
from toolkit.core.partition import Partition
from toolkit.detectors.clpa import default_clpa
from toolkit.errors import InputError
from toolkit.holes import paths, ties
from toolkit.holes.burt import MODELS, burt_columns
from toolkit.holes.cd_sha import spanner_scores
from toolkit.holes.partition import broker_partition
from toolkit.holes.ties import Ties
from toolkit.protocol import GraphLike, PartitionLike

Sample: TypeAlias = int | Literal["all"] | None
"""How many source nodes betweenness starts from."""

_UNEVEN = "Shortest paths cannot be counted where weights differ by a factor of over a billion"
_PATIENCE = 120  # seconds of exact betweenness, by `paths.path_count_seconds`


@dataclass(frozen=True, eq=False)
class Rankings:
    """Scores by node number. Partitions and shared tables are made once, when a method first needs them."""

    g: Graph
    given: Partition | None
    alpha: float
    sample: Sample
    seed: int
    model: str
    tables: dict[int, Ties] = field(default_factory=dict, init=False)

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
        g = as_graph(g)
        return cls(g, None if p is None else as_partition(p, g), float(alpha), sample, seed, model)

    def scores(self, method: str) -> NDArray[Any]:
        """NaN for a node that the method does not rank."""
        return METHODS[method].score(self)

    def partition(self, method: str = "bridge") -> Partition:
        """The given partition, or else the method's default."""
        return self.given or METHODS[method].default_partition(self.g, self.seed)

    def ties(self, method: str = "bridge") -> Ties:
        p = self.partition(method)
        if id(p) not in self.tables:
            self.tables[id(p)] = Ties.of(self.g.links, self.g.numbered(p.codes), p.n_communities)
        return self.tables[id(p)]

    def affords(self, method: str) -> bool:
        """Whether a method can be one among many in a table. If not, a note says how to get it."""
        if method == "path_count" and paths.too_uneven(self.g.links):
            log.warning(f"{_UNEVEN}, so path_count is left empty.")
            return False
        if method != "path_count" or not (warning := self._slow_paths()):
            return True
        log.warning(
            f'{warning}, so path_count is left empty. Pass sample=1000 to estimate it, or sample="all".'
        )
        return False

    def _slow_paths(self) -> str:
        seconds = paths.path_count_seconds(self.g.links, self.g.n_nodes)
        if self.sample is not None or seconds < _PATIENCE:
            return ""
        return f"Exact betweenness would take roughly {math.ceil(seconds / 60):,} minutes on this graph"


def best_first(scores: NDArray[Any], method: str = "bridge", k: int | None = None) -> Ints:
    """The numbers of the top k nodes that have a score. Label order breaks ties."""
    ranked = np.flatnonzero(~np.isnan(scores))
    keys = scores[ranked] if METHODS[method].lowest_first else -scores[ranked]
    return ranked[stable_order(levels(keys))[:k]]


def _path_count(rankings: Rankings) -> Floats:
    if paths.too_uneven(rankings.g.links):
        raise InputError(f"{_UNEVEN}; compress the weights, with a root or a logarithm")
    if warning := rankings._slow_paths():
        log.warning(f"{warning}. For a seeded estimate, interrupt this and pass sample=1000.")
    sample = None if rankings.sample == "all" else rankings.sample
    return paths.path_count(rankings.g.links, sample, rankings.seed)


@memo
def _brokerage(rankings: Rankings) -> dict[str, Ints]:
    p = rankings.partition()
    return paths.brokerage(rankings.g.links, rankings.g.numbered(p.codes), p.n_communities)


def _brokerage_role(role: str) -> Callable[[Rankings], Ints]:
    return lambda r: _brokerage(r)[role]


@dataclass(frozen=True)
class Method:
    """A way to rank nodes."""

    score: Callable[[Rankings], NDArray[Any]]
    lowest_first: bool = False
    by_partition: bool = True  # whether the score depends on the communities
    default_partition: Callable[[Graph, int], Partition] = lambda g, seed: broker_partition(g, seed=seed)


def _burt(measure: str) -> Callable[[Rankings], Floats]:
    return lambda r: burt_columns(r.g.links, r.model)[measure]


METHODS = {
    "bridge": Method(lambda r: ties.bridge(r.ties())),
    "cd_sha": Method(
        lambda r: spanner_scores(r.g.links, r.ties("cd_sha").touched > 1, r.alpha),
        default_partition=lambda g, _: default_clpa(g),
    ),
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
