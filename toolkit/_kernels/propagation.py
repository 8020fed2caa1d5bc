"""C-LPA's seeding and sweeps."""

import numpy as np
from numpy import uint32, uint64

from toolkit._kernels.jit import CACHED_NODES, kernel, prefetch
from toolkit._util.arrays import Flags, Floats, Ints


@kernel
def seed_labels(indptr: Ints, indices: Ints, ranking: Ints, is_centre: Flags) -> tuple[Ints, Ints]:
    """Each node's first label, and the order of a sweep. A lower label wins a tie."""
    n = len(ranking)
    labels = np.full(n, -1, np.int32)
    fresh = 0
    for v in ranking:
        if is_centre[v] and labels[v] < 0:
            labels[v] = fresh
            for u in indices[indptr[v] : indptr[v + 1]]:
                if labels[u] < 0:
                    labels[u] = fresh
            fresh += 1
    order = np.empty(n, np.int32)
    placed = 0
    for v in ranking:
        if labels[v] >= 0:
            order[placed] = v
            placed += 1
    for v in ranking:
        if labels[v] < 0:
            order[placed], labels[v] = v, fresh
            placed += 1
            fresh += 1
    return labels, order


@kernel
def sweep(
    indptr: Ints,
    indices: Ints,
    weights: Floats | None,
    order: Ints,
    degree: Floats,
    share: Floats,
    labels: Ints,
    label_share: Floats,
    lead: Floats,
    drift: float,
    tolerance: float,
) -> tuple[int, float]:
    """Give each node of `order` its best-voted label, in place. Returns the changes and the new drift.

    A label's vote at v is its ties to v, less degree[v] times the `share` that its other members
    hold. Plurality is the case where every share is 0.

    A node is skipped while its label provably still wins. `lead[v]` bounds its margin from below: a
    neighbour's move takes from it directly, and other moves shift two labels' shares, which `drift`
    adds up. So the result is exactly that of plain sweeps.
    """
    ties = np.zeros(len(labels))
    candidates, votes = np.empty(len(labels) + 1, uint32), np.empty(len(labels))
    changes, last = 0, len(order) - 1
    for turn in range(len(order)):
        # The order is scattered in memory, so ask early for what later turns will read.
        far, near = uint32(order[min(turn + 12, last)]), uint32(order[min(turn + 4, last)])
        prefetch(indptr, far)
        prefetch(lead, far)
        prefetch(degree, far)
        prefetch(share, near)
        prefetch(labels, near)
        prefetch(indices, indptr[near])
        prefetch(indices, indptr[near] + 16)
        v = uint32(order[turn])
        if lead[v] >= degree[v] * drift:
            continue
        if len(labels) >= CACHED_NODES:
            following = uint32(order[min(turn + 1, last)])
            for e in range(uint64(indptr[following]), uint64(indptr[following + uint32(1)])):
                prefetch(labels, indices[e])
        row = range(uint64(indptr[v]), uint64(indptr[v + uint32(1)]))
        own, own_ties = uint32(labels[v]), 0.0
        for e in row:
            own_ties += (labels[uint32(indices[e])] == own) * (1.0 if weights is None else weights[e])
        own_vote = own_ties - degree[v] * (label_share[own] - share[v])
        if own_vote >= degree[v] - own_ties:  # no rival can match it, so they need not be counted
            lead[v] = own_vote - (degree[v] - own_ties) + degree[v] * drift
            continue

        count = uint64(0)
        for e in row:
            label = candidates[count] = uint32(labels[uint32(indices[e])])
            prefetch(label_share, label)
            prefetch(lead, indices[e])
            count += uint64((ties[label] == 0) & (label != own))
            ties[label] += 1.0 if weights is None else weights[e]
        ties[own] = 0
        best_vote, runner_up = -np.inf, 0.0  # a label with no tie yet has at most 0
        for c in range(count):
            vote = votes[c] = ties[candidates[c]] - degree[v] * label_share[candidates[c]]
            ties[candidates[c]] = 0
            runner_up = max(runner_up, min(vote, best_vote))
            best_vote = max(best_vote, vote)
        good_enough = best_vote - tolerance * degree[v]
        if own_vote >= good_enough:
            lead[v] = own_vote - max(best_vote, 0.0) + degree[v] * drift
            continue

        best = uint32(len(labels))
        for c in range(count):
            best = min(best, candidates[c] if votes[c] >= good_enough else best)
        changes += 1
        labels[v] = best
        label_share[own] -= share[v]
        label_share[best] += share[v]
        lead[v] = best_vote - max(runner_up, own_vote) + degree[v] * drift
        drift += 2 * share[v]
        for e in row:
            u = uint32(indices[e])
            # u's label gains on every other if it is `best`, and loses twice over if it was v's.
            harm = (labels[u] != best) + (labels[u] == own)
            lead[u] -= harm * (1.0 if weights is None else weights[e])
    return changes, drift
