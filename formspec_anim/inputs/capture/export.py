"""Turning the mod's recordings into files that `render` and `check` take with no options."""

import json
import os
from collections.abc import Callable, Sequence
from pathlib import Path

from formspec_anim.base import files
from formspec_anim.base.guard import real_path
from formspec_anim.media.scene import recording
from formspec_anim.media.scene.schema import validate


def _spelled_from(folder: Path, media: Path) -> str:
    """Relative where the two are likely to move together, as in one repository."""
    folder, media, here = map(real_path, (folder, media, Path.cwd()))
    in_project = here != here.parent and folder.is_relative_to(here) and media.is_relative_to(here)
    if in_project or folder.is_relative_to(media):
        return Path(os.path.relpath(media, folder)).as_posix()
    return media.as_posix()


def _moved(
    shots: Sequence[recording.RecordedForm], folder: Path, media: Sequence[Path]
) -> list[recording.RecordedForm]:
    spelled = [_spelled_from(folder, path) for path in media]
    return [shot._replace(scene={**shot.scene, "media": spelled}) for shot in shots]


def _write_still(folder: Path, name: str, shot: recording.RecordedForm) -> Path:
    scene = json.dumps({"version": 1, **shot.scene}, indent=1, ensure_ascii=False)
    files.write_text(folder / f"{name}.json", scene + "\n")
    files.write_text(folder / f"{name}.formspec", shot.formspec)
    return folder / f"{name}.formspec"


def export(
    source: Path,
    out: Path,
    media: Sequence[Path] | None = None,
    *,
    timed: bool = False,
    warn: Callable[[str], None] | None = None,
) -> list[Path]:
    """Write NAME.formspec and NAME.json for each recording in `source`.

    One of several shots also gives NAME.recording, and a still of each shot in NAME/.
    With `timed`, a single shot gives NAME.recording too.
    `media` replaces the recorded folders. Returns each NAME.formspec and NAME.recording.
    """
    written = []
    for path in sorted(source.glob("*.recording")):
        try:
            shots = recording.read_recording(path, warn)
        except recording.EmptyRecordingError:
            continue
        recorded = validate({"media": shots[0].scene.get("media")}, str(path)).get("media", [])
        folders = media or [source / folder for folder in recorded]
        written.append(_write_still(out, path.stem, _moved(shots[:1], out, folders)[0]))
        if timed or len(shots) > 1:
            # The server may still be appending to the original.
            if real_path(out) != real_path(source):
                recording.write_recording(out / path.name, _moved(shots, out, folders))
            written.append(out / path.name)
        if len(shots) > 1:
            for number, shot in enumerate(_moved(shots, out / path.stem, folders), 1):
                _write_still(out / path.stem, f"{number:03d}", shot)
    return written
