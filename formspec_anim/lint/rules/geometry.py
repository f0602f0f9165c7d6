"""What the renderer's own geometry shows: text and elements that are cut off or covered."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from formspec_anim.elements.containers import ScrollArea
from formspec_anim.elements.inventory import SlotGrid
from formspec_anim.geometry import Rect
from formspec_anim.layout.pen import Pen, Sheet, TextBox
from formspec_anim.layout.widget import Drawing, TipArea, View, Widget
from formspec_anim.lint.overlaps import Overlaps
from formspec_anim.lint.rule import HEAD, Fault, rule
from formspec_anim.lint.rules.structure import containers_are_broken, header_is_broken
from formspec_anim.lint.subject import Subject, value_of
from formspec_anim.text.styled import LINE_BREAK
from formspec_anim.textures.source import shown

_FAR = 2**40
_BUTTONS = ("button", "button_exit", "button_url", "button_url_exit", "button_key")
_FIELDS = ("field", "pwdfield", "textarea")
_IMAGES = ("image", "animated_image", "item_image")
_LABELS = ("label", "vertlabel")
_CAPTIONED = (*_BUTTONS, "image_button", "image_button_exit", "item_image_button", "checkbox")
# Their boxes are often larger than what they draw.
_ROOMY = ("checkbox", "hypertext", "model", "scroll_container")
_FIXED_HEIGHT = (*_BUTTONS, "field", "pwdfield", "dropdown")
_SIDES = ("left", "top", "right", "bottom")
_NOTES = "textarea[0.5,0.5;7,4;notes;;]"
_SHADE = "box[0.5,0.5;7,4;#102030]"


class Placed(NamedTuple):
    view: View  # its `outer` is all that scrolling can bring into sight
    within: str  # what cuts it off there


def _placed(subject: Subject) -> list[Placed]:
    """The form's own widgets; not the prepend's, nor the bars that others bring along."""
    layout, window = subject.layout, subject.layout.client.window
    if layout.header.size is None or containers_are_broken(subject) or header_is_broken(subject):
        return []

    def walk(widgets: Sequence[Widget], parent: Rect, room: Rect, within: str) -> Iterator[Placed]:
        bars = {widget.scrollbar for widget in widgets if not isinstance(widget, ScrollArea)}
        for widget in (each for each in widgets if each.element.node.span.end and each not in bars):
            rect = _used(widget).moved(*parent.corner)
            scrolls = within.startswith("its")
            if not widget.noclip:
                yield Placed(View(widget, layout.state, rect, room), within)
            elif not scrolls:
                yield Placed(View(widget, layout.state, rect, window), "the window")
            if isinstance(widget, ScrollArea):
                inner = rect._replace(**_scrolled_edges(widget))
                yield from walk(widget.children, rect, inner, "its scroll_container[]")

    within = "the form" if window.covers(layout.rect.inset(2, 2)) else "the window"
    return list(walk(layout.widgets, layout.rect, layout.rect.clipped(window), within))


def _used(widget: Widget) -> Rect:
    """A list[] may have more rows than its inventory fills."""
    rect = widget.rect
    if isinstance(widget, SlotGrid) and math.isfinite(widget.pitch[1]):
        columns, rows = widget.element.slots
        spare = rows - math.ceil(widget.count / max(columns, 1))
        return rect._replace(bottom=max(rect.bottom - int(spare * widget.pitch[1]), rect.top))
    return rect


def _scrolled_edges(area: ScrollArea) -> dict[str, int]:
    sides = _SIDES if area.axis is None else _SIDES[area.axis :: 2]
    return {side: -_FAR if side in _SIDES[:2] else _FAR for side in sides}


def _worst_cut(rect: Rect, room: Rect) -> tuple[int, str]:
    """How many pixels are lost on the side that loses most."""
    left, top, right, bottom = (edge - bound for edge, bound in zip(rect, room, strict=True))
    return max(zip((-left, -top, right, bottom), _SIDES, strict=True))


def _is_text(widget: Widget) -> bool:
    name = widget.element.node.name
    return name in _LABELS or (name in _FIELDS and isinstance(widget, Drawing))


def _sticks_out(subject: Subject, placed: Placed) -> tuple[int, str] | None:
    view, widget = placed.view, placed.view.widget
    name, slot = widget.element.node.name, subject.layout.grid.units.slot
    if _is_text(widget) or isinstance(widget, TipArea) or "background" in name:
        return None
    if min(view.rect.size) <= 1:  # hidden on purpose
        return None
    pixels, side = _worst_cut(view.rect, view.outer)
    if name == "tabheader":  # as wide as the form, wherever it starts
        lost = view.clip.height * 2 < view.rect.height or view.clip.empty
    elif name in _ROOMY or (name == "textarea" and not widget.name):
        lost = view.clip.area * 2 < view.rect.area
    else:
        lost = pixels > slot * (0.25 if name in (*_IMAGES, "box") else 0.1)
    return (pixels, side) if lost else None


@rule("layout", "warning", bad=HEAD + "button[6,1;3,1;ok;OK]", good=HEAD + "button[4,1;3,1;ok;OK]")
def outside_form(subject: Subject) -> Iterator[Fault]:
    """An element sticks out of the form, so the client cuts it off.

    The same holds for the sides of a scroll_container[] that do not scroll, and for the window.
    A control may lose a tenth of a unit, and an image or box a quarter, before it counts. The
    style `noclip=true` lets an element out of the form.
    """
    for placed in subject.shared(_placed):
        if cut := _sticks_out(subject, placed):
            node, (pixels, side) = placed.view.widget.element.node, cut
            units = pixels / max(subject.layout.grid.units.slot, 1)
            message = (
                f"{node.name}[] is cut off by {units:.2f} units at the {side} of {placed.within}"
            )
            if placed.view.clip.empty:
                message = (
                    f"{node.name}[] lies beyond the {side} of {placed.within}, so it is not seen"
                )
            yield Fault(node.span, message, "move it, or make more room")


def _ink(box: TextBox) -> Rect:
    """Without the spaces at the end of lines and the room above and below the letters."""
    lines = [line.rstrip() for line in LINE_BREAK.split(box.text.rstrip())]
    font, indent = box.font, min(len(line) - len(line.lstrip(" ")) for line in lines)
    size = max(map(font.width, lines)), len(lines) * font.line_height
    rect = Rect.at(box.corner, size).inset(0, font.line_height // 4)
    return rect._replace(left=rect.left + font.width(" " * indent))


@rule(
    "layout",
    "warning",
    bad=HEAD + "button[1,1;1,1;go;Set sail at dawn]",
    good=HEAD + "button[1,1;4,1;go;Set sail at dawn]",
)
def clipped_text(subject: Subject) -> Iterator[Fault]:
    """A text does not fit in its element or in the form, so the client cuts it off.

    Labels and buttons do not wrap. Fonts do not grow with the form, so this depends on --window
    and --gui-scaling, and on --language.
    """
    client, told = subject.layout.client, set()
    # It has no height, so nothing is painted; each text still learns where its sides are cut.
    nowhere = Rect(-_FAR, -_FAR, _FAR, -_FAR)
    for placed in subject.shared(_placed):
        (view, within), element = placed, placed.view.widget.element
        captioned = element.node.name in _CAPTIONED and vars(element).get("label")
        if not (captioned or _is_text(view.widget)) or element.node.span in told:
            continue
        if min(view.rect.size) <= 1 or (captioned and _sticks_out(subject, placed)):
            continue
        view.widget.draw(view, Pen(client, sheet := Sheet(), element, nowhere))
        for box in (each for each in sheet.texts if each.text.strip()):
            own = view.rect._replace(
                left=max(view.rect.left, box.clip.left), right=min(view.rect.right, box.clip.right)
            )
            ink = _ink(box)
            cuts = (*_worst_cut(ink, view.outer), within), (*_worst_cut(ink, own), "its box")
            pixels, side, where = cuts[0] if element.node.name == "vertlabel" else max(cuts)
            if pixels > 2:
                told.add(element.node.span)
                text = shown(" ".join(box.text[:200].split()))
                message = f"{text} is cut off by {pixels} pixels at the {side} of {where}"
                yield Fault(element.node.span, message, "shorten or move it, or make more room")
                break


def _is_control(widget: Widget) -> bool:
    name = widget.element.node.name
    return name == "list" or (bool(widget.name) and name not in (*_IMAGES, "model", "hypertext"))


def _hides(cover: Widget, widget: Widget, area: int, whole: int) -> str:
    """Why one widget may not lie over another, or "" if it may."""
    name, below = cover.element.node.name, widget.element.node
    if cover.element is widget.element or (cover.name and cover.name == widget.name):
        return ""
    if name == "button" and "image" in below.name and not vars(cover.element)["label"]:
        return ""  # the one is there for its picture, and the other for its name
    if name in _IMAGES or _is_text(widget):
        if name not in (*_IMAGES, "box"):
            return ""
        if cover.element.node.span < below.span:
            return "order" * (area * 2 >= whole)
        # An image about the size of a control is its icon.
        return "paint" * (area == whole and cover.rect.area >= 3 * whole)
    return "clicks" * (area * 4 >= whole)


def _covered(subject: Subject) -> dict[Widget, tuple[Widget, str]]:
    """For each widget that covers another, the first such other and the harm."""
    found: dict[Widget, tuple[Widget, str]] = {}
    layers: dict[Rect, Overlaps[Widget]] = {}
    for view, _ in reversed(subject.shared(_placed)):
        widget, rect, name = view.widget, view.clip, view.widget.element.node.name
        if rect.empty or min(rect.size) <= 1 or "background" in name:
            continue
        # Only neighbours in one container keep their places to each other.
        scope = view.outer if _FAR in view.outer else subject.layout.rect
        above = layers.setdefault(scope, Overlaps())
        if _is_control(widget) or name in _LABELS:
            for area, cover in above.over(rect):
                if harm := _hides(cover, widget, area, rect.area):
                    found[cover] = widget, harm
                    break
        if name in _IMAGES or (widget.solid and not _is_text(widget)):
            above.add(rect, widget)
    return found


def _titled(widget: Widget) -> str:
    return f"the {widget.element.node.name}[]" + f" {shown(widget.name)}" * bool(widget.name)


@rule("layout", "warning", bad=HEAD + _NOTES + _SHADE, good=HEAD + _SHADE + _NOTES)
def covered_control(subject: Subject) -> Iterator[Fault]:
    """An element lies over a control or a label.

    A box, a model, a text area or another control takes the clicks that fall on it; it counts
    once it covers a quarter of a control. An image lets clicks through, and counts only if it
    hides the whole of something much smaller.
    """
    for cover, (widget, harm) in subject.shared(_covered).items():
        if harm != "order":
            node = cover.element.node
            message = f"{node.name}[] lies over {_titled(widget)}" + " and takes its clicks" * (
                harm == "clicks"
            )
            behind = node.name in (*_IMAGES, "box")
            advice = "write it before what it is to lie behind" if behind else "move one of them"
            yield Fault(node.span, message, advice)


@rule(
    "layout",
    "warning",
    bad="size[5,3]image[0,0;5,3;air.png]button[1,1;3,1;ok;OK]",
    good="formspec_version[3]size[5,3]image[0,0;5,3;air.png]button[1,1;3,1;ok;OK]",
)
def legacy_draw_order(subject: Subject) -> Iterator[Fault]:
    """An image is painted over a control that was written after it.

    Below formspec version 3 the client draws by kind and not as written: boxes, then controls,
    images, items, lists and labels.
    """
    for cover, (widget, harm) in subject.shared(_covered).items():
        if harm == "order":
            node = cover.element.node
            message = f"below version 3, {node.name}[] is painted over {_titled(widget)} after it"
            yield Fault(node.span, message, "write background[], or declare formspec_version[3]")


@rule(
    "layout",
    "warning",
    bad="size[5,4]button[1,0.5;3,3;go;Go]",
    good="size[5,4]button[1,0.5;3,1;go;Go]",
)
def legacy_height(subject: Subject) -> Iterator[Fault]:
    """In legacy coordinates, a button, field or dropdown has a height that it will not have.

    Its height is fixed, and `H` at most moves it down. A height of 1.5 or more counts.
    """
    for element, grid, _, _ in () if header_is_broken(subject) else subject.layout.placements:
        name, size = element.node.name, vars(element).get("size", ())
        if not grid.real and name in _FIXED_HEIGHT and len(size) == 2 and size[1] >= 1.5:
            message = f"in legacy coordinates {name}[] has a fixed height, and not {size[1]:g}"
            advice = "use real coordinates" + ", or image_button[]" * (name in _BUTTONS)
            yield Fault(value_of(element, "size").span, message, advice)


@rule("layout", "warning", bad=HEAD + "box[4,1;-2,1;red]", good=HEAD + "box[2,1;2,1;red]")
def negative_size(subject: Subject) -> Iterator[Fault]:
    """An element's width or height is negative.

    The client does not flip it, but shrinks it to one pixel.
    """
    for value in subject.values("size", holding="-"):
        size = vars(value.element)["size"]
        if min(size) < 0 and "background" not in value.element.node.name:
            message = f"{value.element.node.name}[] has a negative size, so it is not seen"
            yield Fault(value.span, message, "a size is a width and a height, not a far corner")
