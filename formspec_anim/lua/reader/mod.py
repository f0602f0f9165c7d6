"""Reads a mod's Lua files into templates."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.reader.calls import Reader
from formspec_anim.lua.reader.facts import ModFacts, Shown
from formspec_anim.lua.reader.libraries import LibraryMod
from formspec_anim.lua.reader.survey import has_elements
from formspec_anim.lua.template import Choice, Hole, Known, Loop, Part, Template, leaves_of
from formspec_anim.lua.tree import Tree, tree_of

_DIRECTIVE = re.compile(r"%[\d.]*[a-z]")


class Reading(NamedTuple):
    name: str  # of the mod
    files: Sequence[LuaFile]
    sent: dict[Template, Shown]  # those that the engine gets as whole forms
    others: list[Template]  # those that are part of no other, as far as reading tells
    facts: ModFacts
    broken: list[Tree]  # the files that Lua cannot load

    @property
    def templates(self) -> list[Template]:
        return [*self.sent, *self.others]


def read_mod(
    files: Sequence[LuaFile],
    name: str,
    verified: Iterable[LuaFile] = (),
    *,
    libraries: Callable[[], Iterable[LibraryMod]] = tuple,
    reader: Reader | None = None,
) -> Reading:
    """Reads a mod. The `verified` files are parsed even if they show no sign of a form.

    Helpers are followed into the `libraries`, so a template may have parts from their files.
    """
    reader = reader or Reader(name)
    in_order = sorted(files, key=lambda file: (file.path.name != "init.lua", file.path))
    # With no element in the mod, its handlers have nothing to be compared with.
    wanted = [*filter(reader.survey.marks, in_order)] if any(map(has_elements, files)) else []
    trees = [tree_of(file) for file in wanted if not file.is_wide]
    parsed = set(wanted)
    rest = (tree_of(file) for file in verified if file not in parsed or file.is_wide)
    for library in libraries() if wanted else ():
        reader.load_library(library, wanted)
    reader.read([tree for tree in trees if not tree.root.has_error])
    sent = reader.facts.sent
    shown = {text.parts: how for text, how in sent.items()}
    others = (text for text in reader.texts.made if not text.is_used and text not in sent)
    return Reading(
        name,
        files,
        {template: shown[template] for template in _with_elements(shown, parsed)},
        [*map(_unformatted, _with_elements((text.parts for text in others), parsed))],
        reader.facts,
        [tree for tree in chain(trees, rest) if tree.root.has_error or tree.file.is_wide],
    )


def _unformatted(template: Template) -> Template:
    """Makes each `%s` and the like a hole, since unread code may pass the text to `format`."""
    parts: list[Part] = []
    for part in template:
        if isinstance(part, Choice):
            parts.append(Choice(part.condition, _unformatted(part.yes), _unformatted(part.no)))
        elif isinstance(part, Loop):
            parts.append(Loop(_unformatted(part.body)))
        elif isinstance(part, Known) and "%" in part.text:
            done = 0
            for mark in _DIRECTIVE.finditer(part.text):
                hole = Hole(part.spot_of(*mark.span()), is_number=mark[0][-1] in "dfigu")
                parts += part.cut(done, mark.start()), hole
                done = mark.end()
            parts.append(part.cut(done, len(part.text)))
        else:
            parts.append(part)
    return tuple(parts)


def _with_elements(templates: Iterable[Template], own: Container[LuaFile]) -> list[Template]:
    return [
        template
        for template in dict.fromkeys(templates)
        if any(isinstance(each, Known) and "[" in each.text for each in leaves_of(template))
        and any(each.spot.file in own for each in leaves_of(template))
    ]
