"""Tells what part of a form a Lua value is."""

import re

from formspec_anim.lua.reader.elements import patterns_of
from formspec_anim.lua.reader.values import Either, Text, Unknown, Value
from formspec_anim.lua.template import Hole, Known, Template, leaves_of
from formspec_anim.upgrade.numbers import PLACED_START

_VERSION = re.compile(r"formspec_version\[(?!1\])")
_SIZE = re.compile(r"\b(?:inv)?size\[")
_PLACEHOLDER = re.compile(r"(?:[A-Za-z_${}<>@#]|%[%${}])+")
_ADDED = "formspec_version real_coordinates true false style_type list spacing label"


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


def is_placeholder(template: Template, pattern: Value = None, new: Value = None, *_: Value) -> bool:
    """Whether to search for a pattern, or to replace it, does the same before and after an upgrade.

    That holds for a word such as `${title}`, unless it becomes elements or the lines of a label.
    """
    if type(pattern) is not Text or not _PLACEHOLDER.fullmatch(pattern.plain or ""):
        return False
    word = re.sub("%(.)", r"\1", pattern.plain or "")
    labels = (each.text for each in patterns_of(template) if each.text.startswith("label["))
    is_elements = type(new) is Text and has_elements(new.parts)
    return not (is_elements or word in _ADDED or (new and any(word in each for each in labels)))


def has_elements(template: Template) -> bool:
    return _has(PLACED_START, template)


def has_version(template: Template) -> bool:
    return _has(_VERSION, template)
