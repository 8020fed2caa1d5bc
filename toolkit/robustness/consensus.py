"""The partition that many runs agree on, and how sure each node's place in it is."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from toolkit import _kernels
from toolkit._util.arrays import Floats, Ints
from toolkit._util.progress import track
from toolkit._util.summaries import Summarized, Summary
from toolkit._util.wording import counted, some
from toolkit.compare.runs import Entrants, folding_notes, named_entrants, partition_of, schedule
from toolkit.convert.graphs import as_graph
from toolkit.core.partition import Partition
from toolkit.detectors.membership import detected_partition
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
    two nodes are together. It is a local optimum, at least as close to the runs as any one of them is.
    Every pair of nodes counts, yet memory grows only as nodes × runs.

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
    g = as_graph(g)
    entrants = named_entrants(g, detectors)
    plan = schedule(entrants, runs, seed)
    done: dict[object, list[Partition]] = {name: [] for name in entrants}
    for name, run_seed in track(plan, "Consensus runs"):
        done[name].append(partition_of(g, entrants[name], run_seed))
    # Numbered by first appearance in label order, so that neither names nor row order can break a tie.
    ballots = [
        codes
        for partitions in done.values()
        for codes in [_renumbered(g.numbered(p.codes)) for p in partitions] * (runs // len(partitions))
    ]
    median = _median(ballots) if g.n_nodes else ballots[0]
    p = detected_partition(g, median, method="consensus", detectors=tuple(entrants), runs=runs, seed=seed)
    overlaps = sum((_overlap(median, codes) for codes in ballots), np.zeros(g.n_nodes))
    confidence = g.table({"confidence": overlaps / len(ballots)})
    return Consensus(p, confidence["confidence"], tuple(folding_notes(ps[0] for ps in done.values())))


def _median(ballots: Sequence[Ints]) -> Ints:
    """From the most central ballot, move nodes and then whole communities until neither helps."""
    from scipy.sparse import csr_array

    atoms = ballots[0]  # sets of nodes that no ballot parts, which move as one
    for codes in ballots[1:]:
        atoms = _cells(atoms, codes)
    _, firsts, sizes = np.unique(atoms, return_index=True, return_counts=True)
    votes = np.column_stack([codes[firsts] for codes in ballots]).astype(np.int64)
    n, runs = votes.shape
    counts = votes.max(axis=0) + 1
    groups = votes + (counts.cumsum() - counts)  # the communities of all ballots, numbered in one series
    table = csr_array((sizes.repeat(runs), groups.ravel(), np.arange(n + 1) * runs))

    def gathered(labels: Ints) -> csr_array:
        """For each community, its nodes in each group."""
        return csr_array((np.ones(n, np.int64), (labels, np.arange(n)))) @ table

    def score(labels: Ints) -> int:
        members = np.bincount(labels, sizes).astype(np.int64)
        together = (gathered(labels).data ** 2).sum()
        return int(2 * together - runs * (members**2).sum())

    def improved(rows: csr_array, labels: Ints) -> Ints:
        moved, members = labels.astype(np.int64), rows.sum(axis=1) // runs
        indptr, indices = rows.indptr.astype(np.int64), rows.indices.astype(np.int64)
        _kernels.consensus.follow_majority(indptr, indices, rows.data, members, moved, runs, rows.shape[1])
        return _renumbered(moved)

    labels = max(votes.T, key=score)
    while True:
        moved = improved(table, labels)
        communities = gathered(moved)
        moved = improved(communities, np.arange(communities.shape[0]))[moved]
        if np.array_equal(moved, labels):
            return moved[atoms]
        labels = moved


def _overlap(first: Ints, second: Ints) -> Floats:
    """For each node, the Jaccard overlap of its companions in two partitions; 1 if it is alone in both."""
    a, b, both = (np.bincount(codes)[codes] - 1 for codes in (first, second, _cells(first, second)))
    either = a + b - both
    overlap: Floats = np.divide(both, either, out=np.ones(len(first)), where=either > 0)
    return overlap


def _cells(first: Ints, second: Ints) -> Ints:
    """Number the sets of nodes that both partitions keep together."""
    return _renumbered(first.astype(np.int64) * len(first) + second)


def _renumbered(codes: Ints) -> Ints:
    return pd.factorize(codes)[0].astype(np.int32)
