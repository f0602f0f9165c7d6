"""Tells what part of a form a Lua value is."""

import re

from formspec_anim.lua.reader.elements import patterns_of
from formspec_anim.lua.reader.values import Either, Text, Unknown, Value
from formspec_anim.lua.template import Hole, Known, Template, leaves_of
from formspec_anim.upgrade.numbers import PLACED_START

_VERSION = re.compile(r"formspec_version\[(?!1\])")
_SIZE = re.compile(r"\b(?:inv)?size\[")


def _has(pattern: re.Pattern[str], template: Template) -> bool:
    return any(type(each) is Known and pattern.search(each.text) for each in leaves_of(template))


def has_size(template: Template) -> bool:
    return _has(_SIZE, template)


def is_piece(value: Value) -> bool:
    """Whether a value places elements, and is not a form of its own."""
    if isinstance(value, Either):
        return is_piece(value.yes) or is_piece(value.no)
    return type(value) is Text and not has_size(value.parts) and _has(PLACED_START, value.parts)


def ends_an_element(value: Value) -> bool:
    """Whether a piece goes on with an element that has begun before it."""
    if isinstance(value, Either):
        return ends_an_element(value.yes) or ends_an_element(value.no)
    patterns = patterns_of(value.parts) if type(value) is Text else []
    return any(each.text.endswith("]") and "[" not in each.text for each in patterns)


def only_holes(value: Value) -> list[str]:
    """The names of the unknown texts that a value joins or chooses from, if it has no others."""
    if isinstance(value, Unknown):
        return [] if value.outside or value.is_number else [value.name]
    if isinstance(value, Either):
        ways = [way for way in value[1:3] if not (type(way) is Text and way.plain == "")]
        names = list(map(only_holes, ways))
        return [name for each in names for name in each] if all(names) else []
    found = []
    for leaf in leaves_of(value.parts) if type(value) is Text else ():
        if isinstance(leaf, Hole) and not (leaf.outside or leaf.is_number or leaf.is_escaped):
            found.append(leaf.name)
        elif isinstance(leaf, Hole) or leaf.text:
            return []
    return found


def has_elements(template: Template) -> bool:
    return _has(PLACED_START, template)


def has_version(template: Template) -> bool:
    return _has(_VERSION, template)
