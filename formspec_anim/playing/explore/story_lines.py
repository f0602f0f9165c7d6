"""The lines of a story that the search writes, and the texts that it types."""

import re
from typing import Literal, NamedTuple
from zlib import crc32

Kind = Literal[
    "open", "close", "type", "enter", "wait", "slot",
    "button", "toggle", "tick", "choice", "row", "tab", "link", "scroll",
]  # fmt: skip


class Line(NamedTuple):
    text: str
    kind: Kind
    name: str = ""  # of the control
    typed: str = ""


Story = tuple[Line, ...]

ESCAPE = Line("key escape", "close")
ENTER = Line("key enter", "enter")
PAUSE = Line("wait 500ms", "wait")
REOPEN = Line("", "open")  # stands for closing the form, and for the lines that open it again
WORD = "hello"
# The number tells which field it was typed into. The groups are the backslashes before `]` and `;`.
AWKWARD = re.compile(r"(?i)zq(\d+)(?:(\\*)\])?z(?:(\\*);z)?")


def awkward_text(name: str) -> str:
    return f"zq{crc32(name.encode(errors='replace')) % 100}]z;z,z<z>z\\z"


def is_spoilt(form: str) -> bool:
    """Whether an awkward text has broken it."""
    return any("" in match.groups() for match in AWKWARD.finditer(form))


def tamed(form: str) -> str:
    """As long as the form, with letters for each awkward text, so that its elements are whole."""
    return re.sub(r"(?i)zq\d+(?:[\\\];,<>]*z){1,6}", lambda found: "z" * len(found[0]), form)
