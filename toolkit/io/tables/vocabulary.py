"""The words that tell a header or a title from data."""

from collections.abc import Sequence

from toolkit.core.columns import FILLER, NOT_AN_END, SOURCE, TARGET, WEIGHT, name_words


def _listed(words: str) -> tuple[str, ...]:
    return tuple(words.split())


NODE = _listed("node id name label vertex nodes key")
COMMUNITY = _listed(
    "community communities cluster group module modularityclass partition membership comm block class "
    "faction club"
)
_NOUNS = """
    account actor advisee adviser advisor agent airport author boss buyer callee caller character child cited
    citing city coauthor col colleague column company contact country customer edge email employee entity
    first follower followee followed following friend gene individual input item left manager member neighbor
    neighbour nominee organisation organization output page paper parent participant partner people person
    player product protein respondent right second seller student subject supervisor supplier symbol teacher
    user username who whom word worker
    assignee borrower coach donor employer exporter giver importer influencer leader lender mentee
    mentor nominator predator prey rater ratee referee referrer retweeter speaker trustee truster
"""
_HEADINGS = {*_NOUNS.split(), *FILLER, *SOURCE, *TARGET, *WEIGHT, *NODE, *COMMUNITY, *NOT_AN_END} - {
    "n",
    "w",
}
_TITLE_WORDS = _listed("network networks graph edgelist list edges links ties data dataset survey")
_LETTER_PAIRS = (["u", "v"], ["i", "j"], ["v1", "v2"], ["x1", "x2"])


def wanted_names(*columns: object) -> set[str]:
    """Those of the caller's columns that are given by name, which a header must hold."""
    return {name.casefold() for name in columns if isinstance(name, str) and not name.isdecimal()}


def is_heading(cell: str) -> bool:
    """Whether a cell has a word that often heads a column."""
    return any(word in _HEADINGS or word.removesuffix("s") in _HEADINGS for word in name_words(cell))


def is_only_heading(cell: str) -> bool:
    """Whether a cell has no other words: `Page`, but not `Jimmy Page`."""
    return is_heading(cell) and all(is_heading(word) or len(word) == 1 for word in name_words(cell))


def are_headings(cells: Sequence[str]) -> bool:
    return all(map(is_heading, cells)) or [cell.lower() for cell in cells] in _LETTER_PAIRS


def is_prose(cells: Sequence[str]) -> bool:
    """Whether the words of a line speak of a network, as a title's do."""
    return any(word in _TITLE_WORDS for word in " ".join(cells).lower().split()) and not are_headings(cells)


def is_counted_pair(first: str, second: str) -> bool:
    """Whether two cells are one name counted off, as `p1, p2`, `Gene A, Gene B` and `x, y` are."""
    *stem, ending = name_words(first) or [""]
    following = {"1": "2", "a": "b", "x": "y"}.get(ending)
    return name_words(second) == [*stem, following]
