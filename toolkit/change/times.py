"""Reading a column of times: numbers, dates, or named periods."""

import re
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.types import infer_dtype

from toolkit._util.arrays import Flags, Ints, inverse
from toolkit._util.wording import some
from toolkit.core.labels import label_index, label_order
from toolkit.errors import InputError, InputTypeError
from toolkit.io.values import MISSING, Where

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
_SEASONS = ["spr", "sum", "aut", "fal"]  # winter may start a year or end it
_MONTH = f"(?:{'|'.join(_MONTHS)})[a-z]*"
_YEAR_FIRST = r"(?:\d{4}[/.-]\d\d?[/.-]\d|\d{8}T\d)"
_SLASHED = r"\d\d?[/.-]\d\d?[/.-](?:\d{4}|\d\d)(?:[, ]|$)"
_SPELLED = rf"\b\d\d?(?:st|nd|rd|th)?[ ./-]+{_MONTH}[ ,./-]+\d\d|\b{_MONTH}\.? +\d\d?(?:\D.*)?\b\d{{4}}\b"
_PERIOD = rf"(?:\d{{4}}[/-]\d\d?|\d\d?/\d{{4}}|\d{{4}}-?Q\d|{_MONTH} \d{{4}})"
_SECONDS, _OFFSET = r":\d\d(?:\.\d+)? ?", r"Z|UTC|GMT|[+-]\d\d:?\d*"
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
    if isinstance(distinct.dtype, pd.ArrowDtype):
        distinct = pd.Index(pa.array(distinct).to_pandas())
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
    named = times.isna() & ~distinct.astype(str).str.match(f"(?:{_YEAR_FIRST}|{_SLASHED})")
    if not measured and time_format is None and min(named.mean(), named[codes].mean()) > 0.5:
        return _in_order(codes, distinct, _period_order(distinct, codes))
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
        text = (_numbers(distinct) if distinct.dtype.kind == "f" else distinct).astype(str)
        try:
            return _dates(text, time_format)
        except (ValueError, TypeError, re.error) as error:
            raise InputError(
                f"{time_format!r} is no format of dates ({error})", "write it like {time_format:'%d/%m/%Y'}"
            ) from None
    if not _numbers(distinct[:1]).hasnans and not (numbers := _numbers(distinct)).hasnans:
        return numbers
    dates = _written_dates(distinct.astype(str).str.strip(), measured)
    if not dates.hasnans:
        return dates
    return min(_numbers(distinct), dates, key=lambda times: np.count_nonzero(times.isna()))


def _numbers(distinct: pd.Index) -> pd.Index:
    """Whole numbers if all are, as in a column that once had a gap."""
    numbers = pd.Index(pd.to_numeric(distinct.to_numpy(), errors="coerce"))
    numbers = numbers.where(np.isfinite(numbers))
    whole = numbers.dtype.kind == "f" and bool(np.all((numbers % 1 == 0) & (np.abs(numbers) < 2**53)))
    return numbers.astype(np.int64) if whole else numbers


def _written_dates(text: pd.Index, measured: bool) -> pd.Index:
    """Dates in any usual spelling. A month such as `2021-03` stays a period's name, unless `measured`."""
    dated = text.str.match(_YEAR_FIRST)
    if not dated.all():
        text = _year_first(text)
        dated = text.str.match(_YEAR_FIRST) | text.str.contains(_SPELLED, case=False)
        if measured:
            dated |= text.str.fullmatch(_PERIOD, case=False)
        text = text.where(dated)
    for form in ("ISO8601", "%Y-%m-%d %I:%M %p", "%Y-%m-%d %I:%M:%S %p"):
        if not (dates := _dates(text, form))[dated].hasnans:
            return dates
    return _dates(text, "mixed")  # which is lenient, and much slower


def _dates(text: pd.Index, form: str) -> pd.Index:
    """In the time zone that they state, or in UTC if they state several."""
    zoned = text.str.contains(f"{_SECONDS}(?:{_OFFSET})", na=False)
    zones = text[zoned].str.replace(f"^.*{_SECONDS}({_OFFSET}).*$", r"\1", regex=True)
    several = zones.nunique() + (text[~zoned].notna().any()) > 1
    return pd.to_datetime(text, format=form, errors="coerce", utc=bool(several), cache=False)


def _year_first(text: pd.Index) -> pd.Index:
    """Rewrite dates such as 25/03/2021, in the one order of day and month that fits the most of them."""
    slashed = text.str.match(_SLASHED)
    if not slashed.any():
        return text
    cells = text[slashed]
    codes, spellings = cells.str.replace("[, ].*", "", regex=True).factorize()
    parts = pd.DataFrame([re.findall(r"\d+", day) for day in spellings]).astype(int)
    readings = {}
    for form, order in _ORDERS.items():
        if not (form.startswith("%y") and parts[2].max() > 99):
            year, month, day = (parts[at] for at in order)
            year = year + np.select([year < 69, year < 100], [2000, 1900])  # as strptime has it
            fields = pd.DataFrame({"year": year, "month": month, "day": day})
            readings[form] = pd.to_datetime(fields, errors="coerce").dt.strftime("%Y-%m-%d").fillna("no date")
    fewest = min(days.eq("no date").sum() for days in readings.values())
    (form, days), *rivals = (
        reading for reading in readings.items() if reading[1].eq("no date").sum() == fewest
    )
    for other, other_days in rivals:
        if (differ := days.ne(other_days).to_numpy()).any():
            cell = cells[int(differ[codes].argmax())]
            raise InputError(
                f"the date {cell!r} can be read in two ways",
                "pass {time_format:{!r}} or {time_format:{!r}}",
                *(_format_like(cell, one) for one in (form, other)),
            )
    rewritten = pd.Series(text)
    rewritten[slashed] = pd.Index(days).take(codes) + cells.str.replace("^[^, ]*,?", "", regex=True)
    index: pd.Index = pd.Index(rewritten)
    return index


def _format_like(cell: str, form: str) -> str:
    """A format of days, with the marks, the length of year and the clock that a cell has."""
    day, *clock = re.split(r"(,? +)", cell, maxsplit=1)
    mark = re.findall(r"\D", day)[0]
    form = form.replace("/", mark).replace("%Y", "%Y" if day[-4:].isdecimal() else "%y")
    fields = iter(["%I" if cell[-1] in "mM" else "%H", "%M", "%S", "%f"])
    return form + re.sub(
        r"\d+", lambda digits: next(fields, digits[0]), re.sub(r"(?i)[ap]m$", "%p", "".join(clock))
    )


def _period_order(periods: pd.Index, codes: Ints) -> Ints:
    """By year, then by wording, then by the other numbers: `wave 2` comes before `wave 10`.

    Months, weekdays, seasons and single letters have their own order. Other wordings have that of the table,
    whose rows are in the periods `codes`.
    """
    if infer_dtype(periods) != "string":
        return label_order(label_index(periods))
    names = [re.sub(r"(\d+)([:.\d]*) ?([ap])m$", _on_24_hours, name.casefold()) for name in periods]
    wordings = [re.sub(r"\d+", "", name).strip(" -_/") for name in names]
    as_listed = list(dict.fromkeys(wordings))
    natural = _natural_order(as_listed)
    rank = {wording: at for at, wording in enumerate(natural or as_listed)}

    def key(name: str, wording: str) -> tuple[Any, ...]:
        years = re.findall(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)", name)
        years += re.findall(rf"^(?:{_MONTH}-|q\d[ '-]+)(\d\d)$", name)  # as in Nov-20 and Q4 20
        return years, rank[wording], [int(x) for x in re.findall(r"(?:(?<!\S)-)?\d{1,18}", name)]

    keys = list(map(key, names, wordings))
    order = np.array(sorted(range(len(keys)), key=keys.__getitem__))
    if not natural and (np.diff(inverse(order)[codes]) < 0).any():
        raise InputError(
            f"neither their names nor the rows tell the order of the periods {some(periods)}",
            "number them, sort the rows by time, or make the column an ordered categorical",
        )
    return order


def _on_24_hours(clock: re.Match[str]) -> str:
    return f"{int(clock[1]) % 12 + (12 if clock[3] == 'p' else 0)}{clock[2]}"


def _natural_order(wordings: list[str]) -> list[str] | None:
    for names in (_MONTHS, _WEEKDAYS, _SEASONS):
        if all(wording[:3] in names for wording in wordings):
            return sorted(wordings, key=lambda wording: names.index(wording[:3]))
    return sorted(wordings) if len({wording[:-1] for wording in wordings}) == 1 else None
