"""What some programs put in an edge list: counts, a direction, networkx's dictionaries, Cytoscape's names."""

import contextlib
import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toolkit.core.building import is_mirrored
from toolkit.core.cells import TOP_ROWS
from toolkit.core.headings import SOURCE, find
from toolkit.errors import InputError
from toolkit.io.options import Parsed
from toolkit.io.strings import Strings, among, matches
from toolkit.io.tables.columns import Columns
from toolkit.io.tables.rows import Rows

_DENIAL = r"\b(un|non|not?|bi)\W?directed|directed\W{0,4}(graph\W{1,3})?(false|no|0)\b"


def says_directed(comments: Iterable[str]) -> bool:
    """Whether comments have the word "directed", and nothing that denies it."""
    text = "\n".join(comments).lower()
    return bool(re.search(r"(?<![a-z-])directed(?![a-z]| by)", text)) and not re.search(_DENIAL, text)


def with_stated_direction(graph: Parsed, comments: Iterable[str]) -> Parsed:
    """Directed if comments say so, unless every row has its mirror, as in SNAP's co-authorships."""
    if graph.directed is not None or graph.listing == "matrix" or not says_directed(comments):
        return graph
    weights = None
    with contextlib.suppress(InputError):  # the column need not hold numbers unless it is used
        weights = None if graph.own_weight is None else graph.edge_data[graph.own_weight]()
    return graph if is_mirrored(*graph.ends(len(graph.labels)), weights) else replace(graph, directed=True)


def without_counts(rows: Rows) -> Rows:
    """Drop a first line that gives the numbers of nodes and links, or a matrix's size and entries."""
    first = rows.row(0)
    if square := len(first) == 3 and first[0] == first[1]:
        first = first[1:]
    if len(first) != 2 or not first[0].isdecimal() or first[1] != str(len(rows) - 1) or len(first[0]) > 12:
        return rows
    rest = rows.after(1)
    names = pa.concat_arrays([rest.column(0), rest.column(1)]).unique()
    n = int(first[0])
    likely = n < len(rest) - 1 and not among(names, first[1:]).any()
    if len(names) > n or not (square or likely) or not among(names, [str(n), str(n - 1)]).any():
        return rows
    return rest.noting(f"Took {rows.quote(0)} for the counts of nodes and links.")


def without_dictionaries(rows: Rows) -> tuple[Rows, Strings | None]:
    """Take off the `{'weight': 2}` that networkx ends each line with."""
    if not all(row[2:] and row[2].startswith("{") and row[-1].endswith("}") for row in rows.head(TOP_ROWS)):
        return rows, None
    text = rows.joined(2)
    if not (whole := matches(text, r"^\{.*\}$")).all():
        row = rows.quote(int(whole.argmin()))
        raise InputError(f"{row} does not have two names and then {{...}}; a name may hold a space")
    return replace(rows, widths=np.minimum(rows.widths, 2)), text


def with_dictionaries(table: Columns, text: Strings) -> Columns:
    """A column for each key in networkx's dictionaries, with 1 where a link leaves it out."""
    keys = re.findall(r"'([\w -]+)':", "".join(text[: 10 * TOP_ROWS].to_pylist()))
    keys += ["weight"] if "weight" not in keys and matches(text, "'weight':").any() else []
    names = ["source", "target", *dict.fromkeys(keys)]

    def column(at: int) -> Strings:
        if at < 2:
            return table.column(at)
        pattern = rf"'\Q{names[at]}\E':\s*(?:np\.\w+\()?(?P<value>[^,\s)}}]*)"
        return pc.extract_regex(text, pattern).flatten()[0].fill_null("1")

    return replace(table, names=names, column=column, headed=True)


def with_cytoscape_ends(table: Columns) -> Columns:
    """Cytoscape's edge table has the ends only inside a name, `a (interacts with) b`."""
    if "shared name" not in table.names or find(table.names, SOURCE) is not None:
        return table
    names = table.text(table.names.index("shared name"))
    ends = pc.extract_regex(names, r"^(?P<a>.*) \([^()]*\) (?P<b>.*)$").flatten()
    return replace(
        table,
        names=["source", "target", *table.names],
        column=lambda at: ends[at].fill_null("") if at < 2 else table.column(at - 2),
    )
