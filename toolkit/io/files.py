"""Files as bytes and text: compression, encodings and atomic writing."""

import bz2
import contextlib
import gzip
import lzma
import os
import secrets
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any, TypeAlias

import pandas as pd

from toolkit._util.wording import some
from toolkit.errors import FileError, InputError, InputTypeError, MissingFileError
from toolkit.io.escapes import escape

PathLike: TypeAlias = str | os.PathLike[str]

MAX_UNPACKED = 8 << 30
"""Bytes that a compressed file may expand to."""
MAX_EXPANSION = 500
"""How many times its own size a compressed file may expand to, beyond the first 64 MB."""
MAX_LINES_PER_BYTE = 50
"""Lines that a compressed file may hold for each of its bytes, beyond the first million."""

_CODECS: dict[str, Any] = {".gz": gzip, ".bz2": bz2, ".xz": lzma}
COMPRESSED = (*_CODECS, ".zip")
DAMAGED = (OSError, EOFError, ValueError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
"""What the standard library raises for a file that it cannot open or unpack."""


def as_path(path: PathLike) -> Path:
    """A `Path` with `~` expanded."""
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError(f"path must be a file's name or a Path, not {type(path).__name__}")
    return Path(os.path.expanduser(path))  # noqa: PTH111 - Path.expanduser raises on a name such as ~$a.csv


def read_bytes(path: PathLike) -> bytes:
    """A file's content, unpacked if its name ends in .gz, .bz2, .xz or .zip."""
    path = as_path(path)
    try:
        if path.suffix.lower() not in COMPRESSED:
            return path.read_bytes()
        with _unpacking(path) as stream:
            size, lines, parts = path.stat().st_size, 0, []
            while part := stream.read(1 << 22):
                parts.append(part)
                lines += max(part.count(b"\n"), part.count(b"\r"))
                for count, limit, unit in (
                    (stream.tell(), unpacked_limit(size), "bytes"),
                    (lines, 1_000_000 + MAX_LINES_PER_BYTE * size, "lines"),
                ):
                    if count > limit:
                        raise InputError(f"{path} expands to more than {limit:,} {unit}; unpack it first")
            return b"".join(parts)
    except FileNotFoundError:
        raise MissingFileError(f"there is no file {path}") from None
    except InputError:
        raise
    except DAMAGED as error:
        raise FileError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None


def unpacked_limit(size: int) -> int:
    """The most bytes that `size` compressed bytes may expand to."""
    return min(MAX_UNPACKED, (64 << 20) + MAX_EXPANSION * size)


def inner_name(path: Path) -> Path:
    """The name of what a compressed file holds, or the file's own."""
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive:
            return Path(_member(archive, path))
    return path.with_suffix("") if path.suffix.lower() in _CODECS else path


@contextlib.contextmanager
def _unpacking(path: Path) -> Iterator[IO[bytes]]:
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive, archive.open(_member(archive, path)) as stream:
            yield stream
    else:
        with _CODECS[path.suffix.lower()].open(path) as stream:
            yield stream


def _member(archive: zipfile.ZipFile, path: Path) -> str:
    """The one file in an archive, leaving aside the notes that come with a download."""
    names = [name for name in archive.namelist() if not name.endswith("/") and "__MACOSX" not in name]
    data = [name for name in names if not Path(name).name.lower().startswith(("readme", "license", "."))]
    if len(data) > 1:
        data = [name for name in data if not name.lower().endswith((".txt", ".html", ".md", ".pdf"))]
    if len(data) != 1:
        raise InputError(f"{path} holds {some(names) or 'nothing'}; unpack it and name one file")
    return data[0]


def utf8(data: bytes, encoding: str | None = None) -> bytes:
    """Text as valid UTF-8, with no byte-order mark and every line ending as `\\n`."""
    way_out = "save it as UTF-8, or pass {encoding} (cp1252 for Windows, utf-16 for Excel's Unicode text)"
    try:
        if encoding or not data.isascii():
            data = data.decode(encoding or "utf-8").removeprefix("\ufeff").encode()
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}; try utf-8, cp1252 or utf-16") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(f"line {line} is not {encoding or 'UTF-8'} text", way_out) from None
    if (at := data.find(b"\0")) >= 0:
        line = data.count(b"\n", 0, at) + 1
        raise InputError(f"line {line} holds a NUL byte, so the file is not plain text", way_out)
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def read_text(path: PathLike, encoding: str | None = None) -> str:
    """A file's text, unpacked and decoded as `read_bytes` and `utf8` do."""
    data = read_bytes(path)
    with naming(path):
        return utf8(data, encoding).decode()


@contextlib.contextmanager
def naming(path: PathLike) -> Iterator[None]:
    """Put the file's name before the message of any `InputError`."""
    try:
        yield
    except InputError as error:
        raise InputError(error.note.prefixed(f"{os.fspath(path)}: ")) from None


@contextlib.contextmanager
def atomic_path(path: PathLike) -> Iterator[Path]:
    """A temporary path, with the same suffix, that replaces `path` if the block succeeds.

    A file that is replaced keeps its permissions, and a symbolic link keeps pointing to it.
    """
    path = as_path(path)
    try:
        if path.is_dir():
            raise FileError(f"cannot write {path}: it is a folder")
        if path.exists() and not path.is_file():  # a pipe or /dev/stdout
            yield path
            return
        target = path.resolve()
        temporary = target.parent / f".{secrets.token_hex(8)}{path.suffix}"
        temporary.touch(exist_ok=False)
        try:
            yield temporary
            if target.is_file():
                temporary.chmod(target.stat().st_mode)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
    except FileError:
        raise
    except OSError as error:
        cause = error.strerror or error if path.parent.is_dir() else f"there is no folder {path.parent}"
        raise FileError(f"cannot write {path}: {cause}") from None


def write_parts(temporary: Path, parts: Iterable[Any]) -> None:
    """Write buffers one after another, compressed if the suffix asks for it."""
    codec = _CODECS.get(temporary.suffix.lower())
    with temporary.open("wb") as file, contextlib.ExitStack() as stack:
        if codec is gzip:  # with no name and no time, equal content gives equal bytes
            stream: Any = stack.enter_context(gzip.GzipFile("", "wb", 4, file, mtime=0))
        else:
            stream = stack.enter_context(codec.open(file, "wb")) if codec else file
        for part in parts:
            stream.write(part)


def safe_csv(table: pd.DataFrame, *, index: bool = False, separator: str = ",") -> str:
    """A table as CSV in which no text is a spreadsheet formula. The readers undo the escape.

    `escapes.escape` describes the escape. With `index`, the index comes first.

    Examples:
        >>> print(safe_csv(pd.DataFrame({"node": ["=1+1", "Zoë"], "score": [-0.5, 2.0]})), end="")
        node,score
        '=1+1,-0.5
        Zoë,2.0
    """
    table = table.reset_index(allow_duplicates=True) if index else table
    safe = pd.DataFrame({at: _escaped(column) for at, (_, column) in enumerate(table.items())})
    header = [escape(str(name)) for name in table.columns]
    return safe.to_csv(index=False, header=header, sep=separator, lineterminator="\n")


def _escaped(column: pd.Series) -> pd.Series:
    if column.dtype.kind in "biufmM":
        return column
    cells = column.astype(object).tolist()
    plain = [gap or pd.api.types.is_number(cell) for gap, cell in zip(column.isna(), cells, strict=True)]
    return pd.Series(
        [c if p else escape(str(c)) for c, p in zip(cells, plain, strict=True)], column.index, object
    )
