"""A file's table: named columns, each fetched when it is needed."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pyarrow as pa

from toolkit._util.arrays import Ints
from toolkit.core.cells import TOP_ROWS, sampled_rows
from toolkit.errors import InputError
from toolkit.io.escapes import unescape
from toolkit.io.strings import TEXT, Strings, among, rewrite, take
from toolkit.io.tables.rows import Rows
from toolkit.io.values import Where, attribute, from_arrow

_WIDEST_MARGIN = 20


@dataclass(frozen=True)
class Columns:
    """The columns are text from `rows`, or typed if there are none, as in Parquet."""

    names: list[str]
    column: Callable[[int], Any]
    place: Where
    size: int
    headed: bool = True
    rows: Rows | None = None

    @classmethod
    def of(cls, rows: Rows, header: Sequence[str] | None) -> "Columns":
        """The table of some rows. Columns that have neither a name nor a cell are left out."""
        width = max(len(header or ()), int(rows.widths.max(initial=0)))
        names = [*map(unescape, header or ()), *[""] * width][:width]
        filled = {at for row in rows.head(TOP_ROWS) for at, cell in enumerate(row) if cell}
        doubtful = [at for at, name in enumerate(names[:_WIDEST_MARGIN]) if not name and at not in filled]
        empty = {at for at in doubtful if among(rows.column(at), [""]).all()}
        kept = [at for at in range(width) if at not in empty]
        names = [names[at] if header is not None else f"column {n}" for n, at in enumerate(kept)]
        column = functools.lru_cache(3)(lambda at: rows.column(kept[at]))
        return cls(names, column, rows.place, len(rows), header is not None, rows)

    @property
    def notes(self) -> tuple[str, ...]:
        return () if self.rows is None else self.rows.notes

    def where(self, kept: Ints) -> "Columns":
        return replace(
            self,
            column=lambda at: self.column(at).take(kept),
            place=lambda row: self.place(kept[row]),
            size=len(kept),
            rows=None if self.rows is None else self.rows.where(kept),
        )

    def sample(self, at: int) -> list[str]:
        cells = self.column(at).take(sampled_rows(self.size)).to_pylist()
        return ["" if cell is None else str(cell).removesuffix(".0") for cell in cells]

    def text(self, at: int) -> Strings:
        """A column as the text that it stands for."""
        column = self.column(at)
        if self.rows is not None:
            return unescaped(column)
        try:
            return column.cast(TEXT).fill_null("")
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
            raise InputError(f"the column {self.names[at]!r} holds {column.type}, not names") from None

    def is_typed_text(self, at: int) -> bool:
        """Whether the file itself says that a column is text, however its cells look."""
        return self.rows is None and self.column(at).type in (pa.string(), TEXT)

    def values(self, at: int, decimal: str | None = None, rows: Ints | None = None) -> Any:
        """A column as numbers, flags or text. With `rows`, in those alone, with a gap for row -1."""
        column = self.column(at) if self.rows is None else self.text(at)
        column = column if rows is None else take(column, rows)
        return from_arrow(column) if self.rows is None else attribute(column, None, decimal)


def unescaped(cells: Strings) -> Strings:
    return rewrite(cells, r"^'|'$|[^\x00-\x7f]", unescape)
