"""Sweeps and tests against chance, beside the same loops on igraph"""

from functools import partial

import numpy as np

import toolkit as tk
from benchmarks import inputs
from benchmarks.measure import ours, theirs, versus, versus_header

REWIRINGS, RESOLUTIONS = 4, (0.2, 1, 5)


def rewired_modularity(graph):
    for _ in range(REWIRINGS):
        other = graph.copy()
        other.rewire(10 * other.ecount())
        inputs.igraph_leiden(other)


def sweep(graph):
    for resolution in RESOLUTIONS * 2:
        graph.community_leiden("modularity", resolution=resolution)


def shuffled_assortativity(graph, codes, permutations):
    rng = np.random.default_rng(0)
    for _ in range(permutations):
        graph.assortativity_nominal(rng.permutation(codes).tolist())


def main():
    versus_header("Graph", "Call", last="igraph does")
    for name, g in {
        "GitHub": inputs.real("github_edges.csv.gz"),
        "LFR, 100,000": inputs.lfr(100_000),
    }.items():
        if g is None:
            continue
        graph, p = inputs.as_igraph(g), tk.leiden(g)
        for call, peers in {
            partial(tk.modularity_test, rewirings=REWIRINGS): {
                f"{REWIRINGS} rewirings and Leiden runs": partial(rewired_modularity, graph)
            },
            partial(tk.resolution_sweep, resolutions=RESOLUTIONS, runs=2): {
                "6 Leiden runs, unscored": partial(sweep, graph)
            },
            partial(tk.segregation, p=p): {
                "5 Leiden runs (the target)": lambda graph=graph: [
                    inputs.igraph_leiden(graph) for _ in range(5)
                ],
                "1,000 shuffles, assortativity alone": partial(shuffled_assortativity, graph, p.codes, 1000),
            },
        }.items():
            mine = ours(call, g, budget=0.3)
            for note, peer in peers.items():
                versus(name, f"`{call.func.__name__}`", mine=mine, peer=theirs(peer, budget=0.05), note=note)
