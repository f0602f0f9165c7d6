"""Finding the place in a mod's Lua that each piece of its form came from."""

from __future__ import annotations

import os
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.files import read_bytes
from formspec_anim.base.filetypes import LUA, files_under
from formspec_anim.base.paths import relative
from formspec_anim.base.source import Place
from formspec_anim.media.mods import mod_of, name_of

if TYPE_CHECKING:
    from formspec_anim.lua.change.source import ModSource
    from formspec_anim.lua.file import LuaFile
    from formspec_anim.lua.reader.matching import MatchedText, Matcher
    from formspec_anim.lua.reader.mod import Reading
    from formspec_anim.lua.template import Leaf, Spelling


class Written(NamedTuple):
    """The place in Lua of a stretch of a form. For "computed" text, it is the expression."""

    file: LuaFile
    start: int  # in `file.text`
    end: int
    spelling: Spelling
    uses: int  # how many stretches of this form it makes
    in_loop: bool
    is_sure: bool  # no other place in the Lua would make the element just as well

    @property
    def place(self) -> Place:
        return self.file.place(self.start)


class Origins:
    """Maps a form's offsets to places in Lua. It reads nothing until it is first asked."""

    def __init__(self, form: str, mods: Sequence[Path], sent: tuple[Path, int]) -> None:
        """Each of `mods` is a mod's folder, or a Lua file, which stands for its mod if it has one.

        `sent` is the file and the line to report for text that comes from no literal.
        """
        self._form, self._mods, self._sent = form, mods, sent

    def __call__(self, offset: int) -> Place:
        place = self._place(offset := min(offset, len(self._form) - 1))
        return place if place.is_exact else self._authors_place(offset, place) or place

    def _authors_place(self, offset: int, place: Place) -> Place | None:
        """Where a mod has asked for what a library has computed at a place."""
        from formspec_anim.lua.handed_over import handed_over

        if not self._mods[1:] or not (mod := mod_of(self._sent[0])):
            return None
        library = name_of(mod)
        files = [file for each in self._read[0] if each.name != library for file in each.files]
        if any(str(file.path) == place.file for file in files):
            return None
        return handed_over(self._form, offset, library, files)

    def _place(self, offset: int) -> Place:
        from formspec_anim.lua.file import LuaFile

        if (written := self.written(offset, offset + 1)) is not None:
            return written.place._replace(is_exact=written.spelling != "computed")
        path, line = self._sent
        with suppress(FormspecError):
            file = LuaFile(path)
            return file.place(file.start_of(line))._replace(is_exact=False)
        return Place(str(path), line, 1)

    def written(self, start: int, end: int) -> Written | None:
        """The place of a stretch of the form, or None if the mod's Lua does not show it."""
        from formspec_anim.lua.template import Known

        at = bisect_right(self._pieces, start, key=lambda piece: piece.start) - 1
        if at < 0 or start >= (piece := self._pieces[at]).end:
            return None
        leaf, rest = piece.leaf, (piece.in_loop, piece.is_sure)
        if not isinstance(leaf, Known):
            return Written(*leaf.spot, "computed", 1, *rest)
        if end > piece.end:  # it is put together, most likely with what follows
            later = (each.leaf for each in self._pieces[at:] if each.start < end)
            made = (each for each in later if not (isinstance(each, Known) and each.is_string))
            return Written(*next(made, leaf).spot, "computed", 1, *rest)
        spot = leaf.spot_of(start - piece.start, end - piece.start)
        starts, ends = self._extents.get(spot.file, ([], []))
        uses = bisect_right(starts, spot.start) - bisect_right(ends, spot.start)
        return Written(*spot, leaf.spelling, max(uses, 1), *rest)

    def leaves_in(self, start: int, end: int) -> list[Leaf]:
        """What has made a stretch of the form."""
        first, last = (bisect_left(self._pieces, at, key=lambda p: p.start) for at in (start, end))
        return [piece.leaf for piece in self._pieces[first:last]]

    def source_of(self, file: LuaFile) -> ModSource:
        """The mod that has a file which `written` has named."""
        return next(each for each in self._sources if file in each.codes)

    @cached_property
    def _sources(self) -> list[ModSource]:
        from formspec_anim.lua.change.source import ModSource

        return [ModSource(each.files, each.name, each) for each in self._read[0]]

    @cached_property
    def _read(self) -> tuple[list[Reading], Matcher]:
        return _read(tuple(map(_contents, self._mods)))

    @cached_property
    def _extents(self) -> dict[LuaFile, tuple[list[int], list[int]]]:
        """Where the Lua of the pieces starts and where it ends, both sorted."""
        from formspec_anim.lua.template import Known

        extents: dict[LuaFile, tuple[list[int], list[int]]] = {}
        # An expression, such as a call that translates, only lies around the literal.
        known = (each.leaf for each in self._pieces if isinstance(each.leaf, Known))
        for file, start, end in (each.spot for each in known if each.spelling != "computed"):
            starts, ends = extents.setdefault(file, ([], []))
            starts.append(start)
            ends.append(end)
        return {file: (sorted(starts), sorted(ends)) for file, (starts, ends) in extents.items()}

    @cached_property
    def _pieces(self) -> list[MatchedText]:
        return self._read[1].pieces_of(self._form)


_Contents = tuple[str, tuple[tuple[Path, bytes], ...]]


def _contents(given: Path) -> _Contents:
    mod = given if os.path.isdir(given) else mod_of(given)  # noqa: PTH112  # never raises
    if mod and mod != given and not given.is_absolute():
        mod = relative(mod)
    name = name_of(mod) if mod else ""
    paths = files_under(mod, [LUA]) if mod else []
    return name, tuple(_readable(paths if mod == given or given in paths else [given]))


def _readable(paths: Sequence[Path]) -> Iterator[tuple[Path, bytes]]:
    for path in paths:
        with suppress(FormspecError):
            yield path, read_bytes(path)


@lru_cache(maxsize=4)  # each form of a film asks again
def _read(mods: tuple[_Contents, ...]) -> tuple[list[Reading], Matcher]:
    from formspec_anim.lua.file import LuaFile
    from formspec_anim.lua.reader.matching import Matcher
    from formspec_anim.lua.reader.mod import read_mod

    readings = [read_mod([LuaFile(*each) for each in files], name) for name, files in mods]
    return readings, Matcher(each for reading in readings for each in reading.templates)
