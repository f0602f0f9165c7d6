"""A finding's fix as changes of Lua, which are offered only once they are proved."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING

from formspec_anim.base.findings import Edit, Finding
from formspec_anim.lint.lua.filling import FilledForm
from formspec_anim.lua.change.changes import NewText
from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.reader.mod import Reading
from formspec_anim.lua.template import Known

if TYPE_CHECKING:
    from formspec_anim.lua.change.proof import Proof
    from formspec_anim.lua.change.source import ModSource

LuaFix = tuple[NewText, ...]


class Fixes:
    """Proves a mod's fixes, all in one go. Most mods have none, and never load the proof."""

    def __init__(self, reading: Reading, read: Callable[[Sequence[LuaFile]], Reading]) -> None:
        self._reading, self._read = reading, read
        self._offered: dict[tuple[str, tuple[Edit, ...]], LuaFix] = {}
        self._proof = cache(self._prove)

    def proved(self, fixes: Iterable[LuaFix]) -> dict[LuaFix, tuple[Edit, ...]]:
        """The fixes that hold, each as edits of its file."""
        if not (own := _in_order(each for each in fixes if each and self._is_plain(each))):
            return {}
        from formspec_anim.lua.change.writing import edits_of

        refused, found = self._proof(own).refused, {}
        for fix in (fix for number, fix in enumerate(own) if number not in refused):
            file = fix[0].spot.file
            found[fix] = tuple(edits_of(self._source, fix)[file])
            self._offered[str(file.path), found[fix]] = fix
        return found

    def save(self, chosen: Iterable[tuple[str, tuple[Edit, ...]]]) -> int:
        """Makes some of the fixes that hold, given by file and edits. Returns their number."""
        if not (fixes := _in_order(self._offered[each] for each in chosen)):
            return 0
        from formspec_anim.lua.change.saving import save

        save(proof := self._proof(fixes))
        return len(fixes) - len(proof.refused)

    @cached_property
    def _source(self) -> ModSource:
        from formspec_anim.lua.change.source import ModSource

        return ModSource(self._reading.files, self._reading.name, self._reading, self._read)

    def _is_plain(self, fix: LuaFix) -> bool:
        """Whether the text is the mod's own, and nowhere the key of a translation."""
        if fix[0].spot.file not in self._source.codes:
            return False
        uses = (use for each in fix for use in self._source.uses_of(each.spot))
        return all(use.kind != "translation" for use in uses)

    def _prove(self, fixes: tuple[LuaFix, ...]) -> Proof:
        from formspec_anim.lua.change.proof import prove_each

        return prove_each(self._source, fixes)


def _in_order(fixes: Iterable[LuaFix]) -> tuple[LuaFix, ...]:
    unique = dict.fromkeys(fixes)
    return tuple(sorted(unique, key=lambda fix: (fix[0].spot.file.path, fix[0].spot.start)))


def in_literals(form: FilledForm, fix: tuple[Edit, ...], file: LuaFile) -> LuaFix:
    """The fix as changes of Lua. It is empty unless each lies in one literal of the file."""
    changes = [_in_literal(form, edit, file) for edit in fix]
    return () if None in changes else tuple(filter(None, changes))


def help_in_lua(form: FilledForm, finding: Finding) -> str:
    """A finding's help, with a note if a backslash in it must be doubled in the Lua."""
    if "\\" not in finding.help:
        return finding.help
    leaf, _ = form.leaf_at(min(finding.span.start, len(form.text) - 1))
    is_quoted = isinstance(leaf, Known) and leaf.spelling == "quoted"
    return finding.help + "; in this Lua string, double each backslash" * is_quoted


def _in_literal(form: FilledForm, edit: Edit, file: LuaFile) -> NewText | None:
    (start, end), text = edit
    # What is put in belongs to the literal before it, but a backslash to the one after.
    behind = start == end and start > 0 and not text.endswith("\\")
    leaf, at = form.leaf_at(start - behind)
    if not isinstance(leaf, Known) or leaf.spelling not in ("quoted", "long"):
        return None
    own = slice(at + behind, at + behind + end - start)
    if leaf.text[own] != form.text[start:end] or leaf.spot.file is not file:
        return None
    return NewText(leaf.spot_of(own.start, own.stop), text)
