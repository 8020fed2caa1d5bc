"""What the caller says about a file, and what a reader hands back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from toolkit._util.checks import check_choice
from toolkit._util.wording import counted, some
from toolkit.core.columns import pick
from toolkit.core.source import Source
from toolkit.errors import InputError, InputTypeError, Note

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


@dataclass(frozen=True)
class Options:
    """The keywords of `read`, checked. None leaves a choice to the reader."""

    directed: bool | None = None
    source: str | int | None = None
    target: str | int | None = None
    header: bool | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | int | None = None
    two_mode: bool | None = None
    missing: str | None = None
    time: str | int | None = None
    verbatim: bool = False  # `write` made the file, so `7.0` and `NA` are names

    def __post_init__(self) -> None:
        if not isinstance(self.header, bool | None):  # pandas' header=0 means the opposite of False
            raise InputTypeError(f"header must be True or False, not {self.header!r}")
        if self.decimal is not None:
            check_choice("decimal", self.decimal, (".", ","))
        if self.missing is not None:
            check_choice("missing", self.missing, ("skip", "name"))
        if not isinstance(self.encoding, str | None):
            raise InputTypeError(f"encoding must be a name such as 'cp1252', not {self.encoding!r}")
        if self.separator is not None:
            mark = _SEPARATOR_NAMES.get(str(self.separator), self.separator)
            if not isinstance(mark, str) or len(mark.encode()) != 1 or mark in '"\r\n':
                raise InputError(f"separator must be one character, 'tab' or 'space', not {self.separator!r}")
            object.__setattr__(self, "separator", mark)


@dataclass(frozen=True)
class Parsed(Source):
    """A file's graph. `times` are its rows' times, by line, if `Options.time` names a column."""

    labels: pd.Index
    times: pd.Series | None = None

    def noting(self, *notes: str) -> "Parsed":
        return replace(self, notes=(*self.notes, *notes))


def pick_part(sheet: str | int | None, names: Sequence[str], noun: str) -> tuple[int, tuple[str, ...]]:
    """Which of a file's sheets or networks to read, with a note if the first is taken among several."""
    if sheet is not None:
        return pick("sheet", sheet, names, noun), ()
    note = Note(f"Read the first of {counted(len(names), noun)} ({some(names)}).", "pass {sheet} for another")
    return 0, (note,) if len(names) > 1 else ()
