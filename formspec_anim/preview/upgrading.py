"""Upgrading the legacy form that a page shows to real coordinates."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from hashlib import sha256
from itertools import zip_longest
from pathlib import Path, PurePath

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.files import read_bytes
from formspec_anim.base.guard import real_path
from formspec_anim.form.form import LaidOutForm
from formspec_anim.lua.change.saving import ConflictError, Contents
from formspec_anim.preview.editor.places import Places
from formspec_anim.preview.editor.saving import History
from formspec_anim.preview.editor.structure import Structure
from formspec_anim.preview.message import Json
from formspec_anim.upgrade.outcome import ChangedFile, Upgrade
from formspec_anim.upgrade.paths import upgrade_form_at, upgrade_form_file


class UpgradeOffer:
    """What `formspec-anim upgrade` would do for one form. Raises if it would leave it."""

    def __init__(self, form: LaidOutForm, places: Places) -> None:
        self._upgrade, self._read = _upgrade_of(form), places.read
        self._paths = [real_path(Path(each.name)) for each in self._upgrade.files]
        for _, place, cause in () if self._paths else self._upgrade.left[:1]:
            where = f"{PurePath(place.file).name}:{place.line}"
            raise FormspecError(f"this form cannot be upgraded yet. {where}: {cause}")
        if not self._paths:
            raise FormspecError("no legacy form was found in the lines that make this one")
        for path in self._paths:
            if path not in self._read:
                raise FormspecError(f"this is written in {path}, which is not being previewed")
        self._stamp = sha256(repr(self._upgrade.files).encode()).hexdigest()

    def describe(self) -> Json:
        files = [
            {"name": PurePath(each.name).name, "rows": list(_rows(each))}
            for each in self._upgrade.files
        ]
        return {"stamp": self._stamp, "forms": len(self._upgrade.upgraded), "files": files}

    def save(self, stamp: str, history: History) -> Contents:
        """`stamp` is that of the offer that the author has seen."""
        if stamp != self._stamp:
            raise ConflictError("the form")
        before = {path: read_bytes(path) for path in self._paths}
        self._upgrade.save()
        after = {path: read_bytes(path) for path in self._paths}
        history.done, history.undone = [*history.done, (before, after)], []
        return after


def _upgrade_of(form: LaidOutForm) -> Upgrade:
    source, structure = form.source, Structure(form)
    if not source.origin:
        return upgrade_form_file(source)
    # The size may be a library's, so any line of the form will do.
    places = (source.origin(each.node.span.start) for each in structure.elements)
    if not (place := next((each for each in places if each.is_exact), None)):
        raise FormspecError("no line of the mod's Lua is known to make this form")
    return upgrade_form_at(Path(place.file), place.line)


def _rows(file: ChangedFile) -> Iterator[tuple[int, str, str]]:
    """Each line that changes: its number, and its text before and after."""
    before, after = file.before.splitlines(), file.after.splitlines()
    # Lines are paired by all but their numbers.
    old, new = [[re.sub(r"[-.\d]+", "", line) for line in lines] for lines in (before, after)]
    for _, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        pairs = zip_longest(before[start:end], after[new_start:new_end], fillvalue="")
        yield from ((line, *pair) for line, pair in enumerate(pairs, start + 1) if len({*pair}) > 1)
