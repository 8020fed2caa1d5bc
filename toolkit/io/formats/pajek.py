"""Pajek: networks (.net), projects that add partitions and vectors (.paj), and partitions (.clu)."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from toolkit._util.arrays import Floats, Ints, ranges
from toolkit._util.wording import counted
from toolkit.core.columns import with_directions
from toolkit.errors import InputError
from toolkit.io.escapes import from_entities, to_entities
from toolkit.io.files import utf8
from toolkit.io.formats.adjacency import filled_cells
from toolkit.io.formats.export_columns import Column, Outgoing, optional
from toolkit.io.formats.hints import Hints
from toolkit.io.formats.node_declarations import named_nodes, node_count, numbering, spread
from toolkit.io.options import Options, Parsed, pick_part
from toolkit.io.strings import Strings, among, content, encode, joined, matches, positions, rewrite, take
from toolkit.io.tables.rows import Rows, words
from toolkit.io.values import as_labels, node_numbers, numbers

_SHAPES = ("ellipse", "box", "diamond", "triangle", "cross", "empty", "house", "man", "woman")
# Parameters that set a node's looks, in Pajek or in igraph.
_DRAWING = (
    "x y z shape size s_size x_fact y_fact phi r q ic bc bw lc la lr lphi fos font url color id label name"
)
_OBJECTS = ("network", "partition", "vector", "permutation", "cluster", "hierarchy")
_LINKS = ("arcs", "edges", "arcslist", "edgeslist", "matrix")
_NUMBER = r"^[+-]?\.?\d"
_UNSAFE = r'["\\\x00-\x1f\x7f&]'


class _Section(NamedTuple):
    keyword: str
    argument: str
    line: int
    text: bytes

    def rows(self) -> Rows:
        text = re.sub(rb"(?m)^[ \t]*%.*", b"", self.text) if b"%" in self.text else self.text
        return words(text, self.line)


def read(data: bytes, options: Options) -> Parsed:
    text = utf8(data, options.encoding)
    objects = _objects(text)
    networks = [sections for sections in objects if sections[0].keyword == "network"]
    if not networks:
        raise InputError("there is no network: no '*Vertices' line; for an edge list, pass format='csv'")
    at, notes = pick_part(options.sheet, [sections[0].argument for sections in networks], "network")
    if len(networks[at]) < 2 or networks[at][1].keyword != "vertices":
        raise InputError(f"line {networks[at][0].line} starts a network that does not begin with '*Vertices'")
    _, vertices, *sections = networks[at]
    n, *modes = (
        node_count(count, len(text)) for count in vertices.argument.split("%")[0].split()[:2] or [""]
    )
    listing = vertices.rows()
    if not sections and len(listing) and listing.widths.max() == 1:
        raise InputError("this is a partition, with no links; open it with read_partition")
    own_ids, columns = _vertices(listing, n)
    for start, *rest in objects:
        if start.keyword in ("partition", "vector") and rest and rest[0].argument.split()[:1] == [str(n)]:
            name = re.sub(r"(?i)\.(clu|vec)$", "", start.argument) or start.keyword
            columns[name + "_" * (name in columns)] = _values(rest[0], len(text))
    ids = pd.RangeIndex(1, n + 1) if own_ids is None else as_labels(own_ids)
    labels, node_data, naming = named_nodes(ids, columns, {"label": "text"}, Hints.of(text))

    parts = [_links(section, n, modes, own_ids) for section in sections]
    sources, targets = (np.concatenate([np.empty(0, int), *(part[at] for part in parts)]) for at in (0, 1))

    def weights() -> Floats:
        return np.concatenate([np.ones(len(ends)) if fetch is None else fetch() for ends, _, fetch in parts])

    edge_data = {"weight": weights} if any(part[2] for part in parts) else {}
    graph = Parsed(
        labels, sources, targets, None, edge_data, node_data=node_data, notes=notes + naming, ids=ids
    )
    if len(relations := {s.argument.split()[0] for s in sections if s.argument.startswith(":")}) > 1:
        graph = graph.noting(f"Its {counted(len(relations), 'relation')} were read as one.")
    if [section.keyword for section in sections] == ["matrix"] and not modes:
        return replace(graph, listing="matrix")
    directed = [s.keyword.startswith("arcs") or (s.keyword == "matrix" and not modes) for s in sections]
    arcs = np.repeat(np.array(directed, bool), [len(part[0]) for part in parts])
    return with_directions(replace(graph, directed=bool(directed) and all(directed)), arcs)


def partition_names(data: bytes, encoding: str | None) -> list[str]:
    """The node attributes that a project's partitions become."""
    starts = [sections[0] for sections in _objects(utf8(data, encoding))]
    return [re.sub(r"(?i)\.clu$", "", s.argument) or s.keyword for s in starts if s.keyword == "partition"]


def read_clu(data: bytes, encoding: str | None) -> Strings | None:
    """The communities of nodes 1..n, or None if the file has links or no '*Vertices' line."""
    sections = _sections(utf8(data, encoding))
    if [section.keyword for section in sections] not in (["vertices"], ["partition", "vertices"]):
        return None
    return _values(sections[-1], len(data))


def _sections(text: bytes) -> list[_Section]:
    stars = [found.start() for found in re.finditer(rb"\*[A-Za-z]", text)]
    starts = [at for at in stars if not text[max(at - 80, 0) : at].rpartition(b"\n")[2].strip()]
    sections, line = [], text.count(b"\n", 0, starts[0] if starts else 0) + 1
    for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
        heading, _, body = text[start + 1 : end].partition(b"\n")
        keyword, argument = re.split(r"(?![A-Za-z])", heading.decode(), maxsplit=1)
        sections.append(_Section(keyword.lower(), argument.strip(), line + 1, body))
        line += body.count(b"\n") + 1 if end < len(text) else 0
    return sections


def _objects(text: bytes) -> list[list[_Section]]:
    """The file's sections, grouped into networks, partitions and so on."""
    objects: list[list[_Section]] = []
    for section in _sections(text):
        if section.keyword in ("description", "date"):
            continue
        if section.keyword not in (*_OBJECTS, *_LINKS, "vertices"):
            raise InputError(
                f"line {section.line - 1} starts a section '*{section.keyword}', which is not read"
            )
        if section.keyword in _OBJECTS:
            objects.append([section])
        elif not objects or (section.keyword == "vertices" and len(objects[-1]) > 1):
            objects.append([_Section("network", "", section.line - 1, b""), section])
        elif section.keyword in _LINKS and objects[-1][0].keyword != "network":
            raise InputError(f"line {section.line - 1} starts links outside a network")
        else:
            objects[-1].append(section)
    return objects


def _values(section: _Section, file_size: int) -> Strings:
    """The one value per node of a partition or vector."""
    rows = section.rows()
    n = node_count("".join(section.argument.split()[:1]), file_size)
    if len(rows) == n and (rows.widths > 1).all():  # as Infomap writes: node, module, flow
        at = node_numbers(rows.column(0), n, rows.place)
        if np.bincount(at).max(initial=0) <= 1:
            return rows.column(1).take(np.argsort(at))
    cells = rows.rest()[0]
    if len(cells) != n:
        raise InputError(
            f"line {section.line - 1} announces {counted(n, 'value')}, but {len(cells):,} follow"
        )
    return cells


def _vertices(rows: Rows, n: int) -> tuple[Strings | None, dict[str, Strings]]:
    """The nodes' ids, unless they are 1..n as they should be, and their attributes as text."""
    listed, own_ids = rows.column(0), None
    try:
        at = node_numbers(listed, n, rows.place)
    except InputError:  # networkx writes any ids that the nodes have
        if len(rows) != n or len(listed.unique()) != n:
            raise
        at, own_ids = np.arange(n), listed
    for row in np.flatnonzero(pd.Index(at).duplicated())[:1]:
        raise InputError(f"{rows.place(row)} lists node {at[row] + 1} a second time; '*Edges' may be missing")
    if not (rows.widths > 1).any():
        return own_ids, {}

    columns, following = {"label": _unescaped(rows.column(1))}, np.full(len(rows), 2)
    for column, axis in enumerate("xyz", 2):
        cells = rows.column(column)
        placed = (following == column) & matches(cells, _NUMBER)
        following += placed
        if placed.any():
            columns[axis] = pc.if_else(placed, cells, None)
    shapes = take(rows.cells, np.where(rows.widths > following, rows.starts + following, -1))
    shaped = among(shapes, _SHAPES)
    following += shaped
    if not among(shapes.filter(shaped), ["ellipse"]).all():
        columns["shape"] = pc.if_else(shaped, shapes, None)
    if all(
        among(columns[axis].drop_null(), ["0.0"]).all() for axis in "xyz" if axis in columns
    ):  # placeholders
        columns = {name: cells for name, cells in columns.items() if name not in ("x", "y", "z")}

    pairs, owners = ranges(np.zeros(len(rows), int), np.maximum(rows.widths - following + 1, 0) // 2)
    keys = (rows.starts + following)[owners] + 2 * pairs
    values = take(
        rows.cells, np.where(keys + 1 < np.r_[rows.starts[1:], len(rows.cells)][owners], keys + 1, -1)
    )
    parameters, _ = spread(owners, *encode(rows.cells.take(keys)), _unescaped(values), len(rows))
    columns |= {key + "_" * (key in columns): fetch() for key, fetch in parameters.items()}
    order = numbering(at, n)[:-1]
    return own_ids, {name: take(cells, order) for name, cells in columns.items()}


def _unescaped(cells: Strings) -> Strings:
    return rewrite(cells, "&", from_entities)


def _links(section: _Section, n: int, modes: list[int], own_ids: Strings | None) -> tuple[Ints, Ints, Any]:
    """A section's sources and targets, and a function that gives their weights if it has any."""
    rows = section.rows()

    def nodes(cells: Strings, owners: Ints) -> Ints:
        if own_ids is None:
            return node_numbers(cells, n, lambda at: rows.place(owners[at]))
        found = positions(cells, own_ids)
        for at in np.flatnonzero(found < 0)[:1]:
            raise InputError(f"{rows.place(owners[at])} has {cells[at].as_py()!r}, which is no node's number")
        return found

    each = np.arange(len(rows))
    if section.keyword == "matrix":
        height, shift = (modes[0], modes[0]) if modes else (n, 0)
        cells, owners, _ = rows.rest()
        if len(cells) != height * (n - shift):
            raise InputError(
                f"the matrix from line {section.line} has {len(cells):,} entries, not {height} × {n - shift}"
            )
        at, values = filled_cells(cells, lambda at: rows.place(owners[at]))
        at, values = at[values != 0], values[values != 0]
        return at // max(n - shift, 1), at % max(n - shift, 1) + shift, lambda: values
    sources = nodes(rows.column(0), each)
    if section.keyword.endswith("list"):
        cells, owners, _ = rows.rest(1)
        return sources[owners], nodes(pc.ascii_ltrim(cells, "-"), owners), None
    targets = nodes(rows.column(1), each)
    if not (rows.widths > 2).any():
        return sources, targets, None

    def weights() -> Floats:
        third = rows.column(2)  # a weight, or else the first drawing parameter
        codes, distinct = encode(third)
        given = matches(distinct, r"^([^A-Za-z\[]|(?i:nan|inf|infinity|na|n/a)$)")
        return numbers(third if given.all() else pc.if_else(given[codes], third, "1"), rows.place)

    return sources, targets, weights


def write(out: Outgoing, project: bool = False) -> Iterator[Any]:
    """Attributes go on the nodes' lines. In a project, numbers without gaps are partitions and vectors."""
    unclear = ["text", "integer", "real", "boolean"] if project else ["text"]  # listing all keeps their order
    columns, hints = out.keyed([*_DRAWING.split(), *_SHAPES], plain_keys=True, unclear=unclear)
    apart = [c for c in columns if project and c.kind in ("integer", "real") and not c.cells.null_count]
    inline = [column for column in columns if all(column is not other for other in apart)]
    count = f"*Vertices {len(out.labels)}\n"
    yield (hints.comment("% {}\n") + "*Network graph\n" * project + count).encode()
    ids = out.counting_from(1)
    fields = [optional(f" {column.key} ", _quoted(column), "") for column in inline]
    place = " 0.0 0.0 ellipse" * bool(fields)  # networkx looks for parameters only after these
    yield content(joined(ids, " ", _quoted(Column("", "text", out.labels)), place, *fields, "\n"))
    yield b"*Arcs\n" if out.graph.directed else b"*Edges\n"
    yield from out.link_lines(joined(ids, " "), ids, (" ", "\n"), "\n")
    for key, kind, cells in apart:
        yield f"\n*{'Partition' if kind == 'integer' else 'Vector'} {key}\n{count}".encode()
        yield content(joined(cells, "\n"))


def _quoted(column: Column) -> Strings:
    if column.kind != "text":
        return column.cells
    unsafe = re.compile(r'["\\\x00-\x1f\x7f]|&(?=#?\w+;)')
    return joined('"', rewrite(column.cells, _UNSAFE, lambda text: to_entities(text, unsafe)), '"')
