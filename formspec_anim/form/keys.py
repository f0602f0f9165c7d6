"""The keys that can be pressed, by name."""

from typing import NamedTuple

from formspec_anim.base.errors import FormspecError, did_you_mean

ARROWS = ("up", "down", "left", "right")
NAMES = (
    *("enter", "escape", "tab", "space", "backspace", "delete"),
    *("home", "end", "pageup", "pagedown", *ARROWS),
)
_SHORTCUTS = ("a", "c", "v", "x")


class Keystroke(NamedTuple):
    name: str
    shift: bool = False
    ctrl: bool = False


def read_key(text: str) -> Keystroke:
    """Parse a key's name, such as `enter`, `shift+tab` or `ctrl+a`."""
    *held, name = text.lower().split("+")
    if unknown := [each for each in held if each not in ("shift", "ctrl")]:
        raise FormspecError(f"a key can follow `shift+` or `ctrl+`, but not `{unknown[0][:40]}+`")
    if name not in NAMES and not ("ctrl" in held and name in _SHORTCUTS):
        known = ", ".join([*NAMES, *(f"ctrl+{each}" for each in _SHORTCUTS)])
        hint = did_you_mean(name, NAMES) or f"; the keys are {known}. For text, use `write`"
        raise FormspecError(f"`{text[:40]}` is not a key{hint}")
    return Keystroke(name, "shift" in held, "ctrl" in held)


def row_after(stroke: Keystroke, row: int, count: int, page: int) -> int | None:
    """Return the row that a key selects in a list, or None if the key does not move in it."""
    steps = {"up": -1, "down": 1, "pageup": -page, "pagedown": page, "home": -count, "end": count}
    if stroke.name not in steps:
        return None
    return min(max(row + steps[stroke.name], 0), count - 1)
