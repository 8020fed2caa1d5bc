"""Which column of a table plays which part."""

from collections.abc import Hashable, Sequence
from typing import TypeAlias

from toolkit._util.wording import some
from toolkit.core.columns import end_columns, link_attributes, type_column, weight_column
from toolkit.core.source import Source, Weight
from toolkit.errors import InputError

Names: TypeAlias = tuple[str | None, str | None]
"""The two columns that a caller named, with None for a default."""


def edge_columns(columns: Sequence[Hashable], ends: Names, weight: Weight = None) -> dict[str, int]:
    """The positions of `source` and `target`, and of `weight` if there is to be one."""
    usual = end_columns(columns) or (None, None)
    found = {
        part: at if name is None and at is not None else _position(columns, "edges", part, name)
        for part, name, at in zip(("source", "target"), ends, usual, strict=True)
    }
    if found["source"] == found["target"]:
        raise InputError(f"source and target are both the column {columns[found['source']]!r}; name two")
    names = list(map(str, columns))
    others = link_attributes(names, (found["source"], found["target"]), True, type_column(names) is not None)
    own = weight_column(others, lambda at: [])  # with no sample, only a name or a sole candidate tells
    name = Source((), (), (), None, dict.fromkeys(others, list), own).weight_name(weight)
    return found if name is None else {**found, "weight": others[str(name)]}


def member_columns(columns: Sequence[Hashable], names: Names) -> dict[str, int]:
    """The positions of `node` and `community`."""
    community = _position(columns, "members", "community", names[1])
    is_the_other = names[0] is None and len(columns) == 2
    node = 1 - community if is_the_other else _position(columns, "members", "node", names[0])
    return {"node": node, "community": community}


def _position(columns: Sequence[Hashable], role: str, part: str, name: str | None) -> int:
    wanted = part if name is None else name
    if wanted in columns:
        return columns.index(wanted)
    alike = [
        at for at, column in enumerate(columns) if str(column).strip().casefold() == str(wanted).casefold()
    ]
    if not alike and str(wanted).isdecimal() and int(wanted) < len(columns):
        return int(wanted)
    if len(alike) != 1:
        raise InputError(
            f"the {role} have no column {wanted!r}; pass one of {some(columns, most=10) or 'none'} as {part}"
        )
    return alike[0]
