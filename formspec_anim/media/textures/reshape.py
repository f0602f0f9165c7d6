"""The modifiers that cut, turn and arrange images."""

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
    """Cuts one tile from a grid. Tiles past the image's edge repeat the last row or column."""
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


# For each face: its top left corner and the two edges from there, in faces' sides, and its light.
_CUBE = (
    ((4.5, 0), (4, 2), (-4, 2), 256),
    ((0.5, 2), (4, 2), (0, 5), 214),
    ((4.5, 4), (4, -2), (0, 5), 171),
)


def inventorycube(top: Image.Image, left: Image.Image, right: Image.Image) -> Image.Image:
    longest = max(*top.size, *left.size, *right.size)
    side = clamp(1 << (longest - 1).bit_length(), 4, 64)
    cube, whole = blank((9 * side, 9 * side)), Image.new("1", (side, side), 1)
    for face, (corner, across, down, light) in zip((top, left, right), _CUBE, strict=True):
        # Pillow maps each pixel's centre back to a texel. The client looks half a pixel lower.
        x, y = corner[0] * side, corner[1] * side - 0.5
        area = across[0] * down[1] - across[1] * down[0]
        rows = (down[1], -down[0]), (-across[1], across[0])
        back = [term / area for a, b in rows for term in (a, b, -a * x - b * y)]
        shade = [level * light // 256 for level in range(256)] * 3 + [*range(256)]
        texels, outline = (
            each.transform(cube.size, Image.Transform.AFFINE, back)
            for each in (scaled(face, whole.size).point(shade), whole)
        )
        cube.paste(texels, mask=outline)
    return cube
