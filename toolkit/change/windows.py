"""Windows of time: where each starts and ends."""

import datetime
import math
import re
from collections.abc import Callable
from decimal import Decimal, InvalidOperation
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from toolkit.errors import InputError, InputTypeError

Length: TypeAlias = float | str | datetime.timedelta
"""A number for times that are numbers. For dates, a timedelta or text such as "6h", "week" or "3 months"."""

MOST_SNAPSHOTS = 100_000

_MONTHS = {1: "M|MS|ME|mo|[Mm]onths?", 3: "[Qq]|QS|QE|[Qq]uarters?", 12: "[Yy]|YS|YE|[Yy]ears?"}
_WEEKS = r"[Ww]|[Ww]eeks?"
_COUNTED = r"(\d{0,6}) *(?:%s)"
_EPOCH, _MONDAY = pd.Timestamp("1970-01-01"), pd.Timestamp("1970-01-05")
_UNIX_UNITS: dict[Any, float] = {"s": 1e8, "ms": 1e11, "us": 1e14, "ns": 1e17}
"""Each one's count in 1973. Forty times that is in 2096."""


def windows(
    times: pd.Index, every: Length | None, window: Length | None, origin: Any
) -> tuple[pd.Index, pd.Index, pd.Index]:
    """Rising times on the scale of the lengths, and the starts and ends of the windows over them."""
    step = None if every is None else _length("every", every)
    width = step if window is None else _length("window", window)
    if isinstance(step or width, Decimal) != isinstance(width, Decimal):
        raise InputError(
            "one length is a number and one a duration", "give {every} and {window} in the same way"
        )
    if isinstance(width, Decimal):
        return times, *_over_numbers(times, step, width, origin)
    if times.dtype.kind == "m":  # time since some start
        start = None if origin is None else _EPOCH + _duration("origin", origin)
        _, starts, ends = windows(_EPOCH + times, every, window, start)
        return times, pd.DatetimeIndex(starts) - _EPOCH, pd.DatetimeIndex(ends) - _EPOCH
    dates = _as_dates(times)
    if origin is None and isinstance(every, str) and re.fullmatch(_COUNTED % _WEEKS, every.strip()):
        origin = _MONDAY
    try:
        return dates, *_over_dates(dates, step, width, origin)
    except InputError:
        raise
    except (OverflowError, ValueError):
        raise InputError(
            "the windows reach beyond the calendar", "pass a shorter {every} or {window}"
        ) from None


def check_count(count: int) -> None:
    if count > MOST_SNAPSHOTS:
        raise InputError(
            f"that would make {count:,} snapshots, and the limit is {MOST_SNAPSHOTS:,}",
            "pass a longer {every}, and look for a stray time",
        )


def _length(option: str, value: Any) -> Any:
    """A `Decimal`, so that multiples of 0.1 are exact; a `Timedelta`; or an int, which counts months."""
    if isinstance(value, bool) or not isinstance(value, Real | str | datetime.timedelta | np.timedelta64):
        raise InputTypeError(
            f"{option} must be a number, or a duration such as '1D' or 'month', not {value!r}"
        )
    length: Any = _number(value)
    for months, names in _MONTHS.items():
        if counted := re.fullmatch(_COUNTED % names, str(value).strip()):
            length = int(counted[1] or 1) * months
    if length is None:
        length = _duration(option, value)
    if not length > length * 0:
        raise InputError(f"{option} must be above 0, not {value!r}")
    return length


def _number(value: Any) -> Decimal | None:
    try:
        number = Decimal(str(value))
    except InvalidOperation:
        return None
    return number if math.isfinite(number) else None


def _duration(option: str, value: Any) -> pd.Timedelta:
    try:
        if isinstance(value, datetime.timedelta | np.timedelta64):
            return pd.Timedelta(value)
        value = str(value)
        if weeks := re.fullmatch(_COUNTED % _WEEKS, value.strip()):
            return pd.Timedelta(weeks=int(weeks[1] or 1))
        return pd.Timedelta(
            re.sub(r"^(?=[^\d.P+-])", "1", re.sub("d$", "D", value.strip().replace("H", "h")))
        )
    except (ValueError, OverflowError):
        raise InputError(
            f"{option} is {value!r}, which is no length of time; write it like '6h', 'week' or '3 months'"
        ) from None


def _over_numbers(
    times: pd.Index, step: Decimal | None, width: Decimal, origin: Any
) -> tuple[pd.Index, pd.Index]:
    if times.dtype.kind in "mM":
        raise InputError(
            "the times are dates, so a length needs a unit", "write it like {every:'7D'} or {every:'month'}"
        )
    if step is None:
        starts = [Decimal(str(time)) for time in times.tolist()]
    else:
        zero = _number(0 if origin is None else origin)
        if zero is None:
            raise InputError(f"origin must be a number, as the times are, not {origin!r}")
        first, last = (math.floor((Decimal(str(time)) - zero) / step) for time in (times[0], times[-1]))
        check_count(last - first + 1)
        starts = [zero + turn * step for turn in range(first, last + 1)]
    return _plain(starts), _plain([start + width for start in starts])


def _plain(numbers: list[Decimal]) -> pd.Index:
    kind: Callable[[Decimal], Any] = int if all(number == int(number) for number in numbers) else float
    index: pd.Index = pd.Index(list(map(kind, numbers)))
    return index


def _as_dates(times: pd.Index) -> pd.DatetimeIndex:
    """Numbers are dates only if they are Unix times, or written as 20210325 with or without a clock."""
    if isinstance(times, pd.DatetimeIndex):
        return times
    digits = len(str(times[-1]))
    if digits in (8, 12, 14) and times.dtype.kind in "iu" and times[0] >= 10 ** (digits - 1):
        written = pd.to_datetime(times.astype(str), format="%Y%m%d%H%M%S"[: digits - 2], errors="coerce")
        if not written.hasnans:
            return written
    for unit, earliest in _UNIX_UNITS.items():
        if earliest <= times[0] <= times[-1] < 40 * earliest:
            return pd.DatetimeIndex(pd.to_datetime(times.to_numpy(), unit=unit))
    raise InputError(
        f"the times are numbers from {times[0]} to {times[-1]}, whose unit is not known",
        "give the length in that unit, such as {every:86400} for a day of seconds, "
        "or say how they are written, as in {time_format:'%Y'}",
    )


def _over_dates(times: pd.DatetimeIndex, step: Any, width: Any, origin: Any) -> tuple[pd.Index, pd.Index]:
    """Windows follow the local clock, so a day runs from midnight to midnight even when that changes."""
    clock = times.tz_localize(None)
    if step is None:
        return times, times + _offset(width)
    zero, first, last = _origin(origin, times.tz), clock.min(), clock.max()
    if isinstance(step, int):
        low, high = (
            ((time.year - zero.year) * 12 + time.month - zero.month) // step for time in (first, last)
        )
    else:
        low, high = ((time - zero) // step for time in (first, last))
    check_count(high - low + 1)
    starts = pd.DatetimeIndex([zero + _offset(turn * step) for turn in range(low - 1, high + 2)])
    following = starts[1:] if type(width) is type(step) and width == step else starts[:-1] + _offset(width)
    keep = (starts[1:] > first) & (starts[:-1] <= last)
    starts, ends = (
        edges[keep].tz_localize(times.tz, np.ones(keep.sum(), bool), "shift_forward")
        for edges in (starts[:-1], following)
    )
    skipped = starts.duplicated("last")  # when the clock goes forward
    return starts[~skipped], ends[~skipped]


def _offset(length: Any) -> Any:
    return pd.DateOffset(months=length) if isinstance(length, int) else length


def _origin(origin: Any, zone: Any) -> pd.Timestamp:
    if origin is None:
        return _EPOCH
    written = isinstance(origin, str) and re.match(r"\d{4}", origin)
    zero: Any = (
        pd.to_datetime(origin, errors="coerce")
        if written or isinstance(origin, datetime.date | np.datetime64)
        else pd.NaT
    )
    if zero is pd.NaT:
        raise InputError(f"origin must be a date such as '2021-03-25 06:00', not {origin!r}")
    clock: pd.Timestamp = zero if zero.tz is None else zero.tz_convert(zone).tz_localize(None)
    return clock
