"""How a delimited file is laid out, learnt from its first bytes, for an engine that reads the rest itself."""

from dataclasses import dataclass

from toolkit.core.cells import Sample, has_numbers
from toolkit.core.headings import has_heading
from toolkit.io.files import utf8
from toolkit.io.formats import dialects, edge_list, konect
from toolkit.io.options import Options
from toolkit.io.tables.columns import Columns
from toolkit.io.tables.delimited import delimited_rows
from toolkit.io.tables.header import recur, split_header
from toolkit.io.tables.rows import Rows


@dataclass(frozen=True)
class Layout:
    """What `toolkit.read` would make of a file.

    Attributes:
        separator: One character. A space is any run of blanks.
        skip: The lines before the first row of data, with the header.
        names: The columns' names, which are made up unless the file is `headed`.
        directed: Whether an opening comment says so.
    """

    separator: str
    skip: int
    names: list[str]
    headed: bool
    directed: bool
    sample: Sample


def layout(
    head: bytes, *, members: bool = False, header: bool | None = None, separator: str | None = None
) -> Layout:
    """The layout of a table of links, or of `members`. The last line of a long `head` may be cut short."""
    text = utf8(head[: head.rfind(b"\n") + 1 or None] if len(head) > 4096 else head)
    options = Options(header=header, separator=separator)
    rows = delimited_rows(text, options)
    if members:
        names, body = split_header(rows, header, (), _heads_members, _may_head_members)
        table = Columns.of(body, names)
    else:
        table = edge_list.link_table(rows, options)
    assert table.rows is not None
    skip = int(table.rows.lines[0] - 1 if table.size else rows.lines[-1])
    directed = konect.kind(rows.comments)[:1] == ["asym"] or dialects.says_directed(table.rows.comments)
    return Layout(rows.separator, skip, table.names, table.headed, directed, table.sample)


def _heads_members(row: list[str], below: Rows) -> bool:
    return len(row) > 1 and all(map(has_heading, row)) and not has_numbers(row) and not recur(row, below)


def _may_head_members(rows: Rows) -> bool:
    """A community's name recurs, and a heading does not."""
    first = rows.row(0)
    return not has_numbers(first) and len(rows) > 2 and not recur(first, rows.after(1))
