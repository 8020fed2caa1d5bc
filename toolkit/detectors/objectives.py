"""What the native engine maximises: the weight inside communities, less Σ out(c)·in(c) for some masses."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from toolkit import _kernels
from toolkit._util.arrays import Floats, Ints, totals
from toolkit.core.links import Links

Masses: TypeAlias = tuple[Floats, Floats]
"""Each node's out and in."""


class Objective(NamedTuple):
    """An objective's masses at a resolution, and the value that is reported for a membership."""

    masses: Callable[[Links, float], Masses]
    quality: Callable[[Links, Ints, float], float]


def modularity_masses(links: Links, resolution: float = 1.0) -> Masses:
    """The masses under which the score is modularity times the total weight, directed or not."""
    if links.directed or links.weights is not None or len(links.loopless) < len(links):
        leaving, entering = links.degrees
    else:  # the search needs the rows anyway, and their lengths spare it a count
        leaving = entering = np.diff(links.loopless.adjacency.indptr).astype(np.float64)
    return leaving / (links.total or 1) * (resolution if links.directed else resolution / 4), entering


def _modularity(links: Links, membership: Ints, resolution: float) -> float:
    return score(links, membership, modularity_masses(links, resolution)) / (links.total or np.nan)


def _cpm_masses(links: Links, resolution: float) -> Masses:
    """The constant Potts model (Traag, Van Dooren and Nesterov 2011): each pair inside costs `resolution`."""
    return np.full(links.n, resolution if links.directed else resolution / 2), np.ones(links.n)


def _cpm(links: Links, membership: Ints, resolution: float) -> float:
    """On leidenalg's scale: ordered pairs, among them a node with itself if the graph has any loop."""
    arcs_per_link = 1 if links.directed else 2
    self_pairs = arcs_per_link * links.n if len(links.loopless) < len(links) else 0
    value = score(links, membership, _cpm_masses(links, resolution))
    return arcs_per_link * value + resolution * (links.n - self_pairs)


def score(links: Links, membership: Ints, masses: Masses) -> float:
    """The weight inside communities, less Σ out(c)·in(c)."""
    inside = np.empty(len(links), bool)
    _kernels.leiden.links_inside(links.sources, links.targets, membership.astype(np.int32), inside)
    weight = np.count_nonzero(inside) if links.weights is None else (links.weights * inside).sum()
    out, into = (totals(membership, mass, 0) for mass in masses)
    return float(weight - (out * into).sum())


NATIVE_OBJECTIVES = {
    "modularity": Objective(modularity_masses, _modularity),
    "cpm": Objective(_cpm_masses, _cpm),
}
