"""What button_key[] shows for a key, on a US keyboard."""

import string

from formspec_anim.numbers import to_int

# By USB scancode, from 4 on.
_SCANCODES = (
    *string.ascii_uppercase,
    *"1234567890",
    *("Return", "Escape", "Backspace", "Tab", "Space"),
    *"-=[]\\#;'`,./",
    "CapsLock",
    *(f"F{number}" for number in range(1, 13)),
    *("PrintScreen", "ScrollLock", "Pause", "Insert", "Home", "PageUp", "Delete", "End"),
    *("PageDown", "Right", "Left", "Down", "Up"),
)
_MODIFIERS = {"CONTROL": "Ctrl", "SHIFT": "Shift", "MENU": "Alt", "WIN": "GUI"}
_BY_SCANCODE = dict(enumerate(_SCANCODES, 4)) | dict(
    enumerate((f"{side} {key}" for side in ("Left", "Right") for key in _MODIFIERS.values()), 224)
)
_BY_NAME = (
    {name.upper(): name for name in _SCANCODES}
    | {f"KEY_{name}": name for name in _SCANCODES[:36]}
    | {
        side[0] + old: f"{side} {new}"
        for side in ("Left", "Right")
        for old, new in _MODIFIERS.items()
    }
    | {"BACK": "Backspace", "PRIOR": "PageUp", "NEXT": "PageDown", "CAPITAL": "CapsLock"}
    | {"LBUTTON": "Left Click", "RBUTTON": "Right Click", "MBUTTON": "Middle Click"}
)


def key_name(symbol: str) -> str:
    if symbol.startswith("SYSTEM_SCANCODE_"):
        return _BY_SCANCODE.get(to_int(symbol.removeprefix("SYSTEM_SCANCODE_")), "")
    return _BY_NAME.get(symbol.removeprefix("KEY_") if symbol[1:] else symbol.upper(), "")
