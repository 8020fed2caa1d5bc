"""One detector over a range of resolutions."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Any

import numpy as np
import pandas as pd

from toolkit._util.checks import check_integer, check_number, check_seed
from toolkit._util.progress import with_progress
from toolkit._util.summaries import Summarized, Summary
from toolkit._util.wording import counted
from toolkit.compare.agreement import agreement_row
from toolkit.compare.runs import Run, folding_notes, known_truth, scored_run, sum_up
from toolkit.convert.graphs import as_graph
from toolkit.core.partition import Partition
from toolkit.detectors.catalogue import DetectorLike, name_of, seeds_for
from toolkit.errors import InputError, InputTypeError
from toolkit.metrics import modularity
from toolkit.protocol import GraphLike, PartitionLike

RESOLUTIONS = (0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 1.0, 1.5, 2.0, 3.0, 5.0, 7.0, 10.0)


@dataclass(frozen=True, eq=False, repr=False)
class ResolutionSweep(Summarized):
    """What `resolution_sweep` found.

    Attributes:
        table: Indexed by rising resolution: the means of its runs and their `stability`, as in
            `Comparison.summary`. `modularity` is at resolution 1 in every row, and `quality` at the
            row's own. `ami_previous` compares the row's partition with the one above.
        partitions: The most typical run at each resolution.
        detector: The detector's name.
    """

    table: pd.DataFrame
    partitions: dict[float, Partition]
    detector: str

    def _summary(self) -> Summary:
        title = f"Resolution sweep: {self.detector} at {counted(len(self.table), 'resolution')}"
        shown = self.table.filter(["n_communities", "modularity", "stability", "ami_previous", "truth_ami"])
        return Summary(title, {}, shown, folding_notes(self.partitions.values()))


def resolution_sweep(
    g: GraphLike,
    resolutions: Iterable[float] | None = None,
    detector: DetectorLike = "leiden",
    runs: int = 3,
    truth: PartitionLike = None,
    seed: int = 0,
    **options: Any,
) -> ResolutionSweep:
    """Find communities at each resolution. A range over which they stay the same marks a scale of the graph.

    Args:
        g: The graph.
        resolutions: By default 13, from 0.1 to 10.
        detector: "leiden", "louvain", or a callable that also takes `resolution=`.
        runs: At each resolution.
        truth: A known partition, which may cover only some nodes.
        seed: The runs have seed, seed + 1 and so on.
        **options: Passed on to the detector.

    Examples:
        >>> import toolkit as tk
        >>> two_triangles = {0: [1, 2], 1: [2], 2: [3], 3: [4, 5], 4: [5]}
        >>> tk.resolution_sweep(two_triangles, [0.1, 1, 10]).table["n_communities"].to_dict()
        {0.1: 1.0, 1.0: 2.0, 10.0: 6.0}
    """
    rising = _rising(RESOLUTIONS if resolutions is None else resolutions)
    if "resolution" in options:
        raise InputTypeError("the sweep sets the resolution; pass a list as `resolutions`")
    check_integer("runs", runs, low=1)
    check_seed(seed)
    plan = list(product(rising, seeds_for(detector, runs, seed)))
    g = as_graph(g)
    truth = known_truth(g, truth)

    done: dict[float, list[Run]] = {resolution: [] for resolution in rising}
    for resolution, run_seed in with_progress(plan, "Resolutions"):
        p, scores = scored_run(g, detector, run_seed, truth, resolution=resolution, **options)
        done[resolution].append(Run(p, scores | {"quality": modularity(g, p, resolution)}))
    typical = [sum_up(detector, done[resolution]) for resolution in rising]
    partitions = [run.partition for run in typical]
    table = pd.DataFrame([run.scores for run in typical], pd.Index(rising, name="resolution"))
    table["ami_previous"] = [np.nan, *(agreement_row(p, q)["ami"] for p, q in pairwise(partitions))]
    return ResolutionSweep(table, dict(zip(rising, partitions, strict=True)), name_of(detector))


def _rising(resolutions: Iterable[float]) -> list[float]:
    if isinstance(resolutions, str) or not isinstance(resolutions, Iterable):
        raise InputTypeError(f"resolutions must be a list of numbers, not {resolutions!r}")
    if not (values := list(resolutions)):
        raise InputError("resolutions is empty; give at least one, or None for the default range")
    for value in values:
        check_number("a resolution", value)
    return sorted(set(map(float, values)))
