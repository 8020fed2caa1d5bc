"""GEXF, Gephi's own format, in versions 1.0 to 1.3. Time and looks are not read."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow.compute as pc

from toolkit._util.arrays import Ints
from toolkit._util.wording import some
from toolkit.core.columns import with_directions
from toolkit.errors import InputError
from toolkit.io.formats import xml
from toolkit.io.formats.export_columns import Outgoing, optional
from toolkit.io.formats.node_declarations import from_declarations
from toolkit.io.formats.xml_graphs import TYPES, arcs, by_name, declared_keys, typed_cells
from toolkit.io.options import Options, Parsed
from toolkit.io.strings import among, content, joined, strings

_DIRECTIONS = {"directed": True, "undirected": False, "mutual": False, "mixed": False}


def read(data: bytes, options: Options) -> Parsed:
    document = xml.parse(data, options.encoding, "gexf")
    graphs = document.named("graph")
    if len(graphs) != 1:
        raise InputError(f"there must be one <graph> element, not {len(graphs)}")
    nodes, edges, entries, groups = map(document.named, ("node", "edge", "attvalue", "attributes"))
    classes = document.attributes(groups)("class").fill_null("node")

    def columns(domain: str, elements: Ints) -> Any:
        keys = document.inside(document.named("attribute"), groups[among(classes, [domain])])[0]
        own, owners = document.inside(entries, elements, steps=2)
        entry = document.attributes(own)
        references = pc.coalesce(entry("for"), entry("id"))
        return by_name(
            declared_keys(document, keys, "title", "type"), owners, references, entry("value"), len(elements)
        )

    (node_columns, kinds, twice), (edge_columns, _, edge_twice) = (
        columns("node", nodes),
        columns("edge", edges),
    )
    node, edge, about = map(document.attributes, (nodes, edges, graphs))
    if (labels := node("label")).null_count < len(nodes):
        node_columns = {"label": lambda: labels} | node_columns
    if (weights := edge("weight")).null_count < len(edges):  # Gephi leaves out a weight of 1
        edge_columns["weight"] = lambda: weights.fill_null("1")
    ends = edge("source"), edge("target")
    graph = from_declarations(
        node("id"), ends, node_columns, edge_columns, {"label": "text"} | kinds, document.hints
    )

    if twice or edge_twice:
        graph = graph.noting(f"Kept the first of several values of {some([*twice, *edge_twice])}.")
    if about("mode")[0].as_py() == "dynamic":
        graph = graph.noting("The graph changes over time; it was read as all that ever exists.")
    default = about("defaultedgetype").fill_null("undirected")
    graph = replace(graph, directed=bool(np.all(arcs(default, "undirected", _DIRECTIONS))))
    return with_directions(graph, arcs(edge("type"), default[0].as_py(), _DIRECTIONS))


def write(out: Outgoing) -> Iterator[Any]:
    columns, hints = out.keyed({"id", "label"})
    names = xml.escaped(strings(column.key for column in columns)).to_pylist()
    keys = [
        f'      <attribute id="{at}" title="{names[at]}" type="{TYPES[c.kind]}"/>\n'
        for at, c in enumerate(columns)
    ]
    yield "".join(
        [
            xml.DECLARATION,
            hints.comment("<!-- {} -->\n"),
            '<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">\n',
            f'  <graph mode="static" defaultedgetype="{"" if out.graph.directed else "un"}directed">\n',
            *(['    <attributes class="node">\n', *keys, "    </attributes>\n"] if keys else []),
            "    <nodes>\n",
        ]
    ).encode()
    ids = xml.escaped(out.labels)
    fields = [
        optional(f'<attvalue for="{at}" value="', typed_cells(c), '"/>') for at, c in enumerate(columns)
    ]
    values = ["<attvalues>", *fields, "</attvalues>"] if fields else []
    yield content(joined('      <node id="', ids, '" label="', ids, '">', *values, "</node>\n"))
    yield b"    </nodes>\n    <edges>\n"
    starts = joined('" source="', ids, '" target="')
    yield from out.link_lines(starts, ids, ('" weight="', '"/>\n'), '"/>\n', numbered='      <edge id="')
    yield b"    </edges>\n  </graph>\n</gexf>\n"
