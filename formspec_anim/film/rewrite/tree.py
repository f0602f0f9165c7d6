"""A form's typed elements as JSON data. docs/reference/forms.md states the format."""

from typing import Any

from formspec_anim.form.elements.custom import Macro
from formspec_anim.form.elements.describe import parameters_of
from formspec_anim.form.elements.registry import read
from formspec_anim.form.layout.element import BaseElement, Skipped


def tree_of(text: str) -> dict[str, Any]:
    return {"version": 1, "elements": _described(read(text))}


def _described(elements: tuple[BaseElement, ...]) -> list[dict[str, Any]]:
    return [_element(element) for element in elements if element.node.text]


def _element(element: BaseElement) -> dict[str, Any]:
    node = element.node
    data = {
        "name": None if node.body is None else node.name,
        "text": node.text,
        **node.span._asdict(),
        "parameters": parameters_of(element),
        "arguments": [
            {"name": parameter.name, "kind": parameter.kind.name, "text": raw, **span._asdict()}
            for parameter, raw, span in element.arguments()
        ],
    }
    if isinstance(element, Skipped) and element.finding:
        data["dropped"] = element.finding.message
    if isinstance(element, Macro):
        data["expansion"] = _described(element.expansion)
    return data
