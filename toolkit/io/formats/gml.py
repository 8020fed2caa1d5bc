"""GML: nested lists of keys and values, cut into words in bulk."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow.compute as pc

from toolkit._util.arrays import Flags, Ints
from toolkit._util.wording import some
from toolkit.core.columns import with_directions
from toolkit.errors import InputError
from toolkit.io.escapes import AMBIGUOUS_AMPERSAND, from_entities, to_entities
from toolkit.io.files import utf8
from toolkit.io.formats.export_columns import Export, optional
from toolkit.io.formats.node_declarations import (
    LazyColumns,
    columns_by_key,
    from_declarations,
    numbering,
    parents,
)
from toolkit.io.options import Options, Parsed, pick_part
from toolkit.io.strings import (
    Strings,
    among,
    content,
    encode,
    first_bytes,
    joined,
    matches,
    rewrite,
    strings,
    whole,
)

_UNSAFE = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")
_STRING = ord('"')


@dataclass(frozen=True)
class _Pairs:
    """Every key with its value, in the order of the file. A list's value is `[`."""

    keys: Ints
    names: Strings  # of the keys
    values: Strings
    quoted: Flags
    opens: Flags
    parents: Ints

    def lists(self, name: str, parent: int) -> Ints:
        return np.flatnonzero(among(self.names, [name])[self.keys] & self.opens & (self.parents == parent))

    def columns(self, lists: Ints) -> tuple[LazyColumns, dict[str, str], list[str]]:
        """Lists' values by key (`graphics.x` for a list in a list), their kinds, and keys given twice."""
        owners = numbering(lists, len(self.keys))[self.parents]
        own = np.flatnonzero((owners >= 0) & ~self.opens)
        columns, twice = columns_by_key(
            owners[own], self.keys[own], self.names, self.values.take(own), len(lists)
        )
        bare = np.bincount(self.keys[own[~self.quoted[own]]], minlength=len(self.names))
        kinds = dict.fromkeys(self.names.filter(bare == 0).to_pylist(), "text")
        inner = np.flatnonzero((owners >= 0) & self.opens)
        if len(inner):
            deep = np.flatnonzero((numbering(inner, len(self.keys))[self.parents] >= 0) & ~self.opens)
            holders = self.parents[deep]
            paths = encode(joined(self.names.take(self.keys[holders]), ".", self.names.take(self.keys[deep])))
            columns |= columns_by_key(owners[holders], *paths, self.values.take(deep), len(lists))[0]
        return columns, kinds, twice


def read(data: bytes, options: Options) -> Parsed:
    text = utf8(data, options.encoding)
    pairs = _pairs(text)
    graphs = pairs.lists("graph", -1)
    if not len(graphs):
        raise InputError("there is no 'graph [ ... ]', so this is not GML")
    at, notes = pick_part(options.sheet, [f"graph {n}" for n in range(len(graphs))], "graph")
    graph = graphs[at]
    nodes, edges = (pairs.lists(name, graph) for name in ("node", "edge"))
    node_columns, kinds, twice = pairs.columns(nodes)
    edge_columns, text_columns, edge_twice = pairs.columns(edges)
    if repeated := {"id"} & {*twice} or {"source", "target"} & {*edge_twice}:
        raise InputError(
            f"a node or link has more than one {some(sorted(repeated))}; a bracket may be missing"
        )
    if twice or edge_twice:
        notes += (f"Kept the first of several values of {some([*twice, *edge_twice])}.",)
    ids = node_columns.pop("id", lambda: strings([None] * len(nodes)))()
    source, target = (
        edge_columns.pop(end, lambda: strings([None] * len(edges)))() for end in ("source", "target")
    )
    own_direction = edge_columns.pop("directed", None)  # Gephi gives each link one
    edge_columns.pop("id", None)
    parsed = from_declarations(
        text, ids, (source, target), node_columns, edge_columns, kinds, options.decimal
    )
    if "weight" not in map(str.lower, edge_columns) and "value" not in map(str.lower, text_columns):
        parsed = replace(parsed, declared_weight="value")
    said = np.flatnonzero((pairs.parents == graph) & among(pairs.names, ["directed"])[pairs.keys])
    direction = pairs.values[said[0]].as_py().lower() if len(said) else "0"
    if direction not in ("0", "1", "false", "true"):
        raise InputError(f"'directed' is {direction!r}; make it 0 or 1")
    parsed = replace(parsed, directed=direction in ("1", "true")).noting(*notes)
    if own_direction is None:
        return parsed
    return with_directions(parsed, among(own_direction().fill_null(direction), ["1", "true"]))


def _pairs(text: bytes) -> _Pairs:
    words, quotes = _words(text)
    initials = first_bytes(words)
    closes = initials == ord("]")
    depths = ((initials == ord("[")).astype(np.int32) - closes).cumsum(dtype=np.int32)
    if len(depths) and (depths[-1] or depths.min() < 0):
        raise InputError("the brackets do not match; the file may be cut short")
    others = np.flatnonzero(~closes)
    at_keys, at_values = others[0::2], others[1::2]
    keys, names = encode(words.take(at_keys))
    wrong = ~matches(names, r'^[^\d"\[.+-][^\\]*$')[keys]
    wrong[: len(at_values)] |= at_values - at_keys[: len(at_values)] > 1
    wrong[len(at_values) :] = True
    if wrong.any():
        at = at_keys[wrong.argmax()]
        near = " ".join(words[max(at - 4, 0) : at + 3].to_pylist())[:80].replace('"', '"…"')
        raise InputError(
            f'a key or a value is missing near {near!r}; put text in double quotes, as in "a &quot;b"'
        )
    quoted = initials[at_values] == _STRING
    values = (
        pc.replace_with_mask(words.take(at_values), quoted, quotes) if len(quotes) else words.take(at_values)
    )
    opens = initials[at_values] == ord("[")
    return _Pairs(keys, names, values, quoted, opens, parents(opens, depths[at_keys]))


def _words(text: bytes) -> tuple[Strings, Strings]:
    """The words of the file with `"` for each string, and the strings."""
    text = text[re.match(rb"(?:\s*+#.*)*+", text).end() :]  # type: ignore[union-attr]
    parts = text.split(b'"')
    code = b' " '.join(parts[0::2])
    if b"#" in code:
        parts = re.sub(rb'("[^"]*")|#.*', rb"\1", text).split(b'"')
        code = b' " '.join(parts[0::2])
    if len(parts) % 2 == 0:
        raise InputError("a string is not closed; write a quote inside one as &quot;")
    words = pc.ascii_split_whitespace(whole(code.replace(b"[", b" [ ").replace(b"]", b" ] "))).values
    words = words[
        int(not words[0].as_py()) : len(words) - (not words[-1].as_py())
    ]  # a blank at an end gives ""
    return words, rewrite(strings(parts[1::2]), "&", from_entities)  # type: ignore[arg-type]


def write(out: Export) -> Iterator[Any]:
    columns, hints = out.legal_columns({"id", "label"}, plain_keys=True, unclear=["boolean"])
    comment = hints.comment("# {}\n")
    yield f"{comment}graph [\n  directed {out.graph.directed:d}\n".encode()
    ids = out.counting_from(0)
    fields = [optional(f"    {key} ", _values(kind, cells), "\n") for key, kind, cells in columns]
    yield content(
        joined("  node [\n    id ", ids, "\n    label ", _values("text", out.labels), "\n", *fields, "  ]\n")
    )
    starts = joined("  edge [\n    source ", ids, "\n    target ")
    yield from out.link_lines(starts, ids, ("\n    weight ", "\n  ]\n"), "\n  ]\n")
    yield b"]\n"


def _values(kind: str, cells: Strings) -> Strings:
    if kind == "text":
        return joined('"', rewrite(cells, r'["&\x00-\x1f\x7f]', _escaped), '"')
    return rewrite(
        cells, "^(true|false|-?inf)$", {"true": "1", "false": "0", "inf": "+INF", "-inf": "-INF"}.__getitem__
    )


def _escaped(text: str) -> str:
    """Gephi undoes no entity and igraph only the named ones, so write as few as possible."""
    return to_entities(AMBIGUOUS_AMPERSAND.sub("&amp;", text).replace('"', "&quot;"), _UNSAFE)
