import random

import igraph
import networkx as nx
import pytest

from tests.io.links import column, links
from toolkit import InputError
from toolkit.io.partitions import read_partition
from toolkit.io.reading import read

GEXF = (
    '<gexf><graph>{}<nodes><node id="a"/><node id="b"/><node id="c"/></nodes><edges>{}</edges></graph></gexf>'
)
GRAPHML = '<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="y">{}</graphml>'


def random_graph(seed, names):
    rng = random.Random(seed)
    graph = nx.relabel_nodes(nx.gnm_random_graph(len(names), 8, seed, directed=seed % 2), names.__getitem__)
    graph.add_edge(names[0], names[0])
    nx.set_edge_attributes(graph, {edge: rng.choice([1, 2.5, 1e-7]) for edge in graph.edges}, "weight")
    nx.set_node_attributes(graph, {node: rng.choice(["red team", "blue"]) for node in graph}, "team")
    return graph


def assert_same(g, graph):
    weights = {(a, b) if g.directed else tuple(sorted((a, b))): w for a, b, w in graph.edges(data="weight")}
    assert (set(g.nodes), g.directed, links(g)) == (set(graph), graph.is_directed(), weights)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("format", ["gml", "graphml", "gexf", "pajek"])
def test_files_from_networkx(tmp_path, format, seed):
    graph = random_graph(seed, ["Ann Lee", "Zoë", "NA", "007", "A&M", "<b>", "[#]", "it's"])
    getattr(nx, f"write_{format}")(graph, tmp_path / "file")
    g = read(tmp_path / "file")
    assert_same(g, graph)
    assert g.node_data.to_dict("index") == dict(graph.nodes(data=True))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("format", ["gml", "graphml", "pajek", "ncol"])
def test_files_from_igraph(tmp_path, format, seed):
    graph = random_graph(seed, ["a", "NA", "007", "A&M", *(["Zoë", 'say "hi"'] if format != "ncol" else [])])
    theirs = igraph.Graph.from_networkx(graph, vertex_attr_hashable="name")
    theirs.write(str(tmp_path / f"g.{format}"), format)
    g = read(
        tmp_path / f"g.{format}", weight=True, directed=graph.is_directed() if format == "ncol" else None
    )
    assert_same(g, graph)


def test_gml_grammar(load):
    text = """# a "comment
    Creator "x" Version 2.1 graph[ label "a [ b" edge[source 2 target 7 value 2.5 graphics[Line[point[x 1]]]]
    node[id 7 label "two
lines &amp; &#233; A&M" size 1 code "12" graphics[x 1.5 fill "#FF0000"]] # another "
    node [ id 2 label "b" size 0.5 code "7" tag 1 tag 2 ] directed 1 ]"""
    g = load(text, "g.gml", weight=True)
    assert links(g) == {("b", "two\nlines & é A&M"): 2.5}
    assert [column(g, name) for name in ("size", "code", "graphics.x")] == [
        [1, 0.5],
        ["12", "7"],
        [1.5, None],
    ]
    assert "several values of 'tag'" in g.notes[0]


def test_gephis_gml_gives_each_link_a_direction(load):
    text = "graph [ node [ id 1 ] node [ id 2 ] edge [ id 0 source 2 target 1 directed 1 ] ]"
    assert links(load(text, "g.gml")) == {(2, 1): 1}


def test_ids_are_the_labels_unless_names_are_distinct(load):
    g = load('graph [ node [ id 5 label "a" ] node [ id 3 label "a" ] ]', "g.gml")
    assert (g.node_labels(), column(g, "label")) == ([5, 3], ["a", "a"])
    assert load('graph [ node [ id 5 label "a" ] node [ id 3 ] ]', "g.gml").node_labels() == [5, 3]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("graph [ node [ id 1 ]", "brackets do not match"),
        ('graph [ node [ id 1 label "a ] ]', "not closed"),
        ("graph [ node [ id 1 label Ann Lee ] ]", "missing near"),
        ("graph [ node [ id ] ]", "missing near"),
        ("graph [ node [ id 1 a 1 ] node [ id 1 a 2 ] ]", "more than one node has the id '1'.* in 'a'"),
        ('graph [ node [ label "a" ] ]', "node number 1 has no id"),
        ("graph [ node [ id 1 ] edge [ source 1 target 2 ] ]", "link number 1 has the target '2'"),
        ("graph [ node [ id 1 ] edge [ source 1 ] ]", "no target"),
        ("graph [ node [ id 1 ] edge [ source 1 target 1 source 1 target 1 ] ]", "more than one"),
        ("graph [ " + "a [ " * 5000 + "]" * 5001, "nested more than 100"),
        ("a 1", "not GML"),
    ],
    ids=lambda text: text[:40],
)
def test_broken_gml(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text, "g.gml")


def test_graphml_grammar(load):
    text = """<?xml version='1.0' encoding='ISO-8859-1'?><!DOCTYPE graphml SYSTEM "graphml.dtd">
    <g:graphml xmlns:g="http://graphml.graphdrawing.org/xmlns"><!-- <g:node id="no"/> -->
    <g:key id="w" for="edge" attr.name="weight" attr.type="double"><g:default>4</g:default></g:key>
    <g:key id="t" attr.name="note"/><g:key id="f" for="node" attr.name="flag" attr.type="boolean"/>
    <g:graph edgedefault = 'undirected'>
      <g:edge sourceport="p" target='a>"é' xsource="x"
         source="b"><g:data key="w"> 2 </g:data></g:edge>
      <g:node id='a>"é'><g:data key="t"><![CDATA[<x> & key="y"]]> &lt;</g:data>
        <g:data key="f">1</g:data></g:node>
      <g:node id="b"><g:data key="t"/> <g:graph edgedefault="directed">
        <g:node id="c"/><g:edge source="c" target="b"/></g:graph></g:node>
    </g:graph></g:graphml>"""
    g = load(text.encode("latin-1"), "g.xml", weight=True)
    assert links(g) == {('a>"é', "b"): 2, ("b", 'a>"é'): 2, ("c", "b"): 4}
    assert (column(g, "note"), column(g, "flag")) == (['<x> & key="y" <', "", None], [True, None, None])


def test_yeds_labels(load):
    drawing = '<y:ShapeNode><y:NodeLabel x="1">{}<y:M/></y:NodeLabel></y:ShapeNode>'
    node = '<node id="{}"><data key="d">' + drawing + "</data></node>"
    graph = node.format("n0", "Ann") + node.format("n1", "Bob") + '<edge source="n1" target="n0"/>'
    text = f'<key for="node" id="d" yfiles.type="nodegraphics"/><graph edgedefault="directed">{graph}</graph>'
    g = load(GRAPHML.format(text), "g.graphml")
    assert (set(links(g)), list(g.node_data)) == ({("Bob", "Ann")}, [])


def test_gexf_grammar(load):
    text = """<gexf version="1.3"><graph defaultedgetype="directed"><attributes class="node">
    <attribute id="0" title="age" type="integer"><default>9</default></attribute></attributes>
    <attributes class="edge"><attribute id="0" title="hours" type="float"/></attributes>
    <nodes count="3"><node id="1" label="a"><attvalues><attvalue for="0" value="30"/></attvalues>
    <nodes><node id="2" label="b"/></nodes></node><node id="3" label="c"/></nodes><edges>
    <edge source="1" target="2" weight="2.5"><attvalues><attvalue for="0" value="7"/></attvalues></edge>
    <edge source="2" target="3" type="mutual"><attvalues><attvalue for="0" value="8"/></attvalues></edge>
    </edges></graph></gexf>"""
    g = load(text, "g.gexf", weight=True)
    assert (links(g), column(g, "age")) == ({("a", "b"): 2.5, ("b", "c"): 1, ("c", "b"): 1}, [30, 9, 9])
    assert links(load(text, "g.gexf", weight="hours", directed=False)) == {("a", "b"): 7, ("b", "c"): 8}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (GRAPHML.format("<graph>\n<node id='a'></graph>"), "line 2 is not valid XML"),
        (GRAPHML.format(""), "no <graph>"),
        (GRAPHML.format("<graph><hyperedge/></graph>"), "hyperedges"),
        (
            GRAPHML.format("<graph><node id='a'/><edge source='a' target='b'/></graph>"),
            "'b', which is no node",
        ),
        (GRAPHML.format("<graph edgedefault='both'/>"), "direction is 'both'"),
        (GRAPHML.format("<a>" * 5000 + "</a>" * 5000), "nested more than 100"),
        (
            '<!DOCTYPE a [<!ENTITY x "xx"><!ENTITY y "&x;&x;">]>' + GRAPHML.format("&y;"),
            "defines 'x' in a DTD",
        ),
        ("<html/>", "root element"),
    ],
    ids=lambda text: text[-40:],
)
def test_broken_xml(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text, "g.graphml")


def test_pajek_grammar(load):
    text = """% a comment
    *Network two words
    *vertices 4
    2 "b * c" 0.1 0.2 box ic Red
    1 a
    3 "c"
    4 "d" 0.3 0.4 0.5
    *Arcs :1 "likes"
    1 2 2.5 c Blue
    % another
    1 3 c Blue

    *Edges :2 "knows"
    3 4 3
    *Arcslist
    4 1 2
    *Matrix
    0 0 0 0  7 0 0 0  0 0 0 0  0 0 0 0"""
    g = load(text, "g.net", weight=True)
    b = "b * c"
    listed = {("d", "a"): 1, ("d", b): 1}
    assert links(g) == {("a", b): 2.5, ("a", "c"): 1, ("c", "d"): 3, ("d", "c"): 3, (b, "a"): 7} | listed
    assert (column(g, "y"), column(g, "ic")) == ([None, 0.2, None, 0.4], [None, "Red", None, None])


def test_pajek_without_names(load):
    assert load("*Vertices 3\n*Edges\n1 2\n", "g.net").node_labels() == [1, 2, 3]
    assert not load("*Vertices 2\n*Matrix\n0 1\n1 0\n", "g.net").directed
    assert set(links(load("*vertices 2\n0 a\n1 b\n*edges\n0 1\n", "g.net"))) == {("a", "b")}


def test_a_pajek_project(load):
    text = "*Network one\n*Vertices 2\n*Arcs\n1 2\n*Network two\n*Vertices 2\n*Arcs\n2 1\n"
    text += "*Partition side.clu\n*Vertices 2\n1\n2\n*Vector age.vec\n*Vertices 2\n0.5\n2\n"
    g = load(text, "g.paj", sheet="two")
    assert (set(links(g)), column(g, "side"), column(g, "age")) == ({(2, 1)}, [1, 2], [0.5, 2])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("*Vertices 1000000000\n*Edges\n1 2\n", "past the limit"),
        ("*Vertices 2\n*Edges\n1 2\n\n1 3\n", "line 5 has '3' for a node number"),
        ("*Vertices 2\n*Edges\n1\n", "line 3 has ''"),
        ("*Vertices 2\n1 a\n2 b\n1 2\n*Arcs\n", "line 4 lists node 1 a second time"),
        ("*Vertices 2\n*Egdes\n1 2\n", r"line 2 starts a section '\*egdes'"),
        ("*Vertices 2\n*Matrix\n0 1 1\n", "3 entries"),
        ('*Vertices 3\n1 "a"\n2 "b', "cut short"),
        ('*Vertices 2\n1 "a"\n2 "b"\n', "cut short"),
        ("*Vertices 2\n", "cut short"),
        ("*Vertices 2 3\n*Edges\n", "3 of 2 nodes"),
        ("*Vertices 3 2\n*Edges\n1 2\n", "one mode; pass two_mode=False"),
        ("*Edges\n1 2\n", r"\*Vertices"),
        ("*Vertices 3\n1\n2\n2\n", "read_partition"),
    ],
)
def test_broken_pajek(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text, "g.net")


GML_PAIR = "graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 {} 3 ] edge [ source 2 target 2 ] ]"
XML_PAIR = (
    '<graph><node id="1"/><node id="2"/><edge source="2" target="2"/><edge source="1" target="2"{}</graph>'
)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *(("g.gml", GML_PAIR.format(key)) for key in ("value", "weight", "Weight")),
        ("g.net", "*Vertices 2\n*Edges\n1 2 3\n2 2\n"),
        ("g.dl", "dl n=2 format=el1 data:\n1 2 3\n2 2\n"),
        ("g.gexf", "<gexf>" + XML_PAIR.format(' weight="3"/>') + "</gexf>"),
        (
            "g.graphml",
            GRAPHML.format('<key id="weight"/>' + XML_PAIR.format('><data key="weight">3</data></edge>')),
        ),
    ],
)
def test_declared_weights_are_used_and_one_left_out_is_1(load, name, text):
    assert links(load(text, name)) == {(1, 2): 3, (2, 2): 1}
    assert not load(text, name, weight=False).weighted
    assert not load(text.replace("3", "1"), name).weighted
    for bad in ("-3", "inf"):
        with pytest.raises(InputError, match=r"1–2.*weight=False"):
            load(text.replace("3", bad), name)


def test_other_link_attributes_are_weights_only_if_asked(load):
    text = "graph [ node [ id 1 ] edge [ source 1 target 1 {} ] ]"
    assert not load(text.format('value "close"'), "g.gml").weighted
    assert not load(text.format("hours 4"), "g.gml").weighted
    assert links(load(text.format("hours 4"), "g.gml", weight="hours")) == {(1, 1): 4}


@pytest.mark.parametrize("weight", ["", "heavy"])
def test_a_weight_that_is_no_number_names_its_link(load, weight):
    with pytest.raises(InputError, match=r"'a'–'b'.*weight=False"):
        load(GEXF.format("", f'<edge source="a" target="b" weight="{weight}"/>'), "g.gexf")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("g.gexf", GEXF.format("", '<edge source="a" target="b"/>')),
        ("g.net", "*Vertices 2\n*Edges\n1 2\n"),
        ("g.dl", "dl n=2 format=nl1 data:\n1 2\n"),
    ],
)
def test_formats_whose_links_always_have_a_weight(load, name, text):
    g = load(text, name, weight=True)
    assert (g.weighted, list(links(g).values())) == (True, [1])
    assert load(text, name).notes == ()


@pytest.mark.parametrize(
    ("key", "declaration"),
    [("weight", ""), ("weight", 'id="weight" title="Weight"'), ("7", 'id="7" title="weight"')],
)
def test_a_gexf_weight_adds_up_over_time(load, key, declaration):
    keys = f'<attributes class="edge" mode="dynamic"><attribute {declaration} type="float"/></attributes>'
    values = f'<attvalue for="{key}" value="1" end="1"/><attvalue for="{key}" value="9" start="2"/>'
    edges = f'<edge source="a" target="b" weight="9"><attvalues>{values}</attvalues></edge>'
    edges += '<edge source="b" target="c" weight="2"/><edge source="a" target="c"/>'
    assert links(load(GEXF.format(keys, edges), "g.gexf")) == {("a", "b"): 10, ("b", "c"): 2, ("a", "c"): 1}


@pytest.mark.parametrize(
    ("kind", "directed"), [("dir", True), ("und", False), ("sim", False), ("dou", False)]
)
def test_gexf_1_0(load, kind, directed):
    g = load(GEXF.format("", f'<edge source="a" target="b" type="{kind}" cardinal="2"/>'), "g.gexf")
    assert (g.directed, links(g)) == (directed, {("a", "b"): 2})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("g.gexf", '<gexf><graph><node id="1" label="a"/><node id="1" label="a"/></graph></gexf>'),
        ("g.graphml", GRAPHML.format('<graph><node id="a"/><node id="a"/></graph>')),
        ("g.gml", 'graph [ node [ id 1 label "a" ] node [ id 1 label "a" ] ]'),
        ("g.net", '*Vertices 1\n1 "a"\n1 "a"\n*Edges\n'),
    ],
)
def test_a_node_listed_twice_is_one(load, name, text):
    assert load(text, name).node_labels() == ["a"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_xml_in_the_encoding_that_it_declares(load, encoding):
    note = "é" * 100_000  # longer than the parser takes at once
    graph = f'<key id="n"/><graph><node id="Zoë"><data key="n">{note}</data></node></graph>'
    text = f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>' + GRAPHML.format(graph)
    assert load(text.encode(encoding), "g.graphml").node_data.to_dict() == {"n": {"Zoë": note}}


@pytest.mark.parametrize(
    "text",
    [
        '*Arcs :1 "foe"\n1 2\n*Edges :2 "friend"\n2 3 5\n',
        '*Arcs :1 "foe"\n*Arcs :2 "friend"\n*Arcs\n1: 1 2\n*Edges\n2:2 3 5\n',
    ],
)
def test_pajek_relations(load, text):
    text = "*Vertices 3\n" + text
    g = load(text, "g.net")
    assert links(g) == {(1, 2): 1, (2, 3): 5, (3, 2): 5}
    assert "'foe', 'friend'" in g.notes[0]
    friends = load(text, "g.net", sheet="friend")
    assert (friends.directed, links(friends)) == (False, {(2, 3): 5})
    assert set(links(load(text, "g.net", sheet=0))) == {(1, 2)}
    with pytest.raises(InputError, match="no relation 'kin'"):
        load(text, "g.net", sheet="kin")


def test_each_pajek_network_has_the_partition_that_follows_it(save):
    text = "*Network {}\n*Vertices 2\n*Arcs\n1 2\n*Partition side\n*Vertices 2\n{}\n"
    path = save(text.format("one", "1\n2") + text.format("two", "3\n3"), "g.paj")
    assert read(path).node_data.to_dict("list") == {"side": [1, 2]}
    assert read(path, sheet="two").node_data.to_dict("list") == {"side": [3, 3]}
    assert read_partition(path, read(path), sheet="two").n_communities == 1


@pytest.mark.parametrize(
    "legend", ["", "1 = staff\n2 = guests\n", "\nLegend:\n1 staff\n", "*Legend\n1 a\n", "% 1 a"]
)
def test_a_clu_file_with_a_legend(save, legend):
    p = read_partition(save(f"*Vertices 3\n1\n2\n1\n{legend}", "p.clu"), {1: [2], 2: [3]})
    assert p.communities() == [{1, 3}, {2}]


@pytest.mark.parametrize(
    "section", ["*Edges\n3 1 2\n2 3\n2 4", "*Arcs\n1 3 2\n2 3\n2 4", "*Matrix\n2 0\n1 1"]
)
def test_pajek_declares_two_modes(load, section):
    g = load(f"*Vertices 4 2\n{section}\n", "g.net")
    assert (g.two_mode, column(g, "mode")) == (True, [0, 0, 1, 1])
    assert links(g) == {(1, 3): 2, (2, 3): 1, (2, 4): 1}
    assert not load(f"*Vertices 4 2\n{section}\n", "g.net", two_mode=False).two_mode
    named = load(f"*Vertices 4 2\n1 a\n2 b\n3 a\n4 c\n{section}\n", "g.net")
    assert named.node_labels() == ["row:a", "row:b", "column:a", "column:c"]


@pytest.mark.parametrize("nodes", ["1 Ann Lee\n2 Bob\n", '1 "Ann Lee" [1-3]\n2 "Bob" [2-*]\n'])
def test_pajek_names_without_quotes_and_times_are_no_attributes(load, nodes):
    g = load(f"*Vertices 2\n{nodes}*Edges\n1 2\n", "g.net")
    assert (g.node_labels(), list(g.node_data)) == (["Ann Lee", "Bob"], [])


def test_pajek_as_infomap_writes_it(load):
    text = '# v2\n*Vertices 2\n# id name\n1 "a"\n2 "b"\n*Links 1\n# source target weight\n2 1 0.5\n'
    assert links(load(text, "g.net")) == {("a", "b"): 0.5}
    assert links(load(text, "g.net", directed=True)) == {("b", "a"): 0.5}


def test_graphml_keys_need_no_declaration(load):
    nodes = '<node id="a"><data key="age">30</data></node><node id="b"/>'
    edge = '<edge source="a" target="b"><data key="weight">3</data></edge>'
    g = load(f"<graphml><graph>{nodes}{edge}</graph></graphml>", "g.graphml")
    assert (links(g), column(g, "age")) == ({("a", "b"): 3}, [30, None])


def test_a_gml_quote_after_a_backslash_cuts_no_name_short(load):
    with pytest.raises(InputError, match="&quot;"):
        load(r'graph [ node [ id 1 label "a \"b\" c" ] ]', "g.gml")
