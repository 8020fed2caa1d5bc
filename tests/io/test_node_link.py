import json

import networkx as nx
import pytest

import toolkit as tk
from tests.io.links import column, links


@pytest.fixture
def load_json(load):
    return lambda document, **options: load(json.dumps(document), "g.json", **options)


@pytest.mark.parametrize("key", ["links", "edges"])
@pytest.mark.parametrize(
    "graph",
    [
        nx.karate_club_graph(),
        nx.les_miserables_graph(),
        nx.grid_2d_graph(2, 3),
        nx.DiGraph([("1", "2"), ("2", 1)]),
        nx.MultiGraph([(0, 1, {"weight": 2}), (0, 1)]),
        nx.Graph(),
    ],
)
def test_files_from_networkx(load_json, graph, key):
    g, expected = load_json(nx.node_link_data(graph, edges=key)), tk.as_graph(graph)
    assert g == expected
    assert g.node_data.to_dict() == expected.node_data.to_dict()


@pytest.mark.parametrize("key", ["id", "name"])
@pytest.mark.parametrize("ends", [("a", "b"), (0, 1), ({"id": "a"}, {"index": 1, "id": "b"})])
def test_files_for_d3(load_json, key, ends):
    nodes = [{key: "a", "group": 1}, {key: "b"}]
    document = {"nodes": nodes, "links": [{"source": ends[0], "target": ends[1], "value": 4}]}
    g = load_json(document)
    assert (g.directed, links(g), column(g, "group")) == (False, {("a", "b"): 1}, [1, None])
    assert links(load_json(document, weight=True, directed=True)) == {("a", "b"): 4}


def test_names_are_the_labels_and_a_repeated_node_is_one(load_json):
    nodes = [{"id": 7, "label": "a"}, {"id": 9, "label": "b"}, {"id": 7, "label": "a"}]
    assert set(links(load_json({"nodes": nodes, "edges": [{"source": 9, "target": 7}]}))) == {("a", "b")}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"nodes": [', "not valid JSON.*line 1"),
        ("[" * 100_000, "not valid JSON"),
        ('{"elements": {}}', 'a list "nodes"'),
        ('{"nodes": [{"id": 1}, {"id": 2}], "links": [{"source": 0, "target": 1}]}', "source 0, which is no"),
        ('{"nodes": [1], "links": [{"source": 1}]}', "link number 1 has no target"),
        ('{"nodes": [{"id": 1}, {}], "links": []}', "node number 2 has no id"),
        ('{"nodes": [{"id": 1}, {"id": 1, "a": 2}], "links": []}', "repeat: 1"),
        ('{"nodes": [], "links": [], "directed": "no"}', "true or false"),
    ],
    ids=lambda text: text[:40],
)
def test_broken_json(load, text, message):
    with pytest.raises(tk.InputError, match=message):
        load(text, "g.json")


@pytest.mark.parametrize(
    ("ids", "ends", "link"),
    [
        (["1", "2", "3"], (1, 2), ("1", "2")),
        ([1, 2, 3], ("1", "2"), (1, 2)),
        ([50, 70, 90], (0, 2), (50, 90)),
    ],
)
def test_ends_are_positions_only_if_they_are_no_ids(load_json, ids, ends, link):
    assert set(links(load_json({"nodes": ids, "links": [{"source": ends[0], "target": ends[1]}]}))) == {link}
