"""Choosing at most 256 colours, and mapping pixels onto them exactly."""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import TYPE_CHECKING, NamedTuple, cast

from PIL import Image

if TYPE_CHECKING:
    from formspec_anim.paint.export.lookup import Bitmap
    from formspec_anim.paint.export.run_lengths import Runs

Pixel = bytes  # red, green, blue, and an alpha of 0 or 255
CLEAR: Pixel = bytes(4)
_MOST_COUNTED = 2**15
_EVERY_INDEX = bytes(range(256))


def count_colors(image: Image.Image) -> dict[Pixel, int]:
    # Pillow allocates for the most colours that it is allowed to find.
    bounds = (1024, _MOST_COUNTED, image.width * image.height)
    found = next(filter(None, map(image.getcolors, bounds)))
    return {bytes(color): times for times, color in cast("list[tuple[int, bytes]]", found)}


class Histogram:
    """How often each colour occurs. Past a bound, it forgets the rarest."""

    def __init__(self) -> None:
        self.counts: Counter[Pixel] = Counter()

    def add(self, counts: Mapping[Pixel, int]) -> None:
        self.counts.update(counts)
        if len(self.counts) > _MOST_COUNTED:
            self.counts = Counter(dict(self.counts.most_common(_MOST_COUNTED // 2)))


class Indexed(NamedTuple):
    colors: Mapping[int, Pixel]  # only those that it has, by their index
    indices: bytes


class Palette:
    """One colour to show for each true colour, the same in every frame: so nothing flickers."""

    def __init__(self, colors: Iterable[Pixel], stand_ins: Mapping[Pixel, Pixel] | None = None):
        self.colors = tuple(sorted(colors))
        self.exact = stand_ins is None
        self._shown = tuple(set(stand_ins.values())) if stand_ins else ()
        self._places = self._places_of(stand_ins or {})

    def index(self, pixels: "Bitmap | Runs") -> Indexed:
        if self.exact:
            met: dict[int, int] = defaultdict(count().__next__)
            indices = pixels.looked_up(met)
            return Indexed({met[each]: each.to_bytes(4, sys.byteorder) for each in met}, indices)
        try:
            indices = pixels.looked_up(self._places)
        except KeyError:
            indices = pixels.looked_up(self._places | self._forgotten_in(pixels.image()))
        used = _EVERY_INDEX.translate(None, _EVERY_INDEX.translate(None, indices))
        return Indexed({index: self._shown[index] for index in used}, indices)

    def _places_of(self, stand_ins: Mapping[Pixel, Pixel]) -> dict[int, int]:
        places = {color: place for place, color in enumerate(self._shown)}
        return {_number(true): places[shown] for true, shown in stand_ins.items()}

    def _forgotten_in(self, image: Image.Image) -> dict[int, int]:
        """The places of the colours that the histogram had no room for."""
        colors = [color for color in count_colors(image) if _number(color) not in self._places]
        return self._places_of(dict(zip(colors, _nearest(colors, self.colors), strict=True)))


def _number(color: Pixel) -> int:
    return int.from_bytes(color, sys.byteorder)


def reduced_palette(counts: Mapping[Pixel, int], size: int) -> Palette:
    """Chooses `size` colours. The commonest stay exact, for flat areas; the rest are grouped."""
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
