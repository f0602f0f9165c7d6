"""NAME.recording: a form over time, as JSON lines. docs/reference/scenes.md states the format."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from formspec_anim.base import files, limits
from formspec_anim.base.errors import FormspecError

FORMAT = "formspec-anim recording"
VERSION = 1


class RecordedForm(NamedTuple):
    time: int  # milliseconds from the first shot
    formspec: str
    scene: Mapping[str, Any]  # as in a scene file; "media" is relative to the recording's folder
    origin: str  # "file.lua:line", or "" if unknown


def split_origin(origin: str) -> tuple[str, str, int] | None:
    """The mod, the file within it and the line, from a server's "mod/file.lua:line"."""
    match = re.fullmatch(r"([^/]+)/(.+):([0-9]{1,9})", origin)
    return (match[1], match[2], int(match[3])) if match else None


class EmptyRecordingError(FormspecError):
    """The writer was stopped before it had finished one shot."""


def _object(line: str) -> dict[str, Any] | None:
    try:
        value = files.parse_json(line)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _shared_scene(path: Path, line: str) -> dict[str, Any]:
    header = _object(line) or {}
    version, scene = header.get("version"), header.get("scene", {})
    if header.get("format") != FORMAT or type(version) is not int or not isinstance(scene, dict):
        message = f"{path} is not a recording: its first line is not a recording header"
        raise FormspecError(message, path)
    if version > VERSION:
        raise FormspecError(
            f"{path} is a version {version} recording, and this formspec-anim reads up to "
            f"version {VERSION}; upgrade it",
            path,
        )
    return scene


def _bad_line(path: Path, number: int, fault: str) -> FormspecError:
    return FormspecError(f"{path}:{number}: {fault}", path, number)


def _shot(path: Path, number: int, entry: dict[str, Any], shared: dict[str, Any]) -> RecordedForm:
    entry = {"scene": {}, "origin": "", **entry}
    for key, kind, wanted in (
        ("time", int, "a whole number of milliseconds"),
        ("formspec", str, "a string"),
        ("scene", dict, "an object"),
        ("origin", str, "a string"),
    ):
        if type(entry.get(key)) is not kind:
            raise _bad_line(path, number, f'a shot\'s "{key}" must be {wanted}')
    return RecordedForm(entry["time"], entry["formspec"], shared | entry["scene"], entry["origin"])


def _decoded(path: Path, warn: Callable[[str], None] | None) -> str:
    """Reads the file's text. A bad byte is no error: a mod may cut a character in two."""
    data = files.read_bytes(path)
    encoding = files.encoding_of(data)
    text = data.decode(encoding, errors="replace").replace("\r\n", "\n").replace("\r", "\n")
    try:
        data.decode(encoding)
    except UnicodeDecodeError as error:
        if warn and error.end < len(data):  # a killed server may have cut the last character
            line = text.count("\n", 0, text.find("\ufffd")) + 1
            warn(
                f"{path}:{line}: warning: byte 0x{data[error.start]:02x} is not valid "
                f"{encoding.upper()}, so some text is lost. Save the file as UTF-8"
            )
    return text


def read_recording(path: Path, warn: Callable[[str], None] | None = None) -> list[RecordedForm]:
    """The shots in order, at least one. A last line that was cut off is left out."""
    text = _decoded(path, warn)
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    shared = _shared_scene(path, lines[0][1]) if lines else {}
    limits.FRAMES.enforce(len(lines) - 1, str(path), path)
    shots: list[RecordedForm] = []
    for number, line in lines[1:]:
        if (entry := _object(line)) is None:
            if number == text.count("\n") + 1:
                break
            raise _bad_line(path, number, "the line is not a JSON object")
        shot = _shot(path, number, entry, shared)
        if shots and shot.time < shots[-1].time:
            raise _bad_line(path, number, "this line's time is earlier than the one before it")
        shots.append(shot)
    if not shots:
        raise EmptyRecordingError(f"{path} holds no shots", path)
    return [shot._replace(time=shot.time - shots[0].time) for shot in shots]


def write_recording(path: Path, shots: Sequence[RecordedForm]) -> None:
    """Writes the shots. What all their scenes have in common goes in the header."""
    shared = {
        key: value
        for key, value in shots[0].scene.items()
        if all(shot.scene.get(key) == value for shot in shots)
    }
    entries = [{"format": FORMAT, "version": VERSION, "scene": shared}]
    for shot in shots:
        own = {key: value for key, value in shot.scene.items() if key not in shared}
        entries.append(shot._replace(scene=own)._asdict())
    files.write_text(path, "".join(json.dumps(entry) + "\n" for entry in entries))
