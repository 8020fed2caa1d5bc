import re
import shutil
from dataclasses import replace
from html.parser import HTMLParser

import networkx as nx
import pytest
from matplotlib import pyplot

import toolkit as tk
from tests.graphs import BARBELL, HALVES, parse
from toolkit.errors import Note

KARATE = tk.datasets.karate()
MARKUP = ["<script>alert(1)</script>", "<img src=x onerror=alert(1)>", '"><b>', "{{ 7 * 7 }}", "&amp;", "$x$"]


class Page(HTMLParser):
    """A report as a reader without scripts gets it."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.tables, self._words, self._row = [], {}, [], None
        self.feed(path.read_text("utf-8"))
        self.text = " ".join("".join(self._words).split())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        if tag == "table":
            self._rows = self.tables[dict(attributes)["id"].removesuffix("-table")] = []
        elif tag == "tr":
            self._rows.append([])
        elif tag in ("th", "td"):
            self._row = self._rows[-1]
            self._row.append("")

    def handle_endtag(self, tag):
        self._row = None

    def handle_data(self, data):
        self._words.append(data)
        if self._row:
            self._row[-1] += data

    def column(self, table, heading):
        headings, *rows = self.tables[table]
        return [row[headings.index(heading)] for row in rows]


@pytest.fixture
def _without_pictures(monkeypatch):
    """Drawing takes most of a report's time, and a test of its words and tables does not need it."""
    monkeypatch.setattr("toolkit.reporting.figures.figures_of", lambda findings: {})
    monkeypatch.setattr("toolkit.reporting.figures.explorer_of", lambda findings: "")


words_only = pytest.mark.usefixtures("_without_pictures")


@pytest.fixture(scope="module")
def karate_page(tmp_path_factory):
    return tk.report(KARATE, tmp_path_factory.mktemp("report") / "karate.html", truth="club", seed=3)


@pytest.fixture(scope="module")
def markup_page(tmp_path_factory):
    g = nx.relabel_nodes(nx.complete_graph(6), dict(enumerate(MARKUP)))
    p = {name: MARKUP[i % 2] for i, name in enumerate(MARKUP)}
    path = tmp_path_factory.mktemp("report") / "markup.html"
    return tk.report(g, path, p, detectors={MARKUP[0]: "clpa"}, title=f"</title>{MARKUP[0]}")


@words_only
def test_the_numbers_are_those_of_the_partition_given(tmp_path):
    page = Page(tk.report(parse(BARBELL).graph(), tmp_path / "page.html", HALVES, runs=2))
    assert (
        page.column("metrics", "Value")[page.column("metrics", "Metric").index("modularity")]
        == f"{5 / 14:.3f}"
    )
    assert page.column("communities", "Conductance") == [f"{1 / 7:.3f}"] * 2
    assert page.column("brokers", "Node") == ["c", "d"]
    assert page.column("brokers", "Constraint") == [f"{11 / 18:.3f}"] * 2
    assert page.column("brokers", "Betweenness") == ["6", "6"]
    assert page.column("detectors", "Detector") == ["this partition", "leiden", "clpa"]
    assert "14.3% of the links run between communities" in page.text
    assert "The partition was given." in page.text
    assert page.column("brokers", "Participation") == [f"{4 / 9:.3f}"] * 2
    assert page.column("brokers", "Effective size") == ["2.3", "2.3"]
    assert "Runs in top" not in page.text  # other groups, which a detector finds, say nothing against these
    assert "under the given partition" in page.text


@words_only
def test_it_counts_the_runs_that_agree(tmp_path):
    g = nx.disjoint_union(nx.barbell_graph(6, 0), nx.complete_graph(8))

    def cut(g, seed):  # the first run halves the lone clique, whose members then rank highest
        return [(node >= 6) + (node >= 12) + (seed == 0 and node >= 16) for node in g.nodes]

    page = Page(tk.report(g, tmp_path / "page.html", detectors=cut, runs=4, k=2))
    assert page.column("communities", "Nodes") == ["8", "6", "6"]
    assert page.column("brokers", "Runs in top 2") == ["3", "3"]
    assert "5 (in the top 2 in 3 of 4 runs), 6 (3 of 4 runs)" in page.text


def test_the_defaults_are_those_of_the_other_calls(karate_page):
    page, brokers = Page(karate_page), tk.brokers(KARATE, seed=3).query("bridge > 0").head(25)
    assert page.column("brokers", "Node") == list(map(str, brokers.index))
    assert page.column("brokers", "Community") == list(map(str, brokers["community"]))
    assert page.column("detectors", "Runs") == ["5", "1"]
    assert page.column("spanners", "Node") == list(map(str, tk.cd_sha(KARATE).index))
    assert "under C-LPA’s partition" in page.text


def test_known_groups_are_judged_against_chance(karate_page):
    page = Page(karate_page)
    assert page.column("segregation", "Observed")[0] == f"{(11 - 67) / 78:.3f}"
    assert page.column("groups", "Nodes") == ["17", "17"]


def test_people_with_no_group_are_left_out_and_groups_are_described(tmp_path):
    g = nx.Graph(list(map(tuple, [*BARBELL.split(), "fz"])))
    nx.set_node_attributes(g, {node: "north" if node in "abcd" else "south" for node in g}, "office")
    page = Page(tk.report(g, tmp_path / "page.html", HALVES, runs=1, describe=["office"]))
    assert "Left out 1 node with no group." in page.text
    assert "Kept" not in page.text
    assert page.column("communities", "Commonest office") == ["north", "south"]
    assert page.column("communities", "Its share") == ["1.000", f"{2 / 3:.3f}"]


def test_isolates_are_counted_apart_and_columns_are_explained(tmp_path):
    g = parse("ab2 bc1 ca1 cd1 de1 ef1 fd2 x y z", directed=True).graph()
    page = Page(tk.report(g, tmp_path / "page.html"))
    assert "2 communities and 3 isolates" in page.text
    assert page.column("communities", "Nodes") == ["3", "3"]
    assert sorted(page.column("brokers", "Strength")) == ["3", "4"]
    assert "Betweenness follows the direction" in page.text
    assert page.column("communities", "Inside weight") == ["4", "4"]
    assert page.column("communities", "Weight per pair") == [f"{4 / 6:.3f}"] * 2
    assert "Weight of the links between communities" in page.text
    assert all(" " in meaning for meaning in page.column("metrics", "Meaning"))


@words_only
def test_notes_keep_their_facts_and_lose_their_advice(tmp_path):
    g = replace(
        parse("ab").graph(), notes=(Note("Took line 1 for a header.", "pass {header:False} if it is data"),)
    )
    text = Page(tk.report(g, tmp_path / "page.html")).text
    assert "Took line 1 for a header." in text
    assert "header=" not in text


@words_only
def test_partitions_may_be_files(tmp_path):
    teams = tmp_path / "teams.csv"
    teams.write_text("node,team\na,red\nb,red\nc,red\nd,blue\ne,blue\nf,blue\n")
    page = Page(tk.report(parse(BARBELL).graph(), tmp_path / "page.HTM", teams, truth=str(teams)))
    assert page.column("communities", "Community") == ["blue", "red"]
    assert page.column("detectors", "AMI with truth")[0] == "1"
    with pytest.raises(tk.MissingFileError):
        tk.report(KARATE, tmp_path / "page.html", "nowhere.csv")


def test_a_wrong_call_is_told_the_right_one(tmp_path):
    for p in ("club", tk.leiden(KARATE)):
        with pytest.raises(tk.InputTypeError, match="page comes before the partition"):
            tk.report(KARATE, p, tmp_path / "page.html")
    with pytest.raises(tk.InputError, match=r"name it page\.html"):
        tk.report(KARATE, tmp_path / "page.pdf")
    assert not list(tmp_path.iterdir())


@pytest.mark.filterwarnings("error::UserWarning")
def test_letters_that_no_font_has_get_one_note(tmp_path, caplog):
    g = nx.relabel_nodes(nx.barbell_graph(3, 0), lambda node: chr(0x13000 + node))  # hieroglyphs
    tk.report(g, tmp_path / "page.html")
    assert caplog.text.count("letters that their font lacks") == 1


def test_the_page_holds_everything_that_it_shows(karate_page):
    tags = Page(karate_page).tags
    assert sum(tag == "img" and bool(attributes["alt"]) for tag, attributes in tags) == 8
    addresses = [attributes[key] for _, attributes in tags for key in ("src", "href") if key in attributes]
    assert all(address.startswith(("data:", "#")) for address in addresses)
    assert not pyplot.get_fignums()


def test_the_methods_give_versions_seeds_and_citations(karate_page):
    page = Page(karate_page)
    for fact in (
        f"toolkit {tk.__version__}",
        "(seed 3)",
        "Betweenness is exact",
        "Krackhardt",
        "seeds 3 to 7",
        "Traag",
        "Liao",
        "Burt",
        "Zachary",
    ):
        assert fact in page.text
    methods = page.text[page.text.index("The partition is the consensus") :].split("V. A. Traag")[0]
    cited = list(dict.fromkeys(map(int, re.findall(r"\[(\d+)\]", methods))))
    assert cited == list(range(1, 1 + sum(tag == "li" for tag, _ in page.tags)))


def test_the_user_s_style_neither_changes_the_pictures_nor_is_changed(karate_page, tmp_path):
    with pyplot.style.context("dark_background"):
        dark = tk.report(KARATE, tmp_path / "page.html", truth="club", seed=3)
        assert pyplot.rcParams["figure.facecolor"] == "black"
    first, second = ([a["src"] for tag, a in Page(path).tags if tag == "img"] for path in (karate_page, dark))
    assert first == second


def test_names_stay_text(markup_page):
    page = Page(markup_page)
    assert sorted(page.column("brokers", "Node")) == sorted(MARKUP)
    assert [tag for tag, _ in page.tags if tag in ("script", "b")] == ["script"]


@pytest.mark.parametrize("shorthand", ["", "a", "a b c", "aa", "ab bc ca"])
def test_degenerate_graphs(tmp_path, shorthand):
    page = Page(tk.report(parse(shorthand).graph(), tmp_path / "page.html"))
    assert "there are no brokers" in page.text
    assert not re.search(r"\bnan\b", page.text, re.IGNORECASE)


def test_a_large_graph_says_what_was_cut(tmp_path):
    g = nx.connected_caveman_graph(3000, 8)
    page = Page(tk.report(g, tmp_path / "page.html", [node // 8 for node in g], detectors="clpa", k=5))
    assert "The first 30 of 3,000 communities" in page.text
    assert "The first 5 of 6,000 nodes" in page.text
    assert re.search(r"estimated from [\d,]+ random source nodes", page.text)
    (explorer,) = (attributes["srcdoc"] for tag, attributes in page.tags if tag == "iframe")
    rest = re.sub(r'srcdoc="[^"]*"', "", (tmp_path / "page.html").read_text("utf-8"))
    assert len(rest) < 2_000_000
    assert len(explorer) < 2_500_000 + 300 * len(g)  # Bokeh's scripts, and every node


@words_only
def test_a_failed_detector_is_reported(tmp_path):
    path = tk.report(
        parse("ab3 bc1", directed=True).graph(),
        tmp_path / "page.html",
        detectors={"mine": lambda g, seed: 1 / 0},
    )
    assert "mine failed: ZeroDivisionError" in Page(path).text


@words_only
def test_a_file_is_read_named_and_never_overwritten(tmp_path):
    source = tmp_path / "ties.csv"
    source.write_text("source,target\na,b\n")
    text = Page(tk.report(source, str(tmp_path / "page.html"))).text
    assert "Communities and brokers in ties.csv" in text
    assert str(tmp_path) not in text
    with pytest.raises(tk.InputError, match="overwrite"):
        tk.report(source, source)
    assert source.read_text() == "source,target\na,b\n"


@pytest.mark.parametrize(
    "options", [{"k": 0}, {"runs": 0}, {"detectors": ["lieden"]}, {"title": 3}, {"p": [0]}]
)
def test_bad_input_leaves_the_old_page(tmp_path, options):
    (tmp_path / "page.html").write_text("old")
    with pytest.raises(tk.ToolkitError):
        tk.report(KARATE, tmp_path / "page.html", **options)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(("name", "message"), [("nowhere/page.html", "no folder"), (".", "is a folder")])
def test_a_bad_path_is_named(tmp_path, name, message):
    with pytest.raises(tk.FileError, match=message):
        tk.report(KARATE, tmp_path / name)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    playwright = pytest.importorskip("playwright.sync_api")
    quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=quiet)


def visit(browser, path, **options):
    """The open page, and a list of all that it asks for or complains of."""
    tab, events = browser.new_page(**options), []
    tab.on("request", lambda request: events.append(request.url))
    tab.on("console", lambda message: events.append(message.text))
    tab.on("pageerror", lambda error: events.append(error))
    tab.on("dialog", lambda dialog: (events.append(dialog.message), dialog.dismiss()))
    tab.set_default_timeout(120_000)
    tab.goto(path.as_uri())
    return tab, events


def shown(tab, column):
    return tab.locator(f"#brokers-table tbody tr > :nth-child({column})").all_inner_texts()


def test_in_chromium_a_click_sorts_and_no_request_leaves(browser, karate_page):
    tab, events = visit(browser, karate_page)
    nodes = [int(node) for node in shown(tab, 1)]
    degrees = sorted(degree for _, degree in nx.karate_club_graph().degree(nodes))
    heading = tab.locator("#brokers-table").get_by_role
    for expected in (degrees[::-1], degrees):
        heading("button", name="Degree").click()
        assert list(map(int, shown(tab, 6))) == expected
    heading("button", name="Node").press("Enter")
    assert list(map(int, shown(tab, 1))) == sorted(nodes)  # 9 before 13
    assert tab.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert events == [karate_page.as_uri()]


def test_in_chromium_the_explorer_runs_inside_the_page(browser, karate_page):
    tab, events = visit(browser, karate_page)
    tab.frame_locator("iframe").locator("canvas").first.wait_for()
    assert events == [karate_page.as_uri()]


def test_in_chromium_names_stay_text(browser, markup_page):
    tab, events = visit(browser, markup_page)
    tab.locator("#brokers-table").get_by_role("button", name="Node").click()
    assert shown(tab, 1) == sorted(MARKUP)
    assert tab.title() == f"</title>{MARKUP[0]}"
    assert events == [markup_page.as_uri()]


def test_in_chromium_the_page_reads_without_scripts_and_fits_a_phone(browser, karate_page):
    tab, _ = visit(browser, karate_page, java_script_enabled=False, viewport={"width": 375, "height": 700})
    assert shown(tab, 1)[:2] == Page(karate_page).column("brokers", "Node")[:2]
    assert tab.locator("button").count() == 0
    assert tab.evaluate("document.documentElement.scrollWidth") == 375


@words_only
def test_the_default_report_sees_brokers_inside_merged_communities(tmp_path):
    cliques = {v: range(v + 1, v // 10 * 10 + 10) for v in range(2000)}
    page = tk.report(cliques | {-7: [0, 1, 2, 10, 11, 12]}, tmp_path / "page.html", runs=1).read_text("utf-8")
    assert "The highest bridge scores go to: -7 " in page
    assert "were split off" in page
