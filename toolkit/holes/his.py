"""HIS (Lou and Tang 2013), as EasyGraph has it, but with no list of the subsets of communities.

A node's importance in a community rises with its neighbours', and a spanner is important in several at
once. The best subset of s communities is always the node's s largest, so sorting replaces the list.
"""

import numpy as np

from toolkit import _kernels
from toolkit._util.arrays import Floats, Ints
from toolkit._util.threads import in_chunks
from toolkit.core.links import Links

_KEPT = 16  # communities of each node
_PASSED_ON = 0.3  # the paper's α
_SETTLED = 1e-4


def his(view: Links, codes: Ints, k: int, importance: Floats) -> Floats:
    """The score of each node of an undirected view, from its `importance` in its own community of k."""
    indptr, indices, _ = view.adjacency
    shape = view.n, max(2, min(k, _KEPT))
    communities, values = np.full(shape, -1, np.int32), np.zeros(shape)
    communities[:, 0], values[:, 0] = codes, importance
    offers, rises = np.zeros(shape), np.ones(view.n)
    while rises.max(initial=0) >= _SETTLED:
        offering = rises > 0  # the others' offers have been heard already
        risen = values[offering]
        offers[offering] = _PASSED_ON * risen + _spanning(risen)
        state = (indptr, indices, offering, communities.copy(), offers, communities, values, rises)
        in_chunks(
            lambda *rows, state=state: _kernels.influence.accept_offers(*rows, *state), indptr * shape[1]
        )
    return _spanning(values)[:, 0]


def _spanning(values: Floats) -> Floats:
    """For each place in rows sorted downwards, the best β_s · x_s from there on. β_s = 0.5 − 0.5^s."""
    weighted = values * (0.5 - 0.5 ** np.arange(1, values.shape[1] + 1))
    return np.maximum.accumulate(weighted[:, ::-1], axis=1)[:, ::-1]
