"""Whether a graph's modularity is higher than its degrees alone would give."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from toolkit import _kernels
from toolkit._util.arrays import TOLERANCE, Floats, frozen, ratio
from toolkit._util.checks import check_integer, check_seed
from toolkit._util.summaries import Summarized, Summary
from toolkit._util.threads import stop_if_abandoned
from toolkit._util.wording import counted, some
from toolkit.compare.runs import fixed_name, folding_notes, is_detector
from toolkit.convert.graphs import ensure_graph
from toolkit.core.links import Links
from toolkit.core.partition import Partition
from toolkit.detectors.catalogue import DetectorLike, detect, name_of
from toolkit.detectors.side_by_side import side_by_side
from toolkit.errors import InputTypeError
from toolkit.metrics import modularity
from toolkit.protocol import GraphLike, PartitionLike
from toolkit.structure.grouped import grouped_part

_FIXED = "The partition stayed fixed, which is a fair test only if it was not found from these links."


@dataclass(frozen=True, eq=False, repr=False)
class ModularityTest(Summarized):
    """What `modularity_test` found.

    Attributes:
        observed: The modularity of the detector's partition of the graph.
        null: The modularity of its partition of each rewired graph.
        partition: Its partition of the graph.
        detector: Its name.
        fixed: Whether a given partition was scored on every graph, in place of a detector's.
        left_out: The nodes that a given partition has no community for.
    """

    observed: float
    null: Floats
    partition: Partition
    detector: str
    fixed: bool = False
    left_out: int = 0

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
        floor = (
            ", the least that this many rewirings can give"
            if self.p_value == 1 / (1 + len(self.null))
            else ""
        )
        facts = {
            "observed": f"{self.observed:.3f}",
            "rewired": f"{self.null.mean():.3f} ± {self.null.std(ddof=1):.3f}",
            "z-score": f"{self.z_score:.1f}",
            "p-value": f"{self.p_value:.3g}{floor}",
        }
        title = f"Modularity test: {self.detector} against {counted(len(self.null), 'rewiring')}"
        notes = [_FIXED] if self.fixed else folding_notes([self.partition])
        if self.left_out:
            notes.append(f"Left out {counted(self.left_out, 'node')} with no community.")
        return Summary(title, facts, notes=notes)


def modularity_test(
    g: GraphLike,
    detector: DetectorLike | PartitionLike = "leiden",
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
            Or known groups, as a partition or an attribute's name, which are scored on each as they are.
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
    check_seed(seed)
    g = ensure_graph(g)
    fixed, left_out = not is_detector(g, detector), 0
    if not fixed:
        p = detect(g, detector, seed=seed, **options)
    elif options:
        raise InputTypeError(f"a fixed partition takes no options, such as {some(options)}")
    else:
        g, p, left_out = grouped_part(g, detector)

    def by_chance(i: int) -> float:
        rng = np.random.default_rng([seed, i])
        other = replace(g, links=rewired(g.links, rng, swaps_per_link), notes=())
        return modularity(
            other, p if fixed else detect(other, detector, seed=int(rng.integers(2**32)), **options)
        )

    null = side_by_side(
        by_chance, range(rewirings), g, lambda _: p if fixed else detector, "Rewirings", options
    )
    name = fixed_name(p) if fixed else name_of(detector)
    return ModularityTest(modularity(g, p), frozen(np.array(null)), p, name, fixed, left_out)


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
