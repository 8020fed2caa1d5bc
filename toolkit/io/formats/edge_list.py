"""Edge lists: CSV, TSV, SNAP, KONECT, NCOL, and the tables of Gephi, Cytoscape, networkx, pandas and R."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from toolkit._util.arrays import Ints
from toolkit._util.wording import counted, some
from toolkit.core.cells import MISSING, count_rows, is_clock, is_number
from toolkit.core.columns import directed_rows, link_columns, pick, with_directions
from toolkit.core.labels import in_id_order
from toolkit.core.modes import split_modes
from toolkit.errors import InputError
from toolkit.io.formats import dialects, konect
from toolkit.io.options import Options, Parsed
from toolkit.io.strings import TEXT, Strings, among, encode, encode_columns, flags, matches
from toolkit.io.tables.columns import Columns, unescaped
from toolkit.io.tables.link_header import split_link_header
from toolkit.io.tables.names import GAPS, doubts, tidied
from toolkit.io.tables.rows import Rows
from toolkit.io.values import Where, as_labels, numbers


def from_rows(rows: Rows, options: Options, ncol: bool = False) -> Parsed:
    """The graph that the rows of a text file or a sheet list."""
    table, kind = link_table(rows, options, ncol), konect.kind(rows.comments)
    assert table.rows is not None
    if not table.headed and len(table.names) > 2 and (options.source, options.target) == (None, None):
        _check_widths(table, table.rows)
    graph = from_table(konect.with_modes_apart(table) if kind[:1] == ["bip"] else table, options)
    if kind:
        return konect.as_declared(graph, kind, table)
    return dialects.with_stated_direction(graph, table.rows.comments)


def link_table(rows: Rows, options: Options, ncol: bool = False) -> Columns:
    """The links' columns, under the names that a header or the format gives them."""
    rows, dictionaries = dialects.without_dictionaries(rows)
    if dictionaries is not None:
        return dialects.with_dictionaries(Columns.of(rows, None), dictionaries)
    header = None
    if not ncol:
        rows = dialects.without_counts(rows) if options.header is None else rows
        header, rows = split_link_header(rows, options)
    table = Columns.of(rows, header)
    if header is None and (ncol or konect.kind(rows.comments)):
        return replace(table, names=[*konect.COLUMNS, *table.names[4:]][: len(table.names)], headed=True)
    return table


def from_table(table: Columns, options: Options) -> Parsed:
    """The graph that has a link for each row of a table."""
    table = dialects.with_cytoscape_ends(table)
    if table.rows is not None and len(table.names) < 2 and table.size:
        raise InputError(f"{table.rows.quote(0)} has one cell, but a link needs two", "pass {separator}")
    parts = link_columns(
        table.names,
        table.sample,
        options.source,
        options.target,
        headed=table.headed,
        two_mode=bool(options.two_mode),
        time=options.time,
    )
    names, ends = _names_and_ends(table, (parts.source, parts.target), options)
    notes = [*table.notes, *parts.notes]
    if (gaps := (ends < 0).any(axis=0)).any():
        _check_gaps(table, int(gaps.argmax()), (parts.source, parts.target), options)
        table, ends = table.where(np.flatnonzero(~gaps)), ends[:, ~gaps]
        notes.append(f"Skipped {counted(int(gaps.sum()), 'link')} with no source or no target.")
    keep_text = table.is_typed_text(parts.source) and table.is_typed_text(parts.target)
    labels, ends = in_id_order(as_labels(names, keep_text), ends)
    notes += doubts(names) if labels.dtype.kind == "O" else []

    def link(row: int) -> str:
        return f"the link {'–'.join(map(repr, labels[ends[:, row]].tolist()))} on {table.place(row)}"

    graph = Parsed(
        labels,
        ends[0],
        ends[1],
        directed=None,
        edge_data={
            name: partial(_weights, table, at, link, options) for name, at in parts.attributes.items()
        },
        own_weight=parts.own_weight,
        listing="table",
        notes=tuple(notes),
        declared_weight=parts.declared_weight,
        times=None if options.time is None else _times(table, options),
    )
    if options.two_mode:
        named = table.names[parts.source], table.names[parts.target]
        return split_modes(graph, named) if table.headed else split_modes(graph)
    if parts.type is not None:
        codes, kinds = encode(table.text(parts.type) if table.rows is None else table.column(parts.type))
        if (arcs := directed_rows(codes, kinds.to_pylist(), table.place)) is not None:
            return with_directions(graph, arcs)
    return graph


def _names_and_ends(table: Columns, columns: tuple[int, int], options: Options) -> tuple[Strings, Ints]:
    """The names by first appearance, and two rows of positions among them, with -1 for a gap."""
    typed_text = all(map(table.is_typed_text, columns))
    fetch = table.column if table.rows is not None or typed_text else table.text
    codes, names = encode_columns([fetch(at).cast(TEXT) for at in columns])
    if not typed_text:
        plain = names if table.rows is None else unescaped(names)
        if options.verbatim:
            plain = pc.if_else(among(plain, [""]), None, plain)
        else:
            plain = tidied(plain, () if options.missing == "name" else GAPS)
        if not plain.equals(names):
            merged, names = encode(plain)
            codes = merged[codes]
    ends, first = codes.reshape(2, -1), np.full(len(names), len(codes))
    for side in (0, 1):
        np.minimum.at(first, ends[side], np.arange(side, len(codes), 2))
    order = np.argsort(first)
    order = order[flags(names.is_valid())[order]]
    positions = np.full(len(names), -1, np.int32)
    positions[order] = np.arange(len(order))
    return names.take(order), positions[ends]


def _check_gaps(table: Columns, row: int, ends: tuple[int, int], options: Options) -> None:
    if options.missing == "skip":
        return
    fact = f"{table.place(row) if table.rows is None else table.rows.quote(row)} lacks a source or a target"
    advice = "mend it, pass {missing:'skip'} to leave such links out, or "
    if marks := {table.text(at)[row].as_py() for at in ends} & set(GAPS[1:]):
        fact += f", since {some(marks)} among numbers marks a gap"
        raise InputError(fact, advice + "{missing:'name'} if it is a node")
    raise InputError(fact, advice + "{separator} if it has both")


def _weights(table: Columns, at: int, link: Where, options: Options) -> Any:
    column = table.column(at)
    if column.type not in (TEXT, pa.string()):
        return column.to_numpy(zero_copy_only=False)
    if table.rows is not None and table.rows.spaced:  # blanks cannot mark an empty cell, so it is left out
        column = pc.if_else(among(column, [""]), "1", column)
    if table.rows is not None and table.rows.separator == ";" and options.decimal is None:
        _check_points(column, link)
    return numbers(column.cast(TEXT), link, options.decimal)


def _check_points(weights: Strings, link: Where) -> None:
    """Semicolons go with decimal commas, so a point before three digits may mark thousands."""
    thousands = matches(weights, r"^[1-9]\d{0,2}\.\d{3}$")
    if thousands.any() and (thousands | matches(weights, r"^\d{1,3}$")).all():
        row = int(thousands.argmax())
        fact = f"{link(row)} has {weights[row].as_py()!r}, whose point may mark decimals or thousands"
        raise InputError(fact, "pass {decimal:'.'} or {decimal:','}")


def _times(table: Columns, options: Options) -> pd.Series:
    lines, unit = (
        (range(1, table.size + 1), "row") if table.rows is None else (table.rows.lines, table.rows.unit)
    )
    at = pick("time", options.time, table.names)
    return pd.Series(table.values(at, options.decimal), pd.Index(lines, name=unit), name=table.names[at])


def _check_widths(table: Columns, rows: Rows) -> None:
    """Refuse rows without a header whose shape suggests that they were cut in the wrong places."""
    usual = int(np.bincount(rows.widths).argmax())
    uneven = np.flatnonzero((rows.widths != usual) & (rows.widths > 1))
    if not rows.spaced and not len(uneven):
        return
    first, third = table.sample(0), table.column(2)
    amounts = matches(third, r"^[+-]?[.,]?\d") & ~matches(third, r"^0\d+$")  # 007 is a name
    words = np.flatnonzero(~amounts & ~among(third, MISSING if amounts.any() else [""]))
    numbered = all(map(is_number, first + table.sample(1))) or count_rows(first) or is_clock(first)
    if rows.spaced and len(words) and (len(uneven) or not numbered):
        raise InputError(
            f"{rows.quote(words[0])} has more than two words, and a name may hold a space",
            "put such names in quotes, or pass {source:0} and {target:1} ({format:'sif'} for 'a likes b')",
        )
    if len(uneven) and (len(words) or len(table.names) > 3):  # only a weight may come and go
        raise InputError(
            f"{rows.quote(uneven[0])} has {rows.widths[uneven[0]]} cells, but most have {usual}",
            "put a cell that holds the separator in quotes, or pass {source:0} and {target:1} "
            "({format:'adjlist'} for neighbour lists)",
        )
