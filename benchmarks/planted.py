"""Precision at k on LFR graphs with k planted brokers, each method with its default partition

A broker has the graph's mean degree, split evenly over two to five communities, with at least three
ties into each. The test favours community-aware scores by construction.
"""

import itertools

import numpy as np

import toolkit as tk
from benchmarks import inputs
from benchmarks.measure import header, row

METHODS = ("bridge", "modularity_vitality", "participation", "cd_sha", "his", "constraint", "path_count")
SHAPES = [
    (1000, (12, 50), (20, 100)),
    (5000, (20, 50), (20, 100)),
    (2500, (20, 100), (30, 200)),
    (10_000, (16, 150), (40, 400)),
]
SEEDS = range(1000, 1003)


def main():
    header(
        "Mixing",
        "Weights",
        *(f"`{method}`" for method in METHODS),
        "Degree",
        "`bridge` on one Leiden run",
        "Worst `bridge`",
    )
    for weighted, mixing in itertools.product((False, True), (0.1, 0.2, 0.3)):
        scores = np.array([precisions(*shape, mixing, weighted, seed) for shape in SHAPES for seed in SEEDS])
        means = (f"{score:.2f}" for score in scores.mean(axis=0))
        row(mixing, "0.5 to 2" if weighted else "none", *means, f"{scores[:, 0].min():.2f}")


def precisions(n, degrees, sizes, mixing, weighted, seed):
    rng, k = np.random.default_rng(seed), n // 100
    ends, communities = inputs.lfr_ends(n, mixing, degrees, sizes, seed)
    added = []
    for broker in range(n, n + k):
        chosen = rng.choice(np.unique(communities), rng.integers(2, 6), replace=False)
        for community in chosen:
            ties = max(3, round(degrees[0] / len(chosen)))
            added += [
                (broker, v) for v in rng.choice(np.flatnonzero(communities == community), ties, replace=False)
            ]
    ends = np.r_[ends, added]
    g = inputs.from_ends(n + k, ends, rng.uniform(0.5, 2, len(ends)) if weighted else None)
    tops = [tk.spanners(g, method=method, k=k, sample=300) for method in METHODS]
    tops += [tk.cd_scores(g).nlargest(k, "degree"), tk.spanners(g, tk.leiden(g), k=k)]
    return [np.sum(top.index >= n) / k for top in tops]
