"""The names that forms send, and the places where handlers read them."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types

from formspec_anim.lint.families import BUTTONS, FIELDS
from formspec_anim.lint.lua.controls import may_become, names_in
from formspec_anim.lsp.documents import OpenDocument
from formspec_anim.lsp.element_places import offset_in, spot_in
from formspec_anim.lsp.open_mod import OpenMod
from formspec_anim.lsp.workspace import EditorWorkspace
from formspec_anim.lua.reader.elements import HOLE, ElementPattern, patterns_of
from formspec_anim.lua.template import Spot

_SENDING = (
    *(*BUTTONS, *FIELDS, "checkbox", "dropdown", "scrollbar", "tabheader", "table", "textlist"),
    *("hypertext", "animated_image"),
)
_FROM_THE_CLIENT = {
    "quit": "the player has closed the form",
    "key_enter_field": "the field in which Enter was pressed",
}


class _Sender(NamedTuple):
    name: str  # may have holes
    kind: str
    spot: Spot  # of the name
    element: ElementPattern

    def sends(self, field: str) -> bool:
        if HOLE in self.name and HOLE not in field:
            return bool(self.name.strip(HOLE + "_")) and may_become(self.name, field)
        return self.name == field and field != HOLE


def _senders(elements: Sequence[ElementPattern]) -> Iterator[_Sender]:
    for element in elements:
        for kind, name, raws in names_in(element.text):
            if kind in _SENDING and name:
                number = next(at for at, raw in enumerate(raws) if raw is name)
                start = len(kind) + 1 + sum(len(raw) + 1 for raw in raws[:number])
                yield _Sender(name, kind, spot_in(element, start, start + len(name)), element)


def _reads(mod: OpenMod) -> list[tuple[Spot, str]]:
    facts = mod.reading.facts
    spelt = (each for handler in facts.fields_read.values() for each in handler.items())
    return [*spelt, *((spot, key) for _, spot, key in facts.fields_computed)]


def sent_fields(mod: OpenMod, document: OpenDocument, offset: int) -> dict[str, str]:
    """The names that the handler at an offset may get, each with what sends it.

    Its forms are those that send a name which it reads already. Failing that, all of the mod's.
    """
    line = document.text.count("\n", 0, offset) + 1
    nearest = max(
        (
            (above, sorted(handler.values()))
            for handler in mod.reading.facts.fields_read.values()
            for spot in handler
            if spot.file.path == document.path
            and (above := spot.file.place(spot.start).line) < line
            if not _starts_handler(document.text, above, offset)
        ),
        default=(0, []),
    )
    forms = [[*_senders(patterns_of(each))] for each in mod.reading.templates]
    own = [form for form in forms if any(each.name in nearest[1] for each in form)]
    senders = (each for form in own or forms for each in form if HOLE not in each.name)
    names = {each.name: each.element.text.replace(HOLE, "…") for each in senders}
    return names | _FROM_THE_CLIENT if names else {}


def _starts_handler(lua: str, after_line: int, offset: int) -> bool:
    """Whether a function that takes `fields` starts between a line and an offset."""
    between = lua[:offset].split("\n", after_line)[-1]
    return re.search(r"\bfunction\b[^()]*\([^()]*\bfields\b", between) is not None


def definitions(
    workspace: EditorWorkspace, document: OpenDocument, offset: int
) -> list[types.Location]:
    """From a field that a handler reads to its elements, and from an element to those reads."""
    if (at := document.in_loadable(offset)) is None:
        return []
    mod, documents = workspace.mod_of(document), workspace.documents
    senders, reads = [*_senders(mod.elements)], _reads(mod)
    if fields := [key for spot, key in reads if _holds(spot, document.path, at)]:
        spots = [each.spot for each in senders if any(map(each.sends, fields))]
    else:
        here = [each for each in senders if offset_in(each.element, document.path, at) is not None]
        spots = [spot for spot, key in reads if any(each.sends(key) for each in here)]
    # Those in the same file come first.
    spots = sorted(set(spots), key=lambda s: (s.file.path != document.path, s.file.path, s.start))
    return [
        types.Location(documents.uri_of(file.path), place)
        for file, start, end in spots
        if (place := documents.ranges(file.path, file.printable)(start, end))
    ]


def _holds(spot: Spot, path: Path, offset: int) -> bool:
    return spot.start <= offset <= spot.end and spot.file.path == path
