"""Text that must stay text: the escape of spreadsheet cells, and the entities of XML, GML and Pajek."""

import re
import unicodedata
from html.entities import name2codepoint

# A formula, a blank that a reader would trim, or what could pass for a comment.
_RISKY_START = re.compile(r"[=+\-@\s]|```|[#%](?![^\W\d_])")
_ENTITY = re.compile(r"&(?:#(\d{1,7})|#[xX]([0-9a-fA-F]{1,6})|(\w+));")
AMBIGUOUS_AMPERSAND = re.compile(r"&(?=#?\w+;)")
"""One that a reader would take for the start of an entity."""
_CODE_POINTS = name2codepoint | {"apos": ord("'")}


def escape(text: str) -> str:
    """Guard a cell with apostrophes where a spreadsheet would run it, or `unescape` would tidy it.

    Examples:
        >>> [escape(text) for text in ("=1+1", "Ann ", "O'Neil", "'=1+1")]
        ["'=1+1", "Ann '", "O'Neil", "''=1+1"]
    """
    guarded = f"'{text}" if _guarded_start(text) else text
    return f"{guarded}'" if _guarded_end(text) else guarded


def unescape(cell: str) -> str:
    """The text that a cell stands for. Unless it was escaped, spellings that look alike become one."""
    if cell.endswith("'") and _guarded_end(cell):
        cell = cell[:-1]
    return cell[1:] if cell.startswith("'") and _guarded_start(cell) else tidy(cell)


def tidy(text: str) -> str:
    """Compose accents (NFC), and make no-break spaces plain."""
    return text if text.isascii() else unicodedata.normalize("NFC", text).replace("\xa0", " ")


def _guarded_start(text: str) -> bool:
    return bool(_RISKY_START.match(text.lstrip("'"))) or tidy(text) != text


def _guarded_end(text: str) -> bool:
    return text.rstrip("'")[-1:].isspace()


def has_doubled_backslashes(data: bytes) -> bool:
    """Whether `write` doubled a CSV file's backslashes for Gephi, which it marks by needless quotes."""
    return re.match(rb'"Source"[,\t]Target[,\t]Type|"Id"[,\t].*[,\t]Isolate_[0-9a-f]{8}', data) is not None


def single_backslashes(data: bytes) -> bytes:
    """A CSV file's content, with backslashes as they were meant."""
    return data.replace(b"\\\\", b"\\") if has_doubled_backslashes(data) else data


def to_entities(text: str, characters: re.Pattern[str]) -> str:
    """Write the characters that a pattern matches as `&#34;` and the like."""
    return characters.sub(lambda match: f"&#{ord(match[0])};", text)


def from_entities(text: str) -> str:
    """Undo `&#34;`, `&#x22;` and `&quot;`. Any other ampersand stays, as in `Texas A&M`."""
    return _ENTITY.sub(_character, text)


def _character(match: re.Match[str]) -> str:
    code = int(match[1]) if match[1] else int(match[2], 16) if match[2] else _CODE_POINTS.get(match[3], -1)
    return chr(code) if 0 <= code < 0xD800 or 0xE000 <= code <= 0x10FFFF else match[0]
