"""Choosing at most 256 colours, and mapping pixels onto them exactly.

Pillow's `quantize(palette=...)` misses even colours that are in the palette, so pixels are
looked up in a dictionary instead.
"""

import struct
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, cast

from PIL import Image

Pixel = bytes  # red, green, blue, and an alpha of 0 or 255
CLEAR: Pixel = bytes(4)
_MOST_COUNTED = 2**15
_RUN = 16  # pixels
_FEW_PIXELS = 1024  # for more, numpy is faster, unless it has to be imported first


def count_colors(image: Image.Image) -> dict[Pixel, int]:
    # Pillow allocates for the most colours that it is allowed to find.
    bounds = (1024, _MOST_COUNTED, image.width * image.height)
    found = next(filter(None, map(image.getcolors, bounds)))
    return {bytes(color): count for count, color in cast("list[tuple[int, bytes]]", found)}


class Histogram:
    """How often each colour occurs. Past a bound, it forgets the rarest."""

    def __init__(self) -> None:
        self.counts: Counter[Pixel] = Counter()

    def add(self, counts: Mapping[Pixel, int]) -> None:
        self.counts.update(counts)
        if len(self.counts) > _MOST_COUNTED:
            self.counts = Counter(dict(self.counts.most_common(_MOST_COUNTED // 2)))


class Indexed(NamedTuple):
    colors: tuple[Pixel, ...]
    indices: bytes


def _looked_up(image: Image.Image, places: Mapping[Pixel, int]) -> bytes:
    """Each pixel's place. Panels and enlarged textures repeat most of their rows and runs."""
    by_number = {int.from_bytes(color, sys.byteorder): place for color, place in places.items()}

    def of_pixels(data: bytes) -> bytes:
        return bytes(map(by_number.__getitem__, memoryview(data).cast("I")))

    def of_runs(data: bytes) -> bytes:
        filler = data[:4] * (-len(data) // 4 % _RUN)
        return _once_each(of_pixels, data + filler, _RUN)[: len(data) // 4]

    return _once_each(of_runs, image.tobytes(), image.width)


def _once_each(look_up: Callable[[bytes], bytes], data: bytes, pixels: int) -> bytes:
    """As `look_up`, which gets only the different pieces of so many pixels."""
    pieces = _cut(data, 4 * pixels)
    different = dict.fromkeys(pieces)
    found = dict(zip(different, _cut(look_up(b"".join(different)), pixels), strict=True))
    return b"".join(map(found.__getitem__, pieces))


def _cut(data: bytes, length: int) -> list[bytes]:
    return [piece for (piece,) in struct.iter_unpack(f"{length}s", data)]


class Palette:
    """One colour to show for each true colour, the same in every frame: so nothing flickers."""

    def __init__(self, colors: Iterable[Pixel], stand_ins: Mapping[Pixel, Pixel] | None = None):
        self.colors = tuple(sorted(colors))
        self._stand_ins = stand_ins

    @property
    def exact(self) -> bool:
        return self._stand_ins is None

    def index(self, image: Image.Image) -> Indexed:
        """The image in a table of only the colours that it needs."""
        found = None
        if "numpy" in sys.modules and image.width * image.height > _FEW_PIXELS:
            from formspec_anim.paint.export.run_lengths import Colors

            found = Colors(image)
        shown = self._shown(found.distinct if found else list(count_colors(image)))
        colors = tuple(sorted(set(shown.values())))
        places = {color: place for place, color in enumerate(colors)}
        if found:
            numbers = bytes(places[shown[color]] for color in found.distinct)
            return Indexed(colors, found.replaced(numbers))
        return Indexed(colors, _looked_up(image, {true: places[to] for true, to in shown.items()}))

    def _shown(self, colors: Sequence[Pixel]) -> dict[Pixel, Pixel]:
        if self._stand_ins is None:
            return {color: color for color in colors}
        shown = {color: self._stand_ins[color] for color in colors if color in self._stand_ins}
        if forgotten := [color for color in colors if color not in shown]:
            shown.update(zip(forgotten, _nearest(forgotten, self.colors), strict=True))
        return shown


def reduced_palette(counts: Mapping[Pixel, int], size: int) -> Palette:
    """The commonest colours stay exact, so that flat areas do; the rest share what is left."""
    ranked = sorted(counts.keys() - {CLEAR}, key=lambda color: (-counts[color], color))
    kept, rest = ranked[: size // 8], ranked[size // 8 :]
    stand_ins = {color: color for color in kept}
    groups = defaultdict(list)
    settled = 50 + len(rest) // 100  # k-means stops once fewer colours than this change group
    grouped = _strip(rest).quantize(size - len(kept), Image.Quantize.MAXCOVERAGE, kmeans=settled)
    for color, group in zip(rest, grouped.tobytes(), strict=True):
        groups[group].append(color)
    for members in groups.values():
        stand_ins.update(dict.fromkeys(members, _mean(members, counts)))
    return Palette(set(stand_ins.values()), stand_ins | {CLEAR: CLEAR})


def _strip(colors: Sequence[Pixel]) -> Image.Image:
    return Image.frombytes("RGB", (len(colors), 1), b"".join(colors), "raw", "RGBX")


def _mean(colors: Sequence[Pixel], counts: Mapping[Pixel, int]) -> Pixel:
    if len(colors) == 1:
        return colors[0]
    total = sum(counts[color] for color in colors)
    sums = (sum(color[channel] * counts[color] for color in colors) for channel in range(4))
    return bytes(round(channel / total) for channel in sums)


def _nearest(colors: Sequence[Pixel], choices: Sequence[Pixel]) -> list[Pixel]:
    holder = Image.new("P", (1, 1))
    holder.putpalette(_strip(choices).tobytes())
    places = _strip(colors).quantize(palette=holder, dither=Image.Dither.NONE).tobytes()
    return [choices[place] for place in places]
