"""The drawn mouse pointer. The client has none of its own: it shows the system's."""

from base64 import b64encode
from functools import cache

from formspec_anim.base.geometry import Point, Rect
from formspec_anim.form.layout.client import Client
from formspec_anim.paint.ops import Look, Picture

_COLORS = {"#": (20, 20, 28, 255), ".": (255, 255, 255, 255), "'": (0, 0, 0, 70), " ": (0, 0, 0, 0)}
_ART = """\
#
##
#.#
#..#
#...#
#....#
#.....#
#......#
#.......#
#........#
#.........#
#..........#
#...........#
#......######'
#...#..#''''''
#..##...#
#.#''#..#'
##'' #...#
#''   #..#'
 '    #..#'
       ##''
        ''""".splitlines()
_SIZE = max(map(len, _ART)), len(_ART)


@cache
def _look() -> Look:
    from PIL import Image

    from formspec_anim.paint.export.png import still_png

    pixels = bytes(value for row in _ART for char in row.ljust(_SIZE[0]) for value in _COLORS[char])
    data = still_png(Image.frombytes("RGBA", _SIZE, pixels), 1)
    return Look(f"[png:{b64encode(data).decode()}")


def pointer_op(client: Client, tip: Point) -> Picture:
    scale = max(round(client.scale), 1)
    rect = Rect.at(tip, (_SIZE[0] * scale, _SIZE[1] * scale))
    return Picture(rect.clipped(client.window), rect, _look())
