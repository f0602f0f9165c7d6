"""All that the player's mouse and keys have done to a form."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, TypeVar, cast

from formspec_anim.base.geometry import Point, Size
from formspec_anim.form.messages import Address
from formspec_anim.media.scene.items import ItemStack

# A widget's class, its name, and its place among those with the same two. A key survives changes
# elsewhere in the form, so a state carries over to the next frame's formspec.
Key = tuple[str, str, int]
MouseButton = Literal["left", "right", "middle"]

T = TypeVar("T")


class Carried(NamedTuple):
    """The stack that the pointer has picked up. Until it is put down, it is in its slot too."""

    source: Address
    stack: ItemStack  # with the amount that is carried
    size: Size
    dragged: bool = False  # the button that picked it up is still down
    awaited: ItemStack | None = None  # what a swap will bring to the source
    # The slots that the left button is sharing it among, and how much each gets.
    shares: Mapping[Address, int] = {}


class Press(NamedTuple):
    button: MouseButton
    shift: bool


class Event(NamedTuple):
    """A widget's news for the server. `exit` closes even a form that refuses to close."""

    key: Key
    value: str | None
    kind: Literal["change", "enter", "submit", "exit"] = "change"


class State(NamedTuple):
    pointer: Point | None = None
    rested: bool = True  # long enough for the tooltips that wait
    focus: Key | None = None
    outlined: bool = False  # the focus shows from a Tab until the next click
    held: Key | None = None  # what the left button went down on
    grip: Point | None = None  # on a scrollbar's thumb, from its middle; on a model, the pointer
    press: Press | None = None  # a button that went down where it can move stacks
    open: Key | None = None  # the dropdown whose list shows
    carried: Carried | None = None
    caret: bool = False  # the text cursor blinks, so stills leave it out
    marks: tuple[int, int] = (0, 0)  # where the selected text starts, and where it ends
    clipboard: str = ""
    values: Mapping[Key, object] = {}  # typed text, ticks, selections and scroll positions
    event: Event | None = None  # until the open form has sent it

    def value(self, key: Key, first: T) -> T:
        """Return a widget's value, or `first`. Keys name a class, so the types agree."""
        return cast(T, self.values.get(key, first))

    def with_value(self, key: Key, value: object) -> "State":
        return self._replace(values={**self.values, key: value})

    def with_focus(self, key: Key | None) -> "State":
        return self if key == self.focus else self._replace(focus=key, marks=(0, 0), open=None)
