"""A Pajek file's sections: its networks, their relations, and the partitions and vectors of each."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from toolkit._util.arrays import Ints
from toolkit._util.wording import counted, some
from toolkit.errors import InputError, Note
from toolkit.io.files import utf8
from toolkit.io.formats.node_declarations import node_count
from toolkit.io.options import pick_part
from toolkit.io.strings import Strings, matches
from toolkit.io.tables.rows import Rows, words
from toolkit.io.values import node_numbers

_OBJECTS = ("network", "partition", "vector", "permutation", "cluster", "hierarchy")
LINK_SECTIONS = ("arcs", "edges", "arcslist", "edgeslist", "matrix", "links")  # the last is Infomap's


class Section(NamedTuple):
    keyword: str
    argument: str
    line: int
    text: bytes

    @property
    def attribute(self) -> str:
        """The node attribute that a partition or a vector becomes."""
        return re.sub(r"(?i)\.(clu|vec)$", "", self.argument) or self.keyword

    def rows(self) -> Rows:
        text = self.text
        if b"%" in text or b"#" in text:
            text = re.sub(rb"(?m)^[ \t]*[%#].*", b"", text)
        if self.keyword in LINK_SECTIONS and b":" in text:  # a relation's number is a word of its own
            text = re.sub(rb"(?m)^[ \t]*(\d+)[ \t]*:", rb"\1: ", text)
        return words(text, self.line)


def _sections(text: bytes) -> list[Section]:
    stars = [star.start() for star in re.finditer(rb"\*[A-Za-z]", text)]
    starts = [at for at in stars if not text[max(at - 80, 0) : at].rpartition(b"\n")[2].strip()]
    sections, line = [], text.count(b"\n", 0, starts[0] if starts else 0) + 1
    for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
        heading, _, body = text[start + 1 : end].partition(b"\n")
        keyword, argument = re.split(r"(?![A-Za-z])", heading.decode(), maxsplit=1)
        sections.append(Section(keyword.lower(), argument.strip(), line + 1, body))
        line += body.count(b"\n") + 1 if end < len(text) else 0
    return sections


def read_objects(text: bytes) -> list[list[Section]]:
    """The file's sections, grouped into networks, partitions and so on."""
    objects: list[list[Section]] = []
    for section in _sections(text):
        if section.keyword in ("description", "date"):
            continue
        if section.keyword not in (*_OBJECTS, *LINK_SECTIONS, "vertices"):
            raise InputError(
                f"line {section.line - 1} starts a section '*{section.keyword}', which is not read"
            )
        if section.keyword in _OBJECTS:
            objects.append([section])
        elif not objects or (section.keyword == "vertices" and len(objects[-1]) > 1):
            objects.append([Section("network", "", section.line - 1, b""), section])
        elif section.keyword in LINK_SECTIONS and objects[-1][0].keyword != "network":
            raise InputError(f"line {section.line - 1} starts links outside a network")
        else:
            objects[-1].append(section)
    return objects


def pick_network(
    objects: list[list[Section]], sheet: str | int | None
) -> tuple[int, str | int | None, tuple[str, ...]]:
    """The network's place among the objects; `sheet` again if it must mean a relation; and notes."""
    networks = [at for at, sections in enumerate(objects) if sections[0].keyword == "network"]
    if not networks:
        raise InputError("there is no network: no '*Vertices' line", "for an edge list, pass {format:'csv'}")
    names = [objects[at][0].argument for at in networks]
    is_name = str(sheet).casefold() in map(str.casefold, names)
    is_position = len(networks) > 1 and str(sheet).isdecimal()
    has_relations = any(":" in s.argument or b":" in s.text for s in objects[networks[0]][2:])
    relation = sheet if has_relations and not (is_name or is_position) else None
    at, notes = pick_part(sheet if relation is None else None, names, "network")
    return networks[at], relation, notes


def pick_relation(
    sections: list[Section], wanted: str | int | None
) -> tuple[list[tuple[Section, Rows]], tuple[str, ...]]:
    """The rows of one relation or of all, section by section, and notes.

    A heading gives a relation's number and name, as in `*Arcs :2 "friend"`. A row may give its own: `2: 1 3`.
    """
    names: dict[int, str] = {}
    numbered = []
    for section in sections:
        heading = re.match(r':\s*(\d{1,9})\s*"?([^"]*)', section.argument)
        number = int(heading[1]) if heading else 1
        rows, relations = section.rows(), np.full(1, number)
        if b":" in section.text:
            rows, relations = _without_relations(rows, number)
        if heading:
            names[number] = heading[2].strip() or names.get(number, "")
        for other in pd.unique(relations[: len(rows)]).tolist():
            names.setdefault(other, "")
        numbered.append((section, rows, relations))
    titles = [name or f"relation {number}" for number, name in names.items()]
    if wanted is None:
        fact = f"Its {len(titles)} relations ({some(titles)}) were read as one."
        notes = (Note(fact, "pass {sheet} for one alone"),) if len(titles) > 1 else ()
        return [(section, rows) for section, rows, _ in numbered], notes
    number = list(names)[pick_part(wanted, titles, "relation")[0]]
    chosen = [
        (section, rows.where(np.resize(relations == number, len(rows))))
        for section, rows, relations in numbered
    ]
    return [pair for pair in chosen if len(pair[1])] or chosen, ()


def _without_relations(rows: Rows, usual: int) -> tuple[Rows, Ints]:
    """The rows without any leading `2:`, and each one's relation."""
    first, relations = rows.column(0), np.full(len(rows), usual)
    marked = matches(first, r"^\d{1,9}:$") & (rows.widths > 1)
    relations[marked] = pc.ascii_rtrim(first.filter(marked), ":").cast(pa.int64())
    return replace(rows, starts=rows.starts + marked, widths=rows.widths - marked), relations


def values_of_network(
    objects: list[list[Section]], network: int, n: int
) -> Iterator[tuple[Section, Section]]:
    """The heading and values of each partition and vector of a network.

    Pajek saves all networks first, so size must tell. Where they alternate, each has those that follow it.
    """
    networks = [at for at, sections in enumerate(objects) if sections[0].keyword == "network"]
    alternate = networks[-1] - networks[0] >= len(networks)
    latest_of_size = None
    for at, (start, *rest) in enumerate(objects):
        if not rest or rest[0].argument.split()[:1] != [str(n)]:
            continue
        if start.keyword == "network":
            latest_of_size = at
        elif start.keyword in ("partition", "vector") and (
            not alternate or latest_of_size in (None, network)
        ):
            yield start, rest[0]


def partition_names(data: bytes, encoding: str | None) -> list[str]:
    """The node attributes that a project's partitions become."""
    starts = [sections[0] for sections in read_objects(utf8(data, encoding))]
    return list(dict.fromkeys(start.attribute for start in starts if start.keyword == "partition"))


def read_clu(data: bytes, encoding: str | None) -> Strings | None:
    """The communities of nodes 1..n, or None if the file has links or no '*Vertices' line."""
    sections = _sections(utf8(data, encoding))
    keywords = [section.keyword for section in sections]
    if keywords.count("vertices") != 1 or not {"network", *LINK_SECTIONS}.isdisjoint(keywords):
        return None
    return node_values(sections[keywords.index("vertices")], len(data))


def node_values(section: Section, file_size: int) -> Strings:
    """The one value per node of a partition or vector."""
    rows = section.rows()
    n = node_count("".join(section.argument.split()[:1]), file_size)
    cells, owners, _ = rows.rest()
    worded = owners[~matches(cells, r"^(?i)([+-]?[\d.,]+(e[+-]?\d+)?|-?inf|nan?)$")]
    if len(worded) and worded[0] and (len(rows) != n or len(cells) != n):
        rows = rows.where(slice(worded[0]))  # a legend follows the values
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
