"""Exact betweenness, beside igraph and NetworKit"""

import networkit as nk

from benchmarks import inputs
from benchmarks.measure import agree, ours, theirs, versus, versus_header
from toolkit.structure.shortest_paths import betweenness


def main():
    lfr = inputs.lfr(20_000)
    graphs = {
        "LFR": lfr,
        "LFR, directed": inputs.variant(lfr, directed=True),
        "LFR, weighted": inputs.variant(lfr, weighted=True),
        "LFR, directed and weighted": inputs.variant(lfr, directed=True, weighted=True),
        "Facebook": inputs.real("facebook_combined.txt.gz"),
        "ca-GrQc": inputs.real("ca-GrQc.txt.gz"),
        "wiki-Vote": inputs.real("wiki-Vote.txt.gz", directed=True),
    }
    versus_header("Graph", "Peer", last="Links")
    for name, g in graphs.items():
        if g is None:
            continue
        mine = ours(lambda g: betweenness(g.links, "all").values[g.numbers], g, budget=0.5)
        graph, lengths = inputs.as_igraph(g), (1 / g.links.weights).tolist() if g.weighted else None
        peer = theirs(lambda graph=graph, lengths=lengths: graph.betweenness(weights=lengths), budget=0.1)
        agree(mine.result, peer.result)
        versus(name, "igraph", mine=mine, peer=peer, note=f"{g.n_edges:,}")
        if not g.directed and not g.weighted:
            kit = inputs.as_networkit(g)
            peer = theirs(lambda kit=kit: nk.centrality.Betweenness(kit).run().scores(), budget=0.1)
            agree(2 * mine.result, peer.result)  # it counts each pair from both ends
            versus(name, "NetworKit", mine=mine, peer=peer, note=f"{g.n_edges:,}")
