"""Excel and OpenDocument workbooks, through calamine."""

import functools
import io
import re
import zipfile
from dataclasses import replace
from datetime import date, time

from toolkit._util.wording import some
from toolkit.core.columns import pick
from toolkit.core.headings import end_columns, words
from toolkit.errors import InputError, Note
from toolkit.io.files import DAMAGED, unpacked_limit
from toolkit.io.tables.rows import Rows

NODE_SHEETS = ("nodes", "vertices", "elements", "actors")
LINK_SHEETS = ("edges", "links", "connections", "ties", "relationships")
_OTHER_SHEETS = ("attributes", "people", "readme", "notes", "about", "info", "codebook")
MAX_CELLS = 50_000_000
"""Cells in the rectangle that a sheet uses, all of which calamine holds in memory."""


class Workbook:
    """The sheets of a workbook, each read when it is asked for."""

    def __init__(self, data: bytes) -> None:
        from python_calamine import CalamineError, CalamineWorkbook

        try:
            _check_size(data)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        except InputError:
            raise
        except (CalamineError, *DAMAGED) as error:
            raise InputError(f"this is not a workbook that can be opened ({error})") from None
        self.names: list[str] = self._book.sheet_names
        self._top = functools.cache(self._first_rows)

    def called(self, *names: str) -> str | None:
        """The first sheet with one of these names, in any case and with or without "list"."""
        return next((name for name in self.names if _subject(name) in names), None)

    def rows(self, sheet: str | int | None, besides: str | None = None, of_links: bool = False) -> Rows:
        """The rows of a sheet. By default the first with a table, or the likeliest `of_links`."""
        names = [name for name in self.names if name != besides]
        if sheet is not None:
            names = [self.names[pick("sheet", sheet, self.names, "sheet")]]
        tables = [
            name for name in names if len(names) > 1 and any(row[1:] for row in self._top(name))
        ] or names[:1]
        if not tables:
            raise InputError("the workbook has no sheets")
        name = min(tables, key=self._unfit_for_links) if of_links and len(tables) > 1 else tables[0]
        if not len(rows := self._read(name)):
            raise InputError(f"the sheet {name!r} is empty", "pass {sheet} to name another")
        note = Note(f"Read the sheet {name!r} of {some(names)}.", "pass {sheet} for another")
        return rows.noting(note) if len(names) > 1 else rows

    def remarks(self) -> list[str]:
        """The lines of a cover sheet, and settings such as NodeXL's `Graph Type: Directed`."""
        others = [name for name in self.names if _subject(name) not in NODE_SHEETS + LINK_SHEETS]
        others = others if len(self.names) > 1 else []
        rows = ([cell for cell in row if cell] for name in others for row in self._top(name))
        return [
            " ".join(row)
            for row in rows
            if len(row) == 1 or (len(row) == 2 and re.search("(?i)type|direct", row[0]))
        ]

    def _unfit_for_links(self, name: str) -> tuple[bool, bool]:
        return not any(map(end_columns, self._top(name))), _subject(name) in NODE_SHEETS + _OTHER_SHEETS

    def _first_rows(self, name: str) -> list[list[str]]:
        try:
            return self._read(name, most=50).head(50)
        except InputError:  # a chart, say
            return []

    def _read(self, name: str, most: int | None = None) -> Rows:
        from python_calamine import CalamineError

        try:
            cells = self._book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False, nrows=most
            )
        except CalamineError as error:
            raise InputError(f"the sheet {name!r} cannot be read ({error})") from None
        rows = Rows.from_lists([list(map(_text, row)) for row in cells], range(1, len(cells) + 1))
        return replace(rows, unit="row")


def _subject(name: str) -> str:
    """`nodes` for `Nodes`, `Node list` and `node_table`."""
    return re.sub(r"s?(list|table)$", "s", "".join(words(name)))


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e18:  # a sheet has no integers
        return str(int(cell))
    return cell.isoformat() if isinstance(cell, date | time) else str(cell)


def _check_size(data: bytes) -> None:
    if not data.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > (limit := unpacked_limit(len(data))):
            raise InputError(f"the workbook expands to more than {limit:,} bytes; save the sheet as CSV")
        for name in archive.namelist():
            with archive.open(name) as member:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', member.read(4096))
            if corner:
                width = sum((letter - 64) * 26**place for place, letter in enumerate(corner[1][::-1]))
                if width * int(corner[2]) > MAX_CELLS:
                    raise InputError(
                        f"a sheet reaches to cell {(corner[1] + corner[2]).decode()}, past the limit of "
                        f"{MAX_CELLS:,} cells; clear the stray cells, or save the sheet as CSV"
                    )
