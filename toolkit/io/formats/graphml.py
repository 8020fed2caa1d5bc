"""GraphML, with yEd's labels. Nested graphs are flattened."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow.compute as pc

from toolkit._util.arrays import Ints
from toolkit.core.columns import with_directions
from toolkit.errors import InputError
from toolkit.io.formats import xml
from toolkit.io.formats.export_columns import Export, optional
from toolkit.io.formats.node_declarations import from_declarations, numbering
from toolkit.io.formats.xml_graphs import TYPES, Key, arc_flags, columns_by_name, read_keys, typed_cells
from toolkit.io.options import Options, Parsed, pick_part
from toolkit.io.strings import Strings, among, content, flags, joined, positions, strings, take

_DIRECTIONS = {"true": True, "false": False, "1": True, "0": False, "directed": True, "undirected": False}


def read(data: bytes, options: Options) -> Parsed:
    document = xml.parse(data, options.encoding, "graphml")
    graphs = document.named("graph")
    outermost = graphs[document.parents[graphs] == 0]
    if not len(outermost):
        raise InputError("there is no <graph> element")
    about = document.attributes(outermost)
    at, notes = pick_part(options.sheet, about("id").fill_null("").to_pylist(), "graph")
    nodes, edges, hyperedges = (
        document.inside(document.within(outermost[at], document.named(name)), graphs)[0]
        for name in ("node", "edge", "hyperedge")
    )
    if len(hyperedges):
        raise InputError("the graph has hyperedges, which join more than two nodes; replace them by links")
    if len(document.within(outermost[at], graphs)):
        notes += ("Nested graphs were flattened: a group is a node like its members.",)

    keys, entries = document.inside(document.named("key"), np.zeros(1, int))[0], document.named("data")
    key = document.attributes(keys)
    domains, plain = key("for").fill_null("all"), flags(pc.is_null(key("yfiles.type")))

    def columns(domain: str, elements: Ints) -> Any:
        own, owners = document.inside(entries, elements)
        own_keys = read_keys(
            document, keys[among(domains, [domain, "all"]) & plain], "attr.name", "attr.type"
        )
        references = document.attributes(own)("key")
        undeclared = references.filter(positions(references, key("id")) < 0).unique().drop_null()
        own_keys += [Key(id, id, None, None) for id in undeclared.to_pylist()]  # as Neo4j writes them
        return columns_by_name(own_keys, owners, references, document.text(own), len(elements))

    (node_columns, kinds, _), (edge_columns, _, _) = columns("node", nodes), columns("edge", edges)
    if not plain.all() and (drawn := _yed_labels(document, nodes)).null_count < len(nodes):
        node_columns.setdefault("label", lambda: drawn)
    edge = document.attributes(edges)
    ids, ends = document.attributes(nodes)("id"), (edge("source"), edge("target"))
    graph = from_declarations(data, ids, ends, node_columns, edge_columns, kinds, options.decimal)

    defaults = arc_flags(document.attributes(graphs)("edgedefault"), "undirected", _DIRECTIONS)
    inherited = defaults[numbering(graphs, len(document))[document.parents[edges]]]
    said = edge("directed")
    directed = np.where(flags(said.is_null()), inherited, arc_flags(said, "false", _DIRECTIONS))
    graph = replace(graph, directed=bool(defaults[np.searchsorted(graphs, outermost[at])]))
    return with_directions(graph, directed).noting(*notes)


def _yed_labels(document: xml.Document, nodes: Ints) -> Strings:
    """The first label drawn on each node. A group's lies two levels deeper."""
    drawn = document.named("y:NodeLabel")
    texts = pc.utf8_trim_whitespace(document.text(drawn))
    drawn, texts = drawn[~among(texts, [""])], texts.filter(~among(texts, [""]))
    first = np.full(len(nodes), -1)
    for levels in (5, 3):
        labels, owners = document.inside(drawn, nodes, levels)
        first[owners[::-1]] = np.searchsorted(drawn, labels[::-1])
    return take(texts, first)


def write(out: Export) -> Iterator[Any]:
    columns, hints = out.legal_columns({"id", "label"})
    names = xml.escaped(strings(column.key for column in columns)).to_pylist()
    keys = [("label", "node", "label", "string")]
    keys += [(f"d{at}", "node", names[at], TYPES[column.kind]) for at, column in enumerate(columns)]
    if out.graph.weighted:
        keys.append(("weight", "edge", "weight", "double"))
    yield "".join(
        [
            xml.DECLARATION,
            hints.comment("<!-- {} -->\n"),
            '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n',
            *('  <key id="{}" for="{}" attr.name="{}" attr.type="{}"/>\n'.format(*key) for key in keys),
            f'  <graph edgedefault="{"" if out.graph.directed else "un"}directed">\n',
        ]
    ).encode()
    ids = xml.escaped(out.labels)
    fields = [
        optional(f'<data key="d{at}">', typed_cells(column), "</data>") for at, column in enumerate(columns)
    ]
    yield content(joined('    <node id="', ids, '"><data key="label">', ids, "</data>", *fields, "</node>\n"))
    starts = joined('    <edge source="', ids, '" target="')
    yield from out.link_lines(starts, ids, ('"><data key="weight">', "</data></edge>\n"), '"/>\n')
    yield b"  </graph>\n</graphml>\n"
