"""Writing forms as files that `render` and `check` take with no options, on any machine."""

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from formspec_anim.base import files
from formspec_anim.base.guard import real_path
from formspec_anim.base.source import Place
from formspec_anim.media.mods import by_name, is_mod, mods_in
from formspec_anim.media.scene import recording
from formspec_anim.media.scene.recording import RecordedForm
from formspec_anim.media.scene.schema import validate
from formspec_anim.playing.portable import Portable


class CaptureFolder:
    """`mods` has the folder of each mod that a shot's origin may name."""

    def __init__(
        self, out: Path, media: Sequence[Path], mods: Mapping[str, Path], is_portable: bool = True
    ) -> None:
        self._out, self._portable, self._mods = out, Portable(out, media), mods
        self._media = None if is_portable else [str(folder) for folder in media]

    def save(
        self, name: str, shots: Sequence[RecordedForm], *, timed: bool = False, copy: bool = True
    ) -> list[Path]:
        """Returns NAME.formspec, and NAME.recording if it is `timed` or has several shots.

        Then each shot is also a still in NAME/. Without `copy`, the recording is there already.
        """
        written = [self._write_still(self._out, name, shots[0])]
        if timed or shots[1:]:
            written.append(self._out / f"{name}.recording")
            if copy:
                moved = [self._moved(shot, self._out) for shot in shots]
                recording.write_recording(written[-1], moved)
        for number, shot in enumerate(shots if shots[1:] else (), 1):
            self._write_still(self._out / name, f"{number:03d}", shot)
        return written

    def _moved(self, shot: RecordedForm, folder: Path) -> RecordedForm:
        mod, file, line = recording.split_origin(shot.origin) or ("", "", 0)
        is_known = mod in self._mods
        if self._media is not None:
            lua = {"place": f"{file}:{line}", "mod": str(self._mods[mod])} if is_known else {}
            return shot._replace(scene={**shot.scene, "media": self._media, "lua": lua})
        sender = Place(str(self._mods[mod] / file), line, 1) if is_known else None
        return shot._replace(scene=self._portable.scene(shot.scene, shot.formspec, folder, sender))

    def _write_still(self, folder: Path, name: str, shot: RecordedForm) -> Path:
        scene = {"version": 1, **self._moved(shot, folder).scene}
        text = json.dumps(scene, indent=1, ensure_ascii=False)
        files.write_text(folder / f"{name}.json", text + "\n")
        files.write_text(folder / f"{name}.formspec", shot.formspec)
        return folder / f"{name}.formspec"


def export(source: Path, out: Path, *, warn: Callable[[str], None] | None = None) -> list[Path]:
    """Saves each recording that the recorder has left in `source`, a folder of a world."""
    written, folders = [], dict[tuple[Path, ...], CaptureFolder]()
    for path in sorted(source.glob("*.recording")):
        try:
            shots = recording.read_recording(path, warn)
        except recording.EmptyRecordingError:
            continue
        recorded = validate({"media": shots[0].scene.get("media")}, str(path)).get("media", [])
        if (media := tuple(source / folder for folder in recorded)) not in folders:
            mods = [*filter(is_mod, media), *mods_in(source.parent / "worldmods")]
            mods += (mod for folder in media for mod in mods_in(folder / "mods"))
            folders[media] = CaptureFolder(out, media, by_name(mods))
        # The server may still be appending to the original.
        written += folders[media].save(path.stem, shots, copy=real_path(out) != real_path(source))
    return written
