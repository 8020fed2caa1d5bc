"""An XML document as arrays, from one pass of expat."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from xml.parsers import expat

import numpy as np
import pyarrow as pa

from toolkit._util.arrays import Ints, ranges
from toolkit._util.wording import some
from toolkit.errors import InputError
from toolkit.io.escapes import to_entities
from toolkit.io.files import utf8
from toolkit.io.formats.node_declarations import numbering, parents
from toolkit.io.strings import TEXT, Strings, among, encode, first_bytes, matches, raw, rewrite, strings, take

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'

_OPEN, _CONTENT, _CLOSE = "\x01\x02\x03"  # marks among the tokens: XML cannot hold these characters
_BYTES_AT_ONCE = 1 << 16
_MARKUP = r"""[&<>"\t\n\r]"""
_FORBIDDEN = "[\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f\ufffe\uffff]"


@dataclass(frozen=True)
class Document:
    """The elements in order, from the root at 0.

    In `tokens`, an element is a mark, its name, its attributes' names and values, a mark, and its text.
    """

    tokens: Strings
    starts: Ints  # by element: the token of its first attribute
    contents: Ints  # the mark before its text
    text_ends: Ints  # the next mark
    codes: Ints  # its name, among `names`
    names: Strings
    parents: Ints

    def __len__(self) -> int:
        return len(self.starts)

    def named(self, name: str) -> Ints:
        """The elements of a name, which may have the root's namespace prefix."""
        prefix, colon, _ = self.names[0].as_py().rpartition(":")
        return np.flatnonzero(among(self.names, [name, prefix + colon + name])[self.codes])

    def inside(self, elements: Ints, holders: Ints, levels: int = 1) -> tuple[Ints, Ints]:
        """The elements that lie some levels below one of the holders, and that holder's position."""
        above = elements
        for _ in range(levels):
            above = np.where(above < 0, -1, self.parents[above])
        owners = numbering(holders, len(self))[above]
        return elements[owners >= 0], owners[owners >= 0]

    def within(self, holder: int, elements: Ints) -> Ints:
        """The elements that lie anywhere below one."""
        later = self.parents[holder + 1 :] < holder
        end = holder + 1 + int(later.argmax()) if later.any() else len(self)
        return elements[(elements > holder) & (elements < end)]

    def attributes(self, elements: Ints) -> Callable[[str], Strings]:
        """A function that gives an attribute of each element, or null."""
        starts = self.starts[elements]
        pairs, owners = ranges(np.zeros_like(starts), (self.contents[elements] - starts) // 2)
        keys = starts[owners] + 2 * pairs
        codes, names = encode(self.tokens.take(keys))

        def attribute(name: str) -> Strings:
            wanted = among(names, [name])[codes]
            values = np.full(len(elements), -1)
            values[owners[wanted]] = keys[wanted] + 1
            return take(self.tokens, values)

        return attribute

    def text(self, elements: Ints) -> Strings:
        """The text of some elements in rising order, each up to its first child."""
        data, offsets = raw(self.tokens)  # a text may be several tokens, which lie end to end
        bounds = np.column_stack([self.contents[elements] + 1, self.text_ends[elements]]).ravel()
        buffers = [None, pa.py_buffer(offsets[np.r_[bounds, -1]]), pa.py_buffer(data)]
        return pa.Array.from_buffers(TEXT, len(bounds), buffers)[::2]


def parse(data: bytes, encoding: str | None, root: str) -> Document:
    """The document, which must be well formed and have a root of this name."""
    tokens = _tokens(utf8(data, encoding), "utf-8") if encoding else _tokens(data, None)
    initials, offsets = first_bytes(tokens), raw(tokens)[1]
    marks = np.flatnonzero(initials <= ord(_CLOSE))
    marks = marks[offsets[marks] < offsets[marks + 1]]  # an empty token has no first byte
    opening, closing = (initials[marks] == ord(mark) for mark in (_OPEN, _CLOSE))
    at = np.flatnonzero(opening)
    depths = np.arange(len(at)) - closing.cumsum()[at]
    codes, names = encode(tokens.take(marks[at] + 1))
    document = Document(
        tokens, marks[at] + 2, marks[at + 1], marks[at + 2], codes, names, parents(True, depths)
    )
    if 0 not in document.named(root):
        raise InputError(f"the root element is not <{root}>")
    return document


def _tokens(data: bytes, encoding: str | None) -> Strings:
    """All that expat reports, moved to Arrow a part at a time so that few Python strings live at once."""
    tokens: list[str] = []

    def start(name: str, attributes: list[str]) -> None:
        tokens.append(_OPEN)
        tokens.append(name)
        tokens.extend(attributes)
        tokens.append(_CONTENT)

    def refuse(name: str, *_: object) -> None:
        raise InputError(f"the document defines {name!r} in a DTD, which is not read; remove its DOCTYPE")

    parser = expat.ParserCreate(encoding, intern=None)
    parser.ordered_attributes = parser.buffer_text = True
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: tokens.append(_CLOSE)
    parser.CharacterDataHandler = tokens.append
    parser.EntityDeclHandler = parser.AttlistDeclHandler = parser.SkippedEntityHandler = refuse
    data, parts = data.lstrip(), []
    try:
        for first in range(0, len(data) + 1, _BYTES_AT_ONCE):
            parser.Parse(data[first : first + _BYTES_AT_ONCE], first + _BYTES_AT_ONCE > len(data))
            parts.append(strings(tokens))
            tokens.clear()
    except InputError:
        raise
    except (expat.ExpatError, ValueError, LookupError):  # the last two: an encoding that expat lacks
        fault = f"line {parser.ErrorLineNumber} is not valid XML: {expat.ErrorString(parser.ErrorCode)}"
        raise InputError(fault, "mend it, or pass {encoding} if it is not what the file says") from None
    return pa.concat_arrays(parts)


def escaped(cells: Strings) -> Strings:
    """Cells fit to be an attribute or an element's text."""
    if (forbidden := matches(cells, _FORBIDDEN)).any():
        raise InputError(
            f"XML cannot hold the control character in {some(cells.filter(forbidden).to_pylist())}; "
            "remove it, or write GML or Parquet"
        )
    return rewrite(cells, _MARKUP, lambda text: to_entities(text, re.compile(_MARKUP)))
