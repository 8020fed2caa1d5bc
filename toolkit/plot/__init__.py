"""Pictures, on matplotlib.

Every plot takes `ax=` and returns the Axes, so `tk.plot.network(g).figure.savefig("network.pdf")` saves it.
None changes `rcParams` or any random state, and each says in its caption what it left out.
"""

# ruff: noqa: E402 - matplotlib is checked for before the modules that import it

from toolkit._util.checks import require

require("matplotlib", "plotting")

from toolkit.plot.brokers import broker_stability, removal_curves, roles, spanner_comparison
from toolkit.plot.community_graphs import community_graph
from toolkit.plot.comparisons import agreement, metrics, modularity_test, resolution_sweep
from toolkit.plot.ego_networks import ego
from toolkit.plot.layouts import layout
from toolkit.plot.mixing import heatmap, lorenz
from toolkit.plot.networks import network

__all__ = [
    "agreement",
    "broker_stability",
    "community_graph",
    "ego",
    "heatmap",
    "layout",
    "lorenz",
    "metrics",
    "modularity_test",
    "network",
    "removal_curves",
    "resolution_sweep",
    "roles",
    "spanner_comparison",
]
