"""The Lua that a captured form came from, and whether it is still the same."""

from pathlib import Path
from typing import NamedTuple

from formspec_anim.base.files import read_bytes
from formspec_anim.base.filetypes import LUA, files_under
from formspec_anim.base.findings import Finding, Span


class Sender(NamedTuple):
    place: str  # "file.lua:line", within the mod
    mod: Path | None  # None where the mod is not part of the project
    digest: str

    def findings(self) -> list[Finding]:
        """Warns if the mod's Lua has changed since the capture. A missing mod gives no warning."""
        if not (
            self.digest and self.mod and self.mod.is_dir() and digest_of(self.mod) != self.digest
        ):
            return []
        message = f"the mod's Lua has changed since this form was captured from {self.place}"
        return [Finding("stale-capture", "warning", message, Span(0, 0), "capture it again")]


def digest_of(mod: Path) -> str:
    """A hash of all the mod's Lua: a form is often built in one file and sent from another."""
    from hashlib import sha256

    # Git may change the line ends, and systems sort names differently.
    texts = (read_bytes(file).replace(b"\r\n", b"\n") for file in files_under(mod, [LUA]))
    return sha256(b"".join(sorted(sha256(text).digest() for text in texts))).hexdigest()[:16]
