"""Speed-up over igraph on other graphs, undirected and unweighted"""

import toolkit as tk
from benchmarks import inputs
from benchmarks.measure import agree, header, ours, row, speedup, theirs

REAL = {
    "email-Eu-core": "email-Eu-core.txt.gz",
    "ca-GrQc": "ca-GrQc.txt.gz",
    "LastFM": "lastfm_asia_edges.csv.gz",
    "Facebook": "facebook_combined.txt.gz",
    "wiki-Vote": "wiki-Vote.txt.gz",
    "Twitter": "twitter.txt.gz",
    "GitHub": "github_edges.csv.gz",
}


def main():
    header("Graph", "Links", "`burt`", "`clpa`", "`global_metrics`")
    for links in (1_000, 10_000, 100_000, 10_000_000):
        compare("LFR", inputs.lfr(links))
    compare("Large hubs", inputs.hubs(300_000))
    for name, file in REAL.items():
        if g := inputs.real(file, weight=False, directed=False):
            compare(name, g)


def compare(name, g):
    graph, p = inputs.as_igraph(g), tk.clpa(g)
    membership = p.codes.tolist()
    pairs = [
        (tk.burt, graph.constraint),
        (tk.clpa, graph.community_label_propagation),
        (lambda g: tk.global_metrics(g, p), lambda: graph.modularity(membership)),
    ]
    burt, _, metrics = timed = [(ours(mine, g, budget=1), theirs(peer, budget=1)) for mine, peer in pairs]
    defined = burt[0].result["constraint"].notna().to_numpy()  # igraph gives a node with only a loop 0
    agree(
        burt[0].result["constraint"][defined],
        [x for x, keep in zip(burt[1].result, defined, strict=True) if keep],
    )
    agree(metrics[0].result["modularity"], metrics[1].result)
    row(name, f"{g.n_edges:,}", *(speedup(*pair) for pair in timed))
