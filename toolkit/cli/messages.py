"""Errors, notes and progress, on stderr."""

import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from toolkit._util.progress import log
from toolkit.errors import Note

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_CLEAR_LINE = "\r\x1b[K"
_FLAGS = {
    ("format", None): "--input-format",
    ("weight", "False"): "--unweighted",
    ("directed", "False"): "--undirected",
}


def printable(text: str) -> str:
    """A name must not drive the terminal."""
    return _CONTROL.sub(lambda match: repr(match[0])[1:-1], text)


def as_flag(name: str, value: str) -> str:
    """The command line's spelling of an option.

    Examples:
        >>> Note("line 3 lacks a source", "pass {header:False}, or {source:0}").worded(as_flag)
        'line 3 lacks a source; pass --no-header, or --source 0'
    """
    flag = _FLAGS.get((name, None)) or "--" + name.replace("_", "-")
    if value == "False":
        return _FLAGS.get((name, value), f"--no-{flag[2:]}")
    return flag if value in ("", "True") else f"{flag} {value}"


def with_flags(message: str) -> str:
    """A message whose advice, if it has any, names flags in place of keywords."""
    return Note(message).worded(as_flag)


def tell(message: str) -> None:
    """Print a line on stderr."""
    print((_CLEAR_LINE if sys.stderr.isatty() else "") + printable(with_flags(message)), file=sys.stderr)


@contextmanager
def stage(doing: str) -> Iterator[None]:
    """On a terminal, say what is going on for as long as it lasts."""
    if not sys.stderr.isatty():
        yield
        return
    print(f"{_CLEAR_LINE}{printable(doing)[:70]}...", end="", file=sys.stderr, flush=True)
    try:
        yield
    finally:
        print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)


class _Teller(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(record.msg if isinstance(record.msg, Note) else record.getMessage())


@contextmanager
def notes_on_stderr() -> Iterator[None]:
    """Show the library's notes without mixing them into a stage's line."""
    log.addHandler(handler := _Teller())
    try:
        yield
    finally:
        log.removeHandler(handler)
