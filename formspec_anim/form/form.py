"""From a form's text to its layout."""

from collections.abc import Mapping
from typing import NamedTuple

from formspec_anim.base.source import Source
from formspec_anim.form.elements.registry import read, replaced, without_ours
from formspec_anim.form.layout.arrange import PREPEND_SPAN, Layout, arrange, read_header
from formspec_anim.form.layout.client import Client
from formspec_anim.form.layout.element import BaseElement
from formspec_anim.media.scene.scene import Scene

_MOST_KEPT, _LONGEST_KEPT = 64, 2**15  # forms, and characters of one


class Environment(NamedTuple):
    """The client and the scene in which a form is shown."""

    client: Client
    scene: Scene


class LaidOutForm(NamedTuple):
    source: Source
    elements: tuple[BaseElement, ...]
    layout: Layout

    @property
    def environment(self) -> Environment:
        return Environment(self.layout.client, self.layout.scene)


def lay_out(source: Source, environment: Environment) -> LaidOutForm:
    elements = read(source.text, release=environment.client.release)
    return _arranged(
        source, without_ours(elements) if source.reaches_client else elements, environment
    )


def lay_out_sent(source: Source, environment: Environment) -> LaidOutForm:
    """The same for a server's form. A server sends a few forms again and again."""
    client, text = environment.client, source.text
    # A file that a mod has made meanwhile may change the layout.
    if client.media.received or len(text) > _LONGEST_KEPT:
        return lay_out(source, environment)
    known = client.sent_forms.pop(text, None)
    if known and known.layout.scene == environment.scene:
        client.budget.next_form()
        form = known._replace(source=source)
    else:
        form = lay_out(source, environment)
    client.sent_forms[text] = form
    if len(client.sent_forms) > _MOST_KEPT:
        del client.sent_forms[next(iter(client.sent_forms))]
    return form


def with_texts(form: LaidOutForm, texts: Mapping[BaseElement, str]) -> LaidOutForm:
    """Lay out the form with a text in place of each of these elements. Its source is kept."""
    elements = tuple(replaced(form.elements, texts, form.layout.client.release))
    return _arranged(form.source, elements, form.environment)


def _arranged(
    source: Source, elements: tuple[BaseElement, ...], environment: Environment
) -> LaidOutForm:
    client, scene = environment
    client.budget.next_form()
    prepend = read(scene.prepend, PREPEND_SPAN, read_header(elements)[0].version, client.release)
    prepend = without_ours(prepend) if source.sent else prepend
    return LaidOutForm(source, elements, arrange(elements, prepend, client, scene))
