"""Each node's ties per community, and the measures that follow from them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from toolkit import _kernels
from toolkit._util.arrays import TOLERANCE, Floats, Ints, ratio, totals
from toolkit._util.caching import memo
from toolkit.core.links import Links
from toolkit.holes import bridge as formulas
from toolkit.structure.mixing import Mixing

# Guimerà and Amaral (2005): each role, and the participation up to which it applies.
NON_HUB_ROLES = {"ultra-peripheral": 0.05, "peripheral": 0.62, "connector": 0.80, "kinless": 1.0}
HUB_ROLES = {"provincial hub": 0.30, "connector hub": 0.75, "kinless hub": 1.0}
HUB_Z = 2.5
_LEAST_LEFT = 0.25


@dataclass(frozen=True, eq=False)
class Ties:
    """On the undirected view, node v has `amounts[i]` ties into `communities[i]`, for i from `bounds[v]`
    up to `bounds[v + 1]`. Its own community comes first, even if it has no tie there.
    """

    view: Links
    codes: Ints
    k: int
    bounds: Ints
    communities: Ints
    amounts: Floats

    @classmethod
    def of(cls, links: Links, codes: Ints, k: int) -> "Ties":
        view, codes = links.undirected, np.array(codes, np.int32)
        return cls(view, codes, k, *_kernels.pairs.ties_by_community(*view.adjacency, codes, k))

    @property
    def touched(self) -> Ints:
        """How many communities each node is in or has a tie into."""
        return np.diff(self.bounds)

    @property
    def inside(self) -> Floats:
        return self.amounts[self.bounds[:-1]]

    @property
    @memo
    def degree(self) -> Floats:
        return self.per_node(self.amounts)

    @property
    @memo
    def volume(self) -> Floats:
        """By community."""
        return totals(self.codes, self.degree, self.k)

    @property
    @memo
    def shares(self) -> Floats:
        """Each entry's part of its node's degree."""
        return ratio(self.amounts, self.per_entry(self.degree))

    @property
    def counts(self) -> Floats:
        """`amounts` without the weights."""
        if self.view.weights is None:
            return self.amounts
        indptr, indices, _ = self.view.adjacency
        return _kernels.pairs.ties_by_community(indptr, indices, None, self.codes, self.k)[2]

    def per_node(self, values: Floats, reduce: np.ufunc = np.add) -> Floats:
        """Reduce a value per entry to one per node."""
        result: Floats = reduce.reduceat(values, self.bounds[:-1])
        return result

    def per_entry(self, values: Floats) -> Floats:
        """Repeat each node's value for its entries."""
        return values.repeat(self.touched)


@memo
def participation(ties: Ties) -> Floats:
    return formulas.participation(ties.per_node(ties.shares**2))


def bridge(ties: Ties) -> Floats:
    """0 for a node whose ties all go into one community, and for an isolate."""
    if not len(ties.view):
        return np.zeros(ties.view.n)
    total, shares, counts = ties.degree.sum(), ties.shares, ties.counts
    lone = counts == 1
    lone[ties.bounds[:-1]] = False  # the node's own community
    stray_rate = float(ties.amounts[lone].sum() / total)
    degree = ties.degree / total * (2 * len(ties.view))
    volume_shares = (ties.volume / total)[ties.communities]
    firm = formulas.firm_ties(shares, counts, ties.per_entry(degree), volume_shares, stray_rate)
    squared_shares, firm_sum, squared_firm = map(ties.per_node, (shares**2, firm, firm * firm))
    largest = ties.per_node(shares, np.maximum)
    scores = formulas.bridge_score(degree, largest, squared_shares, firm_sum, squared_firm, stray_rate)
    return np.where(ties.degree > 0, scores, 0)


def within_degree_z(ties: Ties) -> Floats:
    """NaN in a community whose members all have the same inside degree."""
    sizes = totals(ties.codes, None, ties.k)
    mean = (totals(ties.codes, ties.inside, ties.k) / sizes)[ties.codes]
    excess = np.nan_to_num(ratio(ties.inside - mean, mean))  # relative, so that squares cannot overflow
    spread = np.sqrt(totals(ties.codes, excess**2, ties.k) / sizes)
    return ratio(excess, np.where(spread > TOLERANCE, spread, np.nan)[ties.codes])


def roles(participation: Floats, z: Floats) -> "pd.Categorical[str]":
    """A node with no z-score is no hub, and an isolate has no role."""
    non_hub, hub = (
        np.searchsorted(list(limits.values()), participation - TOLERANCE)
        for limits in (NON_HUB_ROLES, HUB_ROLES)
    )
    codes = np.where(z >= HUB_Z - TOLERANCE, len(NON_HUB_ROLES) + hub, non_hub)
    codes[np.isnan(participation)] = -1
    return pd.Categorical.from_codes(codes, pd.Index([*NON_HUB_ROLES, *HUB_ROLES]))


def modularity_vitality(ties: Ties) -> Floats:
    """Q less the Q without each node, which changes only the volumes of the communities that it touches."""
    inside, expected = Mixing.of(ties.view, ties.codes, ties.k).shares
    total = ties.degree.sum()
    degree, lost = ratio(ties.degree, total), ratio(ties.amounts, total)
    lost[ties.bounds[:-1]] += degree
    squares = expected - ties.per_node(lost * (2 * ratio(ties.volume, total)[ties.communities] - lost))
    left = np.maximum(1 - 2 * degree, _LEAST_LEFT)
    without = (inside - 2 * ratio(ties.inside, total)) / left - squares / left**2
    # Subtraction loses digits for a node on nearly every link. There are at most two, so recount for them.
    for v in np.flatnonzero(left == _LEAST_LEFT):
        others = ties.view.where((ties.view.sources != v) & (ties.view.targets != v))
        without[v] = Mixing.of(others, ties.codes, ties.k).modularity()
    return np.where(ties.degree > 0, inside - expected - without, 0.0 if total else np.nan)
