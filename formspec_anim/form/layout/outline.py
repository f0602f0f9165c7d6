"""A debugging overlay: the unit grid, and each element's box and name."""

from formspec_anim.base.color import Color
from formspec_anim.base.geometry import Rect, union
from formspec_anim.form.layout.display import Display
from formspec_anim.form.layout.pen import Pen, Sheet
from formspec_anim.form.layout.state import State
from formspec_anim.form.layout.views import views_of
from formspec_anim.media.text.fontbook import Face
from formspec_anim.media.text.styled import Styled

_GRID = Color(255, 255, 255, 56)
_TAG = Color(0, 0, 0, 170)
_CONTROL = Color(255, 214, 10)
_OTHER = Color(80, 220, 255)


def with_outline(shown: Display, state: State) -> Display:
    layout, sheet = shown.layout, Sheet()
    client, font = layout.client, layout.client.fonts.get(Face(size=10))
    views = [view for view in views_of(layout, state) if not view.clip.empty]
    if views:
        _grid(
            Pen(client, sheet, views[0].widget.element, layout.rect.clipped(client.window)), shown
        )
    tagged = set()
    for view in views:
        element, name = view.widget.element, view.widget.name
        pen, color = Pen(client, sheet, element, view.outer), _CONTROL if name else _OTHER
        pen.frame(view.rect, color)
        if element not in tagged:
            tagged.add(element)
            tag = name or element.node.name
            rect = Rect.at(view.clip.inset(1, 1).corner, (font.width(tag) + 3, font.line_height))
            pen.label(Styled(tag, background=_TAG), rect, font, color, ("center", "start"))
    bounds = union([shown.bounds, *(op.bounds for op in sheet.ops)])
    return shown._replace(ops=(*shown.ops, *sheet.ops), bounds=bounds)


def _grid(pen: Pen, shown: Display) -> None:
    form, grid = shown.layout.rect, shown.layout.grid
    if grid.units.slot < 4:  # the lines would be all that one sees
        return
    for unit in range(max(pen.clip.right - form.left, pen.clip.bottom - form.top) // 4)[:4096]:
        x, y = grid.point((unit, unit))
        pen.fill(Rect.at((form.left + x, form.top), (1, form.height)), _GRID)
        pen.fill(Rect.at((form.left, form.top + y), (form.width, 1)), _GRID)
