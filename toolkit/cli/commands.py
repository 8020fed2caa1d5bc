"""What each command computes. Its docstring is its help."""

from argparse import Namespace
from pathlib import Path
from typing import Any

import pandas as pd

import toolkit as tk
from toolkit._util.checks import check_choice
from toolkit.cli import inputs
from toolkit.cli.inputs import BUILDING, CLPA, LEIDEN, READING, given, refuse
from toolkit.cli.messages import stage
from toolkit.cli.output import TABLE_SUFFIXES, Listing, Result
from toolkit.compare.detectors import HEADLINE
from toolkit.compare.runs import named_entrants
from toolkit.detectors.catalogue import DETECTORS
from toolkit.errors import InputError
from toolkit.io.files import atomic_path

_DETECTOR_OPTIONS = ("n_iterations", "objective", *CLPA)  # `metrics` has its own resolution and engine
_METRIC_OPTIONS = ("resolution", "self_loops", "corrected")


def analyze(options: Namespace) -> Result:
    """Summarise a graph, score Leiden beside C-LPA, and list the top spanners."""
    g = inputs.graph(options)
    own = {} if options.partition is None else {"given": inputs.partition(options, options.partition, g)}
    found = {
        "leiden": inputs.detected(options, g, "leiden", LEIDEN),
        "clpa": inputs.detected(options, g, "clpa", CLPA),
    }
    scores = pd.DataFrame({name: tk.global_metrics(g, p) for name, p in (found | own).items()})
    tables = {"metrics": Listing(scores, "Global metrics", _one_orientation(scores, g.directed))}
    keywords: dict[str, Any] = {"k": 10} | given(options, "k", "alpha", "model")

    def table(top: pd.DataFrame, title: str, whose: str) -> Listing:
        title += f", between {'the given' if own else whose} communities"
        return Listing(top, title, top.drop(columns="n_communities"))

    with stage("Ranking spanners"):
        spanning = tk.spanners(g, own.get("given", found["clpa"]), **keywords)
        finer = own["given"] if own else tk.unmerge(g, found["leiden"])
        bridging = tk.spanners(g, finer, "bridge", **keywords).query("score > 0")
    leidens = "Leiden's" if finer is found["leiden"] else f"Leiden's {finer.n_communities:,} unmerged"
    tables["spanners"] = table(spanning, "Spanners by CD-SHA", "C-LPA's")
    tables["bridges"] = table(bridging, "Brokers by bridge score", leidens)
    return Result(tables, g, heading=options.file or "Zachary's karate club", main="spanners")


def detect(options: Namespace) -> Result:
    """Give each node's community. With -o NAME.gexf and the like, write the graph with them."""
    g = inputs.graph(options)
    p = inputs.detected(options, g, options.detector or "leiden")
    if options.output and not options.format and Path(options.output).suffix.lower() not in TABLE_SUFFIXES:
        tk.write(g, options.output, partition=p)
        return Result({}, g, [repr(p)])
    return Result({"communities": Listing(p.to_series().to_frame())}, g, [repr(p)])


def metrics(options: Namespace) -> Result:
    """Score partitions by the global community metrics. The default partition is Leiden's."""
    if options.partition:
        refuse(options, ("detector", *_DETECTOR_OPTIONS), "with --partition")
    if options.per_community or options.config:
        unused = _METRIC_OPTIONS if options.partition else _METRIC_OPTIONS[1:]
        refuse(options, unused, "with --per-community or --config")
    if options.per_community and options.config:
        raise InputError("--per-community has no effect with --config, which lists its own metrics")
    if options.engine:
        return _tables_by_partition(
            options, {path: _query(options, path) for path in _query_partitions(options)}
        )
    refuse(options, ("memory_limit",), "without --engine")
    g = inputs.graph(options)
    detector = options.detector or "leiden"
    flags = _DETECTOR_OPTIONS + (("resolution",) if "resolution" in DETECTORS[detector].options else ())
    named = inputs.partitions(options, g) or {detector: inputs.detected(options, g, detector, flags)}
    if options.config:
        return _relison(options, g, named)
    score = tk.community_table if options.per_community else tk.global_metrics
    keywords = {} if options.per_community else given(options, *_METRIC_OPTIONS)
    return _tables_by_partition(options, {name: score(g, p, **keywords) for name, p in named.items()}, g)


def spanners(options: Namespace) -> Result:
    """Rank the nodes that bridge communities, with Burt's measures."""
    if options.all_measures:
        refuse(options, ("method",), "with --all-measures")
    g = inputs.graph(options)
    method, p = options.method or "cd_sha", inputs.chosen_partition(options, g)
    keywords = given(options, "alpha", "sample", "seed", "model")
    with stage("Ranking spanners"):
        if options.all_measures:
            table = tk.brokers(g, p, **keywords).iloc[: options.k]
        else:
            table = tk.spanners(g, p, method, options.k, **keywords)
    few = not options.all_measures and options.k is not None and len(table) < options.k
    return Result({"spanners": Listing(table)}, g, [f"{method} finds only {len(table):,}."] * few)


def compare(options: Namespace) -> Result:
    """Run detectors side by side, and measure how far they agree."""
    g = inputs.graph(options)
    entrants = named_entrants(g, inputs.detector_names(options))
    entrants |= {
        f"{name} (given)" if name in entrants else name: p
        for name, p in inputs.partitions(options, g).items()
    }
    truth = options.truth and inputs.partition(options, options.truth, g, partial=True)
    with stage(f"Running {', '.join(map(str, entrants))}"):
        comparison = tk.compare_detectors(g, entrants, truth=truth, **given(options, "runs", "seed"))
    if not comparison.partitions:
        raise InputError("every detector failed")
    summary = comparison.summary
    numbers = summary.drop(columns=["note", "error"])
    by_metric = numbers[list(dict.fromkeys([*numbers.filter(HEADLINE), *numbers]))].T.rename_axis("metric")
    tables = {
        "summary": Listing(summary, "Means over runs", _one_orientation(by_metric, g.directed)),
        "agreement": Listing(comparison.agreement.set_index(["first", "second"]), "Agreement"),
        "runs": Listing(comparison.runs.set_index("detector"), printed=False),
    }
    notes = [note for note in comparison.notes if " failed: " not in note]  # failures are told as they happen
    return Result(tables, g, notes, main="summary")


def plot(options: Namespace) -> Result:
    """Draw the communities, with the top brokers by bridge score, as PNG, PDF or SVG."""
    check_choice("picture format", Path(options.output).suffix.lower(), (".png", ".pdf", ".svg"))
    draw = tk.plot.network
    g = inputs.graph(options)
    p = inputs.chosen_partition(options, g) or inputs.detected(options, g, "leiden")
    with stage("Drawing"), atomic_path(options.output) as path:
        top = tk.spanners(
            g, p if options.partition else tk.unmerge(g, p), "bridge", 5 if options.k is None else options.k
        )
        figure: Any = draw(g, p, highlight=top.query("score > 0"), **given(options, "seed")).figure
        figure.savefig(path)
    return Result({}, g)


def report(options: Namespace) -> Result:
    """Write one self-contained HTML page about a graph."""
    g = inputs.graph(options)
    p = options.partition and inputs.partition(options, options.partition, g)
    truth = options.truth and inputs.partition(options, options.truth, g, partial=True)
    keywords: dict[str, Any] = {"title": Path(options.file).name} | given(
        options, "title", "runs", "k", "seed"
    )
    with stage("Writing the report"):
        tk.report(g, options.output, p, detectors=inputs.detector_names(options), truth=truth, **keywords)
    return Result({}, g)


def _one_orientation(scores: pd.DataFrame, directed: bool) -> pd.DataFrame:
    """On an undirected graph the degree Gini's four orientations agree, so show one."""
    return scores if directed else scores[~scores.index.str.endswith(("_in", "_out", "_mutual"))]


def _tables_by_partition(
    options: Namespace, results: dict[str, pd.Series | pd.DataFrame], g: tk.Graph | None = None
) -> Result:
    if len(results) == 1:
        table = pd.DataFrame(next(iter(results.values())))
    elif options.per_community:
        table = pd.DataFrame(pd.concat(results, names=["partition"]))
    else:
        table = pd.DataFrame(results)
    return Result({"metrics": Listing(table)}, g)


def _relison(options: Namespace, g: tk.Graph, named: dict[str, tk.Partition]) -> Result:
    suffix = Path(options.output or "").suffix.lower()
    own_layout = options.output and not options.format and suffix not in (".csv", ".json")
    table = tk.relison_metrics(g, named, options.config, output=options.output if own_layout else None)
    if own_layout:
        return Result({}, g)
    if table["community"].isna().all():
        table = table.drop(columns="community")
    return Result({"metrics": Listing(table.set_index(["partition", "metric"]))}, g)


def _query_partitions(options: Namespace) -> list[str]:
    if not options.partition:
        raise InputError("--engine needs --partition, since the detectors work in memory")
    in_memory = ("input_format", "partition_header", "largest_component", "config")
    refuse(options, (*READING[2:], *in_memory), "with --engine")
    tk.set_threads(options.threads)
    return list(options.partition)


def _query(options: Namespace, members: str) -> pd.Series | pd.DataFrame:
    from toolkit.lazy.files import scan

    columns = {
        name: str(value) for name, value in given(options, "source", "target", "node", "community").items()
    }
    keywords: dict[str, Any] = given(options, *BUILDING, *_METRIC_OPTIONS) | columns
    score = tk.lazy.community_table if options.per_community else tk.lazy.global_metrics
    with (
        stage("Querying"),
        scan(options.file, members, options.engine, options.memory_limit, **columns) as frames,
    ):
        return score(*frames, **keywords)
