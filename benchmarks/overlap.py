"""Two modes and overlapping groups, beside networkx, egosplit-sknetwork and plain Leiden"""

import os
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

import toolkit as tk
from benchmarks.measure import agree, duration, header, ours, row, speedup, theirs, versus, versus_header

PROJECTIONS = {
    "count": nx.bipartite.weighted_projected_graph,
    "newman": nx.bipartite.collaboration_weighted_projected_graph,
    "jaccard": nx.bipartite.overlap_weighted_projected_graph,
}


def projections(rows=100_000):
    """People on boards that have five seats on average."""
    rng = np.random.default_rng(1)
    seats = pd.DataFrame(
        {"source": rng.integers(rows // 2, size=rows), "target": ~rng.integers(rows // 5, size=rows)}
    )
    g, native = tk.as_graph(seats, two_mode=True), nx.from_pandas_edgelist(seats)
    versus_header("Projection", last="Links")
    for weight, project in PROJECTIONS.items():
        mine = ours(partial(tk.project, weight=weight), g, budget=0.3)
        peer = theirs(partial(project, native, seats["source"].unique().tolist()), budget=0.1)
        expected = tk.as_graph(peer.result, weight=True).links
        agree(mine.result.links.targets, expected.targets)
        agree(mine.result.links.weights, expected.weights)
        versus(weight, mine=mine, peer=peer, note=f"{len(expected):,}")


def covers(folder, names=("facebook", "mag10", "youtube")):
    """The peer groups neighbours by connected components, which is its fastest setting."""
    from egosplit_sknetwork import EgoSplit
    from scipy.sparse import csr_matrix

    def split(g):
        return partial(EgoSplit("CC", random_state=0).fit_predict, csr_matrix(tk.backends.to_scipy(g)))

    split(tk.datasets.karate())()  # compiles it
    header("Graph", "Method", "Time", "Our speed-up", "onmi", "omega", "f1", "Nodes", "Time to score")
    for name in names:
        g = tk.read(folder / f"{name}.edges.tsv.gz")
        truth = tk.read_cover(folder / f"{name}.groups.tsv.gz", g)
        mine, plain = (ours(detect, g, budget=0.5) for detect in (tk.overlapping, tk.leiden))
        peer = theirs(split(g), budget=0.1)
        community, node = peer.result.nonzero()
        found = tk.as_cover(pd.Series(community, g.nodes[node]), g)  # it leaves some nodes out
        for method, run, groups in (
            ("`leiden`", plain, plain.result),
            ("`overlapping`", mine, mine.result),
            ("`overlapping`, on the peer's nodes", mine, mine.result.restricted(g.subgraph(found.nodes))),
            ("egosplit-sknetwork", peer, found),
        ):
            scored = theirs(partial(tk.agreement, groups, truth), budget=0.05)
            *scores, nodes = scored.result
            cells = [f"{score:.3f}" for score in scores]
            faster = speedup(mine, run) if run is peer else ""
            row(
                name, method, duration(run.seconds), faster, *cells, f"{nodes:,.0f}", duration(scored.seconds)
            )


def main():
    projections()
    if folder := os.environ.get("TOOLKIT_DATA"):
        print()
        covers(Path(folder, "data", "overlap"))
