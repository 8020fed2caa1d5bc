"""The partition that many runs agree on, and how sure each node's place in it is."""

from collections import Counter
from dataclasses import dataclass

import pandas as pd

from toolkit._util.summaries import Summarized, Summary
from toolkit._util.wording import counted, some
from toolkit.compare.runs import Entrants, folding_notes, named_entrants, partition_of, schedule
from toolkit.convert.graphs import ensure_graph
from toolkit.core.partition import Partition
from toolkit.detectors.consensus import Ballots
from toolkit.detectors.membership import detected_partition
from toolkit.detectors.side_by_side import side_by_side
from toolkit.protocol import GraphLike


@dataclass(frozen=True, eq=False, repr=False)
class Consensus(Summarized):
    """What `consensus` found.

    Attributes:
        partition: The consensus.
        confidence: By node, from 0 to 1: the mean over the runs of the Jaccard overlap between its
            companions in the run and its companions in the consensus.
        notes: A line for each detector that ignored direction.
    """

    partition: Partition
    confidence: pd.Series
    notes: tuple[str, ...] = ()

    def to_frame(self) -> pd.DataFrame:
        """Each node's `community` and `confidence`."""
        return self.partition.to_series().to_frame().assign(confidence=self.confidence.to_numpy())

    def _summary(self) -> Summary:
        communities = counted(self.partition.n_communities, "community", "communities")
        doubtful = self.confidence[self.confidence < 0.5].sort_values(kind="stable")
        facts = {
            "detectors": ", ".join(map(str, self.partition.provenance["detectors"])),
            "mean confidence": f"{self.confidence.mean():.3f}",
            "below 0.5": some(doubtful.index) or "none",
        }
        title = f"Consensus: {counted(len(self.confidence), 'node')} in {communities}"
        return Summary(title, facts, notes=self.notes)


def consensus(g: GraphLike, detectors: Entrants = "leiden", runs: int = 20, seed: int = 0) -> Consensus:
    """Combine many runs into one partition, and say how firmly each node belongs where it is put.

    The consensus seeks the median partition: the one that least often disagrees with a run about whether
    two nodes are together. It is at least as close to the runs as any one of them is, and a local optimum
    unless the runs are large and disagree widely. Every pair of nodes counts, yet time and memory grow
    only in step with the nodes.

    Args:
        g: The graph.
        detectors: One, or several as `compare_detectors` takes them. Each has an equal say: a
            deterministic detector or a fixed partition counts `runs` times.
        runs: For each detector.
        seed: The runs have seed, seed + 1 and so on.

    Examples:
        >>> import toolkit as tk
        >>> c = tk.consensus({0: [1, 2], 1: [2], 2: [3], 3: [4, 5], 4: [5]})
        >>> c.partition.communities(), c.confidence.tolist()
        ([{0, 1, 2}, {3, 4, 5}], [1.0, 1.0, 1.0, 1.0, 1.0, 1.0])
    """
    g = ensure_graph(g)
    entrants = named_entrants(g, detectors)
    plan = schedule(entrants, runs, seed)
    partitions = side_by_side(
        lambda run: partition_of(g, entrants[run[0]], run[1]), plan, g, lambda run: entrants[run[0]], "Runs"
    )
    counts = Counter(name for name, _ in plan)
    memberships = []
    for (name, _), run in zip(plan, partitions, strict=True):
        memberships += [g.numbered(run.codes)] * (runs // counts[name])
    ballots = Ballots(memberships)
    median = ballots.median()
    p = detected_partition(g, median, method="consensus", detectors=tuple(entrants), runs=runs, seed=seed)
    confidence = g.table({"confidence": ballots.confidence(median)})["confidence"]
    return Consensus(p, confidence, tuple(folding_notes(partitions)))
