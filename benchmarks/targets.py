"""The main calls, on an LFR graph of 100,000 nodes and a million links"""

import contextlib
import io
import itertools

import igraph
import networkit as nk

import toolkit as tk
from benchmarks import inputs
from benchmarks.measure import agree, ours, theirs, versus, versus_header


def main():
    g = inputs.lfr(1_000_000)
    graph, kit, p = inputs.as_igraph(g), inputs.as_networkit(g), tk.leiden(g)
    versus_header("Ours", "Peer", "Goal")

    def both_modularities(mine, membership):
        return f"Q {tk.metrics.modularity(g, mine.result):.3f} / {tk.metrics.modularity(g, membership):.3f}"

    mine, peer = ours(tk.burt, g), theirs(graph.constraint)
    agree(mine.result["constraint"], peer.result)
    versus("`burt`, all five columns", "igraph `constraint`", "30×", mine=mine, peer=peer)
    mine = theirs(lambda: tk.burt(graph))
    versus("`burt` on an igraph graph", "the same", "10×", mine=mine, peer=peer)

    mine, peer = ours(tk.clpa, g), theirs(graph.community_label_propagation, budget=5)
    note = both_modularities(mine, peer.result)
    versus("`clpa`, seeds included", "igraph label propagation", "5×", mine=mine, peer=peer, note=note)
    peer = theirs(lambda: igraph.GraphBase.community_label_propagation(graph, variant="fast"))
    note = both_modularities(mine, peer.result)
    versus("the same", 'its `variant="fast"`', "", mine=mine, peer=peer, note=note)

    mine = ours(lambda g: tk.clpa(g, vote="plurality"), g, cached=tk.cd_scores)
    peer = theirs(lambda: nk.community.PLP(kit).run())
    note = both_modularities(mine, peer.result.getPartition().getVector())
    versus("`clpa`, plurality, conductance cached", "NetworKit PLP", "2×", mine=mine, peer=peer, note=note)

    membership = p.codes.tolist()
    mine, peer = ours(lambda g: tk.global_metrics(g, p), g), theirs(lambda: graph.modularity(membership))
    agree(mine.result["modularity"], peer.result)
    versus("`global_metrics`, all 18", "igraph `modularity` alone", "0.5×", mine=mine, peer=peer)

    if twitter := inputs.real("twitter.txt.gz", weight=False, directed=False):
        names = ["leiden", "louvain", "label_propagation"]
        mine = ours(lambda g: tk.compare_detectors(g, names, runs=1), twitter)
        native = tk.backends.to_networkx(twitter)
        with contextlib.redirect_stdout(io.StringIO()):
            peer = theirs(lambda: compare_in_cdlib(native, names))
        note = f"Leiden's Q {mine.result.summary['modularity'].iloc[0]:.3f} / {peer.result[0]:.3f}"
        versus("`compare_detectors`, three, on Twitter", "cdlib", "15×", mine=mine, peer=peer, note=note)


def compare_in_cdlib(graph, names):
    """Each detector once, its modularity and conductance, and the agreement of each pair."""
    from cdlib import algorithms

    found = [getattr(algorithms, name)(graph) for name in names]
    scores = [clustering.newman_girvan_modularity().score for clustering in found]
    scores += [clustering.conductance().score for clustering in found]
    for a, b in itertools.combinations(found, 2):
        measures = (a.normalized_mutual_information, a.adjusted_mutual_information, a.adjusted_rand_index)
        scores += [measure(b).score for measure in (*measures, a.variation_of_information)]
    return scores
