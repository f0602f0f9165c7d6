"""Sets a hypertext's pieces in lines, around its floating images."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import dropwhile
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
    def is_space(self) -> bool:
        return self.piece.kind == "space"

    @property
    def side(self) -> str:
        side = "" if self.font else self.piece.style.get("float", "")
        return side if side in ("left", "right") else ""


class PlacedAtom(NamedTuple):
    atom: Atom
    rect: Rect
    advance: int  # with its share of a justified line


class Typeset(NamedTuple):
    pieces: list[PlacedAtom]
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
    margin = document.margin
    pieces: list[PlacedAtom] = []
    floats: list[PlacedAtom] = []
    y, bottom = margin, 0
    for paragraph in document.paragraphs:
        atoms = [_measure(piece, client) for piece in paragraph.pieces]
        placed: dict[int, PlacedAtom] = {}
        for index, atom in enumerate(atoms):
            if atom.side:
                x = margin if atom.side == "left" else width - margin - atom.width
                placed[index] = PlacedAtom(atom, Rect.at((x, y), (atom.width, atom.height)), 0)
        floats += placed.values()
        start = 0
        while start < len(atoms):
            floats = [each for each in floats if y <= each.rect.bottom + _GAP]
            room = _room(floats, margin, width - margin, y)
            end = _line_end(atoms, start, room.width)
            shown = _shown(atoms, range(start, end))
            stretch = paragraph.align == "justify" and shown[-1:] != [len(atoms) - 1]
            line = _set([atoms[index] for index in shown], room, paragraph.align, stretch)
            placed.update(zip(shown, line, strict=True))
            y = room.top + max(0 if atom.side else atom.height for atom in atoms[start:end])
            start = end
        pieces += (placed[index] for index in sorted(placed))
        y, bottom = y + _GAP, y
    lowest = max([bottom, *(each.rect.bottom for each in pieces if each.atom.side)])
    return Typeset(pieces, lowest + margin)


def _room(floats: list[PlacedAtom], left: int, right: int, y: int) -> Rect:
    """The first strip from `y` down that the floats leave open. None of them starts below `y`."""
    room = Rect(left, y, right, y)
    for atom, rect, _ in sorted(floats, key=lambda each: -each.rect.bottom):
        if atom.side == "left":
            room = room._replace(left=max(room.left, rect.right + _GAP))
        else:
            room = room._replace(right=min(room.right, rect.left - _GAP))
        if room.width <= 0:
            below = rect.bottom + _GAP + 1
            return _room([f for f in floats if f.rect.bottom > rect.bottom], left, right, below)
    return room


def _line_end(atoms: list[Atom], start: int, room: int) -> int:
    """The index of the first atom that does not fit on the line from `start`."""
    used = 0
    for index in dropwhile(lambda at: atoms[at].is_space, range(start, len(atoms))):
        if used and 0 <= room < used + atoms[index].width:
            return index
        used += 0 if atoms[index].side else atoms[index].width
    return len(atoms)


def _shown(atoms: list[Atom], line: range) -> list[int]:
    """The line without its floats and the spaces at its ends."""
    inner = [at for at in dropwhile(lambda at: atoms[at].is_space, line) if not atoms[at].side]
    return list(dropwhile(lambda at: atoms[at].is_space, reversed(inner)))[::-1]


def _set(atoms: list[Atom], room: Rect, align: str, stretch: bool) -> Iterator[PlacedAtom]:
    spare = (room.width - sum(atom.width for atom in atoms)) % 2**32  # unsigned in the client
    gaps = sum(not atom.is_space for atom in atoms) - 1
    widening = f32(spare / gaps) if stretch and gaps > 0 else 0
    baseline = room.top + max((atom.height - atom.descent for atom in atoms), default=0)
    x = room.left + spare * {"center": 0.5, "right": 1}.get(align, 0)
    for atom in atoms:
        corner = trunc(x), baseline + atom.descent - atom.height if atom.font else room.top
        extra = widening if atom.is_space else 0
        after = f32(x + atom.width) + extra
        yield PlacedAtom(atom, Rect.at(corner, (atom.width, atom.height)), trunc(after - corner[0]))
        x = f32(after)
