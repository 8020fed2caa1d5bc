"""Every other public call and command, on an LFR graph of 200,000 links"""

import contextlib
import io
import tempfile
from functools import partial
from pathlib import Path

import toolkit as tk
from benchmarks import inputs
from benchmarks.measure import duration, header, ours, row
from toolkit.cli import main as command_line
from toolkit.holes.rankings import METHODS

SLOW_DETECTORS = (
    "infomap",
    "walktrap",
    "fast_greedy",
    "sbm",
)  # the libraries' own time is all there is to see


def main():
    plain = inputs.lfr(200_000)
    graphs = [
        plain,
        inputs.variant(plain, weighted=True),
        inputs.variant(plain, True),
        inputs.variant(plain, True, True),
    ]
    header("Call", "Plain", "Weighted", "Directed", "Both")
    with tempfile.TemporaryDirectory() as folder:
        tables = [calls(g, Path(folder, str(i))) for i, g in enumerate(graphs)]
        for name in tables[0]:
            row(
                name,
                *(
                    duration(ours(t[name], g, budget=0.2).seconds)
                    for t, g in zip(tables, graphs, strict=True)
                ),
            )


def calls(g, folder):
    folder.mkdir()
    p, q = tk.leiden(g), tk.clpa(g)
    table = {
        "as_partition, a dict": partial(tk.as_partition, p.to_series().to_dict()),
        "as_partition, groups": partial(tk.as_partition, p.communities()),
        "burt, ego": partial(tk.burt, model="ego"),
        "agreement": lambda g: tk.agreement(p, q),
        "compare_detectors, 2 runs": partial(tk.compare_detectors, runs=2),
        "resolution_sweep, 2 runs": partial(tk.resolution_sweep, resolutions=[0.5, 2], runs=1),
        "consensus, 3 runs": partial(tk.consensus, runs=3),
        "modularity_test, 2 rewirings": partial(tk.modularity_test, rewirings=2),
        "broker_stability, 2 runs": partial(tk.broker_stability, runs=2),
        "relison_metrics": lambda g: tk.relison_metrics(g, {"p": p}, {"Modularity": {}, "Weak ties": {}}),
    }
    table |= {call.__name__: call for call in (tk.burt, tk.cd_scores, tk.cd_sha, tk.broker_partition)}
    table |= {call.__name__: partial(call, p=p) for call in (tk.global_metrics, tk.community_table)}
    table |= {f"metrics.{name}": partial(getattr(tk.metrics, name), p=p) for name in tk.metrics.__all__}
    for call in (tk.brokers, tk.compare_spanners, tk.removal_curves):
        table[f"{call.__name__}, 20 sources"] = partial(call, p=p, sample=20)
    table |= {f"spanners, {m}": partial(tk.spanners, p=p, method=m, k=10, sample=20) for m in METHODS}
    for name in tk.detector_table().index.difference(SLOW_DETECTORS):
        table[f"detect, {name}"] = partial(tk.detect, detector=name)
    for name in set(tk.backends.__all__) - {"to_graph_tool", "to_numpy"}:
        table[f"backends.{name}"] = getattr(tk.backends, name)
    settling = {"directed": g.directed, "weight": g.weighted}
    for suffix in ("csv", "parquet", "gml", "graphml", "gexf", "net"):
        tk.write(g, path := folder / f"graph.{suffix}", p)
        table[f"write, {suffix}"] = partial(tk.write, path=path, partition=p)
        table[f"read, {suffix}"] = lambda g, path=path: tk.read(path, **settling)
    p.to_series().to_csv(folder / "partition.csv")
    table["read_partition"] = partial(tk.read_partition, folder / "partition.csv")
    flags = [str(folder / "graph.csv"), *["--directed"] * g.directed, *["--weight"] * g.weighted]
    for name in ("analyze", "detect", "metrics", "spanners", "compare"):
        table[f"toolkit {name}"] = lambda g, name=name: quietly([name, *flags])
    table["toolkit report"] = lambda g: quietly(["report", *flags, "-o", str(folder / "report.html")])
    return dict(sorted(table.items()))


def quietly(arguments):
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()) as errors:
        status = command_line(arguments)
    assert status == 0, errors.getvalue()
