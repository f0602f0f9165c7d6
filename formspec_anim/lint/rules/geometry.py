"""What the renderer's own geometry shows: text and elements that are cut off or misshapen."""

from collections.abc import Iterator

from formspec_anim.base.findings import Span
from formspec_anim.base.geometry import Rect
from formspec_anim.form.layout.pen import Pen, Sheet, TextBox
from formspec_anim.form.layout.widget import TipArea
from formspec_anim.lint.families import BUTTONS, IMAGES, TEXT_BUTTONS
from formspec_anim.lint.placed import FAR, SIDES, Placed, placed_in
from formspec_anim.lint.rule import HEAD, Fault, rule
from formspec_anim.lint.rules.structure import header_is_broken
from formspec_anim.lint.subject import Subject, read_value, value_of
from formspec_anim.media.text.styled import LINE_BREAK
from formspec_anim.media.textures.pieces import shown

_CAPTIONED = (*BUTTONS, "checkbox")
# Their boxes are often larger than what they draw.
_ROOMY = ("checkbox", "hypertext", "model", "scroll_container")
_FIXED_HEIGHT = (*TEXT_BUTTONS, "field", "pwdfield", "dropdown")


def _worst_cut(rect: Rect, room: Rect) -> tuple[int, str]:
    """How many pixels are lost on the side that loses most."""
    left, top, right, bottom = (edge - bound for edge, bound in zip(rect, room, strict=True))
    return max(zip((-left, -top, right, bottom), SIDES, strict=True))


def _sticks_out(subject: Subject, placed: Placed) -> tuple[int, str] | None:
    view, _, name, is_text = placed
    if view.outer.covers(view.rect):
        return None
    widget, slot = view.widget, subject.layout.grid.units.slot
    if is_text or isinstance(widget, TipArea) or "background" in name:
        return None
    if min(view.rect.size) <= 1:  # hidden on purpose
        return None
    pixels, side = _worst_cut(view.rect, view.outer)
    if name == "tabheader":  # as wide as the form, wherever it starts
        lost = view.clip.height * 2 < view.rect.height or view.clip.empty
    elif name in _ROOMY or (name == "textarea" and not widget.name):
        lost = view.clip.area * 2 < view.rect.area
    else:
        lost = pixels > slot * (0.25 if name in (*IMAGES, "box") else 0.1)
    return (pixels, side) if lost else None


@rule("layout", "warning", bad=HEAD + "button[6,1;3,1;ok;OK]", good=HEAD + "button[4,1;3,1;ok;OK]")
def outside_form(subject: Subject) -> Iterator[Fault]:
    """An element sticks out of the form, so the client cuts it off.

    The same holds for the sides of a scroll_container[] that do not scroll, and for the window.
    A control may lose a tenth of a unit, and an image or box a quarter, before it counts. The
    style `noclip=true` lets an element out of the form.
    """
    for placed in subject.shared(placed_in):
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
    client, told = subject.layout.client, set[Span]()
    # It has no height, so nothing is painted; each text still learns where its sides are cut.
    nowhere = Rect(-FAR, -FAR, FAR, -FAR)
    for placed in subject.shared(placed_in):
        (view, within, kind, is_text), element = placed, placed.view.widget.element
        captioned = kind in _CAPTIONED and read_value(element, "label")
        if not (captioned or is_text) or (told and element.node.span in told):
            continue
        if min(view.rect.size) <= 1 or (captioned and _sticks_out(subject, placed)):
            continue
        view.widget.draw(view, Pen(client, sheet := Sheet(), element, nowhere))
        for box in (each for each in sheet.texts if each.text.strip()):
            own = view.rect._replace(
                left=max(view.rect.left, box.clip.left), right=min(view.rect.right, box.clip.right)
            )
            ink = _ink(box)
            if own.covers(ink) and view.outer.covers(ink):
                continue
            cuts = (*_worst_cut(ink, view.outer), within), (*_worst_cut(ink, own), "its box")
            pixels, side, where = cuts[0] if kind == "vertlabel" else max(cuts)
            if pixels > 2:
                told.add(element.node.span)
                text = shown(" ".join(box.text[:200].split()))
                message = f"{text} is cut off by {pixels} pixels at the {side} of {where}"
                yield Fault(element.node.span, message, "shorten or move it, or make more room")
                break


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
        if grid.real:
            continue
        name, size = element.node.name, read_value(element, "size")
        if name in _FIXED_HEIGHT and size and len(size) == 2 and size[1] >= 1.5:
            message = f"in legacy coordinates {name}[] has a fixed height, and not {size[1]:g}"
            advice = "use real coordinates" + ", or image_button[]" * (name in TEXT_BUTTONS)
            yield Fault(value_of(element, "size").span, message, advice)


@rule("layout", "warning", bad=HEAD + "box[4,1;-2,1;red]", good=HEAD + "box[2,1;2,1;red]")
def negative_size(subject: Subject) -> Iterator[Fault]:
    """An element's width or height is negative, or that of a button with a label is 0.

    The client does not flip it, but shrinks it to one pixel. Other elements of no size are taken
    to be hidden on purpose.
    """
    for element, grid, _, _ in subject.layout.placements:
        name = element.node.name
        labelled = grid.real and name in BUTTONS and read_value(element, "label")
        if labelled and min(read_value(element, "size")) == 0:
            message = f"{name}[] has a label but no width or no height, so it is not seen"
            yield Fault(value_of(element, "size").span, message, "give it a size")
    for value in subject.values("size", holding="-"):
        size = read_value(value.element, "size")
        if min(size) < 0 and "background" not in value.element.node.name:
            message = f"{value.element.node.name}[] has a negative size, so it is not seen"
            yield Fault(value.span, message, "a size is a width and a height, not a far corner")
