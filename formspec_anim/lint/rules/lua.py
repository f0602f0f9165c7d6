"""The rules that need a mod's Lua. Their checks are in lint/lua/."""

from formspec_anim.base.filetypes import LUA
from formspec_anim.lint.rule import Rule

_NOTE = """\
function form(meta)
    local note = core.formspec_escape(%s)
    return "formspec_version[6]size[6,3]hypertext[1,1;4,1;note;" .. note .. "]"
end"""
_HANDLED = """\
local S = core.get_translator("harbour")
local form = "formspec_version[6]size[6,3]%s"
core.register_on_player_receive_fields(function(player, formname, fields)
    if %s then set_sail(player) end
end)"""
_BUTTON = "button[1,1;4,1;sail;Sail]"
_DROPDOWN = 'dropdown[1,1;4,1;speed;" .. S("Slow") .. "," .. S("Fast") .. ";1%s]'
_DOCK = _BUTTON + "button[1,2;4,1;dock;Dock]"
_LABELS = """\
local S = core.get_translator("harbour")
local form = "formspec_version[6]size[8,4]label[1,1;" .. S("Wind") .. "]"
    .. "label[1,2;" .. S("Tide") .. "]label[1,3;" .. %s .. "]\""""

LUA_SYNTAX = Rule(
    "lua-syntax",
    "syntax",
    "error",
    """A Lua file has a syntax error or is saved as UTF-16, so its mod does not load.

    The forms of that file are not checked. A mod that rewrites its own dialect of Lua as it loads
    gets a note.
    """,
    bad='local form = "size[4,2]" "label[0,0;Hi]"',
    good='local form = "size[4,2]" .. "label[0,0;Hi]"',
    ending=LUA,
)
MISSING_HYPERTEXT_ESCAPE = Rule(
    "missing-hypertext-escape",
    "syntax",
    "warning",
    """Lua puts a player's text into a hypertext[] without `core.hypertext_escape`.

    `core.formspec_escape` does not escape `<`. So the player's text can hide the rest, or add
    links.
    """,
    bad=_NOTE % 'meta:get_string("note")',
    good=_NOTE % 'core.hypertext_escape(meta:get_string("note"))',
    ending=LUA,
)
UNKNOWN_FIELD = Rule(
    "unknown-field",
    "meaning",
    "warning",
    """Your code reads a field that no element of the mod can send.

    The name is misspelt, or its element has been renamed or removed. If the mod builds some names
    while it runs, only a name that is close to a known one is reported.
    """,
    bad=_HANDLED % (_BUTTON, "fields.sale"),
    good=_HANDLED % (_BUTTON, "fields.sail"),
    ending=LUA,
)
TRANSLATED_DROPDOWN = Rule(
    "translated-dropdown",
    "meaning",
    "error",
    """Your code compares the value of a translated dropdown[] with plain text.

    The client sends the entry back with the hidden marks that `S()` has put around it. Ask for the
    entry's number with `index_event`.
    """,
    bad=_HANDLED % (_DROPDOWN % "", 'fields.speed == "Fast"'),
    good=_HANDLED % (_DROPDOWN % ";true", 'fields.speed == "2"'),
    ending=LUA,
)
UNHANDLED_BUTTON = Rule(
    "unhandled-button",
    "meaning",
    "warning",
    """No handler acts on a button, so a click on it does nothing.

    Your code reads the form's other buttons by name, but never this one. Any button sends the
    form's inputs, so one such as "Save" is not reported.
    """,
    bad=_HANDLED % (_DOCK, "fields.sail"),
    good=_HANDLED % (_DOCK, "fields.sail or fields.dock"),
    ending=LUA,
)
UNTRANSLATED_TEXT = Rule(
    "untranslated-text",
    "meaning",
    "warning",
    """A text does not go through `S()`, in a mod that translates most of its texts.

    Every player sees it in your language. If the mod has no translation file yet, this is a note.
    """,
    bad=_LABELS % '"No ships"',
    good=_LABELS % 'S("No ships")',
    ending=LUA,
)
ESCAPE_IN_TRANSLATION = Rule(
    "escape-in-translation",
    "meaning",
    "warning",
    """A text is escaped inside `S()`, and not after it.

    Tools copy the backslash into the translation files. The client removes it before it looks the
    text up, so it finds no translation. Until a translation file has the backslash, this is a note.
    """,
    bad=_LABELS % r'S("Rest\\; sail")',
    good=_LABELS % 'core.formspec_escape(S("Rest; sail"))',
    ending=LUA,
)
