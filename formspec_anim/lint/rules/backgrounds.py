"""What a game's prepend does to a form's own background."""

from collections.abc import Iterator

from formspec_anim.base.color import parse_color
from formspec_anim.form.elements.header import BackgroundColor
from formspec_anim.form.elements.images import Background
from formspec_anim.form.layout.widget import Widget
from formspec_anim.lint.pixels import ColorSampler
from formspec_anim.lint.rule import HEAD, Fault, rule
from formspec_anim.lint.subject import Subject


def _hide_the_pane(subject: Subject, widgets: list[Widget]) -> bool:
    """A texture that is missing is opaque too: the client draws a random colour."""
    pane, pixels = subject.layout.pane, subject.shared(ColorSampler)
    middle = pane.clipped(subject.layout.client.window).inset(pane.width // 5, pane.height // 5)
    widgets = [each for each in widgets if pixels.views[each].clip.covers(middle)]
    if not widgets or middle.empty:
        return False
    return all(color.alpha > 230 for color in pixels.colors(widgets, middle) or ())


@rule(
    "layout",
    "warning",
    bad=HEAD + "bgcolor[navy]",
    good=HEAD + "no_prepend[]bgcolor[navy]",
    given={"prepend": "background[0,0;1,1;unknown_item.png;true]"},
)
def hidden_bgcolor(subject: Subject) -> Iterator[Fault]:
    """The game's prepend hides the colour that bgcolor[] gives the form.

    The prepend is the elements that a game puts before each form. It usually has a background[],
    which is drawn over the colour. With `bgcolor[...;true]`, it switches the form's colour off. A
    form is not reported if it draws its own background, or repeats the prepend's colour.
    """
    layout = subject.layout
    for own in subject.each(BackgroundColor)[-1:] if layout.header.prepend else ():
        color, span = parse_color(own.color), own.node.span
        if not (color and layout.scene.prepend) or own.fullscreen not in ("", "false", "both"):
            continue
        if f"bgcolor[{own.color}".lower() in layout.scene.prepend.lower():
            continue
        backgrounds = [each for each in layout.widgets if isinstance(each.element, Background)]
        if _hide_the_pane(subject, [each for each in backgrounds if each.element.node.span.end]):
            continue
        if _hide_the_pane(subject, backgrounds):
            message = "the background[] of the game's prepend is drawn over this colour"
            advice = "write no_prepend[] right after size[], or draw a box[]"
            yield Fault(span, message, advice, severity=None if color.alpha else "note")
        elif color.alpha and not layout.form_color.alpha:
            message = "the game's prepend has switched the form's colour off"
            yield Fault(span, message, f"write bgcolor[{own.color};false]")
