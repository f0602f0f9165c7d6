"""A mod's Lua as it is in memory, with what has been worked out about it."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property, partial

from formspec_anim.lua.change.code import Code
from formspec_anim.lua.change.outline import Outline
from formspec_anim.lua.change.uses import Use, Uses
from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.reader.mod import Reading, read_mod
from formspec_anim.lua.template import Known, Spot


class ModSource:
    def __init__(
        self,
        files: Sequence[LuaFile],
        name: str,
        reading: Reading | None = None,
        read: Callable[[Sequence[LuaFile]], Reading] | None = None,
    ) -> None:
        """The files need not be saved. `reading` is what `read` has already made of them."""
        self.files, self.name, self._reading = files, name, reading
        self._read = read or partial(read_mod, name=name)
        self.codes = {file: Code(file) for file in files}
        self.uses = Uses([code for file, code in self.codes.items() if not file.is_wide])

    @cached_property
    def reading(self) -> Reading:
        return self._reading or self._read(self.files)

    def with_files(self, files: Sequence[LuaFile]) -> "ModSource":
        return ModSource(files, self.name, read=self._read)

    @cached_property
    def outlines(self) -> list[Outline]:
        return [Outline(each, each in self.reading.sent) for each in self.reading.templates]

    def uses_of(self, spot: Spot) -> list[Use]:
        """The uses of the string that has a spot in it, or else of the expression there."""
        code = self.codes[spot.file]
        string = code.string_at(spot.start)
        is_inside = string is not None and string.start_byte < spot.start
        return self.uses.of(code, string if string and is_inside else code.node_at(*spot[1:]))

    def leaf_at(self, spot: Spot) -> Known | None:
        """A known text that a spot starts in, or ends."""
        leaves = self._leaves.get(spot.file, [])
        at = bisect_right(leaves, spot.start, key=lambda leaf: leaf.spot.start)
        near = reversed(leaves[max(at - 8, 0) : at])
        return next((leaf for leaf in near if spot.start <= leaf.spot.end), None)

    def count_elements(self, stretch: Spot) -> int:
        """How many elements start in a stretch of a file."""
        starts = self._starts.get(stretch.file, [])
        return bisect_left(starts, stretch.end) - bisect_left(starts, stretch.start)

    @cached_property
    def _starts(self) -> dict[LuaFile, list[int]]:
        found = defaultdict(set)
        for outline in self.outlines:
            for element in outline.elements:
                if not element.is_gap:
                    found[element.first.file].add(element.first.start)
        return {file: sorted(starts) for file, starts in found.items()}

    @cached_property
    def directives(self) -> dict[Spot, set[Spot]]:
        """The `%d` and the like that `format` fills with the number at each spot."""
        found = defaultdict(set)
        for outline in self.outlines:
            for _, leaf in outline.tokens:
                if leaf and leaf.directive:
                    found[leaf.spot].add(leaf.directive)
        return found

    @cached_property
    def _leaves(self) -> dict[LuaFile, list[Known]]:
        found: dict[LuaFile, dict[tuple[int, int], Known]] = defaultdict(dict)
        for outline in self.outlines:
            for _, leaf in outline.tokens:
                if isinstance(leaf, Known) and leaf.spelling != "computed":
                    found[leaf.spot.file].setdefault(leaf.spot[1:], leaf)
        return {file: [own[key] for key in sorted(own)] for file, own in found.items()}
