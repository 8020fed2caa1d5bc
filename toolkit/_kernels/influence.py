"""One round of HIS, on each node's few largest values. Rows are sorted downwards, and padded with zeros."""

import numpy as np

from toolkit._kernels.jit import kernel
from toolkit._util.arrays import Flags, Floats, Ints


@kernel
def accept_offers(
    start: int,
    stop: int,
    indptr: Ints,
    indices: Ints,
    offering: Flags,
    offered_in: Ints,
    offers: Floats,
    communities: Ints,
    values: Floats,
    rises: Floats,
) -> None:
    """Raise each node's `values` in its `communities` to its neighbours' best offers, noting by how much."""
    last = values.shape[1] - 1
    before = np.empty(last + 1)  # by place: that community's value when the round began
    for v in range(start, stop):
        for j in range(last + 1):
            before[j] = values[v, j]
        rise = 0.0
        for e in range(indptr[v], indptr[v + 1]):
            u = indices[e]
            for j in range(last + 1 if offering[u] else 0):
                community, offer = offered_in[u, j], offers[u, j]
                if offer <= values[v, last]:
                    break
                at = 0
                while at < last and communities[v, at] != community:
                    at += 1
                if offer <= values[v, at]:
                    continue
                old = before[at] if communities[v, at] == community else 0.0
                rise = max(rise, offer - old)
                while at and values[v, at - 1] < offer:
                    communities[v, at], values[v, at] = communities[v, at - 1], values[v, at - 1]
                    before[at] = before[at - 1]
                    at -= 1
                communities[v, at], values[v, at], before[at] = community, offer, old
        rises[v] = rise
