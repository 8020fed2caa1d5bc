"""Leiden beside igraph and NetworKit: time, modularity and memory"""

import networkit as nk
import networkx as nx
import numpy as np

import toolkit as tk
from benchmarks import inputs
from benchmarks.measure import duration, header, ours, row, speedup, theirs

LARGE = {
    "wiki-Vote": "wiki-Vote.txt.gz",
    "Twitter": "twitter.txt.gz",
    "YouTube": "overlap/youtube.edges.tsv.gz",
    "MAG-10": "overlap/mag10.edges.tsv.gz",
    "GitHub": "github_edges.csv.gz",
}
SMALL = {
    "Dolphins": "dolphins.gml",
    "Les Misérables": "lesmis.gml",
    "Football": "football.gml",
    "Lazega": "lazega_advice.dat",
    "ca-GrQc": "ca-GrQc.txt.gz",
    "Political blogs": "polblogs.gml.gz",
    "LastFM": "lastfm_asia_edges.csv.gz",
    "Facebook": "facebook_combined.txt.gz",
}


def main():
    header(
        "Graph, undirected and unweighted",
        "Links",
        "Our time",
        "Goal",
        "igraph",
        "PLM",
        "ParallelLeiden",
        "Q of the four",
    )
    speed("LFR", inputs.lfr(1_000_000), "10×")
    for name, g in real(LARGE, weight=False, directed=False):
        speed(name, g, "4×")

    print()
    header("Graph, as published", "Links", "Kind", "Seeds", "Our mean Q", "Less igraph's (goal: −0.002)")
    made = [("Karate", tk.datasets.karate()), ("Grid", tk.as_graph(nx.grid_2d_graph(60, 60)))]
    made += [("Large hubs", inputs.hubs(100_000)), ("LFR", inputs.variant(inputs.lfr(100_000), True, True))]
    for name, g in [*made, *real(SMALL | LARGE)]:
        quality(name, g)

    print()
    header("Graph", "Links", "Our time", "Peak bytes a link (goal: 100)")
    g = inputs.lfr(10_000_000)
    for name, each in (("LFR", g), ("LFR, directed and weighted", inputs.variant(g, True, True))):
        mine = ours(tk.leiden, each, budget=0)
        row(name, f"{each.n_edges:,}", duration(mine.seconds), f"{mine.megabytes * 1e6 / each.n_edges:.0f}")


def real(files, **options):
    return [(name, g) for name, file in files.items() if (g := inputs.real(file, **options))]


def speed(name, g, goal):
    """The whole of `tk.leiden` on one thread, against each peer's bare call. NetworKit has every core."""
    graph, kit = inputs.as_igraph(g), inputs.as_networkit(g)
    mine = ours(tk.leiden, g, budget=1)
    peers = [
        theirs(lambda: inputs.igraph_leiden(graph).membership, budget=1),
        theirs(lambda: nk.community.PLM(kit).run().getPartition(), budget=0.5),
        theirs(lambda: nk.community.ParallelLeiden(kit, iterations=2).run().getPartition(), budget=0.5),
    ]
    memberships = [mine.result.codes, peers[0].result, *(peer.result.getVector() for peer in peers[1:])]
    scores = (graph.modularity(np.unique(each, return_inverse=True)[1]) for each in memberships)
    ratios = (speedup(mine, peer) for peer in peers)
    row(name, f"{g.n_edges:,}", duration(mine.seconds), goal, *ratios, " / ".join(f"{q:.3f}" for q in scores))


def quality(name, g):
    seeds = int(np.clip(2_000_000 // g.n_edges, 10, 100))
    mine, peer = (
        np.mean([tk.metrics.modularity(g, tk.leiden(g, seed=seed, engine=engine)) for seed in range(seeds)])
        for engine in ("native", "igraph")
    )
    kind = ", ".join(word for word in ("directed", "weighted") if getattr(g, word))
    row(name, f"{g.n_edges:,}", kind, seeds, f"{mine:.4f}", f"{mine - peer:+.4f}")
