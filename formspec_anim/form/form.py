"""From a form's text to its layout."""

from typing import NamedTuple

from formspec_anim.base.source import Source
from formspec_anim.form.elements.registry import read
from formspec_anim.form.layout.arrange import PREPEND_SPAN, Layout, arrange, read_header
from formspec_anim.form.layout.client import Client
from formspec_anim.form.layout.element import Element
from formspec_anim.media.scene.scene import Scene


class Environment(NamedTuple):
    """What a form is shown in."""

    client: Client
    scene: Scene


class Form(NamedTuple):
    source: Source
    elements: tuple[Element, ...]
    layout: Layout


def lay_out(source: Source, environment: Environment) -> Form:
    client, scene = environment
    client.budget.next_form()
    elements = read(source.text, release=client.release)
    prepend = read(scene.prepend, PREPEND_SPAN, read_header(elements)[0].version, client.release)
    return Form(source, elements, arrange(elements, prepend, client, scene))
