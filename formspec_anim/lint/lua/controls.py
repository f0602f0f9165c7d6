"""The fields that a mod's forms can send, against those that its handlers read."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cached_property, lru_cache

from formspec_anim.form.elements.registry import SHAPES
from formspec_anim.lint.families import FIELDS
from formspec_anim.lint.lua.found import LuaFinding, found_at
from formspec_anim.lua.reader.elements import HOLE, ElementPattern
from formspec_anim.lua.reader.mod import Reading
from formspec_anim.media.text.styled import strip_escapes
from formspec_anim.syntax.escapes import split, unescape

_FROM_THE_CLIENT = {"quit", "try_quit", "key_enter", "key_enter_field", "key_up", "key_down"}
_MOST_SUGGESTIONS = 100
# What stands before a name and after it: in a string, in an assignment, and in a hypertext's tag.
_SPELLINGS = [
    (re.compile(r"""(?<=[;"'\[])(?<!fields\[.)"""), re.compile("""[;"']""")),
    (re.compile(r"(?<=fields\.)"), re.compile(r"\s*=(?!=)")),
    (re.compile("(?<=name=)"), re.compile(r"\b")),
]


class Controls:
    def __init__(self, reading: Reading, patterns: Iterable[ElementPattern]) -> None:
        self._reading, self._patterns = reading, patterns

    @cached_property
    def _named(self) -> dict[str, list[tuple[str, list[str]]]]:
        """Each name, which may have holes, with the kinds and parameters of its elements."""
        named = defaultdict(list)
        for text in dict.fromkeys(pattern.text for pattern in self._patterns):
            for kind, name, raws in names_in(text):
                named[name].append((kind, raws))
        return dict(named)

    @cached_property
    def _has_dropdowns(self) -> bool:
        return any("dropdown[" in file.text for file in self._reading.files)

    def is_text_field(self, name: str) -> bool:
        return any(kind in FIELDS for kind, _ in self._named.get(name, ()))

    def may_be_typed(self, field: str) -> bool:
        """Whether a player can type a field's text. Other controls send what the form offers."""
        if field in self._named:
            return not field or self.is_text_field(field)
        if any(each.field == field for each in self._reading.facts.comparisons):
            return False
        # Some mods pass their own messages on in `fields`.
        assigned = re.compile(rf"fields\.{re.escape(field)}\s*=(?!=)")
        return not any(assigned.search(file.text) for file in self._reading.files)

    def unknown_fields(self) -> Iterator[LuaFinding]:
        handlers = self._reading.facts.fields_read.values()
        read = {field for handler in handlers for field in handler.values()} - _FROM_THE_CLIENT
        unspelt = sorted(field for field in read if not self._is_spelt(field))
        unknown = [field for field in unspelt if not self._may_send(field)][:_MOST_SUGGESTIONS]
        meant = {field: self._meant(field, read) for field in unknown}
        for handler in handlers if unknown else ():
            # Else it may be for another mod's form, or no handler at all.
            is_ours = not self._named.keys().isdisjoint(handler.values())
            is_sure = is_ours and not any(map(_is_any_name, self._named))
            for spot, field in handler.items():
                if field in meant and (meant[field] or is_sure):
                    message = f"no element of this mod is named `{field}`, so this is always nil"
                    advice = f"did you mean `{meant[field]}`?" if meant[field] else ""
                    yield found_at(spot, "unknown-field", message, advice)

    def _may_send(self, field: str) -> bool:
        return field in self._named or any(
            HOLE in name and not _is_any_name(name) and may_become(name, field)
            for name in self._named
        )

    def _meant(self, field: str, read: set[str]) -> str:
        """The name that a field probably means. One that no handler reads is likelier."""
        names = {name.lower(): name for name in self._named if name and HOLE not in name}
        close = [names[word] for word in get_close_matches(field.lower(), names, 3, 0.75)]
        return min(close, key=read.__contains__, default="")

    def _is_spelt(self, field: str) -> bool:
        """Whether a string or a table of the mod has the name, and so may give it to an element."""
        return any(
            before.match(text, start) and after.match(text, start + len(field))
            for text in (file.text for file in self._reading.files)
            for start in _places_of(field, text)
            for before, after in _SPELLINGS
        )

    def translated_dropdowns(self) -> Iterator[LuaFinding]:
        for field, text, spot in self._reading.facts.comparisons:
            elements = self._named.get(field, []) if self._has_dropdowns else []
            entries = [
                unescape(entry)
                for kind, raws in elements
                if kind == "dropdown" and raws[5:] in ([], [""], ["false"])
                for entry in split(raws[3], ",")
            ]
            translated = (each for each in entries if each.startswith(("\x1b(T", "\x1bT")))
            if text not in entries and text in map(strip_escapes, translated):
                message = (
                    f"the dropdown `{field}` sends its entry with hidden translation marks, "
                    f'so it never equals "{text}"'
                )
                advice = "end the dropdown[] with `;true`, and compare the entry's number"
                yield found_at(spot, "translated-dropdown", message, advice)


@lru_cache(maxsize=4096)
def names_in(element: str) -> list[tuple[str, str, list[str]]]:
    """An element's kind, name and parameters, for each of its shapes that has a name."""
    kind, _, body = element.removesuffix("]").partition("[")
    raws, found = split(body, ";"), []
    for shape in SHAPES.get(kind, ()):
        names = [parameter.name for parameter in shape.parameters]
        if "name" in names and shape.accepts(len(raws)):
            found.append((kind, raws[names.index("name")], raws))
    return found


def _places_of(word: str, text: str) -> Iterator[int]:
    at = -1
    while (at := text.find(word, at + 1)) >= 0:
        yield at


def may_become(name: str, field: str) -> bool:
    """Whether some texts in the holes of a name make it the field's."""
    first, *middle, last = name.split(HOLE)
    at = len(first)
    for piece in middle:
        if (found := field.find(piece, at)) < 0:
            return False
        at = found + len(piece)
    return field.startswith(first) and field[at:].endswith(last)


def _is_any_name(name: str) -> bool:
    return HOLE in name and not name.strip(HOLE + "_")
