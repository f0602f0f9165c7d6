"""The ways to carry the player's input over when another form is sent."""

from collections.abc import Callable

from formspec_anim.form.elements.row_list import RowList
from formspec_anim.form.layout.arrange import Layout
from formspec_anim.form.layout.input_rules import first_focus, in_written_order
from formspec_anim.form.layout.state import Key, State
from formspec_anim.form.layout.widget import Chooser, Widget


def _widgets(layout: Layout) -> dict[Key, Widget]:
    return {widget.key: widget for widget in in_written_order(layout.widgets)}


def _surviving(
    state: State, old: Layout, new: Layout, essence: Callable[[Widget], object]
) -> tuple[State, set[Key]]:
    """Keep the input of the widgets whose `essence` is unchanged, and return their keys too."""
    before = {key: essence(widget) for key, widget in _widgets(old).items()}
    after = _widgets(new)
    same = {key for key in before.keys() & after.keys() if before[key] == essence(after[key])}
    state = state._replace(
        focus=state.focus if state.focus in after else new.state.focus,
        held=state.held if state.held in same else None,
        open=state.open if state.open in same else None,
        marks=state.marks if state.focus in same else (0, 0),
        values={key: value for key, value in state.values.items() if key in same},
    )
    return state, same


def _entries(widget: Widget) -> object:
    return widget.entries if isinstance(widget, Chooser) else ()


def kept(state: State, old: Layout, new: Layout) -> State:
    """Keep all input that still fits, as if the mod wrote it back into the form."""
    return _surviving(state, old, new, _entries)[0]


def edited(state: State, old: Layout, new: Layout) -> State:
    """Keep the input after an edit of the form's file, except in the edited elements."""
    rest, same = _surviving(state, old, new, lambda widget: widget.element.node.text)
    chosen = state.focus != old.state.focus and state.focus in same
    return rest if chosen else rest._replace(focus=new.state.focus)


def replaced(state: State, old: Layout, new: Layout) -> State:
    """Keep what the client keeps when a form of another name replaces the open one."""
    carried = state.carried and state.carried._replace(dragged=False, shares={})
    return new.state._replace(
        pointer=state.pointer, outlined=state.outlined, carried=carried, clipboard=state.clipboard
    )


def resent(state: State, old: Layout, new: Layout) -> State:
    """Keep what the client keeps for a form of the same name: also focus and table states."""
    before, after = _widgets(old), _widgets(new)
    tables = {each.name: each for each in before.values() if isinstance(each, RowList)}
    rest = replaced(state, old, new)._replace(carried=state.carried, press=state.press)
    for widget in after.values():
        if isinstance(widget, RowList) and widget.name in tables:
            rest = widget.resumed(rest, tables[widget.name], state)
    if state.press:  # while a stack is being moved, no element has the focus
        return rest._replace(focus=None)
    focused = before.get(state.focus) if state.focus else None
    name = (focused.part_of or focused).name if focused else None
    focus = first_focus(new.widgets, new.input_rules, resent=True, name=name)
    held = state.held if state.held in rest.values else None
    return rest._replace(focus=focus, held=held, grip=state.grip)


def reopened(state: State, old: Layout, new: Layout) -> State:
    """Keep only the pointer, for a form that has nothing to do with the last."""
    return new.state._replace(pointer=state.pointer)
