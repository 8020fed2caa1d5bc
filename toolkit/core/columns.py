"""What the columns of an edge table mean, in a DataFrame or in a file."""

import functools
import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias, TypeVar

import numpy as np

from toolkit._util.arrays import Flags, Ints
from toolkit._util.wording import some
from toolkit.core.source import Source
from toolkit.errors import InputError

Sample: TypeAlias = Callable[[int], list[str]]
"""Gives a column's first cells, as text."""
_S = TypeVar("_S", bound=Source)

_END_NAMES = """
    source/target from/to src/dst src/dest src/tgt src/trg source/destination origin/destination
    sender/receiver sender/recipient ego/alter tail/head node1/node2 nodea/nodeb vertex1/vertex2 von/nach
    quelle/ziel origen/destino id1/id2 v1/v2 u/v i/j start/end
"""
END_NAMES = tuple(tuple(pair.split("/")) for pair in _END_NAMES.split())
"""The pairs of names that mark a link's ends, best first."""
SOURCE, TARGET = (tuple(name for name in side if len(name) > 1) for side in zip(*END_NAMES, strict=True))
WEIGHT = tuple("weight weights edgeweight value w count strength n freq frequency score amount".split())  # noqa: SIM905
FILLER = {"node", "id", "name", "vertex", "label", "index"}
_TIME = ("date", "time", "timestamp", "timeset", "year")
NOT_AN_END = ("weight", "type", *_TIME)
_NOT_A_WEIGHT = ("id", "suid", "key", "label", "type", *_TIME)
_GEPHIS_OWN = ("type", "id", "label", "timeset")
_NODE_TABLES = (["id", "label"], ["id", "name"], ["node", "community"])
_NUMERIC = re.compile(r"[+-]?[.,]?\d[\d.,]*([eE][+-]?\d+)?", re.ASCII)


def is_number(cell: str) -> bool:
    """Whether a cell looks like a number, with either decimal mark."""
    return _NUMERIC.fullmatch(cell) is not None


def is_unnamed(name: str) -> bool:
    """Whether this heads the row numbers that pandas and R write."""
    return name in ("", "Unnamed: 0", "index", "__index_level_0__")


@functools.lru_cache(1024)
def name_words(name: str) -> list[str]:
    """A name's words, in lower case: `FromNode_ID` has three."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+|[^\W_]+", name[:100])]


def _spellings(names: Sequence[str]) -> tuple[list[str], list[str]]:
    """The names without case and spacing, and then also without words such as `id`."""
    parts = [name_words(name) for name in names[:1000]]
    exact = ["".join(words) for words in parts]
    bare = ["".join(word for word in words if word not in FILLER) or "".join(words[:1]) for words in parts]
    return exact, [re.sub(r"(?<=..)(node|vertex)?(id|name)?$", "", name) for name in bare]


def find(names: Sequence[str], wanted: Sequence[str]) -> int | None:
    """The column with the earliest wanted name, in any spelling: `FROM`, `from_id`, `FromNodeId`."""
    spellings = _spellings(names)
    return next((s.index(word) for word in wanted for s in spellings if word in s), None)


def end_columns(names: Iterable[Hashable]) -> tuple[int, int] | None:
    """The positions of the source and target columns, if their names tell."""
    written = list(map(str, names))
    spellings = _spellings(written)
    pairs = ((s.index(a), s.index(b)) for a, b in END_NAMES[:-1] for s in spellings if a in s and b in s)
    source, target = next(pairs, None) or (find(written, SOURCE), find(written, TARGET))
    if source is None or target is None:
        return None
    before = [name for name in spellings[0][: min(source, target)] if name not in ("", "id", *NOT_AN_END)]
    is_period = spellings[1][source] == "start" and len(before) > 1  # `who, whom, start, end`
    return None if is_period or _in_series(spellings[0], source, target) else (source, target)


def _in_series(names: Sequence[str], source: int, target: int) -> bool:
    """Whether two names are only some of many, as `v1, v2, v3` or `h, i, j` above a matrix are."""
    first, second = names[source], names[target]
    if first[:-1] != second[:-1]:
        return False
    beside = {first[:-1] + chr(ord(name[-1]) + step) for name, step in ((first, -1), (second, 1))}
    return not beside.difference("tw").isdisjoint(names)  # t is a time, and w a weight


def link_ends(
    names: Sequence[str],
    sample: Sample,
    headed: bool,
    way_out: str,
    given: tuple[int | None, int | None] = (None, None),
) -> tuple[tuple[int, int], list[str]]:
    """The columns of sources and targets, by name or else by place, with a note if they are a guess."""
    named = end_columns(names) or (find(names, SOURCE[:-1]), find(names, TARGET[:-1]))  # one name may tell
    source, target = (usual if at is None else at for at, usual in zip(given, named, strict=True))
    if source is not None and target is not None:
        if source == target:
            raise InputError(f"source and target are both the column {names[source]!r}; pass one for each")
        return (source, target), []
    free = [at for at, name in enumerate(names) if name.lower() not in NOT_AN_END]
    if len(free) > 2 and numbers_the_rows(names, sample, headed, free):
        free = free[1:]
    if given != (None, None):
        rest = [at for at in free if at not in (source, target)]
        free = [rest[0] if at is None else at for at in (source, target)] if rest else []
    if len(free) < 2 or source not in (None, free[0]) or target not in (None, free[1]):
        raise InputError(
            f"cannot tell which columns hold the links, of {some(names, most=10) or 'none'}; {way_out}"
        )
    if given == (None, None) and _describes_nodes(names, sample, free):
        raise InputError(f"this is a table of nodes, not of links; if it is not, {way_out}")
    guessed = free[:2] != [0, 1] or (headed and len(free) > 2)
    note = f"Links run from {names[free[0]]!r} to {names[free[1]]!r}; for other columns, {way_out}."
    return (free[0], free[1]), [note] if guessed else []


def _describes_nodes(names: Sequence[str], sample: Sample, columns: Sequence[int]) -> bool:
    """Whether a table starts as `id, label` does, or as `name, age`: words beside amounts."""
    pair = [names[at].lower() for at in columns[:2]]
    if pair in _NODE_TABLES or pair[0] not in FILLER:
        return pair in _NODE_TABLES
    first, second = map(sample, columns[:2])
    amounts = all(is_number(cell) and not re.match(r"0\d", cell) for cell in second)
    return bool(second) and amounts and not any(map(is_number, first))


def numbers_the_rows(names: Sequence[str], sample: Sample, headed: bool, columns: Sequence[int]) -> bool:
    """Whether the first of three or more columns is an index, as pandas and R write, or the links' ids."""
    name = "".join(name_words(names[columns[0]]))
    if headed and (is_unnamed(names[columns[0]]) or name in ("edgeid", "linkid", "tieid")):
        return True
    if headed and (name != "id" or find([names[columns[2]]], WEIGHT) is not None):
        return False
    first, second, third = map(sample, columns[:3])
    counts = any(first == [str(start + at) for at in range(len(first))] for start in (0, 1))
    numeric = [any(map(is_number, cells)) for cells in (first, second, third)]
    if not headed:
        return counts and numeric == [True, False, False]
    apart = len(set(first)) == len(first) and set(first).isdisjoint(second)
    alike = numeric == [True, False, False] or not set(second).isdisjoint(third)
    return (counts and numeric[1] == numeric[2]) or (apart and alike)


def link_attributes(names: Sequence[str], ends: tuple[int, int], headed: bool, gephi: bool) -> dict[str, int]:
    """The other columns, without row numbers and Gephi's own. With no header, the next one is the weight."""
    columns: dict[str, int] = {}
    for at, name in enumerate(names):
        unwanted = at in ends or is_unnamed(name) or (gephi and name.strip().lower() in _GEPHIS_OWN)
        if not unwanted and (headed or at > min(ends)):
            columns.setdefault("weight" if not headed and at == max(ends) + 1 else name, at)
    return columns


def weight_column(columns: Mapping[str, int], sample: Sample) -> str | None:
    """The column that `weight=True` means: one with a weight's name, or else the only likely one."""
    names = list(columns)
    if (at := find(names, WEIGHT)) is not None:
        return names[at]
    likely = [name for name in names[:100] if "".join(name_words(name)[-1:]) not in _NOT_A_WEIGHT]
    if len(likely) > 1:
        likely = [name for name in likely if any(map(is_number, sample(columns[name])))]
    return likely[0] if len(likely) == 1 else None


def type_column(names: Sequence[str]) -> int | None:
    """The column that may be Gephi's Type."""
    return next((at for at, name in enumerate(names) if name.strip().lower() == "type"), None)


def directed_rows(codes: Ints, kinds: Iterable[str], place: Callable[[int], str]) -> Flags | None:
    """Which rows of a factorised Type column are arcs, or None if it speaks of something else.

    As in Gephi a blank is an arc, but not in a table that is otherwise undirected.
    """
    kinds = [kind.strip().lower() for kind in kinds]
    known = {"directed", "undirected"}
    if known.isdisjoint(kinds):
        return None
    known |= {""} if "directed" in kinds else set()
    for row in np.flatnonzero(np.array([kind not in known for kind in kinds])[codes])[:1]:
        raise InputError(f"{place(row)} has the type {kinds[codes[row]]!r}; make it Directed or Undirected")
    arcs: Flags = np.array([kind != "undirected" for kind in kinds])[codes]
    return arcs


def with_directions(source: _S, arcs: Flags) -> _S:
    """Directed if any row is an arc. The other rows then run both ways."""
    if not len(arcs):
        return source
    return replace(source, directed=bool(arcs.any()), two_way=~arcs if arcs.any() != arcs.all() else None)
