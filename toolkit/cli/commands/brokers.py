"""Who bridges communities, and how separate known groups are."""

from argparse import Namespace
from typing import Any

import pandas as pd

import toolkit as tk
from toolkit.cli import inputs
from toolkit.cli.inputs import CLPA, LEIDEN, given, refuse
from toolkit.cli.messages import stage
from toolkit.cli.output import Listing, Result
from toolkit.holes.brokerage_test import beyond_chance
from toolkit.metrics.formulas import distinct_metrics

_MOST_MIXED = 12  # groups whose matrix is printed without being asked for


def analyze(options: Namespace) -> Result:
    """Summarise a graph, score Leiden beside C-LPA, and list the top brokers."""
    g = inputs.graph(options)
    own = {} if options.partition is None else {"given": inputs.partition(options, options.partition, g)}
    detected = {
        "leiden": inputs.detected(options, g, "leiden", LEIDEN),
        "clpa": inputs.detected(options, g, "clpa", CLPA),
    }
    scores = pd.DataFrame({name: tk.global_metrics(g, p) for name, p in (detected | own).items()})
    keywords: dict[str, Any] = {"k": 10} | given(options, "k", "alpha", "model")

    def listing(top: pd.DataFrame, title: str, communities: str) -> Listing:
        title += f", between {'the given communities' if own else communities}"
        return Listing(top, title, top.drop(columns="n_communities"))

    with stage("Ranking brokers"):
        p = own.get("given") or tk.broker_partition(g, **given(options, "seed", *LEIDEN))
        bridges = tk.spanners(g, p, **keywords).query("score > 0")
        spanners = tk.cd_sha(g, own.get("given", detected["clpa"]), **keywords)
    agreed = f"the {p.n_communities:,} communities that Leiden's runs agree on"
    tables = {
        "metrics": Listing(scores, "Global metrics", distinct_metrics(scores, g.directed)),
        "spanners": listing(spanners, "Spanners by CD-SHA", "C-LPA's communities"),
        "bridges": listing(bridges, "Brokers by bridge score", agreed),
    }
    return Result(tables, g, heading=options.file or "Zachary's karate club", main="spanners")


def spanners(options: Namespace) -> Result:
    """Rank the nodes that bridge communities, with Burt's measures."""
    if options.all_measures:
        refuse(options, ("method",), "with --all-measures")
    g, method = inputs.graph(options), options.method or "bridge"
    p = inputs.ranking_partition(options, g, method)
    keywords = given(options, "alpha", "sample", "seed", "model")
    with stage("Ranking brokers"):
        if options.all_measures:
            return Result({"spanners": Listing(tk.brokers(g, p, **keywords).iloc[: options.k])}, g)
        table = tk.spanners(g, p, method, options.k, **keywords)
    few = options.k is not None and len(table) < options.k
    return Result({"spanners": Listing(table)}, g, [f"{method} finds only {len(table):,}."] if few else [])


def groups(options: Namespace) -> Result:
    """Judge known groups against chance: how separate they are, and who brokers between them."""
    whole = inputs.graph(options)
    g, p = inputs.known_groups(options, whole)
    chance = given(options, "permutations", "seed")
    k = 10 if options.k is None else options.k
    # A table that is not printed is made only on request, since it may be long.
    listings = {
        "segregation": lambda: Listing(
            tk.segregation(g, p, **chance), "Segregation, against shuffled groups"
        ),
        "groups": lambda: _groups(g, p, options),
        "mixing": lambda: Listing(tk.mixing_matrix(g, p), "Weight" if g.weighted else "Links"),
        "ratio": lambda: Listing(tk.mixing_matrix(g, p, "ratio"), "Observed over what degrees would give"),
        "brokerage": lambda: _brokerage(tk.brokerage_test(g, p, **chance), k),
        "links": lambda: Listing(tk.link_table(g, p).set_index(["source", "target"])),
    }
    matrices = ["mixing", "ratio"] if p.n_communities <= _MOST_MIXED else []
    names = inputs.table_names(options, listings, ["segregation", "groups", *matrices, "brokerage"])
    with stage("Shuffling the groups"):
        return Result({name: listings[name]() for name in names}, whole, main="segregation")


def _groups(g: tk.Graph, p: tk.Partition, options: Namespace) -> Listing:
    table = tk.community_table(g, p, **given(options, "describe"))
    table.insert(1, "ei_index", tk.ei_index(g, p, by="community"))
    return Listing(table, "Groups")


def _brokerage(table: pd.DataFrame, k: int) -> Listing:
    return Listing(table, "Who brokers between groups furthest beyond chance", beyond_chance(table).head(k))
