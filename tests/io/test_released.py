"""Files that version 0.1 wrote, kept byte for byte, must always open whole."""

from pathlib import Path

import pytest

import toolkit as tk
from tests.io.links import links

FOLDER = Path(__file__).parent / "released"
EXTENSIONS = ["graphml", "gexf", "gml", "net", "paj", "csv", "tsv", "parquet"]
ARCS = {
    ("-x", 'a "b"'): 4,
    ("007", "=sum"): 3,
    ("=sum", "-x"): 1,
    ("NA", "007"): 0.25,
    ("NA", "Zoë"): 2,
    ("Zoë", "NA"): 1.5,
    ("Zoë", "Zoë"): 1,
}
TEAMS = ["red", "red", "blue", "blue", "red", "blue", "red"]


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_named_nodes_and_their_attributes(extension):
    g = tk.read(FOLDER / f"named.{extension}")
    assert g.node_labels() == ["Zoë", "NA", "007", "=sum", 'a "b"', "-x", "alone"]
    assert list(g.node_data.to_dict("list").items()) == [
        ("team", TEAMS),
        ("age", [34, 51, 29, 40, 22, 19, 62]),
        ("community", TEAMS),
    ]
    assert (g.directed, links(g)) == (True, ARCS)


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_numbered_nodes(extension):
    g = tk.read(FOLDER / f"numbered.{extension}")
    assert g.node_labels() == [3, 1, 2, 10]
    assert g.node_data.to_dict("list") == {"community": [0, 0, 0, 1]}
    assert (g.directed, g.weighted, set(links(g))) == (False, False, {(1, 2), (1, 3), (2, 3), (3, 10)})


def test_any_number_of_isolates_and_any_attribute_names(load, save):
    rows = "".join(f"{node},p,true,{node}\n" for node in [*range(99), 2**70])
    save(f"Id,Label,Isolate,source_\n{rows}", "g.nodes.csv")
    g = load(f"Source,Target,Type\n0,{2**70},Undirected\n")
    assert (g.n_nodes, list(g.node_data)) == (100, ["Label", "Isolate", "source_"])
    assert g.notes == ("g.nodes.csv adds 98 nodes with no links.",)
