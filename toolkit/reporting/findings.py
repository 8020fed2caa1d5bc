"""The analysis behind a report, with every limit that keeps it quick."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import pandas as pd

from toolkit._util.checks import check_integer
from toolkit._util.wording import counted
from toolkit.compare.detectors import Comparison, compare_detectors
from toolkit.compare.runs import Entrants, named_entrants
from toolkit.convert.covers import as_partition_or_cover
from toolkit.core.graph import Graph
from toolkit.core.partition import Partition
from toolkit.errors import Note
from toolkit.holes.brokerage_test import beyond_chance, brokerage_test
from toolkit.holes.partition import broker_partition
from toolkit.holes.rankings import run_for_ranking
from toolkit.holes.spanners import brokers, cd_sha
from toolkit.metrics.groups import ei_index, segregation
from toolkit.metrics.tables import community_table, global_metrics
from toolkit.protocol import PartitionLike
from toolkit.robustness.stability import broker_stability
from toolkit.structure.grouped import grouped_part

GIVEN = "this partition"
_LARGE = 250_000  # links
_SHUFFLED_LINKS = 30_000_000  # permutations × links


class KnownGroups(NamedTuple):
    """Groups that no detector found, against the same groups shuffled."""

    g: Graph
    p: Partition
    left_out: int
    permutations: int
    segregation: pd.DataFrame
    groups: pd.DataFrame
    brokers: pd.DataFrame

    @classmethod
    def of(cls, whole: Graph, groups: Partition, seed: int) -> "KnownGroups | None":
        g, p, left_out = grouped_part(whole, groups)
        if not (1 < p.n_communities < g.n_nodes and len(g.links.loopless)):
            return None
        permutations = min(1000, max(100, int(round(_SHUFFLED_LINKS / g.n_edges, -2))))
        table = community_table(g, p).assign(ei_index=ei_index(g, p, by="community"))
        return cls(
            g,
            p,
            left_out,
            permutations,
            segregation(g, p, permutations, seed),
            _largest_first(table),
            beyond_chance(brokerage_test(g, p, permutations, seed)),
        )


@dataclass(frozen=True, eq=False)
class Findings:
    """Everything that a report shows, and the settings that gave it."""

    g: Graph
    p: Partition
    given: bool  # whether the caller chose `p`
    comparison: Comparison
    metrics: pd.Series
    communities: pd.DataFrame  # largest first, without the isolates that are a community each
    everyone: pd.DataFrame  # the table of `brokers`
    brokers: pd.DataFrame  # the top k of those that bridge at all; `in_top` counts the runs that agree
    spanners: pd.DataFrame  # all of CD-SHA's, under the given partition or else C-LPA's
    known: KnownGroups | None  # the given groups, or else the truth
    describe: Sequence[Hashable]
    k: int
    runs: int  # of each detector
    all_runs: int
    seed: int

    @classmethod
    def of(
        cls,
        g: Graph,
        p: PartitionLike,
        detectors: Entrants,
        runs: int | None,
        truth: PartitionLike,
        describe: Sequence[Hashable],
        k: int,
        seed: int,
    ) -> "Findings":
        check_integer("k", k, low=1)
        if given := p is not None:
            notes = g.notes
            g, p, left_out = grouped_part(g, p)
            if left_out:
                g = replace(g, notes=(*notes, f"Left out {counted(left_out, 'node')} with no group."))
        truth = None if truth is None else as_partition_or_cover(truth, g)
        entrants = named_entrants(g, detectors)
        runs = (5 if g.n_edges <= _LARGE else 2) if runs is None else runs
        comparison = compare_detectors(g, {GIVEN: p, **entrants} if given else entrants, runs, truth, seed)
        ran = [name for name in comparison.partitions if not isinstance(entrants.get(name, p), Partition)]
        spanners = cd_sha(g, p)
        if not given:
            p = broker_partition(g, seed=seed)
        # Groups that are known are no less true where a detector finds others.
        are_known = p.provenance.get("method", "given") == "given"
        others = [] if are_known else [q for name in ran for q in comparison.all_partitions[name]]
        others = [q for q in others if isinstance(q, Partition)]
        everyone = brokers(g, p, seed=seed)
        groups = p if are_known else truth
        return cls(
            g,
            p,
            given,
            comparison,
            global_metrics(g, p),
            _largest_first(community_table(g, p, describe=describe)),
            everyone,
            _with_agreement(g, everyone.query("bridge > 0").head(k), others, k),
            spanners,
            KnownGroups.of(g, groups, seed) if isinstance(groups, Partition) else None,
            describe,
            k,
            runs,
            len(others),
            seed,
        )

    @property
    def isolates(self) -> int:
        """The communities that are one node with no tie."""
        return self.p.n_communities - len(self.communities)

    @property
    def n_brokers(self) -> int:
        return int((self.everyone["bridge"] > 0).sum())

    @property
    def sample(self) -> int | None:
        """The sources of betweenness, unless it is exact."""
        return self.everyone.attrs.get("path_count_sources")

    @property
    def notes(self) -> list[str]:
        """How the graph was read, without the advice that only the caller could follow."""
        return [Note(note).fact for note in self.g.notes]


def _largest_first(communities: pd.DataFrame) -> pd.DataFrame:
    tied = (communities["size"] > 1) | (communities["cut_links"] > 0)
    return communities[tied].sort_values("size", ascending=False, kind="stable")


def _with_agreement(g: Graph, top: pd.DataFrame, runs: list[Partition], k: int) -> pd.DataFrame:
    if not runs or not len(top):
        return top
    partitions = {at: run_for_ranking(g, "bridge", p) for at, p in enumerate(runs)}
    shares = broker_stability(g, k, detectors=partitions)["stability"]
    return top.assign(in_top=(shares.reindex(top.index, fill_value=0) * len(runs)).round())
