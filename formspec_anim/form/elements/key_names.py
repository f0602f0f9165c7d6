"""What button_key[] shows for a key, on a US keyboard."""

import string

from formspec_anim.base.numbers import to_int

# By USB scancode: the key's symbol without `KEY_`, and its name.
_KEYS: dict[int, tuple[str, str]] = {
    **{code: (f"KEY_{c}", c) for code, c in enumerate(string.ascii_uppercase + "1234567890", 4)},
    **{code: (f"F{n}", f"F{n}") for n, code in enumerate(range(58, 70), 1)},
    **{code: (f"NUMPAD{n}", f"Numpad {n}") for code, n in enumerate("1234567890", 89)},
    **{
        code + shift: (side[0] + symbol, f"{side} {name}")
        for shift, side in ((0, "Left"), (4, "Right"))
        for code, (symbol, name) in enumerate(
            [("CONTROL", "Control"), ("SHIFT", "Shift"), ("MENU", "Menu"), ("WIN", "Windows")], 224
        )
    },
    **{
        code: (way.upper(), f"{way} Arrow")
        for code, way in enumerate(("Right", "Left", "Down", "Up"), 79)
    },
    40: ("RETURN", "Return Key"),
    41: ("ESCAPE", "IME Escape"),
    42: ("BACK", "Backspace"),
    43: ("TAB", "Tab Key"),
    44: ("SPACE", "Space"),
    45: ("MINUS", "-"),
    54: ("COMMA", ","),
    55: ("PERIOD", "."),
    57: ("CAPITAL", "Caps Lock"),
    73: ("INSERT", "Insert"),
    74: ("HOME", "Home Key"),
    75: ("PRIOR", "Page Up"),
    76: ("DELETE", "Delete Key"),
    77: ("END", "End Key"),
    78: ("NEXT", "Page Down"),
}
_MOUSE = dict(enumerate(("Left Click", "Middle Click", "Right Click", "Mouse X1", "Mouse X2"), 1))

# The scancodes of what a story can press: keys by their names, and characters, with Shift or not.
_PRESSED = {
    **{
        name: code for code, name in enumerate(("enter", "escape", "backspace", "tab", "space"), 40)
    },
    **{name: code for code, name in enumerate(("home", "pageup", "delete", "end", "pagedown"), 74)},
    **{name: code for code, name in enumerate(("right", "left", "down", "up"), 79)},
    **{char: code for code, char in enumerate(string.ascii_lowercase + "1234567890", 4)},
    **{char: code for code, char in enumerate(string.ascii_uppercase + "!@#$%^&*()", 4)},
    **{char: code for row in ("-=[]\\", "_+{}|") for code, char in enumerate(row, 45)},
    **{char: code for row in (";'`,./", ':"~<>?') for code, char in enumerate(row, 51)},
}
_BUTTONS = {"left button": 1, "middle button": 2, "right button": 3}


def symbol_of(pressed: str) -> str | None:
    """Return the name that the server gets for a key, or None if no key has the character."""
    if pressed in _BUTTONS:
        return f"MOUSE_BUTTON_{_BUTTONS[pressed]}"
    return f"SYSTEM_SCANCODE_{_PRESSED[pressed]}" if pressed in _PRESSED else None


def key_name(symbol: str) -> str:
    number = to_int(symbol.rpartition("_")[2])
    if symbol.startswith("SYSTEM_SCANCODE_"):
        return _KEYS[number][1] if number in _KEYS else f"Scancode: {number}"
    if symbol.startswith("MOUSE_BUTTON_"):
        return _MOUSE.get(number, f"Mouse Button {number}")
    names = {f"KEY_{known}": name for known, name in _KEYS.values()}
    # Any other text stands for the key of its first character.
    return names.get(symbol, symbol[:1].upper())
