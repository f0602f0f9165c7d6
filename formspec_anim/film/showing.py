"""A form as the options ask to see it: hovered, pressed or outlined."""

from formspec_anim.base.errors import FormspecError
from formspec_anim.form.layout import interact
from formspec_anim.form.layout.arrange import Layout
from formspec_anim.form.layout.display import Display, Drawings, display
from formspec_anim.form.layout.state import State
from formspec_anim.project.options import Options


def state_for(layout: Layout, options: Options) -> State:
    """The state that --pointer, --hover and --pressed ask for."""
    state, point = layout.state, options.pointer
    if options.hover is not None:
        if point is not None:
            raise FormspecError("give --pointer or --hover, not both")
        from formspec_anim.form.targets import point_at

        point = point_at(layout, state, options.hover)
    if point is None:
        if options.pressed:
            raise FormspecError("--pressed needs --pointer or --hover, to say where")
        return state
    state = interact.move(layout, state, (point[0], point[1]))
    if not options.pressed:
        return state
    from formspec_anim.form.carrying import Carrying

    carrying = Carrying(layout, interact.press(layout, state))
    carrying.press("left")
    return carrying.state


def show(
    layout: Layout, state: State, options: Options, earlier: Drawings | None = None
) -> Display:
    shown = display(layout, state, earlier)
    if options.outline:
        from formspec_anim.form.layout.outline import with_outline

        return with_outline(shown, state)
    return shown
