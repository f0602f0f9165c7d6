"""An animation as the textures and the element of either dialect."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from PIL import Image

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.paths import free_name
from formspec_anim.film.importing.artwork import Artwork
from formspec_anim.film.rewrite.strips import pace_of
from formspec_anim.form.elements.animated import Clip
from formspec_anim.form.one_shot import Cells, for_old_clients, one_shot_of
from formspec_anim.syntax.escapes import escape

_COVER_CELLS = 64  # in a file they cost no text, and fewer elements are needed


class Imported(NamedTuple):
    element: str
    textures: dict[str, Image.Image]  # by file name
    notes: tuple[str, ...]


def texture_name(text: str) -> str:
    """Reduces text to the characters that the server allows in a media file's name."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.sub(r"[^A-Za-z0-9-]+", "_", plain).strip("_")[:100]


def imported(artworks: Sequence[Artwork], name: str, dialect: str) -> Iterator[Imported]:
    """Yields each artwork's element and textures. The elements form a row; a short side is 1."""
    taken: set[str] = set()
    left = 0.0
    for artwork in artworks:
        stem = "_".join(filter(None, (name, texture_name(artwork.tag))))
        taken.add(own := free_name(stem, taken, "-"))
        size = artwork.frames[0].size
        width, height = (round(side / min(size), 3) for side in size)
        place = f"{left:g},0;{width:g},{height:g}"
        yield (_for_engine if dialect == "engine" else _for_mod)(artwork, own, place)
        left += width


def _for_mod(artwork: Artwork, name: str, place: str) -> Imported:
    even = len(set(artwork.durations)) == 1
    clip = Clip(name, len(artwork.frames), tuple(artwork.durations[: 1 if even else None]))
    timing = ",".join(map(str, (clip.frames, *clip.durations)))
    element = f"animated_image[{place};{name}:{timing}{'' if artwork.loop else ';true'}]"
    textures = {clip.texture_of(index): frame for index, frame in enumerate(artwork.frames)}
    return Imported(element, textures, artwork.notes)


def _for_engine(artwork: Artwork, name: str, place: str) -> Imported:
    if artwork.loop or len(artwork.frames) == 1:
        return _looping(artwork, name, place)
    try:
        stack = one_shot_of(artwork.frames, artwork.durations, _COVER_CELLS)
    except FormspecError as error:
        note = f"it loops, as the client cannot play it once: {error}. --dialect mod plays it once"
        return _looping(artwork._replace(notes=(*artwork.notes, note)), name, place)
    lowest, cover, *_ = stack.layers
    files = {lowest.cells: f"{name}.png", cover.cells: f"{name}.end.png"}
    still = escape(f"{files[cover.cells]}^[verticalframe:{len(cover.cells)}:1")
    element = for_old_clients(place, still) + "".join(
        f"animated_image[{place};{name};{files[cells]};{len(cells)};{step}]"
        for cells, step in stack.layers
    )
    textures = {file: _strip(artwork, cells) for cells, file in files.items()}
    return Imported(element, textures, artwork.notes + stack.notes)


def _looping(artwork: Artwork, name: str, place: str) -> Imported:
    try:
        pace = pace_of(artwork.durations, artwork.frames[0].size)
    except FormspecError as error:
        raise FormspecError(f"{name}: {error}. Use smaller frames, or --dialect mod") from None
    element = f"animated_image[{place};{name};{name}.png;{len(pace.cells)};{pace.step}]"
    textures = {f"{name}.png": _strip(artwork, pace.cells)}
    return Imported(element, textures, artwork.notes + pace.notes)


def _strip(artwork: Artwork, cells: Cells) -> Image.Image:
    width, height = artwork.frames[0].size
    strip = Image.new("RGBA", (width, height * len(cells)))
    for row, cell in enumerate(cells):
        if cell is not None:
            strip.paste(artwork.frames[cell], (0, row * height))
    return strip
