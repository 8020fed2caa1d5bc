"""Pictures, on matplotlib.

Every plot takes `ax=` and returns the Axes, so `tk.plot.network(g).figure.savefig("network.pdf")` saves it.
None changes `rcParams` or any random state, and each says in its caption what it left out.
"""

# ruff: noqa: E402 - matplotlib is checked for before the modules that import it

from toolkit._util.checks import require

require("matplotlib", "plotting")

from toolkit.plot.alluvial import flows
from toolkit.plot.benchmark_curves import benchmark
from toolkit.plot.brokers import broker_stability, removal_curves, roles, spanner_comparison
from toolkit.plot.community_graphs import community_graph
from toolkit.plot.comparisons import agreement, metrics, modularity_test, resolution_sweep
from toolkit.plot.ego_networks import ego
from toolkit.plot.layouts import layout
from toolkit.plot.link_effects import effects
from toolkit.plot.mixing import heatmap, lorenz
from toolkit.plot.networks import network
from toolkit.plot.small_multiples import snapshots
from toolkit.plot.timelines import trajectories

__all__ = [
    "agreement",
    "benchmark",
    "broker_stability",
    "community_graph",
    "effects",
    "ego",
    "flows",
    "heatmap",
    "layout",
    "lorenz",
    "metrics",
    "modularity_test",
    "network",
    "removal_curves",
    "resolution_sweep",
    "roles",
    "snapshots",
    "spanner_comparison",
    "trajectories",
]
