"""The rules that need a mod to be played. Their checks are in lint/play/."""

from formspec_anim.base.filetypes import LUA
from formspec_anim.base.findings import Severity
from formspec_anim.lint.rule import Rule


def _only(code: str) -> dict[str, object]:
    """An example is too short to be safe in every other way."""
    return {"play": True, "select": code}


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
    a number, and a changed client can send any fields at all.
    """,
    bad=_SIGN % (_SAVE % "fields.text:upper()"),
    good=_SIGN % (_GUARDED % "fields.text:upper()"),
    given=_only("handler-error"),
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
    given=_only("lost-text"),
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
    given=_only("lost-data"),
    ending=LUA,
)

_BOX = """\
core.register_node(":harbour:box", {
    on_construct = function(pos)
        local meta = core.get_meta(pos)
        meta:set_string("formspec", "formspec_version[6]size[6,4]%s")
        meta:get_inventory():set_size("main", 1)
    end,
    %s
})"""
_HANDLER = """\
on_receive_fields = function(pos, _, fields, sender)
        %s
    end,"""
_BUTTON = "button[1,1;4,1;take;Take]"
_IS_PROTECTED = "core.is_protected(pos, sender:get_player_name())"
_VIOLATION = "core.record_protection_violation(pos, sender:get_player_name())"
_PASSWORD = 'core.get_meta(pos):set_string("code", fields.code or "")'
_TAKE = """\
local inv = core.get_meta(pos):get_inventory()
        local stack = inv:get_stack("main", 1)
        if fields.take then %s end"""
_ADD = 'sender:get_inventory():add_item("main", stack)'
_CAN_DIG = """
    can_dig = function(pos) return core.get_meta(pos):get_inventory():is_empty("main") end,"""
_PRESS = """\
core.register_craftitem(":harbour:nut", {})
core.register_craftitem(":harbour:oil", {})
local function update(pos, list)
    local inv = core.get_meta(pos):get_inventory()
    if list == "out" then inv:remove_item("main", "harbour:nut") end
    inv:set_size("out", 1)
    inv:set_stack("out", 1, inv:contains_item("main", "harbour:nut") and "harbour:oil" or "")
end
core.register_node(":harbour:press", {
    on_construct = function(pos)
        core.get_meta(pos):set_string("formspec", "formspec_version[6]size[6,3]"
            .. "list[context;main;1,1;1,1;]list[context;out;4,1;1,1;]")
        core.get_meta(pos):get_inventory():set_size("main", 1)
        update(pos)
    end,
    allow_metadata_inventory_put = function(_, list) return list == "main" and 99 or 0 end,
    on_metadata_inventory_put = update,
    on_metadata_inventory_take = update,%s
})"""
_HATCH = """\
local using = {}
local function close(name)
    local pos = using[name]
    using[name] = nil
    if pos%s then core.swap_node(pos, {name = "harbour:hatch"}) end
end
core.register_node(":harbour:open_hatch", {})
core.register_node(":harbour:hatch", {on_rightclick = function(pos, _, player)
    using[player:get_player_name()] = pos
    core.swap_node(pos, {name = "harbour:open_hatch"})
    core.show_formspec(player:get_player_name(), "hatch", "formspec_version[6]size[4,2]")
end})
core.register_on_player_receive_fields(function(player) close(player:get_player_name()) end)%s"""
_IS_THERE = ' and core.get_node(pos).name == "harbour:open_hatch"'
_ON_LEAVING = "\ncore.register_on_leaveplayer(function(player) close(player:get_player_name()) end)"


def _box(elements: str, handler: str, more: str = "") -> str:
    return _BOX % (elements, _HANDLER % handler + more)


def _probed(code: str, severity: Severity, doc: str, bad: str, good: str) -> Rule:
    return Rule(code, "meaning", severity, doc, bad, good, given=_only(code), ending=LUA)


MISSING_ACCESS_CHECK = _probed(
    "missing-access-check",
    "warning",
    """Any player can change a node or take from it, even in another's protected area.

    Luanti checks protection only for digging and placing. Hiding a button or a list is no check,
    since a changed client can still use it. This is a warning if the node has an owner, hides the
    control, or checks the player elsewhere. If not, it may be on purpose, and is a note.
    """,
    bad=_SIGN % (_GUARDED % "fields.text"),
    good=_SIGN.replace("fields)", "fields, sender)")
    % f"if {_IS_PROTECTED} then return end\n        {_GUARDED % 'fields.text'}",
)
NEEDLESS_VIOLATION = _probed(
    "needless-violation",
    "warning",
    """A visitor who only closes the form is reported for breaking protection.

    Esc also calls your handler. Many servers hurt, turn or ban a player for a violation. Some do
    so as soon as `core.is_protected` is asked, so that alone is a note.
    """,
    bad=_box(_BUTTON, f"if {_IS_PROTECTED} then\n            {_VIOLATION}\n        end"),
    good=_box(
        _BUTTON, f"if fields.take and {_IS_PROTECTED} then\n            {_VIOLATION}\n        end"
    ),
)
UNLIMITED_TEXT = _probed(
    "unlimited-text",
    "note",
    """A text of any length is stored.

    A client can send 640 kB at a time. In a node or an item, that is sent on to other players.
    """,
    bad=_SIGN % (_GUARDED % "fields.text"),
    good=_SIGN % (_GUARDED % "fields.text:sub(1, 500)"),
)
PUBLIC_PASSWORD = _probed(
    "public-password",
    "warning",
    """A password is kept in a node's metadata, which every client nearby is sent.

    A changed client can read it, even if no form shows it.
    """,
    bad=_box("pwdfield[1,1;4,1;code;Code]", _PASSWORD),
    good=_box(
        "pwdfield[1,1;4,1;code;Code]",
        f'{_PASSWORD}\n        core.get_meta(pos):mark_as_private("code")',
    ),
)
STALE_FORM = _probed(
    "stale-form",
    "warning",
    """A handler acts on a node or an item that has gone while the form was open.

    Another player may dig the node, and its user may wield another item. If only metadata is
    written to the wrong node, this is a note.
    """,
    bad=_HATCH % ("", ""),
    good=_HATCH % (_IS_THERE, ""),
)
NEVER_CLOSED = _probed(
    "never-closed",
    "warning",
    """A node stays in use for ever if its player leaves the game.

    A client that disconnects sends no `quit`.
    """,
    bad=_HATCH % ("", ""),
    good=_HATCH % ("", _ON_LEAVING),
)
LOST_ITEMS = _probed(
    "lost-items",
    "warning",
    """Items vanish when there is no room for them.

    `inv:add_item()` returns what did not fit. Keep that, or drop it. A node that can be dug with
    items inside, which are then gone, is a note.
    """,
    bad=_box(_BUTTON, _TAKE % f'{_ADD} inv:set_stack("main", 1, "")', _CAN_DIG),
    good=_box(_BUTTON, _TAKE % f'inv:set_stack("main", 1, {_ADD})', _CAN_DIG),
)
COPIED_ITEMS = _probed(
    "copied-items",
    "warning",
    """A player can get items for nothing.

    A move between two lists of one node calls neither `on_metadata_inventory_put` nor `_take`.
    And `inv:remove_item()` goes by name, so what it removes may have any wear.
    """,
    bad=_PRESS % "",
    good=_PRESS % "\n    allow_metadata_inventory_move = function() return 0 end,",
)
