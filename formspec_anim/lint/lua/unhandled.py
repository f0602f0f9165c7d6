"""Buttons that no handler acts on."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Literal

from tree_sitter import Node

from formspec_anim.lint.families import FIELDS
from formspec_anim.lint.lua.controls import may_become, names_in
from formspec_anim.lint.lua.found import LuaFinding, found_at
from formspec_anim.lua.reader.elements import HOLE, ElementPattern
from formspec_anim.lua.reader.mod import Reading
from formspec_anim.lua.template import Spot, Template
from formspec_anim.lua.tree import Tree

_BUTTONS = ("button", "image_button")  # the others close the form, open a page, or show an item
_INPUTS = (*FIELDS, "dropdown", "scrollbar")  # any button sends their values
_IDLE = re.compile(r"(?i)dummy|noop|nothing|unused|ignore|disabled|label|title|^_*$")
# Such a button works if its handler closes a form or shows one, whatever was clicked.
_PASSING = re.compile(
    r"(?i)refresh|update|reload|cancel|abort|back|close|exit|quit|return|done|main|home|(?:^|_)(?:no|ok)$"
)


def unhandled_buttons(
    reading: Reading, patterns: Mapping[Template, Sequence[ElementPattern]]
) -> Iterator[LuaFinding]:
    facts = reading.facts
    tests = facts.fields_computed.union(*(each.items() for each in facts.fields_read.values()))
    read = {key for _, key in tests if HOLE not in key}
    if not read or facts.hands_fields_on:
        return
    vague = {key for _, key in tests if HOLE in key}
    named = {template: [*_named(elements)] for template, elements in patterns.items()}

    @cache
    def is_handled(name: str) -> bool:
        return name in read or any(may_become(key, name) for key in vague)

    # A part of a form says nothing of the inputs in the rest, so one that has them decides.
    excused: set[tuple[str, Spot]] = set()
    suspects: dict[tuple[str, Spot], set[str]] = defaultdict(set)  # with the others' names
    for elements in named.values():
        buttons = [(name, spot) for kind, name, spot in elements if kind in _BUTTONS]
        unread = [each for each in buttons if HOLE not in each[0] and not is_handled(each[0])]
        if any(kind in _INPUTS and name for kind, name, _ in elements):
            excused.update(unread)
        elif others := {name for _, name, _ in elements if name in read}:
            for each in unread:
                suspects[each] |= others
    tree = cache(Tree)
    for (name, spot), others in suspects.items():
        if (name, spot) in excused or _IDLE.search(name):
            continue
        near = (at for at, key in tests if key in others)
        acts = {what for at in near for what in _acts_otherwise(tree(at.file), at)}
        if "else" in acts or ("after" in acts and _PASSING.search(name)):
            continue
        if not any(_may_read(name, file.text) for file in reading.files):
            message = f"no handler of this mod reads the field `{name}`, so its button does nothing"
            advice = "handle it, or use button_exit[] if it should only close the form"
            yield found_at(spot, "unhandled-button", message, advice)


def _named(elements: Sequence[ElementPattern]) -> Iterator[tuple[str, str, Spot]]:
    """The kind, the name and the place of each element that has a name."""
    for element in elements:
        for kind, name, _ in names_in(element.text):
            yield kind, name, element.pieces[0].spot


def _acts_otherwise(tree: Tree, test: Spot) -> Iterator[Literal["else", "after"]]:
    """Where a handler does something though its test of a field fails."""
    node, text = tree.root.descendant_for_byte_range(test.start, test.end), tree.file.text
    is_test = True
    while node and node.type not in ("function_definition", "function_declaration"):
        if node.type == "if_statement" and is_test:
            is_test = False
            arms = node.children_by_field_name("alternative")
            if arms and arms[-1].type == "else_statement" and "(" in _code(arms[-1], text):
                yield "else"
        later = node.next_named_sibling if node.parent and node.parent.type == "block" else None
        while later:
            code = "" if later.is_extra else _code(later, text)
            if "(" in code and not re.match(r"if\b.*\b(?:fields|formname)\b", code):
                yield "after"
            later = later.next_named_sibling
        node = node.parent


def _code(node: Node, text: str) -> str:
    return text[node.start_byte : node.end_byte]


def _may_read(name: str, lua: str) -> bool:
    """Whether code that the reader has not followed may look for the name."""
    word = re.escape(name)
    pattern = rf"""\.{word}\b(?!["';])|(?:\[|==|~=)\s*["']{word}["']|["']{word}["']\s*[=~]="""
    return name in lua and re.search(pattern, lua) is not None
