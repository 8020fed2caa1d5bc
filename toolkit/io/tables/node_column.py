"""Tables with a row per node, which are node tables and partitions: finding the nodes in them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from toolkit._util.arrays import Ints
from toolkit._util.wording import some
from toolkit.core.columns import find, is_number, is_unnamed
from toolkit.errors import InputError
from toolkit.io.escapes import tidy
from toolkit.io.options import pick
from toolkit.io.strings import Strings, positions, rewrite, strings
from toolkit.io.tables import vocabulary
from toolkit.io.tables.rows import Rows
from toolkit.io.tables.table import SAMPLE, Table, find_header, is_numeric, recur, unescaped
from toolkit.io.values import are_integers, as_text

_SEARCHED_COLUMNS = 12


class Directory:
    """Looks up a graph's nodes by the way that a file spells them."""

    def __init__(self, labels: pd.Index, ids: pd.Index | None, exact: bool = False) -> None:
        self.labels = as_text(labels)
        self.ids = None if ids is None or ids.equals(labels) else as_text(ids)
        self.numbered = labels.dtype.kind == "i" and len(labels) > 0 and not exact  # so `7.0` is 7
        if labels.dtype == object and len(self.labels.unique()) < len(labels):
            alike = labels[pd.Index(self.labels.to_pylist()).duplicated(keep=False)]
            raise InputError(f"a file cannot tell the labels {some(alike)} apart; use as_partition")

    def find(self, cells: Strings, by_id: bool = False) -> Ints:
        """Each cell's node, or -1."""
        known = self.ids if by_id else self.labels
        at = positions(cells, known)
        if (at >= 0).all():
            return at
        if self.numbered or by_id:
            cells = _without_point(cells)
        # A table's cells were trimmed and tidied, which the graph's labels may not have been.
        plain = pc.utf8_trim_whitespace(rewrite(known, r"[^\x00-\x7f]", tidy))
        return np.where(at < 0, positions(cells, plain), at)

    def spelled(self, cells: Strings) -> Strings:
        """Cells as labels would be spelled."""
        return whole if self.numbered and are_integers(whole := _without_point(cells)) else cells

    def knows(self, cells: list[str]) -> bool:
        spelled = unescaped(strings(cells))
        return any((self.find(spelled, by_id) >= 0).any() for by_id in {False, self.ids is not None})


def _without_point(cells: Strings) -> Strings:
    return pc.replace_substring_regex(cells, r"\.0+$", "")


@dataclass(frozen=True, eq=False)
class Key:
    """The column that names the nodes, and each row's node or -1."""

    column: int
    cells: Strings
    nodes: Ints
    count: int  # of distinct nodes found


def keyed_table(rows: Rows, directory: Directory, header: bool | None, *named: object) -> Table:
    """Rows as a table, whose first row is a header if it does not speak of a node."""
    wanted = vocabulary.wanted_names(*named)

    def is_known(row: list[str], below: Rows) -> bool:
        if wanted:
            return wanted <= {cell.casefold() for cell in row}
        numbers = any(map(is_number, row)) and not (row[0] == "Id" and len(row) > 2)  # years may head columns
        if numbers or (at := find(row, vocabulary.NODE)) is None:
            return False
        on_top = len(below) >= len(rows) - 1
        if not directory.knows([row[at]]):
            return on_top or not any(
                directory.knows(above[:1]) for above in rows.head(len(rows) - len(below))
            )
        # A node may be called `name`, but it has one row.
        return on_top and (row == ["node", "community"] or recur([row[at]], below, [at]))

    def is_header(rows: Rows) -> bool:
        first, *below = rows.head(SAMPLE)
        if not first[0] and any(row[0] for row in below):
            return True
        if first == [str(at) for at in range(len(first))]:  # pandas numbers the columns that have no names
            return not directory.knows(first[:1]) and not is_numeric(below, 0)
        if directory.knows(first[:2]) or any(map(is_number, first)):
            return False
        return not recur(first[1:2], rows.after(1), [1])

    names, body = find_header(rows, header, is_known, is_header)
    return Table.of(body, names)


def find_key(table: Table, directory: Directory, wanted: str | int | None, avoid: int | None = None) -> Key:
    """The column that names the most nodes: by their labels or, failing that, by their ids in a file."""
    if wanted is not None:
        columns = [pick("node", wanted, table.names)]
    else:
        names = table.names[:_SEARCHED_COLUMNS]
        order = vocabulary.NODE if directory.ids is None else ("node", "label", "name", *vocabulary.NODE)
        likely = find(table.names, order)
        others = sorted(range(len(names)), key=lambda at: is_unnamed(names[at]))
        community = find(names, vocabulary.COMMUNITY) if avoid is None else avoid
        columns = [at for at in dict.fromkeys([likely, *others]) if at is not None and at != community] or [0]
        if not table.headed or likely is not None:
            first = _key(table, directory, columns[0])
            if first.count and (not table.headed or 2 * first.count > min(table.size, len(directory.labels))):
                return first
    keys = [_key(table, directory, at) for at in columns]
    # A column of ages or groups may match nodes by chance, but then it repeats them.
    single = [key for key in keys if key.count == np.count_nonzero(key.nodes >= 0) > 0]
    return max(single if keys[0] in single else keys, key=lambda key: key.count)


def _key(table: Table, directory: Directory, at: int) -> Key:
    try:
        cells = table.text(at)
    except InputError:  # a Parquet column of lists, say
        cells = strings([""] * table.size)
    keys = []
    for by_id in sorted({False, directory.ids is not None}):
        nodes = directory.find(cells, by_id)
        keys.append(Key(at, cells, nodes, int(np.count_nonzero(np.bincount(nodes[nodes >= 0])))))
    return max(keys, key=lambda key: key.count)
