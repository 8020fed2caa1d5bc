"""The short text and HTML forms of a result."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import pandas as pd

from toolkit._util.cards import card

_MOST_ROWS = 30


class Summary(NamedTuple):
    """What a result shows of itself."""

    title: str
    facts: Mapping[str, object]
    table: pd.DataFrame | None = None
    notes: Iterable[str] = ()


class Summarized(ABC):
    """A result that prints its summary."""

    @abstractmethod
    def _summary(self) -> Summary: ...

    def __repr__(self) -> str:
        title, facts, table, notes = self._summary()
        lines = [f"{name}: {fact}" for name, fact in facts.items()]
        if table is not None:
            lines += table.to_string(float_format=_short, max_rows=_MOST_ROWS).splitlines()
        return "\n  ".join([title, *lines, *notes])

    def _repr_html_(self) -> str:
        title, facts, table, notes = self._summary()
        if table is None:
            return card(title, facts, notes)
        rows = table.to_html(float_format=_short, max_rows=_MOST_ROWS, border=0)  # pandas escapes the text
        above, below = card(title, facts), card("", {}, notes)
        return f'<div class="tex2jax_ignore mathjax_ignore">{above}{rows}{below}</div>'


def _short(value: float) -> str:
    return f"{value:,.3f}".rstrip("0").rstrip(".")
