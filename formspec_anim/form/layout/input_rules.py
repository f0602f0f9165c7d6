"""What the elements that draw nothing say about the player's input."""

from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from formspec_anim.form.layout.state import Key
from formspec_anim.form.layout.widget import Widget


class FocusRequest(NamedTuple):
    name: str
    force: bool


class InputRules:
    def __init__(self) -> None:
        self.may_close = True
        self.closes_on_enter: dict[str, bool] = {}
        self.ring: list[tuple[str, str]] = []  # locations and list names, for shift-clicks
        self.focus_requests: list[tuple[int, FocusRequest]] = []  # after how many widgets


def in_written_order(widgets: Iterable[Widget]) -> list[Widget]:
    """List the widgets in written order, including those inside scroll containers."""

    def walk(some: Iterable[Widget]) -> Iterator[Widget]:
        for widget in some:
            yield widget
            if widget.children:
                yield from walk(widget.children)

    return sorted(walk(widgets), key=attrgetter("order"))


def first_focus(
    widgets: Sequence[Widget], rules: InputRules, *, resent: bool = False, name: str | None = None
) -> Key | None:
    """Choose the widget that starts with the focus. In a `resent` form, `name` keeps it."""
    wanted = {at: each.name for at, each in rules.focus_requests if each.force or not resent}
    focus = None
    for widget in in_written_order(widgets) if wanted or name is not None else ():
        name = wanted.get(widget.order, name)
        if widget.name == name and widget.can_be_given_focus:
            focus = widget.key
    return focus or default_focus(widgets)


def default_focus(widgets: Sequence[Widget]) -> Key | None:
    """Choose the focus if nothing asks for it. The client skips scroll containers' widgets."""
    able = sorted((widget for widget in widgets if widget.role), key=attrgetter("order"))
    inputs, tables, buttons = (
        [widget for widget in able if widget.role == role] for role in ("input", "table", "button")
    )
    empty = [widget for widget in inputs if not getattr(widget, "text", "")]
    return next((widget.key for widget in (*empty, *inputs, *tables, *buttons[-1:])), None)
