"""Writing the two tables that Gephi imports: links, and nodes beside them. `edge_list` reads them."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from toolkit._util.wording import some
from toolkit.errors import InputError
from toolkit.io.escapes import escape
from toolkit.io.formats.export_columns import Export, optional, signature, text_columns
from toolkit.io.strings import Strings, content, joined, matches, rewrite, strings


def write(out: Export, separator: str) -> Iterator[Any]:
    if out.looks_numbered:
        raise InputError(
            f"CSV cannot keep labels such as {some(out.graph.nodes[:1])} as text: all look like integers",
            "rename the nodes with as_graph(g, labels=g.nodes.astype(int)), or write another format",
        )
    if matches(out.labels, "^$").any():
        raise InputError("CSV cannot hold an empty label; rename that node, or write another format")
    labels, g = _labels(out), out.graph
    if g.directed and not g.n_edges:  # no row can say so, so say it as KONECT does
        yield b"% asym\n"
    header = ["Source", "Target", "Type", "Weight"] if g.weighted else ["Source", "Target", "Type"]
    yield _header(header, separator, [labels])
    kind = separator + ("Directed" if g.directed else "Undirected")
    yield from out.link_lines(joined(labels, separator), labels, (kind + separator, "\n"), kind + "\n")


def write_nodes(out: Export, separator: str) -> Iterator[Any]:
    columns = text_columns(out.node_file())
    table = pa.table([out.labels, *(c.cells for c in columns)], ["Id", *(c.key for c in columns)])
    labels, names = _labels(out), _cells(strings([*table.column_names[:-1], signature(table)]))
    values = [_cells(cells) if kind == "text" else cells for _, kind, cells in columns]
    yield _header(names.to_pylist(), separator, [labels, names, *values])
    yield content(joined(labels, *(joined(separator, optional("", cells, "")) for cells in values), "\n"))


def _header(names: list[str], separator: str, columns: list[Strings]) -> bytes:
    """Quotes around the first name say that the file's backslashes are doubled."""
    if any(matches(cells, r"\\").any() for cells in columns):
        names = [f'"{names[0]}"', *names[1:]]
    return f"{separator.join(names)}\n".encode()


def _labels(out: Export) -> Strings:
    return _cells(out.labels) if out.text_labels else out.labels


def _cells(cells: Strings) -> Strings:
    if (lost := matches(cells, r"[\r\x00]")).any():
        raise InputError(
            f"CSV cannot keep the carriage return or NUL in {some(cells.filter(lost).to_pylist())}; "
            "remove it, or write GML or Parquet"
        )
    safe = rewrite(cells, r"^[^A-Za-z0-9]|[^!-&(-~]$|[^\x00-\x7f]", escape)
    safe = pc.replace_substring(safe, "\\", "\\\\")  # Gephi takes a backslash for an escape
    # Every mark that a reader could take for the separator is quoted.
    return rewrite(safe, r'[",;|\t\n]|^[#%{]', lambda text: '"{}"'.format(text.replace('"', '""')))
