"""A Pajek network as a graph."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from toolkit._util.arrays import Floats, Ints, inverse
from toolkit.core.columns import with_directions
from toolkit.core.modes import labels_apart
from toolkit.errors import InputError
from toolkit.io.files import utf8
from toolkit.io.formats.adjacency import filled_cells
from toolkit.io.formats.hints import Hints
from toolkit.io.formats.node_declarations import fetched, linkless_graph
from toolkit.io.formats.pajek.sections import (
    node_values,
    pick_network,
    pick_relation,
    read_objects,
    values_of_network,
)
from toolkit.io.formats.pajek.vertices import node_counts, read_vertices
from toolkit.io.options import Options, Parsed
from toolkit.io.strings import Strings, encode, matches, positions
from toolkit.io.tables.rows import Rows
from toolkit.io.values import as_labels, node_numbers, numbers


class _Links(NamedTuple):
    sources: Ints
    targets: Ints
    weights: Callable[[str | None], Floats]  # from the decimal mark


def read(data: bytes, options: Options) -> Parsed:
    text = utf8(data, options.encoding)
    objects = read_objects(text)
    network, relation, notes = pick_network(objects, options.sheet)
    start, *sections = objects[network]
    if not sections or sections[0].keyword != "vertices":
        raise InputError(f"line {start.line} starts a network that does not begin with '*Vertices'")
    vertices, *sections = sections
    n, first_mode = node_counts(vertices, len(text))
    listing = vertices.rows()
    if not sections and len(listing) and listing.widths.max() == 1:
        raise InputError("this is a partition, with no links; open it with read_partition")
    if not sections:
        raise InputError("no '*Edges' or '*Arcs' follows the nodes; the file may be cut short")

    own_ids, lazy_columns = read_vertices(listing, n, quoted=b'"' in vertices.text)
    columns = fetched(lazy_columns, n, len(text))
    for start, values in values_of_network(objects, network, n):
        name = start.attribute
        columns[f"{name}_{len(columns)}" if name in columns else name] = node_values(values, len(text))
    ids = pd.RangeIndex(1, n + 1) if own_ids is None else as_labels(own_ids)

    chosen, relation_notes = pick_relation(sections, relation)
    parts = [_links(section.keyword, rows, n, first_mode, own_ids) for section, rows in chosen]
    sources, targets = np.concatenate([p.sources for p in parts]), np.concatenate([p.targets for p in parts])
    two_mode = bool(first_mode) and options.two_mode is not False
    graph = linkless_graph(text, ids, columns, {"label": "text"}, first_mode if two_mode else 0)
    edge_data = {"weight": lambda: np.concatenate([part.weights(options.decimal) for part in parts])}
    graph = replace(graph, sources=sources, targets=targets, edge_data=edge_data)
    graph = graph.noting(*notes, *relation_notes)
    if two_mode:
        return _with_modes(graph, first_mode, Hints.of(text).modes)
    keywords = [section.keyword for section, _ in chosen]
    if keywords == ["matrix"] and not first_mode:
        return replace(graph, listing="matrix", directed=None)
    if keywords == ["links"]:
        return replace(graph, listing="table", directed=None)
    directed = [word.startswith("arcs") or (word == "matrix" and not first_mode) for word in keywords]
    arcs = np.repeat(directed, [len(part.sources) for part in parts])
    return with_directions(replace(graph, directed=all(directed)), arcs)


def _with_modes(graph: Parsed, first_mode: int, own_order: str) -> Parsed:
    """The first nodes are mode 0. If `write` had to move them there, they go back."""
    labels, modes = labels_apart(graph.labels[:first_mode], graph.labels[first_mode:])
    graph = replace(graph, labels=labels, modes=modes, directed=True)
    if len(own_order) != len(labels):
        return graph
    return graph.reordered(inverse(np.argsort(list(own_order), kind="stable")))


def _links(keyword: str, rows: Rows, n: int, first_mode: int, own_ids: Strings | None) -> _Links:
    def nodes(cells: Strings, owners: Ints) -> Ints:
        if own_ids is None:
            return node_numbers(cells, n, lambda at: rows.place(owners[at]))
        at = positions(cells, own_ids)
        if (at < 0).any():
            stray = int(at.argmin())
            raise InputError(
                f"{rows.place(owners[stray])} has {cells[stray].as_py()!r}, which is no node's number"
            )
        return at

    each = np.arange(len(rows))
    if keyword == "matrix":
        height, width = first_mode or n, n - first_mode
        cells, owners, _ = rows.rest()
        if len(cells) != height * width:
            raise InputError(f"a '*Matrix' has {len(cells):,} entries, not {height} × {width}")
        at, values = filled_cells(cells, lambda at: rows.place(owners[at]))
        at, values = at[values != 0], values[values != 0]
        return _Links(at // max(width, 1), at % max(width, 1) + first_mode, lambda _: values)
    sources = nodes(rows.column(0), each)
    if keyword.endswith("list"):
        cells, owners, _ = rows.rest(1)
        return _Links(
            sources[owners], nodes(pc.ascii_ltrim(cells, "-"), owners), lambda _: np.ones(len(owners))
        )
    targets = nodes(rows.column(1), each)
    if not (rows.widths > 2).any():
        return _Links(sources, targets, lambda _: np.ones(len(rows)))

    def weights(decimal: str | None) -> Floats:
        third = rows.column(2)  # a weight, or else the first drawing parameter
        codes, distinct = encode(third)
        given = matches(distinct, r"^([^A-Za-z\[]|(?i:nan|inf|infinity|na|n/a)$)")
        return numbers(third if given.all() else pc.if_else(given[codes], third, "1"), rows.place, decimal)

    return _Links(sources, targets, weights)
