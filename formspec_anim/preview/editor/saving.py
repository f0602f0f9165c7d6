"""Writing edits to files, and taking them back. Only the edited bytes change."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from formspec_anim.base.edits import edited
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.files import exact_encoding_of, line_end_of
from formspec_anim.base.findings import Edit, Span
from formspec_anim.lua.change.saving import ConflictError, Contents, replace

_MOST_UNDONE = 200


def spliced(data: bytes, edits: Sequence[Edit]) -> bytes:
    """Apply edits to a file's bytes. Their offsets ignore a BOM and count CRLF as one."""
    text = data.decode(encoding := exact_encoding_of(data))
    mark = text.startswith("\ufeff")
    pairs = [match.start() - mark - n for n, match in enumerate(re.finditer("\r\n", text))]
    line_end = line_end_of(text)
    moved = (
        Edit(
            Span(*(mark + at + bisect_left(pairs, at) for at in span)), new.replace("\n", line_end)
        )
        for span, new in edits
    )
    try:
        return edited(text, moved).encode(encoding)
    except UnicodeEncodeError:
        raise FormspecError("that text holds half a character, and cannot be saved") from None


class History:
    def __init__(self) -> None:
        self.done: list[tuple[Contents, Contents]] = []  # before and after
        self.undone: list[tuple[Contents, Contents]] = []

    def save(self, old: Contents, new: Contents) -> Contents:
        replace(old := {path: old[path] for path in new}, new)
        self.done, self.undone = [*self.done[1 - _MOST_UNDONE :], (old, new)], []
        return new

    def step(self, *, back: bool) -> Contents:
        """Undo or redo one edit, and return what was written."""
        source, target = (self.done, self.undone) if back else (self.undone, self.done)
        if not source:
            raise FormspecError(f"there is nothing to {'undo' if back else 'redo'}")
        wanted, present = source[-1]
        try:
            replace(present, wanted)
        except ConflictError:
            names = ", ".join(f"`{path.name}`" for path in present)
            raise FormspecError(
                f"{names} has been saved elsewhere since that edit, so it is left as it is"
            ) from None
        target.append((present, source.pop()[0]))
        return wanted
