"""The places of a form that Lua makes."""

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.findings import Span
from formspec_anim.base.guard import real_path
from formspec_anim.lua.change.planning import neighbours_at, proved
from formspec_anim.lua.change.proof import require_only_in_forms
from formspec_anim.lua.change.saving import ConflictError, Contents
from formspec_anim.lua.change.shown import ShownForm
from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.origins import Origins
from formspec_anim.lua.template import Spot
from formspec_anim.preview.editor.places import FormChange, Rewritten


class LuaPlaces:
    def __init__(self, text: str, origins: Origins, read: Contents) -> None:
        """The paths in `read` are real."""
        self._form, self.read = ShownForm(text, origins), read

    def require_written(self, span: Span) -> None:
        spot = Spot(*self._form.written(span)[:3])
        self._require_unchanged(spot.file)
        require_only_in_forms(self._form.source_of(spot.file), spot)

    def warning(self, span: Span) -> str:
        return self._form.warning(span)

    def drawbacks(self, at: int) -> tuple[bool, int]:
        best = neighbours_at(self._form, at)[0]
        self._require_unchanged(self._form.element(best.number).first.file)
        return bool(best.warning), len(best.conditions)

    def rewritten(self, change: FormChange) -> Rewritten:
        proof, question = proved(self._form, change.plan)
        for old, _ in proof.files:
            self._require_unchanged(old)
        return Rewritten({real_path(path): data for path, data in proof.contents.items()}, question)

    def _require_unchanged(self, file: LuaFile) -> None:
        path = file.path
        if (data := self.read.get(real_path(path))) is None:
            raise FormspecError(f"this is written in {path}, which the preview was not opened on")
        if file.edited([]) != data:
            raise ConflictError(f"`{path.name}`")
