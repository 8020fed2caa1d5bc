"""Random edge tables with every quirk, and the comparison with the graph in memory."""

import random

import pandas as pd

import toolkit as tk

KINDS = {
    "undirected": {"weight": False},
    "directed": {"directed": True, "weight": False},
    "weighted": {},
    "directed-weighted": {"directed": True, "weight": "weight"},
    "counted": {"parallel": "count", "weight": False},
    "directed-counted": {"directed": True, "parallel": "count", "weight": False},
}
NAMES = ["a", "B", "b", "é", "Z", "10", "9", "007", "7", "NA", "", " a", "ß", "o'k", "😀", "\uffee"]
MEASURES = ["bridge", "degree", "community", "n_communities", "participation"]


def random_tables(seed, mirrored=False):
    """Edges with repeats, loops, opposite rows and zero weights, and members with isolates."""
    rng = random.Random(seed)
    nodes = rng.sample(NAMES if seed % 2 else [*range(-3, 11), 2**53 + 1, 2**53 + 2], rng.randint(6, 16))
    linked, weights = nodes[2:], rng.choice([[0, 1, 2, 3], [0.0, 0.1, 0.7, 40.0]])
    rows = [(rng.choice(linked), rng.choice(linked), rng.choice(weights)) for _ in range(rng.randint(10, 60))]
    if mirrored:
        rows += [(v, u, w) for u, v, w in rows if u != v]
    rng.shuffle(rows)
    names = rng.sample(NAMES if seed % 3 else [-1, 0, 2, 10, 9, 2**53 + 1], rng.randint(2, 5))
    fit = {"b": "c", " a": " d", "": "-"}  # a community is not blank, nor another's name in another case
    names = [fit.get(name, name) for name in names]
    members = {"node": nodes, "community": [rng.choice(names) for _ in nodes]}
    return pd.DataFrame(rows, columns=["source", "target", "weight"]), pd.DataFrame(members)


def in_memory(edges, members, **options):
    """The graph and the partition. Shared categories carry the isolates."""
    nodes = pd.CategoricalDtype(members["node"])
    g = tk.as_graph(edges.astype({"source": nodes, "target": nodes}), **options)
    return g, members.set_index("node")["community"]


def collected(frame):
    import narwhals as nw

    table = nw.from_native(frame).lazy().collect("pyarrow").to_native()
    return table.to_pandas(ignore_metadata=True).set_index("node").sort_index()[MEASURES]


def assert_same_metrics(frames, g, p, **options):
    found = tk.lazy.global_metrics(*frames, **options)
    pd.testing.assert_series_equal(found, tk.global_metrics(g, p), rtol=1e-9, atol=1e-12)


def assert_same_communities(frames, g, p, **options):
    expected = tk.community_table(g, p).drop(columns=["connected", "leaders"])
    pd.testing.assert_frame_equal(tk.lazy.community_table(*frames, **options), expected, rtol=1e-9)


def assert_same_brokers(frames, g, p, **options):
    found, expected = (
        collected(tk.lazy.brokers(*frames, **options)),
        tk.brokers(g, p, sample=1).sort_index()[MEASURES],
    )
    pd.testing.assert_frame_equal(found, expected, rtol=1e-9, atol=1e-12, check_index_type=False)
