"""Where in the window a step's target is."""

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.geometry import Point, Rect
from formspec_anim.form import targets
from formspec_anim.form.layout.arrange import Layout
from formspec_anim.form.open_form import OpenForm
from formspec_anim.form.slots import box_of_list, slot_named
from formspec_anim.playing.story.values import Coordinates, SlotName, Target

_AROUND_A_POINT = 12  # pixels


def pixel_of(layout: Layout, place: Coordinates) -> Point:
    x, y = int(place.x), int(place.y)
    if not place.in_pixels:
        x, y = layout.grid.point(place[:2])
        x, y = x + layout.rect.left, y + layout.rect.top
    if not layout.client.window.holds((x, y)):
        raise FormspecError(f"`{place}` is outside the window")
    return x, y


def box_of(form: OpenForm, target: Target) -> Rect:
    """The part of a target that is in sight, which may be none. A list's name is all its slots."""
    layout, state = form.layout, form.state
    if isinstance(target, SlotName):
        return slot_named(layout, state, target.text).rect
    if isinstance(target, Coordinates):
        reach = layout.client.scaled(_AROUND_A_POINT)
        return Rect.at(pixel_of(layout, target), (0, 0)).inset(-reach, -reach)
    try:
        return targets.box_of(layout, state, target, strict=form.served)
    except targets.UnknownTargetError:
        if (box := box_of_list(layout, state, target)) is None:
            raise
        return box
