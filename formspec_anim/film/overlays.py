"""The drawings that a film adds to a form: rings, captions, players' names and the chat."""

from collections.abc import Iterator, Sequence
from typing import Any, cast

from formspec_anim.base.color import WHITE, Color
from formspec_anim.base.geometry import Point, Rect
from formspec_anim.form.layout.client import Client
from formspec_anim.form.layout.pen import Pen, Sheet, edges_of
from formspec_anim.media.text.font import Font
from formspec_anim.media.text.fontbook import Face
from formspec_anim.media.text.styled import Styled
from formspec_anim.media.text.wrap import wrap_label
from formspec_anim.paint.ops import Fill, Op

_DARK, _EDGE = Color(24, 24, 32, 255), Color(70, 70, 86, 255)
_GOLD, _GREY = Color(255, 204, 51, 255), Color(160, 160, 175, 255)
_PLAYERS = tuple(
    Color(*each, 255) for each in ((30, 105, 200), (190, 80, 10), (25, 125, 70), (140, 65, 185))
)
_PADDING, _CORNER = 8, 4  # pixels, at a GUI scale of 1


def ring(client: Client, box: Rect) -> list[Op]:
    """Gold with a dark rim, so that it shows on any form. It hides little of what is near."""
    thin = max(client.scaled(1), 1)
    colors = [_GOLD] * 3 * thin + [_DARK] * thin
    return [
        Fill(edge, color)
        for out, color in enumerate(colors)
        for edge in edges_of(box.inset(-out, -out))
    ]


def plate(client: Client, box: Rect, color: Color = _DARK, edge: Color = _EDGE) -> list[Op]:
    """A box with round corners. Its edge shows where the backdrop is as dark as it is."""
    radius = client.scaled(_CORNER)
    return [*_rounded(box, radius, edge), *_rounded(box.inset(1, 1), radius - 1, color)]


def _rounded(box: Rect, radius: int, color: Color) -> Iterator[Fill]:
    yield Fill(box.inset(0, radius), color)
    for row in range(radius):
        cut = round(radius - (radius**2 - (radius - row - 0.5) ** 2) ** 0.5)
        for top in box.top + row, box.bottom - row - 1:
            yield Fill(Rect(box.left + cut, top, box.right - cut, top + 1), color)


def _text(
    client: Client, text: Styled, corner: Point, clip: Rect, font: Font, color: Color = WHITE
) -> list[Op]:
    Pen(client, sheet := Sheet(), cast(Any, None), clip).text(text, corner, font, color)
    return cast(list[Op], sheet.ops)


def rows_of(text: Styled, font: Font, width: int) -> list[Styled]:
    """Wraps as the client does, but also breaks long words: some languages have no spaces."""
    wrapped, rows, start = wrap_label(text, font, width), [], 0
    for line in wrapped.text.split("\n"):
        end, used = start + len(line), 0
        for at, char in enumerate(line if font.width(line) > width else "", start):
            if (used := used + font.glyphs[char].advance) > width and at > start:
                rows.append(wrapped.part(start, at))
                start, used = at, font.glyphs[char].advance
        rows.append(wrapped.part(start, end))
        start = end + 1
    return rows


class Captions:
    """All of a film's captions, on a plate that holds the longest."""

    def __init__(self, client: Client, texts: set[str], width: int) -> None:
        self._client, self._font = client, client.fonts.get(Face(times=1.25))
        padding = client.scaled(_PADDING)
        self._rows = {text: self._balanced(text, width - 4 * padding) for text in texts}
        most = max(map(len, self._rows.values()), default=0)
        self.height = most and most * self._font.line_height + 2 * padding

    def _balanced(self, text: str, width: int) -> list[Styled]:
        """Rows of about the same length read better than a full one and a lone word."""
        rows = rows_of(Styled(text), self._font, width)
        longest_word = max(map(self._font.width, text.split()))
        for narrower in range(width, max(width // 2, longest_word), -16) if rows[1:] else ():
            if len(tried := rows_of(Styled(text), self._font, narrower)) > len(rows):
                break
            rows = tried
        return rows

    def draw(self, text: str, box: Rect) -> list[Op]:
        client, font, rows = self._client, self._font, self._rows[text]
        ops, top = plate(client, box), box.center[1] - len(rows) * font.line_height // 2
        for number, row in enumerate(rows):
            corner = box.center[0] - font.width(row.text) // 2, top + number * font.line_height
            ops += _text(client, row, corner, box, font)
        return ops


class NameTags:
    """A row with each player's name. The one whose screen this is has their own colour."""

    def __init__(self, client: Client, names: Sequence[str]) -> None:
        self._client, self._names = client, names
        self._font, self._padding = client.fonts.get(Face(bold=True)), client.scaled(_PADDING)
        self.height = self._font.line_height + self._padding if names[1:] else 0

    def draw(self, player: str, box: Rect) -> list[Op]:
        client, font, padding = self._client, self._font, self._padding
        widths = {name: font.width(name) + 4 * padding for name in self._names}
        if sum(widths.values()) + padding * (len(widths) - 1) > box.width:
            widths = {player: widths[player]}
        ops, left = [], box.left
        for name, width in widths.items():
            tag = Rect.at((left, box.top), (width, self.height))
            own = _PLAYERS[self._names.index(name) % len(_PLAYERS)]
            ops += plate(client, tag, own, WHITE) if name == player else plate(client, tag)
            corner = left + 2 * padding, box.top + padding // 2
            ops += _text(
                client, Styled(name), corner, tag, font, WHITE if name == player else _GREY
            )
            left = tag.right + padding
        return ops


def chat_box(window: Rect) -> Rect:
    """Where the client writes the chat. These margins do not grow with its GUI scale."""
    return Rect(10, 5, window.right - 20, window.bottom)


def chat(client: Client, rows: Sequence[Styled], box: Rect) -> list[Op]:
    font = client.font
    return [
        op
        for number, row in enumerate(rows)
        for op in _text(client, row, (box.left, box.top + number * font.line_height), box, font)
    ]
