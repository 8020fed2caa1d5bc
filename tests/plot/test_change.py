"""The pictures of added links, of time and of benchmarks."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex

import toolkit as tk
from tests.change import planted
from tests.plot.looking import assert_finished, caption, colours, layer, legend, written

OVER_TIME = ["flows", "trajectories", "snapshots"]


@pytest.fixture(scope="module")
def tracking():
    return tk.track(planted.history(0, times=4, groups=6, size=20)[0])


def layers(ax, gid):
    return [artist for artist in ax.get_children() if artist.get_gid() == gid]


def key(ax):
    handles = ax.get_legend().legend_handles
    return {
        int(text.split(":")[0]): to_hex(x.get_facecolor())
        for text, x in zip(legend(ax), handles, strict=True)
    }


def test_blocks_and_ribbons_are_as_thick_as_their_members_are_many():
    partitions = [[set("abcdef"), set("gh")], [set("abcd"), set("efgx")]]
    ax = tk.plot.flows(tk.track([{node: [] for node in set.union(*p)} for p in partitions], partitions))
    assert sorted(block.get_height() for block in layers(ax, "blocks")) == [2, 4, 4, 6]
    outlines = [path.vertices for path in layer(ax, "ribbons").get_paths()]
    assert [np.ptp(xy[xy[:, 0] == xy[0, 0], 1]) for xy in outlines] == pytest.approx([4, 2, 1])


def test_a_community_has_one_colour_in_every_picture(tracking):
    expected = key(tk.plot.flows(tracking))
    assert len(set(expected.values())) == len(expected) == len(tracking.sizes)
    panels = layers(tk.plot.snapshots(tracking), "nodes")
    for panel, (time, g) in zip(panels, tracking.graphs.items(), strict=True):
        p = tracking.partitions[time]
        wanted = [expected[p[node]] for node in sorted(g.nodes)]
        assert list(map(to_hex, panel.get_facecolors())) == wanted
        assert list(map(to_hex, colours(tk.plot.network(g, p), g).values())) == wanted
    node = tracking.membership.dropna().index[0]
    dots = layer(tk.plot.trajectories(tracking, [node]), "dots")
    assert list(map(to_hex, dots.get_facecolors())) == [expected[c] for c in tracking.membership.loc[node]]


def test_small_multiples_keep_nodes_in_place(tracking):
    panels = layers(tk.plot.snapshots(tracking), "nodes")
    first, *others = (
        pd.DataFrame(panel.get_offsets(), sorted(g.nodes))
        for panel, g in zip(panels, tracking.graphs.values(), strict=True)
    )
    for other in others:
        shift = (other - first).dropna()
        assert len(shift) > 50
        np.testing.assert_allclose(shift - shift.iloc[0], 0, atol=1e-9)


def test_a_trajectory_is_as_high_as_the_score(tracking):
    node = tracking.bridge.dropna().sum(axis=1).idxmax()
    heights = -tk.plot.trajectories(tracking, node).lines[0].get_ydata()
    np.testing.assert_allclose(
        heights / heights.max(), tracking.bridge.loc[node] / tracking.bridge.loc[node].max()
    )


@pytest.mark.parametrize("name", OVER_TIME)
def test_many_times_and_communities_and_a_gap(name):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(60, size=(600, 2)), columns=["source", "target"])
    table["sent"] = pd.Timestamp("2021-03-01") + pd.to_timedelta(
        rng.choice([*range(9), *range(12, 30)], 600), "D"
    )
    ax = getattr(tk.plot, name)(tk.track(tk.snapshots(table, "sent", "day")))
    assert_finished(ax)
    assert "others" in legend(ax)[-1]
    assert "2021-03-01" in written(ax) | {text.get_text() for text in ax.get_xticklabels()}


def test_the_column_of_times_names_the_axis_and_the_panels():
    t = tk.track(
        tk.snapshots(pd.DataFrame({"source": ["a", "a"], "target": ["b", "c"], "book": [1, 2]}), "book")
    )
    assert tk.plot.flows(t).get_xlabel() == "Book"
    assert written(tk.plot.snapshots(t)) == {"Book 1", "Book 2"}
    assert written(tk.plot.snapshots(t, times=[2])) == {"Book 2"}


def test_effects_are_read_off_their_scale():
    sets = {"few": [(0, 33)], "many": [(0, node) for node in range(22, 30)]}
    ax = tk.plot.effects(tk.link_effects(tk.datasets.karate(), "club", sets), "weak_ties")
    scale = np.polyfit(ax.get_xticks(), [float(text.get_text()) for text in ax.get_xticklabels()], 1)
    assert np.polyval(scale, layer(ax, "dots").get_offsets()[:, 0]).tolist() == pytest.approx([12, 19])


def test_effects_show_their_spread_and_a_configurations_metrics():
    g = tk.datasets.karate()
    table = tk.link_effects(g, ["club", tk.leiden(g)], [(0, 33)], config={"Weak ties": {}}, difference=True)
    ax = tk.plot.effects(table)
    assert (written(ax), ax.get_xlabel()) == ({"Weak ties"}, "Change")
    assert "standard deviation" in caption(ax)


def test_benchmark_curves_are_means_in_a_band_of_one_deviation():
    table = pd.DataFrame({"detector": "x", "mixing": [0.1] * 3 + [0.5] * 3, "graph": [0, 1, 2] * 2})
    ax = tk.plot.benchmark(table.assign(ami=[1, 1, None, 0.2, 0.4, 0.6]))
    assert ax.lines[0].get_ydata().tolist() == pytest.approx([1, 0.4])
    band = ax.collections[0].get_paths()[0].vertices
    assert np.unique(band[band[:, 0] == 0.5, 1]).tolist() == pytest.approx([0.2, 0.6])
    assert "1 run that failed" in caption(ax)


def test_bad_input(tracking):
    for name in (*OVER_TIME, "effects", "benchmark"):
        with pytest.raises(tk.InputTypeError, match="takes the result of"):
            getattr(tk.plot, name)(tracking.graphs)
    with pytest.raises(tk.InputError, match="no graph has the node 'Jon'"):
        tk.plot.trajectories(tracking, "Jon")
    with pytest.raises(tk.InputError, match="too many"):
        tk.plot.trajectories(tracking, tracking.nodes)
    with pytest.raises(tk.InputError, match="no community 99"):
        tk.plot.flows(tracking, names={99: "x"})


@pytest.mark.parametrize("name", OVER_TIME)
def test_five_novels_make_a_finished_figure(name, public):
    assert_finished(getattr(tk.plot, name)(tk.track(tk.snapshots(public / "data/asoiaf_books.csv", "book"))))
