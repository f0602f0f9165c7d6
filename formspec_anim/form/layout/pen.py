"""The pen that widgets draw with. It clips, and turns each call into draw operations."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, Literal, NamedTuple

from formspec_anim.base.color import WHITE, Color
from formspec_anim.base.findings import Problem
from formspec_anim.base.geometry import Point, Rect, div, union
from formspec_anim.form.layout.client import Client
from formspec_anim.media.text.styled import LINE_BREAK, Styled
from formspec_anim.paint.ops import Animated, Fill, Glyphs, Gradient, Look, Op, Picture, Solid
from formspec_anim.schedule.track import Track
from formspec_anim.syntax.signature import Typed

if TYPE_CHECKING:
    from formspec_anim.media.meshes.figure import Figure
    from formspec_anim.media.text.font import Font

_STRIDE = 4096

Align = Literal["start", "center", "end"]


class PlacedText(NamedTuple):
    """A drawn text with its font and place, for the checks on layout."""

    element: Typed
    text: str
    font: Font
    corner: Point
    clip: Rect
    styled: Styled
    color: Color  # where `styled` has none


class Sheet:
    """Collects the draw operations, texts and problems of one picture."""

    def __init__(self, *, measuring: bool = False) -> None:
        self.measuring = measuring  # for the checks: no glyph and no item is drawn
        self.ops: list[Op | Animated] = []
        self.texts: list[PlacedText] = []
        # Each with the first element that it came from.
        self.textures: dict[str, Typed] = {}
        self.problems: dict[Problem, Typed] = {}
        self.missing_glyphs: dict[str, Typed] = {}

    def add(self, other: Sheet) -> None:
        """Append all that was drawn on another sheet."""
        self.ops += other.ops
        self.texts += other.texts
        for texture, element in other.textures.items():
            self.textures.setdefault(texture, element)
        for problem, element in other.problems.items():
            self.problems.setdefault(problem, element)
        for char, element in other.missing_glyphs.items():
            self.missing_glyphs.setdefault(char, element)


def edges_of(rect: Rect) -> tuple[Rect, ...]:
    """Return the four edges of a rectangle, each one pixel thick."""
    left, top, right, bottom = rect
    return (
        Rect(left, top, right, top + 1),
        Rect(left, bottom - 1, right, bottom),
        Rect(left, top + 1, left + 1, bottom - 1),
        Rect(right - 1, top + 1, right, bottom - 1),
    )


def fills(rects: Iterable[Rect], clip: Rect, color: Color) -> tuple[Fill, ...]:
    """Return a fill for each rectangle's visible part."""
    seen = [rect.clipped(clip) for rect in rects] if color.alpha else ()
    return tuple([Fill(bounds, color) for bounds in seen if not bounds.empty])


class Pen(NamedTuple):
    client: Client
    sheet: Sheet
    element: Typed
    clip: Rect

    def within(self, rect: Rect) -> Pen:
        return self.clipped_to(self.clip.clipped(rect))

    def clipped_to(self, clip: Rect) -> Pen:
        return Pen(self.client, self.sheet, self.element, clip)

    def unclipped(self) -> Pen:
        return self.clipped_to(self.client.window)

    def report(self, problems: Iterable[Problem]) -> None:
        for problem in problems:
            self.sheet.problems.setdefault(problem, self.element)

    def fill(self, rect: Rect, color: Color) -> None:
        if color.alpha and not (bounds := rect.clipped(self.clip)).empty:
            self.sheet.ops.append(Fill(bounds, color))

    def frame(self, rect: Rect, color: Color) -> None:
        self.sheet.ops += fills(edges_of(rect), self.clip, color)

    def gradient(self, rect: Rect, corners: tuple[Color, ...]) -> None:
        """Fill with four corner colours. Clipping moves the corners, as in the client."""
        if len(set(corners)) == 1:
            self.fill(rect, corners[0])
        elif not (bounds := rect.clipped(self.clip)).empty:
            self.sheet.ops.append(Gradient(bounds, corners))

    def picture(self, rect: Rect, look: Look) -> None:
        self.animation(rect, None, lambda _: look)

    def animation(self, rect: Rect, track: Track | None, look_of: Callable[[int], Look]) -> None:
        first = look_of(0)
        if not first.texture or (bounds := rect.clipped(self.clip)).empty:
            return
        is_strip = first.frames > 1
        for frame in range(1 if track is None or is_strip else track.frames):
            self.sheet.textures.setdefault(look_of(frame).texture, self.element)
        if track is None:
            self.sheet.ops.append(Picture(bounds, rect, first))
        else:
            at = cache(lambda frames: Picture(bounds, rect, look_of(frames[0])))
            self.sheet.ops.append(Animated(bounds, (track,), at))

    def figure(self, rect: Rect, figure: Figure) -> None:
        self.report(figure.problems)
        if (bounds := rect.clipped(self.clip)).empty:
            return
        still = Solid(bounds, rect, figure, ())
        moving = Animated(bounds, figure.tracks, lambda frames: still._replace(frames=frames))
        self.sheet.ops.append(moving if figure.tracks else still)

    def label(
        self,
        text: Styled,
        rect: Rect,
        font: Font,
        color: Color = WHITE,
        align: tuple[Align, Align] = ("start", "start"),
    ) -> None:
        """Draw text that has a box of its own. The lines are aligned as one block."""
        pen = self.within(rect)
        if text.background:
            pen.fill(rect, text.background)
        if text.text:
            (width, height), (x, y) = font.measure(text.text), rect.center
            left = {"start": rect.left, "center": x - width // 2, "end": rect.right - width}
            top = {"start": rect.top, "center": y - height // 2, "end": rect.bottom - height}
            pen.text(text, (left[align[0]], top[align[1]]), font, color)

    def caption(
        self, text: Styled, rect: Rect, font: Font, color: Color = WHITE, *, centered: bool = False
    ) -> None:
        """Draw text that is part of a widget, at the middle height of `rect`."""
        height = (len(LINE_BREAK.findall(text.text)) + 1) * font.line_height
        indent = div(rect.width - font.measure(text.text)[0], 2) if centered else 0
        self.text(text, (rect.left + indent, rect.top + div(rect.height - height, 2)), font, color)

    def text(self, text: Styled, corner: Point, font: Font, color: Color = WHITE) -> None:
        if not text.text:
            return
        self.sheet.texts.append(
            PlacedText(self.element, text.text, font, corner, self.clip, text, color)
        )
        if self.sheet.measuring:
            return
        (left, top), start = corner, 0
        above = (self.clip.top - top) // font.line_height - 1
        if above > 0:
            *skipped, rest = LINE_BREAK.split(text.text, above)
            start, top = len(text.text) - len(rest), top + len(skipped) * font.line_height
        while top < self.clip.bottom and start <= len(text.text):
            line_break = LINE_BREAK.search(text.text, start)
            end = line_break.start() if line_break else len(text.text)
            if top + font.line_height > self.clip.top:
                self._line(text.part(start, end), left, top, font, color)
            start, top = line_break.end() if line_break else end + 1, top + font.line_height

    def _line(self, line: Styled, x: int, top: int, font: Font, color: Color) -> None:
        placed, text, start = [], line.text, 0
        while len(text) - start > _STRIDE:  # past what lies left of the clip
            if (end := x + font.unkerned_width(text[start : start + _STRIDE])) >= self.clip.left:
                break
            x, start = end, start + _STRIDE
        previous = text[start - 1 : start]
        # Characters of no width would never get to the right edge.
        for index, char in enumerate(text[start : start + _STRIDE + 8 * self.clip.width], start):
            if x >= self.clip.right:
                break
            glyph = font.glyphs[char]
            # A space, or a character that is clipped away, is not even kerned.
            if char != " " and x + glyph.advance > self.clip.left:
                x += font.kerning[previous, char] if previous else 0
                if glyph.missing:
                    self.sheet.missing_glyphs.setdefault(char, self.element)
                if not glyph.ink.empty:
                    placed.append((line.color_at(index, color) if line.marks else color, x, char))
            x, previous = x + glyph.advance, char
        for run_color, run in groupby(placed, key=lambda each: each[0]):
            chars = tuple(each[1:] for each in run)
            ink = union(font.glyphs[char].ink.moved(at, top) for at, char in chars)
            shadowed = Rect(ink.left, ink.top, ink.right + 1, ink.bottom + 1)
            if run_color.alpha and not (bounds := shadowed.clipped(self.clip)).empty:
                self.sheet.ops.append(Glyphs(bounds, top, font, run_color, chars))
