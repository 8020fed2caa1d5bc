import io
import json
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import combinations, islice
from pathlib import Path
from types import SimpleNamespace

import pytest

import toolkit as tk
from toolkit import datasets


def gml(n, m):
    """A made-up graph with given counts."""
    nodes = [f'node [ id {i} label "n{i}" value {i % 12} ]' for i in range(n)]
    edges = [f"edge [ source {u} target {v} ]" for u, v in islice(combinations(range(n), 2), m)]
    return "\n".join(["graph [", *nodes, *edges, "]"])


def zipped(name, text):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, text)
        archive.writestr("notes.txt", "Please cite.")
    return content.getvalue()


@pytest.fixture(autouse=True)
def publisher(monkeypatch, tmp_path):
    """A loopback server in the publisher's place, with an empty cache."""
    state = SimpleNamespace(files={}, requests=[], cache=tmp_path / "cache")

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.requests.append(self.path)
            self.send_response(200 if self.path in state.files else 403)
            self.end_headers()
            self.wfile.write(state.files.get(self.path, b""))

        def log_message(self, *args):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("TOOLKIT_DATA_URL", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("TOOLKIT_CACHE", str(state.cache))
        monkeypatch.setenv("TOOLKIT_DATA", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield state
        server.shutdown()


def test_karate_is_the_reference_graph():
    lines = (Path(__file__).parent / "reference/global_metrics.jsonl").read_text().splitlines()
    (case,) = (case for case in map(json.loads, lines) if case["name"] == "karate_factions")
    g = datasets.karate()
    assert g == tk.as_graph(case["edges"])
    assert g.node_labels() == list(range(34))
    assert tk.as_partition("club", g) == tk.as_partition(case["membership"], g)
    assert not g.weighted
    assert "Zachary" in repr(g)


def test_a_download_happens_once(publisher):
    publisher.files["/football.zip"] = zipped("football.gml", gml(115, 613))
    first, second = datasets.football(), datasets.football()
    assert first == second
    assert tk.as_partition("conference", second).n_communities == 12
    assert "Girvan" in second.notes[-1]
    assert publisher.requests == ["/football.zip"]
    assert [path.name for path in publisher.cache.iterdir()] == ["football.gml"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "403"),
        (b"<html>Sign in to this network</html>", "not a zip"),
        (zipped("dolphins.gml", gml(62, 159))[:-30], "not a zip"),
        (zipped("dolphins.gml", gml(62, 158)), "158 links, not 62 and 159"),
        (zipped("dolphins.gml", " "), "empty"),
    ],
    ids=["absent", "page", "cut short", "other graph", "empty"],
)
def test_a_bad_download_is_not_kept(publisher, content, cause):
    if content:
        publisher.files["/dolphins.zip"] = content
    with pytest.raises(tk.FileError, match=f"{cause}.*dolphins.zip in a browser.*cache.*TOOLKIT_DATA"):
        datasets.dolphins()
    assert not list(publisher.cache.glob("*"))


def test_the_advice_after_a_refusal_works(publisher):
    with pytest.raises(tk.FileError):
        datasets.dolphins()
    (publisher.cache / "dolphins.zip").write_bytes(zipped("dolphins.gml", gml(62, 159)))
    assert datasets.dolphins().n_edges == 159
    assert len(publisher.requests) == 1


@pytest.mark.parametrize("folder", [".", "data"])
def test_a_local_copy_is_used_and_checked(publisher, tmp_path, folder):
    path = tmp_path / folder / "dolphins.gml"
    path.parent.mkdir(exist_ok=True)
    path.write_text(gml(62, 159))
    assert "Lusseau" in datasets.dolphins().notes[-1]
    path.write_text(gml(61, 159))
    with pytest.raises(tk.FileError, match=r"61 nodes.*replace or delete"):
        datasets.dolphins()
    assert not publisher.requests


def test_the_published_graphs(public, monkeypatch):
    monkeypatch.setenv("TOOLKIT_DATA", str(public))
    assert "Beescratch" in datasets.dolphins().nodes
    assert datasets.football().node_data["conference"]["BrighamYoung"] == 7
