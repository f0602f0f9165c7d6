"""Reading what the page asks of the editor."""

from collections.abc import Collection, Iterable

from formspec_anim.base.geometry import Point
from formspec_anim.lua.change.plan import FormPlan
from formspec_anim.preview.editor import adding, blocks, moving, parameters
from formspec_anim.preview.editor.measuring import MeasuredForm
from formspec_anim.preview.editor.palette import EXAMPLES
from formspec_anim.preview.editor.places import FormChange, Places
from formspec_anim.preview.editor.snapping import Snap
from formspec_anim.preview.message import BadRequestError, Json, checked, field


def changes_for(measured: MeasuredForm, message: Json, places: Places) -> Iterable[FormChange]:
    """The ways to carry out any action but a drag, the best first."""
    action, numbers = field(message, "action", str), selected_in(message, measured)
    if action == "add":
        name = _one_of(field(message, "name", str), EXAMPLES)
        return adding.add(measured, name, numbers, places)
    if not numbers:
        raise BadRequestError(f"`{action}` needs elements")
    element = measured.elements[numbers[0]]
    match action:
        case "duplicate":
            return [blocks.duplicate(measured, numbers, places)]
        case "delete":
            return [blocks.delete(measured, numbers)]
        case "reorder":
            return blocks.reorder(measured, numbers, field(message, "places", int))
        case "group":
            return [blocks.group(measured, numbers)]
        case "regroup":
            into = field(message, "into", int)  # the form itself is -1
            return blocks.regroup(measured, numbers, None if into < 0 else into)
        case "nudge":
            resizing = field(message, "resizing", bool, False)
            edits = moving.nudge(
                measured, numbers, _shift(message), _step(message), resizing=resizing
            )
        case "align":
            edits = moving.align(measured, numbers, _one_of(message.get("side"), moving.SIDES))
        case "distribute":
            edits = moving.distribute(measured, numbers, field(message, "down", bool, False))
        case "set":
            inputs = {each.label: each for each in parameters.inputs_of(element)}
            which = inputs[_one_of(message.get("label"), inputs)]
            edits = parameters.set_input(element, which, field(message, "value", str))
        case "source":
            edits = parameters.set_source(element, field(message, "value", str))
        case unknown:
            raise BadRequestError(f"`{unknown}` is not an action")
    return [FormChange(FormPlan(edits), edits, numbers)]


def drag_for(measured: MeasuredForm, message: Json) -> moving.Dragged:
    if not (numbers := selected_in(message, measured)):
        raise BadRequestError("a drag needs elements")
    edges = "left", "top", "right", "bottom"
    grip = [_one_of(each, edges) for each in field(message, "grip", list, [])]
    snap = Snap(_step(message), field(message, "reach", int, 0))
    return moving.drag(measured, numbers, _shift(message), grip, snap)


def selected_in(message: Json, measured: MeasuredForm) -> list[int]:
    numbers = [checked(each, int, "an element") for each in field(message, "elements", list, [])]
    if any(not 0 <= number < len(measured.elements) for number in numbers):
        raise BadRequestError("the form has no such element")
    return numbers


def _shift(message: Json) -> Point:
    return field(message, "x", int, 0), field(message, "y", int, 0)


def _step(message: Json) -> float:
    if not ((step := field(message, "step", float, 0.0)) == 0 or 0.001 <= step <= 10):
        raise BadRequestError("`step` is out of range")
    return step


def _one_of(word: object, words: Collection[str]) -> str:
    if not isinstance(word, str) or word not in words:
        raise BadRequestError(f"`{word}` is not one of {', '.join(words)}")
    return word
