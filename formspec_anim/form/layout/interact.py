"""What the mouse and the keyboard do to widgets. Each function takes a state to the next."""

from collections.abc import Iterator

from formspec_anim.base.geometry import Point
from formspec_anim.form.keys import Keystroke
from formspec_anim.form.layout.arrange import Layout
from formspec_anim.form.layout.state import State
from formspec_anim.form.layout.views import hovered, view_of, views_of
from formspec_anim.form.layout.widget import View


def move(layout: Layout, state: State, point: Point) -> State:
    views = views_of(layout, state := state._replace(pointer=point))
    view = view_of(views, state.held) or hovered(views)
    return view.widget.move(view) if view else state


def press(layout: Layout, state: State) -> State:
    view = hovered(views_of(layout, state))
    if view is None:
        inside = state.pointer is not None and layout.pane.holds(state.pointer)
        return state.with_focus(None) if inside else state._replace(open=None)
    state = state.with_focus(view.widget.key)._replace(held=view.widget.key)
    return view.widget.press(view._replace(state=state))


def double_click(layout: Layout, state: State) -> State:
    """Pass a double click to the held widget, after its second press."""
    view = view_of(views_of(layout, state), state.held)
    return view.widget.double_click(view) if view else state


def release(layout: Layout, state: State) -> State:
    view = view_of(views_of(layout, state), state.held)
    return (view.widget.release(view) if view and view.hovered else state)._replace(held=None)


def wheel(layout: Layout, state: State, notches: int) -> State | None:
    """Scroll the widget under the pointer, else the focused one. None if nothing scrolls."""
    views = views_of(layout, state)
    if (first := hovered(views) or view_of(views, state.focus)) is None:
        return None
    for view in (first, *around(views, first)):
        if (scrolled := view.widget.wheel(view, notches)) is not None:
            return scrolled
    return first.widget.spare_wheel(first, notches)


def around(views: list[View], view: View) -> Iterator[View]:
    """Yield the scroll containers that a widget is in, from the inside out."""
    inner = view.widget
    for each in reversed([each for each in views if each.widget.children]):
        if inner in each.widget.children:
            inner = each.widget
            yield each


def focused(layout: Layout, state: State) -> View | None:
    return view_of(views_of(layout, state), state.focus) if state.focus else None


def keyed(layout: Layout, state: State, keys: str) -> State | None:
    """Type text into the focused widget. Return None if it takes no text."""
    view = focused(layout, state)
    return view.widget.keyed(view, keys) if view else None


def stroke(layout: Layout, state: State, key: Keystroke) -> State | None:
    """Pass a key to the focused widget. Return None if it leaves the key to the form."""
    view = focused(layout, state)
    return view.widget.stroke(view, key) if view else None


def catch(layout: Layout, state: State, pressed: str) -> State | None:
    """Offer a key or button to a focused widget that waits for any. Else return None."""
    view = focused(layout, state)
    return view.widget.catch(view, pressed) if view else None


def tab(layout: Layout, state: State, *, back: bool) -> State:
    """Move the focus to the next widget in written order, and scroll that into view."""
    views = views_of(layout, state := state._replace(outlined=True))
    stops = [view for view in views if view.widget.is_tab_stop(state)]
    stops.sort(key=lambda view: view.widget.order, reverse=back)
    if not stops:
        return state
    now = view_of(views, state.focus)
    now = now and view_of(views, (now.widget.part_of or now.widget).key)
    keys = [view.widget.key for view in stops]
    # A dropdown's open list comes after all else.
    place = (
        keys.index(now.widget.key) + 1 if now and now.widget.key in keys and not state.open else 0
    )
    view = stops[place % len(stops)]
    for outermost in list(around(views, view))[-1:]:
        state = outermost.widget.scroll_to_middle(outermost, view.rect)
    return state.with_focus(view.widget.key)._replace(open=None)
