"""Detectors and fixed partitions, side by side."""

from collections.abc import Hashable
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from toolkit._util.progress import log, with_progress
from toolkit._util.summaries import Summarized, Summary
from toolkit._util.wording import counted
from toolkit.compare.agreement import MEASURES, agreement_row
from toolkit.compare.runs import (
    FOLDED,
    Entrants,
    Run,
    known_truth,
    named_entrants,
    schedule,
    scored_run,
    scores_of,
    sum_up,
)
from toolkit.convert.graphs import as_graph
from toolkit.core.labels import label_index
from toolkit.core.partition import Partition
from toolkit.detectors.membership import detected_partition
from toolkit.errors import InputError
from toolkit.protocol import GraphLike, PartitionLike

HEADLINE = ("n_communities", "modularity", "disconnected", "stability", "truth_ami", "seconds")
"""The columns of `summary` that a short view shows."""


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Summarized):
    """What `compare_detectors` found.

    Attributes:
        runs: A row per run: `detector`, `seed`, every global metric, the number of `disconnected`
            communities, `seconds`, `truth_nmi` and its kin if there is a truth, and any `error`.
        summary: Indexed by detector: the means of its runs; `stability`, the mean AMI between them; the
            number of `runs` that worked; a `note` if it ignored direction; and the first `error`.
        partitions: Each detector's most typical run, the one with the highest mean AMI to its others.
        agreement: A row per pair of `partitions`, then for each with "truth": `first`, `second`, `nmi`,
            `ami`, `ari`, `vi`, and the number of `nodes` compared.
        truth: The truth, on the nodes that it covers.
        all_partitions: For each detector, those of every run that worked.
    """

    runs: pd.DataFrame
    summary: pd.DataFrame
    partitions: dict[Hashable, Partition]
    agreement: pd.DataFrame
    truth: Partition | None
    all_partitions: dict[Hashable, list[Partition]]

    @property
    def notes(self) -> list[str]:
        """A line for each detector that failed or ignored direction, and for a partial truth."""
        lines = [f"{name} {note}." for name, note in self.summary["note"].dropna().items()]
        lines += [f"{name} failed: {error}" for name, error in self.summary["error"].dropna().items()]
        n = max((len(p.nodes) for p in self.partitions.values()), default=0)
        if self.truth is not None and (covered := len(self.truth.nodes)) < n:
            lines.append(f"Agreement with the truth is on the {covered:,} of {n:,} nodes that it covers.")
        return lines

    def _summary(self) -> Summary:
        title = f"Comparison: {counted(len(self.summary), 'detector')}, {counted(len(self.runs), 'run')}"
        return Summary(title, {}, self.summary.filter(HEADLINE).rename_axis(None), self.notes)


def compare_detectors(
    g: GraphLike,
    detectors: Entrants = ("leiden", "clpa"),
    runs: int = 5,
    truth: PartitionLike = None,
    seed: int = 0,
) -> Comparison:
    """Run detectors several times each, score every run, and measure how far they agree.

    A detector that fails is reported in its `error` column, and the others go on.

    Args:
        g: The graph. Every partition is scored on it as it is, with its direction and weights.
        detectors: A list, or a dict by name, of: names in `detector_table()`, callables
            `(graph, *, seed) -> partition`, and fixed partitions.
        runs: For each detector. A deterministic one runs once.
        truth: A known partition, which may cover only some nodes.
        seed: The runs have seed, seed + 1 and so on.

    Examples:
        >>> import toolkit as tk
        >>> two_triangles = {0: [1, 2], 1: [2], 2: [3], 3: [4, 5], 4: [5]}
        >>> c = tk.compare_detectors(two_triangles, {"leiden": "leiden", "pairs": [0, 0, 1, 1, 2, 2]})
        >>> c.summary["modularity"].round(3).to_dict()
        {'leiden': 0.357, 'pairs': 0.082}
    """
    g = as_graph(g)
    entrants, truth = named_entrants(g, detectors), known_truth(g, truth)
    if truth is not None and "truth" in entrants:
        raise InputError("the name 'truth' is taken by the truth; pass detectors as a dict with another name")
    plan = schedule(entrants, runs, seed)

    done: dict[Hashable, list[Run]] = {name: [] for name in entrants}
    errors: dict[Hashable, str] = {}
    rows: list[dict[str, Any]] = []
    for name, run_seed in with_progress(plan, "Detector runs"):
        try:
            done[name].append(run := scored_run(g, entrants[name], run_seed, truth))
            rows.append(run.scores)
        except Exception as error:  # a user's callable may raise anything
            message = " ".join(f"{type(error).__name__}: {error}".split())
            rows.append({"error": message})
            if name not in errors:
                errors[name] = message
                log.warning("%s failed: %s", name, message)

    typical = {name: sum_up(entrants[name], done[name]) for name in entrants if done[name]}
    partitions = {name: run.partition for name, run in typical.items()}
    worked = next((row for row in rows if "error" not in row), None)
    columns = list(worked or scores_of(g, detected_partition(g, np.zeros(g.n_nodes)), np.nan, truth))

    by_run = _table(rows, columns, texts=["error"])
    by_run.insert(0, "detector", label_index(name for name, _ in plan))
    by_run.insert(1, "seed", pd.Series([run_seed for _, run_seed in plan], dtype="Int64"))
    notes = {name: FOLDED for name, p in partitions.items() if p.provenance.get("direction") == "folded"}
    means = [
        (typical[name].scores if name in typical else {"runs": 0})
        | {"note": notes.get(name), "error": errors.get(name)}
        for name in entrants
    ]
    summary = _table(means, [*columns, "stability", "runs"], texts=["note", "error"])
    summary.index = label_index(entrants, "detector")
    every = {name: [run.partition for run in done[name]] for name in typical}
    return Comparison(by_run, summary, partitions, _pairs(partitions, truth), truth, every)


def _table(rows: list[dict[str, Any]], numbers: list[str], texts: list[str]) -> pd.DataFrame:
    """A table whose columns have the same types whichever cells are missing."""
    columns: dict[str, Any] = {name: np.array([row.get(name, np.nan) for row in rows]) for name in numbers}
    return pd.DataFrame(columns | {name: pd.array([row.get(name) for row in rows], "str") for name in texts})


def _pairs(partitions: dict[Hashable, Partition], truth: Partition | None) -> pd.DataFrame:
    pairs = list(combinations(partitions.items(), 2))
    if truth is not None:
        pairs += [(item, ("truth", truth)) for item in partitions.items()]
    rows = [{"first": first, "second": second, **agreement_row(p, q)} for (first, p), (second, q) in pairs]
    return pd.DataFrame(rows, columns=["first", "second", *MEASURES, "nodes"])
