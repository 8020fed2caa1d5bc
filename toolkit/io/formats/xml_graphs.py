"""What GraphML and GEXF share: attributes that are declared once and then referred to by key."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from toolkit._util.arrays import Flags, Ints
from toolkit.errors import InputError
from toolkit.io.formats.export_columns import Column
from toolkit.io.formats.node_declarations import LazyColumns, columns_by_key
from toolkit.io.formats.xml import Document, escaped
from toolkit.io.strings import Strings, among, encode, flags, matches, rewrite, strings
from toolkit.io.values import check_attribute_count

_KINDS = {"boolean": "boolean", "float": "real", "double": "real", "bigdecimal": "real"}
_KINDS |= dict.fromkeys(("int", "integer", "long", "short", "byte", "biginteger"), "integer")
TYPES = {"text": "string", "integer": "long", "real": "double", "boolean": "boolean"}
_FREE_DEFAULTS, _MAX_DEFAULTS = 200, 256 << 20  # bytes for each element, and beyond those for all


class Key(NamedTuple):
    """A declared attribute."""

    id: str
    name: str
    kind: str | None
    default: str | None


def read_keys(document: Document, elements: Ints, name: str, kind: str) -> list[Key]:
    """The keys of some elements, whose attributes `name` and `kind` give their names and types."""
    check_attribute_count(len(elements))
    attribute = document.attributes(elements)
    holders, owners = document.inside(document.named("default"), elements)
    defaults = dict(zip(owners.tolist(), document.text(holders).to_pylist(), strict=True))
    ids, names, types = (attribute(each).to_pylist() for each in ("id", name, kind))
    return [
        Key(id, name or id, _KINDS.get((type or "").lower(), "text"), defaults.get(at))
        for at, (id, name, type) in enumerate(zip(ids, names, types, strict=True))
        if id is not None
    ]


def columns_by_name(
    keys: list[Key], owners: Ints, references: Strings, values: Strings, size: int
) -> tuple[LazyColumns, dict[str, str], list[str]]:
    """Columns from values that refer to keys, with defaults filled in; their kinds; and names given twice.

    networkx declares a name once for each type that it has, so keys of one name are one column.
    """
    if size * (sum(len(key.default or "") for key in keys) - _FREE_DEFAULTS) > _MAX_DEFAULTS:
        raise InputError(f"the attributes' defaults would fill over {_MAX_DEFAULTS >> 20} MB; shorten them")
    by_id: dict[str, Key] = {}
    by_column: dict[str, Key] = {}
    for key in keys:
        by_id[key.id] = key
        earlier = by_column.setdefault(key.name, key)
        if earlier.kind != key.kind:
            numeric = {earlier.kind, key.kind} == {"integer", "real"}
            by_column[key.name] = earlier._replace(kind="real" if numeric else "text")
    codes, ids = encode(references)
    merged, names = encode(strings(by_id[id].name if id in by_id else None for id in ids.to_pylist()))
    if names.null_count:  # a value for a key that is not declared for this kind of element
        known = np.flatnonzero(flags(names.is_valid())[merged][codes])
        owners, codes, values = owners[known], codes[known], values.take(known)
    given, twice = columns_by_key(owners, merged[codes], names, values, size)
    columns = {
        name: partial(_filled, given.get(name), key.default, size)
        for name, key in by_column.items()
        if name in given or key.default is not None
    }
    return dict(columns), {name: key.kind for name, key in by_column.items() if key.kind}, twice


def arc_flags(said: Strings, default: str, meanings: dict[str, bool]) -> Flags:
    """Which links are directed, from what each says or else from the graph's default."""
    codes, words = encode(said.fill_null(default))
    words = pc.ascii_lower(pc.ascii_trim_whitespace(words))
    if unknown := words.filter(~among(words, meanings)).to_pylist():
        raise InputError(f"a link's direction is {unknown[0]!r}; make it one of {', '.join(meanings)}")
    return among(words, [word for word, directed in meanings.items() if directed])[codes]


def typed_cells(column: Column) -> Strings:
    """A column's values, with infinity as Java spells it."""
    if column.kind == "real":
        return rewrite(column.cells, "inf", lambda text: text.replace("inf", "Infinity"))
    long = (
        column.cells.filter(matches(column.cells, r"\d{19}")).to_pylist() if column.kind == "integer" else []
    )
    if any(not -(2**63) <= int(cell) < 2**63 for cell in long):
        raise InputError(f"the node attribute {column.key!r} has integers beyond 64 bits; pass it as text")
    return escaped(column.cells)


def _filled(fetch: Callable[[], Strings] | None, default: str | None, size: int) -> Strings:
    cells = fetch() if fetch else strings([None] * size)
    return cells if default is None else cells.fill_null(default)
