"""References: one small JSON value that says what plays."""

import json
import math
import re
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from formspec_anim.base import limits
from formspec_anim.base.errors import FormspecError, did_you_mean
from formspec_anim.project.value_types import json_in

# In canonical form. Its kind shows in which of the keys `texture`, `name` and `activity` it has.
Reference = dict[str, Any]

NAME_BYTES, TEXTURE_BYTES, MOST_PROPS = 64, 128, 3
GESTURE, SEQUENCE = "ges:", "seq:"
# Each with its default, least and most. Times are in seconds.
RANGES = {
    "duration": (None, 0.1, 3600),
    "speed": (1, 0.1, 4),
    "blend_in": (0, 0, 3600),
    "blend_out": (0, 0, 3600),
}
_KINDS = {
    "texture": ("frames", "durations", "oneshot"),
    "name": ("seed", "skip_intro"),
    "activity": ("seed", "skip_intro"),
}
_MOST_OFFSET, _LONGEST_FRAME, _MOST_SEED = 5, 3_600_000, 2**31 - 1
_TIMING = re.compile(r"[\d\s,.]*", re.ASCII)


class Normalized(NamedTuple):
    reference: Reference | None  # None if it is incomplete
    notes: tuple[str, ...]  # what was clamped, cut, left out or missing

    def complete(self) -> Reference:
        if self.reference is None:
            raise FormspecError(self.notes[-1])
        return self.reference


class Name(NamedTuple):
    bare: str
    gesture: bool
    sequence: bool

    def __str__(self) -> str:
        return GESTURE * self.gesture + SEQUENCE * self.sequence + self.bare


class _IncompleteError(Exception):
    pass


def split_name(name: str) -> Name:
    """A name without its prefixes, which may come in either order."""
    prefixes = set()
    while (name := name.strip()).startswith((GESTURE, SEQUENCE)):
        prefixes.add(name[:4])
        name = name[4:]
    return Name(name, GESTURE in prefixes, SEQUENCE in prefixes)


def read_value(text: str) -> object:
    """What a command line or a story spells: JSON, or else a bare name or clip."""
    if not text.lstrip().startswith(("{", '"')) and text.strip() not in ("null", "[]"):
        return text
    return json_in(text, "the reference")


def normalize(value: object) -> Normalized:
    """The canonical form of a reference, a bare name, or `texture:count,ms`.

    It keeps only what differs from the defaults. A value of the wrong type raises FormspecError.
    """
    reader = _ReferenceReader()
    try:
        return Normalized(reader.reference(expanded(value)), tuple(reader.notes))
    except _IncompleteError as lack:
        return Normalized(None, (*reader.notes, f"the reference is incomplete: {lack}"))


def expanded(value: object) -> Mapping[str, Any]:
    """A bare name or `texture:count,ms` as an object, with nothing checked yet."""
    if value is None or isinstance(value, Mapping):
        return value or {}
    if not isinstance(value, str):
        raise FormspecError(f"a reference is an object or a string, not {_shown(value)}")
    texture, colon, timing = value.rpartition(":")
    if not (colon and _TIMING.fullmatch(timing)) or not split_name(f"{texture}:").bare:
        return {"name": value}
    try:
        frames, *durations = map(float, timing.split(","))
    except ValueError:
        return {"texture": texture}
    return {"texture": texture, "frames": frames, "durations": durations}


def _shown(value: object) -> str:
    return json.dumps(value, default=str)[:40]


class _ReferenceReader:
    def __init__(self) -> None:
        self.notes: list[str] = []

    def reference(self, given: Mapping[str, Any]) -> Reference:
        kinds = [kind for kind in _KINDS if given.get(kind) is not None]
        if len(kinds) > 1:
            raise FormspecError(f"a reference has `{kinds[0]}` or `{kinds[1]}`, not both")
        if not kinds:
            raise _IncompleteError("it needs a `texture`, a `name` or an `activity`")
        kind = kinds[0]
        self._skip_unknown(given, (kind, *_KINDS[kind], *RANGES, "props"))
        result = self._clip(given) if kind == "texture" else self._named(given, kind)
        for key, (default, least, most) in RANGES.items():
            if (number := self._number(given.get(key), key, least, most)) not in (None, default):
                result[key] = number
        if props := self._props(given.get("props")):
            result["props"] = props
        return result

    def _skip_unknown(self, given: Mapping[str, Any], known: Collection[str]) -> None:
        for key in given:
            if key not in known and given[key] is not None:
                hint = did_you_mean(str(key), known)
                self.notes.append(f"`{key}` means nothing here and was left out{hint}")

    def _clip(self, given: Mapping[str, Any]) -> Reference:
        texture = self._text(given["texture"], "texture", TEXTURE_BYTES)
        frames = self._number(given.get("frames"), "frames", 0, limits.FRAMES.most, digits=0)
        listed = given.get("durations")
        durations = [
            self._number(each, "durations", 1, _LONGEST_FRAME, digits=0)
            for each in (listed if isinstance(listed, list | tuple) else [listed])
        ]
        if not texture or not frames or not durations or None in durations:
            raise _IncompleteError("a clip needs a `texture`, `frames` and `durations`")
        if len(durations) not in (1, frames):
            raise _IncompleteError(f"{frames} frames need one duration or {frames}")
        durations = durations[:1] if len(set(durations)) == 1 else durations
        clip = {"texture": texture, "frames": frames, "durations": durations}
        return clip | _flag(given, "oneshot")

    def _named(self, given: Mapping[str, Any], kind: str) -> Reference:
        name = split_name(_string(given[kind], kind))
        name = name._replace(bare=self._text(name.bare, kind, NAME_BYTES))
        if not name.bare:
            raise _IncompleteError(f"its `{kind}` is empty")
        if name.sequence and kind == "activity":
            raise FormspecError(f"`{name}` is a sequence, so it is a `name` and not an `activity`")
        seed = self._number(given.get("seed"), "seed", 0, _MOST_SEED, digits=0)
        return {kind: str(name)} | ({"seed": seed} if seed else {}) | _flag(given, "skip_intro")

    def _props(self, given: object) -> list[dict[str, Any]]:
        if given is not None and not isinstance(given, list | tuple):
            raise FormspecError(f"`props` must be a list, not {_shown(given)}")
        props = [prop for each in given or () if (prop := self._prop(each))]
        if len(props) > MOST_PROPS:
            self.notes.append(f"`props` was cut from {len(props)} to {MOST_PROPS}")
        return props[:MOST_PROPS]

    def _prop(self, given: object) -> dict[str, Any] | None:
        given = {"texture": given} if isinstance(given, str) else given
        if not isinstance(given, Mapping):
            raise FormspecError(f"a prop is an object or a texture, not {_shown(given)}")
        self._skip_unknown(given, ("texture", "x", "y", "rotation"))
        if not (texture := self._text(given.get("texture", ""), "texture", TEXTURE_BYTES)):
            self.notes.append("a prop with no `texture` was left out")
            return None
        prop = {key: self._number(given.get(key), key, -_MOST_OFFSET, _MOST_OFFSET) for key in "xy"}
        degrees = self._number(given.get("rotation"), "rotation", -3600, 3600) or 0
        prop["rotation"] = round(degrees / 90) % 4 * 90
        if degrees % 90:
            self.notes.append(f"`rotation` was rounded from {degrees} to {prop['rotation']}")
        return {"texture": texture} | {key: value for key, value in prop.items() if value}

    def _text(self, given: object, key: str, most: int) -> str:
        text = _string(given, key).strip()
        # Decoding drops a character that the cut went through.
        kept = text.encode(errors="replace")[:most].decode(errors="ignore").rstrip()
        if kept != text:
            self.notes.append(f"`{key}` was cut to {most} bytes of UTF-8: `{kept}`")
        return kept

    def _number(
        self, given: object, key: str, least: float, most: float, digits: int = 3
    ) -> float | None:
        if given is None:
            return None
        not_a_number = isinstance(given, float) and math.isnan(given)
        if isinstance(given, bool) or not isinstance(given, int | float) or not_a_number:
            raise FormspecError(f"`{key}` must be a number, not {_shown(given)}")
        number = round(min(max(given, least), most), digits)
        number = int(number) if number == int(number) else number
        if number != given:
            verb = "rounded" if least <= given <= most else "clamped"
            self.notes.append(f"`{key}` was {verb} from {_shown(given)} to {number}")
        return number


def _string(given: object, key: str) -> str:
    if not isinstance(given, str):
        raise FormspecError(f"`{key}` must be a string, not {_shown(given)}")
    return given


def _flag(given: Mapping[str, Any], key: str) -> dict[str, bool]:
    if not isinstance(value := given.get(key), bool | None):
        raise FormspecError(f"`{key}` must be true or false, not {_shown(value)}")
    return {key: True} if value else {}
