"""The Lua that a captured form came from, and whether it is still the same."""

from pathlib import Path
from typing import NamedTuple

from formspec_anim.base.files import read_bytes
from formspec_anim.base.filetypes import LUA, files_under


class Sender(NamedTuple):
    place: str  # "file.lua:line", within the mod
    mod: Path | None  # None where the mod is not part of the project
    digest: str

    @property
    def has_changed(self) -> bool:
        """Not known, and so False, where the mod is not there."""
        return bool(self.mod and self.mod.is_dir() and digest_of(self.mod) != self.digest)


def digest_of(mod: Path) -> str:
    """Of all its Lua, since a form is often built in another file than the one that sends it."""
    from hashlib import sha256

    # Git may change the line ends, and systems sort names differently.
    texts = (read_bytes(file).replace(b"\r\n", b"\n") for file in files_under(mod, [LUA]))
    return sha256(b"".join(sorted(sha256(text).digest() for text in texts))).hexdigest()[:16]
