"""Pairing a new scrollbar with a scroll_container[] that has none, and the other way round."""

import math

from formspec_anim.form.elements.containers import ScrollContainer
from formspec_anim.form.elements.scrollbar import OPTIONS, Scrollbar, ScrollbarOptions
from formspec_anim.preview.editor.measuring import MeasuredForm, position_of, size_of, unit_of
from formspec_anim.preview.editor.names import all_names, unused
from formspec_anim.preview.editor.numbers import spelled

_THICKNESS = 0.4  # units


def scrollbar_for_new_area(measured: MeasuredForm) -> str:
    """The name of a scrollbar that moves nothing yet, or else a new name."""
    taken = {each.scrollbar for each in measured.elements if isinstance(each, ScrollContainer)}
    bars = (each.name for each in measured.elements if isinstance(each, Scrollbar))
    fresh = unused("scrollbar", taken | all_names(measured))
    return next((name for name in bars if name not in taken), fresh)


def area_without_scrollbar(measured: MeasuredForm, near: int | None) -> int | None:
    """The number of such a scroll_container[]: the one at `near`, or else the first."""
    bars = {each.name for each in measured.elements if isinstance(each, Scrollbar)}
    numbered = enumerate(measured.elements)
    lone = [n for n, e in numbered if isinstance(e, ScrollContainer) and e.scrollbar not in bars]
    return min(lone, key=lambda each: near not in measured.structure.block(each), default=None)


def scrollbar_beside(measured: MeasuredForm, number: int, at: int) -> list[str]:
    """The elements, to be put at `at`, of a bar that scrolls an area just to its content's end."""
    area = measured.elements[number]
    assert isinstance(area, ScrollContainer)
    axis, own = int(area.orientation != "horizontal"), measured.boxes[number].whole
    place, size = ([each.value for each in read(area)] for read in (position_of, size_of))
    place[1 - axis], size[1 - axis] = place[1 - axis] + size[1 - axis], _THICKNESS
    where = ";".join(",".join(map(spelled, pair)) for pair in (place, size))
    bar = f"scrollbar[{where};{'vertical' if axis else 'horizontal'};{area.scrollbar};0]"
    if area.content_padding is not None:  # the client works out the range
        return [bar]
    inside = (measured.boxes[n] for n in measured.structure.block(number) if n in measured.boxes)
    length = max(max(box.whole[axis + 2] for box in inside) - own[axis], 1)
    step = unit_of(measured.grid(number))[axis] * abs(area.factor or 0.1)
    most = math.ceil((length - own.size[axis]) / step)
    thumb = max(round((most + 1) * own.size[axis] / length), 1)
    elements = [_options(most, thumb), bar]
    if any(isinstance(each, Scrollbar) for each in measured.elements[at:]):
        before = (each for each in measured.elements[:at] if isinstance(each, ScrollbarOptions))
        old = OPTIONS | {pair[0]: pair[-1] for each in before for pair in each.options}
        elements.append(_options(old["max"], old["thumbsize"]))  # for the bars that follow
    return elements


def _options(most: object, thumb: object) -> str:
    return f"scrollbaroptions[max={most};thumbsize={thumb}]"
