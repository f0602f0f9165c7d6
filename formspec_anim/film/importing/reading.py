"""Reads the animations in any kind of artist's file."""

import re
from pathlib import Path
from typing import Any

from PIL import Image

from formspec_anim.base import files
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.filetypes import ending_of
from formspec_anim.base.geometry import Size
from formspec_anim.film.importing import aseprite
from formspec_anim.film.importing.artwork import USUAL_DURATION, Artwork, admit
from formspec_anim.film.importing.picture_files import ENDINGS, read_picture
from formspec_anim.paint.export.sequence import MANIFEST
from formspec_anim.project.value_types import json_in


def read_artworks(path: Path, grid: Size | None = None) -> list[Artwork]:
    """Reads a file or a folder. `grid` is the columns and rows of a sheet that has no JSON."""
    if grid and (path.is_dir() or ending_of(path) == ".json"):
        raise FormspecError(f"--grid cuts up one picture, and {path} is not one")
    if path.is_dir():
        return _of_folder(path)
    if ending_of(path) == ".json":
        return _described(path, _json(path))
    picture = read_picture(path)
    if len(picture.frames) > 1:
        if grid:
            raise FormspecError(f"--grid cuts up a still picture, and {path} is animated")
        return [picture]
    if grid:
        return [_of_grid(picture.frames[0], grid, path)]
    if (beside := path.with_suffix(".json")).is_file():
        return _described(beside, _json(beside), path)
    width, height = picture.frames[0].size
    guess = f"{max(width // height, 1)}x{max(height // width, 1)}"
    raise FormspecError(
        f"{path} is a still picture of {width}x{height} pixels. If it is a sheet of frames, "
        f"give its columns and rows, such as --grid {'4x4' if guess == '1x1' else guess}"
    )


def _json(path: Path) -> Any:
    return json_in(files.read_text(path), str(path))


def _described(path: Path, data: Any, picture: Path | None = None) -> list[Artwork]:
    if not aseprite.describes_sheet(data):
        raise FormspecError(f"{path} is not the JSON of a sprite sheet: it lists no `frames`")
    if path.name == MANIFEST and "version" in data and "meta" not in data:
        return [_of_sequence(path, data)]
    return aseprite.read_sheet(path, data, picture)


def _of_grid(sheet: Image.Image, grid: Size, path: Path) -> Artwork:
    columns, rows = grid
    if sheet.width % columns or sheet.height % rows:
        raise FormspecError(
            f"{path} is {sheet.width}x{sheet.height} pixels, which does not divide into "
            f"{columns} columns and {rows} rows"
        )
    w, h = sheet.width // columns, sheet.height // rows
    admit((w, h), columns * rows)
    corners = ((x * w, y * h) for y in range(rows) for x in range(columns))
    frames = [sheet.crop((x, y, x + w, y + h)) for x, y in corners]
    # Only a sheet of several rows and columns needs cells to fill up its last row.
    least = (rows - 1) * columns + 1 if rows > 1 else columns
    while len(frames) > least and frames[-1].getbbox() is None:
        frames.pop()
    skipped = columns * rows - len(frames)
    notes = (f"empty cells at the end of the sheet are skipped: {skipped}",) * bool(skipped)
    return Artwork(frames, [USUAL_DURATION] * len(frames), notes=notes)


def _in_number_order(path: Path) -> list[tuple[str, int]]:
    """A sort key that puts frame_10 after frame_9."""
    parts = re.findall(r"(\D*)(\d*)", path.stem.casefold())
    return [(text, int(digits or -1)) for text, digits in parts]


def _of_folder(folder: Path) -> list[Artwork]:
    if (manifest := folder / MANIFEST).is_file():
        return _described(manifest, _json(manifest))
    seen = (path for path in sorted(folder.iterdir()) if not path.name.startswith("."))
    paths = [path for path in seen if ending_of(path) in ENDINGS and path.is_file()]
    if not paths:
        raise FormspecError(f"{folder} holds no pictures")
    frames = _stills(sorted(paths, key=_in_number_order))
    return [Artwork(frames, [USUAL_DURATION] * len(frames))]


def _of_sequence(manifest: Path, data: dict[str, Any]) -> Artwork:
    """Reads the numbered files that `render -o dir/%d.png` wrote."""
    entries = [each if isinstance(each, dict) else {} for each in data["frames"]] or [{}]
    names, durations = ([each.get(key, "") for each in entries] for key in ("file", "duration"))
    if not all(names) or not all(type(each) is int and 0 < each < 2**31 for each in durations):
        raise FormspecError(f"{manifest}: each frame needs a `file` and a `duration` above 0")
    frames = _stills([manifest.parent / str(name) for name in names])
    return Artwork(frames, durations, bool(data.get("loop", True)))


def _stills(paths: list[Path]) -> list[Image.Image]:
    frames: list[Image.Image] = []
    for path in paths:
        frame, *others = read_picture(path).frames
        if others:
            raise FormspecError(f"{path} is an animation, not a frame: import it by itself")
        admit(frame.size, len(paths))
        frames.append(frame)
        if frame.size != frames[0].size:
            raise FormspecError(
                f"{path} is {frame.width}x{frame.height} pixels, and {paths[0].name} is "
                f"{frames[0].width}x{frames[0].height}; all frames must have one size"
            )
    return frames
