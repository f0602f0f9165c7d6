"""What the mods print and log, from the file in which our helper mod keeps it."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_MOST_BYTES = 200_000  # a mod may print in an endless loop


class PrintedLine(NamedTuple):
    level: str  # as in core.log(), and "none" for print()
    text: str


class PrintedLines:
    """The file is not kept open, since Windows could not remove the world then."""

    def __init__(self, world: Path) -> None:
        self._file, self._offset = world / "printed.jsonl", 0
        self._lines: list[PrintedLine] = []

    def take(self) -> list[PrintedLine]:
        """The lines since the last call. Of very many, only the latest."""
        self.read()
        lines, self._lines = self._lines, []
        return lines

    def read(self) -> None:
        """Keeps the new lines for `take`. Call it before the world is removed."""
        with suppress(OSError), self._file.open("rb") as file:
            start = file.seek(max(self._offset, self._file.stat().st_size - _MOST_BYTES))
            whole, end, _ = file.read(_MOST_BYTES).rpartition(b"\n")
            self._offset = start + len(whole + end)
            for line in whole.split(b"\n"):
                with suppress(ValueError, TypeError):  # the first may be cut
                    level, text = PrintedLine(**json.loads(line.decode(errors="replace")))
                    self._lines.append(PrintedLine(str(level), str(text)))
