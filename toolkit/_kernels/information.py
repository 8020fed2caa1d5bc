"""The mutual information that chance alone gives two partitions."""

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
