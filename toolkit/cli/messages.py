"""Errors, notes and progress, on stderr."""

import logging
import re
import sys
from collections.abc import Container, Iterator
from contextlib import contextmanager

from toolkit._util.progress import log
from toolkit.errors import InputError, Note

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_OPTION = re.compile(r"\{([a-z_]+)")  # in a note's advice
_CLEAR_LINE = "\r\x1b[K"
_RENAMED = {"format": "input_format"}
_OPPOSITES = {
    "weight": "--unweighted",
    "directed": "--undirected",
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
    flag = "--" + _RENAMED.get(name, name).replace("_", "-")
    if value == "False":
        return _OPPOSITES.get(name, f"--no-{flag[2:]}")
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
    """Tells each note once, and its advice only if the command has the flags for it."""

    def __init__(self, flags: Container[str]) -> None:
        super().__init__()
        self.flags = flags
        self.told: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        note = record.msg if isinstance(record.msg, Note) else Note(record.getMessage())
        can_follow = all(_RENAMED.get(name, name) in self.flags for name in _OPTION.findall(note.advice))
        if note not in self.told:
            tell(note if can_follow else note.fact)
        self.told.add(note)


@contextmanager
def notes_on_stderr(flags: Container[str]) -> Iterator[None]:
    """Show the library's notes without mixing them into a stage's line."""
    log.addHandler(handler := _Teller(flags))
    try:
        yield
    finally:
        log.removeHandler(handler)


@contextmanager
def about_a_partition_file() -> Iterator[None]:
    """Make advice name the flags of a partition's file, since `--header` and the like are the graph's."""

    def renamed(note: Note) -> Note:
        advice = re.sub(r"\{(header|separator|sheet)\b", r"{partition_\1", note.advice)
        return Note(note.fact, advice, *note.values)

    def reword(record: logging.LogRecord) -> bool:
        record.msg = renamed(record.msg) if isinstance(record.msg, Note) else record.msg
        return True

    log.addFilter(reword)
    try:
        yield
    except InputError as error:
        raise InputError(renamed(error.note)) from None
    finally:
        log.removeFilter(reword)
