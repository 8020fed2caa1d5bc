"""Reading a column of times: numbers, dates, or named periods."""

import re
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from toolkit._util.arrays import Flags, Ints, inverse
from toolkit.core.labels import label_index, label_order
from toolkit.errors import InputError, InputTypeError
from toolkit.io.values import MISSING, Where

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
_SLASHED = r"^(\d{1,2})[/.-](\d{1,2})[/.-](\d{4}|\d{2})(?:,? +(.*))?$"
_SPELLED = rf"(?i)^(?=.*\b\d{{4}}\b)(?=.*\b\d\d?(?:st|nd|rd|th)?\b).*\b(?:{'|'.join(_MONTHS)})"
_YEAR_FIRST = r"^\d{4}[/.-]\d\d?[/.-]\d\d?"
_ORDERS = {"%d/%m/%Y": (2, 1, 0), "%m/%d/%Y": (2, 0, 1), "%y/%m/%d": (0, 1, 2)}  # of year, month and day


def read_times(
    cells: pd.Series, place: Where, time_format: str | None, measured: bool
) -> tuple[Ints, pd.Index]:
    """Each row's time as a position among the distinct times, and those in rising order.

    Args:
        cells: The column.
        place: Names a row.
        time_format: How dates are written, if the caller says.
        measured: Whether the times must be numbers or dates, as windows need.
    """
    try:
        codes, distinct = pd.factorize(cells)
    except TypeError:
        raise InputTypeError("a time must be a number, a date or a period's name") from None
    missing = np.append(_are_gaps(distinct), True)[codes]
    if missing.any():
        raise InputError(f"{place(int(missing.argmax()))} has no time; give it one, or remove the row")
    if isinstance(distinct, pd.CategoricalIndex):
        categories = distinct.categories
        if distinct.ordered and not measured:
            return _in_order(codes, distinct.astype(categories.dtype), np.argsort(distinct.codes))
        distinct = distinct.astype(categories.dtype)

    times = _typed(distinct, time_format, measured)
    unreadable = np.asarray(times.isna())[codes]
    if not unreadable.any():
        merged, times = pd.factorize(times, sort=True)
        return merged[codes], times
    named = times.isna() & ~distinct.astype(str).str.match(f"{_YEAR_FIRST}|{_SLASHED}")
    if not measured and time_format is None and min(named.mean(), named[codes].mean()) > 0.5:
        return _in_order(codes, distinct, _period_order(distinct))
    row = int(unreadable.argmax())
    fact = f"{place(row)} has {distinct.tolist()[codes[row]]!r:.60} for a time, which is not"
    if time_format is not None:
        raise InputError(f"{fact} of the form {time_format!r}", "mend it, or pass another {time_format}")
    kind = "a number or a date" if times.isna().all() else "a date" if times.dtype.kind == "M" else "a number"
    raise InputError(
        f"{fact} {kind}", "mend it, or say how dates are written, as in {time_format:'%d %b %y'}"
    )


def _are_gaps(distinct: pd.Index) -> Flags:
    if distinct.dtype.kind == "O":
        return distinct.astype(str).str.strip().isin([*MISSING, "NaT"])
    return np.isinf(distinct.to_numpy(float)) if distinct.dtype.kind == "f" else np.zeros(len(distinct), bool)


def _in_order(codes: Ints, distinct: pd.Index, order: Ints) -> tuple[Ints, pd.Index]:
    return inverse(order)[codes], distinct.take(order)


def _typed(distinct: pd.Index, time_format: str | None, measured: bool) -> pd.Index:
    """Numbers or dates, whichever more of the values are, with a gap for any other."""
    if isinstance(distinct, pd.PeriodIndex):
        return distinct.to_timestamp() if measured else distinct
    if distinct.dtype.kind in "mM":
        return distinct
    if time_format is not None:
        try:
            return _dates(
                pd.Index(_numbers(distinct) if distinct.dtype.kind == "f" else distinct).astype(str),
                time_format,
            )
        except (ValueError, TypeError, re.error) as error:
            raise InputError(
                f"{time_format!r} is no format of dates ({error})", "write it like {time_format:'%d/%m/%Y'}"
            ) from None
    numbers = _numbers(distinct)
    if not numbers.hasnans:
        return numbers
    dates = _written_dates(distinct.astype(str).str.strip(), measured)
    return dates if dates.notna().sum() > numbers.notna().sum() else numbers


def _numbers(distinct: pd.Index) -> pd.Index:
    """Whole numbers if all are, as in a column that once had a gap."""
    numbers = pd.Index(pd.to_numeric(distinct.to_numpy(), errors="coerce"))
    numbers = numbers.where(np.isfinite(numbers))
    whole = numbers.dtype.kind == "f" and bool(np.all((numbers % 1 == 0) & (np.abs(numbers) < 2**53)))
    return numbers.astype(np.int64) if whole else numbers


def _written_dates(text: pd.Index, measured: bool) -> pd.Index:
    """Dates in any usual spelling. A month such as `2021-03` stays a period's name, unless `measured`."""
    text = _year_first(text)
    dated = text.str.match(_YEAR_FIRST) | text.str.match(r"\d{8}T\d")
    if measured:
        dated |= text.str.fullmatch(rf"(?i)\d{{4}}(-\d\d|-?Q\d)|({'|'.join(_MONTHS)})\w* \d{{4}}")
    dates = _dates(text.where(dated), "ISO8601")
    spelled = np.array([re.match(_SPELLED, cell) is not None for cell in text[dates.isna()]], bool)
    if (dated[dates.isna()] | spelled).any():  # which takes a slower, lenient parser
        dated[np.flatnonzero(dates.isna())[spelled]] = True
        return _dates(text.where(dated), "mixed")
    return dates


def _dates(text: pd.Index, form: str) -> pd.Index:
    """In the time zone that they state, or in UTC if they state several."""
    offsets = text.str.replace(r"^.*:\d\d(\.\d+)? ?(Z|UTC|[+-]\d\d(:?\d\d)?)$|^.*", r"\2", regex=True)
    return pd.to_datetime(text, format=form, errors="coerce", utc=offsets.nunique() > 1)


def _year_first(text: pd.Index) -> pd.Index:
    """Rewrite dates such as 25/03/2021, in the one order of day and month that fits the most of them."""
    slashed = text.str.match(_SLASHED)
    if not slashed.any():
        return text
    parts = text[slashed].str.extract(_SLASHED)
    readings = {}
    for form, order in _ORDERS.items():
        if form.startswith("%y") and (parts[2].str.len() == 4).any():
            continue
        year, month, day = (parts[at].astype(int) for at in order)
        year += np.select([year < 69, year < 100], [2000, 1900])  # as strptime has it
        readings[form] = pd.to_datetime(
            pd.DataFrame({"year": year, "month": month, "day": day}), errors="coerce"
        )
    most = max(days.count() for days in readings.values())
    (form, days), *rivals = (reading for reading in readings.items() if reading[1].count() == most)
    for other, other_days in rivals:
        differ = days.ne(other_days) & (days.notna() | other_days.notna())
        if differ.any():
            cell = text[slashed][differ.argmax()]
            raise InputError(
                f"the date {cell!r} can be read in two ways",
                "pass {time_format:{!r}} or {time_format:{!r}}",
                *(_format_like(cell, one) for one in (form, other)),
            )
    rewritten = text.to_numpy(object, copy=True)
    rewritten[slashed] = (days.dt.strftime("%Y-%m-%d ") + parts[3].fillna("")).str.strip().fillna("")
    return pd.Index(rewritten).astype(str)


def _format_like(cell: str, form: str) -> str:
    """A format of days, with the marks, the length of year and the clock that a cell has."""
    day, *clock = re.split(r"(,? +)", cell, maxsplit=1)
    mark = re.findall(r"\D", day)[0]
    form = form.replace("/", mark).replace("%Y", "%Y" if day[-4:].isdecimal() else "%y")
    fields = iter(["%I" if cell[-1] in "mM" else "%H", "%M", "%S", "%f"])
    return form + re.sub(
        r"\d+", lambda digits: next(fields, digits[0]), re.sub(r"(?i)[ap]m$", "%p", "".join(clock))
    )


def _period_order(periods: pd.Index) -> Ints:
    """By year, then by wording, then by the other numbers: `wave 2` comes before `wave 10`.

    Months, weekdays and single letters have their own order, and other wordings that of the table.
    """
    if infer_dtype(periods) != "string":
        return label_order(label_index(periods))
    wordings = [re.sub(r"\d+", "", name).casefold().strip(" -_/") for name in periods]
    known = list(dict.fromkeys(wordings))
    for names in (_MONTHS, _WEEKDAYS):
        if all(wording[:3] in names for wording in known):
            known = sorted(known, key=lambda wording: names.index(wording[:3]))
    if len({wording[:-1] for wording in known}) == 1:
        known.sort()
    rank = {wording: at for at, wording in enumerate(known)}

    def key(at: int) -> tuple[Any, ...]:
        numbers = re.findall(r"\d{1,18}", periods[at])
        return (
            [int(n) for n in numbers if re.fullmatch(r"(1[5-9]|20)\d\d", n)],
            rank[wordings[at]],
            list(map(int, numbers)),
        )

    return np.array(sorted(range(len(periods)), key=key))
