"""The mouse and the keyboard. Each function takes a state to the next."""

from formspec_anim.base.errors import FormspecError, did_you_mean
from formspec_anim.base.geometry import Point
from formspec_anim.form.layout.arrange import Layout
from formspec_anim.form.layout.state import State
from formspec_anim.form.layout.views import hovered, view_of, views_of
from formspec_anim.form.layout.widget import LAST_LAYER, View


def move(layout: Layout, state: State, point: Point) -> State:
    views = views_of(layout, state := state._replace(pointer=point))
    view = view_of(views, state.held) or hovered(views)
    return view.widget.move(view) if view else state


def press(layout: Layout, state: State) -> State:
    view = hovered(views_of(layout, state))
    if view is None:
        inside = state.pointer is not None and layout.rect.holds(state.pointer)
        return state._replace(focus=None if inside else state.focus, open=None)
    key = view.widget.key
    state = state._replace(focus=key, held=key, open=key if state.open == key else None)
    return view.widget.press(view._replace(state=state))


def release(layout: Layout, state: State) -> State:
    view = view_of(views_of(layout, state), state.held)
    return (view.widget.release(view) if view and view.hovered else state)._replace(held=None)


def wheel(layout: Layout, state: State, notches: int) -> State:
    """Scrolls the widget under the pointer, or else the nearest container around it."""
    inner = None
    for view in reversed(views_of(layout, state)):
        if view.hovered or inner in view.widget.children:
            if (scrolled := view.widget.wheel(view, notches)) is not None:
                return move(layout, scrolled, view.pointer)
            inner = view.widget
    return state


def keyed(layout: Layout, state: State, keys: str) -> State | None:
    """None if what has the focus takes no text."""
    view = view_of(views_of(layout, state), state.focus)
    return view.widget.keyed(view, keys) if view else None


def named(layout: Layout, state: State, name: str) -> View:
    """The element with a name; of several, the one in front."""
    views = {
        view.widget.name: view
        for view in views_of(layout, state)
        if view.widget.name and view.widget.layer != LAST_LAYER
    }
    if name not in views:
        raise FormspecError(f"the form has no element named `{name}`{did_you_mean(name, views)}")
    return views[name]


def aim(view: View) -> Point:
    """Where to point at a widget."""
    if view.clip.empty:
        raise FormspecError(f"`{view.widget.name}` is not visible, so nothing can point at it")
    return view.clip.center
