"""Small pictures for a hover."""

import base64
import io

from PIL import Image, ImageDraw

from formspec_anim.base.geometry import union
from formspec_anim.base.source import Source
from formspec_anim.film.film import film_of
from formspec_anim.film.frames import area_of, still_of
from formspec_anim.form.form import Environment, lay_out
from formspec_anim.form.layout.display import display
from formspec_anim.form.layout.views import views_of
from formspec_anim.project.options import Options

_FORM_BOX, _TEXTURE_BOX = (440, 180), (256, 128)  # a hover in VS Code is 250 pixels high
_MARK, _MARK_EDGE, _MARK_WIDTH = "#ffd60a", "black", 2
_CHECKERS, _SQUARE = ("#999999", "#777777"), 8
# VS Code cuts a hover's text at 100,000 characters, and base64 takes four for three bytes.
_MOST_BYTES = 60_000


def marked_form(source: Source, element: int, environment: Environment) -> Image.Image | None:
    """The form with a frame around the element that starts at an offset, if that is visible."""
    layout, options = lay_out(source, environment).layout, Options(backdrop="none")
    if not layout.widgets:
        return None
    film = film_of(display(layout, layout.state), ())
    area, picture = area_of(film, options), still_of(film, options).convert("RGBA")
    picture.thumbnail(_FORM_BOX, Image.Resampling.LANCZOS)
    views = views_of(layout, layout.state)
    box = union([each.clip for each in views if each.widget.element.node.span.start == element])
    if not (box := box.clipped(area)).empty:
        scale, pen = picture.width / area.width, ImageDraw.Draw(picture)
        corners = [(at - origin) * scale for at, origin in zip(box, area.corner * 2, strict=True)]
        for color, outside in (_MARK_EDGE, _MARK_WIDTH + 1), (_MARK, _MARK_WIDTH):
            left, top = (max(each - outside, 0) for each in corners[:2])
            right = min(corners[2] + outside, picture.width - 1)
            bottom = min(corners[3] + outside, picture.height - 1)
            pen.rectangle((left, top, right, bottom), outline=color, width=_MARK_WIDTH)
    return picture


def texture_picture(texture: Image.Image) -> Image.Image:
    """With square pixels, on a pattern that shows what is transparent."""
    zoom = max(min(most // own for most, own in zip(_TEXTURE_BOX, texture.size, strict=True)), 1)
    top = texture.resize((texture.width * zoom, texture.height * zoom), Image.Resampling.NEAREST)
    top.thumbnail(_TEXTURE_BOX)
    pen = ImageDraw.Draw(below := Image.new("RGBA", top.size, _CHECKERS[0]))
    for y in range(0, top.height, _SQUARE):
        for x in range(y % (2 * _SQUARE), top.width, 2 * _SQUARE):
            pen.rectangle((x, y, x + _SQUARE - 1, y + _SQUARE - 1), _CHECKERS[1])
    return Image.alpha_composite(below, top)


def as_markdown(picture: Image.Image, title: str) -> str:
    """The picture is in the text itself, so that it also reaches an editor on another machine."""
    picture.save(data := io.BytesIO(), "PNG")
    while data.tell() > _MOST_BYTES:
        picture.quantize().save(data := io.BytesIO(), "PNG")
        picture = picture.resize((picture.width * 3 // 4 + 1, picture.height * 3 // 4 + 1))
    return f"![{title}](data:image/png;base64,{base64.b64encode(data.getvalue()).decode()})"
