"""What is under the pointer, in the words of a story."""

from formspec_anim.form.elements.dropdown import ComboBox
from formspec_anim.form.elements.hypertext import PageBox
from formspec_anim.form.elements.row_list import RowList
from formspec_anim.form.elements.tabs import Tabs
from formspec_anim.form.layout.views import hovered, views_of
from formspec_anim.form.layout.widget import Chooser, View, Widget
from formspec_anim.form.open_form import OpenForm
from formspec_anim.form.slots import slot_under_pointer
from formspec_anim.form.targets import name_for, slot_text
from formspec_anim.playing.story.steps import SelectStep
from formspec_anim.playing.story.values import Coordinates, SlotName, Target, slot_or_point
from formspec_anim.preview.editor.measuring import unit_of

_MOST_NAMESAKES = 20


def name_of(form: OpenForm, widget: Widget) -> str | None:
    if not widget.name:
        return None
    return name_for(form.layout, form.state, widget, widget.name, _MOST_NAMESAKES)


def target_of(form: OpenForm) -> Target:
    """A slot, a name, or else a place in the form."""
    layout, state = form.layout, form.state
    slot = slot_under_pointer(layout, state)
    if isinstance(
        named := slot and slot_or_point(slot_text(layout, state, slot.address)), SlotName
    ):
        return named
    under = hovered(views_of(layout, state))
    if under and _is_one_piece(under) and (name := name_of(form, under.widget)):
        return name
    pointer, origin = state.pointer or (0, 0), layout.grid.point((0, 0))
    places = zip(pointer, layout.rect.corner, origin, unit_of(layout.grid), strict=True)
    # The middle of the pixel, since units are cut to whole pixels.
    x, y = (round((at + 0.5 - form - zero) / unit, 3) for at, form, zero, unit in places)
    return Coordinates(x, y)


def selection_of(form: OpenForm, view: View) -> SelectStep | None:
    """The `select` that does just what a click at the pointer would, if there is one."""
    widget, number = view.widget, 0
    if isinstance(widget, Tabs):
        number = next((at + 1 for at, rect in widget.tabs(view) if rect.holds(view.pointer)), 0)
    elif isinstance(widget, ComboBox) and (chosen := widget.release(view)).event:
        number = chosen.value(widget.key, widget.first).selected + 1
    elif isinstance(widget, RowList):
        number = _row_number(widget, view)
    return SelectStep(name, number) if number and (name := name_of(form, widget)) else None


def _row_number(table: RowList, view: View) -> int:
    """As `select` counts rows. It is 0 for a tree's sign, or a column that `select` misses."""
    pressed, rows = table.press(view), table.rows_in(view.state)
    selection = pressed.value(table.key, table.first)
    if selection.row not in rows:
        return 0
    state, point = table.reveal(view, selection.row)
    selected = table.press(view._replace(state=state._replace(pointer=point)))
    if (selected.event, selected.value(table.key, table.first)) != (pressed.event, selection):
        return 0
    return rows.index(selection.row) + 1


def _is_one_piece(view: View) -> bool:
    """A click on a list's empty part, or on a tree's sign, is no click on its middle."""
    if isinstance(view.widget, ComboBox):
        return view.rect.holds(view.pointer)
    return not isinstance(view.widget, Chooser | PageBox)
