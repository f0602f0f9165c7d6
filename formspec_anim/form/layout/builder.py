"""What an element sees and changes while it is placed in the form."""

from collections import Counter
from collections.abc import Callable
from typing import Any, TypeVar

from formspec_anim.base import limits
from formspec_anim.base.color import Color
from formspec_anim.base.findings import Finding, Severity, Span
from formspec_anim.form.layout.client import Client
from formspec_anim.form.layout.grid import Grid
from formspec_anim.form.layout.header import Header, measure
from formspec_anim.form.layout.input_rules import InputRules
from formspec_anim.form.layout.style import Stylesheet
from formspec_anim.form.layout.widget import Draw, Widget
from formspec_anim.media.scene.scene import Scene
from formspec_anim.syntax.kinds import Pair
from formspec_anim.syntax.signature import Typed

T = TypeVar("T")
W = TypeVar("W", bound=Widget)

SHADE = Color(0, 0, 0, 140)


class Builder:
    def __init__(self, header: Header, client: Client, scene: Scene) -> None:
        self.header, self.client, self.scene = header, client, scene
        self.version = header.version
        self.units, self.rect = measure(header, client)
        self.pane = self.rect
        self.grid = Grid(self.units, header.real)
        self.styles = Stylesheet()
        self.in_prepend = False
        self.findings: list[Finding] = []

        self.form_color, self.window_color = SHADE, SHADE
        self.fills_form, self.fills_window = True, False
        self.backgrounds: list[Widget] = []
        self.widgets: list[Widget] = []
        self.parents: list[Widget] = []
        # Each open container, with the offset to go back to.
        self.containers: list[tuple[Typed, Pair]] = []
        # By the name of the element that they belong to.
        self.tooltips: dict[str, Draw | None] = {}
        self.rich_tooltips: dict[str, Draw] = {}
        self.input_rules = InputRules()
        self.added = 0

        self.finishers: list[Callable[[], None]] = []
        self._shared: dict[type, Any] = {}
        self._namesakes: Counter[tuple[str, str]] = Counter()
        self._of_element: Counter[Typed] = Counter()

    def add(self, widget: W) -> W:
        kind = type(widget).__name__, widget.name
        widget.key = (*kind, self._namesakes[kind])
        self._namesakes[kind] += 1
        widget.nth = self._of_element[widget.element]
        self._of_element[widget.element] += 1
        limits.WIDGETS.enforce(self._namesakes[kind], "the form")
        (self.parents[-1].children if self.parents else self.widgets).append(widget)
        widget.order, self.added = self.added, self.added + 1
        return widget

    def shared(self, kind: type[T]) -> T:
        """Return this form's one instance of a class that holds some elements' settings."""
        if kind not in self._shared:
            self._shared[kind] = kind()
        instance: T = self._shared[kind]
        return instance

    def report(
        self, code: str, severity: Severity, message: str, span: Span, help: str = ""
    ) -> None:
        self.findings.append(Finding(code, severity, message, span, help))
