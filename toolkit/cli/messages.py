"""Errors, notes and progress, on stderr."""

import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from toolkit._util.progress import log

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_CLEAR_LINE = "\r\x1b[K"
_KEYWORD = (
    "(source|target|header|separator|decimal|encoding|sheet|format|node|community|directed|weight|sample)"
)
_ADVICE = re.compile(rf"""(\b[Pp]ass |\bor |\band |\(){_KEYWORD}(?:=(\w+|'[^']*'|"[^"]*")|\b(?!=))""")


def printable(text: str) -> str:
    """A name must not drive the terminal."""
    return _CONTROL.sub(lambda match: repr(match[0])[1:-1], text)


def with_flags(message: str) -> str:
    """Reword a message's advice for the command line.

    Examples:
        >>> with_flags("line 3 lacks a source or target; pass header=False, or source=0 and target=1")
        'line 3 lacks a source or target; pass --no-header, or --source 0 and --target 1'
    """

    def flag(match: re.Match[str]) -> str:
        lead, name, value = match.groups()
        name = "input-format" if name == "format" else name
        forms = {None: f"--{name}", "True": f"--{name}", "False": f"--no-{name}"}
        return lead + forms.get(value, f"--{name} {value}")

    return re.sub(r"\b[Pp]ass .*", lambda advice: _ADVICE.sub(flag, advice[0]), message)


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
        tell(record.getMessage())


@contextmanager
def notes_on_stderr() -> Iterator[None]:
    """Show the library's notes without mixing them into a stage's line."""
    log.addHandler(handler := _Teller())
    try:
        yield
    finally:
        log.removeHandler(handler)
