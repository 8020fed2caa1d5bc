"""Which column of a table plays which part, be the table a file, a DataFrame or a lazy frame."""

import functools
import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias, TypeVar

import numpy as np

from toolkit._util.arrays import Flags, Ints
from toolkit._util.wording import some
from toolkit.core import headings
from toolkit.core.cells import NO_LINK, TICKS, TOP_ROWS, Sample, are_times, has_numbers, is_entry
from toolkit.core.headings import end_columns, find, is_called, is_unnamed
from toolkit.core.link_ends import EndFinder
from toolkit.core.source import Source
from toolkit.core.weights import Weight, weight_attribute
from toolkit.errors import InputError, InputTypeError

Column: TypeAlias = str | int | None
"""A column's name, or its position from 0. None leaves the choice to the table."""
_S = TypeVar("_S", bound=Source)

_GEPHIS_OWN = ("type", "id", "label", "timeset")
_NOT_A_WEIGHT = ("id", "suid", "key", "label", "type", "at", "time", "year")


@dataclass(frozen=True)
class LinkColumns:
    """The positions of a link table's columns. The two weights are keys of `attributes`, as in `Source`."""

    source: int
    target: int
    type: int | None
    attributes: dict[str, int]
    declared_weight: str | Literal[False]
    own_weight: str | None
    notes: tuple[str, ...]

    def weight(self, weight: Weight) -> int | None:
        """The column that a `weight` argument means, if any."""
        name = weight_attribute(weight, self.attributes, self.declared_weight, self.own_weight)
        return None if name is None else self.attributes[str(name)]


def link_columns(
    header: Sequence[Hashable],
    sample: Sample,
    source: Column = None,
    target: Column = None,
    *,
    headed: bool = True,
    two_mode: bool = False,
    time: Column = None,
    advice: str = "pass {source} and {target}",
) -> LinkColumns:
    """Find the ends, weight and type in a table with a row per link.

    Args:
        header: The columns' names, which are made up unless the table is `headed`.
        sample: Some of each column's cells.
        source: With `target`, the caller's choice.
        two_mode: The ends are not expected to share names.
        time: A column that is to be neither an end nor an attribute.
        advice: How the caller can name the ends.
    """
    names = list(map(str, header))
    given = [_picked(*choice, names) for choice in (("source", source), ("target", target), ("time", time))]
    sample = functools.cache(sample)
    columns = [at for at in range(len(names)) if at != given[2]]
    ends, notes = EndFinder(names, sample, headed, two_mode, advice).ends(columns, given[0], given[1])
    kind = _type_column(names)
    if kind is not None and {"directed", "undirected"}.isdisjoint(c.strip().lower() for c in sample(kind)):
        kind = None
    attributes: dict[str, int] = {}
    for at in columns:
        unwanted = is_unnamed(names[at]) or (kind is not None and names[at].strip().lower() in _GEPHIS_OWN)
        if not unwanted and at not in ends and (headed or at > min(ends)):
            attributes.setdefault(names[at], at)
    declared = find(list(attributes), headings.DECLARED_WEIGHT)
    declared_weight: str | Literal[False] = False if declared is None else list(attributes)[declared]
    own_weight = _own_weight(attributes if headed else dict(list(attributes.items())[:1]), sample)
    return LinkColumns(*ends, kind, attributes, declared_weight, own_weight, notes)


def member_columns(
    header: Sequence[Hashable], sample: Sample, node: Column = None, community: Column = None
) -> tuple[int, int]:
    """The positions of the nodes and of the communities in a partition table."""
    names = list(map(str, header))
    key, chosen = _picked("node", node, names), _picked("community", community, names)
    if chosen is None:
        chosen = find(["" if at == key else name for at, name in enumerate(names)], headings.COMMUNITY)
    if key is None:
        others = sorted(set(range(len(names))) - {chosen}, key=lambda at: (is_unnamed(names[at]), at))
        if not others:
            raise InputError("the table has no column of nodes")
        key = others[find([names[at] for at in others], headings.NODE) or 0]
    if chosen is not None:
        return key, chosen
    likely = others = [at for at in range(len(names)) if at != key]
    unlikely: list[Callable[[int], bool]] = [
        lambda at: is_unnamed(names[at]) or is_called(names[at], headings.REMARK),
        lambda at: names[at].startswith("Isolate_"),  # the signature of a node file
        lambda at: 2 * (cells := sample(at)).count("") > len(cells),
        lambda at: len(set(cells := sample(at))) == len(cells),  # a second name for each node
    ]
    for is_unlikely in unlikely if 1 < len(others) < TOP_ROWS else ():
        likely = [at for at in likely if not is_unlikely(at)] or likely
    if len(likely) != 1:
        raise InputError(
            "cannot tell which column has the communities",
            "pass one of {} as {community}",
            some([names[at] for at in others], most=10) or "none",
        )
    return key, likely[0]


def holds_entries(names: Sequence[str], sample: Sample, headed: bool, two_mode: bool) -> bool:
    """Whether the columns after the first are a matrix's entries, and not a link's end and attributes."""
    attribute = find(names[1:5], headings.AMOUNT + headings.NOT_AN_END)
    if len(names) < 3 or end_columns(names) or attribute is not None:
        return False
    side, columns = sample(0), [sample(at) for at in range(1, min(len(names), 30))]
    if any(4 * sum(map(is_entry, cells)) < 3 * len(cells) for cells in columns[:2]):
        return False
    entries, wide = set(filter(is_entry, set().union(*columns))), len(names) > 3
    if entries <= set(NO_LINK):
        return False
    distinct, sparse = len(set(side)) == len(side), sum("0" in cells or "" in cells for cells in columns) > 1
    binary = entries <= {*NO_LINK, *TICKS, "1"}
    if distinct and not has_numbers(side):
        return (
            (binary and len(side) > 2) or sparse or (headed and is_unnamed(names[0])) or (two_mode and wide)
        )
    if binary and sparse and (distinct or set(side) <= {"0", "1"}):
        return two_mode or (wide and len(side) > 2)
    few = len(set(columns[0])) < 4 and "0" in columns[0]
    return (
        len(names) > 4 and all(map(is_entry, columns[-1])) and ((two_mode and not headed) or (sparse and few))
    )


def pick(option: str, wanted: object, names: Sequence[str], noun: str = "column") -> int:
    """The position of a column or sheet, given by its name in any case or by its position from 0."""
    if isinstance(wanted, bool) or not isinstance(wanted, str | int | np.integer):
        raise InputTypeError(f"{option} must be a {noun}'s name or its position from 0, not {wanted!r}")
    if isinstance(wanted, str):
        for spelling in (str, lambda name: name.strip().casefold()):
            if spelling(wanted) in (spelled := [spelling(name) for name in names]):
                return spelled.index(spelling(wanted))
    if re.fullmatch(r"[0-9]{1,9}", str(wanted)) and int(wanted) < len(names):
        return int(wanted)
    advice = "as {" + option + "}, pass one of {} or a position from 0"
    raise InputError(f"there is no {noun} {wanted!r}", advice, some(names, most=10))


def _picked(option: str, wanted: Column, names: Sequence[str]) -> int | None:
    return None if wanted is None else pick(option, wanted, names)


def _own_weight(attributes: dict[str, int], sample: Sample) -> str | None:
    """The column that `weight=True` means: one with a weight's name, or else the only likely one."""
    names = list(attributes)
    if (at := find(names, headings.WEIGHT)) is not None:
        return names[at]
    likely = [
        name
        for name in names[:100]
        if "".join(headings.words(name)[-1:]) not in _NOT_A_WEIGHT
        and not is_called(name, headings.TIME)
        and set(headings.words(name)).isdisjoint(headings.TIMESTAMP)
        and not are_times(sample(attributes[name]))
    ]
    if len(likely) > 1:
        likely = [name for name in likely if has_numbers(sample(attributes[name]))]
    return likely[0] if len(likely) == 1 else None


def _type_column(names: Sequence[str]) -> int | None:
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
    if (unknown := np.array([kind not in known for kind in kinds])[codes]).any():
        row = int(unknown.argmax())
        raise InputError(f"{place(row)} has the type {kinds[codes[row]]!r}; make it Directed or Undirected")
    arcs: Flags = np.array([kind != "undirected" for kind in kinds])[codes]
    return arcs


def with_directions(source: _S, arcs: Flags) -> _S:
    """Directed if any row is an arc. The other rows then run both ways."""
    if not len(arcs):
        return source
    return replace(source, directed=bool(arcs.any()), two_way=~arcs if arcs.any() != arcs.all() else None)
