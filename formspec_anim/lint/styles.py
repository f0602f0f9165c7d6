"""What the client knows of styles: the types, and each property's value, types and first client."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from formspec_anim.form.layout.element import BaseElement
from formspec_anim.lint.families import FIELDS, LABELS, TEXT_BUTTONS
from formspec_anim.lint.subject import Subject, Value, read_value
from formspec_anim.syntax.releases import STATES_SINCE

BUTTONS = (*TEXT_BUTTONS, "image_button", "item_image_button")  # those that are types
_TEXTS = (*BUTTONS, *FIELDS, *LABELS)
_FONTS = (*_TEXTS, "table", "textlist")
TYPES = (
    *(*_FONTS, "image", "animated_image", "item_image", "box", "checkbox", "dropdown", "list"),
    *("model", "scrollbar", "tabheader", "hypertext", "hypertip"),
)
_PARENTS = dict.fromkeys(TEXT_BUTTONS[1:], "button") | {
    "image_button_exit": "image_button",
    "item_image_button": "image_button",
    "animated_image": "image",
    "pwdfield": "field",
    "vertlabel": "label",
}


class StyleProperty(NamedTuple):
    kind: str
    types: tuple[str, ...]  # those that it does something to


PROPERTIES = {
    "alpha": StyleProperty("flag", BUTTONS),
    "bgcolor": StyleProperty("color", (*BUTTONS, "model", "hypertip")),
    "bgcolor_hovered": StyleProperty("color", BUTTONS),
    "bgcolor_pressed": StyleProperty("color", BUTTONS),
    "bgimg": StyleProperty("texture", (*BUTTONS, "hypertip")),
    "bgimg_hovered": StyleProperty("texture", BUTTONS),
    "bgimg_middle": StyleProperty("insets", (*BUTTONS, "hypertip")),
    "bgimg_pressed": StyleProperty("texture", BUTTONS),
    "border": StyleProperty("flag", (*BUTTONS, *FIELDS, "hypertip")),
    "bordercolors": StyleProperty("colors", ("box",)),
    "borderwidths": StyleProperty("insets", ("box",)),
    "colors": StyleProperty("colors", ("box",)),
    "content_offset": StyleProperty("pair", BUTTONS),
    "fgimg": StyleProperty("texture", ("image_button",)),
    "fgimg_hovered": StyleProperty("texture", ("image_button",)),
    "fgimg_middle": StyleProperty("insets", ("image_button",)),
    "fgimg_pressed": StyleProperty("texture", ("image_button",)),
    "font": StyleProperty("font", _FONTS),
    "font_size": StyleProperty("font size", _FONTS),
    "halign": StyleProperty("halign", (*FIELDS, "label")),
    "noclip": StyleProperty("flag", TYPES),
    "padding": StyleProperty("insets", BUTTONS),
    "size": StyleProperty("pair", ("list",)),
    "sound": StyleProperty("sound", (*BUTTONS, "checkbox", "dropdown", "tabheader", "hypertext")),
    "spacing": StyleProperty("pair", ("list",)),
    "textcolor": StyleProperty("color", (*_TEXTS, "tabheader")),
    "valign": StyleProperty("valign", (*FIELDS, "label")),
}


def types_of(element: BaseElement) -> list[str]:
    """The types by which style_type[] reaches an element."""
    name = element.node.name
    return [each for each in (name, _PARENTS.get(name)) if each and each in TYPES]


class StyleValue(NamedTuple):
    """One `name=value` of a style."""

    name: str
    key: Value
    value: Value
    facts: StyleProperty | None


def settings_of(subject: Subject) -> list[StyleValue]:
    settings = []
    for written in subject.values("property"):
        key, value = written.halves("=")
        name = key.raw.strip().lower()
        settings.append(StyleValue(name, key, value.stripped(), PROPERTIES.get(name)))
    return settings


class WrittenSelector(NamedTuple):
    whole: Value
    target: str
    states: list[Value]

    @property
    def by_type(self) -> bool:
        return self.whole.element.node.name == "style_type"

    @property
    def works(self) -> bool:
        return all(state.raw in STATES_SINCE for state in self.states)


def _selectors(written: Value) -> list[WrittenSelector]:
    selectors = []
    for whole in map(Value.stripped, written.parts()):
        target, rest = whole.halves(":")
        selectors.append(
            WrittenSelector(whole, target.raw, rest.parts("+") if ":" in whole.raw else [])
        )
    return selectors


def selectors_of(subject: Subject) -> dict[BaseElement, list[WrittenSelector]]:
    """The selectors of each style[] and style_type[], in the form's order."""
    return {written.element: _selectors(written) for written in subject.values("selectors")}


def targets_of(subject: Subject) -> dict[tuple[bool, str], list[BaseElement]]:
    """What each selector reaches, by whether it is a type, and by its word."""
    targets = defaultdict(list, {(False, name): each for name, each in subject.named.items()})
    for element in subject.expanded:
        for kind in types_of(element):
            targets[True, kind].append(element)
        if element.node.name == "image" and (texture := read_value(element, "texture")):
            targets[False, texture] = [element]  # the client knows an image by its texture
    return dict(targets)


def reached(subject: Subject, selector: WrittenSelector) -> list[BaseElement]:
    return subject.shared(targets_of).get((selector.by_type, selector.target), [])


def types_styled(subject: Subject) -> Callable[[BaseElement], set[str]]:
    """For each style, the types that it selects; all of them, where that is not known."""

    def of(selector: WrittenSelector) -> set[str]:
        if selector.by_type:
            return {selector.target} if selector.target in TYPES else set(TYPES)
        same_name = reached(subject, selector)[:20]
        return {kind for element in same_name for kind in types_of(element)} or set(TYPES)

    return cache(lambda style: set().union(*map(of, subject.shared(selectors_of)[style])))


def is_heeded(subject: Subject, setting: StyleValue) -> bool:
    types = subject.shared(types_styled)(setting.key.element)
    return setting.facts is not None and not types.isdisjoint(setting.facts.types)
