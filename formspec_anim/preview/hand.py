"""The page's mouse and keys, passed on to the form."""

from formspec_anim.layout import interact
from formspec_anim.layout.arrange import Layout
from formspec_anim.layout.state import Key, State
from formspec_anim.layout.views import hovered, views_of
from formspec_anim.preview.message import BadRequestError, Json, field
from formspec_anim.story import slots


def react(layout: Layout, state: State, event: Json) -> slots.Move:
    match field(event, "type", str):
        case "press":
            return slots.press(layout, state._replace(caret=True))
        case "release":
            return slots.release(layout, state)
    return slots.Move(_state_after(layout, state, event))


def _state_after(layout: Layout, state: State, event: Json) -> State:
    match field(event, "type", str):
        case "move":
            moved = interact.move(layout, state, (field(event, "x", int), field(event, "y", int)))
            # A tooltip that is open follows the pointer; one on another widget has to wait.
            stays = state.rested and _under(layout, state) == _under(layout, moved)
            return moved._replace(rested=stays)
        case "rest":
            return state._replace(rested=True)
        case "leave":
            return state._replace(pointer=None, held=None)
        case "wheel":
            return interact.wheel(layout, state, field(event, "notches", int))
        case "keys":
            return interact.keyed(layout, state, field(event, "keys", str)) or state
        case "blur":
            return state._replace(caret=False)
        case "reset":
            return layout.state
        case unknown:
            raise BadRequestError(f"`{unknown}` is not an event")


def wants(layout: Layout, state: State) -> Json:
    """Whether keys and the wheel are for the form. Else they are the page's own."""
    return {
        "typing": state.caret and interact.keyed(layout, state, "") is not None,
        "scrolls": state.pointer is not None and interact.wheel(layout, state, 0) is not state,
    }


def _under(layout: Layout, state: State) -> Key | None:
    view = hovered(views_of(layout, state))
    return view.widget.key if view else None
