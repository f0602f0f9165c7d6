"""What is left of the player's input when another form is sent."""

from formspec_anim.elements.inventory import SlotGrid
from formspec_anim.elements.row_list import RowList
from formspec_anim.layout.arrange import Layout
from formspec_anim.layout.state import Key, State
from formspec_anim.layout.views import views_of
from formspec_anim.layout.widget import Widget


def _widgets(layout: Layout) -> dict[Key, Widget]:
    return {view.widget.key: view.widget for view in views_of(layout, layout.state)}


def kept(state: State, old: Layout, new: Layout) -> State:
    """All that still makes sense, as if the mod wrote the inputs back into the form."""
    before, after = _widgets(old), _widgets(new)
    same = {
        key
        for key, widget in after.items()
        if key in before and getattr(widget, "entries", ()) == getattr(before[key], "entries", ())
    }
    return state._replace(
        focus=state.focus if state.focus in after else new.state.focus,
        held=state.held if state.held in same else None,
        open=state.open if state.open in same else None,
        values={key: value for key, value in state.values.items() if key in same},
    )


def resent(state: State, old: Layout, new: Layout) -> State:
    """What the client keeps by itself: the focus, a carried stack, and how tables are scrolled."""
    state, values = kept(state, old, new), {}
    for key, widget in _widgets(new).items():
        if isinstance(widget, SlotGrid):
            values[key] = state.values.get(key)
        elif isinstance(widget, RowList):
            values[widget.scrollbar.key] = widget.scrollbar.position(state)
            if key in state.values and widget.first.row < 0:  # else the form's selection wins
                values[key] = state.values[key]
    return state._replace(
        held=state.held if state.held in values else None, open=None, values=values
    )
