"""XML as arrays. Expat checks the document, after which cutting it at `<` and `"` is safe and far quicker."""

import contextlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from xml.parsers import expat

import numpy as np
import pyarrow.compute as pc

from toolkit._util.arrays import Ints
from toolkit._util.wording import some
from toolkit.errors import InputError
from toolkit.io.escapes import from_entities, to_entities
from toolkit.io.files import utf8
from toolkit.io.formats.hints import Hints
from toolkit.io.formats.node_declarations import numbering, parents
from toolkit.io.strings import Strings, first_bytes, flags, matches, raw, rewrite, split, strings, take

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'

_NOT_ELEMENTS = re.compile(
    rb"""<(?:!\[CDATA\[(.*?)]]>|!--.*?-->|\?.*?\?>|!DOCTYPE(?:[^\[>"']|"[^"]*"|'[^']*')*(?:\[.*?]\s*)?>)""",
    re.DOTALL,
)
_PLAIN_TAG = r"""^[^\s"'>]+(?:\s+[^\s="'>]+="[^">\t\n]*")*\s*/?>"""
_ATTRIBUTE = re.compile(r"""([^\s=]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_TAG = re.compile(r"""([^\s/>]+)((?:[^"'>]|"[^"]*"|'[^']*')*?)(/?>.*)""", re.DOTALL)
_ENDINGS = re.compile('[">]')
_MARKUP = r"""[&<>"\t\n\r]"""
_FORBIDDEN = "[\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f\ufffe\uffff]"
_AFTER_NAME = np.isin(np.arange(256), list(b" \t\n/>"))


@dataclass(frozen=True)
class Document:
    """The elements in order, each as its text from after its `<` to the next. Element 0 is the root."""

    tags: Strings
    parents: Ints
    hints: Hints

    def __len__(self) -> int:
        return len(self.tags)

    def named(self, name: str) -> Ints:
        """The elements of a name."""
        at = np.flatnonzero(flags(pc.starts_with(self.tags, name)))
        data, bounds = raw(self.tags)
        return at[_AFTER_NAME[data[bounds[at] + len(name)]]]

    def inside(self, elements: Ints, holders: Ints, steps: int = 1) -> tuple[Ints, Ints]:
        """The elements that lie some steps below one of the holders, and that holder's position."""
        above = elements
        for _ in range(steps):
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
        parts = pc.split_pattern(self.tags.take(elements), '"')  # every other part is a value
        offsets, pieces = parts.offsets.to_numpy(), parts.values
        data, bounds = raw(pieces)

        def attribute(name: str) -> Strings:
            at = np.flatnonzero(flags(pc.ends_with(pieces, f"{name}=")))
            owners = (
                np.repeat(np.arange(len(elements), dtype=np.int32), np.diff(offsets))[at] if len(at) else at
            )
            whole_name = _AFTER_NAME[data[bounds[at + 1] - len(name) - 2]]
            keep = whole_name & ((at - offsets[owners]) & 1 == 0) & (at + 1 < offsets[owners + 1])
            found = np.full(len(elements), -1)
            found[owners[keep][::-1]] = at[keep][::-1] + 1
            return _unescaped(take(pieces, found))

        return attribute

    def text(self, elements: Ints) -> Strings:
        """The text of each element, up to its first child."""
        halves = pc.split_pattern(self.tags.take(elements), ">", max_splits=1).values
        data, bounds = raw(halves)
        empty = data[bounds[1::2] - 1] == ord("/")  # what follows <a/> is not its text
        return _unescaped(take(halves, np.where(empty, -1, np.arange(1, len(halves), 2))).fill_null(""))


def parse(data: bytes, encoding: str | None, root: str) -> Document:
    """The document, which must be well formed and have a root of this name."""
    text = utf8(data, encoding or _declared_encoding(data)).lstrip()
    _check(text)
    pieces = split(_only_elements(text), "<")[1:]
    closing = first_bytes(pieces) == ord("/")
    starts = np.flatnonzero(~closing)
    tags = pieces.take(starts)
    if (odd := ~matches(tags, _PLAIN_TAG)).any():
        tags = pc.replace_with_mask(tags, odd, strings(map(_plain_tag, tags.filter(odd).to_pylist())))
    content, bounds = raw(tags)
    opens = content[bounds[:-1] + pc.find_substring(tags, ">").to_numpy() - 1] != ord("/")
    depths = opens.cumsum() - opens - (starts - np.arange(len(starts)))
    document = Document(tags, parents(opens, depths), Hints.of(text))
    if document.named(root)[:1].tolist() != [0]:
        raise InputError(f"the root element is not <{root}>")
    return document


def escaped(cells: Strings) -> Strings:
    """Cells fit to be an attribute or an element's text."""
    if (forbidden := matches(cells, _FORBIDDEN)).any():
        raise InputError(
            f"XML cannot hold the control character in {some(cells.filter(forbidden).to_pylist())}; "
            "remove it, or write GML or Parquet"
        )
    return rewrite(cells, _MARKUP, lambda text: to_entities(text, re.compile(_MARKUP)))


def _unescaped(cells: Strings) -> Strings:
    data, bounds = raw(cells)
    return rewrite(cells, "&", from_entities) if (data[bounds[0] : bounds[-1]] == ord("&")).any() else cells


def _declared_encoding(data: bytes) -> str | None:
    declared: list[str | None] = [None]
    parser = expat.ParserCreate()
    parser.XmlDeclHandler = lambda version, encoding, standalone: declared.append(encoding)
    with contextlib.suppress(expat.ExpatError, ValueError, LookupError):
        parser.Parse(data[:160])
    return None if (declared[-1] or "").lower() == "utf-8" else declared[-1]


def _check(text: bytes) -> None:
    def refuse(name: str, *_: object) -> None:
        raise InputError(f"the document defines {name!r} in a DTD, which is not read; remove its DOCTYPE")

    parser = expat.ParserCreate("utf-8")
    parser.EntityDeclHandler = parser.AttlistDeclHandler = parser.SkippedEntityHandler = refuse
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise InputError(f"line {error.lineno} is not valid XML: {expat.ErrorString(error.code)}") from None


def _only_elements(text: bytes) -> bytes:
    """Without comments and declarations, with CDATA as text, and without the root's namespace prefix."""
    parts, start, last = [], 0, max(text.rfind(b"!"), text.rfind(b"?"))
    while start < last and (found := _NOT_ELEMENTS.search(text, start)):  # most files have none after the top
        parts += [
            text[start : found.start()],
            (found[1] or b"").replace(b"&", b"&amp;").replace(b"<", b"&lt;"),
        ]
        start = found.end()
    text = b"".join([*parts, memoryview(text)[start:]])
    if prefixed := re.match(rb"\s*<([\w.-]+:)", text):
        return text.replace(b"<" + prefixed[1], b"<")
    return text


def _plain_tag(tag: str) -> str:
    """A start tag with each attribute as `name="value"`, and no `>` but its last."""
    name, attributes, rest = _TAG.match(tag).groups()  # type: ignore[union-attr]
    values = {
        key: re.sub("[\t\n]", " ", double or single) for key, double, single in _ATTRIBUTE.findall(attributes)
    }
    return name + "".join(f' {key}="{to_entities(value, _ENDINGS)}"' for key, value in values.items()) + rest
