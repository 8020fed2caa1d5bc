"""Joining a node table to a source, by label and never by a position that could be a name."""

import re
from collections.abc import Hashable
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from toolkit._util.arrays import Ints
from toolkit._util.wording import counted, some
from toolkit.core.headings import FILLER, ROLE, is_unnamed, words
from toolkit.core.labels import (
    are_consecutive,
    are_names,
    as_numbers,
    hashable_index,
    label_index,
    node_index,
    repeats,
)
from toolkit.core.source import Source
from toolkit.errors import InputError, InputTypeError

_S = TypeVar("_S", bound=Source)
_KEY_NAME = re.compile(r"(node|vertex)?[ _.]?(id|name|label)?", re.IGNORECASE)
_STATE_THE_KEY = "call the column that names the nodes 'id'"


class _Key(NamedTuple):
    """A column that may name the nodes, or the index if `column` is None."""

    column: Hashable
    labels: pd.Index
    nodes: Ints  # by row: the node's position, or -1

    @property
    def matches(self) -> int:
        return int(np.count_nonzero(self.nodes >= 0))


def with_node_table(source: _S, table: pd.DataFrame) -> _S:
    """The source with a table's columns as node attributes, and its other rows as isolates.

    A list of links takes the table's order of nodes. A bare matrix takes its names.
    """
    table, labels = checked_table(table, "nodes"), node_index(source.labels)
    if not len(table):
        return source
    is_bare = source.listing == "matrix" and source.ids is None and labels.equals(pd.RangeIndex(len(labels)))
    key = _find_key(table, labels, source.ids, is_bare)
    table, key = _one_row_each(table if key.column is None else table.drop(columns=[key.column]), key)
    notes = []
    if is_bare and len(table) == len(labels) > key.matches:
        rising = are_consecutive(key.labels)
        labels = key.labels.sort_values() if rising else key.labels
        key = key._replace(nodes=labels.get_indexer(key.labels))
        notes.append(f"The matrix's rows are the node table's {some(labels, most=3)}.")
    else:
        _check_fit(key, labels, is_bare)

    n, new = len(labels), key.nodes < 0
    listed = np.where(new, n + new.cumsum() - 1, key.nodes)
    unlisted = np.flatnonzero(np.bincount(listed, minlength=n) == 0)
    if len(unlisted):
        notes.append(f"The node table has no row for {some(labels[unlisted])}.")
    if new.any():
        notes.append(f"The node table adds {counted(int(new.sum()), 'node')} with no links.")
        source = _with_isolates(source, key, table)
        labels = node_index([*labels, *key.labels[new]])
    own = pd.DataFrame(dict(source.node_data), index=range(n)).reindex(range(len(labels)))
    node_data = filled_in(own, table, listed)
    source = replace(source, labels=labels, node_data=dict(node_data.items()), notes=(*source.notes, *notes))
    if source.listing != "table" or source.ids is not None:
        return source
    return source.reordered(labels.argsort() if are_consecutive(labels) else np.r_[listed, unlisted])


def checked_table(table: object, option: str) -> pd.DataFrame:
    """The table of node attributes that an option was given."""
    if isinstance(table, pd.Series) and table.name is not None:
        table = table.to_frame()
    if not isinstance(table, pd.DataFrame):
        raise InputTypeError(f"{option} must be a DataFrame, or a named Series, with a row per node")
    if not table.columns.is_unique:
        raise InputError(f"{option} has these columns more than once: {some(repeats(table.columns))}")
    return table


def filled_in(table: pd.DataFrame, values: pd.DataFrame, rows: Ints) -> pd.DataFrame:
    """A table with new values in some rows. The other rows keep theirs, or have gaps in a new column."""
    result, everyone = dict(table.reset_index(drop=True).items()), pd.RangeIndex(len(table))
    for name, column in values.set_axis(pd.Index(rows)).items():
        kept = result[name].drop(rows).dropna() if name in result else column[:0]
        if len(kept):
            parts = [kept, column]
            column = pd.concat(parts if kept.dtype == column.dtype else [x.astype(object) for x in parts])
            column = column.infer_objects()
        gaps_would_retype = len(column) < len(table) and column.dtype.kind in "biu"
        result[name] = (column.convert_dtypes() if gaps_would_retype else column).reindex(everyone)
    return pd.DataFrame(result, everyone).set_axis(table.index)


def _find_key(table: pd.DataFrame, labels: pd.Index, ids: pd.Index | None, is_bare: bool) -> _Key:
    """The best match among the columns that say that they name nodes, or else among the likely ones."""
    counts_rows = table.index.names == [None] and table.index.dtype.kind in "iu"
    index = _matched(None, table.index, labels, None if counts_rows else ids)
    stated = [] if counts_rows else [index]
    stated += [
        _matched(name, table[name], labels, ids)
        for at, name in enumerate(table.columns)
        if (name and _KEY_NAME.fullmatch(str(name)))
        or (at == 0 and re.search(r"[ _.]id$|I[dD]$", str(name)) and are_names(table[name]))
    ]
    best = max(stated, key=lambda key: key.matches, default=None)
    if best is None or not (best.matches or is_bare or not len(labels)):
        best = _likeliest_key(table, index, labels, ids)
    if not (best.matches or is_bare or not len(labels)):
        raise InputError(
            f"no column of the node table names the graph's nodes, such as {some(labels, most=3)}",
            _STATE_THE_KEY,
        )
    row_numbers = best is index and counts_rows and table.index.equals(pd.RangeIndex(len(table)))
    if row_numbers and best.matches < len(labels):
        raise InputError(
            f"the node table's row numbers do not cover the graph's {counted(len(labels), 'label')}",
            _STATE_THE_KEY,
        )
    return best


def _likeliest_key(table: pd.DataFrame, index: _Key, labels: pd.Index, ids: pd.Index | None) -> _Key:
    """Ranks and row numbers match numbered nodes as well as their ids do, so a heading decides, or we ask."""
    keys = [index]
    for at, (name, column) in enumerate(table.items()):
        if (at == 0 or column.dtype.kind in "Oiu") and are_names(column):
            key = _matched(name, column, labels, ids)
            if at == 0 or column.dtype.kind == "O" or _heads_nodes(name) or key.matches == len(labels):
                keys.append(key)
    most = max(key.matches for key in keys)
    keys = [key for key in keys if _heads_nodes(key.column) and 2 * key.matches > most] or keys
    best = max(keys, key=lambda key: key.matches)
    for key in keys:
        if key.matches == best.matches and not np.array_equal(key.nodes, best.nodes):
            rivals = ("its index" if x.column is None else repr(x.column) for x in (best, key))
            raise InputError(f"the node table may name the nodes in {' or in '.join(rivals)}", _STATE_THE_KEY)
    return best


def _heads_nodes(name: Hashable) -> bool:
    """Whether a column is called `person` or `student_id`, say."""
    ending = "".join(words(str(name))[-1:])
    return not is_unnamed(str(name)) and ending in (*ROLE, *FILLER, "ids")


def _matched(column: Hashable, values: Any, labels: pd.Index, ids: pd.Index | None) -> _Key:
    """Match by label or by id, as written or else as text, which may have the prefix of a mode."""
    written = hashable_index(values)
    if values.dtype.kind == "f":  # integers that once had a gap
        written = as_numbers(written)
    best = _Key(column, written, labels.get_indexer(written))
    if best.matches == min(len(labels), len(written)) or written.hasnans:
        return best
    keys = [best] if ids is None else [best, _Key(column, written, ids.get_indexer(written))]
    if labels.dtype.kind == "O":
        prefixes = ["", f"{values.name}:"] if values.name is not None else [""]
        spellings = [label_index([f"{prefix}{label}" for label in written]) for prefix in prefixes]
    else:
        spellings = [as_numbers(written)]
    keys += [_Key(column, spelled, labels.get_indexer(spelled)) for spelled in spellings]
    return max(keys, key=lambda key: key.matches)


def _one_row_each(table: pd.DataFrame, key: _Key) -> tuple[pd.DataFrame, _Key]:
    """Keep the first of a node's rows, which must all be the same."""
    if (key.labels.isna() & (key.nodes < 0)).any():
        raise InputError(f"the node table names no node in the rows {some(table.index[key.labels.isna()])}")
    if key.labels.is_unique:
        return table, key
    again = key.labels.duplicated()
    cells = table.astype(str).assign(_node=key.labels.factorize()[0])
    if len(torn := key.labels[again & ~cells.duplicated().to_numpy()].unique()):
        raise InputError(f"the node table has rows that differ for the same node: {some(torn)}")
    return table[~again], _Key(key.column, key.labels[~again], key.nodes[~again])


def _check_fit(key: _Key, labels: pd.Index, is_bare: bool) -> None:
    """Refuse a table that matches only in part, if that is because it counts from another number."""
    if is_bare:
        from_one = are_consecutive(key.labels) and key.labels.min() == 1 and 2 * len(key.labels) > len(labels)
        if from_one or key.matches < len(key.labels):
            raise InputError(
                f"the node table has {counted(len(key.labels), 'row')}, and the matrix {len(labels):,}",
                "give it one for each, or number its nodes from 0",
            )
        return
    most = min(len(labels), len(key.labels))
    if key.matches == most:
        return
    listed, own = as_numbers(key.labels), as_numbers(labels)
    if listed.dtype.kind == own.dtype.kind == "i":
        for shift in (1, -1, listed.min() - own.min()):
            if shift and np.count_nonzero(own.isin(listed - shift)) == most:
                raise InputError(
                    f"the node table's ids ({listed.min()} to {listed.max()}) look shifted "
                    f"by {shift} from the graph's ({own.min()} to {own.max()})",
                    "number both alike, or give the table a row for every node",
                )


def _with_isolates(source: _S, key: _Key, table: pd.DataFrame) -> _S:
    """Extend the ids and the modes to the nodes that only the table has."""
    new = key.nodes < 0
    if source.ids is not None:
        raise InputError(f"the node table names nodes that are not in the graph: {some(key.labels[new])}")
    if source.modes is None:
        return source
    modes = np.asarray(source.modes)
    added = table["mode"][new] if "mode" in table else np.unique(modes[key.nodes[~new]])
    if "mode" not in table and len(added) != 1:
        raise InputError(f"cannot tell the mode of {some(key.labels[new])}", "add a column 'mode' of 0 and 1")
    return replace(source, modes=np.r_[modes, np.broadcast_to(added, new.sum())])
