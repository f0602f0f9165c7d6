"""The editor on a Lua file, with no server. The form comes from really running the Lua."""

import pytest

from formspec_anim.base.source import Source
from formspec_anim.form.form import lay_out
from formspec_anim.lua.origins import Origins
from formspec_anim.preview.editor.editor import Editor, revision_of
from formspec_anim.preview.editor.lua_places import LuaPlaces
from formspec_anim.preview.editor.measuring import MeasuredForm
from formspec_anim.preview.editor.saving import History
from formspec_anim.project.environment import environment_for
from formspec_anim.project.options import Options

lua51 = pytest.importorskip("lupa.lua51")

ENGINE = r"""
core = {
    formspec_escape = function(text) return (text:gsub("[\\%[%];,$]", "\\%0")) end,
    get_translator = function(domain)
        return function(text)
            text = text:gsub("@(.)", function(sign) return sign == "n" and "\n" or sign end)
            return "\27(T@" .. domain .. ")" .. text .. "\27E"
        end
    end,
}
"""


class LuaEditor:
    """The file defines the global function `form`. Elements are chosen by a piece of their text."""

    def __init__(self, path, text, *arguments):
        path.write_bytes(text.encode())
        self.path, self._arguments = path, arguments
        self._environment = environment_for(None, Options())
        self._load()

    @property
    def text(self):
        return self.path.read_bytes().decode()

    def run(self, *arguments, function="form"):
        lua = lua51.LuaRuntime()
        lua.execute(ENGINE)
        lua.execute(self.text)
        return lua.globals()[function](*arguments)

    def _load(self):
        shown = self.run(*self._arguments)
        origins = Origins(shown, [self.path], (self.path, 1))
        self.form = lay_out(Source(shown), self._environment)
        self.measured = MeasuredForm(self.form, self.form.layout.state)
        self.elements = [each.node.text for each in self.measured.elements]
        places = LuaPlaces(shown, origins, {self.path: self.path.read_bytes()})
        self.editor = Editor(self.measured, places)

    def number(self, word):
        return word if isinstance(word, int) else [word in e for e in self.elements].index(True)

    def request(self, *chosen, **more):
        return {"revision": revision_of(self.form), "elements": [*map(self.number, chosen)], **more}

    def do(self, action, *chosen, **more):
        answer, _ = self.editor.save(self.request(*chosen, action=action, **more), History())
        self._load()
        return answer
