"""Added links beside rebuilding the graph, and tracking beside cdlib.

The peer runs cdlib's Leiden on each snapshot, given as igraph graphs, and its `LifeCycle` matches them.
"""

import importlib.util
from functools import partial

import numpy as np
import pandas as pd

import toolkit as tk
from benchmarks import inputs
from benchmarks.measure import agree, ours, theirs, versus, versus_header
from tests.change import planted


def main():
    versus_header("Task", "Peer")
    added_links(inputs.lfr(1_000_000), "undirected")
    added_links(inputs.variant(inputs.lfr(1_000_000), directed=True, weighted=True), "directed, weighted")
    if importlib.util.find_spec("cdlib"):
        tracking()
    print()
    events()


def added_links(g, kind, size=10_000):
    rng, p = np.random.default_rng(1), tk.leiden(g)
    sets = {
        i: pd.DataFrame(rng.integers(g.n_nodes, size=(size, 2)), columns=["source", "target"])
        for i in range(2)
    }
    table = tk.backends.to_frame(g).astype({"source": int, "target": int})

    def rebuilt(links):
        both = pd.concat([table, links.assign(weight=1.0) if g.weighted else links])
        h = tk.as_graph(both.drop_duplicates(["source", "target"]) if g.weighted else both, g.directed)
        return tk.global_metrics(h, p)

    def effects(g, name=1):
        return tk.link_effects(g, p, sets[name])

    peer = theirs(lambda: rebuilt(sets[1]), budget=0.5)
    for note, cached in (
        ("first set, with the row before", id),
        ("each further set", partial(effects, name=0)),
    ):
        mine = ours(effects, g, cached, budget=0.1)
        agree(mine.result.iloc[1, 1:], peer.result)
        versus(f"{size:,} links on {g.n_edges:,}, {kind}", "rebuilding", mine=mine, peer=peer, note=note)


def events():
    for mixing in (0.25, 0.4, 0.5):
        hits = found = wanted = 0
        for seed in range(3):
            graphs, truth = planted.history(seed, mixing=mixing)
            t = tk.track(graphs)
            hits, found, wanted = hits + planted.hits(t, truth), found + len(t.events), wanted + len(truth)
        print(f"Planted events at mixing {mixing}: precision {hits / found:.2f}, recall {hits / wanted:.2f}")


def tracking(times=20):
    from cdlib import LifeCycle, TemporalClustering, algorithms

    graphs, truth = planted.history(1, times, groups=50, size=240)
    natives = list(map(tk.backends.to_igraph, graphs))

    def track():
        t = tk.track(natives)
        return t, t.metrics, t.membership, t.bridge

    def life_cycle():
        clustering = TemporalClustering()
        for time, graph in enumerate(natives):
            clustering.add_clustering(algorithms.leiden(graph), time)
        LifeCycle(clustering).compute_events("facets")

    mine, peer = theirs(track), theirs(life_cycle, budget=0)
    t = mine.result[0]
    note = f"{planted.hits(t, truth)} of {len(truth)} planted events, among {len(t.events)} found"
    versus(f"Track {times} × {graphs[0].n_edges:,} links", "cdlib", mine=mine, peer=peer, note=note)
