"""Elements that stand for plain ones, as formspec_ast's do."""

from collections.abc import Callable
from typing import Annotated

from formspec_anim.form.layout.builder import Builder
from formspec_anim.form.layout.element import BaseElement
from formspec_anim.syntax.kinds import Extent, Kind, Position, Text
from formspec_anim.syntax.signature import REPEATED


class Macro(BaseElement):
    """An element that stands for plain ones. The reader fills in `expansion` from `source`."""

    expansion: tuple[BaseElement, ...]

    def source(self) -> str:
        """Return the plain formspec that a real client is given in this element's place."""
        raise NotImplementedError

    def place(self, form: Builder) -> None:
        for element in self.expansion:
            element.place(form)


class CenteredLabel(Macro):
    """Text in the middle of a box."""

    names = ("formspec_ast:centered_label",)
    pos: Position
    size: Extent
    text: Text

    def source(self) -> str:
        pos, size, text = self.raws[:3]
        return f"image_button[{pos};{size};blank.png;;{text};true;false;]"

    def place(self, form: Builder) -> None:
        super().place(form)
        (form.parents[-1].children if form.parents else form.widgets)[-1].solid = False


def macro_for(name: str, expand: Callable[[list[str]], str]) -> type[Macro]:
    class Custom(Macro):
        names = (name,)
        given: Annotated[tuple[str, ...], Kind("custom", str), REPEATED]

        def source(self) -> str:
            return expand(list(self.raws))

    return Custom
