"""Numbered PNG files, with their durations in `frames.json`."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.files import read_text
from formspec_anim.paint.export.pixels import fingerprint
from formspec_anim.paint.export.png import still_png
from formspec_anim.paint.export.stream import FrameStream

MANIFEST = "frames.json"


class Pattern(NamedTuple):
    before: str
    digits: int
    after: str

    def name(self, number: int) -> str:
        return f"{self.before}{number:0{self.digits}}{self.after}"


def write_sequence(folder: Path, pattern: Pattern, source: FrameStream) -> list[str]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".frames.", suffix=".tmp", dir=folder) as scratch:
            drafts = Path(scratch)
            names = _draft(drafts, pattern, source)
            stale = _earlier_frames(folder, pattern)[len(names) :]
            _publish(drafts, folder, [*names, MANIFEST], stale)
        following = folder / pattern.name(len(names) + 1)
        if following.exists():
            return [f"{following} is not part of this sequence, but video tools will read it too"]
    except OSError as error:
        raise FormspecError(f"cannot write to {folder}: {error.strerror or error}") from None
    return []


def _draft(drafts: Path, pattern: Pattern, source: FrameStream) -> list[str]:
    durations: dict[str, int] = {}
    written: dict[int, Path] = {}
    for number, frame in enumerate(source.read(), 1):
        path = drafts / pattern.name(number)
        twin = written.setdefault(fingerprint(frame.image), path)
        if twin == path:
            path.write_bytes(still_png(frame.image, source.scale))
        else:
            shutil.copyfile(twin, path)
        durations[path.name] = frame.duration
    entries = [{"file": name, "duration": duration} for name, duration in durations.items()]
    manifest = {"version": 1, "loop": source.loop, "frames": entries}
    (drafts / MANIFEST).write_bytes(json.dumps(manifest, indent=2).encode() + b"\n")
    return list(durations)


def _earlier_frames(folder: Path, pattern: Pattern) -> list[str]:
    """The files that the last run wrote by this same pattern. Only they may be deleted."""
    path = folder / MANIFEST
    try:
        entries = json.loads(read_text(path))["frames"] if path.is_file() else []
        listed = [entry["file"] for entry in entries]
    except (FormspecError, ValueError, LookupError, TypeError, RecursionError):
        return []
    expected = [pattern.name(number) for number in range(1, len(listed) + 1)]
    return expected if listed == expected else []


def _publish(drafts: Path, folder: Path, names: Sequence[str], stale: Sequence[str]) -> None:
    """Move the old files aside and the new ones in, and undo it all if any move fails."""
    for name in names:
        if (folder / name).exists() and not (folder / name).is_file():
            raise FormspecError(f"cannot write {folder / name}: it is not a regular file")
    aside = drafts / "old"
    aside.mkdir()
    moves = [(folder / name, aside / name) for name in (*names, *stale)]
    moves = [(old, new) for old, new in moves if old.is_file()]
    moves += [(drafts / name, folder / name) for name in names]
    begun = []
    try:
        for origin, destination in moves:
            begun.append((origin, destination))
            origin.replace(destination)
    except BaseException:
        for origin, destination in reversed(begun):
            if not origin.exists():
                destination.replace(origin)
        raise
