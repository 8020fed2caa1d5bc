"""The short summaries that notebooks and terminals show."""

from collections.abc import Iterable, Mapping
from html import escape


def card(title: str, facts: Mapping[str, object], notes: Iterable[str] = ()) -> str:
    """A title, a table of facts and a list of notes. Every piece is escaped."""
    rows = "".join(
        f'<tr><th style="text-align:left">{escape(name)}</th>'
        f'<td style="text-align:left">{escape(str(value))}</td></tr>'
        for name, value in facts.items()
    )
    remarks = "".join(f"<div><small>{escape(note)}</small></div>" for note in notes)
    # The classes keep MathJax from typesetting a name such as $x$.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><strong>{escape(title)}</strong>'
        f"<table>{rows}</table>{remarks}</div>"
    )
