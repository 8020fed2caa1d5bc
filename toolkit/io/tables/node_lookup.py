"""Finding a graph's nodes in a table with a row per node, be it a node table or a partition."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from toolkit._util.arrays import Ints
from toolkit._util.wording import some
from toolkit.core import headings
from toolkit.core.cells import TOP_ROWS, has_numbers
from toolkit.core.columns import Column, pick
from toolkit.core.labels import label_index
from toolkit.errors import InputError
from toolkit.io.escapes import tidy
from toolkit.io.strings import Strings, positions, rewrite, strings
from toolkit.io.tables.columns import Columns, unescaped
from toolkit.io.tables.header import is_numeric, recur, split_header, without_totals
from toolkit.io.tables.rows import Rows
from toolkit.io.values import as_labels, as_text, plain_integers, typed_plainly

_SEARCHED_COLUMNS = 12


class NodeColumn(NamedTuple):
    """A column that may name the nodes, with each row's node or -1."""

    column: int
    cells: Strings
    nodes: Ints

    @property
    def matches(self) -> int:
        return int(np.count_nonzero(np.bincount(self.nodes[self.nodes >= 0])))


class NodeLookup:
    """Looks up a graph's nodes by the way that a file spells their labels, or their ids."""

    def __init__(self, labels: pd.Index, ids: pd.Index | None = None) -> None:
        self.labels, self.numbered = labels, labels.dtype.kind == "i" and len(labels) > 0
        self._spellings = [as_text(labels)] + ([] if ids is None or ids.equals(labels) else [as_text(ids)])
        if len(self._spellings[0].unique()) < len(labels):
            alike = labels[labels.map(str).duplicated(keep=False)]
            raise InputError(f"a file cannot tell the labels {some(alike)} apart; use as_partition")

    def find(self, cells: Strings, by_id: bool = False) -> Ints:
        """Each cell's node, or -1."""
        known = self._spellings[by_id]
        at = positions(cells, known)
        if (at >= 0).all():
            return at
        cells = plain_integers(typed_plainly(cells)) if self.numbered or by_id else typed_plainly(cells)
        # A table's cells were trimmed and tidied, which the graph's labels may not have been.
        plain = typed_plainly(pc.utf8_trim_whitespace(rewrite(known, r"[^\x00-\x7f]", tidy)))
        return np.where(at < 0, positions(cells, plain), at)

    def labels_of(self, cells: Strings, nodes: Ints) -> pd.Index:
        """The labels of the nodes that were found, and for the other cells those that they would have."""
        if (known := nodes >= 0).all():
            return self.labels.take(nodes)
        others = plain_integers(cells.filter(~known)) if self.numbered else cells.filter(~known)
        labels = np.empty(len(nodes), object)
        labels[known] = self.labels.take(nodes[known])
        labels[~known] = as_labels(others, keep_text=len(self.labels) > 0 and not self.numbered)
        return label_index(labels)

    def knows(self, cells: list[str]) -> bool:
        spelled = unescaped(strings(cells))
        return any((self.find(spelled, bool(by_id)) >= 0).any() for by_id in range(len(self._spellings)))

    def table(self, rows: Rows, header: bool | None, *chosen: Column) -> Columns:
        """Rows as a table, whose first row is a header if it does not speak of a node."""

        def is_known(row: list[str], below: Rows) -> bool:
            numbers = has_numbers(row) and not (row[0] == "Id" and len(row) > 2)  # years may head columns
            if numbers or (at := headings.find(row, headings.NODE)) is None:
                return False
            above = rows.head(len(rows) - len(below))[:-1]
            if not self.knows([row[at]]):
                return not any(self.knows(title[:1]) for title in above)
            # A node may be called `name`, but it has one row.
            return not above and (row == ["node", "community"] or recur([row[at]], below, [at]))

        names, body = split_header(rows, header, chosen, is_known, self._is_header)
        return Columns.of(without_totals(body), names)

    def _is_header(self, rows: Rows) -> bool:
        first, *below = rows.head(TOP_ROWS)
        if not first[0] and any(row[0] for row in below):
            return True
        if first == [str(at) for at in range(len(first))]:  # pandas numbers the columns that have no names
            return not self.knows(first[:1]) and not is_numeric(below, 0)
        if self.knows(first[:2]) or has_numbers(first):
            return False
        return not recur(first[1:2], rows.after(1), [1])

    def key(self, table: Columns, wanted: Column = None, avoid: int | None = None) -> NodeColumn:
        """The column that names the most nodes: by their labels or, failing that, by their ids in a file."""
        if wanted is not None:
            return self._matched(table, pick("node", wanted, table.names))
        names = table.names[:_SEARCHED_COLUMNS]
        labels_first = ("node", "label", "name") if len(self._spellings) > 1 else ()
        likely = headings.find(table.names, labels_first + headings.NODE)
        others = sorted(range(len(names)), key=lambda at: _unlikeliness(names[at]) if table.headed else 0)
        community = headings.find(names, headings.COMMUNITY) if avoid is None else avoid
        columns = [at for at in dict.fromkeys([likely, *others]) if at is not None and at != community] or [0]
        first = self._matched(table, columns[0])
        if likely is not None and table.headed and first.matches > min(table.size, len(self.labels)) // 2:
            return first
        keys = [first, *(self._matched(table, at) for at in columns[1:])]
        if not table.headed and first.matches:  # numbered groups may come first, and are fewer than nodes
            flipped = len(keys) == 2 and (first.nodes >= 0).all() and keys[1].matches > 2 * first.matches
            return keys[1] if flipped else first
        # A column of ages or groups may match nodes by chance, but then it repeats them.
        single = [key for key in keys if key.matches == np.count_nonzero(key.nodes >= 0) > 0]
        best = max(single if single and single[0] is first else keys, key=lambda key: key.matches)
        rivals = [
            names[key.column]
            for key in single
            if key.matches == best.matches == table.size > 3
            and (key.nodes != best.nodes).any()
            and _unlikeliness(names[key.column]) == _unlikeliness(names[best.column]) == 1
        ]
        if rivals:
            raise InputError(
                f"both {names[best.column]!r} and {rivals[0]!r} may name the nodes; call the right one 'id'"
            )
        return best

    def _matched(self, table: Columns, at: int) -> NodeColumn:
        try:
            cells = table.text(at)
        except InputError:  # a Parquet column of lists, say
            cells = strings([""] * table.size)
        keys = [NodeColumn(at, cells, self.find(cells, bool(by_id))) for by_id in range(len(self._spellings))]
        return max(keys, key=lambda key: key.matches)


def _unlikeliness(name: str) -> int:
    """How unfit a heading is for the nodes' column: 0 for `student`, 1 for `rank`, 2 above row numbers."""
    return 2 if headings.is_unnamed(name) else int(not headings.has_heading(name))
