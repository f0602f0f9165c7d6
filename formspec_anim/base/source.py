"""A form's text, and where it came from."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple


class Place(NamedTuple):
    """The line and the column count from 1."""

    file: str
    line: int
    column: int
    text: str = ""  # of the file, for an excerpt
    offset: int = 0  # into that text
    is_exact: bool = True  # False where it is only the code that has computed or sent the text


class Source(NamedTuple):
    text: str
    name: str = "<string>"  # for diagnostics
    file: Path | None = None  # its scene and its media are looked for around this
    pasted: bool = False  # the file has quotes or escapes that were removed from `text`
    origin: Callable[[int], Place] | None = None  # where Lua has written an offset of `text`
    # A node's metadata holds it, it is the player's inventory, or core.show_formspec() sent it.
    shown_as: Literal["node", "inventory", "named"] | None = None
    title: str = ""  # tells it from the other forms of its file
    sent: bool = False  # a real server has sent exactly this text

    @property
    def reaches_client(self) -> bool:
        """Whether a client is known to get this very text, with none of our elements rewritten."""
        return self.sent or self.shown_as in ("node", "inventory")

    def own_place(self, offset: int) -> Place:
        """The place of an offset in `text` itself, even if Lua has built the text."""
        text = self.text
        line, column = text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)
        return Place(self.name, line, column, text, offset)
