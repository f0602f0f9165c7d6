"""The types of a step's values, each with the way in which a story writes it."""

import json
import re
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.paths import slashed
from formspec_anim.form.keys import read_key
from formspec_anim.playing.server.protocol import KEYS
from formspec_anim.project.value_types import arguments_in

_STRING = r""""(?:[^"\\]|\\.)*"|'[^']*'"""
TEXT_PATTERN = rf"""{_STRING}|[^\s"'#]\S*"""
_FIELD = (
    rf"(?!at=|form=|long=)(?:{TEXT_PATTERN})"  # a word of `send` that is not one of its options
)
_BLOCK = r"(?s:\[(=*)\[(.*)\]\1\])"
_SLOT = r"""[^\s"'#\[]+\[[0-9]{1,9}\](?!\S)"""
_WHOLE = "-?[0-9]{1,6}"
_PLACE, _PIXEL = rf"{_WHOLE}(\.[0-9]+)?,{_WHOLE}(\.[0-9]+)?", rf"{_WHOLE}(px)?,{_WHOLE}px"
_NUMBER = r"(?:[0-9]{1,7}(?:\.[0-9]*)?|\.[0-9]+)"
_ESCAPES = {"n": "\n", "b": "\b", '"': '"', "\\": "\\"}
_ESCAPED = str.maketrans({char: f"\\{letter}" for letter, char in _ESCAPES.items()})
_LONGEST_TIME = 3_600_000
_WORLD_EDGE = 30_900
_LONGEST_CAPTION = 500


class ValueSyntax:
    """`read` and `write` turn a word, with its quotes, into a value and back."""

    def __init__(
        self,
        usage: str,
        read: Callable[[str], Any],
        write: Callable[[Any], str] = str,
        pattern: str = TEXT_PATTERN,
    ) -> None:
        self.usage, self.read, self.write, self.pattern = usage, read, write, pattern

    def check(self, value: Any) -> Any:
        """Returns the value as a story would give it."""
        if not re.fullmatch(self.pattern, word := self.write(value)):
            raise FormspecError(f"`{word[:40]}` is not of the form {self.usage}")
        return self.read(word)


class SlotName(NamedTuple):
    text: str  # such as `main[1]`


class Coordinates(NamedTuple):
    x: float
    y: float
    in_pixels: bool = False  # of the window; otherwise in the form's units

    def __str__(self) -> str:
        return ",".join(_decimal(each) + "px" * self.in_pixels for each in self[:2])


def _text(word: str) -> str:
    if not re.fullmatch(_STRING, word):
        return word
    escapes = _ESCAPES if word[0] == '"' else {}
    return re.sub(r"\\(.)", lambda match: escapes.get(match[1], match[0]), word[1:-1])


def _quoted(text: str) -> str:
    return f'"{text.translate(_ESCAPED)}"'


def _name(text: str) -> str:
    return text if re.fullmatch(r"[A-Za-z_][\w:+]*", text, re.ASCII) else _quoted(text)


def _decimal(number: float) -> str:
    return f"{number + 0:.9f}".rstrip("0").rstrip(".")


def _match(pattern: str, word: str, wanted: str) -> re.Match[str]:
    if not (match := re.fullmatch(pattern, text := _text(word))):
        raise FormspecError(f"`{text[:40]}` is not {wanted}")
    return match


def _read_time(word: str) -> int:
    match = _match(rf"({_NUMBER})(ms|s)|0", word, "a time such as 500ms or 1.5s")
    milliseconds = round(float(match[1] or 0) * (1000 if match[2] == "s" else 1))
    if milliseconds > _LONGEST_TIME:
        raise FormspecError(f"`{match[0]}` is longer than the limit of {_LONGEST_TIME // 1000}s")
    return milliseconds


def _read_key(word: str) -> str:
    read_key(name := _text(word))
    return name


def _read_node_position(word: str) -> tuple[int, int, int]:
    match = _match(",".join([r"(-?[0-9]{1,5})"] * 3), word, "a position such as 8,8,8")
    x, y, z = map(int, match.groups())
    if max(abs(x), abs(y), abs(z)) > _WORLD_EDGE:
        raise FormspecError(f"`{match[0]}` is past the world's edge, at {_WORLD_EDGE}")
    return x, y, z


def _file(usage: str, pattern: str, wanted: str) -> ValueSyntax:
    def read(word: str) -> str:
        # In "my forms\new.formspec" the quotes have made a line break, which no name has.
        return slashed(_match(pattern, word, wanted)[0].replace("\n", "/n").replace("\b", "/b"))

    return ValueSyntax(usage, read, _quoted)


def _matching(
    usage: str, pattern: str, wanted: str, convert: Callable[[str], Any] = str
) -> ValueSyntax:
    return ValueSyntax(usage, lambda word: convert(_match(pattern, word, wanted)[0]))


def _boolean(yes: str, no: str) -> ValueSyntax:
    def read(word: str) -> bool:
        return _match(f"{yes}|{no}", word, f"`{yes}` or `{no}`")[0] == yes

    return ValueSyntax(f"{yes}|{no}", read, lambda value: yes if value else no)


def slot_or_point(text: str) -> SlotName | Coordinates | None:
    if re.fullmatch(_SLOT, text):
        return SlotName(text)
    if re.fullmatch(f"{_PLACE}|{_PIXEL}", text):
        x, y = map(float, text.replace("px", "").split(","))
        return Coordinates(x, y, text.endswith("px"))
    return None


def _write_target(target: str | SlotName | Coordinates) -> str:
    if isinstance(target, SlotName):
        return target.text
    return _name(target) if isinstance(target, str) else str(target)


def _entry(usage: str) -> ValueSyntax:
    return ValueSyntax(
        f'NUMBER|"{usage}"',
        lambda word: int(word[:10]) if word.isascii() and word.isdigit() else _text(word),
        lambda entry: _quoted(entry) if isinstance(entry, str) else str(entry),
    )


def _read_scroll(word: str) -> float | str:
    wanted = "a number, a percentage, `start` or `end`"
    match = _match(rf"(-?{_NUMBER})|-?{_NUMBER}%|start|end", word, wanted)
    return match[0] if match[1] is None else float(match[1]) if "." in match[1] else int(match[1])


def _read_fields(words: str) -> tuple[str, ...]:
    fields = tuple(map(_text, re.findall(TEXT_PATTERN, words)))
    for field in fields:
        if "=" not in field:
            raise FormspecError(f"`{field[:40]}` has no value; write `NAME=VALUE`")
    return fields


def _read_code(word: str) -> str:
    return block[2] if (block := re.fullmatch(_BLOCK, word)) else _text(word)


def _list(usage: str, pattern: str, wanted: str) -> ValueSyntax:
    def read(word: str) -> tuple[str, ...]:
        text = _match(rf"(?:(?:{pattern})(?:, ?(?:{pattern}))*)?", word, wanted)[0]
        return tuple(text.replace(",", " ").split())

    return ValueSyntax(
        usage, read, lambda it: (it if isinstance(it, str) else ",".join(it)) or '""'
    )


def _player_name(usage: str, least: int) -> ValueSyntax:
    wanted = "a player's name: up to 19 letters, digits, `_` and `-`"
    pattern = rf"(?!(?i:singleplayer)$)[A-Za-z0-9_-]{{{least},19}}"
    return ValueSyntax(usage, lambda word: _match(pattern, word, wanted)[0], _name)


def _read_caption(word: str) -> str:
    if len(text := _text(word)) > _LONGEST_CAPTION:
        raise FormspecError(f"a caption has at most {_LONGEST_CAPTION} characters, not {len(text)}")
    return text


def _write_target_or_none(target: str | SlotName | Coordinates | None) -> str:
    return "none" if target is None else '"none"' if target == "none" else _write_target(target)


TARGET = ValueSyntax(
    "NAME|LIST[N]|X,Y|Xpx,Ypx",
    lambda word: slot_or_point(word) or _text(word),
    _write_target,
)
TARGET_OR_NONE = ValueSyntax(
    f"{TARGET.usage}|none",
    lambda word: None if word == "none" else TARGET.read(word),
    _write_target_or_none,
)

TargetOrNone = Annotated[str | SlotName | Coordinates | None, TARGET_OR_NONE]
Target = Annotated[str | SlotName | Coordinates, TARGET]  # a text is a name or a label
SlotText = Annotated[str, ValueSyntax("LIST[N]", str, str, _SLOT)]
Name = Annotated[str, ValueSyntax("NAME", _text, _name)]
NodeName = Annotated[str, ValueSyntax("NODE", _text, _name)]
ItemName = Annotated[str, ValueSyntax("ITEM", _text, _name)]
ItemString = Annotated[str, ValueSyntax('"ITEM"', _text, _quoted)]
Text = Annotated[str, ValueSyntax('"TEXT"', _text, _quoted)]
CaptionText = Annotated[str, ValueSyntax('"TEXT"', _read_caption, _quoted)]
Code = Annotated[str, ValueSyntax('"CODE"', _read_code, _quoted, f"{_BLOCK}|{TEXT_PATTERN}")]
ThingName = Annotated[str, ValueSyntax("NODE|ENTITY", _text, _name)]
EntityName = Annotated[str, ValueSyntax("ENTITY", _text, _name)]
PlayerName = Annotated[str, _player_name("PLAYER", 1)]
OwnerName = Annotated[str, _player_name("PLAYER", 0)]
Privileges = Annotated[tuple[str, ...], _list("PRIVS", r"[^\s,]+", "a list such as interact,shout")]
HeldKeys = Annotated[
    tuple[str, ...], _list("KEYS", "|".join(KEYS), f"a list of these keys: {', '.join(KEYS)}")
]
FieldTexts = Annotated[
    tuple[str, ...],
    ValueSyntax(
        '"NAME=VALUE" ...',
        _read_fields,
        lambda fields: " ".join(map(_quoted, fields)),
        rf"(?:{_FIELD}(?:\s+{_FIELD})*)?",
    ),
]
Where = Annotated[str, _matching("form|chat", "form|chat", "`form` or `chat`")]
Animation = Annotated[str, ValueSyntax("ANIMATION", _text, _name, rf"\{{.*\}}|{TEXT_PATTERN}")]
Entry = Annotated[int | str, _entry("ENTRY")]
Row = Annotated[int | str, _entry("ROW")]
KeyName = Annotated[str, ValueSyntax("NAME", _read_key, _name)]
Milliseconds = Annotated[int, ValueSyntax("TIME", _read_time, lambda ms: f"{_decimal(ms / 1000)}s")]
Flag = Annotated[bool, _boolean("true", "false")]
Visibility = Annotated[bool, _boolean("show", "hide")]
Switch = Annotated[str, _matching("on|off", "on|off", "`on` or `off`")]
Magnification = Annotated[int, _matching("TIMES", "[2-8]", "a whole number from 2 to 8", int)]
Button = Annotated[str, _matching("BUTTON", "left|right|middle", "`left`, `right` or `middle`")]
Side = Annotated[str, _matching("BUTTON", "left|right", "`left` or `right`")]
Number = Annotated[float, _matching("NUMBER", f"-?{_NUMBER}", "a number", float)]
Whole = Annotated[int, _matching("NUMBER", "[0-9]{1,10}", "a whole number", int)]
Notches = Annotated[
    int, _matching("NOTCHES", "-?[0-9]{1,3}", "a number of notches, such as 3 or -3", int)
]
ScrollPosition = Annotated[float | str, ValueSyntax("NUMBER|PERCENT%|start|end", _read_scroll)]
NodePosition = Annotated[
    tuple[int, int, int],
    ValueSyntax("X,Y,Z", _read_node_position, lambda at: ",".join(map(str, at))),
]
File = Annotated[str, _file("FILE", r"[^\0]+", "the name of a file")]
PngFile = Annotated[str, _file("FILE.png", r"(?i)[^\0]+\.png", "the name of a .png file")]
Arguments = Annotated[
    list[Any],
    ValueSyntax("JSON", lambda word: arguments_in(_text(word)), lambda it: _quoted(json.dumps(it))),
]
