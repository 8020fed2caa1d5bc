"""Which two columns hold a link's ends: those so named, or else the first two that can hold nodes."""

import re
from dataclasses import dataclass
from itertools import combinations

from toolkit._util.wording import some
from toolkit.core import cells, headings
from toolkit.core.cells import Sample, are_dates, are_times, count_rows, has_numbers, is_clock, likeness
from toolkit.core.headings import (
    end_columns,
    find,
    has_heading,
    is_called,
    is_counted_pair,
    is_unnamed,
    words,
)
from toolkit.errors import InputError, Note

_NODE_TABLES = (["id", "label"], ["id", "name"], ["node", "community"], ["label", "type"])
_ALIKE = 0.3
_ALIKE_NUMBERS = 0.6  # amounts equal ids by chance
_FEW_ROWS = 20
_SEARCHED_COLUMNS = 8


@dataclass(frozen=True)
class EndFinder:
    """Weighs a table's names and cells. `link_columns` explains the fields."""

    names: list[str]
    sample: Sample
    headed: bool
    two_mode: bool
    advice: str

    def ends(
        self, columns: list[int], source: int | None, target: int | None
    ) -> tuple[tuple[int, int], tuple[str, ...]]:
        """The ends among some columns, given what the caller chose, with a note unless they are obvious."""
        columns, chosen = columns[:1000], (source, target) != (None, None)
        names = [name if at in columns else "" for at, name in enumerate(self.names[:1000])]
        named = end_columns(names) or (find(names, headings.SOURCE[:-1]), find(names, headings.TARGET[:-1]))
        free = [at for at in columns if self.names[at].lower() not in headings.NOT_AN_END]
        if not chosen and named[0] is not None and named[1] is not None:
            others = [at for at in free if at not in named and not is_unnamed(self.names[at])]
            if self._is_period(named[0], named[1], [at for at in others if not self._is_detail(at)]):
                named, free = (None, None), others
        source, target = (
            usual if at is None else at for at, usual in zip((source, target), named, strict=True)
        )
        if source is not None and target is not None:
            if source == target:
                raise InputError(f"source and target are both the column {self.names[source]!r}; name two")
            return (source, target), ()
        if len(free) > 1 and not chosen and not is_unnamed(self.names[free[0]]):
            self._check_one_link_a_row(*free[:_SEARCHED_COLUMNS])
        while len(free) > 2 and (self._numbers_the_rows(*free[:3]) or self._holds_times(*free[:3])):
            free = free[1:]
        if chosen:
            rest = [at for at in free if at not in (source, target)]
            free = [rest[0] if at is None else at for at in (source, target)] if rest else []
        if len(free) < 2 or source not in (None, free[0]) or target not in (None, free[1]):
            raise self._unclear()
        source, target = free[:2] if chosen or self.two_mode else self._likeliest(*free[:_SEARCHED_COLUMNS])
        if (source, target) == (0, 1) and not (self.headed and len(free) > 2):
            return (source, target), ()
        fact = f"Links run from {self.names[source]!r} to {self.names[target]!r}."
        return (source, target), (Note(fact, "for other columns, " + self.advice),)

    def _unclear(self, cause: str = "") -> InputError:
        columns = some(self.names, most=10) or "none"
        return InputError(f"cannot tell which columns hold the links, of {columns}{cause}", self.advice)

    def _is_detail(self, at: int) -> bool:
        return self.names[at].lower() == "id" or is_called(self.names[at], headings.WEIGHT)

    def _likeness(self, first: int, second: int) -> float:
        return likeness(self.sample(first), self.sample(second))

    def _are_counted(self, first: int, second: int) -> bool:
        return self.headed and is_counted_pair(self.names[first], self.names[second])

    def _are_roles(self, first: int, second: int) -> bool:
        """Whether two columns are named as a link's ends may be: `p1, p2` or `doctor, patient`."""
        roles = self.headed and has_heading(self.names[first]) and has_heading(self.names[second])
        return roles or self._are_counted(first, second)

    def _is_period(self, start: int, end: int, others: list[int]) -> bool:
        """Whether `from, to` or `start, end` say when a link lasted, which runs between other columns."""
        if len(others) < 2 or not is_called(self.names[start], ("from", "start")):
            return False
        (first, second), starts, ends = others[:2], self.sample(start), self.sample(end)
        if "from" in words(self.names[first]) or not cells.are_ordered(starts, ends):
            return False
        before, dated = second < start, are_times(starts) and are_times(ends)
        if before and (dated or is_called(self.names[start], ["start"])):
            return True
        paired = self._are_roles(first, second) or self._likeness(first, second) >= _ALIKE
        if paired and dated and (not has_numbers(self.sample(first)) or self._are_roles(first, second)):
            return True
        if paired and (dated or (before and has_numbers(starts))):
            raise self._unclear(f", since {self.names[start]!r} and {self.names[end]!r} may be times")
        return False

    def _check_one_link_a_row(self, first: int, second: int, *others: int) -> None:
        """Refuse a survey that has a row for each node, and its choices in several columns or in one cell."""
        owners = self.sample(first)
        if len(set(owners)) < max(len(owners), 4):
            return
        lists = [names for cell in self.sample(second) if len(names := re.split(r" *[,;|] *", cell)) > 1]
        if 2 * sum(map(set(owners).issuperset, lists)) > len(lists):
            raise self._unclear(f", since {self.names[second]!r} has lists of nodes, and a link needs a row")
        if self.two_mode:
            ticked = [at for at in others if set(self.sample(at)) <= {"0", "1"}]
            if len(ticked) > 2 or (others and self._are_counted(second, others[0])):
                raise self._unclear(", since each row seems to have all the links of a node")
        elif others and self._are_choices(first, second, *others):
            raise InputError(
                f"each row seems to list a node's neighbours, from {self.names[second]!r} on",
                "read the file with {format:'adjlist'}"
                + (" and {header:True}" if self.headed else "")
                + f", or for one link in each row, {self.advice}",
            )

    def _are_choices(self, first: int, second: int, third: int, *others: int) -> bool:
        """Whether three columns all hold nodes. Numbers may be weights or link ids, unless headings tell."""
        if has_numbers(self.sample(third)):
            goes_on = any(self.names[at].endswith("3") for at in others[:1])
            link_ids = not goes_on and self._numbers_the_rows(first, second, third)
            if link_ids or not self._are_counted(second, third):
                return False
        return min(self._likeness(first, second), self._likeness(second, third)) >= _ALIKE

    def _numbers_the_rows(self, first: int, second: int, third: int) -> bool:
        """Whether the first of three columns is an index, as pandas and R write, or the links' ids."""
        name = "".join(words(self.names[first]))
        if is_unnamed(self.names[first]) or name in ("edgeid", "linkid", "tieid"):
            return not is_called(self.names[third], headings.AMOUNT)  # as in a melted matrix
        if self.headed and (name != "id" or is_called(self.names[third], headings.WEIGHT)):
            return False
        ids, left, right = map(self.sample, (first, second, third))
        before_words = has_numbers(ids) and not has_numbers(left + right)
        if not self.headed:
            return before_words and count_rows(ids)
        if count_rows(ids) and has_numbers(left) == has_numbers(right):
            return True
        distinct = len(set(ids)) == len(ids) and likeness(ids, left) < likeness(left, right)
        return distinct or (before_words and len(set(ids)) == len(ids))

    def _holds_times(self, first: int, second: int, third: int) -> bool:
        """Whether the first of three columns is of times, by its name or beside two that share names."""
        times, left, right = map(self.sample, (first, second, third))
        if is_called(self.names[third], headings.WEIGHT):
            return False
        named = [not set(words(self.names[at])).isdisjoint(headings.TIME) for at in (first, second)]
        if named[0] and has_numbers(times) and not self._are_counted(first, second):
            return len(self.names) > 3 if named[1] else has_numbers(left) == has_numbers(right)
        with_roles = (
            len(self.names) == 5 and has_numbers(right) and not has_numbers(self.sample(3) + self.sample(4))
        )
        if with_roles and not self.headed and cells.all_match(times, r"\d*[02468]0"):
            return True  # SocioPatterns' contacts, every 20 seconds
        if are_dates(times):
            return True
        return not self.two_mode and is_clock(times) and likeness(left, right) > 2 * likeness(times, left)

    def _likeliest(self, first: int, second: int, *others: int) -> tuple[int, int]:
        """The first two columns, unless another two have much more in common."""
        left, right = self.sample(first), self.sample(second)
        pair = [self.names[at].lower() for at in (first, second)]
        amounts = cells.all_match(right, r"(?!0\d)[+-]?[\d.,]+") and not has_numbers(left)
        if pair in _NODE_TABLES or (pair[0] in headings.FILLER and amounts):
            raise InputError("this is a table of nodes, not of links", "if it is not, " + self.advice)
        if len(others) > 1 and are_dates(right):
            raise self._unclear(", since the second has dates")
        others = tuple(at for at in others if not is_called(self.names[at], headings.WEIGHT + headings.TIME))
        if not others:
            return first, second
        own = likeness(left, right)
        if self._are_counted(second, others[0]) and self._likeness(second, others[0]) >= 2 * own:
            return second, others[0]
        for a, b in list(combinations((first, second, *others), 2))[1:]:
            if self._is_rival(a, b, first, second, own):
                a_and_b = f"{self.names[a]!r} and {self.names[b]!r}"
                raise self._unclear(f", since {a_and_b} have more in common than the first two")
        return first, second

    def _is_rival(self, a: int, b: int, first: int, second: int, own: float) -> bool:
        """Whether two columns look more like a link's ends than the first two, whose likeness is `own`."""
        tails, heads, left, right = map(self.sample, (a, b, first, second))
        if 2 * min(len(set(tails)), len(set(heads))) < min(len(set(left)), len(set(right))):
            return False  # classes or grades, of which there are fewer than nodes
        if not has_numbers(heads):  # words seldom recur by chance
            odd_one = own == 0 and (has_numbers(left) or len(set(right)) < len(set(heads)))
            return likeness(tails, heads) > (0 if odd_one else max(2 * own, _ALIKE))
        if self._are_roles(first, second) or not has_numbers(left + right) or not cells.are_ids(heads):
            return False
        if a not in (first, second):  # two amounts are alike too, so it takes another sign
            signs = self._are_roles(a, b) or cells.are_periods(left, right)
            return signs and likeness(tails, heads) > max(2 * own, _ALIKE)
        if a == first and len(set(heads)) < len(set(right)):
            return False  # a relation between the ends has fewer names than they have
        if len(left) <= _FEW_ROWS:  # too few to tell weights from nodes, but for the plainest cases
            ticks = a == second and is_clock(left) and len(tails[0]) == len(heads[0])
            mixed = has_numbers(left) != has_numbers(right)
            plain = likeness(tails, heads) > _ALIKE_NUMBERS if mixed else set(right) == set(heads)
            return own == 0 and (ticks or (plain and len(left) > 3))
        return likeness(tails, heads) > max(0 if count_rows(left) else 2 * own, _ALIKE_NUMBERS)
