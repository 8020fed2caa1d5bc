"""Lists and counts in messages."""

from collections.abc import Collection, Iterable
from itertools import islice


def some(items: Iterable[object], count: int | None = None, most: int = 5) -> str:
    """Name the first few items for a message: `'a', 'b' and 7 more`."""
    shown = [repr(item) for item in islice(items, most)]
    total = len(items) if count is None and isinstance(items, Collection) else count or len(shown)
    return ", ".join(shown) + (f" and {total - len(shown):,} more" if total > len(shown) else "")


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """`1 link`, `2,000 links`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
