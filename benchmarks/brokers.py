"""The broker rankings on real graphs whose people's groups are known, and their speed

A true broker is in two or more groups, and a node in none is not judged. Rankings see only the links.
"""

import itertools
import os
from pathlib import Path

import numpy as np
import pandas as pd

import toolkit as tk
from benchmarks import inputs
from benchmarks.measure import header, ours, row, theirs, versus, versus_header
from toolkit.holes.his import his

GRAPHS = ("facebook", "mag10", "youtube")
METHODS = ("bridge", "degree", "cd_sha", "his", "path_count", "constraint", "participation")
SEEDS = range(4)
PEERS_BY_DEGREE = 10  # on each side


def main():
    if folder := os.environ.get("TOOLKIT_DATA"):
        quality(Path(folder, "data", "overlap"))
    speed()


def quality(folder):
    results = {name: judged(*known_groups(folder, name)) for name in GRAPHS}
    table = pd.DataFrame(results).assign(mean=lambda table: table.mean(axis=1))
    for measure, part in table.groupby(level=0, sort=False):
        header(measure, *table.columns)
        for (_, name), values in part.iterrows():
            row(name, *(f"{value:.2f}" for value in values))
        print()


def known_groups(folder, name):
    """A graph, and whether each node that has a group has several."""
    g = tk.read(folder / f"{name}.edges.tsv.gz")
    groups = pd.read_csv(folder / f"{name}.groups.tsv.gz", sep="\t").groupby("node")["community"].nunique()
    return g, groups[groups.index.isin(g.nodes)] > 1


def judged(g, truth):
    """Every figure for one graph. Those of `bridge` are means over seeds."""
    table = tk.brokers(g, sample=300).sort_index()
    scores = {name: [table[name]] for name in METHODS}
    scores["constraint"] = [-table["constraint"]]
    scores["cd_sha"] = [tk.cd_sha(g)["score"].reindex(table.index, fill_value=0)]
    scores["bridge"] = [tk.spanners(g, seed=seed)["score"].sort_index() for seed in SEEDS]
    degree, k = table["degree"][truth.index], round(len(truth) / 100)
    picks = {name: [s[truth.index].nlargest(k).index for s in runs] for name, runs in scores.items()}
    expected = peers_share(truth, degree)
    tops = [set(s.nlargest(50).index) for s in scores["bridge"]]
    jaccard = np.mean([len(a & b) / len(a | b) for a, b in itertools.combinations(tops, 2)])

    figures = {
        ("Precision in the top 1%", name): [truth[top].mean() for top in picks[name]] for name in METHODS
    }
    figures["Precision in the top 1%", "chance"] = truth
    figures["Precision in the top 1%", "nodes of the same degree as bridge's"] = [
        expected[top].mean() for top in picks["bridge"]
    ]
    for name in METHODS:
        figures["Pairs of equal degree put in order", name] = [
            ordered_pairs(truth, degree, s[truth.index]) for s in scores[name]
        ]
    figures["Top 50 of two seeds", "Jaccard index of bridge"] = jaccard
    return pd.Series({key: np.mean(values) for key, values in figures.items()})


def peers_share(truth, degree):
    """For each node, the share of true brokers among the others that are nearest to it in degree."""
    ordered = truth[degree.sample(frac=1, random_state=0).sort_values(kind="stable").index].astype(float)
    window = ordered.rolling(2 * PEERS_BY_DEGREE + 1, center=True, min_periods=1)
    return (window.sum() - ordered) / (window.count() - 1)


def ordered_pairs(truth, degree, score):
    """The chance that a broker outranks another node of its degree, with a tie as half. 0.5 is chance."""
    ranks = score.round(9).groupby(degree).rank(na_option="top")
    brokers, nodes = truth.groupby(degree).sum(), truth.groupby(degree).size()
    wins = (ranks[truth].groupby(degree).sum() - brokers * (brokers + 1) / 2).fillna(0)
    return np.average((wins / (brokers * (nodes - brokers))).fillna(0), weights=brokers * (brokers < nodes))


def speed():
    versus_header("Ours", "Peer")
    g = inputs.lfr(1_000_000)
    graph = inputs.as_igraph(g)
    peer = theirs(lambda: inputs.igraph_leiden(graph))
    for name, call in [
        ("`spanners`, ensemble included", tk.spanners),
        ("`consensus` of 20 runs", tk.consensus),
    ]:
        versus(f"{name}, a million links", "one igraph Leiden run", mine=ours(call, g), peer=peer)
    his_beside_easygraph()


def his_beside_easygraph():
    try:
        import easygraph
    except ImportError:
        return
    g = inputs.lfr(3_000)
    p = tk.leiden(g, n_communities=8)
    easy = easygraph.Graph()
    easy.add_edges_from(tk.backends.to_networkx(g).edges)
    communities = list(map(frozenset, p.communities()))
    mine = ours(lambda g: tk.spanners(g, p, "his"), g)
    peer = theirs(lambda: easygraph.get_structural_holes_HIS(easy, communities), budget=0.1)
    # EasyGraph starts from degrees, where we start from PageRank.
    from_degrees = his(g.links.undirected, g.numbered(p.codes), 8, g.links.degrees[0])
    subsets, _, least = peer.result
    expected = [max((0.5 - 0.5 ** len(s)) * least[v][i] for i, s in enumerate(subsets)) for v in g.nodes]
    np.testing.assert_allclose(from_degrees[g.numbers], expected, atol=1e-3)
    versus("`his`, 3,000 links in eight communities", "EasyGraph", mine=mine, peer=peer)
