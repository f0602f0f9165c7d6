"""The colours of small parts of a form. Only the widgets that lie there are painted."""

from collections.abc import Iterable
from functools import cached_property

from formspec_anim.base.color import CLEAR, Color
from formspec_anim.base.geometry import Rect
from formspec_anim.form.layout.pen import Pen, Sheet
from formspec_anim.form.layout.views import views_of
from formspec_anim.form.layout.widget import View, Widget
from formspec_anim.lint.subject import Subject
from formspec_anim.media.textures.syntax import has_files
from formspec_anim.paint.ops import Fill, Gradient, Op, Picture

_SAMPLES = 8
# What these show depends on the scene, or takes long to paint.
_UNKNOWN = ("model", "item_image", "item_image_button", "list")


class ColorSampler:
    """Finds the colours that widgets paint. The rules get theirs from `Subject.shared`."""

    def __init__(self, subject: Subject) -> None:
        self._layout, self._client = subject.layout, subject.layout.client
        self._ops: dict[Widget, list[Op] | None] = {}

    @cached_property
    def views(self) -> dict[Widget, View]:
        """Each widget's view as the form opens, from back to front, with the prepend's."""
        return {view.widget: view for view in views_of(self._layout, self._layout.state)}

    def ops_of(self, widget: Widget) -> list[Op] | None:
        """All that a widget draws but its text, or None if that cannot be known."""
        if widget not in self._ops:
            self._ops[widget] = None if widget.element.node.name in _UNKNOWN else self._draw(widget)
        return self._ops[widget]

    def _draw(self, widget: Widget) -> list[Op] | None:
        view, sheet, client = self.views[widget], Sheet(measuring=True), self._client
        widget.draw(view, Pen(client, sheet, widget.element, view.clip))
        found = (has_files(client.media, texture) for texture in sheet.textures)
        ops = [op for op in sheet.ops if isinstance(op, Fill | Gradient | Picture)]
        if len(ops) < len(sheet.ops) or not all(found):
            return None
        return [
            Fill(op.bounds, _mean(op.corners)) if isinstance(op, Gradient) else op for op in ops
        ]

    def colors(self, widgets: Iterable[Widget], area: Rect) -> list[Color] | None:
        """What some widgets paint in an area, as a few mean colours from left to right."""
        ops: list[Op] = []
        for widget in widgets:
            if (own := self.ops_of(widget)) is None:
                return None
            ops += (op for op in own if op.bounds.overlaps(area))
        fills = [op.color for op in ops if isinstance(op, Fill) and op.bounds.covers(area)]
        if len(fills) == len(ops):
            color = CLEAR
            for fill in fills:
                color = over(fill, color)
            return [color]
        return self._painted(ops, area)

    def _painted(self, ops: list[Op], area: Rect) -> list[Color] | None:
        from PIL import Image

        from formspec_anim.paint.painter import Painter

        textures = self._client.textures
        if any(textures.get(op.look.texture).problems for op in ops if isinstance(op, Picture)):
            return None
        image = Painter(textures, self._client.window.size).paint(ops, area, CLEAR)
        data = image.resize((_SAMPLES, 1), Image.Resampling.BOX).tobytes()
        return [Color(*data[at : at + 4]) for at in range(0, len(data), 4)]


def _mean(colors: tuple[Color, ...]) -> Color:
    return Color(*(sum(levels) // len(colors) for levels in zip(*colors, strict=True)))


def over(above: Color, below: Color) -> Color:
    if above.alpha == 255 or not below.alpha:
        return above
    through = below.alpha * (255 - above.alpha) / 255
    alpha = above.alpha + through
    pairs = zip(above[:3], below[:3], strict=True)
    red, green, blue = (round((a * above.alpha + b * through) / alpha) for a, b in pairs)
    return Color(red, green, blue, round(alpha))
