"""What holds for all plots."""

import io
import random
import subprocess
import sys

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

import toolkit as tk
from tests.graphs import parse
from tests.plot.looking import assert_finished

ODD = ["$x$", "_a", "<b>", r"$\frac{$", "two\nlines", "x" * 200]


def _compared(g, p):
    return tk.compare_detectors(g, {"leiden": "leiden", **dict.fromkeys(ODD[:4], p)}, runs=2)


def _tracked(g, p):
    return tk.track(dict.fromkeys(ODD[:2], g), [p, tk.leiden(g)])


def _effects(g, p):
    return tk.link_effects(g, p, {name: [(u, v) for u in g.nodes[:2] for v in g.nodes] for name in ODD[:4]})


CURVES = pd.DataFrame({"detector": ODD, "mixing": 0.1, "graph": 0, "ami": 0.5})
PLOTS = {
    "network": lambda g, p, ax: tk.plot.network(g, p, g.nodes[:4], ax),
    "community_graph": lambda g, p, ax: tk.plot.community_graph(g, p, g.nodes[:4], ax),
    "ego": lambda g, p, ax: tk.plot.ego(g, g.nodes[0], p, ax),
    "heatmap": tk.plot.heatmap,
    "lorenz": tk.plot.lorenz,
    "roles": lambda g, p, ax: tk.plot.roles(g, p, g.nodes[:4], ax),
    "agreement": lambda g, p, ax: tk.plot.agreement(_compared(g, p), ax=ax),
    "metrics": lambda g, p, ax: tk.plot.metrics(_compared(g, p), ax=ax),
    "resolution_sweep": lambda g, p, ax: tk.plot.resolution_sweep(tk.resolution_sweep(g, runs=2), ax),
    "modularity_test": lambda g, p, ax: tk.plot.modularity_test(tk.modularity_test(g, rewirings=5), ax),
    "spanner_comparison": lambda g, p, ax: tk.plot.spanner_comparison(tk.compare_spanners(g, p=p), ax),
    "removal_curves": lambda g, p, ax: tk.plot.removal_curves(tk.removal_curves(g, p=p), ax=ax),
    "broker_stability": lambda g, p, ax: tk.plot.broker_stability(tk.broker_stability(g, runs=2), ax),
    "flows": lambda g, p, ax: tk.plot.flows(_tracked(g, p), ax),
    "trajectories": lambda g, p, ax: tk.plot.trajectories(_tracked(g, p), ax=ax),
    "snapshots": lambda g, p, ax: tk.plot.snapshots(_tracked(g, p), ax),
    "effects": lambda g, p, ax: tk.plot.effects(_effects(g, p), ax=ax),
    "benchmark": lambda g, p, ax: tk.plot.benchmark(CURVES, ax=ax),
}
each_plot = pytest.mark.parametrize("name", PLOTS)


def test_no_plot_is_left_out():
    assert {*PLOTS, "layout"} == set(tk.plot.__all__)


@each_plot
def test_it_is_finished_and_leaves_global_state_alone(name):
    before = dict(mpl.rcParams), random.getstate(), np.random.get_state()[1].tolist()  # noqa: NPY002
    ax = PLOTS[name](tk.datasets.karate(), "club", None)
    assert_finished(ax)
    assert ax.get_legend() or ax.child_axes  # a legend, or a colour bar
    assert (ax.get_xlabel() and ax.get_ylabel()) or not ax.get_frame_on()  # labelled, or a map
    assert before == (dict(mpl.rcParams), random.getstate(), np.random.get_state()[1].tolist())  # noqa: NPY002


@each_plot
def test_it_draws_on_the_axes_given(name):
    _, (left, right) = pyplot.subplots(1, 2, figsize=(12, 4.5))
    assert PLOTS[name](tk.datasets.karate(), "club", right) is right
    assert_finished(right)
    assert len(pyplot.get_fignums()) == 1
    assert not left.has_data()


@each_plot
def test_odd_names_stay_text(name):
    a, b, c, d, e, f = ODD
    g = tk.as_graph({a: [b, c, d, e, f], b: [c], d: [e, f], e: [f]})
    ax = PLOTS[name](g, {a: a, b: b, c: c, d: d, e: d, f: f}, None)
    assert_finished(ax)
    if name in ("network", "community_graph", "ego", "heatmap", "roles", "agreement", "metrics"):
        with mpl.rc_context({"svg.fonttype": "none"}):
            ax.figure.savefig(page := io.StringIO(), format="svg")
        assert all(f">{text}" in page.getvalue() for text in ("$x$", "_a", "&lt;b&gt;"))


@each_plot
@pytest.mark.parametrize("shorthand", ["", "a", "a b c", "aa", "ab2 bc1 ca1"])
def test_degenerate_graphs_draw(name, shorthand):
    g = parse(shorthand).graph()
    if name != "ego" or g.n_nodes:
        assert_finished(PLOTS[name](g, tk.leiden(g), None))


@pytest.mark.parametrize("name", ["community_graph", "heatmap"])
@pytest.mark.parametrize("weight", ["1e-200", "1e200"])
def test_extreme_weights_are_written_short(name, weight):
    assert_finished(PLOTS[name](parse(f"ab{weight} bc{weight}").graph(), [0, 0, 1], None))


def test_a_missing_matplotlib_is_named():
    code = "import sys; sys.modules['matplotlib'] = None; import toolkit as tk; tk.plot"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "MissingDependencyError: plotting needs matplotlib" in result.stderr
