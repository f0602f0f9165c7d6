"""Sets a hypertext's pieces in lines, around its floating images."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from formspec_anim.base.geometry import Rect, Size, f32, trunc
from formspec_anim.base.numbers import to_int
from formspec_anim.form.layout.client import Client
from formspec_anim.media.text.fontbook import DEFAULT_SIZE, Face
from formspec_anim.media.text.markup import Document, Piece

if TYPE_CHECKING:
    from formspec_anim.media.text.font import Font

_GAP = 10  # between paragraphs, and around a float
_ITEM_SIZE = (80, 80)


class Atom(NamedTuple):
    """A piece with its size."""

    piece: Piece
    width: int
    height: int
    font: Font | None = None
    descent: int = 0

    @property
    def side(self) -> str:
        side = "" if self.font else self.piece.style.get("float", "")
        return side if side in ("left", "right") else ""


class Placed(NamedTuple):
    atom: Atom
    rect: Rect
    advance: int  # with its share of a justified line


class Typeset(NamedTuple):
    pieces: list[Placed]
    height: int


def _measure(piece: Piece, client: Client) -> Atom:
    style = piece.style
    if piece.kind in ("img", "item"):
        return Atom(piece, *_picture_size(piece, client))
    mono = style["font"] == "mono"
    # Sizes are written for the default font size, and grow with the player's setting.
    size = int(to_int(style["size"]) % 2**32 / DEFAULT_SIZE * client.fonts.setting(mono=mono) + 0.5)
    face = Face(size, mono, bool(style.get("bold")), bool(style.get("italic")))
    font = client.fonts.get(face)
    height = font.line_height
    return Atom(piece, font.width(piece.text), height, font, height - 1 - font.ascent)


def _picture_size(piece: Piece, client: Client) -> Size:
    width, height = (max(to_int(piece.style.get(key, "")), 0) for key in ("width", "height"))
    if width and height:
        return width, height
    image = client.textures.get(piece.text).image if piece.kind == "img" else None
    own = image.size if image else _ITEM_SIZE
    if width or height:
        return width or own[0] * height // own[1], height or own[1] * width // own[0]
    return own


def flow(document: Document, width: int, client: Client) -> Typeset:
    margin, placed = document.margin, []
    floats: list[Rect] = []
    y = 0
    for index, paragraph in enumerate(document.paragraphs):
        y += _GAP if index else margin
        atoms = [_measure(piece, client) for piece in paragraph.pieces]
        for atom in atoms:
            if atom.side:
                x = margin if atom.side == "left" else width - atom.width - margin
                floats.append(Rect.at((x, y), (atom.width, atom.height)))
                placed.append(Placed(atom, floats[-1], 0))
        start = 0
        while start < len(atoms):
            # Floats above this line can no longer matter.
            floats = [rect for rect in floats if rect.bottom + _GAP >= y]
            left, right, y = _room(floats, margin, width - margin, y)
            first, last, start, height = _fill_line(atoms, start, (right - left) % 2**32)
            ends_paragraph = last == len(atoms)
            align = "left" if paragraph.align == "justify" and ends_paragraph else paragraph.align
            line = [atom for atom in atoms[first:last] if not atom.side]
            placed += _set_line(line, Rect(left, y, right, y), align)
            y += height
    written = (piece for paragraph in document.paragraphs for piece in paragraph.pieces)
    order = {id(piece): index for index, piece in enumerate(written)}
    placed.sort(key=lambda each: order[id(each.atom.piece)])  # a float lies over earlier words
    return Typeset(placed, max([y, *(rect.bottom for rect in floats)]) + margin)


def _room(floats: list[Rect], start: int, end: int, y: int) -> tuple[int, int, int]:
    """The first line at or below `y` that the floats leave room on: its ends and its top."""
    while True:
        left, right = start, end
        beside = [rect.inset(-_GAP, -_GAP) for rect in floats]
        beside = [rect for rect in beside if rect.top <= y <= rect.bottom]
        for rect in beside:
            if rect.left <= left:
                left = right if rect.right >= right else max(left, rect.right)
            elif rect.right >= right:
                right = min(right, rect.left)
        if right > left or not beside:
            return left, right, y
        y = min(rect.bottom for rect in beside) + 1


def _fill_line(atoms: list[Atom], start: int, room: int) -> tuple[int, int, int, int]:
    """The line's atoms without the spaces at its ends, the next line's start, and the height."""
    first = start
    while first < len(atoms) and atoms[first].piece.kind == "space":
        first += 1
    last = end = first
    used = 0
    while end < len(atoms) and (not used or used + atoms[end].width <= room):
        if not (atom := atoms[end]).side:
            used += atom.width
            last = last if atom.piece.kind == "space" else end + 1
        end += 1
    return first, last, end, max([0, *(atom.height for atom in atoms[start:end] if not atom.side)])


def _set_line(line: list[Atom], rect: Rect, align: str) -> list[Placed]:
    # The client's spare width is unsigned, so a word that is too long flies out of sight.
    spare = (rect.width - sum(atom.width for atom in line)) % 2**32
    gaps = sum(atom.piece.kind != "space" for atom in line) - 1
    stretch = f32(spare / gaps) if align == "justify" and gaps > 0 else 0
    x = rect.left + {"center": spare / 2, "right": spare}.get(align, 0)
    baseline = rect.top + max([0, *(atom.height - atom.descent for atom in line)])
    placed = []
    for atom in line:
        corner = trunc(x), baseline + atom.descent - atom.height if atom.font else rect.top
        x = f32(f32(x + atom.width) + (stretch if atom.piece.kind == "space" else 0))
        placed.append(Placed(atom, Rect.at(corner, atom[1:3]), trunc(x - corner[0])))
    return placed
