"""Writing the two tables that Gephi imports: links, and nodes beside them. `edge_list` reads them."""

from collections.abc import Iterator
from typing import Any

from toolkit._util.wording import some
from toolkit.errors import InputError
from toolkit.io.escapes import escape
from toolkit.io.formats.export_columns import Outgoing, optional
from toolkit.io.strings import Strings, content, joined, matches, rewrite, strings
from toolkit.io.tables.node_table import KEY


def write(out: Outgoing, separator: str) -> Iterator[Any]:
    if out.looks_numbered:
        raise InputError(
            f"CSV cannot keep labels such as {some(out.graph.nodes[:1])} as text: all look like integers; "
            "rename the nodes with as_graph(g, labels=g.nodes.astype(int)), or write another format"
        )
    if matches(out.labels, "^$").any():
        raise InputError("CSV cannot hold an empty label; rename that node, or write another format")
    labels, g = _labels(out), out.graph
    if g.directed and not g.n_edges:  # no row can say so, so say it as KONECT does
        yield b"% asym\n"
    yield (separator.join(["Source", "Target", "Type", *["Weight"] * g.weighted]) + "\n").encode()
    kind = separator + ("Directed" if g.directed else "Undirected")
    yield from out.link_lines(joined(labels, separator), labels, (kind + separator, "\n"), kind + "\n")


def write_nodes(out: Outgoing, separator: str) -> Iterator[Any]:
    columns = out.columns()
    yield (
        separator.join(_cells(strings([KEY, *(column.key for column in columns)])).to_pylist()) + "\n"
    ).encode()
    values = [_cells(cells) if kind == "text" else cells for _, kind, cells in columns]
    yield content(
        joined(_labels(out), *(joined(separator, optional("", cells, "")) for cells in values), "\n")
    )


def _labels(out: Outgoing) -> Strings:
    return _cells(out.labels) if out.text_labels else out.labels


def _cells(cells: Strings) -> Strings:
    if (lost := matches(cells, r"[\r\x00]")).any():
        raise InputError(
            f"CSV cannot keep the carriage return or NUL in {some(cells.filter(lost).to_pylist())}; "
            "remove it, or write GML or Parquet"
        )
    # Every mark that a reader could take for the separator is quoted.
    safe = rewrite(cells, r"^[^A-Za-z0-9]|[^!-&(-~]$|[^\x00-\x7f]", escape)
    return rewrite(safe, r'[",;|\t\n]|^[#%{]', lambda text: '"{}"'.format(text.replace('"', '""')))
