"""An engine only cuts lines into cells, so a file that `toolkit.read` would do more with is refused."""

from pathlib import Path

from toolkit.errors import InputError
from toolkit.io.detection import detect
from toolkit.io.files import inner_name
from toolkit.io.formats import adjacency, edge_list, konect
from toolkit.io.options import Options
from toolkit.io.tables.delimited import delimited_rows


def check_delimited(file: Path, head: bytes) -> None:
    """Refuse every other format of text."""
    if (format := detect(inner_name(file), head)) not in ("csv", "edgelist"):
        raise _refusal(f"its format is {format}")


def check_link_rows(head: bytes, options: Options) -> list[str]:
    """Refuse a table whose rows are not plain links. Return the words of its KONECT line, if it has one."""
    rows = delimited_rows(head[: head.rfind(b"\n") + 1 or None] if len(head) > 4096 else head, options)
    kind = konect.kind(rows.comments)
    if "bip" in kind:
        raise _refusal("it has two modes")
    if "dynamic" in kind:
        raise _refusal("its rows add and remove links")
    of_links = kind or (options.source, options.target) != (None, None)
    if not of_links and adjacency.matrix(rows, options, insist=False):
        raise _refusal("it is a matrix")
    if rows.separator == ";":  # such files may have points for thousands
        parsed = edge_list.from_rows(rows, options)
        try:
            if parsed.own_weight is not None:
                parsed.edge_data[parsed.own_weight]()
        except InputError as error:
            raise _refusal(error.note.fact) from None
    return kind


def _refusal(reason: str) -> InputError:
    return InputError(
        f"an engine reads only Parquet and plain delimited rows, but {reason}",
        "read it without an engine, or convert it to Parquet",
    )
