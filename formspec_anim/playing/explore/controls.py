"""The controls of a form, and what tells one page of a mod from another."""

import re
from functools import lru_cache
from typing import NamedTuple

from formspec_anim.form.elements.edit_box import EditBox
from formspec_anim.form.elements.hypertext import PageBox
from formspec_anim.form.elements.inventory import SlotGrid
from formspec_anim.form.elements.row_list import RowList
from formspec_anim.form.elements.tabs import Tabs
from formspec_anim.form.layout.arrange import Layout
from formspec_anim.form.layout.input_rules import in_written_order
from formspec_anim.form.layout.widget import Widget
from formspec_anim.playing.explore.entrances import GUEST, Entrance
from formspec_anim.playing.server.joined_player import ServerForm


class Shape(NamedTuple):
    """A key that is equal for forms that differ only in their data."""

    owner: str  # stands for the handler
    controls: frozenset[str]
    rows: frozenset[tuple[str, bool, bool]]  # whether each table has rows, and one is selected


def without_numbers(text: str) -> str:
    return re.sub(r"-?\d+(?:\.\d+)?", "#", text)


def key_of(widget: Widget) -> str:
    """A key that is equal for the controls that one loop has made."""
    element = widget.element.node.name
    if element == "item_image_button":
        return f"{element} {widget.rect.width // 4}"
    if isinstance(widget, SlotGrid):
        return f"{element} {without_numbers(widget.element.list_name)}"
    # Some libraries name their controls by number.
    return f"{element} {without_numbers(widget.name)}" + (
        f" {without_numbers(widget.label)}" if widget.name.strip("_\x010123456789") == "" else ""
    )


def is_control(widget: Widget) -> bool:
    if widget.part_of or getattr(widget, "owner", None):
        return False
    if isinstance(widget, EditBox):
        return widget.writable
    return bool(widget.role) or isinstance(widget, Tabs | PageBox | SlotGrid)


def boxes_of(layout: Layout) -> dict[str, EditBox]:
    """The controls that take text, by name."""
    widgets = in_written_order(layout.widgets)
    return {each.name: each for each in widgets if isinstance(each, EditBox) and each.name}


def shape_of(layout: Layout, sent: ServerForm, entrance: Entrance) -> Shape:
    owner = f"node {entrance.handler}" if sent.node else without_numbers(sent.name)
    owner += f" as {GUEST}" * (entrance.variant == GUEST)  # the same click may do something else
    return _shape(owner, layout.widgets)


@lru_cache(maxsize=64)  # a search asks several times on each step
def _shape(owner: str, widgets: tuple[Widget, ...]) -> Shape:
    controls, rows = set(), set()
    for widget in filter(is_control, in_written_order(widgets)):
        tab = f" {widget.first.current}" if isinstance(widget, Tabs) else ""
        controls.add(key_of(widget) + tab)
        if isinstance(widget, RowList):
            rows.add((key_of(widget), len(widget.entries) > 1, widget.first.row >= 0))
    return Shape(owner, frozenset(controls), frozenset(rows))
