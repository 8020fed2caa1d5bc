"""Every `python` and `console` example in the README and the manual runs, top to bottom on its page."""

import re
import shlex
from pathlib import Path

import matplotlib as mpl
import pytest
from matplotlib import pyplot

import toolkit as tk
from toolkit.cli import main

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if BLOCK.search(page.read_text("utf-8"))
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    mpl.use("agg")
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for language, code in BLOCK.findall(page.read_text("utf-8")):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
            continue
        for command in re.findall(r"^\$ toolkit (.*)", code, re.MULTILINE):
            assert main(shlex.split(command, comments=True)) == 0, command
    pyplot.close("all")


def test_the_guides_calls_run(tmp_path, monkeypatch):
    mpl.use("agg")
    monkeypatch.chdir(tmp_path)
    Path("calls.csv").write_text("source,target,year\na,b,2020\na,b,2021\nc,d,2021\n")
    Path("seats.csv").write_text("person,board\n1,1\n2,1\n2,2\n")
    g = tk.datasets.karate()
    names = {"tk": tk, "g": g, "p": tk.leiden(g), "links": [(4, 33)]}
    rows = re.findall(r"^\|.*", (ROOT / "docs/index.md").read_text("utf-8"), re.MULTILINE)
    calls = re.findall(r"`(tk\.(?!lazy)[^`]*)`", "".join(rows))
    assert calls
    for call in calls:
        eval(call, names)
    pyplot.close("all")


def test_the_reference_lists_every_public_name():
    page = (ROOT / "docs/api.md").read_text("utf-8")
    public = {name for name in dir(tk) if not name.startswith("_")}
    assert public <= set(re.findall(r"^::: toolkit\.(\w+)$", page, re.MULTILINE))


@pytest.mark.parametrize("contents", ["README.md", "mkdocs.yml"])
def test_the_contents_list_every_page(contents):
    listed = re.findall(r"[\w-]+\.md", (ROOT / contents).read_text("utf-8"))
    assert {page.name for page in ROOT.glob("docs/*.md")} <= set(listed)
