"""Text from players that reaches a form unescaped."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from string import digits
from typing import NamedTuple

from formspec_anim.base.findings import Severity
from formspec_anim.lint.lua.controls import Controls
from formspec_anim.lint.lua.filling import FilledForm
from formspec_anim.lint.lua.found import LuaFinding, found_at
from formspec_anim.lint.trial import TEXT_KINDS
from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.reader.mod import Reading
from formspec_anim.lua.template import Hole, Spot

# A player's name has only letters, digits, `-` and `_`, and a status is the mod's own.
_HARMLESS_KEY = re.compile(r"(?i)(?:.*_)?(?:(?:owner|placer|player|user)(?:_?name)?|status|state)")
_COMMON_KEYS = {"name", "text", "title", "label", "description", "value", "type"}
_ESCAPER = re.compile(r"(?:F|[\w.]*formspec_escape)\(")
_SAFE = "0"  # stands for a value that cannot break a form
_NUMBER = re.compile(r"""["']?-?\d|tostring\(""")
_HARMLESS = re.compile(
    r"""["'][^"']|S\(|-?\d|tostring\(|[\w.]*(?:player_?name|pname)\)|\w+:get_player_name\("""
)


class _Origin(NamedTuple):
    words: str
    is_typed: bool  # a player can certainly choose the text
    name: str = ""  # of the field or the metadata


class Escapes:
    def __init__(self, reading: Reading, controls: Controls) -> None:
        self._reading, self._controls = reading, controls
        self._writes = cache(self._writes_to)

    def missing_in(self, forms: Iterable[FilledForm]) -> Iterator[LuaFinding]:
        for parameter in (parameter for form in forms for parameter in form.parameters):
            for hole in parameter.holes:
                is_safe = hole.is_escaped and (
                    parameter.kind != "hypertext" or hole.is_hypertext_escaped
                )
                if is_safe or (hole.outside and hole.outside.is_tested):
                    continue
                origin = self._origin(hole, is_editable=parameter.element in ("field", "textarea"))
                if origin and (origin.is_typed or parameter.kind in TEXT_KINDS):
                    yield _found(hole, self._blamed(hole), origin, parameter.element)

    def _blamed(self, hole: Hole) -> Spot:
        """Where a library's helper puts the text in, the author can only escape its argument."""
        file, start, _ = hole.spot
        if not (hole.outside and hole.outside.arguments) or file in self._reading.files:
            return hole.spot
        given = hole.outside.arguments
        around = (each for each in given if each.file is file and each.start <= start < each.end)
        return given[next(around, next(iter(given)))]

    def _origin(self, hole: Hole, is_editable: bool) -> _Origin | None:
        """Where a hole's text comes from, or None if it is harmless."""
        if (outside := hole.outside) is None:
            return self._kept(hole)
        if outside.kind == "field":
            typed = _Origin(f"the player's text in `fields.{outside.name}`", True, outside.name)
            return typed if self._controls.may_be_typed(outside.name) else None
        if outside.kind == "chat":
            return _Origin("the text after the chat command", True)
        if outside.kind == "description":
            return _Origin("an item's description", False)
        return self._in_metadata(outside.name, hole.spot.file, is_editable)

    def _kept(self, hole: Hole) -> _Origin | None:
        """The field whose text is kept under the hole's key. A common key proves nothing."""
        _, dot, key = hole.name.rpartition(".")
        kept = self._reading.facts.kept.get(key, ()) if dot and key not in _COMMON_KEYS else ()
        for _, text in kept:
            if not text.is_tested and self._controls.may_be_typed(text.name):
                return _Origin(
                    f"`{key}`, which is set to the player's text in `fields.{text.name}`,",
                    False,
                    text.name,
                )
        return None

    def _in_metadata(self, key: str, file: LuaFile, is_editable: bool) -> _Origin | None:
        """What the metadata under a key holds. Other files may use the key for something else."""
        writes = self._writes(key.rstrip(digits))
        near = {file} if file in writes else writes.keys()
        stored = [text for where, text in self._reading.facts.stored.get(key, ()) if where in near]
        if any(not text.is_tested and self._controls.may_be_typed(text.name) for text in stored):
            return _Origin(f"the player's text in the metadata `{key}`", True, key)
        values = [value for where in near for value in writes[where]]
        # A field that is named after the key is there to let a player change it.
        is_edited = is_editable and self._controls.is_text_field(key)
        if stored or _HARMLESS_KEY.fullmatch(key) or _are_harmless(values, is_edited):
            return None
        return _Origin(f"the metadata `{key}`" if key else "metadata", False, key)

    def _writes_to(self, key: str) -> dict[LuaFile, list[str]]:
        """The starts of the expressions that are stored under a key, with any number after it."""
        setter = re.compile(rf"""set_(\w+)\(\s*["']{re.escape(key)}\d*["'][^,\n]*,\s*(.*)""")
        stored = self._reading.facts.stored_escaped.items()
        escaped = [spot for name, spots in stored if name.rstrip(digits) == key for spot in spots]
        writes: dict[LuaFile, list[str]] = {spot.file: [_SAFE] for spot in escaped}
        for file in self._reading.files if key else ():
            for write in setter.finditer(file.text):
                calls = (spot for spot in escaped if spot.file is file)
                is_safe = write[1] != "string" or _ESCAPER.match(write[2])
                if not any(spot.start <= write.start() < spot.end for spot in calls):
                    writes.setdefault(file, []).append(_SAFE if is_safe else write[2])
        return writes


def _are_harmless(values: list[str], is_edited: bool) -> bool:
    """Whether a mod stores its own words under a key, and so probably no player's text."""
    pattern = _NUMBER if is_edited else _HARMLESS
    return any(map(pattern.match, values)) and not any("fields" in each for each in values)


def _found(hole: Hole, spot: Spot, origin: _Origin, element: str) -> LuaFinding:
    if hole.is_escaped:
        message = f"{origin.words} reaches {element}[] with its `<` and `\\` unescaped"
        advice = "pass it through core.hypertext_escape() before core.formspec_escape()"
        return found_at(spot, "missing-hypertext-escape", message, advice)
    message = f"{origin.words} reaches {element}[] unescaped: a `]` or `;` breaks the form"
    advice = "pass it through core.formspec_escape()"
    severity: Severity = "error" if origin.is_typed else "warning"
    file, finding = found_at(spot, "missing-escape", message, advice, severity)
    return LuaFinding(file, finding._replace(name=origin.name, element=element))
