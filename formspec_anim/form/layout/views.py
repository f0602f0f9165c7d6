"""Where each widget is in a given state, and which one the pointer is on."""

from collections.abc import Iterable, Iterator

from formspec_anim.base.geometry import Rect, Size
from formspec_anim.form.layout.arrange import Layout
from formspec_anim.form.layout.state import Key, State
from formspec_anim.form.layout.widget import View, Widget

# Each step of a story asks several things of the same views.
_latest: tuple[Layout, State, list[View]] | None = None


def views_of(layout: Layout, state: State) -> list[View]:
    """List all widgets' views from back to front, hidden ones too. Do not change the list."""
    global _latest
    if not (known := _latest) or known[0] is not layout or known[1] != state:
        known = _latest = layout, state, _views(layout, state)
    return known[2]


def _views(layout: Layout, state: State) -> list[View]:
    window = layout.client.window
    views = list(_walk(layout.widgets, state, layout.rect, layout.rect.clipped(window), window))
    if state.open:
        views.sort(key=lambda view: view.widget.key == state.open)
    if state.pointer:
        for index in reversed(range(len(views))):
            if views[index].widget.holds(views[index], state.pointer):
                views[index] = views[index]._replace(hovered=True)
                break
    return views


def _walk(
    widgets: Iterable[Widget],
    state: State,
    parent: Rect,
    clip: Rect,
    window: Rect,
    growth: Size = (0, 0),
) -> Iterator[View]:
    x, y = parent.corner
    for widget in widgets:
        rect = widget.stretched(widget.rect.moved(x, y), growth)
        yield (view := View(widget, state, rect, window if widget.noclip else clip, growth))
        if widget.children:
            content = widget.content(view)
            grown = content.width - rect.width, content.height - rect.height
            inner = content.clipped(view.clip)
            yield from _walk(widget.children, state, content, inner, window, grown)


def hovered(views: list[View]) -> View | None:
    return next((view for view in views if view.hovered), None)


def view_of(views: list[View], key: Key | None) -> View | None:
    return next((view for view in views if view.widget.key == key), None)
