"""hypertext[] and hypertip[]."""

from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, NamedTuple

from formspec_anim.base.color import BLACK, WHITE, Color, parse_color
from formspec_anim.base.geometry import NOWHERE, Point, Rect, f32, trunc
from formspec_anim.form.elements.fields import resolved
from formspec_anim.form.elements.hypertext_flow import Typeset, flow
from formspec_anim.form.elements.images import has_area
from formspec_anim.form.elements.item_icon import draw_stack
from formspec_anim.form.elements.scrollbar import Bar, Range, attach_bar, overflow
from formspec_anim.form.elements.tooltips import TooltipColors
from formspec_anim.form.layout.builder import Builder
from formspec_anim.form.layout.element import BaseElement
from formspec_anim.form.layout.pen import Pen
from formspec_anim.form.layout.state import State
from formspec_anim.form.layout.style import Style
from formspec_anim.form.layout.widget import CONTROL_LAYER, Draw, TipArea, View, Widget
from formspec_anim.media.scene.items import parse_stack
from formspec_anim.media.scene.scene import Scene
from formspec_anim.media.text.markup import Document, Piece
from formspec_anim.media.text.styled import read_colors, strip_escapes
from formspec_anim.paint.ops import Look
from formspec_anim.syntax.kinds import (
    Extent,
    Kind,
    Markup,
    Name,
    Number,
    Pair,
    Position,
    Reference,
    read_pair,
)
from formspec_anim.syntax.signature import Since

_Spot = Annotated[Pair | None, Kind("position", lambda raw: read_pair(raw) if raw else None)]


def _document(form: Builder, element: BaseElement) -> Document:
    return Document(form.client.translate(resolved(form, element, "text")))


def _draw_page(
    pen: Pen, page: Typeset, corner: Point, color: Color, scene: Scene, pointer: Point | None = None
) -> None:
    placed = [(each, each.rect.moved(*corner)) for each in page.pieces]
    under = (each for each, rect in placed if pointer and rect.holds(pointer))
    action = next((each.atom.piece.action for each in under), None)
    for (atom, _, advance), rect in placed:
        kind, text, style, own_action = atom.piece
        if not rect.overlaps(pen.clip):
            continue
        if atom.font:
            key = "hovercolor" if action and own_action == action else "color"
            ink = parse_color(style.get(key, "")) or color
            if kind == "word":
                pen.text(read_colors(text), rect.corner, atom.font, ink)
            if style.get("underline"):
                y, half = rect.bottom - (atom.descent >> 1), atom.descent >> 3
                pen.fill(Rect(rect.left, y - half - 1, rect.left + advance, y + half), ink)
        elif kind == "img":
            pen.picture(rect, Look(text))
        else:
            draw_stack(pen, rect, parse_stack(text), scene)


class HyperText(BaseElement):
    """Text with markup: styles, links, images and items."""

    names = ("hypertext",)
    since = Since(2)
    pos: Position
    size: Extent
    name: Name
    text: Markup

    def place(self, form: Builder) -> None:
        box = form.add(PageBox(self, form.grid.textarea(self.pos, self.size), self.name))
        box.form, box.document = form, _document(form, self)
        attach_bar(form, box, box.range_in, box.rect.height // 10, layer=CONTROL_LAYER)


class Link(NamedTuple):
    name: str
    text: str
    rects: list[Rect]


def text_of(pieces: Iterable[Piece]) -> str:
    words = (piece.text if piece.kind == "word" else " " for piece in pieces)
    return " ".join(strip_escapes("".join(words)).split())


class PageBox(Widget):
    form: Builder
    document: Document
    scrollbar: Bar

    @cached_property
    def _page(self) -> Typeset:
        client, (width, height) = self.form.client, self.rect.size
        page = flow(self.document, width, client)
        if page.height <= height:
            return page
        return flow(self.document, width - client.scrollbar_width, client)

    def range_in(self, state: State) -> Range | None:
        return overflow(self._page.height, self.rect.height)

    def _corner(self, view: View) -> Point:
        spare = max(view.rect.height - self._page.height, 0)
        drop = {"top": 0, "middle": spare // 2, "bottom": spare}[self.document.valign]
        return view.rect.left, view.rect.top + drop - self.scrollbar.position(view.state)

    def texts(self, state: State) -> list[str]:
        return [text_of(paragraph.pieces) for paragraph in self.document.paragraphs]

    def links(self, view: View) -> list[Link]:
        parts: dict[int, list[tuple[Piece, Rect]]] = {}
        corner = self._corner(view)
        for each in self._page.pieces:
            if action := each.atom.piece.action:
                parts.setdefault(action.offset, []).append(
                    (each.atom.piece, each.rect.moved(*corner))
                )
        return [
            Link(
                action.attributes.get("name", ""),
                text_of(piece for piece, _ in some),
                [rect for _, rect in some],
            )
            for some in parts.values()
            if (action := some[0][0].action)
        ]

    def press(self, view: View) -> State:
        for link in self.links(view):
            if any(rect.holds(view.pointer) for rect in link.rects):
                return view.sending(f"action:{link.name}")
        return view.state

    def draw(self, view: View, pen: Pen) -> None:
        if self.document.background:
            pen.fill(view.rect, self.document.background)
        pointer = view.pointer if view.hovered else None
        _draw_page(pen, self._page, self._corner(view), WHITE, self.form.scene, pointer)


def _hypertip(form: Builder, element: "HyperTip | AreaHyperTip", *, styled_now: bool) -> Draw:
    colors, margin = form.shared(TooltipColors), form.units.half_button
    spot = form.grid.point(element.spot) if element.spot else None
    early = form.styles.style(element.name, "hypertip"), colors.background, colors.text

    def draw(view: View, pen: Pen) -> None:
        late = form.styles.style(element.name, "hypertip"), colors.background, colors.text
        style, background, color = early if styled_now else late
        document, window = _document(form, element), pen.client.window
        width = max(trunc(f32(element.width * pen.client.fonts.setting())), 1)
        page = flow(document, width, pen.client)
        x, y = spot or (view.pointer[0] + margin, view.pointer[1] + margin)
        corner = min(x, window.right - width), min(y, window.bottom - page.height)
        rect = Rect.at(corner, (width, page.height))
        if spot:  # it counts from the parent, like the element's own position
            own = view.widget.rect
            rect = rect.moved(view.rect.left - own.left, view.rect.top - own.top)
        seen = rect.clipped(window if style.flag("noclip", True) else view.outer)
        _draw_paper(pen, seen, document.background or style.color("bgcolor", background), style)
        _draw_page(pen.within(seen), page, rect.corner, color, form.scene)

    return draw


def _draw_paper(pen: Pen, rect: Rect, color: Color, style: Style) -> None:
    pen.fill(rect, color)
    if style.flag("border", True):
        pen.frame(Rect(rect.left, rect.top, rect.right + 1, rect.bottom + 1), BLACK)
    middle = style.insets("bgimg_middle")
    pen.picture(rect, Look(style.text("bgimg"), middle if has_area(middle) else NOWHERE))


class HyperTip(BaseElement):
    """A tooltip with markup, for a named element. Its width is in ems."""

    names = ("hypertip",)
    since = Since(17)
    target: Reference
    spot: _Spot
    width: Number
    name: Name
    text: Markup

    @classmethod
    def resembles(cls, raws: list[str]) -> bool:
        return "," not in raws[0]

    @classmethod
    def accepts(cls, count: int) -> bool:
        return count in (5, 6)  # the client ignores a sixth

    def place(self, form: Builder) -> None:
        form.rich_tooltips[self.target] = _hypertip(form, self, styled_now=False)


class AreaHyperTip(BaseElement):
    """A tooltip with markup, for a box."""

    names = ("hypertip",)
    since = Since(17)
    pos: Position
    size: Extent
    spot: _Spot
    width: Number
    name: Name
    text: Markup

    @classmethod
    def resembles(cls, raws: list[str]) -> bool:
        return "," in raws[0]

    def place(self, form: Builder) -> None:
        noclip = form.styles.style(self.name, "hypertip").flag("noclip", True)
        rect, tip = form.grid.box(self.pos, self.size), _hypertip(form, self, styled_now=True)
        form.add(TipArea(self, rect, tip, noclip=noclip, solid=False)).rich = True
