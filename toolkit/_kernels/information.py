"""Sums behind agreement: the mutual information that chance gives, and pairs by what they share."""

import numpy as np

from toolkit._kernels.jit import kernel
from toolkit._util.arrays import Ints

_NEGLIGIBLE = 1e-22  # a probability, relative to the likeliest overlap's


@kernel
def expected_x_log_x(n: int, sizes: Ints, counts: Ints, other_sizes: Ints, other_counts: Ints) -> float:
    """The mean of Σ x ln x over the overlaps x of two shuffled partitions, given their distinct sizes.

    An overlap is hypergeometric. Each probability follows from its neighbour's, outwards from the mode.
    """
    total = 0.0
    for i in range(len(sizes)):
        for j in range(len(other_sizes)):
            a, b = float(sizes[i]), float(other_sizes[j])
            mode, rest = np.floor((a + 1) * (b + 1) / (n + 2)), n - a - b
            mass, moment = 0.0, 0.0
            x, p = mode, 1.0
            while p > _NEGLIGIBLE:
                mass, moment = mass + p, moment + p * x * np.log(max(x, 1.0))
                p *= (a - x) * (b - x) / ((x + 1) * (rest + x + 1))
                x += 1
            x, p = mode, 1.0
            while p > _NEGLIGIBLE:
                p *= x * (rest + x) / ((a - x + 1) * (b - x + 1))
                x -= 1
                mass, moment = mass + p, moment + p * x * np.log(max(x, 1.0))
            total += counts[i] * other_counts[j] * moment / mass
    return total


@kernel
def pairs_by_shared(
    starts: Ints, communities: Ints, member_starts: Ints, members: Ints, repeats: Ints, split: int
) -> Ints:
    """Count the pairs of nodes that share anything, by how many communities they share.

    The arrays list the communities of each kind of node and, rising, the kinds in each community. A kind
    stands for `repeats` nodes. Communities below `split` are the first cover's. Column j of the result has
    the pairs that share j communities in the first cover, in the second, and in both alike.
    """
    most = 0
    for kind in range(len(repeats)):
        most = max(most, starts[kind + 1] - starts[kind])
    counts = np.zeros((3, most + 1), np.int64)
    shared, met = np.zeros(len(repeats), np.int64), np.empty(len(repeats) + 1, np.int64)
    cursor = member_starts[:-1].copy()  # skips the kinds that are done
    for kind in range(len(repeats)):
        n_met = 0
        for community in communities[starts[kind] : starts[kind + 1]]:
            step = 1 if community < split else 1 << 32  # two counters in a word
            for other in members[cursor[community] : member_starts[community + 1]]:
                met[n_met] = other
                n_met += shared[other] == 0
                shared[other] += step
            cursor[community] += 1
        for other in met[:n_met]:
            size = repeats[kind]
            pairs = size * (size - 1) // 2 if other == kind else size * repeats[other]
            first, second = shared[other] & 0xFFFFFFFF, shared[other] >> 32
            counts[0, first] += pairs
            counts[1, second] += pairs
            counts[2, first] += pairs if first == second else 0
            shared[other] = 0
    return counts
