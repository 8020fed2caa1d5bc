"""Saying which of several inputs an error is about."""

from collections.abc import Iterator
from contextlib import contextmanager

from toolkit.errors import ToolkitError


@contextmanager
def about(place: str) -> Iterator[None]:
    """Put some words before the message of any error of ours."""
    try:
        yield
    except ToolkitError as error:
        raise type(error)(error.note.prefixed(f"{place}, ")) from None
