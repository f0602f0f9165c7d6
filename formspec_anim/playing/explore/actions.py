"""The steps that the search makes, and the texts that it types."""

import re
from typing import Literal, NamedTuple
from zlib import crc32

from formspec_anim.playing.story.step import Step
from formspec_anim.playing.story.steps import KeyStep, OpenStep, WaitStep

Kind = Literal[
    "open", "close", "type", "enter", "wait", "slot",
    "button", "toggle", "tick", "choice", "row", "tab", "link", "scroll",
]  # fmt: skip


class Action(NamedTuple):
    """A step, with what it means to the search."""

    step: Step
    kind: Kind
    name: str = ""  # of the control
    typed: str = ""


Story = tuple[Action, ...]

ESCAPE = Action(KeyStep("escape"), "close")
ENTER = Action(KeyStep("enter"), "enter")
PAUSE = Action(WaitStep(500), "wait")
REOPEN = Action(OpenStep(), "open", "again")  # stands for closing the form and opening it again
WORD = "hello"
# The number tells which field it was typed into. The groups are the backslashes before `]` and `;`.
AWKWARD = re.compile(r"(?i)zq(\d+)(?:(\\*)\])?z(?:(\\*);z)?")


def awkward_text(name: str) -> str:
    return f"zq{crc32(name.encode(errors='replace')) % 100}]z;z,z<z>z\\z"


def is_broken(form: str) -> bool:
    """Whether an awkward text has broken the form."""
    return any("" in match.groups() for match in AWKWARD.finditer(form))


def without_awkward_texts(form: str) -> str:
    """The form with letters in place of each awkward text, so that its elements are whole."""
    return re.sub(r"(?i)zq\d+(?:[\\\];,<>]*z){1,6}", lambda found: "z" * len(found[0]), form)
