"""The words that head columns, and matching a column's name to them in any spelling."""

import functools
import re
from collections.abc import Hashable, Iterable, Sequence


def _listed(words: str) -> tuple[str, ...]:
    return tuple(words.split())


_ENDS = """
    source/target from/to src/dst src/dest src/tgt src/trg source/destination origin/destination
    sender/receiver sender/recipient ego/alter tail/head node1/node2 nodea/nodeb vertex1/vertex2 von/nach
    quelle/ziel subject/object origen/destino id1/id2 v1/v2 u/v i/j start/end
"""
ENDS = tuple(tuple(pair.split("/")) for pair in _ENDS.split())
"""The pairs of names that mark a link's ends. Here and below, the best come first."""
_ONLY_IN_PAIRS = _listed("subject object u v i j")
SOURCE, TARGET = (tuple(x for x in side if x not in _ONLY_IN_PAIRS) for side in zip(*ENDS, strict=True))
DECLARED_WEIGHT = _listed("weight weights edgeweight linkweight")
AMOUNT = DECLARED_WEIGHT + _listed("value count strength freq frequency")
WEIGHT = DECLARED_WEIGHT + _listed("value w count strength n freq frequency score amount")
NOT_AN_END = _listed("weight type date time timestamp timeset year")
TIMESTAMP = _listed("date timestamp timeset datetime ts epoch unixtime")
TIME = TIMESTAMP + _listed("time t year month week day hour wave round period step frame")
NODE = _listed("node id name label vertex nodes key")
COMMUNITY = _listed(
    "community communities cluster group module modularityclass partition membership comm block class "
    "faction club"
)
REMARK = _listed("remark remarks note notes comment comments description")
TITLE = _listed("network networks graph edgelist list edges links ties data dataset survey")
FILLER = _listed("node id name vertex label index")
ROLE = _listed("""
    account actor advisee adviser advisor agent airport assignee author away borrower boss buyer callee
    caller character child cited citing city client coach coauthor col colleague column company contact
    country customer daughter defendant doctor donor edge email employee employer entity exporter father
    first followed followee follower following friend gene giver guest home host husband importer individual
    influencer input item landlord leader left lender loser manager member mentee mentor mother neighbor
    neighbour nominator nominee nurse object offender organisation organization output owner page paper
    parent participant partner patient people person plaintiff player predator prey product protein pupil
    ratee rater referee referrer respondent retweeter right second seller son speaker spouse student subject
    supervisor supplier symbol teacher tenant trustee truster user username victim who whom wife winner word
    worker
""")
"""What else may head a column of nodes."""
_HEADINGS = {*ROLE, *FILLER, *SOURCE, *TARGET, *WEIGHT, *NODE, *COMMUNITY, *NOT_AN_END} - {"n", "w"}


@functools.lru_cache(1024)
def words(name: str) -> list[str]:
    """A name's words, in lower case: `FromNode_ID` has three."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+|[^\W_]+", name[:100])]


@functools.lru_cache(1024)
def _spelling(name: str) -> tuple[str, str]:
    """A name without case, spacing and a unit in brackets, and then also without words such as `id`."""
    parts = words(re.sub(r"(?<=\w) ?[(\[].*[)\]]$", "", name))
    bare = "".join(word for word in parts if word not in FILLER) or "".join(parts[:1])
    return "".join(parts), re.sub(r"(?<=..)(node|vertex)?(id|name)?$", "", bare)


def _spellings(names: Sequence[str]) -> tuple[list[str], list[str]]:
    both = [_spelling(name[:100]) for name in names[:1000]]
    return [exact for exact, _ in both], [bare for _, bare in both]


def find(names: Sequence[str], wanted: Sequence[str]) -> int | None:
    """The column with the earliest wanted name, in any spelling: `FROM`, `from_id`, `FromNodeId`."""
    spellings = _spellings(names)
    return next((s.index(word) for word in wanted for s in spellings if word in s), None)


def is_called(name: str, wanted: Sequence[str]) -> bool:
    return find([name], wanted) is not None


def end_columns(names: Iterable[Hashable]) -> tuple[int, int] | None:
    """The positions of the source and target columns, if their names tell."""
    written = list(map(str, names))
    spellings = _spellings(written)
    pairs = ((s.index(a), s.index(b)) for a, b in ENDS[:-1] for s in spellings if a in s and b in s)
    source, target = next(pairs, None) or (find(written, SOURCE), find(written, TARGET))
    if source is None or target is None or _in_series(spellings[0], source, target):
        return None
    if spellings[1][source] == "tail":  # an arc leaves its tail, but a knowledge graph's fact leaves its head
        return (target, source) if target < source or "relation" in spellings[1] else (source, target)
    return source, target


def _in_series(names: Sequence[str], source: int, target: int) -> bool:
    """Whether two names are only some of many, as `v1, v2, v3` or `h, i, j` above a matrix are."""
    first, second = names[source], names[target]
    if first[:-1] != second[:-1]:
        return False
    beside = {first[:-1] + chr(ord(name[-1]) + step) for name, step in ((first, -1), (second, 1))}
    return not beside.difference("tw").isdisjoint(names)  # t is a time, and w a weight


def is_unnamed(name: str) -> bool:
    """Whether this heads the row numbers that pandas and R write."""
    return name in ("", "Unnamed: 0", "index", "__index_level_0__")


def has_heading(cell: str) -> bool:
    """Whether a cell has a word that often heads a column."""
    return any(word in _HEADINGS or word.removesuffix("s") in _HEADINGS for word in words(cell))


def is_heading(cell: str) -> bool:
    """Whether a cell has no other words: `Page`, but not `Jimmy Page`."""
    return has_heading(cell) and all(has_heading(word) or len(word) == 1 for word in words(cell))


def is_counted_pair(first: str, second: str) -> bool:
    """Whether two cells are one name counted off, as `p1, p2`, `Gene A, Gene B` and `x, y` are."""
    *stem, ending = words(first) or [""]
    following = {"1": "2", "a": "b", "x": "y", "u": "v", "i": "j"}.get(ending)
    return words(second) == [*stem, following]
