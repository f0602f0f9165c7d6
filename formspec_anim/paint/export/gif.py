"""Animated GIF: one pass over the changes chooses the colours, and a second writes them."""

import struct
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import BinaryIO, NamedTuple

from PIL import Image

from formspec_anim.base.geometry import NOWHERE, Rect, Size, union
from formspec_anim.paint.export import palette
from formspec_anim.paint.export.changes import FrameChange, Patch, find_changes, whole_patch
from formspec_anim.paint.export.gif_blocks import GifImageEncoder, color_table
from formspec_anim.paint.export.gif_timing import Delays
from formspec_anim.paint.export.memo import Memo
from formspec_anim.paint.export.saved_changes import SavedChanges, SavedPatch
from formspec_anim.paint.export.stream import FrameStream, MinorNote

_LONGEST_SIDE = 0xFFFF
_LOOP_FOREVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\0\0\0"  # without it, a GIF plays once
_KEEP, _ERASE = 1, 2  # what becomes of a frame's rectangle before the next frame is drawn
_ONE_PIXEL = Rect(0, 0, 1, 1)
_MOSTLY_OPAQUE = [0] * 128 + [255] * 128
_FIRST_PASS = 0.75  # about its share of the time
_COLORS_ROOM = 4 * 2**20  # bytes


class _Survey(NamedTuple):
    size: Size
    table: palette.Palette
    has_holes: bool  # some pixel of some frame is transparent


def write_gif(file: BinaryIO, source: FrameStream) -> list[str]:
    delays = Delays()
    translucent = False

    def harden(image: Image.Image) -> Image.Image:
        nonlocal translucent
        alpha = image.getchannel("A")
        translucent = translucent or any(alpha.histogram()[1:255])
        hard = Image.new("RGBA", image.size)
        hard.paste(image.convert("RGB").convert("RGBA"), mask=alpha.point(_MOSTLY_OPAQUE))
        return hard

    frames = source.read(_LONGEST_SIDE, share=_FIRST_PASS)
    with SavedChanges(source.has_figures) as saved:
        changes = delays.fit(find_changes(frames, source.keep_repeats, harden))
        survey = _survey(changes, saved, source.colors)
        encoder = GifImageEncoder(survey.table, source.scale, survey.has_holes)
        width, height = (side * source.scale for side in survey.size)
        flags = 0xF0 | encoder.global_bits - 1
        file.write(struct.pack("<6sHHBxx", b"GIF89a", width, height, flags))
        file.write(color_table(survey.table.colors, encoder.global_bits))
        if source.loop:
            file.write(_LOOP_FOREVER)
        for done, frame in enumerate(_frames(saved, survey, encoder), 1):
            file.write(frame)
            source.report_share(1 - (1 - _FIRST_PASS) * (1 - done / len(saved)))
    file.write(b";")

    losses = []
    if not survey.table.exact and source.colors == 256:
        losses.append("colours were reduced to fit GIF's 256")
    if translucent:
        losses.append(
            "half-transparent pixels became opaque or transparent, as GIF has nothing between"
        )
    if delays.dropped:
        count = "1 frame was" if delays.dropped == 1 else f"{delays.dropped} frames were"
        losses.append(f"{count} left out, as GIF cannot show one for under 20 ms")
    note = "; ".join([*losses, ".webp and .apng are exact"])
    return [note if translucent else MinorNote(note)] if losses else []


def _survey(changes: Iterable[FrameChange], saved: SavedChanges, most_colors: int) -> _Survey:
    histogram = palette.Histogram()
    known: Memo[frozenset[palette.Pixel]] = Memo(_COLORS_ROOM, lambda colors: 100 * len(colors))

    def colors_of(patch: Patch) -> frozenset[palette.Pixel]:
        def count() -> frozenset[palette.Pixel]:
            counts = palette.count_colors(patch.image)
            histogram.add(counts)
            return frozenset(counts)

        return known.get(patch.key, count)

    def colors_in(change: FrameChange) -> frozenset[palette.Pixel]:
        return frozenset().union(*map(colors_of, change.patches))

    changes = iter(changes)
    first = next(changes)
    first_colors = colors_in(first)
    has_holes = palette.CLEAR in first_colors
    each_fits = len(first_colors) <= 256
    saved.add(first)
    for change in changes:
        colors = colors_in(change)
        has_holes = has_holes or palette.CLEAR in colors
        each_fits = each_fits and len(colors) < 256
        saved.add(change)

    if len(histogram.counts) <= most_colors:
        chosen = palette.Palette(histogram.counts.keys() - {palette.CLEAR})
    elif most_colors == 256 and each_fits and not has_holes:
        # With holes, erasing would redraw colours of many frames at once.
        chosen = palette.Palette(first_colors)
    else:
        chosen = palette.reduced_palette(histogram.counts, most_colors - 1)
    return _Survey(first.patches[0].rect.size, chosen, has_holes)


def _frames(changes: SavedChanges, survey: _Survey, encoder: GifImageEncoder) -> Iterator[bytes]:
    """Yields each frame's bytes. To clear a pixel, the frame before must erase its rectangle."""
    canvas, erased = Image.new("RGBA", survey.size), NOWHERE
    # Only erasing, and a table with no room for a transparent index, need the whole picture.
    needs_canvas = survey.has_holes or len(survey.table.colors) == 256

    def whole(rect: Rect) -> SavedPatch:
        return changes.converted(whole_patch(rect, canvas.crop(rect)))

    for (patches, duration), (following, _) in pairwise(chain(changes, [((), 0)])):
        for patch in patches if needs_canvas else ():
            canvas.paste(patch.pixels.image(), patch.rect)
        if not erased.empty:
            patches = (*patches, whole(erased))
        holes = [patch.rect for patch in following if not patch.covers]
        rect = union([*(patch.rect for patch in patches), *holes])
        if rect.empty:
            rect = _ONE_PIXEL
        block = encoder.encode(rect, patches) or encoder.encode(rect, [whole(rect)])
        assert block is not None, "an opaque rectangle needs no transparent index"
        data, clear_index = block
        flags = (_ERASE if holes else _KEEP) << 2 | (clear_index is not None)
        yield struct.pack("<3sBHBx", b"!\xf9\x04", flags, duration, clear_index or 0) + data
        erased = rect if holes else NOWHERE
