"""Numbered PNG files, with their durations in `frames.json`."""

import json
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from formspec_anim.base import disk, guard
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.files import decode
from formspec_anim.paint.export.pixels import fingerprint
from formspec_anim.paint.export.png import still_png
from formspec_anim.paint.export.stream import FrameStream

MANIFEST = "frames.json"


class NumberedName(NamedTuple):
    before: str
    digits: int
    after: str

    @classmethod
    def of(cls, before: str, digits: str, after: str) -> "NumberedName":
        return cls(before, int(digits or 1), after)

    def name(self, number: int) -> str:
        return f"{self.before}{number:0{self.digits}}{self.after}"


def write_sequence(folder: Path, pattern: NumberedName, draft: Callable[[Path], int]) -> list[str]:
    """Replaces a sequence, whole or not at all. `draft` writes the files, and counts the frames."""
    guard.check(folder / MANIFEST, _MANIFEST_KIND)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(".tmp", ".frames.", folder, ignore_cleanup_errors=True) as scratch:
            drafts = Path(scratch)
            names = [pattern.name(number) for number in range(1, draft(drafts) + 1)]
            stale = _earlier_frames(folder, pattern)[len(names) :]
            for name in (*names, *stale):
                guard.check(folder / name)
            _publish(drafts, folder, [*names, MANIFEST], stale)
        following = folder / pattern.name(len(names) + 1)
        if following.exists():
            return [f"{following} is not part of this sequence, but video tools will read it too"]
    except OSError as error:
        raise FormspecError(f"cannot write to {folder}: {error.strerror or error}") from None
    return []


def copy_frames(saved: Path, drafts: Path) -> int:
    return len([shutil.copyfile(file, drafts / file.name) for file in saved.iterdir()]) - 1


def draft_frames(pattern: NumberedName, source: FrameStream, drafts: Path) -> int:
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
    return len(durations)


def read_manifest(path: Path) -> dict[str, Any] | None:
    """Reads a `frames.json` without making it an input of the run. None if it is not ours."""
    with suppress(OSError, FormspecError, ValueError, LookupError, TypeError, RecursionError):
        manifest = json.loads(decode(path.read_bytes(), str(path))) if path.is_file() else {}
        listed = all({"file", "duration"} <= set(entry) for entry in manifest["frames"])
        if listed and "version" in manifest and "loop" in manifest:
            return dict(manifest)
    return None


_MANIFEST_KIND = guard.FileKind("a sequence's list of frames", lambda path, _: read_manifest(path))


def _earlier_frames(folder: Path, pattern: NumberedName) -> list[str]:
    """The files that the last run wrote by this same pattern. Only they may be deleted."""
    manifest = read_manifest(folder / MANIFEST)
    listed = [entry["file"] for entry in manifest["frames"]] if manifest else []
    expected = [pattern.name(number) for number in range(1, len(listed) + 1)]
    return expected if listed == expected else []


def _publish(drafts: Path, folder: Path, names: Sequence[str], stale: Sequence[str]) -> None:
    """Move the old files aside and the new ones in, and undo it all if any move fails."""
    aside = drafts / "old"
    aside.mkdir()
    moves = [(folder / name, aside / name) for name in (*names, *stale)]
    moves = [(old, new) for old, new in moves if old.is_file()]
    moves += [(drafts / name, folder / name) for name in names]
    begun = []
    try:
        for origin, destination in moves:
            begun.append((origin, destination))
            disk.move(origin, destination)
    except BaseException:
        for origin, destination in reversed(begun):
            if not origin.exists():
                disk.move(destination, origin)
        raise
