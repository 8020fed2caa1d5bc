"""One detector over a range of resolutions."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Any

import numpy as np
import pandas as pd

from toolkit._util.checks import check_integer, check_seed
from toolkit._util.summaries import Summarized, Summary
from toolkit._util.threads import in_parallel
from toolkit._util.wording import counted
from toolkit.compare.runs import (
    AGREEMENT_STEPS,
    Run,
    agreement_on,
    folding_notes,
    known_truth,
    rising_values,
    scored_run,
    sum_up,
    with_truth,
)
from toolkit.convert.graphs import ensure_graph
from toolkit.detectors.catalogue import DetectorLike, name_of, seeds_for
from toolkit.detectors.side_by_side import side_by_side
from toolkit.errors import InputTypeError
from toolkit.protocol import GraphLike, PartitionLike

RESOLUTIONS = (0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 1.0, 1.5, 2.0, 3.0, 5.0, 7.0, 10.0)


@dataclass(frozen=True, eq=False, repr=False)
class ResolutionSweep(Summarized):
    """What `resolution_sweep` found.

    Attributes:
        table: Indexed by rising resolution: its runs' means, deviations and `stability`, as in
            `Comparison.summary`. `modularity` is at resolution 1 in every row, and `quality` at the
            row's own. `ami_previous` compares the row's partition with the one above.
        partitions: The most typical run at each resolution.
        detector: The detector's name.
    """

    table: pd.DataFrame
    partitions: dict[float, Any]
    detector: str

    def _summary(self) -> Summary:
        title = f"Resolution sweep: {self.detector} at {counted(len(self.table), 'resolution')}"
        columns = ["n_communities", "modularity", "stability", "ami_previous", "truth_ami", "truth_onmi"]
        return Summary(title, {}, self.table.filter(columns), folding_notes(self.partitions.values()))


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
        truth: A known partition or `Cover`, which may hold only some nodes.
        seed: The runs have seed, seed + 1 and so on.
        **options: Passed on to the detector.

    Examples:
        >>> import toolkit as tk
        >>> two_triangles = {0: [1, 2], 1: [2], 2: [3], 3: [4, 5], 4: [5]}
        >>> tk.resolution_sweep(two_triangles, [0.1, 1, 10]).table["n_communities"].to_dict()
        {0.1: 1.0, 1.0: 2.0, 10.0: 6.0}
    """
    rising = rising_values("resolutions", "a resolution", RESOLUTIONS if resolutions is None else resolutions)
    if "resolution" in options:
        raise InputTypeError("the sweep sets the resolution", "pass a list as `{resolutions}`")
    check_integer("runs", runs, low=1)
    check_seed(seed)
    seeds = seeds_for(detector, runs, seed)
    g = ensure_graph(g)
    truth = known_truth(g, truth)

    def run(job: tuple[float, int]) -> Run:
        return scored_run(g, detector, job[1], resolution=job[0], **options)

    plan = list(product(rising, seeds))
    done = with_truth(side_by_side(run, plan, g, lambda _: detector, "Resolutions", options), truth)
    steps = AGREEMENT_STEPS * g.n_nodes
    typical = in_parallel(
        lambda first: sum_up(detector, done[first : first + len(seeds)]),
        range(0, len(done), len(seeds)),
        steps,
    )
    partitions = [run.communities for run in typical]
    table = pd.DataFrame([run.scores for run in typical], pd.Index(rising, name="resolution"))
    changes = in_parallel(lambda pair: agreement_on(["ami"], *pair)["ami"], list(pairwise(partitions)), steps)
    table["ami_previous"] = [np.nan, *changes]
    return ResolutionSweep(table, dict(zip(rising, partitions, strict=True)), name_of(detector))
