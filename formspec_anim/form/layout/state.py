"""All that the player's hand has done to a form."""

from collections.abc import Mapping
from typing import NamedTuple, TypeVar, cast

from formspec_anim.base.geometry import Point

# A widget's class, its name, and its place among those with the same two. A key outlives changes
# elsewhere in the form, so a state carries over to the next frame's formspec.
Key = tuple[str, str, int]


T = TypeVar("T")


class Carried(NamedTuple):
    """The stack that the pointer has picked up."""

    grid: Key
    place: int


class State(NamedTuple):
    pointer: Point | None = None
    rested: bool = True  # long enough for the tooltips that wait
    focus: Key | None = None
    held: Key | None = None  # what the mouse button went down on
    grip: Point | None = None  # where a scrollbar's thumb is held, from its middle
    open: Key | None = None  # the dropdown whose list shows
    carried: Carried | None = None
    caret: bool = False  # the text cursor blinks, so stills leave it out
    values: Mapping[Key, object] = {}  # typed text, ticks, selections and scroll positions

    def value(self, key: Key, first: T) -> T:
        """A key names its widget's class, so its value has the type of the one it began with."""
        return cast(T, self.values.get(key, first))

    def with_value(self, key: Key, value: object) -> "State":
        return self._replace(values={**self.values, key: value})
