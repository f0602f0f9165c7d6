"""The rules that need a mod to be played. Their checks are in lint/play/."""

from formspec_anim.base.filetypes import LUA
from formspec_anim.lint.rule import Rule

_PLAY = {"play": True}
_SIGN = """\
core.register_node(":harbour:sign", {
    on_construct = function(pos)
        core.get_meta(pos):set_string("formspec", "field[text;;${text}]")
    end,
    on_receive_fields = function(pos, _, fields)
        %s
    end,
})"""
_SAVE = 'core.get_meta(pos):set_string("text", %s)'
_GUARDED = f"if fields.text then {_SAVE} end"
_TICKED = """\
local function show(name, fields)
    core.show_formspec(name, "ship", "formspec_version[6]size[6,3]"
        .. "field[1,1;4,0.8;ship;Name;" .. core.formspec_escape(%s) .. "]"
        .. "checkbox[1,2.4;fast;Fast;" .. tostring(fields.fast == "true") .. "]")
end
core.register_chatcommand("ship", {func = function(name) show(name, {}) end})
core.register_on_player_receive_fields(function(player, formname, fields)
    if fields.fast then show(player:get_player_name(), fields) end
end)"""

HANDLER_ERROR = Rule(
    "handler-error",
    "meaning",
    "error",
    """A player can make the mod's Lua crash, which stops the server.

    Usually a field is missing, or is not what your code expects. Esc sends only `quit`. When a
    dropdown changes, the other dropdowns are not sent. A player can type any text where you expect
    a number.
    """,
    bad=_SIGN % (_SAVE % "fields.text:upper()"),
    good=_SIGN % (_GUARDED % "fields.text:upper()"),
    given=_PLAY,
    ending=LUA,
)
LOST_TEXT = Rule(
    "lost-text",
    "meaning",
    "warning",
    """The form is sent again without the text that the player has typed.

    The client forgets typed text when a changed form arrives, so your mod must write it back into
    the field. After a click on a row or a button this may be on purpose, so then it is a note.
    """,
    bad=_TICKED % '""',
    good=_TICKED % 'fields.ship or ""',
    given=_PLAY,
    ending=LUA,
)
LOST_DATA = Rule(
    "lost-data",
    "meaning",
    "warning",
    """Closing the form with Esc destroys what the player has saved in it.

    Esc sends only `quit`. If your code stores the other fields without checking for nil, it
    replaces the saved text with nothing.
    """,
    bad=_SIGN % (_SAVE % 'fields.text or ""'),
    good=_SIGN % (_GUARDED % "fields.text"),
    given=_PLAY,
    ending=LUA,
)
