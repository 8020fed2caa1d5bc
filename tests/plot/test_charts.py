import networkx as nx
import numpy as np
import pytest

import toolkit as tk
from tests.graphs import BARBELL, HALVES, parse, random_case
from tests.plot.looking import caption, legend, written

KARATE = tk.datasets.karate()


def cells(ax):
    return ax.collections[0].get_array().filled(0)


@pytest.mark.parametrize("seed", range(8))
def test_the_heatmap_counts_each_pair(seed):
    case = random_case(seed, most=30)
    p = {node: node % 3 for node in case.nodes}
    ax = tk.plot.heatmap(case.graph(), p)
    order = [int(name.get_text()) for name in ax.get_yticklabels()]
    expected = np.zeros((3, 3))
    for u, v, w in case.rows:
        expected[p[u], p[v]] += w
        if not case.directed and p[u] != p[v]:
            expected[p[v], p[u]] += w
    assert cells(ax) == pytest.approx(expected[np.ix_(order, order)])


def test_the_heatmap_says_what_it_cut():
    ax = tk.plot.heatmap(nx.path_graph(100), list(range(100)))
    assert cells(ax).shape == (30, 30)
    assert "30 largest of 100" in caption(ax)
    ax = tk.plot.heatmap(parse("ab bc y zz").graph(), [0, 0, 1, 2, 3])
    assert (cells(ax).tolist(), caption(ax)) == ([[1, 1], [1, 0]], "Not shown: 2 isolates.")


@pytest.mark.parametrize("seed", range(8))
def test_the_area_under_a_lorenz_curve_gives_its_metric(seed):
    case = random_case(seed, most=30)
    g, p = case.graph(), {node: node % 5 for node in case.nodes}
    size, degree, weak, pairs = (
        2 * np.trapezoid(*line.get_data()[::-1]) for line in tk.plot.lorenz(g, p).lines[:4]
    )
    k = len(set(p.values()))
    assert [*(1 - (1 - area) * k / (k - 1) for area in (size, degree, weak)), pairs] == pytest.approx(
        [
            tk.metrics.size_gini_complement(g, p),
            tk.metrics.degree_gini_complement(g, p, "complete"),
            tk.metrics.degree_gini_complement(g, p),
            tk.metrics.edge_gini_complement(g, p),
        ]
    )


def test_the_role_plane_places_a_broker():
    g = parse("ab ac ad de z").graph()
    ax = tk.plot.roles(g, [set("abcd"), set("e"), set("z")], highlight=["d", "z"])
    # Inside degrees are 3, 1, 1, 1, and d has one tie of two outside.
    assert ax.collections[-1].get_offsets().tolist() == [pytest.approx([0.5, -1 / np.sqrt(3)])]
    assert "1 isolate" in caption(ax)
    assert "drawn at 0" in caption(ax)


def test_agreement_is_symmetric_with_a_blank_diagonal():
    c = tk.compare_detectors(parse(BARBELL).graph(), {"same": HALVES, "one": [0] * 6}, truth=HALVES)
    assert cells(tk.plot.agreement(c, "vi")) == pytest.approx(
        np.log(2) * np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]])
    )


def test_bars_are_true_to_scale_or_say_that_they_are_shares():
    c = tk.compare_detectors(parse(BARBELL).graph(), {"halves": HALVES, "pairs": [0, 0, 1, 1, 2, 2]})
    true = tk.plot.metrics(c, "modularity")
    assert [bar.get_width() for bar in true.patches] == pytest.approx([5 / 14, 4 / 49])
    shares = tk.plot.metrics(c, ["weak_ties"])
    assert [bar.get_width() for bar in shares.patches] == [0.25, 1]
    assert (written(shares), shares.get_xlabel()) == ({"1", "4"}, "Share of the highest value")


def test_a_failed_detector_keeps_its_line():
    c = tk.compare_detectors(KARATE, {"club": "club", "broken": lambda g, seed: 1 / 0})
    assert legend(tk.plot.metrics(c)) == ["club (2)", "broken (failed)"]
    assert written(tk.plot.agreement(c)) == {"Agreement needs two partitions."}


@pytest.mark.parametrize(
    ("steps", "scale"),
    [([0.1, 1, 10], "log"), ([0, 1, 10], "linear"), ([1, 2, 3], "linear"), ([1], "linear")],
)
def test_the_sweep_chooses_a_scale_and_counts_communities(steps, scale):
    sweep = tk.resolution_sweep(parse(BARBELL).graph(), steps)
    ax = tk.plot.resolution_sweep(sweep)
    assert ax.get_xscale() == scale
    assert ax.lines[0].get_xydata()[steps.index(1)] == pytest.approx([1, 5 / 14])
    assert ax.child_axes[0].get_xticklabels()[steps.index(1)].get_text() == "2"


def test_removal_curves_draw_each_method():
    curves = tk.removal_curves(parse(BARBELL).graph(), k=2, methods=["bridge"])
    ax = tk.plot.removal_curves(curves, "largest_component")
    assert legend(ax) == ["Bridge", "Random"]
    assert list(ax.lines[0].get_ydata()) == [6, 3, 2]


@pytest.mark.parametrize(
    ("plot", "maker"),
    [
        ("agreement", "compare_detectors"),
        ("metrics", "compare_detectors"),
        ("resolution_sweep", "resolution_sweep"),
        ("modularity_test", "modularity_test"),
        ("spanner_comparison", "compare_spanners"),
        ("removal_curves", "removal_curves"),
        ("broker_stability", "broker_stability"),
    ],
)
def test_the_wrong_argument_points_to_the_right_call(plot, maker):
    for wrong in (KARATE, tk.burt(KARATE)):
        with pytest.raises(tk.InputTypeError, match=f"tk.{maker}"):
            getattr(tk.plot, plot)(wrong)


def test_the_heatmap_shows_observed_over_expected():
    # Each half has degree 7 of 14, so 7/4 links are expected inside one, and 7/2 between them.
    ax = tk.plot.heatmap(parse(BARBELL).graph(), HALVES, values="ratio")
    assert cells(ax) == pytest.approx(np.array([[12, 2], [2, 12]]) / 7)
    assert written(ax) == {"1.71", "0.29"}
    cut = tk.plot.heatmap(parse(BARBELL).graph(), [0, 0, 0, 1, 1, 2], values="expected", most=1)
    assert cells(cut).tolist() == [[7 / 4]]
    assert "0" in written(tk.plot.heatmap(parse("ab cd").graph(), [0, 0, 1, 1], values="ratio"))


def test_weights_are_called_weights():
    g = parse("ab2 bc1 ca1 cd3").graph()
    assert not any("Degree" in key for key in legend(tk.plot.lorenz(g, [0, 0, 1, 1])))
    assert "strength" in tk.plot.roles(g, [0, 0, 1, 1]).get_ylabel()
    assert tk.plot.heatmap(g, [0, 0, 1, 1]).child_axes[0].get_ylabel() == "Total weight"
