"""The real coordinates that put an element on the pixels that its legacy ones gave it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from formspec_anim.base.geometry import Rect, f32, trunc
from formspec_anim.form.layout.grid import Grid
from formspec_anim.form.layout.header import Units, legacy_size
from formspec_anim.syntax.kinds import Pair

_FINE = 1024  # times as many pixels, so that the client's truncations no longer show
_FAR = 13  # a legacy row is 15/13 of a slot
_MOST_DECIMALS = 4

# The pixels that the real X, Y, W and H must come to, given the legacy position and size.
Pixels = Callable[[Grid, Pair, Pair], Sequence[int]]


def _of_rect(legacy: Callable[[Grid, Pair, Pair], Rect]) -> Pixels:
    def pixels(grid: Grid, pos: Pair, size: Pair) -> Sequence[int]:
        rect = legacy(grid, pos, size)
        return *rect.corner, *rect.size

    return pixels


def label_line(line: int) -> Pixels:
    def pixels(grid: Grid, pos: Pair, _: Pair) -> Sequence[int]:
        rect = grid.label(pos, line, 0)
        return rect.left, rect.top + grid.units.half_button

    return pixels


def vertical_label(units: Units, line_height: int) -> Pixels:
    def pixels(grid: Grid, pos: Pair, _: Pair) -> Sequence[int]:
        # The legacy box is 15 pixels wide and one line higher, and both centre the text.
        (x, y), fine = grid.vertical_label(pos, 0, 0).corner, grid.units.slot // units.slot
        return x + 7 * fine, y + line_height // 2 * fine

    return pixels


def _container(grid: Grid, pos: Pair, _: Pair) -> Sequence[int]:
    return [trunc(n * step) for n, step in zip(pos, grid.units.spacing, strict=True)]


def _by_name(ways: dict[str, Pixels]) -> dict[str, Pixels]:
    return {name: way for names, way in ways.items() for name in names.split()}


POINTS = _by_name(
    {
        "list image hypertip": lambda grid, pos, _: grid.point(pos),
        "checkbox": lambda grid, pos, _: grid.checkbox(pos),
        "tabheader": lambda grid, pos, _: grid.tabs(pos, 0),
        "label": label_line(0),
        "container": _container,
        "size invsize": lambda grid, size, _: legacy_size(grid.units, size),
    }
)
BOXES = _by_name(
    {
        "image animated_image item_image model": _of_rect(Grid.image),
        "box scrollbar table textlist tooltip hypertip": _of_rect(Grid.box),
        "background background9": _of_rect(Grid.background),
        "button button_exit button_url button_url_exit button_key": _of_rect(Grid.button),
        "image_button image_button_exit item_image_button": _of_rect(Grid.image_button),
        "formspec_ast:centered_label": _of_rect(Grid.image_button),
        "field pwdfield": _of_rect(Grid.field),
        "textarea hypertext": _of_rect(Grid.textarea),
        "dropdown": _of_rect(Grid.dropdown),
    }
)


class Scale(NamedTuple):
    """A real number, as `slope * legacy + constant`."""

    slope: float
    constant: float
    digits: str | None  # the real number, if the legacy one is known


class UnknownHeightError(Exception):
    """A position depends on a height that is not known."""


def scales_of(pixels: Pixels, legacy: Sequence[float | None], units: Units) -> list[Scale]:
    """The scale of each number of an element. None stands for one that is not known."""
    slot, (across, down), padding, half_button = units
    fine = Units(slot * _FINE, (across * _FINE, down * _FINE), padding * _FINE, half_button * _FINE)
    known = [each or 0.0 for each in (*legacy, 0.0, 0.0)][:4]

    def at(these: Units, numbers: list[float]) -> Sequence[int]:
        return pixels(Grid(these, False), (numbers[0], numbers[1]), (numbers[2], numbers[3]))

    def real(index: int, changed: int, value: float) -> float:
        return at(fine, [*known[:changed], value, *known[changed + 1 :]])[index] / fine.slot

    targets, scales = at(units, known), []
    if len(legacy) == 4 and real(1, 3, 0) != real(1, 3, 1):
        if legacy[3] is None:
            raise UnknownHeightError
        known[3] = (
            trunc(known[3] * slot / 2) * 2 / slot
        )  # half of it moves a button by whole pixels
    for index, target in enumerate(targets):
        constant = real(index, index, 0)
        slope = (real(index, index, _FAR) - constant) / _FAR
        if abs(slope) < 1 / _FINE:  # a legacy button has one height
            scales.append(Scale(0, constant, digits_for(target, constant, slot)))
        elif legacy[index] is None:
            scales.append(Scale(slope, constant, None))
        elif pixels is _container:  # its elements add their own part of a pixel
            scales.append(Scale(slope, 0, spelled(slope * known[index], 3)))
        else:
            digits = digits_for(target, slope * known[index] + constant, slot)
            scales.append(Scale(slope, constant, digits))
    return scales


def digits_for(pixel: int, exact: float, slot: int) -> str:
    """The shortest number that the client takes to this pixel. Of several, the nearest to exact."""
    middle = (pixel + (0.5 if pixel > 0 else -0.5 if pixel else 0)) / slot
    for decimals in range(_MOST_DECIMALS):
        near = (round(middle + step * 10**-decimals, decimals) for step in (0, 1, -1))
        if fitting := [each for each in near if trunc(f32(f32(each) * slot)) == pixel]:
            return spelled(min(fitting, key=lambda each: abs(each - exact)), decimals)
    return spelled(middle, _MOST_DECIMALS)


def spelled(value: float, decimals: int) -> str:
    text = f"{value:.{decimals}f}"
    text = text.rstrip("0").rstrip(".") if decimals else text
    return "0" if text == "-0" else text
