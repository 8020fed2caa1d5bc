"""Who bridges communities, and how separate known groups are."""

from argparse import Namespace

import pandas as pd

import toolkit as tk
from toolkit._util.wording import counted
from toolkit.cli import inputs
from toolkit.cli.inputs import CLPA, LEIDEN, given, refuse
from toolkit.cli.messages import stage
from toolkit.cli.output import Listing, Result
from toolkit.holes.brokerage_test import beyond_chance
from toolkit.metrics.formulas import distinct_metrics

_MOST_MIXED = 12  # groups whose matrix is printed without being asked for


def analyze(options: Namespace) -> Result:
    """Summarise a graph, score Leiden beside C-LPA, and list the top brokers."""
    g, named = inputs.partitioned(options, [] if options.partition is None else [options.partition])
    own = next(iter(named.values()), None)
    partitions = {
        "leiden": inputs.detected(options, g, "leiden", LEIDEN),
        "clpa": inputs.detected(options, g, "clpa", CLPA),
    } | ({} if own is None else {"given": own})
    scores = pd.DataFrame({name: tk.global_metrics(g, p) for name, p in partitions.items()})
    tables = {"metrics": Listing(scores, "Global metrics", distinct_metrics(scores, g.directed))}
    heading, k = options.file or "Zachary's karate club", 10 if options.k is None else options.k
    if g.two_mode:
        table = tk.community_table(g, partitions.get("given", partitions["leiden"]))
        title = "The largest of Leiden's communities" if own is None else "The largest given communities"
        tables["communities"] = Listing(table, title, table.nlargest(k, "size"))
        return Result(tables, g, [inputs.NO_BROKERS.prefixed("Note: ")], heading, main="metrics")

    def listing(top: pd.DataFrame, title: str, communities: str) -> Listing:
        title += f", between {communities if own is None else 'the given communities'}"
        return Listing(top, title, top.drop(columns="n_communities"))

    keywords = given(options, "alpha", "model")
    with stage("Ranking brokers"):
        p = tk.broker_partition(g, **given(options, "seed", *LEIDEN)) if own is None else own
        bridges = tk.spanners(g, p, k=k, **keywords).query("score > 0")
        spanners = tk.cd_sha(g, partitions.get("given", partitions["clpa"]), k=k, **keywords)
    agreed = f"the {counted(p.n_communities, 'community', 'communities')} that Leiden's runs agree on"
    tables["spanners"] = listing(spanners, "Spanners by CD-SHA", "C-LPA's communities")
    tables["bridges"] = listing(bridges, "Brokers by bridge score", agreed)
    return Result(tables, g, heading=heading, main="spanners")


def spanners(options: Namespace) -> Result:
    """Rank the nodes that bridge communities, with Burt's measures."""
    if options.all_measures:
        refuse(options, ("method",), "with --all-measures")
    g, method = inputs.one_mode_graph(options), options.method or "bridge"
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
    whole = inputs.one_mode_graph(options)
    g, p = inputs.known_groups(options, whole)
    chance = given(options, "permutations", "seed")
    k = 10 if options.k is None else options.k
    ties = "Weight" if g.weighted else "Links"
    # A table that is not printed is made only on request, since it may be long.
    listings = {
        "segregation": lambda: Listing(
            tk.segregation(g, p, **chance), "Segregation, against shuffled groups"
        ),
        "groups": lambda: _groups(g, p, options),
        "mixing": lambda: Listing(tk.mixing_matrix(g, p), f"{ties} within and between groups"),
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
