"""GEXF, Gephi's own format, in versions 1.0 to 1.3. Time is summed over, and looks are not read."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toolkit._util.arrays import Floats, Ints
from toolkit._util.wording import some
from toolkit.core.columns import with_directions
from toolkit.errors import InputError
from toolkit.io.formats import xml
from toolkit.io.formats.export_columns import Export, optional
from toolkit.io.formats.node_declarations import from_declarations, link_name
from toolkit.io.formats.xml_graphs import TYPES, Key, arc_flags, columns_by_name, read_keys, typed_cells
from toolkit.io.options import Options, Parsed
from toolkit.io.strings import TEXT, Strings, among, content, flags, joined, strings
from toolkit.io.values import numbers

_DIRECTIONS = dict.fromkeys(("directed", "dir"), True)  # the short and the last two are version 1.0's
_DIRECTIONS |= dict.fromkeys(
    ("undirected", "mutual", "mixed", "und", "sim", "dou", "simple", "double"), False
)

_Values = tuple[Ints, Strings, Strings]  # each one's owner, key and text


def read(data: bytes, options: Options) -> Parsed:
    document = xml.parse(data, options.encoding, "gexf")
    graphs = document.named("graph")
    if len(graphs) != 1:
        raise InputError(f"there must be one <graph> element, not {len(graphs)}")
    nodes, edges, entries, groups = map(document.named, ("node", "edge", "attvalue", "attributes"))
    classes = document.attributes(groups)("class").fill_null("node")

    def keys(domain: str) -> list[Key]:
        elements = document.inside(document.named("attribute"), groups[among(classes, [domain])])[0]
        return read_keys(document, elements, "title", "type")

    def values(elements: Ints) -> _Values:
        own, owners = document.inside(entries, elements, levels=2)
        entry = document.attributes(own)
        return owners, pc.coalesce(entry("for"), entry("id")), entry("value")

    node, edge, about = map(document.attributes, (nodes, edges, graphs))
    node_columns, kinds, twice = columns_by_name(keys("node"), *values(nodes), len(nodes))
    if (labels := node("label")).null_count < len(nodes):
        node_columns = {"label": lambda: labels} | node_columns
    ends = edge("source"), edge("target")
    graph = from_declarations(data, node("id"), ends, node_columns, {}, {"label": "text"} | kinds)
    weights = pc.coalesce(edge("weight"), edge("cardinal"))  # version 1.0's name
    graph = _with_link_values(graph, keys("edge"), values(edges), weights, options.decimal)
    if twice:
        graph = graph.noting(f"Kept the first of several values of {some(twice)}.")
    if about("mode")[0].as_py() == "dynamic":
        graph = graph.noting("The graph changes over time; it was read as the sum of all that ever exists.")
    default = about("defaultedgetype").fill_null("undirected")
    graph = replace(graph, directed=bool(np.all(arc_flags(default, "undirected", _DIRECTIONS))))
    return with_directions(graph, arc_flags(edge("type"), default[0].as_py(), _DIRECTIONS))


def _with_link_values(
    graph: Parsed, keys: list[Key], values: _Values, weights: Strings, decimal: str | None
) -> Parsed:
    """A link's values add up over time. With none, it has its plain weight, the default, or 1."""
    keys = [key._replace(name="weight") if key.name.lower() == "weight" else key for key in keys]
    keys.insert(0, Key("weight", "weight", "real", None))  # Gephi knows this one undeclared
    size, place = len(weights), partial(link_name, graph)

    def totals(name: str) -> Floats:
        owners, references, cells = values
        own = [key for key in keys if key.name == name]
        wanted = among(references, [key.id for key in own]) & flags(cells.is_valid())
        owners, plain = owners[wanted], weights if name == "weight" else pa.nulls(size, TEXT)
        result = np.array(numbers(plain.fill_null(own[-1].default or "1"), place, decimal))
        result[owners] = 0
        amounts = numbers(cells.filter(wanted), lambda at: place(owners[at]), decimal)
        return result + np.bincount(owners, amounts, size)

    names = list(columns_by_name(keys, *values, size)[0])
    if "value" not in names or weights.null_count < size:
        names.insert(0, "weight")
    edge_data = {name: partial(totals, name) for name in names}
    return replace(graph, edge_data=edge_data)


def write(out: Export) -> Iterator[Any]:
    columns, hints = out.legal_columns({"id", "label"})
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
