"""The files that the editor has open."""

import re
from contextlib import suppress
from pathlib import Path

from lsprotocol import types
from pygls import uris
from pygls.workspace import PositionCodec

from formspec_anim.base import limits
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.files import read_bytes
from formspec_anim.base.filetypes import FORMSPEC, LUA, ending_of
from formspec_anim.lsp.positions import BOM, Positions, Shift
from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.tree import Tree


class OpenDocument:
    def __init__(self, uri: str, path: Path, text: str) -> None:
        self.uri, self.path = uri, path
        self.is_lua, self.is_form = ending_of(path) == LUA, ending_of(path) == FORMSPEC
        self.text, self.version = "", 0
        # The newest text that Lua can load. It stands in for one with a half-typed line.
        self.loadable: bytes | None = None
        self.is_half_typed = self.is_too_large = False
        self.change(text)
        if self.is_lua and self.loadable is None and not self.is_too_large:
            with suppress(FormspecError):
                if self._is_loadable(saved := read_bytes(path)):
                    self.loadable, self.is_half_typed = saved, True

    def change(self, text: str) -> None:
        # JSON can spell half a character, which no file can hold.
        self.text = text if text.isascii() else re.sub("[\ud800-\udfff]", "\ufffd", text)
        self.is_too_large = len(data := self.text.encode()) > limits.INPUT_BYTES.most
        if self.is_too_large:  # nothing stands in for it, so that the check refuses it
            self.loadable, self.is_half_typed = None, False
        elif self.is_lua and self._is_loadable(data):
            self.loadable, self.is_half_typed = data, False
        else:
            self.is_half_typed = self.loadable is not None

    def in_loadable(self, offset: int) -> int | None:
        """Where an offset is in the Lua that is read, if it is there."""
        if self.loadable is None:
            return None
        span = Shift(self.text, LuaFile(self.path, self.loadable).text).moved(offset, offset)
        return span and span.start

    def _is_loadable(self, data: bytes) -> bool:
        return not Tree(LuaFile(self.path, data)).root.has_error


class OpenDocuments(dict[Path, OpenDocument]):
    """They are found by path, since editors spell one file's URI in several ways."""

    codec = PositionCodec()  # how the editor counts the characters of a line

    def at(self, uri: str) -> OpenDocument | None:
        path = path_of(uri)
        return self.get(path) if path else None

    def uri_of(self, path: Path) -> str:
        return self[path].uri if path in self else path.as_uri()

    def positions(self, document: OpenDocument) -> Positions:
        return Positions(document.text, self.codec)

    def ranges(self, path: Path, text: str) -> "Ranges":
        """For the offsets in `text`, which is a file as it was read."""
        if (document := self.get(path)) is None:
            return Ranges(Shift(text, text), Positions(text, self.codec, hides_bom=True))
        # A form is read with plain line ends, which leaves each line and column as it is.
        now = document.text if document.is_lua else BOM * document.text.startswith(BOM) + text
        return Ranges(Shift(text, now), Positions(now, self.codec))

    def unsaved(self) -> dict[Path, bytes]:
        """What is to be read in place of the Lua files."""
        lua = (each for each in self.values() if each.is_lua)
        return {it.path: it.loadable if it.loadable is not None else it.text.encode() for it in lua}


class Ranges:
    """Gives a stretch of a text that was read its place in the editor, if it still has one."""

    def __init__(self, shift: Shift, positions: Positions) -> None:
        self._shift, self._positions = shift, positions

    def __call__(self, start: int, end: int) -> types.Range | None:
        span = self._shift.moved(start, end)
        return span and self._positions.range_of(*span)


def path_of(uri: str) -> Path | None:
    """None for what is not a file, such as an old version that git shows."""
    name = uris.to_fs_path(uri)
    if not name or "\0" in name:
        return None
    # pygls lowers a drive's letter. Editors that compare URIs as text have it as Windows does.
    return Path(name[0].upper() + name[1:] if Path(name).drive else name)
