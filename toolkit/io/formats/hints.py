"""A comment at the top of a file that keeps what its format has no way to say. Other readers skip it."""

import json
import re
from dataclasses import asdict, dataclass, field

from toolkit.errors import InputError

_COMMENT = re.compile(rb"(?:\xef\xbb\xbf)?(?:<\?xml[^>]*>\s*)?(?:#|%|<!--) toolkit (\{.*\})")


@dataclass(frozen=True)
class Hints:
    """How to read a file back as it was meant.

    Attributes:
        text_labels: The labels are text, though they may all look like integers.
        names: The true names of attributes whose keys had to differ.
        kinds: The kinds of attributes whose values do not show it.
        modes: Each node's mode as a digit, in the order that the nodes had before Pajek's sorting by mode.
    """

    text_labels: bool = False
    names: dict[str, str] = field(default_factory=dict)
    kinds: dict[str, str] = field(default_factory=dict)
    modes: str = ""

    @classmethod
    def of(cls, text: bytes) -> "Hints":
        comment = _COMMENT.match(text)
        try:
            hints = cls(**json.loads(comment[1])) if comment else cls()
            "".join([*hints.names.values(), *hints.kinds.values(), hints.modes])
        except (ValueError, TypeError, AttributeError, RecursionError):
            raise InputError("the toolkit comment at the top is damaged; remove it") from None
        return hints

    def comment(self, template: str) -> str:
        """The comment, or nothing if there is nothing to say."""
        said = {name: value for name, value in asdict(self).items() if value}
        # An XML comment cannot hold `--`, and Gephi counts the quotes even in a GML comment.
        text = json.dumps(said).replace("-", r"\u002d").replace("\\\\", r"\u005c").replace('\\"', r"\u0022")
        return template.format(f"toolkit {text}") if said else ""
