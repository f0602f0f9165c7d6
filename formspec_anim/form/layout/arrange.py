"""Lays out typed elements: the header, then the prepend, then the rest."""

from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

from formspec_anim.base.color import CLEAR, Color
from formspec_anim.base.findings import Finding, Span
from formspec_anim.base.geometry import Rect
from formspec_anim.form.layout.builder import Builder
from formspec_anim.form.layout.client import Client
from formspec_anim.form.layout.element import BaseElement, Skipped, TooNew
from formspec_anim.form.layout.grid import Grid
from formspec_anim.form.layout.header import HEADER_ORDER, Header
from formspec_anim.form.layout.input_rules import InputRules, first_focus
from formspec_anim.form.layout.state import State
from formspec_anim.form.layout.widget import Draw, Widget
from formspec_anim.media.scene.scene import Scene

PREPEND_SPAN = Span(0, 0)  # the prepend has no place in the form's text
_WRITTEN_ORDER_SINCE = 3


class Placement(NamedTuple):
    """An element of the form's body, with the settings that apply at its place."""

    element: BaseElement
    grid: Grid
    version: int
    parent: Widget | None


class Layout(NamedTuple):
    client: Client
    scene: Scene
    header: Header
    grid: Grid
    rect: Rect  # what the widgets are placed in and clipped to
    pane: Rect  # what is coloured; larger only where a Proceed button was added
    form_color: Color
    window_color: Color
    widgets: tuple[Widget, ...]  # from back to front
    tooltips: Mapping[str, Draw]
    input_rules: InputRules
    state: State  # as the form opens
    placements: tuple[Placement, ...]
    findings: tuple[Finding, ...]


def arrange(
    elements: Sequence[BaseElement], prepend: Sequence[BaseElement], client: Client, scene: Scene
) -> Layout:
    header, body_start = read_header(elements)
    form = Builder(header, client, scene)
    for element in elements[:body_start]:
        if isinstance(element, Skipped):
            element.place(form)
    by_kind_from = _place_prepend(form, prepend) if header.prepend else 0
    placements = []
    for element in elements[body_start:]:
        parent = form.parents[-1] if form.parents else None
        placements.append(Placement(element, form.grid, form.version, parent))
        element.place(form)
    for container, _ in form.containers:
        name = container.node.name
        message, advice = f"this {name}[] is never closed", f"end it with {name}_end[]"
        form.report("unclosed-container", "error", message, container.node.span, advice)
    for finish in form.finishers:
        finish()
    focus = first_focus(form.widgets, form.input_rules)
    if form.version < _WRITTEN_ORDER_SINCE:
        _sort_by_kind(form.widgets, by_kind_from)
    return Layout(
        client,
        scene,
        header,
        Grid(form.units, header.real),
        form.rect,
        form.pane,
        form.form_color if form.fills_form else CLEAR,
        form.window_color if form.fills_window else CLEAR,
        (*form.backgrounds, *form.widgets),
        form.rich_tooltips | {name: tip for name, tip in form.tooltips.items() if tip},
        form.input_rules,
        State(focus=focus),
        tuple(placements),
        tuple(form.findings),
    )


def read_header(elements: Sequence[BaseElement]) -> tuple[Header, int]:
    """Return the form's header, and the number of elements that it takes up."""
    header, index = Header(), 0
    for first in elements[:1]:
        if first.node.name == "formspec_version" and not isinstance(first, Skipped):
            header, index = first.applied_to(header), 1
    for names in HEADER_ORDER:
        while index < len(elements) and elements[index].node.name in names:
            if isinstance(elements[index], TooNew):
                return header, index
            header = elements[index].applied_to(header)
            index += 1
    return header, index


def _place_prepend(form: Builder, prepend: Sequence[BaseElement]) -> int:
    """Place the prepend. Return the index of the first widget that may still be reordered."""
    header, earlier = form.header, len(form.findings)
    form.grid, form.in_prepend = form.grid._replace(real=False), True
    for element in prepend:
        element.place(form)
    in_written_order = form.version >= _WRITTEN_ORDER_SINCE
    if not in_written_order and header.version >= _WRITTEN_ORDER_SINCE:
        _sort_by_kind(form.widgets, 0)
    form.grid, form.in_prepend = form.grid._replace(real=header.real), False
    form.version = header.version
    # The prepend is the game's, so its faults are not this form's.
    form.findings[earlier:] = [
        each._replace(severity="note", message=f"in the prepend: {each.message}")
        for each in form.findings[earlier:]
    ]
    return len(form.widgets) if in_written_order else 0


def _sort_by_kind(widgets: list[Widget], start: int) -> None:
    widgets[start:] = sorted(widgets[start:], key=attrgetter("layer"))
