"""Delimited text to rows: finding the separator, and telling comments from names that start with `#`."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from toolkit._util.arrays import Flags
from toolkit._util.wording import counted
from toolkit.core.cells import TOP_ROWS, is_number
from toolkit.errors import InputError
from toolkit.io.files import utf8
from toolkit.io.options import Options
from toolkit.io.strings import first_bytes, flags, matches, text_lines
from toolkit.io.tables.rows import Rows, cut

# `# text` is always a comment, while `#text` may be a hashtag. Backticks are a code fence.
_COMMENT = r"[ \t]*(?:[#%](?:[ \t#%!*=-]|$)|```)"
_TOP = re.compile(rf"(?:{_COMMENT}.*+\n?|[ \t]*+\n)*+".encode(), re.MULTILINE)
_TUPLE = r"\s*\([^(),]*+,[^()]*+\),?\s*"
_NUMBER = r"^[+-]?[0-9][0-9.]*$"


def delimited_rows(data: bytes, options: Options) -> Rows:
    """The rows of a text file, without its comments."""
    text = utf8(data, options.encoding)
    top = _TOP.match(text)[0]  # type: ignore[index]
    text, first_line = text[len(top) :], top.count(b"\n") + 1
    sample = _sample(text)
    if sample and all(re.fullmatch(_TUPLE, line) for line in sample):  # as Python prints links
        text = re.sub(rb"(?m)^[ \t]*\((.*)\),?[ \t]*$", _from_tuple, text)
        sample = _sample(text)
    separator = options.separator or _separator(sample)
    if separator == " " and _is_aligned(sample):
        text, separator = re.sub(rb"(?m)^ +|(?<=\S)( {2,})", lambda gap: b"\t" if gap[1] else b"", text), "\t"
    if separator == " " and b"#" in text and b'"' not in text:
        text = re.sub(rb"(?<=\S)[ \t]+#(?:[ \t].*)?(?=\n|$)", b"", text)  # a remark after the cells
    comments = tuple(filter(str.strip, top.decode().split("\n")))
    quoted = bool(re.match(rb'".*\n"', text))
    rows = replace(cut(text, separator, first_line), comments=comments, quoted=quoted)
    if len(rows) and any(mark in text for mark in (b"#", b"%", b"`")):
        rows = _without_comments(rows, text, first_line)
    if not len(rows):
        raise InputError("the file is empty, but for comments" if rows.comments else "the file is empty")
    return rows


def _from_tuple(line: re.Match[bytes]) -> bytes:
    return re.sub(rb"""(^|, ?)'([^'"]*)'(?=,|$)""", rb'\1"\2"', line[1])


def _sample(text: bytes) -> list[str]:
    """The first lines that are not comments, with each quoted cell as one letter."""
    head = text[: 1 << 16].decode(errors="ignore")
    head = head[: head.rfind("\n") + 1 or None] if len(text) > 1 << 16 else head
    head = re.sub(r'(?<![^\s,;|])"(?:[^"]|"")*"(?![^\s,;|])', "q", head)
    lines = [line for line in head.split("\n") if line.strip(" \t,;") and not re.match(_COMMENT, line)]
    lines = [line for line in lines if line[0] not in "#%"] or lines
    return [  # networkx's attributes count as one letter too
        re.sub(r"\{('.*|\}\s*$)", "q", line) if line.rstrip().endswith("}") else line
        for line in lines[:TOP_ROWS]
    ]


def _separator(sample: list[str]) -> str:
    """The mark that most lines hold, and that cuts them most evenly. Blanks are the last resort."""
    lines = [line for line in sample if re.search(r"[\t;,|]|\S +\S", line)]
    marks = [mark for mark in "\t;,|" if _is_common(mark, lines)]
    if "\t" in marks and (_tabs_are_padding(lines) or _tabs_are_blanks(lines)):
        marks.remove("\t")
    if "," in marks and _commas_are_decimal(lines, [mark for mark in marks if mark != ","]):
        marks.remove(",")
    everywhere = [mark for mark in marks if all(mark in line for line in lines)]
    if everywhere[:2] == [";", ","] and all(re.search(r",\S", line) for line in lines):
        raise InputError("every line has both commas and semicolons", "pass {separator}")
    if everywhere[:1] == marks[:1]:
        return marks[0] if marks else " "
    return max(
        marks, key=lambda mark: max(Counter(line.count(mark) for line in lines if mark in line).values())
    )


def _is_common(mark: str, lines: list[str]) -> bool:
    """Whether half of the lines hold a mark, or the last few do and the others may be titles."""
    holding = [mark in line for line in lines]
    return any(holding) and (2 * sum(holding) >= len(lines) or (len(lines) < 10 and all(holding[-2:])))


def _tabs_are_padding(lines: list[str]) -> bool:
    return not any("\t" in re.sub(r"\s?[,;]\s*", ",", line.strip()) for line in lines)


def _tabs_are_blanks(lines: list[str]) -> bool:
    """Whether tabs and spaces both part the cells."""
    spaced = [line.split() for line in lines]
    tabbed = [[cell.strip() for cell in line.rstrip().split("\t")] for line in lines]
    if all(is_number(word) for row in spaced for word in row):
        return any(" " in cell for row in tabbed for cell in row[:2])
    widths = set(map(len, tabbed[1:]))
    return len(widths) > 1 and len(set(map(len, spaced))) == 1 and len(spaced[0]) <= max(widths)


def _commas_are_decimal(lines: list[str], rivals: list[str]) -> bool:
    """Whether another mark, or blanks, would leave commas only inside numbers."""
    if rivals:
        rows = [line.split(rivals[0]) for line in lines if rivals[0] in line]
        return all(is_number(cell.strip()) for row in rows for cell in row if "," in cell)
    rows = [line.split() for line in lines[1:] or lines]
    return all(len(row) > 2 and "," not in row[0] + row[1] and all(map(is_number, row[2:])) for row in rows)


def _is_aligned(sample: list[str]) -> bool:
    """Whether wide gaps part the columns, and single spaces are inside names."""
    if not any("  " in line for line in sample):
        return False
    rows = [re.split(r" {2,}", line.strip()) for line in sample]
    rows = rows if len(rows[0]) == len(rows[-1]) else rows[1:]  # a title
    if len(set(map(len, rows))) != 1 or len(rows[0]) < 2:
        return False
    words = [" ".join(row).split() for row in rows[1:] or rows]
    weighted = len(words[0]) > len(rows[0]) and all(row[2:] and all(map(is_number, row[2:])) for row in words)
    return not weighted and any(" " in cell for row in rows for cell in row)


def _without_comments(rows: Rows, text: bytes, first_line: int) -> Rows:
    lines = pc.ascii_trim_whitespace(text_lines(text)).take(rows.lines - first_line)
    marked = np.isin(first_bytes(lines), list(b"#%"))
    comments = matches(lines, f"^{_COMMENT}")
    if (marked & ~comments).any():
        comments |= marked & ~_are_hashtags(rows, marked & ~comments, ~marked & ~comments)
    on_top = int(comments.argmin()) if not comments.all() else len(rows)
    kept = rows.where(~comments).under(*lines[:on_top].to_pylist())
    if not comments.any():
        return kept
    return kept.noting(
        f"Skipped {counted(int(comments.sum()), 'comment')}, from {rows.quote(int(comments.argmax()))}."
    )


def _are_hashtags(rows: Rows, glued: Flags, plain: Flags) -> Flags:
    """Which rows that start like `#python` are data."""
    if not plain.any():
        return glued
    first, second = rows.column(0), rows.column(1)
    body = np.flatnonzero(plain)
    fitting: Flags = glued & np.isin(rows.widths, rows.widths[body]) & (rows.widths > 1)
    tagged = matches(second, "^[#%]")
    sample = body[1:TOP_ROWS] if len(body) > 1 else body
    if not tagged[body].any() and all(
        matches(cells.take(sample), _NUMBER).all() for cells in (first, second)
    ):
        fitting &= tagged | (matches(first, r"^.\pL") & matches(second, _NUMBER))  # `#1 2` is commented out
    # Above the first plain row, it takes a sign that such names are in use.
    if not (fitting[body[0] :].any() or tagged[body].any()):
        seen = flags(pc.is_in(second, first.take(body))) | flags(pc.is_in(second, second.take(body)))
        if not (fitting & (tagged | seen)).any():
            return np.zeros(len(rows), bool)
    return fitting
