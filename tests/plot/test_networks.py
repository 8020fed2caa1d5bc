import io
import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.colors import to_hex
from matplotlib.text import Text
from scipy.spatial.distance import cdist

import toolkit as tk
from tests.graphs import BARBELL, HALVES, parse
from tests.plot.looking import assert_finished, caption, colours, counts, layer, legend, names, written

KARATE = tk.datasets.karate()


def test_nodes_and_links_are_drawn_where_a_layout_says():
    spots = {"a": (0, 0), "b": (4, 0), "c": (0, 3), "unused": (9, 9)}
    ax = tk.plot.network(parse("cb ba").graph(), layout=spots)
    assert layer(ax, "nodes").get_offsets().tolist() == [[0, 0], [4, 0], [0, 3]]
    assert [line.tolist() for line in layer(ax, "links").get_segments()] == [
        [[0, 0], [4, 0]],
        [[4, 0], [0, 3]],
    ]


def test_arrowheads_point_at_targets():
    ax = tk.plot.network(parse("ba", directed=True).graph(), layout={"a": (0, 0), "b": (10, 0)})
    (head,) = layer(ax, "arrows").get_paths()
    assert 0 < head.vertices[0, 0] < head.vertices[1, 0] < 5


@pytest.mark.parametrize("how", ["like", "layout"])
def test_matching_communities_keep_their_colour_and_place(how):
    g = tk.as_graph(nx.path_graph(10))
    p = [{0, 1, 2, 3, 4}, {5, 6, 7}, {8, 9}]
    q = {"z": {0, 1}, "y": {2}, "x": {3, 4, 5, 6, 7}, "w": {8, 9}}  # the order by size has changed
    before = tk.plot.network(g, p)
    after = tk.plot.network(g, q, **{how: p if how == "like" else tk.plot.layout(g, p)})
    old, new = colours(before, g), colours(after, g)
    assert [node for node in range(10) if old[node] == new[node]] == [0, 1, 5, 6, 7, 8, 9]
    assert new[2] not in old.values()
    assert np.array_equal(layer(before, "nodes").get_offsets(), layer(after, "nodes").get_offsets())


@pytest.mark.parametrize(
    ("highlight", "expected"),
    [
        ([33, 0, 33], {"0", "33"}),
        (8, {"8"}),
        ({1, 2}, {"1", "2"}),
        (np.array([4]), {"4"}),
        (pd.Series([5, 6]), {"5", "6"}),
        (pd.Series([True, False], [7, 8]), {"7"}),
        (tk.spanners(KARATE, method="pagerank", k=2), {"33", "0"}),
        (tk.spanners(KARATE, method="pagerank", k=2)["score"], {"33", "0"}),
        (tk.spanners(KARATE, method="pagerank", k=2).reset_index(), {"33", "0"}),
        (tk.brokers(KARATE), set(map(str, tk.brokers(KARATE).index[:10]))),
    ],
)
def test_every_way_to_highlight(highlight, expected):
    ax = tk.plot.network(KARATE, highlight=highlight)
    assert written(ax) == expected
    assert len(layer(ax, "rings").get_offsets()) == len(expected)


def test_a_tuple_can_be_one_label():
    assert written(tk.plot.network(nx.grid_2d_graph(3, 3), highlight=(1, 2))) == {"(1, 2)"}


def test_many_long_names_all_find_room():
    g = nx.relabel_nodes(nx.gnm_random_graph(300, 900, seed=0), "A rather long name, no. {}".format)
    ax = tk.plot.network(g, highlight=list(g)[:30])
    assert_finished(ax)
    assert written(ax) == set(list(g)[:20])
    assert "first 20 of 30" in caption(ax)


def test_names_are_placed_again_when_the_figure_is_resized():
    ax = tk.plot.network(nx.les_miserables_graph(), names=True)
    count = len(names(ax))
    ax.figure.set_size_inches(4.5, 3.5)
    assert_finished(ax)
    assert 0 < len(names(ax)) < count


def test_names_keep_off_nodes_and_lines_keep_off_names():
    g = nx.relabel_nodes(nx.planted_partition_graph(4, 25, 0.3, 0.02, seed=1), "The title of book {}".format)
    ax = tk.plot.network(g, "block", tk.spanners(g, "block", "bridge", k=10))
    boxes = {text: Text.get_window_extent(text) for text in names(ax)}
    nodes = ax.transData.transform(layer(ax, "nodes").get_offsets())
    assert len(boxes) == 10
    assert legend(ax)[-1] == "Broker"
    for text, box in boxes.items():
        assert not box.count_contains(nodes)
        assert not box.overlaps(ax.get_legend().get_window_extent())
        if text.arrow_patch.get_visible():
            line = np.linspace(ax.transData.transform(text.xy), box.get_points().mean(0), 200)
            assert [other for other in boxes if boxes[other].padded(-1).count_contains(line)] == [text]


def test_an_arrowhead_stops_outside_a_ring():
    ax = tk.plot.network(parse("ba", directed=True).graph(), highlight="a", layout={"a": (0, 0), "b": (9, 0)})
    (head,), (ring,) = layer(ax, "arrows").get_paths(), layer(ax, "rings").get_paths()
    assert head.vertices[:, 0].min() > ring.vertices[:, 0].max()


def test_isolates_are_a_small_grey_block():
    g = nx.karate_club_graph()
    g.add_nodes_from(range(34, 134))
    ax = tk.plot.network(g)
    points, painted = np.asarray(layer(ax, "nodes").get_offsets()), list(colours(ax, g).values())
    assert len(set(painted[34:])) == 1
    assert painted[34] not in painted[:34]
    assert np.ptp(points[34:], axis=0).prod() < np.ptp(points[:34], axis=0).prod() / 2
    assert cdist(points[:34], points[34:]).min() > 1
    assert (written(ax), legend(ax)[4:]) == ({"isolates"}, ["Isolates (100)"])
    assert "as 4 communities. Not shown: 100 isolates" in caption(tk.plot.community_graph(g))


def test_communities_of_one_colour_can_be_told_apart():
    g = nx.planted_partition_graph(12, 40, 0.2, 0.002, seed=0)
    ax = tk.plot.network(g, "block")
    points = np.asarray(layer(ax, "nodes").get_offsets())
    assert {text.get_text(): cdist([text.xy], points).argmin() // 40 for text in names(ax)} == {
        str(c): c for c in range(12)
    }
    assert not written(tk.plot.network(g, pd.Series(range(480)) % 12, like="block"))  # these lie scattered
    keys = tk.plot.community_graph(g, "block").get_legend().legend_handles[:12]
    assert len({key.get_markerfacecolor() for key in keys}) == 12


@pytest.mark.parametrize("most", [2, 10, 60])
def test_an_ego_sample_has_every_community_in_its_legend(most):
    g = nx.star_graph(300)
    ax = tk.plot.ego(g, 0, [0] * 298 + [1, 2, 3], most=most)
    drawn = {str(max(0, int(name) - 297)) for name in written(ax)}
    assert len(written(ax)) == most
    assert {key.split()[0] for key in legend(ax)[:-1]} == drawn
    assert len(drawn) == min(most, 4)


def test_a_misspelled_name_gets_a_suggestion():
    with pytest.raises(tk.InputError, match="did you mean 'Valjean'"):
        tk.plot.network(nx.les_miserables_graph(), highlight="Valjaen")


def test_removal_curves_fill_their_axes():
    ax = tk.plot.removal_curves(tk.removal_curves(nx.complete_graph(50), k=3), "largest_component")
    assert 45 < ax.get_ylim()[0] < 47


def test_a_figure_can_be_pickled():
    copy = pickle.loads(pickle.dumps(tk.plot.network(KARATE, highlight=[0]).figure))
    assert written(copy.axes[0]) == {"0"}


def test_hundreds_of_communities_share_one_line_of_the_legend():
    g = nx.caveman_graph(300, 3)
    g.add_nodes_from(range(900, 1000))
    ax = tk.plot.network(g)
    assert_finished(ax)
    assert len(layer(ax, "nodes").get_offsets()) == 1000
    assert counts(ax)[17:] == ["17 (3)", "282 others (846)", "Isolates (100)"]


def test_a_million_links_are_summarised_and_the_picture_says_so():
    n, rng = 100_000, np.random.default_rng(0)
    sources = np.arange(n).repeat(10)
    targets = (sources + np.tile(np.arange(10), n) * 300 + rng.integers(1, 300, len(sources))) % n
    g, p = tk.as_graph(pd.DataFrame({"source": sources, "target": targets})), pd.Series(np.arange(n) // 200)
    ax = tk.plot.network(g, p, highlight=[7, 99_999])
    assert_finished(ax)
    assert "1,000,000 links, summarised as 500 communities. The 51 shown hold 10.2% of the nodes" in caption(
        ax
    )
    assert {"7", "99999"} <= written(ax)
    for plot in (tk.plot.network, tk.plot.heatmap, tk.plot.lorenz, tk.plot.roles):
        plot(g, p).figure.savefig(file := io.BytesIO(), format="svg")
        assert file.tell() < 2_000_000


def test_a_dense_graph_shows_a_sample_of_links_and_says_so():
    ax = tk.plot.network(nx.complete_graph(210), [0] * 210)
    assert len(layer(ax, "links").get_paths()) == 20_000
    assert "random 20,000 links" in caption(ax)


def test_discs_have_the_area_of_their_communities():
    ax = tk.plot.community_graph(nx.path_graph(10), [0] * 8 + [1] * 2, highlight=[7])
    discs = layer(ax, "communities")
    large, small = (np.ptp(path.vertices[:, 0]) / 2 for path in discs.get_paths())
    assert large / small == pytest.approx(2)
    centres, (spot,) = np.asarray(discs.get_offsets()), np.asarray(layer(ax, "rings").get_offsets())
    gap = centres[1] - centres[0]
    assert spot == pytest.approx(centres[0] + large * gap / np.linalg.norm(gap))


def test_an_ego_network_has_the_ties_between_neighbours():
    ax = tk.plot.ego(parse(BARBELL).graph(), "c", HALVES)
    assert written(ax) == {"a", "b", "d"}
    assert (len(layer(ax, "spokes").get_paths()), len(layer(ax, "arcs").get_paths())) == (3, 1)
    assert "effective size 2.33, constraint 0.611" in caption(ax)


def test_a_hub_keeps_each_community_s_share_of_its_neighbours():
    ax = tk.plot.ego(nx.star_graph(3000), 0, [0] * 2001 + [1] * 1000)
    assert sum(int(name) > 2000 for name in written(ax)) == 20
    assert counts(ax)[:2] == ["0 (2,000)", "1 (1,000)"]
    assert "sample of 60" in caption(ax)
    assert_finished(ax)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"highlight": ["0"]}, "no node '0'; did you mean the int 0"),
        ({"highlight": [[0]]}, "hashable"),
        ({"layout": {0: (0, 0)}}, "no position for 1, 2"),
        ({"layout": dict.fromkeys(range(34), (1, 2, 3))}, "two numbers"),
        ({"layout": "spring"}, "tk.plot.layout"),
        ({"size": "brige"}, "did you mean 'bridge'"),
        ({"size": "club"}, "one number"),
        ({"size": [1] * 34}, "numbers by node"),
        ({"size": {"x": 1}}, "no number for any node"),
        ({"shape": "age"}, "no node attribute 'age'"),
        ({"shape": list(range(34))}, "34 values"),
        ({"describe": "age"}, "no node attribute 'age'"),
        ({"colors": {0: "reddish"}}, "matplotlib's colours"),
        ({"p": dict.fromkeys(range(34))}, "any node"),
        ({"names": "no"}, "True or False"),
        ({"seed": -1}, "seed"),
        ({"ax": [1, 2]}, "one matplotlib Axes"),
    ],
)
def test_bad_input_is_named_and_leaves_no_figure(options, message):
    with pytest.raises(tk.ToolkitError, match=message):
        tk.plot.network(KARATE, **options)
    assert not pyplot.get_fignums()


def radii(ax):
    return np.array([np.ptp(path.vertices[:, 0]) / 2 for path in layer(ax, "nodes").get_paths()])


def test_the_default_partition_is_that_of_brokers():
    g = tk.as_graph(nx.ring_of_cliques(16, 3))  # plain Leiden merges these in pairs
    painted = colours(tk.plot.network(g), g)
    assert tk.as_partition({node: str(colour) for node, colour in painted.items()}, g) == tk.as_partition(
        tk.brokers(g)["community"], g
    )


def test_the_legend_names_leaders_and_on_request_what_a_community_is_made_of():
    people = pd.DataFrame({"office": list("xxyzzz")}, list("abcdef"))
    g = tk.as_graph(parse(BARBELL).graph(), nodes=people)
    for plot in (tk.plot.network, tk.plot.community_graph, tk.plot.roles):
        assert legend(plot(g, HALVES))[:2] == ["0 (3): c, a, b", "1 (3): d, e, f"]
        described = plot(g, HALVES, describe="office")
        assert legend(described)[:2] == ["0 (3): c, a, b; office x 67%", "1 (3): d, e, f; office z 100%"]
        assert_finished(described)


def test_the_legend_takes_a_title_or_goes():
    assert tk.plot.network(KARATE, "club").get_legend().get_title().get_text() == "club (nodes): leaders"
    for summarize in (False, True):
        titled = tk.plot.network(KARATE, legend_title="Side", summarize=summarize)
        assert titled.get_legend().get_title().get_text() == "Side"
        assert tk.plot.network(KARATE, legend=False, summarize=summarize).get_legend() is None


@pytest.mark.parametrize("size", ["age", {"c": 20, "a": 40, "b": 10}, pd.Series([20, 10, 40], list("cba"))])
def test_size_follows_numbers_by_label(size):
    g = tk.as_graph(parse("cb ba cd").graph(), nodes=pd.DataFrame({"age": [40, 10, 20, None]}, list("abcd")))
    ax = tk.plot.network(g, size=size)
    assert radii(ax).argsort().tolist() == [3, 1, 2, 0]
    assert "from 10 to 40; the 1 with none are smallest" in caption(ax)


def test_size_follows_a_measure():
    ax = tk.plot.network(parse(BARBELL).graph(), HALVES, size="articulation")
    assert (radii(ax) > radii(ax).mean()).tolist() == [False, False, True, True, False, False]
    assert "Size shows articulation, from 0 to 6" in caption(ax)


def test_shape_follows_an_attribute():
    g = tk.as_graph(
        parse("ab bc cd").graph(), nodes=pd.DataFrame({"sex": ["f", "m", "m", None]}, list("abcd"))
    )
    ax = tk.plot.network(g, [0] * 4, shape="sex")
    a, b, c, d = (len(path.vertices) for path in layer(ax, "nodes").get_paths())
    assert b == c > a > d  # circles, a square and a triangle
    assert legend(ax)[1:] == ["sex m (2)", "sex f (1)", "sex unknown (1)"]


def test_two_modes_have_two_shapes_and_no_arrows():
    g = tk.as_graph(nx.davis_southern_women_graph(), two_mode=True)
    ax = tk.plot.network(g)
    corners = [len(path.vertices) for path in layer(ax, "nodes").get_paths()]
    assert [count == 5 for count in corners] == (g.node_data["mode"].sort_index() == 1).tolist()
    assert legend(ax)[-2:] == ["mode 0 (18)", "mode 1 (14)"]
    assert "arrows" not in [artist.get_gid() for artist in ax.get_children()]


def test_a_shared_member_has_a_slice_of_each_colour():
    g = parse("ab bc ca cd de ec ef").graph()
    ax = tk.plot.network(g, tk.as_cover([set("abc"), set("cde")], g))
    painted, slices = colours(ax, g), layer(ax, "slices")
    assert [*map(tuple, slices.get_facecolors())] == [painted["a"], painted["e"]]
    assert (slices.get_offsets() == layer(ax, "nodes").get_offsets()[2]).all()
    assert counts(ax) == ["0 (3)", "1 (3)", "No community (1)", "In several (1)"]
    assert "1 shared member" in caption(tk.plot.community_graph(g, tk.as_cover([set("abc"), set("cde")], g)))


def test_nodes_with_no_community_are_counted():
    g, p = parse(BARBELL).graph(), {"a": "x", "b": "x", "c": "x", "d": "y", "e": "y"}
    assert counts(tk.plot.network(g, p)) == ["x (3)", "y (2)", "No community (1)"]
    assert "No community (1)" in legend(tk.plot.ego(g, "d", p))
    for plot in (tk.plot.community_graph, tk.plot.heatmap, tk.plot.lorenz, tk.plot.roles):
        assert "1 node with no community" in caption(plot(g, p))


def test_like_may_list_nodes_that_the_graph_lacks():
    g = parse("ab cd de").graph()
    ax = tk.plot.network(g, [0, 0, 1, 1, 1], like={"a": 0, "b": 0, "c": 1, "gone": 1, "too": 1})
    assert to_hex(colours(ax, g)["a"]) == "#0072b2"  # the first colour, though its community is the smaller


def test_colours_can_be_chosen():
    painted = colours(tk.plot.network(KARATE, "club", colors={"Officer": "red", "absent": "blue"}), KARATE)
    assert (to_hex(painted[33]), to_hex(painted[0])) == ("#ff0000", "#b4b8bc")


def test_parts_of_a_graph_keep_the_frame_of_its_layout():
    places = tk.plot.layout(KARATE)
    first, second = (tk.plot.network(KARATE.subgraph(part), layout=places) for part in ([0, 1, 2], [32, 33]))
    assert first.dataLim.get_points() == pytest.approx(second.dataLim.get_points())
