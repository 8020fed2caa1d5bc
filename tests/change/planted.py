"""Noisy graphs whose communities are born, die, merge and split on purpose."""

import itertools

import numpy as np
import pandas as pd

import toolkit as tk


def noisy_graph(groups, rng, degree=16, mixing=0.25):
    """Every node starts half its links, each to its own group or, by chance, to anybody."""
    nodes, sizes = np.concatenate(groups), np.array([len(group) for group in groups])
    own = np.repeat(np.arange(len(groups)), sizes * (degree // 2))
    inside = (sizes.cumsum() - sizes)[own] + rng.integers(sizes[own])
    targets = np.where(rng.random(len(own)) < mixing, rng.integers(len(nodes), size=len(own)), inside)
    table = pd.DataFrame({"source": nodes.repeat(degree // 2), "target": nodes[targets]})
    return tk.as_graph(table[table["source"] != table["target"]])


def history(seed, times=6, groups=16, size=40, churn=0.05, **noise):
    """The graphs, whose links are all drawn anew, and the events as (time, kind, the nodes concerned).

    At each time one group of each kind changes, and a share `churn` of the nodes is replaced.
    """
    rng, fresh = np.random.default_rng(seed), itertools.count()

    def newcomers(count):
        return np.fromiter(fresh, int, count)

    current = [newcomers(rng.integers(size * 3 // 4, size * 3 // 2)) for _ in range(groups)]
    graphs, events = [noisy_graph(current, rng, **noise)], []
    for time in range(1, times):
        current.sort(key=len)
        first, second, *rest, largest = current
        dying, born = rest.pop(rng.integers(len(rest))), newcomers(size)
        merged = np.r_[first, second]
        events += [
            (time, "merge", merged),
            (time, "split", largest),
            (time, "death", dying),
            (time, "birth", born),
        ]
        current = [*rest, merged, *np.array_split(rng.permutation(largest), 2), born]
        current = [
            np.where(rng.random(len(group)) < churn, newcomers(len(group)), group) for group in current
        ]
        graphs.append(noisy_graph(current, rng, **noise))
    return graphs, events


def hits(t, planted):
    """How many planted events the tracking has, at their time and for most of their nodes."""
    found = 0
    for time, kind, nodes in planted:
        p = t.partitions[time if kind in ("merge", "birth") else time - 1].to_series()
        rows = t.events[(t.events["time"] == time) & (t.events["event"] == kind)]
        found += any(p.reindex(nodes).eq(community).mean() > 0.5 for community in rows["community"])
    return found
