"""Whether a graph's modularity is higher than its degrees alone would give."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from toolkit import _kernels
from toolkit._util.arrays import TOLERANCE, Floats, frozen, ratio
from toolkit._util.checks import check_integer
from toolkit._util.progress import with_progress
from toolkit._util.summaries import Summarized, Summary
from toolkit._util.threads import stop_if_abandoned
from toolkit._util.wording import counted
from toolkit.compare.runs import folding_notes
from toolkit.convert.graphs import as_graph
from toolkit.core.links import Links
from toolkit.core.partition import Partition
from toolkit.detectors.catalogue import DetectorLike, detect, name_of
from toolkit.metrics import modularity
from toolkit.protocol import GraphLike


@dataclass(frozen=True, eq=False, repr=False)
class ModularityTest(Summarized):
    """What `modularity_test` found.

    Attributes:
        observed: The modularity of the detector's partition of the graph.
        null: The modularity of its partition of each rewired graph.
        partition: Its partition of the graph.
        detector: Its name.
    """

    observed: float
    null: Floats
    partition: Partition
    detector: str

    @property
    def z_score(self) -> float:
        """How many standard deviations of the null values the observed one lies above their mean."""
        gap, spread = self.observed - self.null.mean(), self.null.std(ddof=1)
        return float(ratio(*(0.0 if abs(x) <= TOLERANCE else x for x in (gap, spread))))

    @property
    def p_value(self) -> float:
        """(1 + the rewirings that score at least as high) / (1 + all rewirings). NaN with no links."""
        as_high = int((self.null >= self.observed - TOLERANCE).sum())
        return np.nan if np.isnan(self.observed) else (1 + as_high) / (1 + len(self.null))

    def _summary(self) -> Summary:
        at_floor = self.p_value == 1 / (1 + len(self.null))
        facts = {
            "observed": f"{self.observed:.3f}",
            "rewired": f"{self.null.mean():.3f} ± {self.null.std(ddof=1):.3f}",
            "z-score": f"{self.z_score:.1f}",
            "p-value": f"{self.p_value:.3g}" + (", the least that this many rewirings can give" * at_floor),
        }
        title = f"Modularity test: {self.detector} against {counted(len(self.null), 'rewiring')}"
        return Summary(title, facts, notes=folding_notes([self.partition]))


def modularity_test(
    g: GraphLike,
    detector: DetectorLike = "leiden",
    rewirings: int = 100,
    seed: int = 0,
    *,
    swaps_per_link: int = 10,
    **options: Any,
) -> ModularityTest:
    """Set a detector's modularity against what it finds in random graphs with the same degrees.

    Rewiring swaps the ends of pairs of links and never makes a repeat or a loop. Each node keeps its
    number of links (in and out, if directed) and its own loop. A weight travels with its link, so
    strengths change, except for out-strengths in a directed graph.

    Args:
        g: The graph.
        detector: A name in `detector_table()`, or a callable. It runs afresh on each rewired graph.
        rewirings: How many random graphs. The p-value cannot fall below 1 / (rewirings + 1).
        seed: For the detector and the rewirings.
        swaps_per_link: Swaps tried for each link, in making one random graph.
        **options: Passed on to the detector. The score is always modularity at resolution 1.

    Examples:
        >>> import toolkit as tk
        >>> two_cliques = {u: [v for v in range(12) if u < v and u // 6 == v // 6] for u in range(12)}
        >>> test = tk.modularity_test(two_cliques, rewirings=19)
        >>> test.observed, test.p_value
        (0.5, 0.05)
    """
    check_integer("rewirings", rewirings, low=2)
    check_integer("swaps_per_link", swaps_per_link, low=1)
    g = as_graph(g)
    p = detect(g, detector, seed=seed, **options)
    null = np.empty(rewirings)
    for i in with_progress(range(rewirings), "Rewirings"):
        rng = np.random.default_rng([seed, i])
        other = replace(g, links=rewired(g.links, rng, swaps_per_link), notes=())
        null[i] = modularity(other, detect(other, detector, seed=int(rng.integers(2**32)), **options))
    return ModularityTest(modularity(g, p), frozen(null), p, name_of(detector))


def rewired(links: Links, rng: np.random.Generator, swaps_per_link: int) -> Links:
    """Random links with the same degrees and loops."""
    free = links.sources != links.targets
    packed = links.sources.astype(np.uint64) << 32 | links.targets.astype(np.uint64)
    moving = packed[free]
    for seed in rng.integers(2**63, size=swaps_per_link if len(moving) > 1 else 0):
        stop_if_abandoned()
        _kernels.rewiring.swap_ends(moving, links.directed, seed)
    packed[free] = moving
    sources, targets = (packed >> 32).astype(np.int32), packed.astype(np.int32)
    return Links.merged(links.n, sources, targets, links.weights, links.directed)
