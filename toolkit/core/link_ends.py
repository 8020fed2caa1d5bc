"""Which two columns hold a link's ends: those so named, or else the first two that can hold nodes."""

from dataclasses import dataclass

from toolkit._util.wording import some
from toolkit.core import cells, headings
from toolkit.core.cells import Sample, are_apart, are_times, has_numbers, is_clock, shared_names
from toolkit.core.headings import end_columns, find, has_heading, is_called, is_counted_pair, is_unnamed
from toolkit.errors import InputError, Note

_NODE_TABLES = (["id", "label"], ["id", "name"], ["node", "community"], ["label", "type"])
_MANY_SHARED = 0.3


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
            if self._is_period(named[0], named[1], [at for at in others if self.names[at].lower() != "id"]):
                named, free = (None, None), others
        source, target = (
            usual if at is None else at for at, usual in zip((source, target), named, strict=True)
        )
        if source is not None and target is not None:
            if source == target:
                raise InputError(f"source and target are both the column {self.names[source]!r}; name two")
            return (source, target), ()
        while len(free) > 2 and (self._numbers_the_rows(*free[:3]) or self._holds_times(*free[:3])):
            free = free[1:]
        if chosen:
            rest = [at for at in free if at not in (source, target)]
            free = [rest[0] if at is None else at for at in (source, target)] if rest else []
        if len(free) < 2 or source not in (None, free[0]) or target not in (None, free[1]):
            raise self._unclear()
        source, target = free[:2] if chosen or self.two_mode else self._likeliest_pair(*free[:4])
        if (source, target) == (0, 1) and not (self.headed and len(free) > 2):
            return (source, target), ()
        fact = f"Links run from {self.names[source]!r} to {self.names[target]!r}."
        return (source, target), (Note(fact, "for other columns, " + self.advice),)

    def _unclear(self, cause: str = "") -> InputError:
        columns = some(self.names, most=10) or "none"
        return InputError(f"cannot tell which columns hold the links, of {columns}{cause}", self.advice)

    def _is_period(self, start: int, end: int, others: list[int]) -> bool:
        """Whether `from, to` or `start, end` say when a link lasted, which runs between other columns."""
        if len(others) < 2 or not is_called(self.names[start], ("from", "start")):
            return False
        starts, ends, left, right = map(self.sample, (start, end, *others[:2]))
        first, second = (self.names[at] for at in others[:2])
        before, dated = others[1] < start, are_times(starts) and are_times(ends)
        if "from" in headings.words(first) or (dated and not cells.are_periods(starts, ends)):
            return False
        if before and (dated or is_called(self.names[start], ["start"])):
            return True
        paired = is_counted_pair(first, second) or shared_names(left, right) >= _MANY_SHARED
        if paired and dated and (not has_numbers(left) or (has_heading(first) and has_heading(second))):
            return True
        paired |= has_heading(first) and has_heading(second) and cells.are_ordered(starts, ends)
        if paired and (dated or (before and has_numbers(starts))):
            raise self._unclear(f", since {self.names[start]!r} and {self.names[end]!r} may be times")
        return False

    def _numbers_the_rows(self, first: int, second: int, third: int) -> bool:
        """Whether the first of three columns is an index, as pandas and R write, or the links' ids."""
        name = "".join(headings.words(self.names[first]))
        if is_unnamed(self.names[first]) or name in ("edgeid", "linkid", "tieid"):
            return True
        if self.headed and (name != "id" or is_called(self.names[third], headings.WEIGHT)):
            return False
        ids, left, right = map(self.sample, (first, second, third))
        before_words = has_numbers(ids) and not has_numbers(left + right)
        if not self.headed:
            return before_words and cells.count_rows(ids)
        if cells.count_rows(ids) and has_numbers(left) == has_numbers(right):
            return True
        distinct = len(set(ids)) == len(ids) and are_apart(ids, left)
        return distinct and (before_words or shared_names(left, right) > 0)

    def _holds_times(self, first: int, second: int, third: int) -> bool:
        """Whether the first of three columns is of times, by its name or beside two that share names."""
        times, left, right = map(self.sample, (first, second, third))
        if is_called(self.names[third], headings.WEIGHT):
            return False
        named = [not set(headings.words(self.names[at])).isdisjoint(headings.TIME) for at in (first, second)]
        if named[0] and has_numbers(times) and not is_counted_pair(self.names[first], self.names[second]):
            return len(self.names) > 3 if named[1] else has_numbers(left) == has_numbers(right)
        with_roles = (
            len(self.names) == 5 and has_numbers(right) and not has_numbers(self.sample(3) + self.sample(4))
        )
        if with_roles and not self.headed and cells.all_match(times, r"\d*[02468]0"):
            return True  # SocioPatterns' contacts, every 20 seconds
        shares_more = shared_names(left, right) > 2 * shared_names(times, left) and not self.two_mode
        return cells.are_dates(times) or (shares_more and is_clock(times))

    def _likeliest_pair(self, first: int, second: int, *others: int) -> tuple[int, int]:
        """The first two columns, unless they share no names and another two do."""
        left, right = self.sample(first), self.sample(second)
        pair = [self.names[at].lower() for at in (first, second)]
        amounts = cells.all_match(right, r"(?!0\d)[+-]?[\d.,]+") and not has_numbers(left)
        if pair in _NODE_TABLES or (pair[0] in headings.FILLER and amounts):
            raise InputError("this is a table of nodes, not of links", "if it is not, " + self.advice)
        if not others or is_called(self.names[others[0]], headings.WEIGHT):
            return first, second
        third = self.sample(others[0])
        period = (
            len(others) > 1 and not self.headed and cells.are_periods(left, right) and not are_times(third)
        )
        if period and shared_names(third, self.sample(others[1])) > 2 * shared_names(left, right):
            raise self._unclear(", since the first two may be times")
        row_numbers = cells.count_rows(left) and len(left) > max(20, 2 * len({*right, *third}))
        if not (row_numbers or are_apart(left, right)):
            return first, second
        if self.headed and is_counted_pair(self.names[second], self.names[others[0]]):
            return second, others[0]
        if has_numbers(third) and has_numbers(right):  # the third may be a weight that equals some ids
            alike = cells.all_match(right + third, r"\d+") and {*map(len, right)} & {*map(len, third)}
            named = self.headed and (is_counted_pair(*pair) or all(map(has_heading, pair)))
            loops = sum(map(str.__eq__, right, third))
            if named or not alike or len(set(left)) == 1 or (10 * loops > len(left) and not row_numbers):
                return first, second
            if is_clock(left):
                raise self._unclear(", since the first may be times")
        rivals = [(second, right)] if len(left) > 2 or not has_numbers(third) else []
        for at, names in rivals + ([] if has_numbers(right) else [(first, left)]):
            shared = shared_names(names, third)
            if shared >= _MANY_SHARED or (shared and has_numbers(left) and not has_numbers(right + third)):
                a, b = self.names[at], self.names[others[0]]
                raise self._unclear(f", since {a!r} and {b!r} share more names than the first two")
        return first, second
