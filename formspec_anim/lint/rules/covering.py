"""Elements that lie over controls and labels."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, product

from formspec_anim.base.geometry import Rect
from formspec_anim.form.elements.inventory import SlotGrid
from formspec_anim.form.layout.widget import View, Widget
from formspec_anim.lint.families import IMAGES, LABELS
from formspec_anim.lint.overlaps import Overlaps, crossing
from formspec_anim.lint.placed import (
    PlacedWidget,
    is_control,
    is_solid_control,
    layer_of,
    placed_in,
    slots_in,
    titled,
)
from formspec_anim.lint.rule import HEAD, Fault, rule
from formspec_anim.lint.subject import Subject, read_value
from formspec_anim.media.textures.syntax import has_files

_NOTES = "textarea[0.5,0.5;7,4;notes;;]"
_SHADE = "box[0.5,0.5;7,4;#102030]"
_MOST_CROSSINGS = 500
_PAINTS = (*IMAGES, "box")


def _is_clear(subject: Subject, cover: Widget) -> bool:
    """Such an image is there for its name, as a place for an animation to play on."""
    client, texture = subject.layout.client, read_value(cover.element, "texture")
    if not texture or not has_files(client.media, texture):
        return False
    image = client.textures.get(texture).image
    return image is not None and image.getbbox() is None


def _harm(above: PlacedWidget, below: PlacedWidget, area: int, whole: int) -> str:
    """Why one widget may not lie over another, or "" if it may."""
    if area * 4 < whole:
        return ""
    cover, widget = above.view.widget, below.view.widget
    if cover.element is widget.element or (cover.name and cover.name == widget.name):
        return ""
    if above.kind == "button" and "image" in below.kind and not read_value(cover.element, "label"):
        return ""  # the one is there for its picture, and the other for its name
    if above.kind not in IMAGES and not below.is_text:
        return "clicks"
    if above.kind not in _PAINTS or area * 2 < whole:
        return ""
    if cover.element.node.span < widget.element.node.span:
        return "order"
    # An image about the size of a control is its icon.
    return "paint" * (area == whole and cover.rect.area >= 3 * whole)


def covered(subject: Subject) -> dict[Widget, tuple[Widget, str]]:
    """For each widget that covers another, the first such other and the harm."""
    found: dict[Widget, tuple[Widget, str]] = {}
    layers: defaultdict[Rect, Overlaps[PlacedWidget]] = defaultdict(Overlaps)
    for placed in reversed(subject.shared(placed_in)):
        view, _, kind, is_text = placed
        rect = view.clip
        if min(rect.size) <= 1 or "background" in kind:
            continue
        above = layers[layer_of(subject, placed)]
        if kind in LABELS or is_control(placed):
            whole = rect.area
            for area, other in above.over(rect):
                harm, cover = _harm(other, placed, area, whole), other.view.widget
                if harm and not (other.kind in IMAGES and _is_clear(subject, cover)):
                    found[cover] = view.widget, harm
                    break
        if kind in IMAGES or (view.widget.solid and not is_text):
            above.add(rect, placed)
    reported = {*found, *(widget for widget, _ in found.values())}
    return found | {a: (b, "clicks") for a, b in _crossed(subject) if not {a, b} <= reported}


def _crossed(subject: Subject) -> Iterator[tuple[Widget, Widget]]:
    """Controls that take a quarter of one slot, or that reach well into a larger control."""
    layers: defaultdict[Rect, list[PlacedWidget]] = defaultdict(list)
    for placed in filter(is_solid_control, subject.shared(placed_in)):
        if min(placed.view.clip.size) > 1:
            layers[layer_of(subject, placed)].append(placed)
    for controls in layers.values():
        rects = [each.view.clip for each in controls]
        for first, second in islice(crossing(rects), _MOST_CROSSINGS):
            below, above = controls[first].view, controls[second].view
            is_namesake = above.widget.name and above.widget.name == below.widget.name
            if not is_namesake and _reaches_into(above, below):
                yield above.widget, below.widget


def _reaches_into(above: View, below: View) -> bool:
    # A button inside a field is there on purpose, to clear it or to search.
    if below.clip.covers(above.clip) and not isinstance(below.widget, SlotGrid):
        return False
    pairs = product(_parts(above, below.clip), _parts(below, above.clip))
    return any(a.clipped(b).area * 4 >= min(a.area, b.area) for a, b in pairs)


def _parts(view: View, near: Rect) -> list[Rect]:
    return slots_in(view, near)[:20] if isinstance(view.widget, SlotGrid) else [view.clip]


@rule("layout", "warning", bad=HEAD + _NOTES + _SHADE, good=HEAD + _SHADE + _NOTES)
def covered_control(subject: Subject) -> Iterator[Fault]:
    """An element covers a label, or something that the player can click.

    A box, a model, a text area or another control takes the clicks. It is reported if it covers a
    quarter of a control or of a slot. An image lets clicks through. It is reported only if it fully
    hides something much smaller, and is not fully transparent.
    """
    for cover, (widget, harm) in subject.shared(covered).items():
        if harm != "order":
            node = cover.element.node
            effect = " and takes its clicks" * (harm == "clicks")
            message = f"{node.name}[] lies over {titled(widget)}{effect}"
            behind = node.name in _PAINTS
            advice = "write it earlier, so that it is behind" if behind else "move one of them"
            yield Fault(node.span, message, advice, other=widget.element.node.span)


@rule(
    "layout",
    "warning",
    bad="size[5,3]image[0,0;5,3;air.png]button[1,1;3,1;ok;OK]",
    good="formspec_version[3]size[5,3]image[0,0;5,3;air.png]button[1,1;3,1;ok;OK]",
)
def legacy_draw_order(subject: Subject) -> Iterator[Fault]:
    """An image is drawn over a control that was written after it.

    Below formspec version 3, the client does not draw in the order that you write. It draws boxes
    first, then controls, images, items, lists and labels.
    """
    for cover, (widget, harm) in subject.shared(covered).items():
        if harm == "order":
            node = cover.element.node
            message = f"below version 3, {node.name}[] is painted over {titled(widget)} after it"
            advice = "write background[], or declare formspec_version[3]"
            yield Fault(node.span, message, advice, other=widget.element.node.span)
