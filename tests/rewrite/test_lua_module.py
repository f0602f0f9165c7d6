import pytest
from hypothesis import given
from hypothesis import strategies as st
from in_process import run

from formspec_anim.film.rewrite.frames import PlainFrame, PlainFrames
from formspec_anim.film.rewrite.lua_module import lua_module

lua51 = pytest.importorskip("lupa.lua51")

CORE = """
sent, on = {}, {}
core = {}
local events = "globalstep on_mods_loaded on_dieplayer on_leaveplayer on_player_receive_fields"
for event in events:gmatch("%S+") do
    on[event] = {}
    core["register_" .. event] = function(callback) table.insert(on[event], 1, callback) end
end
function fire(event, ...)
    for _, callback in ipairs(on[event]) do
        if callback(...) then return end
    end
end
function core.get_player_by_name(name)
    return name ~= "absent" and {get_player_name = function() return name end} or nil
end
function core.show_formspec(name, formname, formspec) table.insert(sent, formspec) end
function core.close_formspec(name, formname) core.show_formspec(name, formname, "") end
sam = core.get_player_by_name("sam")
"""


class Server:
    def __init__(self, *modules):
        self.lua = lua51.LuaRuntime()
        self.lua.execute(CORE)
        for name, module in zip(("form", "other"), modules, strict=False):
            self.lua.globals()[name] = self.lua.execute(module)
        self.do("core.register_on_player_receive_fields(function() return true end)")
        self.do("fire('on_mods_loaded')")

    def do(self, code):
        """The formspecs that the code made the server send."""
        return list(self.lua.execute(f"sent = {{}} {code} return sent").values())

    def wait(self, *steps):
        return self.do(" ".join(f"fire('globalstep', {step / 1000})" for step in steps))


def module(oneshot="false"):
    form = f"size[1,1]animated_image[0,0;1,1;a:3,125,250,125;{oneshot}]label[0,0;x]"
    return run("convert", "-", "--to", "lua", stdin=form).stdout


def frames(*numbers):
    return [f"size[1,1]image[0,0;1,1;a_{n}.png]label[0,0;x]" for n in numbers]


@pytest.fixture
def playing():
    server = Server(module(), module("true"))
    assert server.do("form.show('sam', 'm:f')") == frames(1)
    return server


def test_it_sends_each_change_once_and_keeps_the_pace(playing):
    assert playing.wait(62.5) == []
    assert playing.wait(62.5, 125, 125, 125) == frames(2, 3, 1)
    assert playing.wait(5375) == frames(3)


def test_a_oneshot_rests_on_its_last_frame_and_replaces_another_modules_form(playing):
    assert playing.do("other.show('sam', 'm:g')") == frames(1)
    assert playing.wait(*[125] * 9) == frames(2, 3)


@pytest.mark.parametrize(
    "event",
    [
        "fire('on_player_receive_fields', sam, 'm:f', {quit = 'true'})",
        "fire('on_leaveplayer', sam)",
        "fire('on_dieplayer', sam)",
        "core.show_formspec('sam', 'else', 'size[1,1]')",
        "core.close_formspec('sam', 'm:f')",
        "core.close_formspec('sam', '')",
        "form.stop('sam')",
    ],
)
def test_it_stops(playing, event):
    playing.do(event)
    assert playing.wait(125, 250) == []


@pytest.mark.parametrize(
    "event",
    [
        "fire('on_player_receive_fields', sam, 'm:f', {button = 'x'})",
        "fire('on_player_receive_fields', sam, 'else', {quit = 'true'})",
        "core.close_formspec('sam', 'else')",
        "core.show_formspec('kim', 'm:f', 'size[1,1]')",
        "form.show('absent', 'm:f')",
    ],
)
def test_it_plays_on(playing, event):
    playing.do(event)
    assert playing.wait(125) == frames(2)


@given(
    st.lists(st.text('a1]]\\"\n\r\0\x1bé', max_size=6), min_size=1, max_size=3), st.text(max_size=4)
)
def test_any_text_arrives_as_it_was(middles, shared):
    forms = [f"{shared}]{middle}]{shared}" for middle in middles]
    server = Server(lua_module(PlainFrames([PlainFrame(0, 125, f) for f in forms], loop=False)))
    assert server.do("form.show('sam', 'm:f')") + server.wait(125, 125, 125) == forms
