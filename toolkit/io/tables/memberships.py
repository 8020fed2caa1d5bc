"""Who is in which community, from a table, a line for each community, or a bare list."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from toolkit._util.arrays import Ints
from toolkit._util.wording import counted, some
from toolkit.core.cells import TOP_ROWS, is_number, likeness
from toolkit.core.columns import Column, member_columns, pick
from toolkit.core.headings import is_called
from toolkit.core.labels import are_consecutive
from toolkit.errors import InputError
from toolkit.io.options import Options
from toolkit.io.strings import Strings, among, flags, strings
from toolkit.io.tables.columns import Columns, unescaped
from toolkit.io.tables.header import is_numeric, recur
from toolkit.io.tables.names import tidied
from toolkit.io.tables.node_lookup import NodeLookup
from toolkit.io.tables.rows import Rows
from toolkit.io.values import as_labels, as_text

_JOINED = "communities"


@dataclass(frozen=True)
class MembershipReader:
    """Reads communities as a Series by node label. The fields are the options of `read_partition`."""

    lookup: NodeLookup
    options: Options
    node: Column
    community: Column
    partial: bool
    overlapping: bool = False

    def partition(self, rows: Rows) -> pd.Series:
        """The members that the rows of a text file or a sheet give, in whichever layout they have."""
        n, header = len(self.lookup.labels), self.options.header
        if not self._is_table():
            if len(rows) == 1 and rows.widths[0] == n:
                cells = pc.utf8_trim(rows.rest()[0], "[]")  # as Python prints a list
                if len(cells.unique()) < n:
                    return self.in_order(unescaped(cells))
            if self._lists_groups(rows):
                return self._groups(rows)
        rows = self._with_spaced_names(rows)
        if rows.widths.max() == 1:
            if is_called(rows.row(0)[0], ("node", "id", "vertex")):
                raise InputError("its only column lists nodes; add one with their communities")
            return self.in_order(
                unescaped(rows.after(_has_heading(rows, n) if header is None else header).column(0))
            )
        table = self.lookup.table(rows, header, self.node, self.community)
        if (
            self.community is None
            and not table.headed
            and table.rows
            and len(set(table.rows.widths) - {1}) > 1
        ):
            raise InputError(
                "its rows differ in length, and a node can be in one community only",
                "pass a column as {community}, or use read_cover",
            )
        return self.from_table(table)

    def cover(self, rows: Rows, by_line: bool) -> pd.Series:
        """The same for groups that may overlap. `by_line` says that each row is one."""
        heads = unescaped(rows.column(0))
        firsts, bare = self.lookup.find(heads), pc.utf8_rtrim(heads, ":")
        if (firsts < 0).all() and self._names_each_node(bare) and not self._is_table():  # `node: groups`
            cells, owners, _ = rows.rest(1)
            return self._members(bare.take(owners), unescaped(cells))
        pairs = rows.widths.max() == 2 and (rows.widths.min() == 2 or not self._lists_groups(rows))
        each_node = self._names_each_node(heads)
        tabular = pairs or not self.lookup.knows(rows.row(0)) or (each_node and _has_unlike_columns(rows))
        if self._is_table() or (tabular and not by_line):
            members = self.from_table(self.lookup.table(rows, self.options.header, self.node, self.community))
            if self.community is None and len(members) > 3 and members.is_unique:
                raise InputError(
                    "read as a table, it gives every group one member", "pass {node} and {community}"
                )
            return members
        cells, owners, _ = rows.rest(1)
        if by_line or rows.widths.max() < 2:
            return self._groups(rows)
        if (firsts < 0).all():  # each line starts with its group's name, as SNAP's circles do
            return self._members(unescaped(cells), heads.take(owners))
        if each_node:  # a node, and then its groups
            return self._members(heads.take(owners), unescaped(cells))
        start = int(heads[0].as_py() != "0")
        if len(rows) > 2 and heads.to_pylist() == [str(i) for i in range(start, start + len(rows))]:
            raise InputError(
                "its lines start with consecutive numbers, which may name the groups or be members",
                "put a colon after each number, or end the file's name in .cmty if they are members",
            )
        return self._groups(rows)

    def from_table(self, table: Columns) -> pd.Series:
        """The members in a table that has a node and a community in each row."""
        if len(table.names) == 1 and table.rows is None:
            return self.in_order(table.text(0))
        chosen = self.chosen(table.names)
        key = self.lookup.key(table, self.node, avoid=chosen)
        if (unknown := key.nodes < 0).any() and (unknown.all() or not self.partial):
            row, names = int(unknown.argmax()), some(key.cells.filter(unknown).unique().to_pylist())
            raise InputError(
                f"from {table.place(row)} on, it names nodes that are not in the graph: {names}",
                "pass {partial:True} to leave them out"
                + ("" if row or table.headed else ", or {header:True}"),
            )
        _, chosen = member_columns(table.names, table.sample, key.column, chosen)
        if table.rows is None:
            members = pd.Series(table.values(chosen), self.lookup.labels_of(key.cells, key.nodes))
        else:
            members = self._members(key.cells, table.text(chosen), key.nodes)
        return self.one_per_row(members, table.names[chosen])

    def chosen(self, names: list[str], noun: str = "column") -> int | None:
        """The caller's column of communities or, for a cover, the one that `write` made."""
        if self.community is not None:
            return pick("community", self.community, names, noun)
        return names.index(_JOINED) if self.overlapping and _JOINED in names else None

    def one_per_row(self, members: pd.Series, name: str) -> pd.Series:
        """Take apart the communities of a node, which `write` joins with semicolons."""
        if not self.overlapping or name != _JOINED or members.dtype.kind != "O":
            return members
        members = members.dropna().map(str).str.split(";").explode()
        return self._members(as_text(members.index), strings(members.tolist()))

    def in_order(self, cells: Strings, nodes: Ints | None = None) -> pd.Series:
        """The members, given a community for each of the nodes in turn: by default, for `g.nodes`."""
        labels, way_out = self.lookup.labels, "a node and its community on each line"
        if len(cells) != len(labels):
            count = counted(len(cells), "community", "communities")
            raise InputError(
                f"it lists {count} for {counted(len(labels), 'node')}; give one per node, or {way_out}"
            )
        if nodes is None and are_consecutive(labels) and not labels.is_monotonic_increasing:
            raise InputError(
                f"the graph's nodes come in the order {some(labels)}, so a bare list may follow that order "
                f"or their numbers; give {way_out}"
            )
        return self._members(cells, cells, np.arange(len(labels)) if nodes is None else nodes)

    def _names_each_node(self, cells: Strings) -> bool:
        return np.array_equal(np.sort(self.lookup.find(cells)), np.arange(len(self.lookup.labels)))

    def _is_table(self) -> bool:
        return self.node is not None or self.community is not None or bool(self.options.header)

    def _members(self, names: Strings, communities: Strings, nodes: Ints | None = None) -> pd.Series:
        """The nodes that have a community, and its name. `NA` is a gap among numbers, and else a name."""
        labels = self.lookup.labels_of(names, self.lookup.find(names) if nodes is None else nodes)
        communities = tidied(communities)
        given = flags(communities.is_valid())
        return pd.Series(as_labels(communities.filter(given)).array, labels[given])

    def _groups(self, rows: Rows) -> pd.Series:
        """The members, where each row lists the nodes of one community."""
        cells, owners, _ = rows.rest()
        filled = ~among(cells, [""])
        cells = unescaped(cells.filter(filled))
        return pd.Series(owners[filled], self.lookup.labels_of(cells, self.lookup.find(cells)))

    def _lists_groups(self, rows: Rows) -> bool:
        """Whether the cells are nodes, and not the two or three columns of a table."""
        widest, even = rows.widths.max(), rows.widths.min() == rows.widths.max()
        if (widest == 1 and self.lookup.numbered) or (
            widest <= 3 and even and rows.widths.sum() != len(self.lookup.labels)
        ):
            return False
        cells = rows.rest()[0]
        nodes = self.lookup.find(unescaped(cells.filter(~among(cells, [""]))))
        known = nodes[nodes >= 0]
        distinct = len(np.unique(known)) == len(known)
        if len(known) < len(nodes):
            return bool(distinct and widest > 2 and not even and 2 * len(known) > len(nodes))
        return bool(distinct or widest > 3)

    def _with_spaced_names(self, rows: Rows) -> Rows:
        """Join again the words of a name that was cut at its spaces, where the graph shows how."""
        if not rows.spaced or self.options.separator is not None:
            return rows
        few = 2 * len(rows.column(0).unique()) <= len(rows) + 2 and not is_numeric(rows.head(TOP_ROWS)[1:], 1)
        if (
            few
            and len(rows) - len(self.lookup.labels) in (0, 1)
            and not self.lookup.knows(rows.row(len(rows) - 1))
        ):
            return _recut(rows, "(?P<all>.*)")  # only the names of communities, such as `Mr. Hi`
        if rows.widths.max() < 3 or rows.widths.min() < 2:
            return rows
        pairs = _recut(rows, r"(?P<node>.*) (?P<community>\S+)")
        named = self.lookup.find(unescaped(pairs.column(0))) >= 0
        return pairs if named[1:].all() and named[rows.widths > 2].any() else rows


def _has_unlike_columns(rows: Rows) -> bool:
    """Whether even rows have a class and a score after the node, say, and not several groups."""
    if not rows.widths.min() == rows.widths.max() > 2:
        return False
    table = Columns.of(rows, None)
    return likeness(table.sample(1), table.sample(2)) == 0


def _recut(rows: Rows, pattern: str) -> Rows:
    """The rows with a cell for each group of a pattern, which every row's joined words match."""
    parts: list[Any] = pc.extract_regex(rows.joined(), f"(?s)^{pattern}$").flatten()
    cells = pa.concat_arrays(parts).take(np.arange(len(parts) * len(rows)).reshape(len(parts), -1).T.ravel())
    widths = np.full(len(rows), len(parts))
    return replace(rows, cells=cells, starts=widths.cumsum() - len(parts), widths=widths)


def _has_heading(rows: Rows, n: int) -> bool:
    """Whether the first of a column of communities is their heading, even if that leaves too few."""
    first, *below = rows.head(TOP_ROWS)
    if is_number(first[0]):
        return len(rows) == n + 1 and first == ["0"] and not is_numeric(below, 0)
    return is_numeric(below, 0) or (len(rows) == n + 1 and not recur(first, rows.after(1)))
