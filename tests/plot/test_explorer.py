"""The explorer as its reader meets it: in Chromium, with the network blocked."""

import re
import shutil

import networkx as nx
import pandas as pd
import pytest

import toolkit as tk
from tests.graphs import BARBELL, HALVES, parse

pytest.importorskip("bokeh")
playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

KARATE = tk.datasets.karate()
MARKUP = [
    "</script><script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    "$$x$$",
    "@y {{7}}",
    "&amp;",
    "<!--",
]
MODEL = "const model = name => Bokeh.documents.map(d => d.get_model_by_name(name)).find(Boolean);"
PLOT = "const plot = Bokeh.documents.flatMap(d => d.roots()).find(root => root.x_range);"


class Reader:
    """An open page, and a list of all that it asks for or complains of."""

    def __init__(self, browser, path):
        self.tab, self.events = browser.new_page(viewport={"width": 1366, "height": 720}, offline=True), []
        self.tab.on(
            "request", lambda request: request.url == path.as_uri() or self.events.append(request.url)
        )
        self.tab.on("console", lambda message: self.events.append(message.text))
        self.tab.on("pageerror", lambda error: self.events.append(error))
        self.tab.on("dialog", lambda dialog: (self.events.append(dialog.message), dialog.dismiss()))
        self.tab.goto(path.as_uri())
        self.page = self.tab.frames[-1]
        self.page.wait_for_selector("body[data-ready]", timeout=120_000)

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def layer(self, name):
        script = (
            f"() => {{ {MODEL} return Object.entries(model('{name}').data).map(([k, v]) => [k, [...v]]) }}"
        )
        return pd.DataFrame(dict(self.page.evaluate(script)))

    def drawn(self, name):
        """A layer of nodes, by their names."""
        return self.layer(name).merge(self.layer("rows")[["name", "x", "y"]]).set_index("name")

    def view(self):
        ranges = "[plot.x_range.start, plot.x_range.end, plot.y_range.start, plot.y_range.end]"
        return self.page.evaluate(f"() => {{ {PLOT} return {ranges} }}")

    def point_at(self, name):
        x, y = self.layer("rows").set_index("name").loc[name, ["x", "y"]]
        (left, right, bottom, top), box = self.view(), self["#map"].bounding_box()
        x, y = (x - left) / (right - left) * box["width"], (top - y) / (top - bottom) * box["height"]
        self.tab.mouse.move(box["x"] + x, box["y"] + y, steps=2)
        return box["x"] + x, box["y"] + y

    def click(self, name):
        self.point_at(name)
        self.tab.mouse.down()
        self.tab.mouse.up()
        expect(self["#chosen"]).to_contain_text(str(name))

    def search(self, text):
        self["#search"].fill(text)
        self["#search"].press("Enter")

    def facts(self, place):
        return dict(zip(*(self[f"{place} {tag}"].all_text_contents() for tag in ("dt", "dd")), strict=True))

    def bars(self):
        return dict(zip(*(self[f"#bars {tag}"].all_text_contents() for tag in ("b", "output")), strict=True))

    def cell(self, row, column):
        return self[f".slick-row[style*='top:{24 * row}px'] .slick-cell.l{column}"]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
    expect.set_options(timeout=30_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=quiet)


@pytest.fixture
def explore(browser, tmp_path):
    readers = []

    def open_page(g, p=None, **options):
        readers.append(Reader(browser, tk.explore(g, p, tmp_path / "page.html", **options)))
        return readers[-1]

    yield open_page
    for reader in readers:
        assert reader.events == []
        reader.tab.close()


def test_hover_click_and_switch_partition(explore):
    page = explore(KARATE, {"Club": "club", "Parity": pd.Series(range(34)) % 2})
    assert set(page.layer("names")["text"]) == set(map(str, range(34)))
    page.point_at(8)
    expect(page["#tip h2"]).to_have_text("8")
    assert page.facts("#tip").items() >= {"Club": "Mr. Hi", "Parity": "0", "Degree": "5"}.items()

    page.click(8)
    assert page.bars() == {"Officer": "3", "Mr. Hi": "2"}
    assert set(page.drawn("focus").index) == {8, 0, 2, 30, 32, 33}
    assert (len(page.layer("ties")), page.layer("nodes")["alpha"].max()) == (5, 0.1)
    assert (
        page.facts("#facts")["Constraint"]
        == f"{nx.constraint(nx.Graph(nx.karate_club_graph().edges))[8]:.3g}"
    )
    expect(page[".slick-cell.l1.selected"]).to_have_text("8")

    page["#color"].select_option(label="Parity")
    assert page.bars() == {"0": "4", "1": "1"}
    page.tab.keyboard.press("Escape")
    expect(page["#legend"]).to_contain_text("Parity (nodes)")
    nodes = page.drawn("nodes")
    assert nodes["alpha"].min() == 1
    assert tk.as_partition(nodes["color"].rename(index=int), KARATE) == tk.as_partition([0, 1] * 17, KARATE)
    page["#keys button"].last.click()
    assert set(page.drawn("focus").index) == set(range(1, 34, 2))


def test_the_table_sorts_and_leads_to_the_picture_which_zooms_and_pans(explore):
    page = explore(KARATE)
    expect(page.cell(0, 1)).to_have_text(str(tk.brokers(KARATE).index[0]))
    page[".slick-header-column:has-text('Degree')"].click()
    for row, node in enumerate([33, 0, 32]):
        expect(page.cell(row, 1)).to_have_text(str(node))
    page.cell(2, 1).click()
    expect(page["#total"]).to_have_text("Ties by community: 12")
    page["#close"].click()

    assert page.drawn("nodes")["size"].idxmax() == 33
    page["#size"].select_option(label="Betweenness")
    assert page.drawn("nodes")["size"].idxmax() == 0

    left, right, bottom, top = whole = page.view()
    page.point_at(16)
    page.tab.mouse.wheel(0, -300)
    page.page.wait_for_function(f"() => {{ {PLOT} return plot.x_range.start != {left} }}")
    near = page.view()
    assert (near[1] - near[0]) / (right - left) == pytest.approx((near[3] - near[2]) / (top - bottom))
    assert near[1] - near[0] < right - left
    page.tab.mouse.move(500, 300)
    page.tab.mouse.down()
    page.tab.mouse.move(300, 300, steps=4)
    page.tab.mouse.up()
    assert page.view()[0] > near[0]
    page[".bk-tool-icon-reset"].click()
    assert page.view() == pytest.approx(whole)


def test_search_attributes_and_weights(explore):
    people = pd.DataFrame({"office": [*"xxyyy", None], "age": [20.5, 31, 42, 53, 64, 75]})
    people.index = ["Anna", "Ann", "Zoë", "Dan", "Eve", "Flo"]
    links = [("Anna", "Ann", 1), ("Ann", "Zoë", 2.5), ("Zoë", "Dan", 4), ("Zoë", "Eve", 1), ("Zoë", "Flo", 1)]
    page = explore(tk.as_graph(links, nodes=people), "office")
    for typed, name in (("ann", "Ann"), ("nna", "Anna"), ("zoe", "Zoë")):
        page.search(typed)
        expect(page["#chosen"]).to_have_text(re.compile(f"^{name} "))
    expect(page["#total"]).to_have_text("Weight by office: 8.5")
    assert page.bars() == {"y": "5", "x": "2.5", "None": "1"}
    assert page.facts("#facts").items() >= {"office": "y", "age": "42"}.items()
    page.search("nobody")
    expect(page["#missing"]).to_have_text("No node has such a name.")
    page["#color"].select_option(label="age")
    expect(page["#keys button"].first).to_contain_text("20.5 to 31 (2)")


def test_names_stay_text(explore):
    g = nx.relabel_nodes(nx.path_graph(6), dict(enumerate(MARKUP)))
    nx.set_node_attributes(g, MARKUP[0], MARKUP[1])
    p = pd.Series(MARKUP[1::-1] * 3, MARKUP)
    page = explore(g, {"<img src=x onerror=f()>": p}, title=f"</title>{MARKUP[0]}")
    assert page.tab.title() == f"</title>{MARKUP[0]}"
    assert set(page[".slick-cell.l1"].all_text_contents()) == set(MARKUP)
    expect(page[".slick-header-column"].nth(2)).to_have_text("<img src=x onerror=f()>")
    for name in MARKUP[:4]:
        page.click(name)
        expect(page["#tip h2"]).to_have_text(name)
        assert page.facts("#facts")[MARKUP[1]] == MARKUP[0]
    assert page["img"].count() == 0


def test_hasty_and_slow_clicks_count(explore):
    page = explore(parse(BARBELL).graph(), HALVES)
    a, f = page.point_at("a"), page.point_at("f")
    page.tab.mouse.click(*a)
    page.tab.mouse.click(*f)
    expect(page["#chosen"]).to_have_text(re.compile("^f "))
    page.tab.mouse.click(*a, delay=600)
    expect(page["#chosen"]).to_have_text(re.compile("^a "))


def test_a_saved_notebook_needs_no_kernel(browser, tmp_path):
    shown = tk.explore(parse(BARBELL).graph(), HALVES)
    (path := tmp_path / "notebook.html").write_text(f"<meta charset=utf-8>{shown._repr_html_()}", "utf-8")
    page = Reader(browser, path)
    page.click("c")
    assert (page.bars(), page.events) == ({"0": "2", "1": "1"}, [])
    assert shown.save(tmp_path / "copy.html").read_text("utf-8") == shown.html
    assert len(repr(shown)) < 100


def test_past_the_limit_it_shows_communities_and_brokers_and_says_so(explore, monkeypatch):
    monkeypatch.setattr("toolkit.plot.explorer.scene.MOST_NODES", 500)
    g = nx.planted_partition_graph(70, 10, 0.8, 0.003, seed=0)
    page, top = explore(g, "block"), tk.brokers(g, "block").index[0]
    expect(page["footer"]).to_contain_text("top 300 brokers are drawn. The other 400 nodes are in the discs")
    assert len(page.layer("nodes")) == 300 + 61
    expect(page.cell(0, 1)).to_have_text(str(top))
    page.search(str(top))
    assert sum(map(int, page.bars().values())) == g.degree(top)
    page.search("All other")
    assert page.facts("#facts") == {"Nodes": "100"}


def test_a_cover_and_two_modes_are_marked(explore):
    g = parse("ab bc ca cd de ec").graph()
    page = explore(g, tk.as_cover([set("abc"), set("cde")], g))
    page.click("c")
    assert page.facts("#facts")["Community"] == "0, 1"
    assert page.drawn("focus").query("edge != 'white'").index.tolist() == ["c"]
    page = explore(tk.as_graph(nx.davis_southern_women_graph(), two_mode=True))
    assert set(page.drawn("nodes").query("marker == 'square'").index) == {f"E{i}" for i in range(1, 15)}


@pytest.mark.parametrize("shorthand", ["", "a", "aa b"])
def test_degenerate_graphs_open(explore, shorthand):
    g = parse(shorthand).graph()
    assert len(explore(g).layer("nodes")) == g.n_nodes


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["page.html"], "as path"),
        ([None, "links.csv"], "must end in .html"),
        ([None, "absent/page.html"], "no folder"),
        (["age", "page.html"], "no node attribute"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(tk.ToolkitError, match=message):
        tk.explore(KARATE, *arguments)
    assert not list(tmp_path.iterdir())
