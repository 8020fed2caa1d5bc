"""Edge lists: CSV, TSV, SNAP, KONECT, NCOL, and the tables of Gephi, Cytoscape, networkx, pandas and R."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toolkit._util.arrays import Flags, Ints, inverse
from toolkit._util.wording import some
from toolkit.core import columns
from toolkit.core.columns import is_number
from toolkit.errors import InputError
from toolkit.io.formats import dialects
from toolkit.io.options import Options, Parsed, pick
from toolkit.io.strings import Strings, among, encode, joined, matches
from toolkit.io.tables.link_header import link_table
from toolkit.io.tables.rows import Rows
from toolkit.io.tables.table import Table, unescaped
from toolkit.io.values import MISSING, as_labels


def from_rows(rows: Rows, options: Options) -> Parsed:
    """The graph that the rows of a text file or a sheet list."""
    konect = re.match(r"%\s*(sym|asym|bip)\b", "".join(rows.comments[:1]))
    rows, dictionaries = dialects.without_dictionaries(rows)
    if dictionaries is None:
        table = link_table(dialects.without_counts(rows) if options.header is None else rows, options)
    else:
        table = Table.of(rows, None)
    unexplained = not (table.headed or konect) and (options.source, options.target) == (None, None)
    if unexplained and len(table.names) > 2 and table.rows:
        _check_widths(table, table.rows)
    graph = from_table(table, options, two_mode=bool(konect and konect[1] == "bip"))
    if dictionaries is not None:
        graph = replace(graph, edge_data=dialects.dictionary_columns(dictionaries, table))
    return replace(graph, directed=konect[1] == "asym") if konect else graph


def from_table(table: Table, options: Options, two_mode: bool = False) -> Parsed:
    """The graph that has a link for each row of a table."""
    if "shared name" in table.names and columns.find(table.names, columns.SOURCE) is None:
        table = dialects.with_cytoscape_ends(table)
    ends, notes = _end_columns(table, options)
    tails, heads = (table.column(at) if table.rows is not None else table.text(at) for at in ends)
    if two_mode:
        tails, heads = joined("L", tails), joined("R", heads)
        notes.append(
            "The graph has two kinds of node, each numbered from 1, so their labels start with L and R."
        )
    sources, targets, names = number_nodes(tails, heads, tidy=table.rows is not None)
    for blank in np.flatnonzero(among(names, [""])):
        row = int(((sources == blank) | (targets == blank)).argmax())
        place = table.place(row) if table.rows is None else table.rows.shown(row)
        raise InputError(
            f"{place} lacks a source or a target; mend or remove it, or pass separator if it has both"
        )
    typed_text = table.rows is None and all(_is_text(table.column(at)) for at in ends)
    labels = as_labels(names, keep_text=typed_text)
    if labels.dtype == "str":
        notes += _near_twins(names)

    arcs = _gephi_arcs(table)
    others = columns.link_attributes(table.names, ends, table.headed, arcs is not None)
    edge_data = {name: partial(table.weights, at, options.decimal) for name, at in others.items()}
    own_weight = columns.weight_column(others, table.sample)
    graph = Parsed(labels, sources, targets, None, edge_data, own_weight, "table").noting(
        *table.notes, *notes
    )
    return graph if arcs is None else columns.with_directions(graph, arcs)


def number_nodes(sources: Strings, targets: Strings, tidy: bool = True) -> tuple[Ints, Ints, Strings]:
    """Each link's ends as positions, and the names in the order of their first appearance."""
    codes, names = encode(pa.chunked_array([sources, targets]))
    if tidy and (plain := unescaped(names)) is not names:
        merged, names = encode(plain)
        codes = merged[codes]
    size = len(sources)
    first = np.full(len(names), 2 * size)
    for side, ends in enumerate((codes[:size], codes[size:])):
        np.minimum.at(first, ends, np.arange(side, 2 * size, 2))
    order = np.argsort(first)
    codes = inverse(order)[codes]
    return codes[:size], codes[size:], names.take(order)


def _near_twins(names: Strings) -> list[str]:
    """A note on names that may be one, such as `Bob` and `bob`, or `7` and `7.0`."""
    plain = pc.utf8_lower(names)
    if any(map(is_number, names[:1].to_pylist())):
        plain = pc.replace_substring_regex(plain, r"\.0+$", "")
    codes, distinct = encode(plain)
    if len(distinct) == len(names):
        return []
    twins = names.filter(codes == np.bincount(codes).argmax()).to_pylist()
    return [f"Names that differ only in case or in a final '.0' are different nodes, such as {some(twins)}."]


def _is_text(column: Any) -> bool:
    return column.type in (pa.string(), pa.large_string())


def _end_columns(table: Table, options: Options) -> tuple[tuple[int, int], list[str]]:
    source, target = (
        None if wanted is None else pick(option, wanted, table.names)
        for option, wanted in (("source", options.source), ("target", options.target))
    )
    if table.rows is not None and len(table.names) < 2 and table.size:
        raise InputError(f"{table.rows.shown(0)} has one cell, but a link needs two; pass separator")
    return columns.link_ends(
        table.names, table.sample, table.headed, "pass source and target", (source, target)
    )


def _gephi_arcs(table: Table) -> Flags | None:
    if (at := columns.type_column(table.names)) is None:
        return None
    codes, kinds = encode(table.text(at) if table.rows is None else table.column(at))
    return columns.directed_rows(codes, kinds.to_pylist(), table.place)


def _check_widths(table: Table, rows: Rows) -> None:
    """Refuse rows without a header whose shape suggests that they were cut in the wrong places."""
    way_out = "or pass source=0 and target=1"
    usual = int(np.bincount(rows.widths).argmax())
    uneven = np.flatnonzero((rows.widths != usual) & (rows.widths > 1))
    if rows.spaced or len(uneven):
        third = table.column(2)
        amounts = matches(third, r"^[+-]?[.,]?\d") & ~matches(third, r"^0\d+$")  # 007 is a name
        words = np.flatnonzero(~amounts & ~among(third, MISSING if amounts.any() else [""]))
        numbered = not len(uneven) and all(map(is_number, table.sample(0) + table.sample(1)))
        if (
            rows.spaced
            and len(words)
            and not numbered
            and not columns.numbers_the_rows(table.names, table.sample, False, [0, 1, 2])
        ):
            raise InputError(
                f"{rows.shown(words[0])} has more than two words, and a name may hold a space; "
                f"put such names in quotes, {way_out} (format='sif' for 'a likes b')"
            )
        if len(uneven) and (len(words) or len(table.names) > 3):  # only a weight may come and go
            raise InputError(
                f"{rows.shown(uneven[0])} has {rows.widths[uneven[0]]} cells, but most have {usual}; put a "
                f"cell that holds the separator in quotes, {way_out} (format='adjlist' for neighbour lists)"
            )
