"""style[] and style_type[]."""

from typing import Annotated, NamedTuple

from formspec_anim.base.numbers import WHITESPACE
from formspec_anim.form.layout.builder import Builder
from formspec_anim.form.layout.element import BaseElement
from formspec_anim.form.layout.style import STATES
from formspec_anim.syntax import releases
from formspec_anim.syntax.escapes import split, unescape
from formspec_anim.syntax.kinds import Kind, MisfitError
from formspec_anim.syntax.signature import ALWAYS, REPEATED, Since


class StyleSelector(NamedTuple):
    target: str
    states: tuple[str, ...]


class Property(NamedTuple):
    name: str
    value: str


def _read_selectors(raw: str) -> tuple[StyleSelector, ...]:
    parts = (selector.strip(WHITESPACE).partition(":") for selector in split(raw, ","))
    return tuple(
        StyleSelector(name, (*split(rest, "+"),) if colon else ()) for name, colon, rest in parts
    )


def _read_property(raw: str) -> Property:
    name, equals, value = raw.partition("=")
    if not equals:
        raise MisfitError("written as name=value")
    return Property(name.strip(WHITESPACE).lower(), unescape(value).strip(WHITESPACE))


class StyleRule(BaseElement):
    """Styles the elements that follow, by name or by type."""

    names = ("style", "style_type")
    since = Since(1)
    selectors: Annotated[tuple[StyleSelector, ...], Kind("selectors", _read_selectors)]
    properties: Annotated[tuple[Property, ...], Kind("property", _read_property), REPEATED]

    def place(self, form: Builder) -> None:
        release, by_type = form.client.release, self.node.name == "style_type"
        since = releases.PROPERTIES_SINCE.get
        properties = {key: value for key, value in self.properties if since(key, ALWAYS) <= release}
        if len(self.selectors) > 1 and release < releases.SELECTOR_LISTS_SINCE:
            return
        for target, states in self.selectors:
            known = (name in STATES and releases.STATES_SINCE[name] <= release for name in states)
            if not all(known) or (target == "*" and release < releases.ANY_SELECTOR_SINCE):
                continue
            mask = sum({STATES[state] for state in states})
            form.styles.add(target, mask, properties, by_type=by_type)
            # Old spellings such as bgcolor_hovered ignore the selector's own states.
            for state in "hovered", "pressed":
                old = {
                    name: properties[f"{name}_{state}"]
                    for name in ("bgcolor", "bgimg", "fgimg")
                    if f"{name}_{state}" in properties
                }
                form.styles.add(target, STATES[state], old, by_type=by_type)
