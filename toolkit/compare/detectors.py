"""Detectors and fixed partitions, side by side."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, combinations
from typing import Any

import numpy as np
import pandas as pd

from toolkit._util.progress import log
from toolkit._util.summaries import Summarized, Summary
from toolkit._util.threads import in_parallel
from toolkit._util.wording import counted
from toolkit.compare.runs import (
    AGREEMENT_STEPS,
    FOLDED,
    Communities,
    Entrants,
    Run,
    agreement_on,
    known_truth,
    measures_for,
    named_entrants,
    schedule,
    scored_run,
    sum_up,
    truth_measures,
    with_truth,
)
from toolkit.convert.graphs import ensure_graph
from toolkit.core.graph import Graph
from toolkit.core.labels import label_index
from toolkit.detectors.side_by_side import side_by_side
from toolkit.errors import InputError
from toolkit.metrics.formulas import METRICS
from toolkit.protocol import GraphLike, PartitionLike

HEADLINE = (
    "n_communities",
    "modularity",
    "modularity_std",
    "disconnected",
    "stability",
    "truth_ami",
    "truth_onmi",
    "seconds",
)
"""The columns of `summary` that a short view shows."""


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Summarized):
    """What `compare_detectors` found.

    Attributes:
        runs: A row per run: `detector`, `seed`, every global metric, the number of `disconnected`
            communities, `seconds`, `truth_nmi` and its kin if there is a truth, and any `error`.
        summary: Indexed by detector: the means of its runs; `stability`, the mean AMI between them; the
            number of `runs` that worked; a `note` if it ignored direction; the first `error`; and each
            score's standard deviation over the runs, as in `modularity_std`.
        partitions: Each detector's most typical run, the one with the highest mean AMI to its others.
        agreement: A row per pair of `partitions`, then for each with "truth": `first`, `second`, `nmi`,
            `ami`, `ari`, `vi`, and the number of `nodes` compared. A cover adds `onmi`, `omega` and `f1`.
        truth: The truth, on the nodes that it covers.
        all_partitions: For each detector, those of every run that worked.
    """

    runs: pd.DataFrame
    summary: pd.DataFrame
    partitions: dict[Hashable, Any]
    agreement: pd.DataFrame
    truth: Communities | None
    all_partitions: dict[Hashable, list[Any]]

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
            `(graph, *, seed) -> partition`, cdlib's algorithms, and fixed partitions. Covers may stand in for
            partitions, and have no global metrics.
        runs: For each detector. A deterministic one runs once.
        truth: A known partition or `Cover`, which may hold only some nodes.
        seed: The runs have seed, seed + 1 and so on.

    Examples:
        >>> import toolkit as tk
        >>> two_triangles = {0: [1, 2], 1: [2], 2: [3], 3: [4, 5], 4: [5]}
        >>> c = tk.compare_detectors(two_triangles, {"leiden": "leiden", "pairs": [0, 0, 1, 1, 2, 2]})
        >>> c.summary["modularity"].round(3).to_dict()
        {'leiden': 0.357, 'pairs': 0.082}
    """
    g = ensure_graph(g)
    entrants, truth = named_entrants(g, detectors, covers=True), known_truth(g, truth)
    if truth is not None and "truth" in entrants:
        raise InputError("the name 'truth' is taken by the truth", "give the detector another")
    plan = schedule(entrants, runs, seed)
    outcomes = attempted_runs(g, entrants, plan, "Detector runs")
    scored = iter(with_truth([x for x in outcomes if isinstance(x, Run)], truth))

    done: dict[Hashable, list[Run]] = {}
    errors: dict[Hashable, str] = {}
    rows: list[dict[str, Any]] = []
    for (name, _), outcome in zip(plan, outcomes, strict=True):
        if isinstance(outcome, str):
            errors.setdefault(name, outcome)
            rows.append({"error": outcome})
        else:
            done.setdefault(name, []).append(run := next(scored))
            rows.append(run.scores)
    for name, message in errors.items():
        log.warning("%s failed: %s", name, message)

    summed = in_parallel(
        lambda name: sum_up(entrants[name], done[name]), list(done), AGREEMENT_STEPS * g.n_nodes
    )
    typical = dict(zip(done, summed, strict=True))
    partitions = {name: run.communities for name, run in typical.items()}
    every = {name: [run.communities for run in done[name]] for name in done}
    columns = [*METRICS, "disconnected", "seconds"]
    if truth is not None:
        columns += [f"truth_{name}" for name in truth_measures(chain(*every.values()), truth)]

    by_run = score_table(rows, columns, texts=["error"])
    by_run.insert(0, "detector", label_index(name for name, _ in plan))
    by_run.insert(1, "seed", pd.Series([run_seed for _, run_seed in plan], dtype="Int64"))
    notes = {name: FOLDED for name, p in partitions.items() if p.provenance.get("direction") == "folded"}
    means = [
        (typical[name].scores if name in typical else {"runs": 0})
        | {"note": notes.get(name), "error": errors.get(name)}
        for name in entrants
    ]
    summary = score_table(means, [*columns, "stability", "runs"], texts=["note", "error"])
    summary = summary.join(
        score_table(means, [f"{name}_std" for name in columns if name != "seconds"], texts=[])
    )
    summary.index = label_index(entrants, "detector")
    return Comparison(by_run, summary, partitions, _pairs(partitions, truth), truth, every)


def attempted_runs(
    g: Graph, entrants: Mapping[Hashable, Any], plan: Sequence[tuple[Hashable, int | None]], label: str = ""
) -> list[Run | str]:
    """Each run of a `schedule`, or the text of its failure."""

    def attempt(job: tuple[Hashable, int | None]) -> Run | str:
        try:
            return scored_run(g, entrants[job[0]], job[1])
        except Exception as error:  # a user's callable may raise anything
            return " ".join(f"{type(error).__name__}: {error}".split())

    return side_by_side(attempt, plan, g, lambda job: entrants[job[0]], label)


def score_table(rows: Sequence[Mapping[str, Any]], numbers: list[str], texts: list[str]) -> pd.DataFrame:
    """A table whose columns have the same types whichever cells are missing."""
    columns: dict[str, Any] = {name: np.array([row.get(name, np.nan) for row in rows]) for name in numbers}
    text = pd.Series([""]).dtype  # object before pandas 3
    return pd.DataFrame(
        columns | {name: pd.Series([row.get(name) for row in rows], dtype=text) for name in texts}
    )


def _pairs(partitions: Mapping[Hashable, Communities], truth: Communities | None) -> pd.DataFrame:
    pairs = list(combinations(partitions.items(), 2))
    if truth is not None:
        pairs += [(item, ("truth", truth)) for item in partitions.items()]
    measures = measures_for([*partitions.values(), truth])
    rows = [{"first": a, "second": b, **agreement_on(measures, p, q)} for (a, p), (b, q) in pairs]
    return pd.DataFrame(rows, columns=["first", "second", *measures, "nodes"])
