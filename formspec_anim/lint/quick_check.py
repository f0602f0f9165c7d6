"""A quick test that a form has no error, so that `render` need not load the rules.

It knows no faults, only what is surely right. Whatever it does not know is left to the rules.
"""

import re
from collections.abc import Callable

from formspec_anim.base.color import parse_color
from formspec_anim.form.elements.inventory import InventoryList, LastListsRing
from formspec_anim.form.form import Form
from formspec_anim.form.layout.element import Element
from formspec_anim.media.textures.syntax import problems_in
from formspec_anim.syntax.escapes import unescape
from formspec_anim.syntax.releases import NEWEST

_NUMBER = r" ?-?(?:\d{1,9}(?:\.\d*)?|\.\d+)"
_PAIR = f"{_NUMBER},{_NUMBER}"


def _matching(pattern: str) -> Callable[[str], object]:
    return lambda raw: re.fullmatch(pattern, raw, re.ASCII | re.DOTALL)


def _is_texture(raw: str) -> bool:
    return not any(each.severity == "error" for each in problems_in(unescape(raw)))


def _is_setting(raw: str) -> bool:
    key, _, value = raw.partition("=")
    if re.search("color|background|highlight", name := key.strip().lower()):
        colors = value.split(",") if name.endswith("colors") else [value]
        return all(map(parse_color, filter(None, colors)))
    return "img" not in name or name.endswith("middle") or _is_texture(value.strip())


_SURELY_RIGHT: dict[str, Callable[[str], object]] = {
    **dict.fromkeys(("position", "size", "counts"), _matching(_PAIR)),
    **dict.fromkeys(("number", "integer"), _matching(f"(?:{_NUMBER})?")),
    "numbers": _matching(f"(?:{_NUMBER}(?:,{_NUMBER})*)?"),
    "middle": _matching(f"{_NUMBER}|{_PAIR}|{_PAIR},{_PAIR}|"),
    "form size": _matching(f"{_PAIR}(?:,true|,false)?;?"),
    **dict.fromkeys(("flag", "true or false"), _matching("true|false|")),
    "vertical or horizontal": _matching("vertical|horizontal"),
    "true or false or both or neither": _matching("true|false|both|neither|"),
    "color": parse_color,
    # A name with one of these may be another parameter that has slipped into its place.
    "name": _matching("[^.,]*"),
    **dict.fromkeys(("text", "entries"), lambda raw: not re.search(r"\\;\w+$", raw)),
    **dict.fromkeys(
        ("element name", "list name", "item", "mesh", "url", "selectors", "ignored"), lambda _: True
    ),
    "inventory location": _matching(
        r"context|current_name|current_player|(?:player|detached):\S+|nodemeta:-?\d+,-?\d+,-?\d+"
    ),
    "texture": _is_texture,
    **dict.fromkeys(("textures", "column"), _matching(r"[\w.,= -]*")),
    "clip": _matching(r"[\w.-]+:\d+(?:,\d+)+"),
    "hypertext": _matching(r"[^<\\]*"),
    **dict.fromkeys(("property", "option"), _is_setting),
}


def _is_surely_right(element: Element) -> bool:
    node, parameters = element.node, element.parameters
    if node.body is None:  # white space; the layout has reported all other stray text
        return True
    if not node.closed or re.search(r"\w\[", node.body):  # it may have swallowed the next
        return False
    for at, raw in enumerate(element.raws if parameters else ()):
        kind = parameters[min(at, len(parameters) - 1)].kind.name
        # Only a tooltip is dropped for an empty colour.
        if kind == "color" and not raw and node.name != "tooltip":
            continue
        if kind not in _SURELY_RIGHT or not _SURELY_RIGHT[kind](raw):
            return False
    return True


def surely_has_no_error(form: Form) -> bool:
    if form.layout.findings or form.layout.client.release < NEWEST:
        return False
    lists = 0
    for element in form.elements:
        lists += isinstance(element, InventoryList)
        if (lists < 2 and isinstance(element, LastListsRing)) or not _is_surely_right(element):
            return False
    return True
