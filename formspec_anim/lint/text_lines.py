"""The lines of text that a form draws, and where their letters lie. No glyph is painted."""

from collections.abc import Iterator
from typing import NamedTuple

from formspec_anim.base.color import Color
from formspec_anim.base.geometry import Rect
from formspec_anim.form.elements.row_list import RowList
from formspec_anim.form.layout.pen import Pen, PlacedText, Sheet
from formspec_anim.lint.families import BUTTONS, FIELDS
from formspec_anim.lint.placed import FAR, PlacedWidget, placed_in
from formspec_anim.lint.subject import Subject, read_value
from formspec_anim.media.text.styled import LINE_BREAK
from formspec_anim.media.textures.pieces import shown

_CAPTIONED = (*BUTTONS, "checkbox")
_WITH_TEXT = (*FIELDS, "hypertext", "table", "textlist", "dropdown", "tabheader")
_EVERYWHERE = Rect(-FAR, -FAR, FAR, FAR)
# Of a list's rows, or a text's lines, those in this many pixels are looked at.
_MOST_HEIGHT = 4000


class TextLine(NamedTuple):
    box: PlacedText
    start: int  # in the box's text
    text: str  # without the spaces at its ends
    ink: Rect  # from the top of its small letters to their feet

    @property
    def title(self) -> str:
        return shown(" ".join(self.text[:200].split()))

    def parts(self) -> Iterator[tuple[Color, str, Rect]]:
        """Its pieces of one colour."""
        styled, font = self.box.styled.part(self.start, self.start + len(self.text)), self.box.font
        edges = sorted({0, *(at for at, _ in styled.marks[:20])})
        left = self.ink.left
        for start, end in zip(edges, [*edges[1:], len(self.text)], strict=True):
            text = self.text[start:end]
            right = left + font.width(text) if edges[1:] else self.ink.right
            ink = Rect(left, self.ink.top, right, self.ink.bottom)
            yield styled.color_at(start, self.box.color), text, ink
            left = right


class WidgetText(NamedTuple):
    placed: PlacedWidget
    lines: list[TextLine]

    def seen(self) -> Iterator[tuple[TextLine, Rect]]:
        """Each line that shows in its widget, with the part of its ink that does."""
        clip = self.placed.view.clip
        for line in self.lines:
            if not (ink := line.ink.clipped(line.box.clip).clipped(clip)).empty:
                yield line, ink


def _lines_of(box: PlacedText) -> Iterator[TextLine]:
    font, (left, top), start = box.font, box.corner, 0
    spare = font.line_height // 4
    for line in LINE_BREAK.split(box.text, _MOST_HEIGHT):
        start = box.text.index(line, start)
        if text := line.strip():
            indent = len(line) - len(line.lstrip())
            x = left + font.width(line[:indent])
            ink = Rect(x, top + spare, x + font.width(text), top + font.line_height - spare)
            yield TextLine(box, start + indent, text, ink)
        start, top = start + len(line), top + font.line_height


def widget_texts(subject: Subject) -> list[WidgetText]:
    """Each of the form's own widgets that has text, from back to front."""
    found = []
    for placed in subject.shared(placed_in):
        view, _, kind, is_text = placed
        element = view.widget.element
        captioned = kind in _CAPTIONED and read_value(element, "label")
        if not (is_text or captioned or kind in _WITH_TEXT) or min(view.rect.size) <= 1:
            continue
        if isinstance(view.widget, RowList):  # so that it draws the rows below too
            view = view._replace(rect=view.rect._replace(bottom=view.rect.top + _MOST_HEIGHT))
        clip = _EVERYWHERE._replace(bottom=view.rect.bottom + _MOST_HEIGHT)
        sheet = Sheet(measuring=True)
        view.widget.draw(view, Pen(subject.layout.client, sheet, element, clip))
        if lines := [line for box in sheet.texts for line in _lines_of(box)]:
            found.append(WidgetText(placed, lines))
    return found
