"""What the probes learn from the Lua of the checked mods."""

from collections.abc import Sequence

from formspec_anim.lua.reader.mod import Reading

_MOST_VALUES = 4  # for one field


class Sources:
    def __init__(self, readings: Sequence[Reading]) -> None:
        self.files = [file for reading in readings for file in reading.files]
        self._compared: dict[str, dict[str, None]] = {}
        for reading in readings:
            for each in reading.facts.comparisons:
                self._compared.setdefault(each.field, {})[each.text] = None

    def mentions(self, word: str) -> bool:
        return any(word in file.text for file in self.files)

    def values_of(self, field: str) -> list[str]:
        """The texts that the mod compares a field with, or else any."""
        return [*self._compared.get(field, ["1"])][:_MOST_VALUES]
