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
from toolkit.core.cells import count_rows, is_clock, is_number
from toolkit.core.columns import directed_rows, link_columns, pick, with_directions
from toolkit.core.labels import in_id_order
from toolkit.core.modes import split_modes
from toolkit.errors import InputError
from toolkit.io.formats import dialects, konect
from toolkit.io.options import Options, Parsed
from toolkit.io.strings import TEXT, Strings, among, encode, flags, matches
from toolkit.io.tables.columns import Columns, unescaped
from toolkit.io.tables.link_header import split_link_header
from toolkit.io.tables.rows import Rows
from toolkit.io.values import MISSING, Where, are_integers, as_labels, numbers, plain_integers


def from_rows(rows: Rows, options: Options, ncol: bool = False) -> Parsed:
    """The graph that the rows of a text file or a sheet list."""
    rows, dictionaries = dialects.without_dictionaries(rows)
    header = None
    if dictionaries is None and not ncol:
        header, rows = split_link_header(
            rows if options.header is not None else dialects.without_counts(rows), options
        )
    table, kind = Columns.of(rows, header), konect.kind(rows.comments)
    if dictionaries is not None:
        table = dialects.with_dictionaries(table, dictionaries)
    elif header is None and (kind or ncol):
        names = [*konect.COLUMNS, *table.names[4:]][: len(table.names)]
        table = replace(table, names=names, headed=True)
    elif header is None and len(table.names) > 2 and (options.source, options.target) == (None, None):
        _check_widths(table, rows)
    if kind:
        return konect.as_declared(kind, table, options, from_table)
    graph = from_table(table, options)
    return dialects.with_stated_direction(graph, rows.comments)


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
    notes += _near_twins(names) if labels.dtype.kind == "O" else []

    def link(row: int) -> str:
        return f"the link {'–'.join(map(repr, labels[ends[:, row]].tolist()))} on {table.place(row)}"

    graph = Parsed(
        labels,
        *ends,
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
    codes, names = encode(pa.chunked_array([fetch(at).cast(TEXT) for at in columns]))
    if not typed_text:
        merged, names = encode(_tidied(names if table.rows is None else unescaped(names), options))
        codes = merged[codes] if len(names) < len(merged) else codes
    ends, first = codes.reshape(2, -1), np.full(len(names), len(codes))
    for side in (0, 1):
        np.minimum.at(first, ends[side], np.arange(side, len(codes), 2))
    order = np.argsort(first)
    order = order[flags(names.is_valid())[order]]
    positions = np.full(len(names), -1, np.int32)
    positions[order] = np.arange(len(order))
    return names.take(order), positions[ends]


def _tidied(names: Strings, options: Options) -> Strings:
    """With null for a gap. Among numbers, `NA` is a gap too, and `7.0` is 7."""
    names = pc.if_else(among(names, [""]), None, names)
    if options.verbatim:
        return names
    known = names if options.missing == "name" else pc.if_else(among(names, MISSING), None, names)
    plain = plain_integers(known)
    return plain if plain.null_count < len(plain) and are_integers(plain.drop_null()) else names


def _check_gaps(table: Columns, row: int, ends: tuple[int, int], options: Options) -> None:
    if options.missing == "skip":
        return
    fact = f"{table.place(row) if table.rows is None else table.rows.quote(row)} lacks a source or a target"
    advice = "mend it, pass {missing:'skip'} to leave such links out, or "
    if marks := {table.text(at)[row].as_py() for at in ends} & set(MISSING[1:]):
        fact += f", since {some(marks)} among numbers marks a gap"
        raise InputError(fact, advice + "{missing:'name'} if it is a node")
    raise InputError(fact, advice + "{separator} if it has both")


def _weights(table: Columns, at: int, link: Where, options: Options) -> Any:
    column = table.column(at)
    if column.type not in (TEXT, pa.string()):
        return column.to_numpy(zero_copy_only=False)
    if table.rows is not None and table.rows.spaced:  # blanks cannot mark an empty cell, so it is left out
        column = pc.if_else(among(column, [""]), "1", column)
    return numbers(column.cast(TEXT), link, options.decimal)


def _times(table: Columns, options: Options) -> pd.Series:
    lines, unit = (
        (range(1, table.size + 1), "row") if table.rows is None else (table.rows.lines, table.rows.unit)
    )
    at = pick("time", options.time, table.names)
    return pd.Series(table.values(at, options.decimal), pd.Index(lines, name=unit), name=table.names[at])


def _near_twins(names: Strings) -> list[str]:
    """A note on names that may be one, such as `Bob` and `bob`."""
    codes, distinct = encode(pc.utf8_lower(names))
    if len(distinct) == len(names):
        return []
    twins = names.filter(codes == np.bincount(codes).argmax()).to_pylist()
    return [f"Names that differ only in case are different nodes, such as {some(twins)}."]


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
