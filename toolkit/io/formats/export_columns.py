"""A graph and its node table as columns of text, ready for any format's writer."""

import contextlib
import re
import zlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from toolkit._util.wording import some
from toolkit.core.graph import Graph
from toolkit.core.labels import label_index, repeats
from toolkit.errors import InputError
from toolkit.io.formats.hints import Hints
from toolkit.io.strings import TEXT, Strings, among, content, joined, rewrite, strings
from toolkit.io.values import as_labels, as_text

RESERVED_COLUMN = re.compile(r"(?i)(id|label|source|target|timeset)_*")
SIGNATURE = re.compile(r"Isolate_[0-9a-f]{8}")
_LINKS_AT_ONCE = 1 << 16
_KINDS = {"string": "text", "integer": "integer", "boolean": "boolean", "empty": "text"}
_KINDS |= dict.fromkeys(("floating", "mixed-integer-float"), "real")


class Column(NamedTuple):
    """A node attribute: its key in the file, its kind, and its values with null for a gap."""

    key: str
    kind: str
    cells: Strings


@dataclass(frozen=True)
class Export:
    """What a writer is given. Making one refuses what no format holds."""

    graph: Graph
    table: pd.DataFrame
    labels: Strings
    text_labels: bool

    @classmethod
    def of(cls, graph: Graph, table: pd.DataFrame) -> "Export":
        nodes = graph.nodes
        kind = pd.api.types.infer_dtype(nodes, skipna=False)
        if len(nodes) and kind not in ("string", "integer"):
            examples = {type(label): label for label in nodes}.values()
            raise InputError(
                f"a file holds labels that are all text or all integers, not such as {some(examples)}",
                "rename the nodes with as_graph(g, labels=...)",
            )
        names = pd.Index(map(str, table.columns))
        if not names.is_unique:
            raise InputError(f"more than one node attribute is called {some(repeats(names))}; rename one")
        return cls(graph, table.set_axis(names, axis=1), as_text(nodes), kind == "string" and len(nodes) > 0)

    @property
    def looks_numbered(self) -> bool:
        """Whether the labels are text that a reader would take for integers."""
        return self.text_labels and not isinstance(as_labels(self.labels)[0], str)

    def legal_columns(
        self, reserved: Collection[str], plain_keys: bool = False, unclear: Collection[str] = ()
    ) -> tuple[list[Column], Hints]:
        """The node attributes under keys that a format allows, and the hints that bring them back.

        Args:
            reserved: Keys that mean something else in the format, in lower case.
            plain_keys: Keys must be ASCII letters, digits and underscores.
            unclear: The kinds that the format cannot mark.
        """
        columns, names, taken = [], {}, set(self.table.columns)
        for column in text_columns(self.table):
            key = re.sub(r"^(?![A-Za-z])", "a", re.sub(r"\W", "_", column.key, flags=re.ASCII))
            key = key if plain_keys or not column.key.strip() else column.key
            while key.lower() in reserved or (key != column.key and key in taken):
                key += "_"
            if key != column.key:
                names[key] = column.key
                taken.add(key)
            columns.append(column._replace(key=key))
        text_labels = self.looks_numbered or bool(among(self.labels, [""]).any())
        unseen = any(column.cells.null_count == len(column.cells) for column in columns)  # only gaps
        kinds = {column.key: column.kind for column in columns if unseen or column.kind in unclear}
        return columns, Hints(text_labels, names, kinds)

    def link_lines(
        self, starts: Strings, ends: Strings, weight: tuple[str, str], plain: str, numbered: str = ""
    ) -> Iterator[Any]:
        """The text of the links, a part at a time.

        Args:
            starts: For each node, its text as a source.
            ends: For each node, its text as a target.
            weight: The texts before and after a weight.
            plain: What ends a link of an unweighted graph.
            numbered: If given, a link starts with this and its number.
        """
        sources, targets, weights = self.graph.edge_arrays()
        ends = joined(ends, plain if weights is None else weight[0])
        for first in range(0, len(sources), _LINKS_AT_ONCE):
            part = slice(first, first + _LINKS_AT_ONCE)
            weighing = () if weights is None else (_reals(weights[part]), weight[1])
            counting = (numbered, as_text(pd.RangeIndex(len(sources))[part])) if numbered else ()
            yield content(joined(*counting, starts.take(sources[part]), ends.take(targets[part]), *weighing))

    def node_file(self) -> pd.DataFrame:
        """The node file's columns after `Id`. A name that it or Gephi reserves gains an underscore."""
        names = [name for name in self.table.columns if name.lower() == "label"]
        own_label = len(names) == 1 and not _column(names[0], self.table[names[0]]).cells.equals(self.labels)
        reserved = [name for name in self.table.columns if RESERVED_COLUMN.fullmatch(name)]
        table = self.table.rename(
            columns={name: f"{name}_" for name in reserved if not (own_label and name in names)}
        )
        if not own_label:
            table.insert(0, "Label", self.graph.nodes)
        sources, targets, _ = self.graph.edge_arrays()
        isolates = np.bincount(np.r_[sources, targets], minlength=len(table)) == 0
        table.insert(table.shape[1], "Isolate", isolates, allow_duplicates=True)
        return table

    def counting_from(self, first: int) -> Strings:
        return as_text(pd.RangeIndex(first, first + len(self.labels)))


def signature(table: Any) -> str:
    """The heading of a node file's last column, with a checksum of the rest of its Arrow table."""
    checksum = zlib.crc32("\n".join(table.column_names[:-1]).encode())
    for column in table.columns:
        if not pa.types.is_temporal(column.type):  # Parquet may change the unit of a time
            with contextlib.suppress(pa.ArrowException):  # and a list has no text
                cells = column.combine_chunks().cast(TEXT).fill_null("")
                checksum = zlib.crc32(content(joined(cells, "\n")), checksum)
    return f"Isolate_{checksum:08x}"


def optional(before: str, cells: Strings, after: str) -> Strings:
    """Each cell between two texts, or nothing for a gap."""
    return joined(before, cells, after).fill_null("")


def text_columns(table: pd.DataFrame) -> list[Column]:
    """Node attributes as text, under their own names."""
    return [_column(str(name), values) for name, values in table.items()]


def _column(name: str, values: pd.Series) -> Column:
    present = values.notna().to_numpy()
    known = values[present].astype(object) if values.dtype == "category" else values[present]
    kind = _KINDS.get(pd.api.types.infer_dtype(known))
    if kind is None:
        examples = {type(value): value for value in known}.values()
        raise InputError(
            f"the node attribute {name!r} must be all text, numbers or flags, not such as {some(examples)}",
            "replace it through node_data, as with g.node_data[[{!r}]].astype(str)",
            name,
        )
    if kind == "real":
        cells = _reals(known.to_numpy(np.float64))
    elif kind == "boolean":
        cells = pa.array(known.to_numpy(bool)).cast(TEXT)
    else:
        cells = as_text(label_index(known)) if len(known) else strings([])
    return Column(name, kind, cells.take(pa.array(present.cumsum() - 1, mask=~present)))


def _reals(values: Any) -> Strings:
    """The shortest text that reads back exactly, always with the decimal point that GML requires."""
    encoded = pc.dictionary_encode(pa.array(values))
    cells = encoded.dictionary.cast(TEXT)
    cells = rewrite(cells, r"^-?\d+e", lambda text: text.replace("e", ".0e"))
    cells = pc.if_else(pc.match_substring_regex(cells, r"^-?\d+$"), joined(cells, ".0"), cells)
    return cells.take(encoded.indices)
