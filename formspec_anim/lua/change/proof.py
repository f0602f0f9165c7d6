"""Makes changes in memory, reads the mod again, and keeps those that did just what was asked."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from formspec_anim.lua.change.changes import (
    Change,
    NewElements,
    NewNumber,
    NewText,
    Removal,
    UnprovedError,
    spot_of,
)
from formspec_anim.lua.change.draft import LuaDraft
from formspec_anim.lua.change.expected import Expectation
from formspec_anim.lua.change.outline import signature
from formspec_anim.lua.change.source import ModSource
from formspec_anim.lua.change.writing import drafts_of, edits_of
from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.template import Known, Leaf, Spot

# Each trial reads the whole mod, so a fixed number of them keeps the cost linear.
_MOST_TRIALS = 12
_OTHER_RESULT = "the Lua would then make something else than was asked for, so change it by hand"


class Proof(NamedTuple):
    before: ModSource
    after: ModSource
    refused: dict[int, UnprovedError]  # by the number of the group of changes

    @property
    def files(self) -> list[tuple[LuaFile, LuaFile]]:
        """Each file that changes, before and after."""
        pairs = zip(self.before.files, self.after.files, strict=True)
        return [(old, new) for old, new in pairs if old.text != new.text]

    @property
    def contents(self) -> dict[Path, bytes]:
        return {new.path: new.edited([]) for _, new in self.files}


def prove(source: ModSource, changes: Sequence[Change]) -> Proof:
    """Makes all of the changes, or raises the reason why not."""
    proof = prove_each(source, [changes])
    for error in proof.refused.values():
        raise error
    return proof


def prove_each(source: ModSource, groups: Sequence[Sequence[Change]]) -> Proof:
    """Makes each group of changes whole or not at all. Nothing is saved."""
    search = _Search(source, groups)
    return Proof(source, search.run(), search.refused)


def require_only_in_forms(source: ModSource, spot: Spot) -> None:
    if spot.file not in source.codes:
        raise UnprovedError("this is written in another mod", *spot[:2])
    for use in source.uses_of(spot):
        if use.kind in ("other", "comparison"):
            raise UnprovedError("this is also used for something that is no form", *use.spot[:2])


class _Failure(NamedTuple):
    error: UnprovedError | None  # None if the Lua was written, and did something else
    suspects: list[set[Change]]  # each set has a wrong change in it


class _Search:
    """Looks for the most groups that hold together."""

    def __init__(self, source: ModSource, groups: Sequence[Sequence[Change]]) -> None:
        self._source, self._groups = source, [[*map(_hashable, group)] for group in groups]
        self._untidy: set[Change] = set()
        self._members: dict[Change, set[int]] = defaultdict(set)
        self.refused: dict[int, UnprovedError] = {}
        for number, group in enumerate(self._groups):
            try:
                for change in group:
                    self._members[change].add(number)
                    _require_possible(source, change)
            except UnprovedError as error:
                self.refused[number] = error

    def run(self) -> ModSource:
        after, accepted = self._source, list[int]()
        pending = [
            [at for at, group in enumerate(self._groups) if group and at not in self.refused]
        ]
        for _ in range(_MOST_TRIALS):
            if not (pending := [each for each in pending if each]):
                break
            numbers = pending.pop(0)
            changes = dict.fromkeys(
                c for at in sorted(accepted + numbers) for c in self._groups[at]
            )
            if isinstance(result := _tried(self._source, [*changes], self._untidy), ModSource):
                after, accepted = result, accepted + numbers
            else:
                pending[:0] = self._next_trials(numbers, result)
        for number in (number for numbers in pending for number in numbers):
            self._refuse(number, None)
        return after

    def _next_trials(self, numbers: list[int], failure: _Failure) -> list[list[int]]:
        tried = set(numbers)
        suspects = [
            tried & {n for c in each for n in self._members[c]} for each in failure.suspects
        ]
        if guilty := tried if len(tried) == 1 else {min(s) for s in suspects if len(s) == 1}:
            for number in guilty:
                whole = {c for c in self._groups[number] if isinstance(c, NewElements | Removal)}
                if failure.error or whole <= self._untidy:
                    self._refuse(number, failure.error)
                self._untidy |= whole
            return [[each for each in numbers if each not in self.refused]]
        doubted = set().union(*suspects)
        if not doubted or doubted == tried:
            doubted = set(numbers[len(numbers) // 2 :])
        return [sorted(tried - doubted), sorted(doubted)]

    def _refuse(self, number: int, error: UnprovedError | None) -> None:
        place = spot_of(self._groups[number][0])[:2]
        self.refused[number] = error or UnprovedError(_OTHER_RESULT, *place)


def _hashable(change: Change) -> Change:
    return change._replace(texts=tuple(change.texts)) if isinstance(change, NewElements) else change


def _require_possible(source: ModSource, change: Change) -> None:
    spot = spot_of(change)
    texts = change.texts if isinstance(change, NewElements) else change[1:]
    if any(
        isinstance(text, str) and text != text.encode(errors="replace").decode() for text in texts
    ):
        raise UnprovedError("that text holds half a character, and cannot be saved", *spot[:2])
    require_only_in_forms(source, spot)
    if isinstance(change, NewText):
        edits_of(source, [change])


def _tried(source: ModSource, changes: list[Change], untidy: set[Change]) -> ModSource | _Failure:
    try:
        expectation = Expectation(changes)
        expected = [expectation.of(outline) for outline in source.outlines]
        drafts = drafts_of(source, changes, untidy)
    except UnprovedError as error:
        return _Failure(error, [_near(error, changes)])
    if broken := {file for file, draft in drafts.items() if draft.code.root.has_error}:
        return _Failure(None, [{c for c in changes if spot_of(c).file is file} for file in broken])
    files = [drafts[file].code.file if file in drafts else file for file in source.files]
    after = source.with_files(files)
    # A new number changes those that Lua works out from it, so only its own digits must be right.
    numbers = [each for each in changes if _is_number(source, each)]
    digits = set(_places(drafts, (each.spot for each in numbers if isinstance(each, NewText))))

    def is_exact(leaf: Leaf) -> bool:
        is_written = isinstance(leaf, Known) and leaf.spelling == "number"
        return not numbers or (is_written and leaf.spot[:2] in digits)

    wanted = [(signature(tokens, is_exact), met) for tokens, met in expected]
    made = {signature(outline.tokens, is_exact) for outline in after.outlines} | {""}
    suspects = [met for text, met in wanted if text not in made]
    seen = set().union(*(met for _, met in wanted))
    suspects += [{c} for c in changes if c not in seen and not isinstance(c, NewNumber)]
    is_more = made - {text for text, _ in wanted} - {""}
    return _Failure(None, suspects) if suspects or is_more else after


def _near(error: UnprovedError, changes: Iterable[Change]) -> set[Change]:
    """The changes on the line that an error names."""
    places = ((change, *spot_of(change)[:2]) for change in changes)
    return {
        c
        for c, file, at in places
        if (file, file.place(at).line) == (error.file, error.line.number)
    }


def _is_number(source: ModSource, change: Change) -> bool:
    leaf = source.leaf_at(change.spot) if isinstance(change, NewText) else None
    return isinstance(change, NewNumber) or (leaf is not None and leaf.spelling == "number")


def _places(
    drafts: dict[LuaFile, LuaDraft], spots: Iterable[Spot]
) -> Iterable[tuple[LuaFile, int]]:
    """Where numbers start now, which is after a bracket if they got one."""
    for file, start, _ in spots:
        draft = drafts[file]
        at = draft.now(start)
        yield draft.code.file, at + (draft.code.text[at] == "(")
