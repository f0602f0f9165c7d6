"""The page's mouse and keys, passed on to the form."""

from formspec_anim.form.open_form import OpenForm
from formspec_anim.tools.preview.message import BadRequestError, Json, field


def _react(form: OpenForm, event: Json) -> None:
    match field(event, "type", str):
        case "press":
            form.state = form.state._replace(caret=True)
            form.press()
        case "release":
            form.release()
        case "move":
            before = form.under_pointer
            form.move((field(event, "x", int), field(event, "y", int)))
            # A tooltip that is open follows the pointer; one on another widget has to wait.
            if form.under_pointer != before:
                form.state = form.state._replace(rested=False)
        case "rest":
            form.state = form.state._replace(rested=True)
        case "leave":
            form.state = form.state._replace(pointer=None, held=None)
        case "wheel":
            form.wheel(field(event, "notches", int))
        case "keys":
            form.write(field(event, "keys", str))
        case "blur":
            form.state = form.state._replace(caret=False)
        case "reset":
            form.restock({})
            form.state = form.layout.state
        case unknown:
            raise BadRequestError(f"`{unknown}` is not an event")


def _wants(form: OpenForm) -> Json:
    """Whether keys and the wheel are for the form. Else they are the page's own."""
    state = form.state
    return {
        "typing": state.caret and form.takes_text,
        "scrolls": form.takes_wheel,
    }


class Hand:
    react, wants = staticmethod(_react), staticmethod(_wants)
