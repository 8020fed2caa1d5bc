"""Lists of Parquet or CSV files as frames, with the labels that `toolkit.read` would give them."""

from collections.abc import Hashable
from pathlib import Path
from typing import Any, NamedTuple

import narwhals as nw
import pyarrow as pa
from pyarrow import parquet

from toolkit.core.cells import Sample
from toolkit.core.columns import LinkColumns, link_columns, member_columns
from toolkit.errors import FileError, InputError
from toolkit.io.escapes import has_doubled_backslashes, unescape
from toolkit.io.files import naming
from toolkit.io.options import Options
from toolkit.io.tables.layout import layout
from toolkit.lazy import checks, engines
from toolkit.lazy.engines.base import FileReader, Frame
from toolkit.lazy.grouping import grouped, joined
from toolkit.lazy.pairs import is_mirrored
from toolkit.lazy.plain_files import check_delimited, check_link_rows
from toolkit.lazy.tables import Names, sample_of, weighed

_HEAD_BYTES = 1 << 16
_PLAIN_INTEGER = r"^(?:0|-?[1-9][0-9]{0,17}|-?[1-8][0-9]{18})(?:\.0)?$"  # and sure to fit in 64 bits
_MAY_BE_ESCAPED = "^'|'$|\\\\|\xa0"


class Scanned(NamedTuple):
    """Its frame has the columns c0, c1 and so on, so that no name from a file enters a query."""

    frame: Frame
    names: list[Hashable]
    sample: Sample
    head: bytes | None  # of a CSV file
    headed: bool = True
    directed: bool | None = None  # by Parquet's metadata, KONECT's line or an opening comment
    only_a_comment: bool = False  # says so

    def could_be_integers(self, *positions: int) -> bool:
        names = [f"c{at}" for at in positions]
        if self.head is None:
            return all(self.frame.collect_schema()[name].is_integer() for name in names)
        odd = nw.any_horizontal(
            ~nw.col(*names).str.contains(_PLAIN_INTEGER).fill_null(False), ignore_nulls=True
        )
        return not checks.first(self.frame.select(*names).filter(odd))

    def with_labels(self, as_integers: bool, *positions: int) -> "Scanned":
        frame = self.frame
        for name in [] if self.head is None else [f"c{at}" for at in positions]:
            if as_integers:
                frame = frame.with_columns(
                    nw.col(name).str.replace_all(".0", "", literal=True).cast(nw.Int64)
                )
            else:
                frame = _unescaped(frame, name, has_doubled_backslashes(self.head or b""))
        return self._replace(frame=frame)

    def native(self, parts: dict[str, tuple[int, str | None]]) -> Any:
        """A file with no header gets the names of its columns' parts, unless the caller chose the columns."""
        names = dict(enumerate(map(str, self.names)))
        if not self.headed:
            names |= {at: part for part, (at, chosen) in parts.items() if chosen is None}
        return self.frame.rename({f"c{at}": name for at, name in names.items()}).to_native()


def matched(edges: Scanned, members: Scanned, ends: Names, names: Names) -> tuple[Any, Any]:
    """Both as native frames. Their ids are integers only if those of both can be."""
    links = link_columns(edges.names, edges.sample, *ends, headed=edges.headed)
    source, target = links.source, links.target
    node, community = member_columns(members.names, members.sample, *names)
    numbered = members.could_be_integers(node) and edges.could_be_integers(source, target)
    edges, members = edges.with_labels(numbered, source, target), members.with_labels(numbered, node)
    members = members.with_labels(members.could_be_integers(community), community)
    if links.type is None:
        edges = _with_type_column(edges, links)
    return (
        edges.native({"source": (source, ends[0]), "target": (target, ends[1])}),
        members.native({"node": (node, names[0]), "community": (community, names[1])}),
    )


def _with_type_column(edges: Scanned, links: LinkColumns) -> Scanned:
    """No engine passes on a file's direction. A comment is wrong about it if every row has its mirror."""
    if edges.directed is None or (edges.only_a_comment and is_mirrored(_weighted_rows(edges.frame, links))):
        return edges
    kind = nw.lit("Directed" if edges.directed else "Undirected").alias(f"c{len(edges.names)}")
    return edges._replace(frame=edges.frame.with_columns(kind), names=[*edges.names, "Type"])


def _weighted_rows(frame: Frame, links: LinkColumns) -> Frame:
    ends = {"source": nw.col(f"c{links.source}"), "target": nw.col(f"c{links.target}")}
    if links.own_weight is None:
        return frame.select(**ends).with_columns(weight=nw.lit(1.0))
    return weighed(frame.select(**ends, given=nw.col(f"c{links.attributes[links.own_weight]}")))


def _unescaped(frame: Frame, name: str, doubled_backslashes: bool) -> Frame:
    """Few labels are escaped, so they come here to be read, and go back as a table."""
    odd = frame.select(name).filter(nw.col(name).str.contains(_MAY_BE_ESCAPED).fill_null(False))
    cells = engines.fetch(grouped(odd, [name]))[name].tolist()
    labels = [unescape(cell.replace("\\\\", "\\") if doubled_backslashes else cell) for cell in cells]
    if labels == cells:
        return frame
    both = joined(frame, engines.moved(pa.table({name: cells, "label": labels}), frame), name, "left")
    return both.with_columns(nw.coalesce("label", name).alias(name)).select(frame.collect_schema().names())


def scanned(reader: FileReader, files: list[Path], options: Options, members: bool) -> Scanned:
    """The parts of one table, of links or of `members`."""
    paths, head = list(map(str, files)), _head(files[0])
    if head is None:
        _check_parts(files, None, 0)
        table = reader.parquet(paths)
        names = engines.column_names(table, paths[0])
        frame = engines.picked(table, {f"c{at}": at for at in range(len(names))})
        written = (parquet.read_schema(files[0]).metadata or {}).get(b"directed")
        return Scanned(frame, names, sample_of(table), None, directed=written and written == b"true")
    with naming(files[0]):
        check_delimited(files[0], head)
        shape = layout(head, members=members, header=options.header, separator=options.separator)
        konect_line = [] if members else check_link_rows(head, options)
    _check_parts(files, head, shape.skip)
    numbered = [f"c{at}" for at in range(len(shape.names))]
    frame = nw.from_native(reader.csv(paths, shape.separator, shape.skip, numbered))
    frame = frame.with_columns(nw.all().str.strip_chars(" \t"))
    frame = frame.with_columns(
        nw.when(nw.col(name) != "").then(nw.col(name)).alias(name) for name in numbered
    )
    frame = frame.filter(~nw.all_horizontal(nw.all().is_null(), ignore_nulls=True))
    names = [name or f"Unnamed: {at}" for at, name in enumerate(shape.names)]
    directed = konect_line[0] == "asym" if konect_line else shape.directed or None
    return Scanned(frame, names, shape.sample, head, shape.headed, directed, only_a_comment=not konect_line)


def _check_parts(files: list[Path], head: bytes | None, lines: int) -> None:
    def opening(text: bytes | None) -> list[bytes] | None:
        return None if text is None else text.splitlines()[:lines]

    for file in files[1:]:
        if opening(_head(file)) != opening(head):
            raise InputError(f"{file} and {files[0]} differ in format or header; name files of one table")


def _head(file: Path) -> bytes | None:
    """The first bytes of a text file, or None for Parquet."""
    try:
        with pa.input_stream(str(file)) as stream:
            head: bytes = stream.read(_HEAD_BYTES)
    except OSError as error:
        raise FileError(f"cannot read {file}: {error}") from None
    return None if head.startswith(b"PAR1") or file.suffix.lower() == ".parquet" else head
