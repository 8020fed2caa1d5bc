"""From a column's distinct cells to the names of nodes: what is a gap, and what is one name spelled twice."""

import numpy as np
import pyarrow.compute as pc

from toolkit._util.wording import some
from toolkit.core.cells import MISSING
from toolkit.io.strings import Strings, among, encode, matches
from toolkit.io.values import are_integers, plain_integers, typed_plainly

GAPS = (*MISSING, "-", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!")
"""What stands for no node, or no community, among those that are numbers."""


def tidied(names: Strings, gaps: tuple[str, ...] = GAPS) -> Strings:
    """Plain integers with null for the `gaps`, if that is all they are. Otherwise text, with null for ""."""
    names = pc.if_else(among(names, [""]), None, names)
    if (plain := typed_plainly(names)) is not names:
        codes, _ = encode(plain)
        twins = np.bincount(codes)[codes] > np.bincount(own := encode(names)[0])[own]
        names = pc.if_else(twins | matches(plain, "^[0-9]+$"), plain, names)
    numbers = plain_integers(pc.if_else(among(names, gaps), None, names))
    return numbers if numbers.null_count < len(numbers) and are_integers(numbers.drop_null()) else names


def doubts(names: Strings) -> list[str]:
    """Notes on text labels that may be slips: `Bob` beside `bob`, or a few words among numbers."""
    notes = []
    codes, distinct = encode(pc.utf8_lower(names))
    if len(distinct) < len(names):
        twins = names.filter(codes == np.bincount(codes).argmax()).to_pylist()
        notes.append(f"Names that differ only in case are different nodes, such as {some(twins)}.")
    words = names.filter(pc.invert(pc.ascii_is_decimal(names)))
    if 0 < 5 * len(words) <= len(names):
        notes.append(
            f"All labels are text, since not all are numbers: {some(words[:5].to_pylist(), len(words))}."
        )
    return notes
