"""A sprite sheet with the JSON that Aseprite exports, as a hash or as an array."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path, PureWindowsPath
from typing import Any

from PIL import Image

from formspec_anim.base import limits
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.paths import slashed
from formspec_anim.film.importing.artwork import USUAL_DURATION, Artwork, admit
from formspec_anim.film.importing.picture_files import read_picture

_LONGEST_TITLE = 500
_DIRECTIONS = ("forward", "reverse", "pingpong", "pingpong_reverse")


def describes_sheet(data: Any) -> bool:
    return (
        isinstance(data, dict)
        and isinstance(data.get("frames"), list | dict)
        and isinstance(data.get("meta", {}), dict)
    )


def read_sheet(path: Path, data: Mapping[str, Any], picture: Path | None) -> list[Artwork]:
    """One animation for each tag, or one of all frames. `data` is the JSON at `path`."""
    meta, listed = data.get("meta", {}), data["frames"]
    entries = list(listed.values()) if isinstance(listed, dict) else listed
    if not entries:
        raise FormspecError(f"{path} lists no frames")
    picture = picture or _picture_of(path, str(meta.get("image", "")))
    sheet = read_picture(picture).frames[0]
    if "size" in meta and (size := _numbers(meta, "size", "wh", f"{path}: meta")) != sheet.size:
        raise FormspecError(
            f"{path} does not match its sheet: it is for {size[0]}x{size[1]} pixels, and "
            f"{picture} has {sheet.width}x{sheet.height}. Export both again"
        )
    frames: list[Image.Image] = []
    durations = []
    for number, entry in enumerate(entries, 1):
        frames.append(_frame(sheet, entry, place := f"{path}: frame {number}", len(entries)))
        duration = entry.get("duration") or USUAL_DURATION
        if type(duration) is not int or not 0 < duration < 2**31:
            raise FormspecError(f"{place}: `duration` must be a whole number of milliseconds")
        durations.append(duration)
    whole, tags = Artwork(frames, durations), meta.get("frameTags") or []
    if not isinstance(tags, list):
        raise FormspecError(f"{path}: `frameTags` must be a list")
    tags = [tag if isinstance(tag, dict) else {} for tag in tags]
    titles = listed if isinstance(listed, dict) else [each.get("filename") for each in entries]
    named = _frames_named_after(tags, list(map(str, titles)))
    if not tags:
        _require_one_size(whole, range(len(frames)), path)
    return [_tagged(whole, tag, named, path) for tag in tags] or [whole]


def _frames_named_after(tags: list[dict[str, Any]], titles: list[str]) -> dict[str, list[int]]:
    """Finds each tag's frames by name: on a sheet of several sprites, each counts from 0."""
    limits.FRAMES.enforce(len(tags), "the list of tags")
    names = sorted({str(tag.get("name", "")) for tag in tags}, key=len, reverse=True)
    named: dict[str, list[int]] = {}
    for index, title in enumerate(titles):
        words = re.sub(r"(?:[ _-][0-9]+)?(?:\.[A-Za-z]+)?\Z", "", title[:_LONGEST_TITLE])
        found = (name for name in names if name in words and _is_named_in(words, name))
        named.setdefault(next(found, ""), []).append(index)
    # The names count only if they account for every tag.
    fit = (
        type(first := tag.get("from")) is int
        and tag.get("to") == first + len(named.get(str(tag.get("name")), ())) - 1
        for tag in tags
    )
    return named if all(fit) else {}


def _is_named_in(title: str, tag: str) -> bool:
    """As a word of its own. A bare number is that of a frame, unless it follows Aseprite's `#`."""
    start, end = ("#", r"\d") if tag.isdecimal() else (r"(?<![^\W\d_])", r"[^\W\d_]")
    return re.search(f"{start}{re.escape(tag)}(?!{end})", title) is not None


def _require_one_size(whole: Artwork, indices: Sequence[int], path: Path) -> None:
    first = whole.frames[indices[0]].size
    for index in indices:
        if (size := whole.frames[index].size) != first:
            raise FormspecError(
                f"{path}: frame {index + 1} is {size[0]}x{size[1]} pixels, and frame "
                f"{indices[0] + 1} is {first[0]}x{first[1]}; all frames must have one size"
            )


def _picture_of(path: Path, named: str) -> Path:
    """Finds the sheet. Aseprite may write the whole path that it had on the artist's computer."""
    name = PureWindowsPath(named).name
    places = [path.parent / slashed(named), path.parent / name]
    if PureWindowsPath(named).anchor:
        del places[0]
    if found := next(filter(Path.is_file, [*places, path.with_suffix(".png")]), None):
        return found
    raise FormspecError(f"{path}: its sheet, {name or path.stem + '.png'}, is not beside it")


def _numbers(table: Any, key: str, names: str, place: str) -> tuple[int, ...]:
    inner = table.get(key) if isinstance(table, dict) else None
    values = [inner.get(name) for name in names] if isinstance(inner, dict) else [None]
    whole = tuple(v for v in values if type(v) is int and 0 <= v < 2**31)
    if len(whole) == len(names):
        return whole
    raise FormspecError(f"{place} needs `{key}` with the whole numbers {', '.join(names)}")


def _frame(sheet: Image.Image, entry: Any, place: str, count: int) -> Image.Image:
    """Cuts one frame from the sheet, and puts back the clear edges that were trimmed away."""
    x, y, w, h = _numbers(entry, "frame", "xywh", place)
    right, bottom = (x + h, y + w) if entry.get("rotated") else (x + w, y + h)
    if right > sheet.width or bottom > sheet.height:
        raise FormspecError(
            f"{place} does not match the sheet: it reaches to {right},{bottom}, and the sheet is "
            f"{sheet.width}x{sheet.height} pixels. Export both again"
        )
    size = _numbers(entry, "sourceSize", "wh", place) if "sourceSize" in entry else (w, h)
    left, top, kept_w, kept_h = (
        _numbers(entry, "spriteSourceSize", "xywh", place)
        if "spriteSourceSize" in entry
        else (0, 0, w, h)
    )
    if not all(size):
        raise FormspecError(f"{place} has no pixels")
    if left + kept_w > size[0] or top + kept_h > size[1]:
        raise FormspecError(
            f"{place}: `spriteSourceSize` reaches to {left + kept_w},{top + kept_h}, and the "
            f"sprite is {size[0]}x{size[1]} pixels. Export it again"
        )
    admit((size[0], size[1]), count)
    part = sheet.crop((x, y, right, bottom))
    if entry.get("rotated"):
        part = part.transpose(Image.Transpose.ROTATE_90)
    frame = Image.new("RGBA", (size[0], size[1]))
    # "Inner padding" makes the box on the sheet larger than what it holds.
    frame.paste(part, (left - (w - kept_w) // 2, top - (h - kept_h) // 2))
    return frame


def _tagged(
    whole: Artwork, tag: dict[str, Any], named: dict[str, list[int]], path: Path
) -> Artwork:
    name, first, last = str(tag.get("name", "")), tag.get("from"), tag.get("to")
    place, count = f"{path}: the tag `{name}`", len(whole.frames)
    if type(first) is not int or type(last) is not int or not 0 <= first <= last < count:
        raise FormspecError(
            f"{place} does not match the sheet: it goes from {first} to {last}, and the frames go "
            f"from 0 to {count - 1}"
        )
    if (direction := tag.get("direction", "forward")) not in _DIRECTIONS:
        raise FormspecError(f"{place}: `direction` must be one of {', '.join(_DIRECTIONS)}")
    if not (repeat := str(tag.get("repeat", 0))).isdecimal() or len(repeat) > 9:
        raise FormspecError(f"{place}: `repeat` must be a whole number")
    limits.FRAMES.enforce(int(repeat), place)
    run = named.get(name) or list(range(first, last + 1))
    _require_one_size(whole, run, path)
    run = run[:: -1 if direction.endswith("reverse") else 1]
    order = _order(run, direction.startswith("pingpong"), int(repeat))
    admit(whole.frames[run[0]].size, len(order))
    frames, durations = [whole.frames[i] for i in order], [whole.durations[i] for i in order]
    return Artwork(frames, durations, not int(repeat), name)


def _order(run: list[int], bounces: bool, repeat: int) -> list[int]:
    """The frames in playing order. A repeat of 0 is a loop; each way of a ping-pong is a repeat."""
    if not bounces:
        return run * max(repeat, 1)
    if not repeat:
        return run + run[-2:0:-1]
    return run + [i for way in range(1, repeat) for i in (run[-2::-1] if way % 2 else run[1:])]
