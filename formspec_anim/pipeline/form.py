"""From text to display list."""

from typing import NamedTuple

from formspec_anim.elements.registry import read
from formspec_anim.errors import FormspecError
from formspec_anim.layout import interact
from formspec_anim.layout.arrange import PREPEND_SPAN, Layout, arrange, read_header
from formspec_anim.layout.display import Display, display
from formspec_anim.layout.element import Element
from formspec_anim.layout.state import State
from formspec_anim.pipeline.options import Options
from formspec_anim.pipeline.setting import Setting
from formspec_anim.pipeline.source import Source


class Form(NamedTuple):
    source: Source
    elements: tuple[Element, ...]
    layout: Layout


def lay_out(source: Source, setting: Setting) -> Form:
    elements = read(source.text)
    prepend = read(setting.scene.prepend, PREPEND_SPAN, read_header(elements)[0].version)
    return Form(source, elements, arrange(elements, prepend, setting.client, setting.scene))


def state_for(layout: Layout, options: Options) -> State:
    """The state that --pointer, --hover and --pressed ask for."""
    state, point = layout.state, options.pointer
    if options.hover is not None:
        if point is not None:
            raise FormspecError("give --pointer or --hover, not both")
        point = interact.aim(interact.named(layout, state, options.hover))
    if point is None:
        if options.pressed:
            raise FormspecError("--pressed needs --pointer or --hover, to say where")
        return state
    state = interact.move(layout, state, (point[0], point[1]))
    return interact.press(layout, state) if options.pressed else state


def show(layout: Layout, state: State, options: Options) -> Display:
    shown = display(layout, state)
    if options.outline:
        from formspec_anim.layout.outline import with_outline

        return with_outline(shown, state)
    return shown
