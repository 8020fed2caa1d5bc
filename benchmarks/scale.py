"""Time, and peak bytes a link beyond the graph, as graphs grow and in awkward shapes"""

import numpy as np

import toolkit as tk
from benchmarks import inputs
from benchmarks.measure import duration, header, ours, row


def main():
    header("Graph", "Links", "`clpa`", "`global_metrics`", "`burt`", "`cd_sha`")
    for links in (1_000_000, 10_000_000):
        run("LFR", inputs.lfr(links))
    run("LFR, directed and weighted", inputs.variant(inputs.lfr(10_000_000), True, True))
    for links in (1_000_000, 10_000_000):
        run("Large hubs", inputs.hubs(links))
    n = 1_000_000
    steps = np.arange(1, n)
    run("Star", inputs.from_ends(n, np.c_[0 * steps, steps]))
    path = inputs.from_ends(n, np.c_[steps - 1, steps])
    run("Path", path)
    run("Path, all singletons", path, tk.as_partition(np.arange(n), path))
    run("Clique", inputs.from_ends(1415, np.column_stack(np.triu_indices(1415, 1))))


def run(name, g, given=None):
    p = given or tk.clpa(g)
    calls = [tk.clpa, lambda g: tk.global_metrics(g, p), tk.burt, lambda g: tk.cd_sha(g, given)]
    timed = [ours(call, g, budget=1) for call in calls]
    row(
        name,
        f"{g.n_edges:,}",
        *(f"{duration(t.seconds)}, {t.megabytes * 1e6 / g.n_edges:.0f} B" for t in timed),
    )
