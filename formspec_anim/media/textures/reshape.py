"""The modifiers that cut, turn and arrange images."""

from typing import NamedTuple

from PIL import Image

from formspec_anim.base.color import Color
from formspec_anim.base.geometry import Point, Rect, Size, clamp
from formspec_anim.media.textures.pixels import FULL, blank, draw_over, matched, scaled

_T = Image.Transpose
_TURNS = {
    False: (None, _T.ROTATE_90, _T.ROTATE_180, _T.ROTATE_270),
    True: (_T.FLIP_LEFT_RIGHT, _T.TRANSPOSE, _T.FLIP_TOP_BOTTOM, _T.TRANSVERSE),
}


def stack(base: Image.Image | None, top: Image.Image) -> Image.Image:
    """The `^` between two files, which scales the smaller one up."""
    return top if base is None else draw_over(*matched(base, top))


def transform(image: Image.Image, flipped: bool, turns: int) -> Image.Image:
    method = _TURNS[flipped][turns]
    return image if method is None else image.transpose(method)


def sheet(image: Image.Image, grid: Size, tile: Point) -> Image.Image:
    """With more tiles than pixels, those past the edge repeat the last row or column."""
    width, height = max(image.width // grid[0], 1), max(image.height // grid[1], 1)
    left, top = min(tile[0] * width, image.width - 1), min(tile[1] * height, image.height - 1)
    return image.crop(Rect.at((left, top), (width, height)))


def verticalframe(image: Image.Image, count: int, index: int) -> Image.Image:
    return sheet(image, (1, count), (0, index))


def fill(base: Image.Image | None, size: Size, corner: Point, color: Color) -> Image.Image:
    if base is None:
        return blank(size, color)
    area = Rect.at(corner, size).clipped(Rect.at((0, 0), base.size))
    return base if area.empty else draw_over(base, blank(area.size, color), area.corner)


def lowpart(base: Image.Image | None, image: Image.Image, percent: int) -> Image.Image:
    top = image.height * (100 - percent) // 100
    part = image.crop((0, top, image.width, image.height))
    return draw_over(base or blank(image.size), part, (0, top))


def crack(
    base: Image.Image, strip: Image.Image, opaque_only: bool, tiles: int, frames: int, stage: int
) -> Image.Image:
    """Draws one square stage of `strip`, `tiles` times each way, on each frame of `base`."""
    frames = clamp(frames, 1, base.height)
    side, frame_height = strip.width, base.height // frames
    stage = min(stage, strip.height // side - 1)
    if stage < 0 or not 0 < tiles <= min(base.width, frame_height):
        return base
    width, height = base.width // tiles, frame_height // tiles
    tile = scaled(strip.crop(Rect.at((0, stage * side), (side, side))), (width, height))
    row, cracks = blank((base.width, height)), blank(base.size)
    for column in range(tiles):
        row.paste(tile, (column * width, 0))
    for frame in range(frames):
        for line in range(tiles):
            cracks.paste(row, (0, frame * frame_height + line * height))
    if opaque_only:
        cracks = Image.composite(cracks, blank(base.size), base.getchannel("A").point(FULL))
    return draw_over(base, cracks)


class _Face(NamedTuple):
    shade: int
    """Of 256."""
    across: Point
    down: Point
    """How far one texel to the right, and one down, move on the cube."""
    rows: tuple[tuple[int, int], ...]
    """The pixels that one texel covers: where each row starts and ends."""


_FACES = (
    _Face(256, (4, 2), (-4, 2), ((2, 6), (0, 8), (2, 6))),
    _Face(214, (4, 2), (0, 5), ((0, 2), *[(0, 4)] * 4, (2, 4))),
    _Face(171, (4, -2), (0, 5), ((2, 4), *[(0, 4)] * 4, (0, 2))),
)


def inventorycube(*images: Image.Image) -> Image.Image:
    longest = max(max(image.size) for image in images)
    size = clamp(1 << (longest - 1).bit_length(), 4, 64)
    side = 9 * size
    cube = bytearray(side * side * 4)
    origins = ((4 * size - 4, 0), (0, 2 * size), (4 * size, 4 * size - 2))
    for image, face, (left, top) in zip(images, _FACES, origins, strict=True):
        shades = [level * face.shade // 256 for level in range(256)] * 3 + [*range(256)]
        texels = scaled(image, (size, size)).point(shades).tobytes()
        for index in range(size * size):
            v, u = divmod(index, size)
            x = left + size // 2 + u * face.across[0] + v * face.down[0]
            y = top + u * face.across[1] + v * face.down[1]
            texel = texels[index * 4 : index * 4 + 4]
            for row, (start, end) in enumerate(face.rows, y):
                at = row * side + x
                cube[(at + start) * 4 : (at + end) * 4] = texel * (end - start)
    return Image.frombytes("RGBA", (side, side), bytes(cube))
