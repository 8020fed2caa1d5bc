"""What the toolkit tells its user: notes, and the errors that carry one."""

from collections.abc import Callable, Mapping, Sequence
from string import Formatter
from typing import Any, Self, TypeAlias

Spelling: TypeAlias = Callable[[str, str], str]
"""Writes an option, from its name and its value as Python has it. The value may be empty."""


def as_keyword(name: str, value: str) -> str:
    """Python's spelling of an option."""
    return f"{name}={value}" if value else name


class Note(str):
    """A message that keeps its fact apart from its advice, so that each interface can word the advice.

    The advice is a template, in which `{header}` is an option, `{header:False}` one with its value, and
    `{}` the next of `values`. Users' text goes in the fact or the values, and is never reworded.

    Examples:
        >>> note = Note("Read the first sheet.", "pass {sheet:{!r}} for the other", "Ties")
        >>> note, note.fact
        ("Read the first sheet; pass sheet='Ties' for the other.", 'Read the first sheet.')
        >>> note.worded(lambda name, value: f"--{name} {value}")
        "Read the first sheet; pass --sheet 'Ties' for the other."
    """

    fact: str
    advice: str
    values: tuple[object, ...]

    def __new__(cls, fact: str, advice: str = "", *values: object) -> Self:
        if isinstance(fact, Note) and not advice:
            return cls(fact.fact, fact.advice, *fact.values)
        note = super().__new__(cls, _Wording(as_keyword).message(fact, advice, values))
        note.fact, note.advice, note.values = fact, advice, values
        return note

    def worded(self, spell: Spelling) -> str:
        """The whole message, with another spelling of the options."""
        return _Wording(spell).message(self.fact, self.advice, self.values)

    def prefixed(self, context: str) -> "Note":
        """The same note, with some words such as a file's name before its fact."""
        return Note(context + self.fact, self.advice, *self.values)


class _Option(str):
    """An option's name in a template."""


class _Wording(Formatter):
    def __init__(self, spell: Spelling) -> None:
        self.spell = spell

    def message(self, fact: str, advice: str, values: Sequence[object]) -> str:
        if not advice:
            return fact
        stop = "." if fact.endswith(".") else ""
        return f"{fact.removesuffix('.')}; {self.format(advice, *values)}{stop}"

    def get_value(self, key: int | str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        return args[key] if isinstance(key, int) else _Option(key)

    def format_field(self, value: Any, format_spec: str) -> str:
        return self.spell(value, format_spec) if isinstance(value, _Option) else format(value, format_spec)


class ToolkitError(Exception):
    """The base of every error that bad input causes. Its `note` has the `fact` apart from the advice."""

    def __init__(self, fact: str, advice: str = "", *values: object) -> None:
        self.note = Note(fact, advice, *values)
        super().__init__(self.note)


class InputError(ToolkitError, ValueError):
    """A graph, partition, file or option has a value that cannot be used."""


class InputTypeError(ToolkitError, TypeError):
    """An argument is not the kind of thing that the call takes."""


class UnknownNodeError(InputError, KeyError):
    """A label was looked up that names no node."""


class FileError(ToolkitError, OSError):
    """A file cannot be opened, fetched or written."""


class MissingFileError(FileError, FileNotFoundError):
    """A file does not exist."""


class MissingDependencyError(ToolkitError, ImportError):
    """An optional library is not installed."""
