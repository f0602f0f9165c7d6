"""The places of a form that Lua makes."""

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.guard import real_path
from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.form_edits import FormInLua
from formspec_anim.lua.origins import Origins
from formspec_anim.preview.editor.saving import ConflictError, Contents


class LuaPlaces(FormInLua):
    def __init__(self, text: str, origins: Origins, read: Contents) -> None:
        """The paths in `read` are real."""
        super().__init__(text, origins, self._require_unchanged)
        self.read = read

    def _require_unchanged(self, file: LuaFile) -> None:
        path = file.path
        if (data := self.read.get(real_path(path))) is None:
            raise FormspecError(f"this is written in {path}, which the preview was not opened on")
        if file.edited([]) != data:
            raise ConflictError(path.name)
