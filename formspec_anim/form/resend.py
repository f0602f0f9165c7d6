"""What is left of the player's input when another form is sent."""

from collections.abc import Callable

from formspec_anim.form.elements.inventory import SlotGrid
from formspec_anim.form.elements.row_list import RowList
from formspec_anim.form.layout.arrange import Layout
from formspec_anim.form.layout.state import Key, State
from formspec_anim.form.layout.views import views_of
from formspec_anim.form.layout.widget import Chooser, Widget


def _widgets(layout: Layout) -> dict[Key, Widget]:
    return {view.widget.key: view.widget for view in views_of(layout, layout.state)}


def _surviving(
    state: State, old: Layout, new: Layout, essence: Callable[[Widget], object]
) -> tuple[State, set[Key]]:
    """With the inputs of only the widgets whose essence is unchanged, and those widgets."""
    before = {key: essence(widget) for key, widget in _widgets(old).items()}
    after = _widgets(new)
    same = {key for key in before.keys() & after.keys() if before[key] == essence(after[key])}
    state = state._replace(
        focus=state.focus if state.focus in after else new.state.focus,
        held=state.held if state.held in same else None,
        open=state.open if state.open in same else None,
        carried=state.carried if state.carried and state.carried.grid in same else None,
        values={key: value for key, value in state.values.items() if key in same},
    )
    return state, same


def _entries(widget: Widget) -> object:
    return widget.entries if isinstance(widget, Chooser) else ()


def kept(state: State, old: Layout, new: Layout) -> State:
    """All that still makes sense, as if the mod wrote the inputs back into the form."""
    return _surviving(state, old, new, _entries)[0]


def edited(state: State, old: Layout, new: Layout) -> State:
    """For a form whose file has been edited. An element that was itself edited starts afresh."""
    rest, same = _surviving(state, old, new, lambda widget: widget.element.node.text)
    chosen = state.focus != old.state.focus and state.focus in same
    return rest if chosen else rest._replace(focus=new.state.focus)


def resent(state: State, old: Layout, new: Layout) -> State:
    """What the client keeps by itself: the focus, a carried stack, and how tables are scrolled."""
    state, values, widgets = kept(state, old, new), dict[Key, object](), _widgets(new)
    for key, widget in widgets.items():
        if isinstance(widget, RowList):
            values[widget.scrollbar.key] = widget.scrollbar.position(state)
            if key in state.values and widget.first.row < 0:  # else the form's selection wins
                values[key] = state.values[key]
    holds = state.held and (state.held in values or isinstance(widgets[state.held], SlotGrid))
    return state._replace(held=state.held if holds else None, open=None, values=values)


def afresh(state: State, old: Layout, new: Layout) -> State:
    """For a form that has nothing to do with the last."""
    return new.state._replace(pointer=state.pointer)
