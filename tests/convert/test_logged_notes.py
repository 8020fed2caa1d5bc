"""A function that converts a native graph says, once, what the graph's notes would have said."""

import inspect

import networkx as nx
import pytest

import toolkit as tk
from tests.graphs import BARBELL, HALVES

NOTES = ["Link attributes not used as weights: 'hours'.", "Merged 1 repeated link."]
ARGUMENTS = {"p": HALVES, "q": HALVES, "x": HALVES, "links": {"more": [("a", "f")]}}
FEW = {"runs": 2, "samples": 2, "permutations": 2}
FUNCTIONS = {
    f"{module.__name__}.{name}": function
    for module in (tk, tk.metrics, tk.backends)
    for name in module.__all__
    if inspect.isfunction(function := getattr(module, name))
    and "g" in inspect.signature(function).parameters
    and not name.startswith("read")
    and name not in ("project", "report", "explore", "to_graph_tool", "to_networkit", "to_rustworkx")
}


@pytest.fixture
def native():
    return nx.MultiGraph([(u, v, {"hours": 2}) for u, v in [*BARBELL.split(), "ab"]])


@pytest.mark.parametrize("name", FUNCTIONS)
def test_notes_are_logged_once(name, native, caplog, tmp_path):
    known = ARGUMENTS | {"path": tmp_path / "g.graphml"}
    parameters = inspect.signature(FUNCTIONS[name]).parameters
    needed = {key: known[key] for key, x in parameters.items() if x.default is x.empty and key in known}
    FUNCTIONS[name](g=native, **needed, **{key: x for key, x in FEW.items() if key in parameters})
    assert [message for message in caplog.messages if message in NOTES] == NOTES


def test_as_graph_keeps_them_for_its_caller(native, caplog):
    g = tk.as_graph(native)
    tk.community_table(g, HALVES)
    assert list(g.notes) == NOTES
    assert set(NOTES).isdisjoint(caplog.messages)
