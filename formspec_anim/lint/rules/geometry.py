"""What the renderer's own geometry shows: elements that are cut off or have a wrong size."""

from collections.abc import Iterator

from formspec_anim.lint.families import BUTTONS, TEXT_BUTTONS
from formspec_anim.lint.placed import placed_in, sticks_out
from formspec_anim.lint.rule import HEAD, Fault, rule
from formspec_anim.lint.rules.structure import header_is_broken
from formspec_anim.lint.subject import Subject, read_value, value_of

_FIXED_HEIGHT = (*TEXT_BUTTONS, "field", "pwdfield", "dropdown")


@rule("layout", "warning", bad=HEAD + "button[6,1;3,1;ok;OK]", good=HEAD + "button[4,1;3,1;ok;OK]")
def outside_form(subject: Subject) -> Iterator[Fault]:
    """An element sticks out of the form, so the client cuts it off.

    The window cuts elements off too, and so do the sides of a scroll_container[] that do not
    scroll. A control is reported if it loses more than a tenth of a unit, and an image or box if it
    loses more than a quarter. The style `noclip=true` lets an element go outside the form.
    """
    for placed in subject.shared(placed_in):
        if cut := sticks_out(subject, placed):
            node, (pixels, side) = placed.view.widget.element.node, cut
            units = pixels / max(subject.layout.grid.units.slot, 1)
            message = (
                f"{node.name}[] is cut off by {units:.2f} units at the {side} of {placed.within}"
            )
            if placed.view.clip.empty:
                message = (
                    f"{node.name}[] is past the {side} of {placed.within}, so it is not visible"
                )
            yield Fault(node.span, message, "move it, or make more room")


@rule(
    "layout",
    "warning",
    bad="size[5,4]button[1,0.5;3,3;go;Go]",
    good="size[5,4]button[1,0.5;3,1;go;Go]",
)
def legacy_height(subject: Subject) -> Iterator[Fault]:
    """In the old coordinates, the client ignores the height of a button, field or dropdown.

    Its height is fixed, and `H` can only move it down. A height of 1.5 or more is reported.
    formspec_version[2] or later switches to real coordinates, where the height works.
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
    """A width or height is negative, or a button with a label has a size of 0.

    The client does not flip the element, but shrinks it to one pixel. Other elements with a size of
    0 are not reported, because they are probably hidden on purpose.
    """
    for element, grid, _, _ in subject.layout.placements:
        name = element.node.name
        labelled = grid.real and name in BUTTONS and read_value(element, "label")
        if labelled and min(read_value(element, "size")) == 0:
            message = f"{name}[] has a label but no width or no height, so it is not visible"
            yield Fault(value_of(element, "size").span, message, "give it a size")
    for value in subject.values("size", holding="-"):
        size = read_value(value.element, "size")
        if min(size) < 0 and "background" not in value.element.node.name:
            message = f"{value.element.node.name}[] has a negative size, so it is not visible"
            yield Fault(value.span, message, "a size is a width and a height, not a far corner")
