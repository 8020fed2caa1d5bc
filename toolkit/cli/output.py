"""Tables as text, CSV or JSON on stdout or in a file."""

import io
import json
import shutil
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from toolkit._util.checks import check_choice
from toolkit.cli.destinations import TABLE_SUFFIXES
from toolkit.cli.messages import printable, tell, with_flags
from toolkit.convert.node_tables import with_communities_as_text
from toolkit.core.graph import Graph
from toolkit.io.files import atomic_path, safe_csv

_MOST_LISTED = 6
_WEIGHT_NAMES = {
    "degree": "strength",
    "in_degree": "in_strength",
    "out_degree": "out_strength",
    "inside_links": "inside_weight",
    "cut_links": "cut_weight",
}


class Listing(NamedTuple):
    data: pd.DataFrame
    title: str = ""
    brief: pd.DataFrame | None = None  # what the text form shows in its place
    printed: bool = True  # in the text form, without being asked for


class Result(NamedTuple):
    tables: dict[str, Listing]
    graph: Graph | None
    notes: Sequence[str] = ()
    heading: str = ""  # if there is one, the graph's summary is part of the result and not a note
    main: str = ""  # the one of several tables that CSV gives


def _without_twins(table: pd.DataFrame) -> pd.DataFrame:
    """Tables of a weighted graph have some columns under two names. Keep the one that speaks of weight."""
    return table.drop(columns=[name for name, twin in _WEIGHT_NAMES.items() if {name, twin} <= {*table}])


def deliver(result: Result, options: Namespace) -> None:
    """Print a result or write it to `--output`, then give its notes."""
    notes = list(result.notes)
    if result.tables:
        suffix = Path(options.output or "").suffix.lower()
        form = options.format or TABLE_SUFFIXES.get(suffix, "table")
        name, on_terminal = options.table, sys.stdout.isatty() and not options.output
        if form == "csv" and not name and result.main:
            name = result.main
            notes.append(f"CSV holds one table, {name}. Choose with --table: {', '.join(result.tables)}.")
        if name:
            check_choice("table", name, result.tables)
            result = result._replace(tables={name: result.tables[name]._replace(printed=True)}, heading="")
        if form == "csv":
            (table,) = result.tables.values()
            separator = "\t" if suffix == ".tsv" else ","
            text = safe_csv(with_communities_as_text(table.data), index=True, separator=separator)
        else:
            text = _json(result) if form == "json" else _text(result, on_terminal)
        _write(text, options.output)
    if result.graph is not None and not result.heading:
        notes.insert(0, _described(result.graph))
    if options.output:
        notes.append(f"Wrote {options.output}")
    for note in notes:
        tell(note)


def _described(g: Graph) -> str:
    return repr(replace(g, notes=tuple(map(with_flags, g.notes))))


def _write(text: str, path: str | None) -> None:
    if path:
        with atomic_path(path) as temporary:
            temporary.write_text(text, encoding="utf-8", newline="")
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
    sys.stdout.write(text)
    sys.stdout.flush()


def _json(result: Result) -> str:
    """A table is a list of rows, and several are an object by name. NaN is null."""

    def rows(table: Listing) -> Any:
        data = table.data.reset_index(allow_duplicates=True)
        return data.astype(object).where(data.notna(), None).to_dict("records")

    content = {name: rows(table) for name, table in result.tables.items()}
    if result.heading and result.graph is not None:
        content = {"graph": result.graph.summary()} | content
    whole = content if len(content) > 1 else next(iter(content.values()))
    return json.dumps(whole, ensure_ascii=False, default=str) + "\n"


def _text(result: Result, on_terminal: bool) -> str:
    width = shutil.get_terminal_size().columns if on_terminal else None
    parts = [f"{result.heading}\n{_described(result.graph)}"] if result.heading and result.graph else []
    for table in result.tables.values():
        if table.printed:
            lines = _aligned(_without_twins(table.data if table.brief is None else table.brief), width)
            parts.append(f"{table.title}\n{lines}" if table.title else lines)
    return printable("\n\n".join(parts)) + "\n"


def _aligned(data: pd.DataFrame, width: int | None) -> str:
    """Columns past the width go on below."""
    if not len(data):
        return "(none)"

    def texts(column: pd.Series) -> list[str]:
        counts = data.index.names[-1] == "metric" or (column.dtype.kind == "f" and not (column % 1).any())
        return [_cell(value, counts) for value in column.tolist()]

    cells = pd.DataFrame({name: texts(column) for name, column in data.items()}, data.index, dtype=object)
    if data.index.nlevels == 1:  # its name then shares the header's line
        cells.index = cells.index.set_names([None])
        cells.columns = cells.columns.set_names([str(data.index.name or "")])
    with pd.option_context("display.unicode.east_asian_width", True):
        return cells.to_string(line_width=width, sparsify=False)


def _cell(value: object, may_be_count: bool) -> str:
    if isinstance(value, tuple):
        more = f" +{len(value) - _MOST_LISTED} more" if len(value) > _MOST_LISTED else ""
        return ", ".join(map(str, value[:_MOST_LISTED])) + more
    if not isinstance(value, float):
        return "" if value is None else str(value)
    if 0 < abs(value) < 1e-4 or abs(value) >= 1e15:
        return f"{value:.2e}"
    return f"{value:.{0 if may_be_count and value.is_integer() else 4}f}".replace("nan", "NaN")
