"""Turns draw operations into pixels."""

from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from math import prod
from typing import TYPE_CHECKING, NamedTuple, cast

from PIL import Image

from formspec_anim.base import budget
from formspec_anim.base.color import BLACK, CLEAR, Color
from formspec_anim.base.geometry import NOWHERE, Rect, Size
from formspec_anim.media.textures.store import Textures
from formspec_anim.paint.allocator import keep_freed_memory
from formspec_anim.paint.ops import Fill, Glyphs, Gradient, Op, Picture, Solid, Zoomed
from formspec_anim.paint.stretch import stretch
from formspec_anim.paint.surface import Backdrop, Stamp, Surface

if TYPE_CHECKING:
    from formspec_anim.media.meshes.figure import Figure

_SHADOW_ALPHA = 127
# What a pixel of each costs of the budget. Models add their triangles as they are drawn.
_WORK = {Fill: 0.5, Glyphs: 0.5, Picture: 1, Solid: 1, Gradient: 4, Zoomed: 0}


class PlacedImage(NamedTuple):
    image: Image.Image
    place: Rect


class FigurePose(NamedTuple):
    """A figure at one instant. All of `visible` is drawn, so a partial repaint is the same."""

    figure: "Figure"
    frames: tuple[int, ...]
    size: Size
    visible: Rect

    def pixels_in(self, frames: int) -> int:
        """The most pixels that its figure draws in so many frames. A short loop is drawn once."""
        return self.visible.area * min(frames, prod(track.frames for track in self.figure.tracks))

    def draw(self) -> PlacedImage:
        """Draws the figure without its empty margin, placed from the corner of `visible`."""
        image = self.figure.draw(self.size, self.visible, self.frames)
        drawn = Rect(*image.getbbox() or NOWHERE)
        return PlacedImage(image.crop(drawn), drawn)


def _pose_of(op: Solid) -> FigurePose:
    return FigurePose(
        op.figure, op.frames, op.rect.size, op.bounds.moved(-op.rect.left, -op.rect.top)
    )


class _ImageCache:
    """A cache of images. When it is full, it drops those that were not used lately."""

    _MOST_PIXELS = 4 * 2**20

    def __init__(self) -> None:
        self._entries: OrderedDict[object, tuple[PlacedImage, int, object]] = OrderedDict()
        self._pixels = 0

    def __contains__(self, key: object) -> bool:
        return key in self._entries

    def get(
        self, key: object, make: Callable[[], PlacedImage], source: Image.Image | None = None
    ) -> PlacedImage:
        """Returns the image for `key`. It keeps `source` alive, so a key may hold its `id`."""
        if (entry := self._entries.pop(key, None)) is None:
            while self._pixels > self._MOST_PIXELS and self._entries:
                self._pixels -= self._entries.popitem(last=False)[1][1]
            tile = make()
            pixels = sum(each.width * each.height + 256 for each in (tile.image, source) if each)
            entry = tile, pixels, source
            self._pixels += pixels
        self._entries[key] = entry
        return entry[0]


# Textures outlive a rendering, and so does their stretching.
_STRETCHED = _ImageCache()


class Painter:
    def __init__(self, textures: Textures, window: Size) -> None:
        keep_freed_memory()
        self._textures, self._window = textures, window
        self._repainted, self._figures = _ImageCache(), _ImageCache()

    def repaint(self, ops: Iterable[Op], area: Rect, backdrop: Backdrop) -> Image.Image:
        """Like `paint`, but cached, since animations repeat. Do not change the image."""
        seen = _within(ops, area)
        key = seen, area, backdrop
        return self._repainted.get(
            key, lambda: PlacedImage(self.paint(seen, area, backdrop), area)
        ).image

    def reach(self, op: Op) -> Rect:
        """The part of its bounds that `op` draws in. A model leaves much of its box empty."""
        return self._figure(op).place if isinstance(op, Solid) else op.bounds

    def lacking(self, ops: Iterable[Op]) -> list[FigurePose]:
        """The poses of moving figures in `ops` that are not drawn yet."""
        poses = dict.fromkeys(_pose_of(op) for op in ops if type(op) is Solid and op.frames)
        return [pose for pose in poses if pose not in self._figures]

    def keep(self, pose: FigurePose, tile: PlacedImage) -> None:
        """Stores a figure that was drawn elsewhere."""
        self._figures.get(pose, lambda: tile)

    @budget.one_picture()
    def paint(self, ops: Iterable[Op], area: Rect, backdrop: Backdrop) -> Image.Image:
        """Paints the part `area` of the window."""
        return self._paint(_within(ops, area), area, backdrop)

    def _paint(self, ops: tuple[Op, ...], area: Rect, backdrop: Backdrop) -> Image.Image:
        zoomed, ground = [op for op in ops if type(op) is Zoomed], backdrop
        # The fills behind a form only change the backdrop's colour.
        for first in ops[:2]:
            is_plain = isinstance(first, Fill) and first.bounds.covers(area)
            if not (is_plain and isinstance(ground, Color) and ground.alpha == 255):
                break
            ground, ops = _blended(ground, cast(Fill, first).color), ops[1:]
        parts = [(op, op.bounds.clipped(area)) for op in ops]
        budget.spend_on_picture(int(sum(_WORK[type(op)] * seen.area for op, seen in parts)))
        surface, x, y = Surface(area, ground), -area.left, -area.top
        for op, seen in parts:
            if isinstance(op, Fill):
                surface.fill(seen.moved(x, y), op.color)
            elif isinstance(op, Glyphs):
                surface.stamp(seen.moved(x, y), _stamps(op, seen))
            elif isinstance(op, Zoomed):
                if op is zoomed[0]:
                    seen = op.lens.frame.clipped(area)
                    surface.replace(seen.moved(x, y), self._enlarged(zoomed, seen, backdrop))
            elif tile := self._tile(op, seen):
                surface.blend(tile.place.moved(x, y), tile.image)
        return surface.finished()

    def _enlarged(self, ops: list[Zoomed], seen: Rect, backdrop: Backdrop) -> Image.Image:
        """No pixels are blended: pixel art stays sharp, and a GIF needs no more colours."""
        lens = ops[0].lens
        source, (x, y), step = lens.source(seen), lens.source_of(*seen.corner), 1 / lens.times
        ground = backdrop if isinstance(backdrop, Color) else CLEAR
        small = self._paint(_within([each.op for each in ops], source), source, ground)
        matrix = step, 0, x - source.left, 0, step, y - source.top
        large = small.transform(seen.size, Image.Transform.AFFINE, matrix)
        if ground is backdrop:
            return large
        # A picture stays as it is, so that it has no seam at the edge of the zoom.
        (surface := Surface(seen, backdrop)).blend(Rect.at((0, 0), seen.size), large)
        return surface.finished()

    def _tile(self, op: Gradient | Picture | Solid, seen: Rect) -> PlacedImage | None:
        """The image that `op` draws. It covers `seen` or more, unless it is a figure's."""
        if isinstance(op, Gradient):
            from formspec_anim.paint.gradient import shade  # needs numpy

            return PlacedImage(shade(op, seen), seen)
        if isinstance(op, Solid):
            return tile if (tile := self._figure(op)).place.overlaps(seen) else None
        (bounds, rect, look), window = op, self._window
        if (texture := self._textures.get(look.texture).image) is None:
            return None
        key = id(texture), look, rect, window
        part = bounds if (key, bounds) in _STRETCHED else seen
        return _STRETCHED.get(
            (key, part),
            lambda: PlacedImage(stretch(texture, look, rect, part, window), part),
            texture,
        )

    def _figure(self, op: Solid) -> PlacedImage:
        pose = _pose_of(op)
        image, drawn = self._figures.get(pose, pose.draw)
        return PlacedImage(image, drawn.moved(*op.bounds.corner))


def _within(ops: Iterable[Op], area: Rect) -> tuple[Op, ...]:
    """The operations that overlap `area`. Most are far away, so three edges are tested first."""
    left, top, _, bottom = area
    near = [op for op in ops if (box := op.bounds)[1] < bottom and box[3] > top and box[2] > left]
    return tuple([op for op in near if op.bounds.overlaps(area)])


@lru_cache(maxsize=16)
def _blended(below: Color, above: Color) -> Color:
    pixel = Surface(Rect(0, 0, 1, 1), below)
    pixel.fill(Rect(0, 0, 1, 1), above)
    return Color(*pixel.finished().tobytes())


def _stamps(op: Glyphs, seen: Rect) -> Iterator[Stamp]:
    glyphs, masks, alpha = op.font.glyphs, op.font.masks, op.color.alpha
    shadow = BLACK, round(_SHADOW_ALPHA * alpha / 255), 1
    for color, strength, shift in shadow, (op.color.with_alpha(255), alpha, 0):
        left, top = shift - seen.left, op.top + shift - seen.top
        for x, char in op.chars:
            yield color, glyphs[char].ink.moved(x + left, top), masks[char, strength]
