"""Buttons that no handler acts on."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from tree_sitter import Node

from formspec_anim.lint.families import BUTTONS, FIELDS
from formspec_anim.lint.lua.controls import may_become, names_in
from formspec_anim.lint.lua.found import LuaFinding, found_at
from formspec_anim.lua.reader.elements import HOLE, ElementPattern
from formspec_anim.lua.reader.mod import Reading
from formspec_anim.lua.reader.values import Unknown
from formspec_anim.lua.template import Spot, Template
from formspec_anim.lua.tree import Tree, tree_of
from formspec_anim.media.text.styled import strip_escapes

_PLAIN = ("button", "image_button")  # the others close the form, open a page, or show an item
_INPUTS = (*FIELDS, "dropdown", "scrollbar")  # any button sends their values
_IDLE = re.compile(r"(?i)dummy|noop|nothing|unused|ignore|disabled|label|title|^_*$")
# Such a button works if its handler closes a form or shows one, whatever was clicked.
_PASSING = re.compile(
    r"(?i)refresh|update|reload|cancel|abort|back|close|exit|quit|return|done|main|home|"
    r"(?<![a-z])(?:no|ok)(?![a-z])"
)
# Such a button works if its handler reads the inputs, whatever was clicked.
_SUBMITTING = re.compile(
    r"(?i)save|(?<!re)set|apply|submit|send|enter|search|find|filter|proceed|confirm|accept|change"
    r"|name|add|create|store|write|select|continue|(?<![a-z])(?:ok|go)"
)
_START = re.compile(r"""(?:(?:match|find|sub)\b[^"'\n]*|\bstarts\w*\([^"'\n]*)["']\^?([\w:]*)""")


class _Button(NamedTuple):
    name: str
    label: str
    spot: Spot
    is_plain: bool


def unhandled_buttons(
    reading: Reading, patterns: Mapping[Template, Sequence[ElementPattern]]
) -> Iterator[LuaFinding]:
    """A button is blamed only where a handler reads another of its form's buttons by name."""
    handlers = _Handlers(reading)
    suspects: dict[_Button, set[str]] = defaultdict(set)  # each with the buttons that are read
    beside_inputs: set[_Button] = set()
    for elements in patterns.values() if handlers.tests else ():
        buttons, has_inputs = _buttons_in(elements)
        named = [each for each in buttons if HOLE not in each.name]
        others = {each.name for each in named if each.name in handlers.tests}
        for each in (each for each in named if each.name not in others and each.is_plain):
            suspects[each] |= others
            beside_inputs.update([each] * has_inputs)
    for button, others in suspects.items():
        name, words = button.name, f"{button.name} {button.label}"
        is_excused = _IDLE.search(name) or (button in beside_inputs and _SUBMITTING.search(words))
        if others and not is_excused and not handlers.may_act_on(name, words, others):
            message = f"no handler of this mod reads the field `{name}`, so its button does nothing"
            advice = "handle it, or use button_exit[] if it should only close the form"
            yield found_at(button.spot, "unhandled-button", message, advice)


class _Handlers:
    def __init__(self, reading: Reading) -> None:
        facts, self._lua = reading.facts, [file.text for file in reading.files]
        # By each key that is read: the handler's `fields`, and the place.
        self.tests: dict[str, list[tuple[Unknown, Spot]]] = defaultdict(list)
        for fields, read in facts.fields_read.items():
            for spot, key in read.items():
                self.tests[key].append((fields, spot))
        for fields, spot, key in facts.fields_computed:
            self.tests[key].append((fields, spot))
        self._looped = facts.fields_looped | {fields for fields, _ in self.tests.get(HOLE, ())}
        self._vague = [key for key in self.tests if HOLE in key and key.strip(HOLE)]
        self._handed_on = facts.fields_handed_on

    def may_act_on(self, name: str, words: str, others: set[str]) -> bool:
        """Whether a button that no test names may work. `others` are read, and in its form."""
        near = [test for other in others for test in self.tests[other]]
        own = {fields for fields, _ in near}
        if own & self._handed_on or any(may_become(key, name) for key in self._vague):
            return True
        # A handler that takes any name may find this one in a table of actions.
        if own & self._looped and sum(lua.count(name) for lua in self._lua) > 1:
            return True
        if self._looped and any(f'"{name}"' in lua or f"'{name}'" in lua for lua in self._lua):
            return True
        acts = {what for _, at in near for what in _acts_otherwise(tree_of(at.file), at)}
        if "else" in acts or ("after" in acts and _PASSING.search(words)):
            return True
        return any(_may_read(name, lua) for lua in self._lua)


def _buttons_in(elements: Sequence[ElementPattern]) -> tuple[list[_Button], bool]:
    """A form's buttons, and whether it has inputs."""
    buttons, has_inputs = [], False
    for element in elements:
        for kind, name, raws in names_in(element.text):
            has_inputs |= kind in _INPUTS and name != ""
            if kind in BUTTONS:
                label = strip_escapes("".join(raws[raws.index(name) + 1 :][:1]))
                is_row = element.in_loop and label == HOLE  # it only frames an entry of a list
                is_plain = kind in _PLAIN and not is_row
                buttons.append(_Button(name, label, element.pieces[0].spot, is_plain))
    return buttons, has_inputs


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
    """Whether code that the reader has not followed may look for the name, or for its start.

    A handler that loops over the fields has the name as a key, or as a string or a pattern.
    """
    word = re.escape(name)
    ways = (
        rf"(?:fields?|function\s+[\w.]+)\.{word}\b|\b{word}\s*=\s*function",
        rf"""(?:\[|==|~=)\s*["']{word}["']|["']{word}["']\s*[=~]=""",
    )
    if name in lua and any(re.search(way, lua) for way in ways):
        return True
    return any(start and name.startswith(start) for start in _START.findall(lua))
