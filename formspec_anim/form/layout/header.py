"""What a form's first elements decide: its place in the window and its scale."""

from collections.abc import Sequence
from typing import NamedTuple

from formspec_anim.base.geometry import Rect, Size, f32, trunc
from formspec_anim.form.layout.client import Client
from formspec_anim.syntax.kinds import Pair
from formspec_anim.syntax.signature import Since

# After formspec_version[], the client reads these in this order and nowhere else.
HEADER_ORDER = (
    ("size", "invsize"),
    ("position",),
    ("anchor",),
    ("padding",),
    ("no_prepend",),
    ("real_coordinates",),
)
_FIXED_SLOT = 0.5555 * 96  # inches at 96 dpi
_FIXED_WINDOW = (800, 600)
_UNSIZED = (580, 300)
# The releases that changed how large a slot is.
_PADDED_SINCE, _SHORTER_SIDE_SINCE, _LEAST_SLOT_SINCE = Since(4), Since(5), Since(10)


class Header(NamedTuple):
    version: int = 1
    size: Pair | None = None
    fixed: bool = False
    position: Pair = (0.5, 0.5)
    anchor: Pair = (0.5, 0.5)
    padding: Pair = (f32(0.05), f32(0.05))
    prepend: bool = True
    real: bool = False


class Units(NamedTuple):
    """The lengths, in pixels, that all coordinates are made of."""

    slot: int
    spacing: Pair  # from one legacy slot to the next
    padding: int
    half_button: int

    @staticmethod
    def of(slot: float) -> "Units":
        spacing = f32(slot * 5 / 4), f32(slot * 15 / 13)
        return Units(trunc(slot), spacing, trunc(slot * 3 / 8), trunc(slot * 15 / 13 * 0.35))


def measure(header: Header, client: Client) -> tuple[Units, Rect]:
    """Return the form's units, and its box in the window."""
    window = client.window.size
    if client.touch:  # it ignores a fixed size
        header = header._replace(fixed=False)
    if header.size is None:
        # The client keeps the units of the form before; we take those of a small one.
        units = Units.of(_slot(Header(size=(1, 1)), client))
        half_button = int(client.font.line_height * 0.875)
        return units._replace(half_button=half_button), _placed(header, _UNSIZED, window)
    units = Units.of(_slot(header, client))
    width, height = header.size
    if header.real:
        size = trunc(f32(width * units.slot)), trunc(f32(height * units.slot))
    else:
        size = legacy_size(units, header.size)
    if not header.fixed:
        return units, _placed(header, size, window)
    x, y = (max(full - fixed, 0) // 2 for full, fixed in zip(window, _FIXED_WINDOW, strict=True))
    return units, _placed(header, size, _FIXED_WINDOW).moved(x, y)


def legacy_size(units: Units, size: Pair) -> Size:
    """Return the pixels of a form that has this size in legacy coordinates."""
    edges, (across, down) = 2 * units.padding, units.spacing
    return (
        trunc(edges + across * (size[0] - 1) + units.slot),
        trunc(edges + down * (size[1] - 1) + units.slot + units.half_button * 2 / 3),
    )


def preferred_slot(
    room: Sequence[float], gui_scaling: float, scale: float, release: Since
) -> float:
    """Return a slot's size in pixels, for a form that fits in `room`."""
    if release < _SHORTER_SIDE_SINCE:
        return f32(room[1] / 15) * gui_scaling
    preferred = trunc(min(room)) // 15 * gui_scaling
    return max(preferred, _FIXED_SLOT * scale) if release >= _LEAST_SLOT_SINCE else preferred


def _slot(header: Header, client: Client) -> float:
    fixed = _FIXED_SLOT * client.scale
    if header.fixed or header.size is None:
        return fixed
    if client.release < _PADDED_SINCE:
        return _unpadded_slot(header.size, client)
    room = [
        f32(length * f32(1 - f32(2 * padding)))
        for length, padding in zip(client.window.size, header.padding, strict=True)
    ]
    width, height = header.size
    needed = header.size if header.real else (1.25 * (0.5 + width), 15 / 13 * (0.85 + height))
    fits = [have / need for have, need in zip(room, needed, strict=True) if need]
    preferred = preferred_slot(room, client.gui_scaling, client.scale, client.release)
    return min([preferred, *(map(f32, fits) if header.real else fits)])


def _unpadded_slot(size: Pair, client: Client) -> float:
    """Return a slot's size in the oldest clients, which take every form for a low legacy one."""
    width, height = client.window.size
    fits = [width / (1.25 * (0.5 + size[0])), height // 15 * client.gui_scaling]
    fits += [height / (15 / 13 * 0.85 * size[1])] if size[1] else []
    return max(min(fits), 0.3 * 96 * client.scale)


def _placed(header: Header, size: Size, window: Size) -> Rect:
    (left, right), (top, bottom) = (
        (
            trunc(f32(full * position)) - trunc(f32(anchor * length)),
            trunc(f32(full * position)) + trunc((1 - anchor) * length),
        )
        for full, position, anchor, length in zip(
            window, header.position, header.anchor, size, strict=True
        )
    )
    return Rect(left, top, right, bottom)
