"""The analysis behind a report, with every limit that keeps it quick."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from toolkit._util.checks import check_integer
from toolkit._util.wording import counted
from toolkit.compare.detectors import Comparison, compare_detectors
from toolkit.compare.runs import Entrants, named_entrants
from toolkit.convert.partitions import as_partition
from toolkit.core.graph import Graph
from toolkit.core.partition import Partition
from toolkit.detectors.leiden import leiden
from toolkit.detectors.unmerge import unmerge
from toolkit.errors import Note
from toolkit.holes.paths import path_count_seconds
from toolkit.holes.spanners import brokers, spanners
from toolkit.metrics.tables import community_table, global_metrics
from toolkit.protocol import PartitionLike
from toolkit.robustness.stability import broker_stability

_LARGE = 250_000  # links
_PATH_SECONDS = 3  # for betweenness, by an estimate that depends on the graph's size alone
_LEAST_SOURCES = 20


@dataclass(frozen=True, eq=False)
class Findings:
    """Everything that a report shows, and the settings that gave it."""

    g: Graph
    p: Partition
    detector: Any  # whose most typical run `p` is, or None
    given: bool  # whether the caller chose `p`
    unmerged: bool  # whether `bridge` is scored on a finer partition than `p`
    comparison: Comparison
    metrics: pd.Series
    communities: pd.DataFrame  # largest first, without the isolates that are a community each
    brokers: pd.DataFrame  # the top k of those that bridge at all; `in_top` counts the runs that agree
    spanners: pd.DataFrame  # CD-SHA's top k, under the given partition or else C-LPA's
    n_brokers: int
    n_spanners: int
    sample: int | None  # the sources of betweenness, unless it is exact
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
        k: int,
        seed: int,
    ) -> "Findings":
        check_integer("k", k, low=1)
        entrants = named_entrants(g, detectors)
        if given := p is not None:
            p = as_partition(p, g)
            entrants = {"this partition": p, **entrants}
        picked = spanners(g, p, "cd_sha")
        runs = (5 if g.n_edges <= _LARGE else 2) if runs is None else runs
        comparison = compare_detectors(g, entrants, runs, truth, seed)
        ran = [name for name in comparison.partitions if not isinstance(entrants[name], Partition)]
        partitions = [unmerge(g, q) for name in ran for q in comparison.all_partitions[name]]
        detector = None
        if not given:
            detector = "leiden" if "leiden" in ran else next(iter(ran), None)
            p = comparison.partitions[detector] if ran else leiden(g, seed=seed)
        affordable = max(_LEAST_SOURCES, int(_PATH_SECONDS / (path_count_seconds(g.links, 1) or 1)))
        sample = affordable if affordable <= g.n_nodes / 2 else None
        everyone = brokers(g, p, sample=sample or "all", seed=seed)
        if unmerged := not given and (finer := unmerge(g, p)) is not p:
            scores = spanners(g, finer, "bridge")["score"]
            everyone = everyone.reindex(scores.index).assign(bridge=scores)
        bridging = everyone[everyone["bridge"] > 0]
        top = bridging.head(k)
        if partitions and len(top):
            shares = broker_stability(g, k, detectors=dict(enumerate(partitions)))["stability"]
            top = top.assign(in_top=(shares.reindex(top.index, fill_value=0) * len(partitions)).round())
        communities = community_table(g, p).sort_values("size", ascending=False, kind="stable")
        return cls(
            g,
            p,
            detector,
            given,
            unmerged,
            comparison,
            global_metrics(g, p),
            communities[(communities["size"] > 1) | (communities["cut_links"] > 0)],
            top,
            picked.head(k),
            len(bridging),
            len(picked),
            sample,
            k,
            runs,
            len(partitions),
            seed,
        )

    @property
    def isolates(self) -> int:
        """The communities that are one node with no tie."""
        return self.p.n_communities - len(self.communities)

    @property
    def notes(self) -> list[str]:
        """How the graph was read, without the advice that only the caller could follow."""
        return [Note(note).fact for note in self.g.notes]

    @property
    def headline(self) -> dict[str, str]:
        """The figures at the top of the page."""
        modularity = self.metrics["modularity"]
        return {
            "nodes": f"{self.g.n_nodes:,}",
            "links": f"{self.g.n_edges:,}",
            "communities": f"{len(self.communities):,}",
            **({"isolates": f"{self.isolates:,}"} if self.isolates else {}),
            "modularity": "n/a" if np.isnan(modularity) else f"{modularity:.3f}",
        }

    @property
    def abstract(self) -> str:
        """The graph and the main results, in a few sentences."""
        g, counts = self.g, self.g.summary()
        kind = f"{'' if g.directed else 'un'}directed and {'' if g.weighted else 'un'}weighted"
        odd = {"self-loop": counts["self_loops"], "isolate": counts["isolates"]}
        if g.n_edges and odd["isolate"] == self.isolates:
            del odd["isolate"]  # they are counted with the communities
        extras = " and ".join(counted(count, noun) for noun, count in odd.items() if count)
        sentences = [f"The graph is {kind}{f', with {extras}' * bool(extras)}."]
        if g.n_edges:
            share = self.metrics["weak_ties"] / g.links.total
            what = "of the links’ weight runs" if g.weighted else "of the links run"
            parts = counted(len(self.communities), "community", "communities")
            parts += f" and {counted(self.isolates, 'isolate')}" * bool(self.isolates)
            whose = "" if self.detector is None else f", the most typical run of {self.detector},"
            sentences.append(
                f"The partition described here{whose} has {parts}, "
                f"and {share:.1%} {what} between communities."
            )
        if split := int((~self.communities["connected"]).sum()):
            sentences.append(f"{counted(split, 'community is', 'communities are')} not connected.")
        if len(self.brokers):
            top = self.brokers.head(3)
            names = list(map(str, top.index))
            for i, times in enumerate(top.get("in_top", [])):
                often = f"{times:.0f} of {counted(self.all_runs, 'run')}"
                names[i] += f" ({often})" if i else f" (in the top {self.k} in {often})"
            sentences.append(f"The highest bridge scores go to: {', '.join(names)}.")
        return " ".join(sentences)
