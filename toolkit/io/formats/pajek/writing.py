"""Pajek files that Pajek, Gephi, igraph and networkx all open."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow.compute as pc

from toolkit._util.arrays import inverse
from toolkit.io.escapes import AMBIGUOUS_AMPERSAND, to_entities
from toolkit.io.formats.export_columns import Export, optional
from toolkit.io.formats.pajek.vertices import EMPTY, KEYWORDS, SHAPES
from toolkit.io.strings import Strings, among, content, joined, rewrite

# Pajek's own words, and the names that igraph and networkx give some.
_RESERVED = (*KEYWORDS, *SHAPES, "x", "y", "z", "shape", "size", "s_size", "color", "id", "label", "name")
_UNSAFE_IN_QUOTES = r'["\\\x00-\x1f\x7f]'
_UNSAFE_IN_WORD = r"""["'\\*\x00-\x20\x7f]"""


def write(out: Export, project: bool = False) -> Iterator[Any]:
    """Attributes go on the nodes' lines. In a project, numbers without gaps are partitions and vectors."""
    unclear = ["text", "integer", "real", "boolean"] if project else ["text"]  # listing all keeps their order
    columns, hints = out.legal_columns(_RESERVED, plain_keys=True, unclear=unclear)
    n = len(out.labels)
    modes = np.asarray(out.graph.attributes["mode"], int) if out.graph.two_mode else np.zeros(n, int)
    sizes = f"{n} {n - modes.sum()}" if 0 < modes.sum() < n else f"{n}"
    order = np.argsort(modes, kind="stable")  # Pajek numbers the first mode first
    if (np.diff(modes) < 0).any():
        hints = replace(hints, modes="".join(map(str, modes.tolist())))
    apart = [c for c in columns if project and c.kind in ("integer", "real") and not c.cells.null_count]
    inline = [column for column in columns if all(column is not other for other in apart)]
    title = "*Network graph\n" if project else ""
    yield (hints.comment("% {}\n") + f"{title}*Vertices {sizes}\n").encode()
    ids = out.counting_from(1).take(inverse(order))
    fields = [
        optional(f" {key} ", _as_words(cells) if kind == "text" else cells, "") for key, kind, cells in inline
    ]
    place = " 0.0 0.0 ellipse" if fields else ""  # networkx looks for parameters only after these
    yield content(
        joined(ids, ' "', _escaped(out.labels, _UNSAFE_IN_QUOTES), '"', place, *fields, "\n").take(order)
    )
    yield b"*Arcs\n" if out.graph.directed else b"*Edges\n"
    yield from out.link_lines(joined(ids, " "), ids, (" ", "\n"), "\n")
    for key, kind, cells in apart:
        yield f"*{'Partition' if kind == 'integer' else 'Vector'} {key}\n*Vertices {n}\n".encode()
        yield content(joined(cells.take(order), "\n"))


def _as_words(cells: Strings) -> Strings:
    """Text with no quotes, of which Gephi allows one pair a line, and that igraph takes for no keyword."""
    cells = _escaped(cells, _UNSAFE_IN_WORD)
    cells = rewrite(cells, f"(?i)^({'|'.join(KEYWORDS)})$", lambda word: f"&#{ord(word[0])};{word[1:]}")
    return pc.if_else(among(cells, [""]), EMPTY, cells)


def _escaped(cells: Strings, unsafe: str) -> Strings:
    pattern = re.compile(f"{unsafe}|{AMBIGUOUS_AMPERSAND.pattern}")
    return rewrite(cells, f"{unsafe}|&", lambda text: to_entities(text, pattern))
