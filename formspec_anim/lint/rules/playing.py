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
    """Something that a player can do makes the mod's Lua fail, which stops the server.

    Most often a field is missing or is not what the handler expects. Esc sends only `quit`, a
    dropdown that changes is the only dropdown that is sent, and any text can be typed for a number.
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

    The client keeps no typed text when a changed form arrives, so the mod must write it back into
    the field. After a click on a row or a button this may be meant, so then it is a note.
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

    Esc sends only `quit`. A handler that stores its fields without looking then stores nothing.
    """,
    bad=_SIGN % (_SAVE % 'fields.text or ""'),
    good=_SIGN % (_GUARDED % "fields.text"),
    given=_PLAY,
    ending=LUA,
)
