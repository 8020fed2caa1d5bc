"""Finding partitions, and comparing them."""

from argparse import Namespace

import toolkit as tk
from toolkit.cli import inputs
from toolkit.cli.destinations import writes_graph
from toolkit.cli.inputs import given
from toolkit.cli.messages import stage
from toolkit.cli.output import Listing, Result
from toolkit.compare.detectors import HEADLINE
from toolkit.compare.runs import folding_notes, named_entrants
from toolkit.errors import InputError
from toolkit.metrics.formulas import distinct_metrics


def detect(options: Namespace) -> Result:
    """Give each node's community. With -o NAME.gexf and the like, write the graph with them."""
    g = inputs.graph(options)
    p = inputs.detected(options, g, options.detector or "leiden")
    if writes_graph(options):
        tk.write(g, options.output, partition=p)
        return Result({}, g, [repr(p)])
    return Result({"communities": Listing(p.to_series().to_frame())}, g, [repr(p)])


def compare(options: Namespace) -> Result:
    """Run detectors side by side, and measure how far they agree."""
    g, named = inputs.partitioned(options, options.partition)
    entrants = named_entrants(g, inputs.detector_names(options))
    entrants |= {f"{name} (given)" if name in entrants else name: p for name, p in named.items()}
    truth = inputs.truth(options, g)
    with stage(f"Running {', '.join(map(str, entrants))}"):
        comparison = tk.compare_detectors(g, entrants, truth=truth, **given(options, "runs", "seed"))
    if not comparison.partitions:
        raise InputError("every detector failed")
    summary = comparison.summary
    numbers = summary.drop(columns=["note", "error", *summary.filter(regex="_std$")])
    by_metric = numbers[list(dict.fromkeys([*numbers.filter(HEADLINE), *numbers]))].T.rename_axis("metric")
    tables = {
        "summary": Listing(summary, "Means over runs", distinct_metrics(by_metric, g.directed)),
        "agreement": Listing(comparison.agreement.set_index(["first", "second"]), "Agreement"),
        "runs": Listing(comparison.runs.set_index("detector"), printed=False),
    }
    notes = folding_notes(comparison.partitions.values())  # failures are told as they happen
    return Result(tables, g, notes, main="summary")
