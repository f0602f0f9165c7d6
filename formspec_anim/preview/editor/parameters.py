"""An element's parameters as the inputs of a panel, which its signature generates."""

import re
from typing import NamedTuple

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.findings import Edit, Span
from formspec_anim.form.elements.registry import SHAPES, read
from formspec_anim.form.layout.element import BaseElement, Skipped
from formspec_anim.preview.editor.numbers import pieces_of
from formspec_anim.syntax.escapes import escape, split, unescape
from formspec_anim.syntax.signature import Parameter

_PAIRS = {
    **{"position": ("x", "y"), "size": ("width", "height"), "form size": ("width", "height")},
    "counts": ("columns", "rows"),
}
_ESCAPED = ("text", "hypertext", "texture")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)", re.ASCII)
# One text among marks for translation or colour, which stay as they are. So does a last colon.
_MARK = r"\x1b(?:\([^)]*\)|E)"
_MARKED = re.compile(rf"(?:{_MARK})+([^\x1b]+)(?:{_MARK})+[:. ]*")
# What a parameter that is left out means, where an empty one would mean something else.
_SILENT = {"draw_border": "true", "mouse_control": "true", "frame_start": "1"}
_SILENT |= {"location": "current_player", "list_name": "main"}  # any will do for a listring[]


class Input(NamedTuple):
    label: str
    kind: str  # `number`, `texture`, `color` and so on, as in the signature
    value: str
    span: Span | None  # None for a parameter that is left out
    order: int  # among the element's parameters
    choices: tuple[str, ...] = ()
    many: bool = False  # it holds all the remaining parameters


def inputs_of(element: BaseElement) -> list[Input]:
    if isinstance(element, Skipped):
        return []
    arguments, inputs = list(element.arguments()), []
    for index, parameter in enumerate(_shape_of(element).parameters):
        kind, label = parameter.kind.name, parameter.name.replace("_", " ")
        if kind == "ignored":
            continue
        if index >= len(arguments):
            inputs.append(Input(label, kind, "", None, index, _choices(parameter)))
            continue
        _, raw, span = argument = arguments[index]
        pieces = list(pieces_of(argument))
        halves = _PAIRS.get("size" if parameter.name == "size" and kind == "numbers" else kind)
        if halves and len(pieces) >= 2:
            pairs = zip(halves, pieces, strict=False)
            inputs += [Input(half, "number", text, at, index) for half, (at, text) in pairs]
        elif parameter.repeated:
            whole = Span(span.start, arguments[-1].span.end)
            inputs.append(
                Input(label, kind, ";".join(element.raws[index:]), whole, index, (), True)
            )
        else:
            if kind == "text" and (plain := _MARKED.fullmatch(raw)):
                raw, span = plain[1], Span(span.start + plain.start(1), span.start + plain.end(1))
            value = unescape(raw) if kind in _ESCAPED else raw
            inputs.append(Input(label, kind, value, span, index, _choices(parameter)))
    return inputs


def _shape_of(element: BaseElement) -> type[BaseElement]:
    """The shape whose parameters can be set. An empty listring[] has those of a full one."""
    shapes = [type(element), *SHAPES[element.node.name]]
    return next((each for each in shapes if each.parameters), shapes[0])


def _choices(parameter: Parameter) -> tuple[str, ...]:
    words = "true or false" if parameter.kind.name == "flag" else parameter.kind.name
    return tuple(words.split(" or ")) if " or " in words else ()


def set_input(element: BaseElement, which: Input, value: str) -> list[Edit]:
    """Return the edits that set a parameter. Refuse a value for which the client drops it."""
    raw = _raw(which, value)
    if which.span is None:
        if not raw:
            return []
        raws, shape = [*element.raws], _shape_of(element)
        while len(raws) <= which.order or not shape.accepts(len(raws)):
            name = shape.parameters[len(raws)].name
            raws.append(raw if len(raws) == which.order else _SILENT.get(name, ""))
        end = element.node.body_span(len(element.node.body or ""), 0)
        edit = Edit(end, ";" * bool(element.raws) + ";".join(raws[len(element.raws) :]))
    else:
        edit = Edit(which.span, raw)
    text, start = element.node.text, element.node.span.start
    new = read(text[: edit.span.start - start] + edit.replacement + text[edit.span.end - start :])
    if isinstance(new[0], Skipped) and new[0].finding:
        raise FormspecError(new[0].cause or new[0].finding.message)
    return [] if value == which.value else [edit]


def _raw(which: Input, value: str) -> str:
    if which.kind in ("number", "integer"):
        number = value.strip().replace(",", ".")  # as most of the world writes it
        if not _NUMBER.fullmatch(number) and (number or which.label in sum(_PAIRS.values(), ())):
            raise FormspecError(f"`{which.label}` must be a number, not `{value}`")
        return number
    if which.kind == "texture":  # people leave a modifier's `[` and commas bare, and that works
        return re.sub(r"([\\\];])", r"\\\1", value)
    if which.kind in _ESCAPED:
        return escape(value)
    marks = "]" if which.many else "];"
    if any(len(split(f"{value}{mark}", mark)) != 2 for mark in marks):
        raise FormspecError(
            f"in `{which.label}`, write a backslash before each {', '.join(marks)} and \\"
        )
    return value


def set_source(element: BaseElement, text: str) -> list[Edit]:
    """Return the edit that replaces a whole element with the typed text."""
    text = text.strip()
    nodes = [each.node for each in read(text)]
    if not nodes or not all(node.closed and node.body is not None for node in nodes):
        raise FormspecError("an element is written `name[...]`, and this one is not complete")
    return [] if text == element.node.text else [Edit(element.node.span, text)]
