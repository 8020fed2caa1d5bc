"""Telling a file's format: by its name where that is plain, and otherwise by its first bytes."""

import re
from pathlib import Path

from toolkit._util.checks import check_choice
from toolkit.errors import InputError

FORMATS = (
    *("csv", "edgelist", "matrix", "adjlist", "sif", "ncol", "excel", "parquet"),
    *("gml", "graphml", "gexf", "pajek", "dl", "mtx", "json", "metis"),
)
"""What `read` takes as `format`. "csv" is any delimited text, be it an edge list or a matrix."""

_ALIASES = {"tsv": "csv", "net": "pajek", "paj": "pajek", "clu": "pajek", "pq": "parquet", "mm": "mtx"}
_ALIASES |= {"graph": "metis", "mgraph": "metis"}
_ALIASES |= dict.fromkeys(("xlsx", "xlsm", "xlsb", "xls", "ods"), "excel")
_OPENINGS = {
    "parquet": rb"PAR1[\x00-\x1f]",
    "excel": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "graphml": rb"(?s)\s*<.*<(\w+:)?graphml\b|\s*<(\w+:)?graphml\b",
    "gexf": rb"(?s)\s*<.*<(\w+:)?gexf\b|\s*<(\w+:)?gexf\b",
    "mtx": rb"(?i)\s*%+\s*MatrixMarket",
    "json": rb'\s*\{\s*"[^"\n]*"\s*:',
    "gml": rb'(?:\s|#.*\n|(?:Creator|Version)\s+(?:"[^"]*"|[\d.]+))*graph\s*\[',
    "pajek": rb"(?i)(?:.*\n){0,50}?[ \t]*\*vertices\s+\d",
    "dl": rb"(?i)\s*dl[\s,]+(n[rcm]?\s*=|n\s+\d|format\b)",
}
_FOREIGN_SUFFIXES = """
    cys cx dimacs dot gdf gephi gr gt gv gw h5 jsonl lgl mat npy npz pickle pkl rdata rds
    tar tgf tgz tlp vna xgmml
"""
_FOREIGN_OPENING = re.compile(
    rb'\s*(<\?xml|<!DOCTYPE|<html|\[?\s*\{\s*"|nodedef>|(strict )?(di)?graph\b[^\n,]*\{)'
)


def canonical(format: str) -> str:
    """The format that a name or an extension stands for."""
    name = str(format).lower().removeprefix(".")
    check_choice("format", name := _ALIASES.get(name, name), FORMATS)
    return name


def is_workbook(data: bytes) -> bool:
    return re.match(_OPENINGS["excel"], data) is not None


def detect(name: Path, data: bytes) -> str:
    """A file's format, from the name that it has when unpacked and from its content."""
    suffix = name.suffix.lower().removeprefix(".")
    opening = data[:4096].removeprefix(b"\xef\xbb\xbf").replace(b"\r", b"\n")
    if found := next((format for format, pattern in _OPENINGS.items() if re.match(pattern, opening)), None):
        return found
    if (known := _ALIASES.get(suffix, suffix)) in FORMATS and known not in ("csv", "matrix", "mtx"):
        return known
    if suffix in _FOREIGN_SUFFIXES.split() or _FOREIGN_OPENING.match(opening):
        raise InputError(
            "this is not in a format that can be read",
            "convert it to GraphML or an edge list, or pass {format} if it is one of {}",
            ", ".join(FORMATS),
        )
    return "csv"
