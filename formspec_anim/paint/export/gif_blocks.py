"""The images inside a GIF: a rectangle, a colour table and LZW data."""

import struct
from collections.abc import Sequence, Set
from functools import partial
from typing import NamedTuple

from PIL import Image

from formspec_anim.base.geometry import Rect
from formspec_anim.paint.export.memo import Memo
from formspec_anim.paint.export.palette import CLEAR, Indexed, Palette, Pixel
from formspec_anim.paint.export.pixels import enlarged
from formspec_anim.paint.export.saved_changes import SavedPatch

_ROOM = 4 * 2**20  # bytes
# Up to this many bits, shorter codes save more bytes than a table of the image's own costs.
_LOCAL_BITS = 5
_LARGE = 2**14  # pixels; a larger patch takes too long to compress in two ways


class GifImage(NamedTuple):
    data: bytes
    clear_index: int | None


def table_bits(colors: int) -> int:
    return max((colors - 1).bit_length(), 2)


def color_table(colors: Sequence[Pixel], bits: int) -> bytes:
    return b"".join(color[:3] for color in colors).ljust(3 << bits, b"\0")


def _maskings(patch: SavedPatch) -> tuple[bool, ...]:
    """Whether to try it with unchanged pixels left out, kept, or both. Gaps can compress worse."""
    if patch.mask is None:
        return (False,)
    if patch.rect.area <= _LARGE:
        return True, False
    return (patch.mask.tobytes().count(0) > patch.rect.area // 2,)


class GifImageEncoder:
    def __init__(self, palette: Palette, scale: int, has_holes: bool) -> None:
        self.global_bits = table_bits(min(len(palette.colors) + 1, 256))
        self._palette = palette
        self._places = {color: place for place, color in enumerate(palette.colors)}
        self._scale, self._has_holes = scale, has_holes
        self._indexed: Memo[Indexed] = Memo(_ROOM, lambda indexed: len(indexed.indices))
        self._blocks: Memo[GifImage | None] = Memo(
            _ROOM, lambda made: len(made.data) if made else 0
        )

    def encode(self, rect: Rect, patches: Sequence[SavedPatch]) -> GifImage | None:
        """Encodes `patches` on a transparent `rect`. None if no index is left for transparency."""
        key = rect, *(patch.key for patch in patches)
        return self._blocks.get(key, partial(self._encode, rect, patches))

    def _encode(self, rect: Rect, patches: Sequence[SavedPatch]) -> GifImage | None:
        fills = len(patches) == 1 and patches[0].rect == rect
        parts = [
            self._indexed.get(patch.key, partial(self._palette.index, patch.pixels))
            for patch in patches
        ]
        colors = {color for part in parts for color in part.colors.values()} - {CLEAR}
        # Decoders restore a disposed frame to transparency only if it has a transparent index.
        needs_clear = self._has_holes or not fills or patches[0].mask is not None
        if len(colors) + needs_clear > 256:
            return None
        places, bits, table = self._choose_table(colors, needs_clear)
        clear_index = places.get(CLEAR)

        def renumbered(patch: SavedPatch, part: Indexed) -> Image.Image:
            new = bytes(map(places.__getitem__, part.colors.values()))
            indices = part.indices.translate(bytes.maketrans(bytes(part.colors.keys()), new))
            return Image.frombuffer("L", patch.rect.size, indices, "raw", "L", 0, 1)

        pieces = list(map(renumbered, patches, parts))

        def compress(masked: bool) -> bytes:
            image = Image.new("L", rect.size, clear_index or 0)
            for patch, piece in zip(patches, pieces, strict=True):
                mask = patch.mask if masked else None
                image.paste(piece, patch.rect.moved(-rect.left, -rect.top), mask)
            return enlarged(image, self._scale).tobytes("gif", "L", bits)

        data = min(map(compress, _maskings(patches[0]) if fills else [True]), key=len)
        place = (number * self._scale for number in (*rect.corner, *rect.size))
        descriptor = struct.pack("<c4HB", b",", *place, 0x80 | bits - 1 if table else 0)
        return GifImage(descriptor + table + bytes([bits]) + data + b"\0", clear_index)

    def _choose_table(
        self, colors: Set[Pixel], needs_clear: bool
    ) -> tuple[dict[Pixel, int], int, bytes]:
        """Each colour's index, the bits of an index, and the local table if one is better."""
        bits = table_bits(len(colors) + needs_clear)
        is_small = bits <= _LOCAL_BITS and bits < self.global_bits
        if is_small or not self._places.keys() >= colors:
            ordered = sorted(colors)
            places = {color: place for place, color in enumerate(ordered)}
            table = color_table(ordered, bits)
        else:
            places = {color: self._places[color] for color in colors}
            bits, table = self.global_bits, b""
        if needs_clear:
            places[CLEAR] = min(set(range(1 << bits)).difference(places.values()))
        return places, bits, table
