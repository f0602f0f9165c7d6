"""All that the player's hand has done to a form."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from formspec_anim.geometry import Point

# A widget's class, its name, and its place among those with the same two. A key outlives changes
# elsewhere in the form, so a state carries over to the next frame's formspec.
Key = tuple[str, str, int]


class State(NamedTuple):
    pointer: Point | None = None
    rested: bool = True  # long enough for the tooltips that wait
    focus: Key | None = None
    held: Key | None = None  # what the mouse button went down on
    open: Key | None = None  # the dropdown whose list shows
    caret: bool = False  # the text cursor blinks, so stills leave it out
    values: Mapping[Key, Any] = {}  # typed text, ticks, selections and scroll positions

    def with_value(self, key: Key, value: object) -> "State":
        return self._replace(values={**self.values, key: value})
