"""Boxes, images and backgrounds."""

from typing import Annotated

from formspec_anim.base.color import CLEAR, parse_color
from formspec_anim.base.geometry import NOWHERE, Rect
from formspec_anim.base.numbers import to_int
from formspec_anim.form.layout import skin
from formspec_anim.form.layout.builder import Builder
from formspec_anim.form.layout.element import BaseElement
from formspec_anim.form.layout.pen import Pen
from formspec_anim.form.layout.style import Style
from formspec_anim.form.layout.widget import BOX_LAYER, IMAGE_LAYER, LAST_LAYER, Draw, Drawing, View
from formspec_anim.paint.ops import Look
from formspec_anim.syntax.escapes import split
from formspec_anim.syntax.kinds import ColorText, Extent, Flag, Middle, Position, Texture
from formspec_anim.syntax.signature import Since

_BOX_ALPHA = 0x8C


def _noclip(form: Builder, style: Style) -> bool:
    return style.flag("noclip", form.version < 3)


def has_area(middle: Rect) -> bool:
    """Whether the middle's signed area is above 0. Only then is an image nine-sliced."""
    return middle.width * middle.height > 0


def add_image(form: Builder, element: BaseElement, rect: Rect, texture: str, draw: Draw) -> None:
    # style[] knows an image by its texture.
    noclip = _noclip(form, form.styles.style(texture, "image"))
    form.add(Drawing(element, rect, draw, noclip=noclip, layer=IMAGE_LAYER, solid=False))


def _still(texture: str, middle: Rect) -> Draw:
    look = Look(texture, middle if has_area(middle) else NOWHERE)

    def draw(view: View, pen: Pen) -> None:
        if texture or look.middle != NOWHERE:
            pen.picture(view.rect, look)
        else:
            pen.fill(view.rect, skin.BEVEL.dark)

    return draw


class Image(BaseElement):
    """A texture, stretched or nine-sliced."""

    names = ("image",)
    pos: Position
    size: Extent
    texture: Texture
    middle: Annotated[Middle, Since(6)] = NOWHERE

    def place(self, form: Builder) -> None:
        rect = form.grid.image(self.pos, self.size)
        add_image(form, self, rect, self.texture, _still(self.texture, self.middle))


class UnscaledImage(BaseElement):
    """A texture at its own size in pixels."""

    names = ("image",)
    pos: Position
    texture: Texture

    def place(self, form: Builder) -> None:
        image = form.client.textures.get(self.texture).image
        rect = Rect.at(form.grid.point(self.pos), image.size if image else (0, 0))
        add_image(form, self, rect, self.texture, _still(self.texture, NOWHERE))


class Background(BaseElement):
    """A texture behind all elements. With `auto_clip` it fills the form."""

    names = ("background", "background9")
    pos: Position
    size: Extent
    texture: Texture
    auto_clip: Flag = False
    middle: Annotated[Middle, Since(1)] = NOWHERE

    def place(self, form: Builder) -> None:
        look = Look(self.texture, self.middle)
        behind = Drawing(
            self,
            form.grid.background(self.pos, self.size),
            lambda view, pen: pen.picture(view.rect, look),
            noclip=True,
            layer=LAST_LAYER,
            solid=False,
        )
        form.backgrounds.append(behind)
        if not self.auto_clip:
            return
        # The position is then a margin: inward in real units, outward in legacy pixels.
        if form.grid.real:
            x, y = form.grid.point(self.pos)
        else:
            x, y = (-to_int(value) for value in split(self.raws[0], ","))
        seen = form.rect.clipped(form.client.window)
        behind.rect = seen.inset(x, y).moved(-form.rect.left, -form.rect.top)


class Box(BaseElement):
    """A coloured rectangle. With no colour of its own, its style gives corners and borders."""

    names = ("box",)
    pos: Position
    size: Extent
    color: ColorText

    def place(self, form: Builder) -> None:
        style = form.styles.style("", "box")
        color = parse_color(self.color, _BOX_ALPHA)

        def draw(view: View, pen: Pen) -> None:
            if color:
                pen.fill(view.rect, color)
            else:
                _draw_styled_box(view, pen, style)

        rect = form.grid.box(self.pos, self.size)
        form.add(Drawing(self, rect, draw, noclip=_noclip(form, style), layer=BOX_LAYER))


def _draw_styled_box(view: View, pen: Pen, style: Style) -> None:
    corners, sides = (
        tuple(parse_color(color) or CLEAR for color in style.four(name))
        for name in ("colors", "bordercolors")
    )
    widths = [to_int(width) for width in style.four("borderwidths")]

    def grown(top: int, right: int, bottom: int, left: int) -> Rect:
        box = view.rect
        return Rect(box.left - left, box.top - top, box.right + right, box.bottom + bottom)

    # A border lies outside the box, or inside it if its width is negative.
    inner = grown(*(min(width, 0) for width in widths))
    outer = grown(*(max(width, 0) for width in widths))
    pen.gradient(inner, corners)
    borders = (
        outer._replace(bottom=inner.top),
        Rect(inner.right, inner.top, outer.right, inner.bottom),
        outer._replace(top=inner.bottom),
        Rect(outer.left, inner.top, inner.left, inner.bottom),
    )
    for rect, color in zip(borders, sides, strict=True):
        pen.clipped_to(view.outer.clipped(outer)).fill(rect, color)
